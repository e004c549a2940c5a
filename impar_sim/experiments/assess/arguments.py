"""The arguments of `assess`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any

from impar_sim.experiments.shared import common_arguments as common
from impar_sim.experiments.shared.declaration import Argument, Pairs, Paths, Strategies, Switch, WholeNumber
from impar_sim.inputs import Count

if TYPE_CHECKING:
    from impar_sim.experiments.shared.roster import StrategyLike

USUAL_FINALISTS = 3
MOST_GAMES = 1_000_000  # a row is kept for each game, to pair the variants by deal


@dataclass
class AssessArguments(common.ExperimentArguments):
    """Say what a change of the rules does to the game, among experts and at weaker tables.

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
            f"how many variants of that search to play in full; {USUAL_FINALISTS} by default.",
            high=100,
            stored="if used",
        ),
    ] = None
    players: Annotated[Count | None, Argument("the table size; 4 by default.")] = None
    quick: Annotated[
        bool,
        Switch(
            "train weaker players, in about half a minute for each set of rules. A full training takes minutes.",
            stored="if used",
        ),
    ] = False
    lineup: Annotated[
        "Sequence[StrategyLike] | None",
        Strategies(
            "play this table in place of the usual three: one strategy for each seat, the strongest first.",
            repeatable=True,
            stored="if used",
        ),
    ] = None
    strategy: Annotated[
        "StrategyLike | None",
        Strategies("say what happens to a table of this player. The quick player checks any change that it shows."),
    ] = None
    games: Annotated[
        Count,
        WholeNumber(
            "for each variant at each table. A table of equals plays as many again to measure skill.", high=MOST_GAMES
        ),
    ] = 8000
    train_games: Annotated[
        Count | None, WholeNumber("how many games each player learns from, where no shipped model suits a variant.")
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
