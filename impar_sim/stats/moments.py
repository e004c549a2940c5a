"""Means of real numbers, such as an evaluator's chances. They are summed in fixed point, so order changes no digit.

Their *moments* are sums over deals: of 1, of the deal's rows, and of their square. Then come three for each measure:
the sum of the deal's total, of its square, and of its product with the rows.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from impar_sim.running.tallies import Subtally, added_by_name
from impar_sim.stats.intervals import LEVEL, Estimate, around, chance_missed, ratio_spread, student_half_width

UNIT = 1 << 24


@dataclass
class Moments(Subtally):
    """The subtally of a collector that measures real numbers: some lists of moments, each under a name."""

    by_name: dict[str, list[int]]

    def __add__(self, later: Self) -> Self:
        return type(self)(added_by_name(self.by_name, later.by_name))


def moments_of(deals: Iterable[np.ndarray]) -> list[int]:
    """The moments of some deals, each of which is an array of [row, measure]."""
    by_deal = []
    for rows in deals:
        in_fixed_point = np.rint(np.asarray(rows, float) * UNIT).astype(np.int64)
        by_deal.append([len(rows), *in_fixed_point.sum(axis=0).tolist()])
    counts, *measures = np.array(by_deal, object).T  # Python's integers, whose products cannot overflow
    moments = [len(counts), counts.sum(), counts @ counts]
    for totals in measures:
        moments += [totals.sum(), totals @ totals, totals @ counts]
    return moments


def moments_by_name(deals: Iterable[Mapping[str, Sequence[np.ndarray]]]) -> dict[str, list[int]]:
    """The moments under each name, for deals that each have some rows under some of the names."""
    by_name = defaultdict(list)
    for deal in deals:
        for name, rows in deal.items():
            by_name[name].append(np.array(rows))
    return {name: moments_of(each) for name, each in by_name.items()}


def mean_and_spread(moments: list[int], measure: int) -> tuple[float, float, int]:
    """A measure's mean over rows, the sum of the deals' squared deviations (by the delta method), and the deals."""
    deals, rows, squared_rows = moments[:3]
    start = 3 + 3 * measure
    total, squares, products = moments[start : start + 3]
    spread = ratio_spread(total, squares, rows, squared_rows, products)
    return total / (rows * UNIT), spread * deals**2 / (rows**4 * UNIT**2), deals


def mean_in(moments: list[int], measure: int, low: float, high: float, level: float = LEVEL) -> Estimate:
    """Student's interval over deals. The true mean lies from `low` to `high`, though a row or the estimate may not."""
    mean, spread, deals = mean_and_spread(moments, measure)
    half = student_half_width(spread, deals, level) if spread else (high - low) * chance_missed(deals, level)
    return around(mean, half, low, high)
