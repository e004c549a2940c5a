"""What `compare` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.rate_wording import OUTCOMES_BY_STRATEGY, title_of_pair
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.phrases import company, more_games
from impar_sim.reporting.tables import COUNT, DIFFERENCE, STRATEGY, CaptionedTable, Columns
from impar_sim.stats.comparisons import estimate_in, estimates, sign_of
from impar_sim.stats.intervals import Estimate

if TYPE_CHECKING:
    from impar_sim.reporting.panels import Draw

A_BETTER = "A is better"
B_BETTER = "B is better"
EQUAL = "equal within the margin"
UNDECIDED = "undecided at the game limit"
_PAIR_COLUMNS: Columns = {"a": STRATEGY, "b": STRATEGY, "games": COUNT, "difference": DIFFERENCE}


@dataclass(kw_only=True, repr=False, eq=False)
class CompareResult(Result):
    """`table` is one row: A's win rate less B's, and the verdict. `rates` has each one's results.

    `path` has a row per interim analysis. Its last row, `table` and `rates` allow for the luck that ends a run early.
    """

    kind = "compare"
    field: list[str]
    margin: float
    verdict: str
    rates: pd.DataFrame
    path: pd.DataFrame

    # A stands before B everywhere, but in the sentence and the chart that say which is better.

    def _is_b_ahead(self) -> bool:
        if self.verdict in (A_BETTER, B_BETTER):
            return self.verdict == B_BETTER
        return bool(self.table.difference.iloc[0] < 0)

    def _ahead_and_behind(self) -> tuple[str, str]:
        row = self.table.iloc[0]
        return (row.b, row.a) if self._is_b_ahead() else (row.a, row.b)

    def _as_lead(self, difference: Estimate) -> Estimate:
        """A's win rate less B's, as the lead of the one that is ahead."""
        return difference.scaled(-1) if self._is_b_ahead() else difference

    def _lead(self) -> Estimate:
        return self._as_lead(estimate_in(self.table.iloc[0], "difference"))

    def _recombines_by_default(self) -> bool:
        return True

    def _what_was_played(self) -> str:
        return f"against {company(self.field, self.cheaters)}"

    def _shown_tables(self) -> list[CaptionedTable]:
        return [
            CaptionedTable(
                "A's wins minus B's, with an interval that holds whenever the run stops",
                self.table,
                _PAIR_COLUMNS,
                {"a": "A", "b": "B"},
            ),
            CaptionedTable(
                "Each one's results, with the win rates corrected for any luck in when the run stopped",
                self.rates,
                OUTCOMES_BY_STRATEGY,
            ),
        ]

    def _findings(self) -> Findings:
        row = self.table.iloc[0]
        return {
            "path": self._which_is_better(),
            "win_rates": title_of_pair("Allowing for the stop", (self._named(row.a), self._named(row.b)), self.rates),
        }

    def _which_is_better(self) -> Finding:
        if self.verdict in (A_BETTER, B_BETTER):
            ahead, behind = self._ahead_and_behind()
            claim = f"{self._named(ahead)} is better than {self._named(behind)}"
            return Finding(claim, f"it wins {more_games(self._lead())}", ahead)
        row = self.table.iloc[0]
        one = self._named(row.a)
        other = self._named(row.b)
        difference = estimate_in(row, "difference")
        evidence = f"the first wins {more_games(difference)}"
        if sign_of(difference) == 0:
            evidence += "; the interval includes no effect"
        if self.verdict == EQUAL:
            return Finding(f"{one} and {other} are equal within {100 * self.margin:g} wins in 100 games", evidence)
        return Finding(f"{one} against {other} is undecided at the game limit", evidence)

    def _charts(self) -> dict[str, "Draw"]:
        from impar_sim.experiments.compare import charts
        from impar_sim.experiments.results.rate_charts import paired_rates

        ahead, behind = self._ahead_and_behind()
        leads = [self._as_lead(difference) for difference in estimates(self.path, "difference")]
        fair_share = 1 / (len(self.field) + 1)
        return {
            "path": lambda ax: charts.path(ax, self.path.games, leads, self._lead(), self.margin, ahead, behind),
            "win_rates": lambda ax: paired_rates(ax, self.rates, self.cheaters, fair_share),
        }
