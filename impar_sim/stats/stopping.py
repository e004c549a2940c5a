"""The size of a difference, from a comparison that stopped as soon as it knew the answer.

A run stops sooner when luck has widened the gap, so its plain mean overstates the gap. The mean at the first look has
no such bias, and neither has its expectation given where and when the run stopped (the Rao-Blackwell theorem). That
expectation is worked out here, look by look, with the running sum taken to be a normal random walk.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_CELLS = 50  # of a look's grid, on each side of 0
_REACH = 6  # standard deviations, beyond which a mean is too unlikely to matter


class Look(NamedTuple):
    """After so many deals, a run goes on if the size of its mean is from `least` to `most`."""

    deals: int
    least: float
    most: float


def _grid(look: Look, centre: float, deviation: float) -> tuple[np.ndarray, np.ndarray]:
    """The means near `centre` at which a run goes on, as the middles and the widths of cells."""
    outside = max(0, look.least - abs(centre), abs(centre) - look.most)
    reach = outside + _REACH * deviation
    middles = []
    widths = []
    for low, high in ((-look.most, -look.least), (look.least, look.most)):
        start = max(low, centre - reach)
        end = min(high, centre + reach)
        if start < end:
            edges = np.linspace(start, end, _CELLS + 1)
            middles.append((edges[:-1] + edges[1:]) / 2)
            widths.append(np.diff(edges))
    return np.concatenate(middles), np.concatenate(widths)


def unbiased_mean(earlier: Sequence[Look], deals: int, mean: float, variance: float) -> float:
    """The true mean's estimate, for a run that went on at the `earlier` looks and ended after `deals` with `mean`.

    `variance` is that of one deal.
    """
    earlier = [look for look in earlier if look.least < look.most]
    if not earlier or variance <= 0:
        return mean

    def deviation(before: int, after: int) -> float:
        """Given a later mean, an earlier one is normal around it with this deviation, whatever the truth is."""
        return math.sqrt(variance * (1 / before - 1 / after))

    sizes = [*(look.deals for look in earlier), deals]
    grids = [_grid(look, mean, deviation(look.deals, deals)) for look in earlier]
    grids.append((np.array([mean]), np.ones(1)))  # the last look has one cell: where the run ended
    # For each cell of the look in hand: the log of the chance that a run there has not stopped before, up to a
    # constant, and the first look's expected mean among such runs.
    log_going_on = np.zeros(len(grids[0][0]))
    first_means = grids[0][0]
    for at in range(len(earlier)):
        means, widths = grids[at]
        next_means, _ = grids[at + 1]
        steps = (next_means[:, None] - means) / deviation(sizes[at], sizes[at + 1])
        log_weights = log_going_on + np.log(widths) - steps**2 / 2
        largest = log_weights.max(axis=1)
        weights = np.exp(log_weights - largest[:, None])
        first_means = (weights * first_means).sum(axis=1) / weights.sum(axis=1)
        log_going_on = largest + np.log(weights.sum(axis=1))
    return float(first_means[0])
