"""One column of a breakdown, as its finding and its chart read it."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from impar_sim.reporting.findings import Finding
from impar_sim.reporting.phrases import amount, listed, percent
from impar_sim.reporting.tables import RATE, Unit
from impar_sim.stats.comparisons import estimates, pairs_among, sign_of
from impar_sim.stats.intervals import Estimate, difference_of

_NEARBY = 19  # a group is set against so many of those after it, to see whether a trend turns back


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

    def labels_in(self, rows: pd.DataFrame) -> list[dict[str, str]]:
        """For each of these rows of `table`, the label of its value in each column that the groups are by."""
        groups = rows[self.by].to_dict("records") if self.by else [{}] * len(rows)
        return [{column: self.label_of(column, value) for column, value in group.items()} for group in groups]


def finding_on(means: Means) -> Finding:
    """Whether the mean differs between the groups, and how.

    It quotes the groups that are most surely high and low, as the extreme means are often of a few rows.
    """
    name = means.name
    values = estimates(means.table, name)
    groups = [", ".join(map("=".join, labels.items())) for labels in means.labels_in(means.table)]
    in_words = percent if means.unit == RATE else amount
    if not values:
        return Finding(f"The mean of {name}", "no row has a value")
    if len(values) == 1:
        where = f" at {groups[0]}" if means.by else ""
        return Finding(f"The mean of {name}{where}", in_words(values[0]))

    by = listed(means.by)
    high = max(range(len(values)), key=lambda row: values[row].low)
    low = min(range(len(values)), key=lambda row: values[row].high)
    if sign_of(difference_of(values[high], values[low]), among=pairs_among(len(values))) <= 0:
        evidence = f"any gap between the {len(values):,} groups may be chance"
        return Finding(f"No link of {name} with {by} is shown", evidence)
    evidence = f"it is {in_words(values[high])} at {groups[high]}, and {in_words(values[low])} at {groups[low]}"
    if len(means.by) > 1:  # it may not vary with each of them
        return Finding(f"Mean {name} differs among groups by {by}", evidence)
    direction = 1 if high > low else -1
    if means.is_along_a_line and _is_trend(values, direction):
        verb = "rises" if direction > 0 else "falls"
        return Finding(f"Mean {name} {verb} as {by} rises", evidence)
    return Finding(f"Mean {name} varies with {by}", evidence)


def _is_trend(values: Sequence[Estimate], direction: int) -> bool:
    """Whether most steps clearly go in this direction, and no value clearly lies behind one shortly before it."""
    steps = [difference_of(later, earlier).scaled(direction) for earlier, later in itertools.pairwise(values)]
    clear_steps = [step for step in steps if sign_of(step) > 0]
    gaps = []
    for start, earlier in enumerate(values, 1):
        gaps += [difference_of(later, earlier).scaled(direction) for later in values[start : start + _NEARBY]]
    turns_back = any(sign_of(gap, among=len(gaps)) < 0 for gap in gaps)
    return len(clear_steps) > len(steps) / 2 and not turns_back
