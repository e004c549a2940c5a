"""What `sweep` returns."""

from dataclasses import dataclass

import pandas as pd

from impar_sim.experiments.results.base import Result


@dataclass(kw_only=True, repr=False, eq=False)
class SweepResult(Result):
    """`table` has a row per point of the grid, and a column for each of `axes`."""

    kind = "sweep"
    strategy: str
    field: list[str]
    axes: list[str]
    by_seat: pd.DataFrame
