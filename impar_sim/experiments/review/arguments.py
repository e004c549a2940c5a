"""The arguments of `review`."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from impar_sim.experiments.shared import common_arguments as common
from impar_sim.experiments.shared.declaration import Argument, Paths, Strategies, WholeNumber
from impar_sim.inputs import Count

if TYPE_CHECKING:
    from impar_sim.ai.judging.judge import ModelLike
    from impar_sim.experiments.review.sources import Source
    from impar_sim.experiments.shared.roster import Field, StrategyLike

USUAL_GAMES = 2000


@dataclass
class ReviewArguments(common.ExperimentArguments):
    """Say where games were lost, and how much of it was luck.

    What each move gave up is judged on what its player knew.
    """

    kind = "review"
    offers_page = True

    file: Annotated[
        "Source | None",
        Paths(
            "the games: files of records or of typed games, folders of those with their subfolders, or - for stdin. "
            "In Python, also records and finished Games. Games that differ in rules or table size are reviewed apart.",
            metavar="[FILE ...]",
            positional=True,
            repeatable=True,
        ),
    ] = None
    _: KW_ONLY
    game: Annotated[Count | None, WholeNumber("only the game of this number.", low=0, high=2**63)] = None
    seat: Annotated[
        Count | None,
        Argument("only the moves of this seat, given by its number or its player's name.", metavar="N|NAME"),
    ] = None
    columns: common.Columns = None
    strategy: Annotated[
        "StrategyLike | None", Strategies("instead of `file`, play games and review this strategy.")
    ] = None
    field: Annotated[
        "Field | None",
        Strategies(
            "its opponents; `random` by default. If it is given, what a kind of decision costs is measured against it.",
            repeatable=True,
        ),
    ] = None
    players: Annotated[Count | None, Argument("the table size; 4, or as `field` implies.")] = None
    games: Annotated[Count | None, WholeNumber(f"how many to play with `strategy`; {USUAL_GAMES:,} by default.")] = None
    keep: Annotated[
        str, Argument("""of several games' decisions, 100 "examples" or "all".""", metavar="examples|all")
    ] = "examples"
    samples: Annotated[
        Count | None, Argument("the most roll-outs of one move; 512 by default. With 0, the evaluator judges alone.")
    ] = None
    think: Annotated[Count, Argument("work the rest of a round out in full wherever `master:think=N` would.")] = 0
    model: Annotated["ModelLike", Argument("a file from `train`, which a variant needs.", metavar="FILE.npz")] = None


ARGUMENTS = ReviewArguments
