"""What `sweep` returns."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from impar_sim.engine.rules import RULE_NAMES, VARIANTS, changed_options
from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.gaps import AGAINST_BASELINE, NOT_DRAWN
from impar_sim.experiments.results.rate_wording import against_fair_share
from impar_sim.experiments.sweep.points import Points
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.phrases import company, marked, more_games, percent, some_of, written_settings
from impar_sim.reporting.tables import (
    AMOUNT,
    COUNT,
    DIFFERENCE,
    RATE,
    SETTING,
    STRATEGY,
    TEXT,
    CaptionedTable,
    Plain,
    Unit,
)

if TYPE_CHECKING:
    from impar_sim.reporting.panels import Draw

# Columns that are added for showing. With their spaces, no parameter can have these names.
_OVER_FAIR_SHARE = "over fair share"
_IS_BEST = "is it best?"


@dataclass(kw_only=True, repr=False, eq=False)
class SweepResult(Result):
    """`table` has a row per point of the grid, and a column for each of `axes`."""

    kind = "sweep"
    strategy: str
    field: list[str]
    axes: list[str]
    by_seat: pd.DataFrame

    def _what_was_played(self) -> str:
        strategy = marked(self.strategy, self.table.cheats.all())
        players = f"{strategy} against {company(self._opponents(), self.cheaters)}"
        return f"{players}, fixed seats" if self.arguments.get("fixed_seats") else players

    def _opponents(self) -> list[str]:
        """The strategy of each opponent, or of them all if their number varies."""
        if len(self.field) > 1 or self._points().sizes_differ:
            return self.field
        return self.field * (round(1 / self.table.fair_share.iloc[0]) - 1)

    def _points(self) -> Points:
        return Points(self.table, self.axes, self.arguments.get("baseline") or {})

    def _setting(self) -> str:
        varied = {option for option, _ in self._varied_options()}
        overruled = sorted(varied.intersection(changed_options(self.rules)))
        if overruled:
            return f"{super()._setting()} The grid's values take the place of {', '.join(overruled)}."
        return super()._setting()

    def _varied_options(self) -> list[tuple[str, Any]]:
        # A parameter may have a variant's name. The labels then show it, and the rule's axis is `rules.NAME`.
        parameters = {name for label in self.table.strategy for name in re.findall(r"[:,](\w+)=", label)}
        options = []
        for axis in self.axes:
            option = axis.removeprefix("rules.")
            is_parameter = axis in parameters and axis in VARIANTS
            if option in RULE_NAMES and not is_parameter:
                options += [(option, value) for value in self.table[axis].tolist()]
        return options

    def _shown_tables(self) -> list[CaptionedTable]:
        points = self._points()
        differences = [self._table_of_gaps(points)] if points.partners else []
        return [self._table_of_points(points), *differences]

    def _table_of_gaps(self, points: Points) -> CaptionedTable:
        gaps = points.gaps
        settings = self.table[self.axes].iloc[list(points.partners)].reset_index(drop=True)
        table = settings.join(gaps.as_table("difference"))
        columns: dict[str, Unit | Plain] = dict.fromkeys(self.axes, SETTING)
        columns |= {"difference": DIFFERENCE, AGAINST_BASELINE: TEXT, NOT_DRAWN: TEXT}
        return CaptionedTable(f"The {_less_baseline(points)}{gaps.note_on_verdicts}", table, columns)

    def _table_of_points(self, points: Points) -> CaptionedTable:
        table = self.table
        columns: dict[str, Unit | Plain] = dict.fromkeys(self.axes, SETTING)
        if self.cheaters:
            columns["strategy"] = STRATEGY
        columns |= {"games": COUNT, "fair_share": RATE, "win_rate": RATE}
        if points.sizes_differ:
            edges = pd.DataFrame([value.columns(_OVER_FAIR_SHARE) for value in points.values])
            table = pd.concat([table, edges], axis="columns")
            columns[_OVER_FAIR_SHARE] = DIFFERENCE
        if len(table) > 1:
            for_a_contender = "yes" if points.contenders.count(True) == 1 else "perhaps"
            table = table.assign(**{_IS_BEST: [for_a_contender if each else "no" for each in points.contenders]})
            columns[_IS_BEST] = TEXT
        columns["mean_score"] = AMOUNT
        return CaptionedTable("By point of the grid", table, columns)

    def _findings(self) -> Findings:
        points = self._points()
        findings = {"curves": self._best_setting(points)}
        if points.partners:
            baseline = written_settings(points.baseline.items())
            findings["differences"] = points.gaps.finding(points.measure_of_gaps, baseline, "setting")
        return findings

    def _best_setting(self, points: Points) -> Finding:
        order = points.best_first
        best = order[0]
        worst = order[-1]
        best_row = self.table.iloc[best]
        name = marked(self.strategy, best_row.cheats)
        values = points.values
        if points.sizes_differ:
            at_best = f"it wins {more_games(values[best], values)} than its fair share"
            at_worst = f"it wins {more_games(values[worst], values)} than its fair share"
        else:
            players = round(1 / best_row.fair_share)
            standing = against_fair_share(values[best], players, among=len(order))
            at_best = f"it wins {percent(values[best], values)}; {standing}"
            at_worst = f"it wins {percent(values[worst], values)}"

        setting = points.names[best]
        if len(order) == 1:
            return Finding(f"{name} at {setting}", at_best)
        relative = ", relative to its fair share," if points.sizes_differ else ""
        varied = "table size" if self.axes == ["players"] else "setting"
        if not points.setting_matters:
            evidence = f"any gap between them may be chance. At {setting} {at_best}"
            of = "for" if points.sizes_differ else "of"
            return Finding(f"No {varied} {of} {name}{relative} is clearly best", evidence)
        of_the_worst = f"At {points.names[worst]} {at_worst}"
        rivals = [points.names[row] for row in order[1:] if points.contenders[row]]
        if len(self.axes) > 1:
            rivals = [f"({rival})" for rival in rivals]
        if rivals:
            evidence = f"at {setting} {at_best}. It may do as well at {some_of(rivals)}. {of_the_worst}"
            return Finding(f"The {varied} matters to {name}{relative or ','} but none is clearly best", evidence)
        return Finding(f"{name} does best{relative} at {setting}", f"{at_best}. {of_the_worst}", setting)

    def _charts(self) -> dict[str, "Draw"]:
        from impar_sim.experiments.results.rate_charts import gap_dots
        from impar_sim.experiments.sweep.charts import curves

        points = self._points()
        charts: dict[str, Draw] = {"curves": lambda ax: curves(ax, points, self.strategy)}
        if points.partners:
            charts["differences"] = lambda ax: gap_dots(ax, points.gaps, _less_baseline(points))
        return charts


def _less_baseline(points: Points) -> str:
    """What a sweep's differences are, as in `win rate minus that at shed=0`."""
    return f"{points.measure_of_gaps} minus that at {written_settings(points.baseline.items())}"
