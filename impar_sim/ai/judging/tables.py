"""The tables of a review."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from impar_sim.ai.judging.choices import Choice, Judged
from impar_sim.ai.judging.reviewer import COSTS, COUNTS, TERMS, measures_of
from impar_sim.ai.judging.starts import START_ERROR
from impar_sim.ai.judging.steps import CHANCE, DISPUTE, ROUND
from impar_sim.engine.information.situations import SITUATIONS
from impar_sim.running.matchups import Tally
from impar_sim.running.picks import Subject
from impar_sim.stats.intervals import Estimate
from impar_sim.stats.moments import mean_in
from impar_sim.stats.tables import Row

_MOVES = ["decision", "move", "colour", "position"]
_MOVES += [f"{name}{end}" for name in ("chance", "cost") for end in ("", "_low", "_high")] + ["worse"]
_RANGES = {"result": (0, 1), "start": (0, 1), "own_cost": (0, 3)}  # of a mean; any other may be negative


def decisions_of(choices: Sequence[Sequence[Any]]) -> pd.DataFrame:
    return pd.DataFrame(list(choices), columns=list(Choice._fields))


def tables_of_choices(found: Sequence[Judged]) -> dict[str, Any]:
    moves = [{"decision": number} | move for number, each in enumerate(found) for move in each.moves]
    return {
        "decisions": decisions_of([each.choice for each in found]),
        "moves": pd.DataFrame(moves, columns=_MOVES),
        "positions": [each.position for each in found],
    }


def costliest_first(situations: pd.DataFrame) -> pd.DataFrame:
    """Without those that never arose, unless none did."""
    table = situations.sort_values("cost", ascending=False, kind="stable")
    return (table[table.choices > 0] if table.choices.any() else table).reset_index(drop=True)


def _about(name: str, situation: int) -> Row:
    kind, stage = SITUATIONS[situation]
    return {"strategy": name, "situation": f"{kind}, {stage}", "kind": kind, "stage": stage}


def _mean_of(term: str, moments: list[int], measure: int) -> Estimate:
    """The start follows from the seats alone, so its interval is its measured error, however few the games."""
    mean = mean_in(moments, measure, *_RANGES.get(term, (-3, 3)))
    return Estimate(mean.value, mean.value - START_ERROR, mean.value + START_ERROR) if term == "start" else mean


def sums_of_many(tally: Tally) -> dict[str, Any]:
    """Every term is a mean for each seat of each game."""
    table = [
        {"strategy": name, "games": moments[1]}
        | {
            column: value
            for measure, term in enumerate(TERMS)
            for column, value in _mean_of(term, moments, measure).columns(term).items()
        }
        for name, moments in tally.moments.items()
    ]
    situations = [
        _about(name, index)
        | mean_in(moments, COSTS + index, 0, 1).columns("cost")
        | mean_in(moments, COUNTS + index, 0, 450).columns("choices")
        for name, moments in tally.moments.items()
        for index in range(len(SITUATIONS))
    ]
    return {"table": pd.DataFrame(table), "situations": costliest_first(pd.DataFrame(situations))}


def sums_of_one(subject: Subject, steps: np.ndarray, lines: np.ndarray, starts: np.ndarray) -> dict[str, Any]:
    """One game is no sample, so these have no intervals."""
    table, situations = [], []
    for seat, name in subject.seats.items():
        measures = measures_of(subject, steps, lines, starts, seat).tolist()
        table.append({"seat": seat, "strategy": name} | dict(zip(TERMS, measures, strict=False)))
        situations += [
            {"seat": seat, **_about(name, index), "cost": measures[COSTS + index], "choices": int(count)}
            for index, count in enumerate(measures[COUNTS:])
        ]
    moments = {
        "step": range(len(steps)),
        "round": steps[:, ROUND].astype(int),
        "dispute": steps[:, DISPUTE].astype(int),
    }
    chances = [pd.DataFrame({**moments, "seat": seat, "chance": line}) for seat, line in enumerate(lines[:, CHANCE].T)]
    return {
        "table": pd.DataFrame(table),
        "situations": costliest_first(pd.DataFrame(situations)),
        "chances": pd.concat(chances, ignore_index=True),
    }
