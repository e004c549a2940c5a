"""What experiments return. Every interval is 95%, and every rate is a fraction from 0 to 1."""

from __future__ import annotations

from dataclasses import asdict, dataclass, fields
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from impar_sim.engine.rules import Rules
from impar_sim.version import ENGINE, FORMAT, VERSION

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(kw_only=True, repr=False, eq=False)
class Result:
    """What every experiment returns.

    `arguments`, with `seed` and `rules`, repeat the experiment. `seconds` is the time spent playing.
    `fingerprints` identify each strategy's code and parameters, and `cheaters` are those that see their own tiles.
    """

    kind: ClassVar[str]
    engine: int = ENGINE
    version: str = VERSION
    arguments: dict[str, Any]
    rules: Rules
    seed: int
    games: int
    deals: int
    seconds: float
    fingerprints: dict[str, str]
    cheaters: list[str]
    table: pd.DataFrame

    def __post_init__(self) -> None:
        for table in vars(self).values():
            if isinstance(table, pd.DataFrame) and "strategy" in table and "cheats" not in table:
                table["cheats"] = table["strategy"].isin(self.cheaters)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `--format json` prints it."""
        content: dict[str, Any] = {"format": FORMAT, "kind": self.kind}
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not None:
                content[field.name] = value.to_dict("records") if isinstance(value, pd.DataFrame) else value
        return content | {"rules": asdict(self.rules)}

    def save(self, folder: str | PathLike[str], *, force: bool = False) -> None:
        """Write JSON and CSV files that `impar_sim.load` reads. A different result is replaced only with `force`."""
        from impar_sim.experiments.storage import save

        save(self, Path(folder), force)

    def plot(self, chart: str | None = None, *, ax: Axes | None = None) -> Axes:
        """Draw the main chart, or the one named, on `ax` or a new figure."""
        from impar_sim.reporting.charts import plot

        return plot(self, chart, ax)

    def __repr__(self) -> str:
        from impar_sim.reporting.text import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from impar_sim.reporting.text import as_html

        return as_html(self)


@dataclass(kw_only=True, repr=False, eq=False)
class MatchResult(Result):
    """`table` has a row per distinct strategy and `by_seat` one per seat. The rest are None unless asked for."""

    kind = "match"
    lineup: list[str]
    fixed_seats: bool
    precision: float | None = None
    by_seat: pd.DataFrame
    statistics: pd.DataFrame | None = None
    scores: pd.DataFrame | None = None
    margins: pd.DataFrame | None = None
    leaders: pd.DataFrame | None = None
    by_turn: pd.DataFrame | None = None
    per_game: pd.DataFrame | None = None


@dataclass(kw_only=True, repr=False, eq=False)
class TournamentResult(Result):
    """`table` is the ranking. It rests on `lineups` of the `possible_lineups`: all of them if `exhaustive`."""

    kind = "tournament"
    players: int
    exhaustive: bool
    lineups: int
    possible_lineups: int
    population: int
    selection: float
    invasion: pd.DataFrame
    mixes: pd.DataFrame
    fixation: pd.DataFrame
    alpha_rank: pd.DataFrame
    trajectories: pd.DataFrame


@dataclass(kw_only=True, repr=False, eq=False)
class CompareResult(Result):
    """`table` is one row: A's win rate less B's, and the verdict. `path` has a row per look."""

    kind = "compare"
    field: list[str]
    margin: float
    verdict: str
    rates: pd.DataFrame
    path: pd.DataFrame


@dataclass(kw_only=True, repr=False, eq=False)
class SweepResult(Result):
    """`table` has a row per point of the grid, and a column for each of `axes`."""

    kind = "sweep"
    strategy: str
    field: list[str]
    axes: list[str]
    by_seat: pd.DataFrame


@dataclass(kw_only=True, repr=False, eq=False)
class TuneResult(Result):
    """`best` is the tuned strategy as written on the command line. `table` is its gain on fresh deals."""

    kind = "tune"
    field: list[str]
    best: str
    params: dict[str, float]
    parameters: pd.DataFrame
    rates: pd.DataFrame
    history: pd.DataFrame


KINDS = {cls.kind: cls for cls in (MatchResult, TournamentResult, CompareResult, SweepResult, TuneResult)}
