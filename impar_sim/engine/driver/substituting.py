"""A decision hook that lets another strategy make some of the first entry's decisions."""

from typing import NamedTuple

from impar_sim.compiler.kernels import kernel
from impar_sim.engine.information.deciding import open_decision
from impar_sim.engine.information.knowledge import survey
from impar_sim.engine.information.situations import situation_of
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.asking import ask
from impar_sim.native.bits import lowest_bit, without_lowest
from impar_sim.native.memory import Block, byte, word
from impar_sim.native.requests import reader


class Substitution(NamedTuple):
    policy: int
    situations: int  # as bits


_request_at = reader(Substitution)


@kernel("a substitute")
def substitute(table: Block, address: int, _: int) -> int:
    """The first entry has chosen already, and its move is replaced. It must not be one that sees its own tiles."""
    request, lanes, replaced = _request_at(address), word(table, at.ASKED), 0
    survey(table)
    while lanes:
        lane, lanes = lowest_bit(lanes), without_lowest(lanes)
        if byte(table, at.owner_row(word(table, at.TURN)) + lane) == 0:
            view = open_decision(table, lane)
            replaced |= (request.situations >> situation_of(view.lookahead, view.tiles_each) & 1) << lane
    return ask(table, replaced, request.policy)
