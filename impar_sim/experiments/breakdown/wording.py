"""One column of a breakdown, as its findings and its charts read it."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from impar_sim.reporting.findings import Finding
from impar_sim.reporting.phrases import amount, counted, listed, percent
from impar_sim.reporting.tables import RATE, Unit
from impar_sim.stats.comparisons import estimates, pairs_among, sign_of, sure_enough
from impar_sim.stats.intervals import Estimate, difference_of

_NEARBY = 19  # a group is set against so many of those after it, to see whether a trend turns back
_MOST_CURVES = 8
_STRETCHES = 5  # into which many groups are pooled, to see whether a trend goes on beyond one jump


@dataclass(frozen=True)
class Means:
    """The means of the column `name`. `table` has a row for each group in which that column has a value."""

    name: str
    unit: Unit
    table: pd.DataFrame
    levels: dict[str, list[Any]]  # for each column that the groups are by, its values in order
    ordered: list[str]  # those of these columns whose order means something
    label_of: Callable[[str, object], str]  # from such a column and one of its values

    @property
    def by(self) -> list[str]:
        return list(self.levels)

    @property
    def is_along_a_line(self) -> bool:
        """Whether the groups are the values of a single column that has an order, with none missing."""
        return len(self.by) == 1 and bool(self.ordered) and bool(self.table[self.by[0]].notna().all())

    @functools.cached_property
    def along(self) -> str | None:
        """The column of numbers over which the other columns' values make a few curves, if there is one."""
        table = self.table
        numeric = [column for column in self.ordered if table[column].dtype.kind in "if" and not table[column].hasnans]
        along = max(numeric, key=lambda column: table[column].nunique(), default=None)
        others = [column for column in self.by if column != along]
        if along is None or not others or table[along].nunique() < 3:
            return None
        return along if len(table[others].drop_duplicates()) <= _MOST_CURVES else None

    @functools.cached_property
    def is_sure(self) -> np.ndarray:
        """For each group, whether it is known well enough to be quoted, and to set the scale of a chart."""
        return np.array(sure_enough(estimates(self.table, self.name)), bool)

    @functools.cached_property
    def sure(self) -> pd.DataFrame:
        return self.table[self.is_sure]

    @property
    def too_uncertain(self) -> int:
        """How many groups are not sure."""
        return len(self.table) - len(self.sure)

    @property
    def extremes(self) -> pd.DataFrame:
        """The rows that are most surely high and most surely low. The extreme means are often of a few rows."""
        return self.sure.loc[[self.sure[f"{self.name}_low"].idxmax(), self.sure[f"{self.name}_high"].idxmin()]]

    def labels_in(self, rows: pd.DataFrame) -> list[dict[str, str]]:
        """For each of these rows of `table`, the label of its value in each column that the groups are by."""
        groups = rows[self.by].to_dict("records") if self.by else [{}] * len(rows)
        return [{column: self.label_of(column, value) for column, value in group.items()} for group in groups]

    def names_of(self, rows: pd.DataFrame) -> list[str]:
        """Each of these rows' group, as in `strategy=simple, top_tiles=2`."""
        return [", ".join(map("=".join, labels.items())) for labels in self.labels_in(rows)]

    def series_of(self, rows: pd.DataFrame, columns: Sequence[str]) -> list[str]:
        """The same by some of the columns. A strategy's name stands alone."""
        return [
            ", ".join(labels[column] if column == "strategy" else f"{column}={labels[column]}" for column in columns)
            for labels in self.labels_in(rows)
        ]


def finding_on(means: Means) -> Finding:
    """Whether the mean differs between the groups, and how."""
    name = means.name
    in_words = functools.partial(percent if means.unit == RATE else amount, column=estimates(means.table, name))
    if means.table.empty:
        return Finding(f"The mean of {name}", "no row has a value")
    high, low = estimates(means.extremes, name)
    at_high, at_low = means.names_of(means.extremes)
    left_out = ""
    if means.too_uncertain:
        left_out = f". This leaves out {counted(means.too_uncertain, 'group')} as too uncertain"
    if len(means.sure) == 1:
        where = f" at {at_high}" if means.by else ""
        return Finding(f"The mean of {name}{where}", in_words(high) + left_out)

    by = listed(means.by)
    if sign_of(difference_of(high, low), among=pairs_among(len(means.table))) <= 0:
        evidence = f"any gap between the {len(means.sure):,} groups may be chance{left_out}"
        return Finding(f"Mean {name} has no clear link with {by}", evidence)
    evidence = f"it is {in_words(high)} at {at_high}, and {in_words(low)} at {at_low}{left_out}"
    if len(means.by) > 1:  # it may not vary with each of them
        return Finding(f"Mean {name} differs among groups by {by}", evidence)
    direction = 1 if means.extremes.index[0] > means.extremes.index[1] else -1
    if means.is_along_a_line and _is_trend([each.scaled(direction) for each in estimates(means.sure, name)]):
        verb = "rises" if direction > 0 else "falls"
        return Finding(f"Mean {name} {verb} as {by} rises", evidence)
    return Finding(f"Mean {name} varies with {by}", evidence)


def _is_trend(values: Sequence[Estimate]) -> bool:
    """Whether most stretches are clearly above the last, and no value is clearly below one shortly before it."""
    parts = np.array_split(range(len(values)), min(len(values), _STRETCHES))
    stretches = [_pooled([values[place] for place in part]) for part in parts]
    rises = [sign_of(difference_of(later, earlier)) > 0 for earlier, later in itertools.pairwise(stretches)]
    gaps = []
    for start, earlier in enumerate(values, 1):
        gaps += [difference_of(later, earlier) for later in values[start : start + _NEARBY]]
    turns_back = any(sign_of(gap, among=len(gaps)) < 0 for gap in gaps)
    return sum(rises) > len(rises) / 2 and not turns_back


def _pooled(values: Sequence[Estimate]) -> Estimate:
    """The plain mean of some estimates, which are taken to be independent."""
    total = sum(each.value for each in values)
    down = math.hypot(*(each.value - each.low for each in values))
    up = math.hypot(*(each.high - each.value for each in values))
    return Estimate(total, total - down, total + up).scaled(1 / len(values))
