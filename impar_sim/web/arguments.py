"""The arguments of `play`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import TYPE_CHECKING, Annotated

from impar_sim.experiments.shared.declaration import Argument, Pairs, Paths, Strategies, Switch
from impar_sim.inputs import Count

if TYPE_CHECKING:
    from impar_sim.engine.rules import RulesLike
    from impar_sim.experiments.shared.roster import StrategyLike


@dataclass
class PlayArguments:
    """Play against the bots in your browser, with a tutor.

    It serves a table on this machine, prints its address, and goes on until it is interrupted.
    """

    bots: Annotated[
        Sequence["StrategyLike"],
        Strategies(
            "your opponents, from your left; `master` in every seat by default.",
            metavar="[BOT ...]",
            positional=True,
            repeatable=True,
        ),
    ] = ()
    _: KW_ONLY
    port: Annotated[Count | None, Argument("8457 by default, or any free one if that is taken. 0 is any.")] = None
    browser: Annotated[bool, Switch("whether to open the page, or only print its address.")] = True
    folder: Annotated[
        str | PathLike[str] | None, Paths("where games are kept; by default in your data folder.", metavar="DIR")
    ] = None
    players: Annotated[
        Count | None, Argument("the table size, if `bots` names one strategy for all the other seats, or none.")
    ] = None
    seed: Annotated[
        Count | None, Argument("of the first game. Without one, each game's is drawn and kept secret until it is over.")
    ] = None
    rules: Annotated[
        "RulesLike", Pairs("rule options for the first game. The page can change all of these.", flag="--rule")
    ] = None
    model: Annotated[
        str | PathLike[str] | None,
        Argument("a file from `train`, for `master` and the tutor under a variant.", metavar="FILE.npz"),
    ] = None
