"""The kernel that takes one step of the rules, for a game that is played by hand."""

from typing import NamedTuple

from impar_sim.compiler.kernels import kernel
from impar_sim.engine.information.deciding import leave_move
from impar_sim.engine.information.knowledge import seat_at, survey
from impar_sim.engine.information.sets import tile_with
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.asking import ask
from impar_sim.engine.simulator.dispute import illegal_lanes, offer_moves, open_dispute
from impar_sim.engine.simulator.layout import ROW
from impar_sim.engine.simulator.rounds import advance, open_game, open_round, share_win
from impar_sim.engine.tiles import NONE, Move
from impar_sim.native.jit import compiled, never_inline
from impar_sim.native.memory import Block, byte, set_byte, word
from impar_sim.native.requests import Words, reader

# The steps: deal a game; open a dispute of a game that was joined; make the move that was left in the table; play a
# given tile; ask a policy for its move, without making it; or make all the plays of a Script.
OPEN_GAME, OPEN_DISPUTE, MOVE, PLAY_TILE, ASK, FOLLOW = range(6)


class Script(NamedTuple):
    """Plays to make: for each, its seat, its tile's code, and the colour that it names or NONE."""

    seats: Words
    tiles: Words
    names: Words


_script_at = reader(Script)


@compiled
def _settle(table: Block) -> None:
    """Go on to the next decision, or the end of the game."""
    never_inline()
    if not word(table, at.PLAYING):
        share_win(table)
        return
    if word(table, at.TILES_LEFT) == 0:
        open_round(table)
    survey(table)


@compiled
def _choose_tile(table: Block, code: int) -> bool:
    """Choose the move that turns up this tile, and return whether the mover holds it.

    On a shuffled rack a move turns up the first tile of its colour, so the tile is brought to the front of those.
    """
    rack = at.rack_rows(word(table, at.TURN))
    colour = tile_with(code).colour
    front = NONE
    position = 0
    for row in range(rack, rack + word(table, at.TILES_LEFT) * ROW, ROW):
        tile = byte(table, row)
        if tile_with(tile).colour != colour:
            continue
        if position == 0:
            front = row
        if tile == code:
            if not word(table, at.SORTED):
                for later in range(row, front, -ROW):
                    set_byte(table, later, byte(table, later - ROW))
                set_byte(table, front, code)
                position = 0
            leave_move(table, 0, Move(colour, position))
            return True
        position += 1
    return False


@compiled
def _follow(table: Block, script: Script) -> int:
    """Make a script's plays. It fails at the first that breaks a rule."""
    for play in range(len(script.seats)):
        in_turn = word(table, at.PLAYING) and script.seats[play] == seat_at(table, 0, word(table, at.TURN))
        if not in_turn or not _choose_tile(table, script.tiles[play]):
            return at.FAILED
        if advance(table) != at.DONE:
            return at.FAILED
        names = script.names[play]
        must_name = word(table, at.NAMING) != 0
        if must_name != (names != NONE):
            return at.FAILED
        if must_name:
            leave_move(table, 0, Move(names, 0))
            if advance(table) != at.DONE:
                return at.FAILED
        _settle(table)
    return at.DONE


@kernel("the referee")
def step(table: Block, action: int, argument: int) -> int:
    """Take one step in lane 0. `argument` is a tile's code, or the address of a policy to ask or of a Script."""
    if action == ASK:
        status = ask(table, 1, argument)
        if status == at.DONE and illegal_lanes(table):
            return at.FAILED
        return status
    if action == FOLLOW:
        return _follow(table, _script_at(argument))
    if action == PLAY_TILE and not _choose_tile(table, argument):
        return at.FAILED
    if action == OPEN_GAME:
        open_game(table)
    elif action == OPEN_DISPUTE:
        open_dispute(table)
        offer_moves(table)
    elif advance(table) != at.DONE:
        return at.FAILED
    _settle(table)
    return at.DONE
