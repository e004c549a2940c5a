"""What `tournament` returns."""

from dataclasses import dataclass

import pandas as pd

from impar_sim.experiments.results.base import Result


@dataclass(kw_only=True, repr=False, eq=False)
class TournamentResult(Result):
    """`table` is the ranking. It rests on `lineups` of the `possible_lineups`: all of them if `exhaustive`."""

    kind = "tournament"
    players: int
    exhaustive: bool
    lineups: int
    possible_lineups: int
    population: int
    selection: float
    invasion: pd.DataFrame
    mixes: pd.DataFrame
    fixation: pd.DataFrame
    alpha_rank: pd.DataFrame
    trajectories: pd.DataFrame
