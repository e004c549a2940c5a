"""What `breakdown` returns."""

from dataclasses import dataclass
from typing import Any

from impar_sim.experiments.results.base import Result


@dataclass(kw_only=True, repr=False, eq=False)
class BreakdownResult(Result):
    """`table` has a row for each group: its values of `by`, its `rows` and `deals`, and the mean of each of `of`.

    `ordered` are the columns of `by` whose values have an order, and `shares` those of `of` that are events or
    shares of the win. `levels` has the values of each of `by`, in order.

    Of tables that were joined, it has the `lineups`, `rule_sets` and `seeds`. `rules` then holds only what they share,
    and `seed` is None if there are several.
    """

    kind = "breakdown"
    by: list[str]
    of: list[str]
    ordered: list[str]
    shares: list[str]
    levels: list[list[Any]]
    lineups: list[str] | None = None
    rule_sets: list[str] | None = None
    seeds: list[int] | None = None
