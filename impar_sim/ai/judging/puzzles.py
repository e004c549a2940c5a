"""Finding puzzles: positions with one clearly best move, by the judge, in which the obvious move is a mistake."""

import itertools
from collections.abc import Iterator

from impar_sim.ai.judging.facts import expected_forecast
from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.judging.reasons import fact_for
from impar_sim.ai.judging.verdicts import LEAST_GRADED
from impar_sim.engine.driver import by_hand
from impar_sim.engine.driver.state import State
from impar_sim.engine.information.view import View
from impar_sim.engine.setups import Setup

# How far to look for one puzzle, since some rules may have none.
MOST_GAMES = 60
MOST_CANDIDATES = 40


def obvious_move(view: View) -> int:
    """The index of the move that risks the fewest points in this dispute, and of those the highest tile."""

    def risk(index: int) -> tuple[float, float]:
        move = view.moves[index]
        points = round(expected_forecast(view, move).points, 6)
        height = 0.0 if view.naming else view.odds(move).mean
        return points, -height

    return min(range(len(view.moves)), key=risk)


def _candidates(judge: Judge, setup: Setup, seed: int) -> Iterator[State]:
    """The positions that look like puzzles to the evaluator, in games that go by its best moves."""
    for deal in range(MOST_GAMES):
        state: State | None = by_hand.start(setup, seed, deal)
        while state and not state.over:
            view = state.view()
            best = 0
            if len(view.moves) > 1:
                glance = judge.glance(state)
                best, second, *_ = glance.order
                if glance.chances[best] - glance.chances[second] >= LEAST_GRADED and obvious_move(view) != best:
                    yield state
            state = by_hand.after(state, view.moves[best])


def _is_puzzle(judge: Judge, state: State) -> bool:
    """Whether every move but the best is graded, just as an attempt would be, and the obvious one with a reason."""
    view = state.view()
    best = judge.glance(state).best
    obvious = obvious_move(view)
    others = [move for move in range(len(view.moves)) if move != best]
    for move in sorted(others, key=lambda move: move != obvious):  # the obvious one is the likeliest to fail
        verdict = judge.verdict(state, move)
        if verdict.best != best or not verdict.grade(move):
            return False
        if move == obvious and not view.house_winners and fact_for(view, verdict, move) is None:
            return False
    return not judge.verdict(state, best).grade(best)


def find_puzzle(judge: Judge, setup: Setup, seed: int) -> State | None:
    """The first puzzle in the games of this seed, or None if none turns up soon."""
    for state in itertools.islice(_candidates(judge, setup, seed), MOST_CANDIDATES):
        if _is_puzzle(judge, state):
            return state
    return None
