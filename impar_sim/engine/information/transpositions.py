"""What lets a search skip a position: keys to remember it by, and whether its result is plain already.

All of it is worked out from what the lookahead's owner knows.
"""

from impar_sim.engine.information.lookahead import Lookahead
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator import rulebook
from impar_sim.engine.tiles import NONE
from impar_sim.native.bitsets import part
from impar_sim.native.jit import inlined
from impar_sim.native.splitmix import draw


@inlined
def _only_gaps_count(ahead: Lookahead) -> bool:
    """Whether the same points more for every seat would change nothing."""
    table = ahead._table
    by_house = at.has_rule(table, at.ROUND_SCORES_RULE) or at.has_rule(table, at.WINNERS_RULE)
    return not (by_house or at.has_rule(table, at.NEXT_ROUND_RULE) or at.variant(table, at.TARGET) != 0)


@inlined
def shared_points(ahead: Lookahead) -> int:
    """So many of every seat's points in this round make no difference to the play."""
    return ahead.round_score(0) if _only_gaps_count(ahead) else 0


@inlined
def tiles_key(ahead: Lookahead) -> int:
    """A hash of all but the scores, among lookaheads from one view."""
    key = draw(ahead._dispute.run, 8 * (8 * ahead.current_colour + ahead.mover) + ahead.naming)
    for tiles in (ahead._gone, ahead._own.guess):
        key = draw(draw(key, part(tiles, 0)), part(tiles, 32))
    return key


@inlined
def key_of(ahead: Lookahead) -> int:
    """A hash of a position between disputes. It leaves out the `shared_points`."""
    key, shared = tiles_key(ahead), shared_points(ahead)
    for seat in range(ahead.players):
        taken = 0 if _only_gaps_count(ahead) else ahead.taken(seat)
        key = draw(key, 16 * (ahead.round_score(seat) - shared) + taken)
    return key


@inlined
def sure_winner(ahead: Lookahead) -> int:
    """Between disputes, the seat that leads by more than all that is left to score. It is NONE if that is not plain."""
    table = ahead._table
    if rulebook.has_round_after(table, ahead.round) or at.housed():
        return NONE
    best, lowest, second = NONE, 1 << 30, 1 << 30
    for seat in range(ahead.players):
        score = ahead.score(seat)
        best, second, lowest = seat if score < lowest else best, min(second, max(score, lowest)), min(score, lowest)
    if second - lowest <= ahead.disputes_left:
        return NONE
    least, everything = 1 << 30, 0
    for seat in range(ahead.players):
        least, everything = min(least, ahead.tiles(seat).total), everything + ahead.tiles(seat).total
    # When the lowest tile scores, no dispute gives more than any one rack puts into it.
    return (
        best if second - lowest > (least if at.variant(table, at.POINTS) == at.LOWEST_VALUE else everything) else NONE
    )
