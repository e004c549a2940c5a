"""What `tune` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.rate_wording import OUTCOMES, title_of_pair
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.phrases import company, listed, more_games, written
from impar_sim.reporting.tables import COUNT, DIFFERENCE, SETTING, STRATEGY, TEXT, CaptionedTable, Columns
from impar_sim.stats.comparisons import estimate_in, sign_of

if TYPE_CHECKING:
    from impar_sim.reporting.panels import Draw

_GAIN_COLUMNS: Columns = {"start": STRATEGY, "games": COUNT, "gain": DIFFERENCE}
_PARAMETER_COLUMNS: Columns = {"parameter": TEXT, "start": SETTING, "tuned": SETTING, "step": SETTING}
_OWN_COLUMNS = {"generation", "strategy", "cheats"} | {
    f"{outcome}{end}" for outcome in OUTCOMES for end in ("", "_low", "_high")
}


def column_for(name: str) -> str:
    """The column of `history` that has a number's values. It has the number's name, unless that is taken."""
    return f"params.{name}" if name in _OWN_COLUMNS else name


@dataclass(kw_only=True, repr=False, eq=False)
class TuneResult(Result):
    """`table` has the tuned strategy's gain on fresh deals.

    `best` is the one to keep, as written on the command line, and `params` are its values. That is the tuned one,
    unless it was shown to be worse than the start. In `params`, a tuple or an array is a list.
    `parameters` has each number's `start`, its `tuned` value, and the `step` with which the search began.
    `rates` has the results of the tuned strategy and of the start, and `history` a row for each candidate.
    """

    kind = "tune"
    field: list[str]
    best: str
    params: dict[str, Any]
    parameters: pd.DataFrame
    rates: pd.DataFrame
    history: pd.DataFrame

    def _recombines_by_default(self) -> bool:
        return True

    def _what_was_played(self) -> str:
        return f"against {company(self.field, self.cheaters)}"

    def _shown_tables(self) -> list[CaptionedTable]:
        rates = self.rates.assign(values=["tuned", "start"])  # a label with a dozen weights would not fit
        return [
            CaptionedTable("Gain on fresh deals", self.table, _GAIN_COLUMNS),
            CaptionedTable("Parameters", self.parameters, _PARAMETER_COLUMNS, {"step": "first step"}),
            CaptionedTable("Results on those deals", rates, {"values": TEXT, **OUTCOMES}),
        ]

    def _findings(self) -> Findings:
        return {
            "history": self._whether_it_helped(),
            "win_rates": title_of_pair("On fresh deals", ("the tuned values", "the starting ones"), self.rates),
        }

    def _whether_it_helped(self) -> Finding:
        row = self.table.iloc[0]  # `best` and `params` would give the starting values, if tuning did harm
        gain = estimate_in(row, "gain")
        evidence = f"on fresh deals, {self._named(row.tuned)} wins {more_games(gain)} than {row.start}"
        if sign_of(gain) > 0:
            return Finding("Tuning helped", evidence, row.tuned)
        if sign_of(gain) == 0:
            return Finding("Tuning made no clear difference", f"{evidence}; the interval includes no effect")
        starting_values = zip(self.parameters.parameter, self.parameters.start, strict=True)
        kept = listed(f"{name}={written(value)}" for name, value in starting_values)
        return Finding("Tuning did harm", f"{evidence}. Keep the starting values: {kept}", row.start)

    def _charts(self) -> dict[str, "Draw"]:
        from impar_sim.experiments.results.rate_charts import paired_rates
        from impar_sim.experiments.tune import charts

        start_rate = self.rates.win_rate.iloc[1]
        gain = estimate_in(self.table.iloc[0], "gain")
        fair_share = 1 / (len(self.field) + 1)
        versions = ["tuned values", "starting values"]  # a label with a dozen weights would not fit
        rates = self.rates.assign(strategy=versions)
        cheaters = [version for version, cheats in zip(versions, rates.cheats, strict=True) if cheats]
        return {
            "history": lambda ax: charts.history(ax, self.history, start_rate, gain, fair_share),
            "win_rates": lambda ax: paired_rates(ax, rates, cheaters, fair_share),
        }
