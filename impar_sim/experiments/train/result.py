"""What `train` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.rate_wording import OUTCOMES
from impar_sim.experiments.train.wording import curve_table, training_setting
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.phrases import percent
from impar_sim.reporting.tables import COUNT, RATE, STRATEGY, CaptionedTable, Columns
from impar_sim.stats.comparisons import estimate_in, estimates, sign_of

if TYPE_CHECKING:
    from impar_sim.reporting.panels import Draw

_COLUMNS: Columns = {"field": STRATEGY, "games": COUNT, "fair_share": RATE, **OUTCOMES}
_VERBS = {1: "beats", 0: "is not shown to differ from", -1: "loses to"}


@dataclass(kw_only=True, repr=False, eq=False)
class TrainResult(Result):
    """`strategy` is how to play the model. `table` has its results by field, and `curve` the same along the way."""

    kind = "train"
    players: int
    strategy: str
    curve: pd.DataFrame

    def _setting(self) -> str:
        return training_setting(self)

    def _shown_tables(self) -> list[CaptionedTable]:
        by_field = CaptionedTable("The trained player among each field, on fresh deals", self.table, _COLUMNS)
        return [by_field, curve_table(self, self.curve)]

    def _findings(self) -> Findings:
        hardest = self.table.iloc[self.table.win_rate.argmin()]
        rate = estimate_in(hardest)
        verb = _VERBS[sign_of(rate, hardest.fair_share)]
        wins = percent(rate, estimates(self.table))
        evidence = f"it wins {wins} of games at a table of them, where the fair share is {hardest.fair_share:.1%}"
        return {"curve": Finding(f"The trained player {verb} {self._named(hardest.field)}", evidence)}

    def _remarks(self) -> list[str]:
        return [f"Play it as {self.strategy}"]

    def _charts(self) -> dict[str, "Draw"]:
        from impar_sim.experiments.train.charts import learning_curves

        return {"curve": lambda ax: learning_curves(ax, self.curve, self.table, self.cheaters, "the final test")}
