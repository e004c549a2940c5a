"""The arguments of `distil`."""

from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import TYPE_CHECKING, Annotated

from impar_sim.experiments.shared import common_arguments as common
from impar_sim.experiments.shared.declaration import Argument, Strategies, WholeNumber
from impar_sim.inputs import Count

if TYPE_CHECKING:
    from impar_sim.experiments.shared.roster import StrategyLike

MOST_RULES = 12


@dataclass
class DistilArguments(common.ExperimentArguments):
    """Find a few rules that play well, or that improve a strategy. Saving them writes a plug-in and a sheet.

    The rules come in words and in Python. What each is worth is measured on deals that the search never saw.
    """

    kind = "distil"

    strategy: Annotated[
        "StrategyLike | None",
        Strategies(
            "the one to improve, with rules that are tried before it. Without one, the rules are the whole player.",
            metavar="[STRATEGY]",
            positional=True,
        ),
    ] = None
    field: common.Opponents = "builtin.random"
    _: KW_ONLY
    players: common.PlayersWithField = None
    most: Annotated[Count, WholeNumber("rules to find, at most.", high=MOST_RULES)] = 7
    reach: Annotated[
        str,
        Argument(
            '"table" for what a person can see at a glance or remember, or "computer" for the odds and forecast too.',
            metavar="table|computer",
        ),
    ] = "table"
    games: Annotated[
        Count | None, WholeNumber("the effort, in all. The default takes a minute or two on two cores.", low=2000)
    ] = None
    model: Annotated[
        str | PathLike[str] | None,
        Argument(
            "a file from `train`, whose evaluator proposes the rules. A variant or a house rule needs one.",
            metavar="FILE.npz",
        ),
    ] = None
    name: Annotated[str, Argument("what to call the strategy that it writes.", metavar="NAME")] = "distilled"


ARGUMENTS = DistilArguments
