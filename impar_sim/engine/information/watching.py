"""What a decision hook can ask about the choices that have just been made."""

from impar_sim.engine.information.deciding import open_decision
from impar_sim.engine.information.knowledge import survey
from impar_sim.engine.information.view import View
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import WORD
from impar_sim.engine.tiles import Move
from impar_sim.native.bits import lowest_bit, without_lowest
from impar_sim.native.jit import inlined
from impar_sim.native.memory import Block, byte, set_word, word


@inlined
def choices_of_first_entry(table: Block) -> int:
    """The lanes, as bits, in which the first entry had a choice. It surveys the table, which `honest_view` needs."""
    survey(table)
    asked = word(table, at.ASKED)
    lanes = 0
    while asked:
        lane = lowest_bit(asked)
        asked = without_lowest(asked)
        owner = byte(table, at.owner_row(word(table, at.TURN)) + lane)
        if owner == 0:
            lanes |= 1 << lane
    return lanes


@inlined
def honest_view(table: Block, lane: int) -> View:
    """The view of a lane's decision that a player who does not cheat would have."""
    set_word(table, at.CHEATING, 0)
    return open_decision(table, lane)


@inlined
def move_made(table: Block, lane: int) -> Move:
    return Move(byte(table, at.MOVE_COLOUR + lane), byte(table, at.MOVE_POSITION + lane))


@inlined
def game_number(table: Block, lane: int) -> int:
    return word(table, at.GAME_NUMBERS + lane * WORD)
