"""Tables for reading: every cell is text, and each estimate stands beside its interval."""

from collections.abc import Collection
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.reporting.glossary import MEASURES
from impar_sim.reporting.phrases import decimals_for, named, written
from impar_sim.reporting.verdicts import leaders_before_the_end, verdicts_of
from impar_sim.results.kinds import (
    AssessResult,
    CompareResult,
    ExploitResult,
    MatchResult,
    Result,
    ReviewResult,
    SweepResult,
    TournamentResult,
    TrainResult,
    TuneResult,
)

_RATES = ("win_rate", "share", "probability", "win_chance", "luck", "comebacks", "tied_games")
_CHANCES = ("cost", "result", "start", "own_cost", "others_cost", "remainder")
_DIFFERENCES = ("difference", "gain", "gap", "seat_advantage", "skill")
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


def unit_of(name: str) -> tuple[int, str]:
    """The scale and the sign of an estimate's column."""
    return (100, "%") if name in _RATES + _CHANCES else (100, " pts") if name in _DIFFERENCES else (1, "")


def _estimates(table: pd.DataFrame, name: str) -> list[list[str]]:
    scale, unit = unit_of(name)
    values, lows, highs = (table[name + end] * scale for end in ("", "_low", "_high"))
    form = f"{'+' * (name in _DIFFERENCES)}z.{decimals_for((highs - lows).max())}f"
    return [
        ["" if pd.isna(value) else f"{value:{form}}{unit}" for value in values],
        ["" if pd.isna(low) else f"{low:{form}} to {high:{form}}" for low, high in zip(lows, highs, strict=True)],
    ]


def _cell(name: str, value: Any, cheaters: Collection[str]) -> str:
    if value is None:
        return ""
    if name in ("fair_share", "opinion", "luck", *_CHANCES) and isinstance(value, float):
        return f"{value:z.1%}"
    if name == "p_next":
        return "0.001 or less" if value <= 0.001 else f"{value:.3f}"
    if name in ("beats_next", "legal", "reproducible"):
        return "yes" if value else "no"
    return f"{value:,}" if type(value) is int else named(written(value), cheaters)


def sheets_of(result: Result) -> list[Sheet]:
    """The tables worth reading, the main one first."""
    verdicts, sheets = verdicts_of(result), []
    for question, caption, table in _tables(result):
        if table is not None and len(table):
            claim = f". {verdicts[question].claim}" if question in verdicts else ""
            sheets.append(sheet_of(caption + claim, table, result.cheaters))
    return sheets


def _ranking(table: pd.DataFrame) -> pd.DataFrame:
    """The last has no next."""
    shown = table.astype({"beats_next": object, "p_next": object})
    shown.loc[shown.index[-1], ["beats_next", "p_next"]] = None
    return shown


def _review(result: ReviewResult) -> list[tuple[str, str, pd.DataFrame | None]]:
    single, rows = result.chances is not None, result.decisions
    if len(rows):
        rows = rows[rows.grade != ""].nlargest(10, "cost")
        rows = rows.assign(round=rows["round"] + 1, dispute=rows.dispute + 1).rename_axis("row").reset_index()
        rows = rows[
            ["row", *["game"] * (not single), "round", "dispute", "seat", "move", "best", "cost", "grade", "why"]
        ]
    situations = result.situations.drop(columns=["kind", "stage", *["strategy"] * (len(result.table) == 1)])
    return [
        ("chances", "The account" if single else "The account of an average game", result.table),
        ("situations", "Cost and choices in a game, by kind of decision", None if single else situations[:16]),
        ("", "The costliest mistakes (row: of decisions and positions)", rows),
    ]


def _measures(rows: pd.DataFrame) -> list[tuple[str, str, pd.DataFrame | None]]:
    groups = {"Fairness and skill": slice(3), "Decisions": slice(3, 5), "Drama and length": slice(5, None)}
    columns = {
        caption: ["variant", *(name + end for name in list(MEASURES)[part] for end in ("", "_low", "_high"))]
        for caption, part in groups.items()
    }
    return [("" if number else "measures", each, rows[columns[each]]) for number, each in enumerate(groups)]


def measures_sheets(rows: pd.DataFrame) -> list[Sheet]:
    """Of rows from any assessments."""
    return [sheet_of(caption, table) for _, caption, table in _measures(rows)]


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


def _tables(result: Result) -> list[tuple[str, str, pd.DataFrame | None]]:
    """Each with the question whose verdict it bears, and its caption."""
    match result:
        case ReviewResult():
            return _review(result)
        case AssessResult():
            return _measures(pd.concat([result.rulebook, result.table[result.table.variant != "rulebook"]]))
        case MatchResult():
            statistics = None if result.statistics is None else result.statistics.replace({"statistic": _STATISTICS})
            return [
                ("win_rates", "By strategy, for each copy", result.table),
                ("seats", "By seat", result.by_seat),
                ("", "The game's statistics", statistics),
                (
                    "leaders",
                    "How often the leader goes on to win",
                    None if result.leaders is None else leaders_before_the_end(result),
                ),
                ("turns", "Who takes a dispute, by turn (0 leads)", result.by_turn),
            ]
        case TournamentResult():
            return [
                ("ranking", "Ranking (beats next: after Holm's correction)", _ranking(result.table)),
                ("invasion", *_invasion(result)),
                ("alpha_rank", "Share of time that a population plays each (alpha-rank)", result.alpha_rank),
            ]
        case CompareResult():
            return [
                ("path", "A's win rate less B's", result.table),
                ("", "Each one's results, as they stood at the stop", result.rates),
            ]
        case SweepResult():
            return [
                (
                    "curves",
                    "By point of the grid",
                    result.table if result.cheaters else result.table.drop(columns="strategy"),
                )
            ]
        case TuneResult():
            return [
                ("history", "Gain on fresh deals", result.table),
                ("", "Parameters", result.parameters),
                ("", "Results on those deals", result.rates),
            ]
        case TrainResult():
            return [
                ("curve", "The trained player among each field, on fresh deals", result.table),
                ("", *_curve(result)),
            ]
        case ExploitResult():
            return [
                ("curve", "The learner at a table of the strategy, on fresh deals", result.table),
                ("", *_curve(result)),
            ]
    raise TypeError(result)
