"""The arguments of `sweep`."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, Any

from impar_sim.experiments.shared import common_arguments as common
from impar_sim.experiments.shared.declaration import Pairs, Strategies, Switch, WholeNumber
from impar_sim.inputs import Count

if TYPE_CHECKING:
    from impar_sim.experiments.shared.roster import StrategyLike


@dataclass
class SweepArguments(common.ExperimentArguments):
    """Measure a strategy over a grid of parameters, rules and player counts.

    The grid has every combination of the values. Points with as many players share their deals.
    """

    kind = "sweep"

    strategy: Annotated[
        "StrategyLike",
        Strategies("the one to measure, as name or name:param=value,param=value. It has one seat.", positional=True),
    ]
    over: Annotated[
        Mapping[str, Iterable[Any] | str],
        Pairs(
            "values for its parameters, for rule options, for a house rule's parameters, such as points.cost, and "
            'for the number of players. Each is a list, "a,b,c" or "start:stop:step".',
            metavar="KEY=VALUES",
        ),
    ]
    field: common.Opponents = "builtin.random"
    _: KW_ONLY
    players: common.PlayersWithField = None
    games: Annotated[Count, WholeNumber("for each point.")] = 100_000
    fixed_seats: Annotated[bool, Switch("keep the strategy in seat 0, and play each deal once.")] = False
    baseline: Annotated[
        Mapping[str, Any] | None,
        Pairs(
            "a value for some or all of `over`. Each point then also gets its `difference` from the point that has "
            "those values and is otherwise the same. That point is played again on each one's deals.",
            stored="if used",
        ),
    ] = None
    recombine: common.Recombine = None


ARGUMENTS = SweepArguments
