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

_ABOVE_ANY_SCORE = 1 << 30


@inlined
def _only_gaps_count(ahead: Lookahead) -> bool:
    """Whether only the gaps between scores matter, so that the same points more for every seat would change nothing."""
    table = ahead._table
    by_house = at.has_rule(table, at.ROUND_SCORES_RULE) or at.has_rule(table, at.WINNERS_RULE)
    return not (by_house or at.has_rule(table, at.NEXT_ROUND_RULE) or at.variant(table, at.TARGET) != 0)


@inlined
def shared_points(ahead: Lookahead) -> int:
    """A number of points that can be taken from every seat's score in this round without changing the play."""
    return ahead.round_score(0) if _only_gaps_count(ahead) else 0


@inlined
def tiles_key(ahead: Lookahead) -> int:
    """A hash of everything in a position but the scores. It tells apart the lookaheads that come from one view."""
    whose_move = 8 * (8 * ahead.current_colour + ahead.mover) + ahead._dispute.naming
    key = draw(ahead._dispute.run, whose_move)
    for tiles in (ahead._gone, ahead._own.guess):
        key = draw(key, part(tiles, 0))
        key = draw(key, part(tiles, 32))
    return key


@inlined
def key_of(ahead: Lookahead) -> int:
    """A hash of a position between disputes. It leaves out the `shared_points`."""
    key = tiles_key(ahead)
    shared = shared_points(ahead)
    for seat in range(ahead.players):
        taken = 0 if _only_gaps_count(ahead) else ahead.taken(seat)
        key = draw(key, 16 * (ahead.round_score(seat) - shared) + taken)
    return key


@inlined
def sure_winner(ahead: Lookahead) -> int:
    """Between disputes, the seat that leads by more than all that is left to score, or NONE if none plainly does."""
    table = ahead._table
    if rulebook.has_round_after(table, ahead.round) or at.housed():
        return NONE
    leader = NONE
    lowest = second = _ABOVE_ANY_SCORE
    for seat in range(ahead.players):
        score = ahead.score(seat)
        if score < lowest:
            leader = seat
        second = min(second, max(score, lowest))
        lowest = min(score, lowest)
    lead = second - lowest
    if lead <= ahead.disputes_left:  # each gives at least a point
        return NONE
    lightest_rack = _ABOVE_ANY_SCORE
    all_racks = 0
    for seat in range(ahead.players):
        total = ahead.tiles(seat).total
        lightest_rack = min(lightest_rack, total)
        all_racks += total
    # When the lowest tile scores, no dispute gives more than any one rack puts into it.
    left_to_score = lightest_rack if at.variant(table, at.POINTS) == at.LOWEST_VALUE else all_racks
    return leader if lead > left_to_score else NONE
