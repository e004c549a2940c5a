"""Spending roll-outs where a verdict is in doubt, by successive elimination."""

from impar_sim.ai.judging.decision_search import DecisionSearch
from impar_sim.ai.judging.verdicts import LEAST_GRADED, RolledOut

# The roll-outs that every move gets first, when one move is being judged and when all are. Those that are still in
# doubt then get twice as many, and so on.
FIRST_FOR_ONE = 32
FIRST_FOR_ALL = 64
# When all are judged, each also gets at least an eighth of the most that is allowed. Otherwise, allowing more would not
# narrow the interval of a move that is clearly worse.
LEAST_PART = 8
NEGLIGIBLE = 0.005  # a gap that is surely under this is not worth settling
ROUGHEST = 0.6  # a mistake is played out until its margin is at most this share of its cost


def rolled_out(search: DecisionSearch, most: int, made: int | None) -> RolledOut:
    """A verdict by roll-outs, of which no move gets more than `most`.

    If a move was `made`, the only question is whether that was a mistake.
    """
    first = max(FIRST_FOR_ALL, most // LEAST_PART) if made is None else FIRST_FOR_ONE
    stages = [min(first, most)]
    while stages[-1] < most:
        stages.append(min(2 * stages[-1], most))
    doubtful = list(range(len(search.rows)))
    for samples in stages:
        for move in doubtful:
            search.roll_out(move, samples)
        verdict = RolledOut(search.rows, len(stages))
        rivals = _rivals_of_best(verdict) if made is None else _rivals_of(made, verdict)
        if not rivals:
            break
        in_question = verdict.best if made is None else made
        affordable = max(2, most // samples)
        doubtful = [in_question, *rivals[:affordable]]
    return verdict


def _rivals_of_best(verdict: RolledOut) -> list[int]:
    """The moves that could still be better than the best by enough to matter, best first."""

    def may_matter(move: int) -> bool:
        return verdict.gap(verdict.best, move) + verdict.margin(verdict.best, move) > NEGLIGIBLE

    return [move for move in verdict.order[1:] if may_matter(move) and not verdict.is_worse(move)]


def _rivals_of(made: int, verdict: RolledOut) -> list[int]:
    """The moves that could well be better than the one made by enough for a grade, best first."""
    if verdict.margin(verdict.best, made) <= ROUGHEST * verdict.gap(verdict.best, made):
        return []
    others = (move for move in verdict.order if move != made)
    return [move for move in others if verdict.gap(move, made) + verdict.standard_error(move, made) >= LEAST_GRADED]
