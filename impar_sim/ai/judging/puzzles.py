"""Finding puzzles: positions with one clearly best move, by the judge, in which the obvious move is a mistake."""

from collections.abc import Iterator

from impar_sim.ai.judging.facts import expected_forecast
from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.judging.reasons import fact_for
from impar_sim.ai.judging.verdicts import LEAST_GRADED
from impar_sim.engine.driver import by_hand
from impar_sim.engine.driver.state import State
from impar_sim.engine.information.view import View
from impar_sim.engine.setups import Setup

MOST_GAMES, MOST_CANDIDATES = 60, 40  # to look through for one puzzle, since some rules may have none


def obvious_move(view: View) -> int:
    """The index of the move that risks the fewest points in this dispute, and of those the highest tile."""

    def risk(index: int) -> tuple[float, float]:
        move = view.moves[index]
        return round(expected_forecast(view, move).points, 6), 0.0 if view.naming else -view.odds(move).mean

    return min(range(len(view.moves)), key=risk)


def _candidates(judge: Judge, setup: Setup, seed: int) -> Iterator[State]:
    """From games that go by the evaluator's best moves, the positions that look like puzzles to it."""
    for deal in range(MOST_GAMES):
        state: State | None = by_hand.start(setup, seed, deal)
        while state and not state.over:
            view, best = state.view(), 0
            if len(view.moves) > 1:
                glance = judge.glance(state)
                best, second, *_ = glance.order
                if glance.chances[best] - glance.chances[second] >= LEAST_GRADED and obvious_move(view) != best:
                    yield state
            state = by_hand.after(state, view.moves[best])


def _is_puzzle(judge: Judge, state: State) -> bool:
    """Each other move is judged just as an attempt would be. The obvious one must have a reason that can be told."""
    view, best = state.view(), judge.glance(state).best
    obvious = obvious_move(view)
    for move in sorted(set(range(len(view.moves))) - {best}, key=lambda each: each != obvious):
        verdict = judge.verdict(state, move)
        if verdict.best != best or not verdict.grade(move):
            return False
        if move == obvious and not view.house_winners and fact_for(view, verdict, move) is None:
            return False
    return not judge.verdict(state, best).grade(best)


def find_puzzle(judge: Judge, setup: Setup, seed: int) -> State | None:
    candidates = zip(range(MOST_CANDIDATES), _candidates(judge, setup, seed), strict=False)
    return next((state for _, state in candidates if _is_puzzle(judge, state)), None)
