"""The arguments of `train`."""

from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import TYPE_CHECKING, Annotated

from impar_sim.experiments.shared import common_arguments as common
from impar_sim.experiments.shared.declaration import Argument, Paths, Strategies, Switch
from impar_sim.inputs import Count

if TYPE_CHECKING:
    from impar_sim.experiments.shared.roster import Field


@dataclass
class TrainArguments(common.ExperimentArguments):
    """Learn a model with which `master` plays these rules, house rules included, by playing them.

    With an `executor` the games are played there, and the model is the same.
    """

    kind = "train"
    in_jobs = False

    players: Annotated[Count | None, Argument("the table size; 4, or as `field` implies.")] = None
    _: KW_ONLY
    out: Annotated[
        str | PathLike[str],
        Paths(
            "the .npz file to write, which plays as master:model=FILE.npz. Until it is whole, a checkpoint beside it "
            "lets the same call go on.",
            metavar="FILE.npz",
        ),
    ]
    games: common.TrainingGames = None
    field: Annotated[
        "Field | None",
        Strategies(
            "learn to beat this strategy, or one for each opponent, instead of itself and the built-ins.",
            repeatable=True,
        ),
    ] = None
    force: Annotated[
        bool, Switch("replace `out` if it exists, and a checkpoint of another training.", stored="never")
    ] = False


ARGUMENTS = TrainArguments
