"""An interval that stays valid however often it is looked at.

A confidence sequence by betting (Waudby-Smith and Ramdas, 2024). Against each candidate mean, one unit of wealth is
split over several constant bets on every deal. If the candidate is right the game is fair, and by Ville's inequality
the wealth ever grows 40-fold with chance at most 2.5%. So candidates against which it has are ruled out. Constant
bets need only the counts of each result, in no order.
"""

import math
from collections.abc import Sequence

import numpy as np

from impar_sim.stats.intervals import LEVEL, PRIOR_DEALS, Estimate

_BETS = 0.9 * 0.5 ** np.arange(18)[:, None]  # the share of the wealth staked on each deal
_SCALE = 50  # it makes the interval tightest after about ten times as many deals


def confidence_sequence(counts: Sequence[int]) -> Estimate:
    """For a paired difference of win rates, from the counts of deals at even steps from -1 to 1."""
    weights, most = np.array(counts, float), len(counts) // 2
    seen = weights > 0
    results, weights = (np.arange(len(counts)) / most - 1)[seen], weights[seen]
    mean = sum(count * (step - most) for step, count in enumerate(counts)) / (most * sum(counts))
    return Estimate(
        mean, _lower_bound(1 + results, weights, 1 + mean) - 1, 1 - _lower_bound(1 - results, weights, 1 - mean)
    )


def unbounded_sequence(mean: float, spread: float, deals: int) -> Estimate:
    """The same for results with no known bounds. `spread` is the sum of their squared deviations.

    It is an asymptotic sequence (Waudby-Smith, Arbour, Sinha, Kennedy and Ramdas, 2024).

    The wealth is now a likelihood ratio of Student's t, mixed over effect sizes that are normal with variance
    1 / _SCALE. It is exact for normal results, and for others in the limit. A prior of deals that differ by half a win
    keeps strategies that seldom differ from looking equal too soon.
    """
    weight, variance = deals + _SCALE, (spread + PRIOR_DEALS / 4) / deals
    kept = ((1 - LEVEL) ** 2 * _SCALE / weight) ** (1 / deals)
    room = kept * weight - _SCALE
    half = math.sqrt(variance * weight * (1 - kept) / room) if room > 0 else math.inf
    return Estimate(mean, min(mean, max(-1.0, mean - half)), max(mean, min(1.0, mean + half)))


def _lower_bound(results: np.ndarray, weights: np.ndarray, mean: float) -> float:
    """For results that are never negative."""
    from scipy.optimize import brentq  # slow to import, and most runs never get here

    needed = math.log(len(_BETS) * 2 / (1 - LEVEL))

    def surplus(candidate: float) -> float:
        return float(np.logaddexp.reduce((np.log1p(_BETS * (results / candidate - 1)) * weights).sum(axis=1))) - needed

    return brentq(surplus, 1e-9, mean, xtol=1e-10) if mean > 1e-9 and surplus(1e-9) > 0 else 0.0
