"""Reading estimates from a table, and telling which of them clearly differ.

A table holds the estimate `x` as three columns: `x`, `x_low` and `x_high`.
"""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from impar_sim.stats.intervals import LEVEL, Estimate, difference_of, normal_quantile


def estimate_in(row: Any, name: str = "win_rate") -> Estimate:
    return Estimate(float(row[name]), float(row[f"{name}_low"]), float(row[f"{name}_high"]))


def estimates(table: pd.DataFrame, name: str = "win_rate") -> list[Estimate]:
    return [estimate_in(row, name) for _, row in table.iterrows()]


def sign_of(estimate: Estimate, reference: float = 0.0, among: int = 1) -> int:
    """1 if the estimate is clearly above `reference`, -1 if it is clearly below, and otherwise 0.

    One that was picked out from `among` several must be clearer still (Bonferroni's correction).
    """
    stretch = normal_quantile(1 - (1 - LEVEL) / max(among, 1)) / normal_quantile()
    value, low, high = estimate
    if value - stretch * (value - low) > reference:
        return 1
    if value + stretch * (high - value) < reference:
        return -1
    return 0


def pairs_among(count: int) -> int:
    """How many comparisons it takes to set each of `count` estimates against every other."""
    return count * (count - 1) // 2


def best_row(table: pd.DataFrame, column: str = "win_rate") -> Any:
    """The row with the highest value in `column`, whether or not its lead is clear."""
    return table.iloc[table[column].argmax()]


def may_be_best(values: Sequence[Estimate]) -> list[bool]:
    """For each estimate, whether it is not clearly below the highest."""
    best = max(values)
    return [sign_of(difference_of(best, each), among=len(values) - 1) <= 0 for each in values]


def clear_best(table: pd.DataFrame, column: str = "win_rate", sign: int = 1) -> Any:
    """The row that is clearly above all the others, or None. With a `sign` of -1, the one clearly below them."""
    contenders = may_be_best([each.scaled(sign) for each in estimates(table, column)])
    if len(table) > 1 and contenders.count(True) == 1:
        return table.iloc[contenders.index(True)]
    return None
