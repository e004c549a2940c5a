"""The arguments of `assess`."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any

from impar_sim.experiments.shared import common_arguments as common
from impar_sim.experiments.shared.declaration import Argument, Pairs, Paths, Strategies, WholeNumber
from impar_sim.inputs import Count

if TYPE_CHECKING:
    from impar_sim.experiments.shared.roster import StrategyLike

USUAL_FINALISTS = 3


@dataclass
class AssessArguments(common.ExperimentArguments):
    """Say what a change of the rules does to the game, under strong play.

    Each variant is measured beside the rulebook's game. docs/assess.md defines the measures.
    """

    kind = "assess"

    over: Annotated[
        Mapping[str, Iterable[Any] | str] | None,
        Pairs(
            'values for rule options and for the number of players. Each is a list, "a,b,c" or "start:stop:step". '
            "Without it, `rules` is the one variant.",
            metavar="KEY=VALUES",
        ),
    ] = None
    _: KW_ONLY
    want: Annotated[
        Mapping[str, str] | None,
        Pairs(
            'search the variants for these wishes, each a measure with "more", "less", "no_less" or "no_more".',
            metavar="MEASURE=WAY",
            stored="if used",
        ),
    ] = None
    finalists: Annotated[
        Count | None,
        WholeNumber(
            f"how many variants of that search to train for; {USUAL_FINALISTS} by default.", high=100, stored="if used"
        ),
    ] = None
    players: Annotated[Count | None, Argument("the table size; 4 by default.")] = None
    strategy: Annotated[
        "StrategyLike | None",
        Strategies("use this player, train none, and leave out the measure that needs an evaluator."),
    ] = None
    games: Annotated[
        Count,
        WholeNumber(
            "for each variant, at a table of equals; as many again are played against `random`. A search plays more."
        ),
    ] = 8000
    train_games: Annotated[
        Count | None, WholeNumber("the effort of training a player for a variant that has none, as in `train`.")
    ] = None
    models: Annotated[
        str | PathLike[str] | None,
        Paths(
            "the folder that keeps those players, and a training that was stopped. By default it is in the cache.",
            metavar="DIR",
            stored="never",
        ),
    ] = None


ARGUMENTS = AssessArguments
