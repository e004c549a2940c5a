"""A house rule's side of the call: what it is given, what it may answer, and the record that makes it callable.

`simulator/house_questions.py` has the engine's side. The questions and the checks of the answers run both compiled and
as plain Python. If a compiled check fails, the rule is asked again in Python, which raises the error with its message.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from impar_sim.engine.house_rules import DISPUTE_OPTIONS, MOST_POINTS, MOST_SCORE, Dispute, Round
from impar_sim.engine.information.sets import tile_with
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.house_questions import NUMBER_BITS
from impar_sim.engine.simulator.layout import WORD
from impar_sim.engine.simulator.tile_runs import code_at, length_of
from impar_sim.native.memory import Block, Callback, Memory, set_word, word
from impar_sim.native.requests import tuple_reader, words_of

Sizes = tuple[int, ...]  # as `Setup.sizes` gives them, with the number of players first
_SIZE_COUNT = 5


class BadAnswer(ValueError):
    """A rule returned what its option does not allow."""


def dispute_in(run: int, moment: int, sizes: Sizes) -> Dispute:
    tiles = [tile_with(code_at(run, turn)) for turn in range(length_of(run))]
    number = moment & ((1 << NUMBER_BITS) - 1)
    round_ = moment >> NUMBER_BITS
    return Dispute(tiles, number, round_, *sizes)


def round_in(table: Block, number: int, sizes: Sizes) -> Round:
    points = [word(table, at.QUESTION_POINTS + seat * WORD) for seat in range(sizes[0])]
    taken = [word(table, at.QUESTION_TAKEN + seat * WORD) for seat in range(sizes[0])]
    totals = [word(table, at.QUESTION_TOTALS + seat * WORD) for seat in range(sizes[0])]
    return Round(points, taken, totals, number, *sizes)


def _as_place(answer: Any, count: int, what: str) -> int:
    """Check an answer that is a seat or a turn.

    True and False are refused, as a list of them by seat is an easy slip.
    """
    if hasattr(answer, "__index__") and not isinstance(answer, bool) and 0 <= answer < count:
        return operator.index(answer)
    raise BadAnswer(f"{what} is a whole number from 0 to {count - 1}")


def _as_points(answer: Any, most: int, what: str) -> int:
    if (
        hasattr(answer, "__float__")
        and not hasattr(answer, "__len__")
        and -most <= answer <= most
        and answer == int(answer)
    ):
        return int(answer)
    raise BadAnswer(f"{what} must be whole numbers from -{most} to {most}")


def _as_taker(answer: Any, run: int, sizes: Sizes) -> int:
    return _as_place(answer, length_of(run), "the turn that takes these tiles")


def _as_stake(answer: Any, run: int, sizes: Sizes) -> int:
    return _as_points(answer, MOST_POINTS, "a dispute's points") + MOST_POINTS


def _as_scores(answer: Any, table: Block, sizes: Sizes) -> int:
    """Check a round's scores, and write them to the table. It stops at one too many, as the answer may never end."""
    count = 0
    for score in _as_many(answer):
        if count < sizes[0]:
            set_word(table, at.ANSWER_SCORES + count * WORD, _as_points(score, MOST_SCORE, "a round's scores"))
        count += 1
        if count > sizes[0]:
            break
    if count != sizes[0]:
        raise BadAnswer(f"each of the {sizes[0]} seats needs one score")
    return 0


def _as_opener(answer: Any, table: Block, sizes: Sizes) -> int:
    return _as_place(answer, sizes[0], "the seat that opens")


def _as_winners(answer: Any, table: Block, sizes: Sizes) -> int:
    winners = 0
    for seat in _as_many(answer):
        winners |= 1 << _as_place(seat, sizes[0], "each winner's seat")
    if not winners:
        raise BadAnswer("one seat or more must win")
    return winners


def _as_many(answer: Any) -> Any:
    if answer is None or isinstance(answer, (int, float, dict)):
        raise BadAnswer("this option needs a list")
    return answer


# By option: the function that builds a rule's argument, and the one that checks its answer and makes it one number.
QUESTIONS: dict[str, tuple[Callable[..., Any], Callable[..., int]]] = {
    "taker": (dispute_in, _as_taker),
    "points": (dispute_in, _as_stake),
    "round_scores": (round_in, _as_scores),
    "next_round": (round_in, _as_opener),
    "winners": (round_in, _as_winners),
}


def in_compiled_code(option: str, function: Callable[..., Any], kinds: Sequence[Any]) -> Callable[[int, int, int], int]:
    """A rule's code, ready to be compiled. `kinds` are the types of its parameters."""
    question_in, checked = QUESTIONS[option]
    read_sizes = tuple_reader([int] * _SIZE_COUNT)
    read_values = tuple_reader(kinds)

    def answer(about: int, moment: int, record: int) -> int:
        sizes = read_sizes(record + at.RULE_VALUES)
        values = read_values(record + at.RULE_VALUES + _SIZE_COUNT * WORD)
        question = question_in(about, moment, sizes)
        return checked(function(question, *values), about, sizes)

    return answer


def in_python(option: str, answer: Callable[[Any, int, int], int]) -> Callback:
    """A rule's Python, as a callback. `answer` also gets the status with which compiled code gave up, or 0."""

    def answer_at(about: int, moment: int, status: int) -> int:
        run_or_table = about if option in DISPUTE_OPTIONS else Memory.at(about, at.GAME_WORDS[0])
        return answer(run_or_table, moment, min(status, 0))

    return Callback(answer_at, -1)


def rule_record(code: int, python: int, memo: int, sizes: Sizes, values: Sequence[Any]) -> np.ndarray:
    """Lay a rule and its parameters out in memory. The engine knows the rule by this array's address."""
    return words_of([code, python, memo, *sizes, *values])


def drop_memo(record: np.ndarray) -> None:
    """Have the engine ask the rule each time from now on."""
    record[at.RULE_MEMO // WORD] = 0
