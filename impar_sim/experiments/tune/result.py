"""What `tune` returns."""

from dataclasses import dataclass

import pandas as pd

from impar_sim.experiments.results.base import Result


@dataclass(kw_only=True, repr=False, eq=False)
class TuneResult(Result):
    """`table` has the tuned strategy's gain on fresh deals.

    `best` is the one to keep, as written on the command line, and `params` are its values. That is the tuned one,
    unless it was shown to be worse than the start.
    """

    kind = "tune"
    field: list[str]
    best: str
    params: dict[str, float]
    parameters: pd.DataFrame
    rates: pd.DataFrame
    history: pd.DataFrame
