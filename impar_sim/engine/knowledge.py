"""One game of a table, read as sets of tiles. The view decides which of these a player may see."""

from impar_sim.engine import layout as at
from impar_sim.engine.bits import highest_bit, lowest_bit
from impar_sim.engine.jit import compiled, inlined, never_inline
from impar_sim.engine.layout import RACK, ROW
from impar_sim.engine.memory import byte, set_word, word
from impar_sim.engine.sets import EACH_COLOUR, VALUES
from impar_sim.engine.streams import draw
from impar_sim.engine.tiles import COLOURS, STRIDE

_NOT_YET = -1
_COLOUR_EDGES = EACH_COLOUR | 1 << STRIDE * COLOURS


@inlined
def wrap(seat: int, players: int) -> int:
    """A seat or turn from -players to 2 * players - 1, brought into range without a division."""
    return seat + (players if seat < 0 else 0) - (players if seat >= players else 0)


@inlined
def first_draw(table: int) -> int:
    """Each decision has its own stretch of the game's stream, whatever other decisions drew."""
    return (2 * word(table, at.PLAYED) + 1 - word(table, at.NAMING)) << 40


@inlined
def game_draw(table: int, lane: int, index: int) -> int:
    return draw(word(table, at.GAME_KEYS + lane * at.WORD), index)


@inlined
def tiles_in_rows(table: int, lane: int, start: int, count: int, step: int) -> int:
    bits = 0
    place = start + lane
    while count > 0:
        bits |= 1 << byte(table, place)
        place += step
        count -= 1
    return bits


@compiled
def survey(table: int, lane: int) -> None:
    never_inline()
    for turn in range(word(table, at.PLAYERS)):
        count = word(table, at.TILES_LEFT) - (turn < word(table, at.TURN) + word(table, at.NAMING))
        set_word(
            table, at.RACK_SETS + turn * at.WORD, tiles_in_rows(table, lane, at.RACKS + turn * RACK + ROW, count, ROW)
        )
    set_word(table, at.UNDEALT_SET, tiles_in_rows(table, lane, at.UNDEALT, word(table, at.UNDEALT_COUNT), ROW))
    set_word(table, at.OWN_PLAYS_SET, _NOT_YET)
    set_word(table, at.SURVEYED, 1)


@inlined
def surveyed(table: int, lane: int, offset: int) -> int:
    if not word(table, at.SURVEYED):
        survey(table, lane)
    return word(table, offset)


@inlined
def rack_of(table: int, lane: int, turn: int) -> int:
    """The rack of whoever has this turn in the dispute."""
    return surveyed(table, lane, at.RACK_SETS + turn * at.WORD)


@inlined
def undealt(table: int, lane: int) -> int:
    return surveyed(table, lane, at.UNDEALT_SET)


@inlined
def in_dispute(table: int, lane: int) -> int:
    count = word(table, at.TURN) + word(table, at.NAMING)
    return tiles_in_rows(table, lane, at.PLAY_TILE + (word(table, at.PLAYED) - count) * at.PLAY, count, at.PLAY)


@inlined
def in_play(table: int) -> int:
    return VALUES * EACH_COLOUR & (1 << STRIDE * word(table, at.COLOURS_USED)) - 1


@inlined
def own_plays(table: int, lane: int) -> int:
    """The tiles that the player to move is remembered to have played in this round."""
    if surveyed(table, lane, at.OWN_PLAYS_SET) == _NOT_YET:
        set_word(table, at.OWN_PLAYS_SET, recall_own_plays(table, lane))
    return word(table, at.OWN_PLAYS_SET)


@compiled
def recall_own_plays(table: int, lane: int) -> int:
    never_inline()
    players, forgotten = word(table, at.PLAYERS), word(table, at.FORGOTTEN)
    seat = wrap(byte(table, at.LEADER + lane) + word(table, at.TURN), players)
    first = word(table, at.ROUND) * word(table, at.RACK_TILES)
    bits = 0
    for dispute in range(
        first, first + word(table, at.RACK_TILES) - word(table, at.TILES_LEFT) + word(table, at.NAMING)
    ):
        play = dispute * players + wrap(seat - byte(table, at.DISPUTE_LEADER + dispute * at.DISPUTE + lane), players)
        if play >= forgotten:
            bits |= 1 << byte(table, at.PLAY_TILE + play * at.PLAY + lane)
    return bits


@inlined
def stretch(dividers: int, code: int) -> int:
    """The codes of the same colour as `code` with none of `dividers` between.

    A tile played from a sorted rack shows how many of the rest are lower. So its owner knows how many tiles they
    hold in each stretch between their own plays, and nothing more.
    """
    edges = dividers | _COLOUR_EDGES
    return (1 << lowest_bit(edges >> code << code)) - (2 << highest_bit(edges & (1 << code) - 1))
