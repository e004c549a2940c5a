"""What the tutor says. All of it comes from what the person knows."""

import functools
from typing import Any

from impar_sim.ai.judging.choices import ranked_moves
from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.judging.reasons import move_in_words, reasons_for
from impar_sim.ai.judging.verdicts import Verdict
from impar_sim.engine.driver.state import State
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import Move


def odds_in(view: View) -> list[dict[str, Any]]:
    """What each of the mover's colours might be, or on a sorted rack each tile."""
    moves = [
        Move(colour, position)
        for colour in range(view.colours)
        for position in range(view.held(colour) if view.sorted_racks else min(view.held(colour), 1))
    ]
    return [
        {**move._asdict(), "values": [[tile.value, view.odds(move)[tile.value]] for tile in view.odds(move).tiles]}
        for move in moves
    ]


@functools.lru_cache(8)
def verdict_on(judge: Judge, state: State, made: int | None = None) -> Verdict:
    """It is remembered, since the page is told of a warning until the person's next choice."""
    return judge.verdict(state, made)


def hint_for(judge: Judge, state: State, language: str) -> dict[str, Any]:
    """`marked` is the best move, and `why` sets it beside the best of those that are shown to be worse."""
    view, verdict = state.view(), verdict_on(judge, state)
    marked, why = [view.moves[verdict.best]], reasons_for(view, verdict, None)[language]
    return {"moves": ranked_moves(view, verdict, language), "marked": marked, "why": why}


def warning_for(judge: Judge, state: State, move: Move, language: str) -> dict[str, Any] | None:
    """If the move is shown to be a mistake. The review of the game will say the same."""
    view = state.view()
    made = list(view.moves).index(move)
    verdict = verdict_on(judge, state, made)
    if not (grade := verdict.grade(made)):
        return None
    words = {
        "move": move_in_words(view, move, language),
        "best": move_in_words(view, view.moves[verdict.best], language),
    }
    return (
        words | verdict.cost(made).columns("cost") | {"grade": grade, "why": reasons_for(view, verdict, made)[language]}
    )
