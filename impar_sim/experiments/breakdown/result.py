"""What `breakdown` returns."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from impar_sim.engine.rules import rules_in_words
from impar_sim.experiments.breakdown.wording import Means, finding_on
from impar_sim.experiments.results.base import Result
from impar_sim.reporting.findings import Findings
from impar_sim.reporting.phrases import company, listed, some_of, written
from impar_sim.reporting.tables import AMOUNT, COUNT, RATE, SETTING, STRATEGY, CaptionedTable, Plain, Unit

if TYPE_CHECKING:
    from impar_sim.reporting.panels import Draw


@dataclass(kw_only=True, repr=False, eq=False)
class BreakdownResult(Result):
    """`table` has a row for each group: its values of `by`, its `rows` and `deals`, and the mean of each of `of`.

    `ordered` are the columns of `by` whose values have an order, and `shares` those of `of` that are events or
    shares of the win. `levels` has the values of each of `by`, in order.

    Of tables that were joined, it has the `lineups`, `rule_sets` and `seeds`. `rules` then holds only what they share,
    and `seed` is None if there are several.
    """

    kind = "breakdown"
    by: list[str]
    of: list[str]
    ordered: list[str]
    shares: list[str]
    levels: list[list[Any]]
    lineups: list[str] | None = None
    rule_sets: list[str] | None = None
    seeds: list[int] | None = None

    def _unit_of(self, name: str) -> Unit:
        return RATE if name in self.shares else AMOUNT

    def _label_of(self, column: str, value: object) -> str:
        """A value of one of the columns `by`, as a reader sees it."""
        if pd.isna(value):
            none_is_a_value = "none" in self.levels[self.by.index(column)]
            return "(missing)" if none_is_a_value else "none"
        if column == "strategy":
            return self._named(str(value))
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return written(value)

    def _means(self) -> dict[str, Means]:
        """The means of each column of `of`, by the name of its finding and its chart."""
        levels = dict(zip(self.by, self.levels, strict=True))
        by_chart = {}
        for number, name in enumerate(self.of, 1):
            suits_a_file = name.isascii() and name.isidentifier() and name.islower() and len(name) < 40
            chart = name if suits_a_file else f"mean-{number}"
            table = self.table.dropna(subset=name)
            by_chart[chart] = Means(name, self._unit_of(name), table, levels, self.ordered, self._label_of)
        return by_chart

    def _setting(self) -> str:
        size = self._size()
        if self.seeds:
            size += f", seeds {some_of([str(seed) for seed in self.seeds], 5)}"
        elif self.seed is not None:
            size += f", seed {self.seed}"
        derive = self.arguments.get("derive")
        through = f", through {derive}" if derive else ""
        if self.lineups:
            return f"Breakdown of a table{through}: {self._what_was_joined(self.lineups)}. {size}."
        if "lineup" not in self.arguments:
            return f"Breakdown of a table{through}. {size}."
        players = company(self.arguments["lineup"], self.cheaters)
        return f"Breakdown of {self.arguments['rows']}{through}: {players}, {rules_in_words(self.rules)}. {size}."

    def _what_was_joined(self, lineups: list[str]) -> str:
        """Who played in the tables that were joined, and by which rules."""
        who = company(lineups[0].split(), self.cheaters) if len(lineups) == 1 else f"{len(lineups)} line-ups"
        rule_sets = self.rule_sets or []
        if len(rule_sets) > 1:
            return f"{who}, {len(rule_sets)} sets of rules"
        return ", ".join([who, *rule_sets])

    def _shown_tables(self) -> list[CaptionedTable]:
        table = self.table.copy()
        columns: dict[str, Unit | Plain] = {}
        headings = {}
        for name in self.by:
            if name == "strategy":
                columns[name] = STRATEGY
            else:
                columns[name] = SETTING
                table[name] = [self._label_of(name, value) for value in table[name]]
        columns["rows"] = COUNT
        for name in self.of:
            columns[name] = self._unit_of(name)
            headings[name] = name
        for name in self.of:
            if f"{name}_rows" in table:
                columns[f"{name}_rows"] = COUNT
                headings[f"{name}_rows"] = f"rows with {name}"
        caption = f"Means by {listed(self.by)}" if self.by else "Means"
        return [CaptionedTable(caption, table, columns, headings)]

    def _findings(self) -> Findings:
        return {chart: finding_on(means) for chart, means in self._means().items()}

    def _terms(self) -> list[str]:
        return ["A breakdown shows what goes together, not what causes what. Each interval takes the deal as its unit."]

    def _charts(self) -> dict[str, "Draw"]:
        from impar_sim.experiments.breakdown.charts import draw_means

        return {chart: partial(draw_means, means=means) for chart, means in self._means().items()}

    def _call_lines(self) -> list[str]:
        arguments = self._call_arguments()
        lines = []
        if "games" not in self.arguments:  # it was of a table, and played nothing
            lines.append("table,  # the same DataFrame")
            arguments = {name: arguments[name] for name in ("by", "of", "derive") if name in arguments}
        for name, value in arguments.items():
            comment = "  # load its plug-in first, or give the function" if name == "derive" else ""
            lines.append(f"{name}={value!r},{comment}")
        return lines
