"""What the tutor says. All of it comes from what the person knows."""

import functools

from impar_sim.ai.judging.choices import ranked_moves
from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.judging.reasons import move_in_words, reasons_for
from impar_sim.ai.judging.verdicts import Verdict
from impar_sim.engine.driver.state import State
from impar_sim.engine.tiles import Move
from impar_sim.reporting.languages import Language
from impar_sim.web.messages import Message


@functools.lru_cache(8)
def verdict_on(judge: Judge, state: State, made: int | None = None) -> Verdict:
    """The judge's verdict. It is remembered, since the page is told of a warning until the person's next choice."""
    return judge.verdict(state, made)


def hint_for(judge: Judge, state: State, language: Language) -> Message:
    """`marked` has the best move, and `why` sets it beside the best of those that are shown to be worse."""
    view = state.view()
    verdict = verdict_on(judge, state)
    return {
        "moves": ranked_moves(view, verdict, language),
        "marked": [view.moves[verdict.best]],
        "why": reasons_for(view, verdict, None)[language.code],
    }


def warning_for(judge: Judge, state: State, move: Move, language: Language) -> Message | None:
    """What was wrong with a move, or None unless it is shown to be a mistake. The game's review will say the same."""
    view = state.view()
    made = list(view.moves).index(move)
    verdict = verdict_on(judge, state, made)
    grade = verdict.grade(made)
    if not grade:
        return None
    return {
        "move": move_in_words(view, move, language),
        "best": move_in_words(view, view.moves[verdict.best], language),
        **verdict.cost(made).columns("cost"),
        "grade": grade,
        "why": reasons_for(view, verdict, made)[language.code],
    }
