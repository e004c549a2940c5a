"""A game's real choices as rows of a review's `decisions`: at a glance, and then with the judge's verdict."""

import itertools
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from impar_sim.ai.judging import steps as layout
from impar_sim.ai.judging.judge import Judge, glance_at
from impar_sim.ai.judging.reasons import label_in, label_of, move_in_words, reasons_for
from impar_sim.ai.judging.steps import BEST, CHANCES, CHOICE, FORCED, KIND, MADE, MOVER, ROUND, SITUATION
from impar_sim.ai.judging.verdicts import Verdict
from impar_sim.engine.driver.state import State
from impar_sim.engine.information.situations import SITUATIONS
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import COLOUR_NAMES, Move
from impar_sim.game.position import keys_of
from impar_sim.game.referee import states_of
from impar_sim.running.picks import Subject
from impar_sim.stats.tables import Row


class Choice(NamedTuple):
    """Its fields from `deal` to `win` are a row of simulate's plays. docs/review.md defines the others."""

    file: str
    deal: int
    game: int
    round: int
    dispute: int
    turn: int
    seat: int
    strategy: str
    colour: str
    value: int
    named: str | None
    kind: str
    held: int
    real_choice: bool
    took: bool
    points: int
    win: float
    step: int
    situation: str
    move: str
    best: str
    chance: float
    best_chance: float
    cost: float
    cost_low: float
    cost_high: float
    method: str
    grade: str
    why: str = ""
    why_pt: str = ""


class Due(NamedTuple):
    """A choice, the game as it was when it was due, and the index of the move that was made."""

    choice: Choice
    state: State
    made: int


class Judged(NamedTuple):
    """`chances` and `best` are as in a step. `moves` are rows, best first."""

    choice: Choice
    chances: list[float]
    best: int
    moves: list[Row]
    position: dict[str, Any]


def steps_of(judge: Judge, subject: Subject) -> np.ndarray:
    """A step that is not to be judged becomes a forced one, which costs nobody and gains nobody anything."""
    steps = judge.steps(subject.state, subject.rounds)
    for index in subject.unjudged:
        steps[index, KIND], steps[index, BEST] = FORCED, steps[index, MADE]
    return steps


def reviewed_in(subject: Subject, steps: np.ndarray) -> np.ndarray:
    """The indexes of the reviewed seats' real choices."""
    return np.flatnonzero((steps[:, KIND] == CHOICE) & np.isin(steps[:, MOVER], list(subject.seats)))


def choices_in(subject: Subject, steps: np.ndarray, indexes: Collection[int]) -> Iterator[Choice]:
    """By the evaluator, and with no reasons."""
    setup, outcomes, winners = subject.state.setup, subject.state.outcomes(), subject.state.winners
    cells, is_sorted = steps[:, :CHANCES].astype(int).tolist(), setup.rules.rack_order == "sorted"
    names = [SITUATIONS[step[SITUATION]][0] == "naming" for step in cells] + [False]

    def in_words(index: int, start: int) -> str:
        colour, position, held = cells[index][start : start + 3]
        return label_of(Move(colour, position), held if is_sorted and not names[index] else 1, names[index])

    for index in map(int, indexes):
        played = index - 1 if names[index] else index
        step, play, chances = cells[index], cells[played], steps[index, CHANCES:]
        colour, _, held = play[layout.MADE_MOVE : layout.BEST_MOVE]
        seat, (taker, points) = step[MOVER], outcomes[step[ROUND] * setup.tiles_each + step[layout.DISPUTE]]
        yield Choice(
            file=subject.file,
            deal=subject.deal,
            game=subject.number,
            round=step[ROUND],
            dispute=step[layout.DISPUTE],
            turn=step[layout.TURN],
            seat=seat,
            strategy=subject.seats[seat],
            colour=COLOUR_NAMES[colour],
            value=play[layout.VALUE],
            named=COLOUR_NAMES[cells[played + 1][layout.MADE_MOVE]] if names[played + 1] else None,
            kind=SITUATIONS[play[SITUATION]][0],
            held=held,
            real_choice=not np.isnan(steps[played, CHANCES]),
            took=taker == seat,
            points=points if taker == seat else 0,
            win=(seat in winners) / len(winners) if winners else np.nan,
            step=index,
            situation=", ".join(SITUATIONS[step[SITUATION]]),
            move=in_words(index, layout.MADE_MOVE),
            best=in_words(index, layout.BEST_MOVE),
            **_findings(glance_at(chances[~np.isnan(chances)].tolist(), step[ROUND], setup), step[MADE]),
        )


def _findings(verdict: Verdict, made: int) -> Row:
    chances = {"chance": verdict.chances[made], "best_chance": verdict.chances[verdict.best]}
    return chances | verdict.cost(made).columns("cost") | {"method": verdict.method, "grade": verdict.grade(made)}


def dues_in(subject: Subject, steps: np.ndarray, indexes: Collection[int]) -> list[Due]:
    states = list(itertools.islice(states_of(subject.state), int(max(indexes, default=0))))
    return [  # a deal is a step, but no move
        Due(choice, states[choice.step - choice.round - 1], int(steps[choice.step, MADE]))
        for choice in choices_in(subject, steps, indexes)
    ]


def ranked_moves(view: View, verdict: Verdict, language: str = "en") -> list[Row]:
    """The best first. `worse` says whether a move is shown to be."""
    rows = [
        {"move": label_in(view, move) if language == "en" else move_in_words(view, move, language), **move._asdict()}
        | verdict.chance(index).columns("chance")
        | verdict.cost(index).columns("cost")
        | {"worse": verdict.is_worse(index)}
        for index, move in enumerate(view.moves)
    ]
    return [rows[index] for index in verdict.order]


def judged(judge: Judge, due: Due, stop: np.ndarray | None) -> Judged:
    judge.prepare(due.state.setup)
    view, verdict = due.state.view(), judge.verdict(due.state, due.made, stop)
    moves = ranked_moves(view, verdict)
    why = reasons_for(view, verdict, due.made)
    choice = due.choice._replace(best=moves[0]["move"], why=why["en"], why_pt=why["pt"], **_findings(verdict, due.made))
    return Judged(choice, verdict.chances, verdict.best, moves, keys_of(view, due.state.setup.rules))


def put_verdicts(steps: np.ndarray, found: Iterable[Judged]) -> None:
    """In place of the evaluator's."""
    for choice, chances, best, *_ in found:
        steps[choice.step, BEST], steps[choice.step, CHANCES : CHANCES + len(chances)] = best, chances
