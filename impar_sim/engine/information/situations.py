"""The kinds of decision, early or late in the round, that a review adds its costs up by."""

from impar_sim.engine.information.lookahead import Lookahead
from impar_sim.native.jit import inlined

LEADING, OFF_COLOUR, FOLLOWING, NAMING = range(4)
KINDS = ("leading", "off colour", "following", "naming")
STAGES = ("early", "late")
SITUATIONS = [(kind, stage) for kind in KINDS for stage in STAGES]


@inlined
def kind_of(ahead: Lookahead) -> int:
    if ahead.naming:
        return NAMING
    if ahead.turn == 0:
        return LEADING
    return FOLLOWING if ahead.held(ahead.mover, ahead.current_colour) else OFF_COLOUR


@inlined
def situation_of(ahead: Lookahead, tiles_each: int) -> int:
    """The mover's situation, as an index into SITUATIONS. Late is the second half of a round."""
    stage = 1 if 2 * ahead.disputes_left <= tiles_each else 0
    return len(STAGES) * kind_of(ahead) + stage
