"""What `match` returns."""

from dataclasses import dataclass

import pandas as pd

from impar_sim.experiments.results.base import Result
from impar_sim.stats.origins import origin_columns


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

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.per_game is not None:
            origin = origin_columns(len(self.per_game), self.seed, self.lineup, self.rules)
            self.per_game = self.per_game.assign(**origin)
