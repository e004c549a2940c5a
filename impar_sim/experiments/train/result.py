"""What `train` returns."""

from dataclasses import dataclass

import pandas as pd

from impar_sim.experiments.results.base import Result


@dataclass(kw_only=True, repr=False, eq=False)
class TrainResult(Result):
    """`strategy` is how to play the model. `table` has its results by field, and `curve` the same along the way."""

    kind = "train"
    players: int
    strategy: str
    curve: pd.DataFrame
