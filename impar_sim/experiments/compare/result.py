"""What `compare` returns."""

from dataclasses import dataclass

import pandas as pd

from impar_sim.experiments.results.base import Result

A_BETTER, B_BETTER = "A is better", "B is better"
EQUAL, UNDECIDED = "equal within the margin", "undecided at the game limit"


@dataclass(kw_only=True, repr=False, eq=False)
class CompareResult(Result):
    """`table` is one row: A's win rate less B's, and the verdict. `rates` has each one's results.

    `path` has a row per interim analysis. Its last row, `table` and `rates` allow for the luck that ends a run early.
    """

    kind = "compare"
    field: list[str]
    margin: float
    verdict: str
    rates: pd.DataFrame
    path: pd.DataFrame
