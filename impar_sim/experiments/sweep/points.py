"""A sweep's table as its sentence, its shown table and its chart all read it."""

import functools
from dataclasses import dataclass

import pandas as pd

from impar_sim.reporting.phrases import written_settings
from impar_sim.stats.comparisons import estimates, may_be_best, pairs_among, sign_of
from impar_sim.stats.intervals import Estimate, difference_of


@dataclass
class Points:
    """The points of a grid that was played. Each list here has an item for each row of `table`."""

    table: pd.DataFrame
    axes: list[str]

    @functools.cached_property
    def settings(self) -> list[dict[str, object]]:
        """Each point's value on every axis."""
        return list(self.table[self.axes].to_dict("records"))

    @functools.cached_property
    def names(self) -> list[str]:
        """Each point's settings, as they are typed."""
        return [written_settings(point.items()) for point in self.settings]

    @property
    def sizes_differ(self) -> bool:
        """Whether the points were played at tables of several sizes."""
        return bool(self.table.fair_share.nunique() > 1)

    @functools.cached_property
    def values(self) -> list[Estimate]:
        """What the points are compared by: their win rates or, if sizes differ, those less the fair share."""
        rates = estimates(self.table)
        if not self.sizes_differ:
            return rates
        return [rate.less(share) for rate, share in zip(rates, self.table.fair_share, strict=True)]

    @property
    def best_first(self) -> list[int]:
        """The numbers of the rows, from the highest value to the lowest."""
        return sorted(range(len(self.values)), key=lambda row: self.values[row], reverse=True)

    @property
    def setting_matters(self) -> bool:
        """Whether the highest point is clearly above the lowest."""
        gap = difference_of(max(self.values), min(self.values))
        return sign_of(gap, among=pairs_among(len(self.values))) > 0

    @functools.cached_property
    def contenders(self) -> list[bool]:
        """For each point, whether it may be the best."""
        return may_be_best(self.values) if self.setting_matters else [True] * len(self.values)
