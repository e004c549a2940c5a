"""Tables for reading: every cell is text, and each estimate stands beside its interval."""

from collections.abc import Collection
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.reporting.phrases import decimals_for, named, written
from impar_sim.results.kinds import (
    CompareResult,
    ExploitResult,
    MatchResult,
    Result,
    SweepResult,
    TournamentResult,
    TrainResult,
    TuneResult,
)

_RATES = ("win_rate", "share", "probability", "win_chance")
_DIFFERENCES = ("difference", "gain", "gap")
_STATISTICS = {
    "tie_break": "games tied on total points",
    "shared_win": "games with a shared win",
    "real_choice": "plays with a real choice",
}


class Sheet(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]

    @property
    def numeric(self) -> list[bool]:
        """By column, whether it is set to the right."""
        return [all(row[column][:1] in "0123456789+-" for row in self.rows) for column in range(len(self.header))]


def sheet_of(caption: str, table: pd.DataFrame, cheaters: Collection[str] = ()) -> Sheet:
    header, columns = [], []
    for name in table.columns:
        if f"{name}_low" in table:
            header += [name.replace("_", " "), "95% interval"]
            columns += _estimates(table, name)
        elif name != "cheats" and not (name.endswith(("_low", "_high")) and name.rpartition("_")[0] in table):
            header.append(name.replace("_", " "))
            columns.append([_cell(name, value, cheaters) for value in table[name].tolist()])
    return Sheet(caption, header, [list(row) for row in zip(*columns, strict=True)])


def _estimates(table: pd.DataFrame, name: str) -> list[list[str]]:
    scale, unit = (100, "%") if name in _RATES else (100, " pts") if name in _DIFFERENCES else (1, "")
    values, lows, highs = (table[name + end] * scale for end in ("", "_low", "_high"))
    form = f"{'+' * (name in _DIFFERENCES)}z.{decimals_for((highs - lows).max())}f"
    return [
        ["" if pd.isna(value) else f"{value:{form}}{unit}" for value in values],
        ["" if pd.isna(low) else f"{low:{form}} to {high:{form}}" for low, high in zip(lows, highs, strict=True)],
    ]


def _cell(name: str, value: Any, cheaters: Collection[str]) -> str:
    if name in ("fair_share", "opinion"):
        return f"{value:.1%}"
    if name == "p_next":
        return "0.001 or less" if value <= 0.001 else f"{value:.3f}"
    if name in ("beats_next", "legal", "reproducible"):
        return "yes" if value else "no"
    return f"{value:,}" if type(value) is int else named(written(value), cheaters)


def sheets_of(result: Result) -> list[Sheet]:
    """The tables worth reading, the main one first."""
    return [sheet_of(caption, table, result.cheaters) for caption, table in _tables(result) if table is not None]


def _invasion(result: TournamentResult) -> tuple[str, pd.DataFrame]:
    """Every pair, best fields and invaders first. With a large pool, that would be hundreds of rows."""
    rank = dict(zip(result.table.strategy, result.table["rank"], strict=True))
    rows = result.invasion.assign(rank=result.invasion.field.map(rank)).sort_values(
        ["rank", "win_rate"], ascending=[True, False]
    )
    rows = rows[["field", "strategy", "games", "win_rate", "win_rate_low", "win_rate_high"]].rename(
        columns={"strategy": "invader"}
    )
    if len(rank) <= 6:
        return "One invader among copies of a field", rows
    return "The best lone invader of each field", rows.drop_duplicates("field")


def _curve(result: TrainResult | ExploitResult) -> tuple[str, pd.DataFrame]:
    """Against the field that is hardest to beat."""
    field = result.curve.field.iloc[result.table.win_rate.argmin()]
    rows = result.curve[result.curve.field == field][["trained_games", "win_rate", "win_rate_low", "win_rate_high"]]
    return f"Learning curve, without search, against {named(field, result.cheaters)}", rows


def _tables(result: Result) -> list[tuple[str, pd.DataFrame | None]]:
    match result:
        case MatchResult():
            statistics = None if result.statistics is None else result.statistics.replace({"statistic": _STATISTICS})
            return [
                ("By strategy, for each copy", result.table),
                ("By seat", result.by_seat),
                ("The game's statistics", statistics),
                ("How often the leader goes on to win", result.leaders),
                ("Who takes a dispute, by turn (0 leads)", result.by_turn),
            ]
        case TournamentResult():
            return [
                ("Ranking (beats next: after Holm's correction)", result.table),
                _invasion(result),
                ("Share of time that a population plays each (alpha-rank)", result.alpha_rank),
            ]
        case CompareResult():
            return [
                ("A's win rate less B's", result.table),
                ("Each one's results, as they stood at the stop", result.rates),
            ]
        case SweepResult():
            return [
                ("By point of the grid", result.table if result.cheaters else result.table.drop(columns="strategy"))
            ]
        case TuneResult():
            return [
                ("Gain on fresh deals", result.table),
                ("Parameters", result.parameters),
                ("Results on those deals", result.rates),
            ]
        case TrainResult():
            return [("The trained player among each field, on fresh deals", result.table), _curve(result)]
        case ExploitResult():
            return [("The learner at a table of the strategy, on fresh deals", result.table), _curve(result)]
    raise TypeError(result)
