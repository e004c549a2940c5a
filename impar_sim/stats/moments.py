"""Means of real numbers, such as an evaluator's chances. They are summed in fixed point, so order changes no digit.

Their *moments* are sums over deals: of 1, of the deal's rows, and of their square. Then come three for each measure:
the sum of the deal's total, of its square, and of its product with the rows.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from impar_sim.stats.intervals import LEVEL, Estimate, chance_missed, ratio_spread, student_half_width

UNIT = 1 << 24


def moments_of(deals: Iterable[np.ndarray]) -> list[int]:
    """Each deal is an array of [row, measure]."""
    parts = [
        [len(rows), *np.rint(np.asarray(rows, float) * UNIT).astype(np.int64).sum(axis=0).tolist()] for rows in deals
    ]
    counts, *measures = np.array(parts, object).T
    sums = [len(counts), counts.sum(), counts @ counts]
    return sums + [part for each in measures for part in (each.sum(), each @ each, each @ counts)]


def moments_by_name(deals: Iterable[Mapping[str, Sequence[np.ndarray]]]) -> dict[str, list[int]]:
    """Each deal has some rows under each of some names."""
    by_name = defaultdict(list)
    for deal in deals:
        for name, rows in deal.items():
            by_name[name].append(np.array(rows))
    return {name: moments_of(each) for name, each in by_name.items()}


def mean_and_spread(moments: list[int], measure: int) -> tuple[float, float, int]:
    """The mean for each row, the sum of the deals' squared deviations (by the delta method), and the deals."""
    (deals, rows, their_squares), (total, squares, products) = moments[:3], moments[3 + 3 * measure :][:3]
    spread = ratio_spread(total, squares, rows, their_squares, products)
    return total / (rows * UNIT), spread * deals**2 / (rows**4 * UNIT**2), deals


def mean_in(moments: list[int], measure: int, low: float, high: float, level: float = LEVEL) -> Estimate:
    """Student's interval over deals. The true mean lies from `low` to `high`, though a row or the estimate may not."""
    mean, spread, deals = mean_and_spread(moments, measure)
    half = student_half_width(spread, deals, level) if spread else (high - low) * chance_missed(deals, level)
    return Estimate(mean, min(mean, max(low, mean - half)), max(mean, min(high, mean + half)))
