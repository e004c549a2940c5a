"""A *run* is the tiles of one dispute in a single word: a byte for each turn's code, with the leader's lowest."""

from impar_sim.engine.simulator import layout as at
from impar_sim.engine.tiles import STRIDE
from impar_sim.native.bits import highest_bit
from impar_sim.native.jit import inlined
from impar_sim.native.memory import Block, byte, word

_TILE_BITS = 8
_TILE_MASK = (1 << _TILE_BITS) - 1


@inlined
def run_with(run: int, turn: int, colour: int, value: int) -> int:
    """The run with one more tile, played at this turn."""
    return run_with_code(run, turn, STRIDE * colour + value)


@inlined
def run_with_code(run: int, turn: int, code: int) -> int:
    return run | (code << (_TILE_BITS * turn))


@inlined
def code_at(run: int, turn: int) -> int:
    """The code of the tile that was played at this turn, or 0 if none has been."""
    return (run >> (_TILE_BITS * turn)) & _TILE_MASK


@inlined
def length_of(run: int) -> int:
    return highest_bit(run) // _TILE_BITS + 1


@inlined
def value_at(run: int, turn: int) -> int:
    return (code_at(run, turn) - 1) % STRIDE + 1


@inlined
def run_of(table: Block, lane: int) -> int:
    """The tiles played so far in one lane's dispute."""
    count = word(table, at.TURN) + word(table, at.NAMING)
    run = 0
    for turn in range(count):
        play = at.play_rows(table, word(table, at.PLAYED) - count + turn)
        run |= byte(table, play + at.PLAY_TILE + lane) << (_TILE_BITS * turn)
    return run
