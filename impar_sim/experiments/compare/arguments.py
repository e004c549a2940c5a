"""The arguments of `compare`."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from impar_sim.experiments.shared import common_arguments as common
from impar_sim.experiments.shared.declaration import RealNumber, Strategies, WholeNumber
from impar_sim.inputs import Count

if TYPE_CHECKING:
    from impar_sim.experiments.shared.roster import StrategyLike


@dataclass
class CompareArguments(common.ExperimentArguments):
    """Is A better than B against a field? Stops once it knows.

    A and then B are put in the same seats, on the same deals, against the same field.
    """

    kind = "compare"

    a: Annotated["StrategyLike", Strategies("one strategy.", metavar="A", positional=True)]
    b: Annotated["StrategyLike", Strategies("the other.", metavar="B", positional=True)]
    field: common.Opponents = "builtin.random"
    _: KW_ONLY
    players: common.PlayersWithField = None
    margin: Annotated[float, RealNumber("a difference of win rates too small to matter.", low=0, high=1)] = 0.002
    games: Annotated[Count, WholeNumber("the limit, counting A's games and B's.")] = 10_000_000
    adjust_luck: common.AdjustLuck = False
    model: common.LuckModel = None
    recombine: common.Recombine = None


ARGUMENTS = CompareArguments
