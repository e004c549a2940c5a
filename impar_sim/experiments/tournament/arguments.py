"""The arguments of `tournament`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from impar_sim.experiments.shared import common_arguments as common
from impar_sim.experiments.shared.declaration import Argument, RealNumber, Strategies, WholeNumber
from impar_sim.inputs import Count

if TYPE_CHECKING:
    from impar_sim.experiments.shared.roster import StrategyLike

MAX_POOL = 30


@dataclass
class TournamentArguments(common.ExperimentArguments):
    """Rank a pool of strategies.

    They are ranked by their win rate against opponents drawn evenly from the pool, themselves included.
    """

    kind = "tournament"

    pool: Annotated[
        Sequence["StrategyLike"],
        Strategies(f"2 to {MAX_POOL} strategies.", metavar="A B ...", positional=True, repeatable=True),
    ]
    _: KW_ONLY
    players: common.Players = 4
    games: Annotated[Count, WholeNumber("in all, spread evenly over the line-ups. Each gets at least two deals.")] = (
        1_000_000
    )
    max_lineups: Annotated[
        Count,
        WholeNumber(
            "with more possible line-ups than this, a balanced sample of about this many is played.", high=50_000
        ),
    ] = 5000
    shortlist: Annotated[
        Count, WholeNumber("how many of the best enter the replicator trajectories, 2 to 6.", low=2, high=6)
    ] = 4
    population: Annotated[Count, Argument("the size of the population in the Moran process.")] = 50
    selection: Annotated[
        float,
        RealNumber("how strongly that process favours winning. Payoffs are win rates in fair shares.", low=0, high=100),
    ] = 1.0
    recombine: common.Recombine = None


ARGUMENTS = TournamentArguments
