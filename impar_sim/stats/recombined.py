"""Win rates from recombined games, with the block as the unit of their intervals.

A *block* is 64 deals, or more where five or six different strategies play, so that each order round the table comes up
about 8 times in it. A short run that stops on its interval has smaller ones, so as to have enough of them.

Blocks are independent, and their spread gives the intervals. Mixing never adds variance, so the spread of the games as
played is a safe prior, and counts as two blocks. Student's t, with Satterthwaite's degrees of freedom, allows for there
being few. A single block therefore gives the plain interval.
"""

from collections.abc import Sequence

import numpy as np

from impar_sim.engine.rules import WIN
from impar_sim.engine.simulator.recombining import MIXTURES
from impar_sim.running.blocks import DEALS_COLUMN, ONE_COLUMN, Blocks
from impar_sim.running.tallies import Tally
from impar_sim.stats.intervals import LEVEL, normal_quantile

PRIOR_BLOCKS = 2  # what the spread of the games as played counts as


def measured_spread(
    tally: Tally, rotations: int, columns: Sequence[int], weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None, float]:
    """Some rates, each a weighted sum of the blocks' columns, their spread, and its degrees of freedom.

    `weights` is [rate, column]. A spread is the matrix of the sums of products of the deals' deviations, as if the
    deals were independent. A single block shows none.
    """
    # All is in Python's integers until each last division, so that the subtractions are exact.
    products = tally[Blocks].products
    weights = np.array(weights, object)
    deals = tally.deals
    whole = WIN * MIXTURES * rotations
    totals = weights @ products[columns, ONE_COLUMN]
    rates = (totals / (whole * deals)).astype(float)
    squared_sizes = products[DEALS_COLUMN, DEALS_COLUMN]
    freedom = deals**2 / squared_sizes - 1  # one less than the blocks, if they are all whole
    if not freedom:
        return rates, None, 0
    squares = weights @ products[np.ix_(columns, columns)] @ weights.T
    crossed = np.outer(totals, weights @ products[columns, DEALS_COLUMN])
    residuals = squares * deals**2 - (crossed + crossed.T) * deals + np.outer(totals, totals) * squared_sizes
    spread = residuals * (deals - 1) / (whole**2 * deals * (deals**2 - squared_sizes))
    return rates, spread.astype(float), freedom


def rates_and_spread(
    tally: Tally,
    rotations: int,
    columns: Sequence[int],
    weights: np.ndarray,
    as_played: np.ndarray,
    level: float = LEVEL,
) -> tuple[np.ndarray, np.ndarray]:
    """The rates of `measured_spread`, with a spread that is widened for having been estimated from few blocks.

    `as_played` is the spread of the same rates without mixing.
    """
    from scipy.special import stdtrit  # slow to import, and a plain match never gets here

    rates, measured, freedom = measured_spread(tally, rotations, columns, weights)
    if measured is None:
        return rates, as_played
    spread = (freedom * measured + PRIOR_BLOCKS * as_played) / (freedom + PRIOR_BLOCKS)
    satterthwaite_freedom = (freedom + PRIOR_BLOCKS) ** 2 / freedom
    student = stdtrit(satterthwaite_freedom, (1 + level) / 2)
    return rates, spread * (student / normal_quantile(level)) ** 2


def rate_and_spread(
    tally: Tally, rotations: int, weights: dict[int, int], as_played: float, level: float = LEVEL
) -> tuple[float, float]:
    """One rate and its widened spread, as `rates_and_spread` gives several. `weights` is by column."""
    row = np.array([list(weights.values())])
    rates, spread = rates_and_spread(tally, rotations, list(weights), row, np.array([[as_played]]), level)
    return rates.item(), spread.item()
