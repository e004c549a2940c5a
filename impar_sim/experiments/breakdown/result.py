"""What `breakdown` returns."""

from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

import pandas as pd

from impar_sim.engine.rules import rules_in_words
from impar_sim.experiments.breakdown.wording import Means, finding_on
from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.gaps import AGAINST_BASELINE, MOST_DOTS, NOT_DRAWN, Gaps
from impar_sim.experiments.results.starts import is_within_a_round, round_in_words, terms_of, where_from
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.phrases import company, counted, listed, some_of, written
from impar_sim.reporting.tables import (
    AMOUNT,
    CHANGE,
    COUNT,
    DIFFERENCE,
    RATE,
    SETTING,
    TEXT,
    CaptionedTable,
    Plain,
    Unit,
)
from impar_sim.stats.comparisons import estimates

if TYPE_CHECKING:
    from impar_sim.reporting.panels import Draw

_TOO_UNCERTAIN = "too uncertain to draw"  # a column that is added for showing


@dataclass(kw_only=True, repr=False, eq=False)
class BreakdownResult(Result):
    """`table` has a row for each group: its values of `by`, its `rows` and `deals`, and the mean of each of `of`.

    `ordered` are the columns of `by` whose values have an order, and `shares` those of `of` that are events or
    shares of the win. `levels` has the values of each of `by`, in order.

    With a `baseline`, each mean `x` has its `x_difference` from the group that has the baseline's values and is
    otherwise the same. That is 0 for such a group itself, and missing where there is none.

    Of tables that were joined, it has the `lineups`, `rule_sets`, `starts` and `seeds`. `rules` then holds only what
    they share, and `seed` is None if there are several.
    """

    kind = "breakdown"
    by: list[str]
    of: list[str]
    ordered: list[str]
    shares: list[str]
    levels: list[list[Any]]
    baseline: dict[str, Any] | None = None
    lineups: list[str] | None = None
    rule_sets: list[str] | None = None
    starts: list[str] | None = None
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
        if column == "round" and isinstance(value, Integral) and (start := self.arguments.get("start")):
            return f"{value} ({round_in_words(start, int(value))})"
        return written(value)

    def _means(self) -> dict[str, Means]:
        """The means of each column of `of`, by the name of its finding and its chart."""
        levels = dict(zip(self.by, self.levels, strict=True))
        ordered = self.ordered
        if is_within_a_round(self.arguments.get("start")):  # a part of a round makes no trend with whole ones
            ordered = [column for column in ordered if column != "round"]
        by_chart = {}
        for number, name in enumerate(self.of, 1):
            suits_a_file = name.isascii() and name.isidentifier() and name.islower() and len(name) < 40
            chart = name if suits_a_file else f"mean-{number}"
            table = self.table.dropna(subset=name)
            by_chart[chart] = Means(name, self._unit_of(name), table, levels, ordered, self._label_of)
        return by_chart

    def _baseline_in_words(self) -> str:
        return ", ".join(f"{name}={self._label_of(name, value)}" for name, value in (self.baseline or {}).items())

    def _compared(self, means: Means) -> pd.DataFrame:
        """The rows that have a partner other than themselves."""
        rows = means.table.dropna(subset=f"{means.name}_difference")
        baseline = {name: self._label_of(name, value) for name, value in (self.baseline or {}).items()}
        return rows.loc[[not baseline.items() <= labels.items() for labels in means.labels_in(rows)]]

    def _gaps_in(self, means: Means) -> Gaps:
        rows = self._compared(means)
        unit = DIFFERENCE if means.unit == RATE else CHANGE
        values = estimates(rows, f"{means.name}_difference")
        kinds = [column for column in self.by if column != means.along] if means.along else list(self.baseline or {})
        most_drawn = len(rows) if means.along else MOST_DOTS
        return Gaps(means.names_of(rows), values, unit, means.series_of(rows, kinds), most_drawn)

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
        if start := self.arguments.get("start"):
            players += f", {where_from(start)}"
        return f"Breakdown of {self.arguments['rows']}{through}: {players}, {rules_in_words(self.rules)}. {size}."

    def _what_was_joined(self, lineups: list[str]) -> str:
        """Who played in the tables that were joined, and by which rules."""
        who = company(lineups[0].split(), self.cheaters) if len(lineups) == 1 else f"{len(lineups)} line-ups"
        if self.starts:
            who += f", from {counted(len(self.starts), 'start')}"
        rule_sets = self.rule_sets or []
        if len(rule_sets) > 1:
            return f"{who}, {len(rule_sets)} sets of rules"
        return ", ".join([who, *rule_sets])

    def _named_groups(self, rows: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Unit | Plain]]:
        """Some rows of `table` with their groups in words, and how to show those columns."""
        table = rows.copy()
        for name in self.by:
            table[name] = [self._label_of(name, value) for value in rows[name]]
        return table, dict.fromkeys(self.by, SETTING)

    def _table_of_means(self) -> CaptionedTable:
        table, columns = self._named_groups(self.table)
        columns["rows"] = COUNT
        headings = {}
        for name in self.of:
            columns[name] = self._unit_of(name)
            headings[name] = name
        for name in self.of:
            if f"{name}_rows" in table:
                columns[f"{name}_rows"] = COUNT
                headings[f"{name}_rows"] = f"rows with {name}"
        unsure = {means.name: means.table.index[~means.is_sure] for means in self._means().values()}
        if any(map(len, unsure.values())):
            table[_TOO_UNCERTAIN] = [", ".join(name for name in unsure if row in unsure[name]) for row in table.index]
            columns[_TOO_UNCERTAIN] = TEXT
        caption = f"Means by {listed(self.by)}" if self.by else "Means"
        return CaptionedTable(caption, table, columns, headings)

    def _table_of_gaps(self, means: Means) -> CaptionedTable:
        gaps = self._gaps_in(means)
        groups, columns = self._named_groups(self._compared(means)[self.by].reset_index(drop=True))
        difference = f"{means.name}_difference"
        table = groups.join(gaps.as_table(difference))
        columns |= {difference: gaps.unit, AGAINST_BASELINE: TEXT, NOT_DRAWN: TEXT}
        caption = f"Mean {means.name} minus that at {self._baseline_in_words()}{gaps.note_on_verdicts}"
        return CaptionedTable(caption, table, columns, {difference: "difference"})

    def _shown_tables(self) -> list[CaptionedTable]:
        differences = [self._table_of_gaps(means) for means in self._means().values()] if self.baseline else []
        return [*differences, self._table_of_means()]

    def _findings(self) -> Findings:
        """With a baseline the sentences are of the differences, and the means have only their charts."""
        if not self.baseline:
            return {chart: finding_on(means) for chart, means in self._means().items()}
        findings = {}
        for chart, means in self._means().items():
            finding = self._gaps_in(means).finding(f"mean {means.name}", self._baseline_in_words(), "group")
            findings[f"{chart}_difference"] = finding
        for chart, means in self._means().items():
            findings[chart] = Finding(f"Mean {means.name} by {listed(self.by)}")
        return findings

    def _terms(self) -> list[str]:
        start = self.arguments.get("start")
        terms = [
            "A breakdown shows what goes together, not what causes what. Each interval takes the deal as its unit.",
            *terms_of(start),
        ]
        if start and {"round", "dispute"} & set(self.by):
            terms.append(
                f"The table counts from 0, so the games start at round={start['round'] - 1}, "
                f"dispute={start['dispute'] - 1}."
            )
        if is_within_a_round(start) and self.arguments.get("rows") != "seats":
            terms.append("Of the start's round, the rows cover only what is played from there on.")
        return terms

    def _charts(self) -> dict[str, "Draw"]:
        from impar_sim.experiments.breakdown.charts import draw_means, gap_curves
        from impar_sim.experiments.results.rate_charts import gap_dots

        charts: dict[str, Draw] = {}
        for chart, means in self._means().items() if self.baseline else ():
            gaps = self._gaps_in(means)
            scale = f"mean {means.name} minus that at {self._baseline_in_words()}"
            if gaps.values and means.along:
                rows = self._compared(means)
                charts[f"{chart}_difference"] = partial(gap_curves, means=means, rows=rows, gaps=gaps, scale=scale)
            elif gaps.values:
                charts[f"{chart}_difference"] = partial(gap_dots, gaps=gaps, scale=scale)
        return charts | {chart: partial(draw_means, means=means) for chart, means in self._means().items()}

    def _call_lines(self) -> list[str]:
        arguments = self._call_arguments()
        lines = []
        if "games" not in self.arguments:  # it was of a table, and played nothing
            lines.append("table,  # the same DataFrame")
            arguments = {name: arguments[name] for name in ("by", "of", "baseline", "derive") if name in arguments}
        for name, value in arguments.items():
            comment = "  # load its plug-in first, or give the function" if name == "derive" else ""
            lines.append(f"{name}={value!r},{comment}")
        return lines
