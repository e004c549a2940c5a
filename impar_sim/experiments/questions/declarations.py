"""The arguments of the questions that are also commands."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any

from impar_sim.experiments.shared import common_arguments as common
from impar_sim.experiments.shared.declaration import Argument, Pairs, Paths, Strategies, Switch, WholeNumber
from impar_sim.inputs import Count

if TYPE_CHECKING:
    from impar_sim.engine.rules import RulesLike
    from impar_sim.experiments.shared.roster import Field, StrategyLike
    from impar_sim.game.game import Game
    from impar_sim.game.position import Position
    from impar_sim.strategies.house_rule import Rule


@dataclass
class AdviseArguments:
    """Rank the moves in a position from a real table.

    They are ranked by the judge that `review` uses, or by playing each out against a field that you name. With no model
    for the rules, `expert` plays the moves out, or `counter` where it cannot. The intervals cover sampling error only.
    """

    position: Annotated[
        "Game | Position | Mapping[str, Any] | str | PathLike[str]",
        Paths(
            "a position file, with what you can see at the table. In Python, also a Game, a Position or a mapping of "
            "its keys.",
            metavar="POSITION.toml",
            positional=True,
        ),
    ]
    field: Annotated[
        "Field | None",
        Strategies(
            "how the opponents play, in place of the judge: one strategy, or one for each, from your left.",
            repeatable=True,
        ),
    ] = None
    _: KW_ONLY
    me: Annotated[
        "StrategyLike | None",
        Strategies("how you are taken to play afterwards. If only one of these two is named, the other is `expert`."),
    ] = None
    samples: Annotated[
        Count | None,
        Argument(
            "the most roll-outs of a move. The judge takes 512 by default, and never over 20,000. Against a field the "
            "default is about a second's worth."
        ),
    ] = None
    seed: Annotated[
        Count | None,
        Argument("fixes the samples. The judge's is 0 by default; against a field, one is drawn and reported."),
    ] = None
    workers: Annotated[
        int | None, Argument("threads to use against a field; every core by default. It changes no result.")
    ] = None
    model: Annotated[
        str | PathLike[str] | None,
        Argument("a file from `train`, which the judge needs under a variant.", metavar="FILE.npz"),
    ] = None


@dataclass
class CheckArguments:
    """Test a strategy or a house rule, with 3 to 6 players and a spread of rule options.

    A strategy plays against `random`. Each setting is played twice, cut up differently, and must give the same tallies.
    Some of its decisions are made again as plain Python, out of order, and must give the same moves and prices.
    """

    strategy: Annotated[
        "StrategyLike | Rule | None",
        Argument(
            "the one to test; or a house rule, written `option=name` or else tried under each option that it suits.",
            metavar="STRATEGY|RULE",
            positional=True,
        ),
    ] = None
    _: KW_ONLY
    games: Annotated[
        Count | None,
        WholeNumber(
            "for each setting; 2,000 by default, 200 if it is batched, or 12 if it searches or needs plain Python."
        ),
    ] = None
    seed: Annotated[Count, Argument("fixes every game.")] = 0
    workers: common.Workers = None
    progress: common.ShowProgress = None
    variants: Annotated[bool, Switch("also try a spread of the rule variants, and two players.")] = False
    rules: Annotated[
        "RulesLike",
        Pairs(
            "options that every setting is to have. With no strategy, their house rules are what is tested.",
            flag="--rule",
        ),
    ] = None


@dataclass
class RecordArguments:
    """Yield the games that `match` plays with the same arguments, each as a dict (see docs/formats.md)."""

    lineup: common.Lineup
    games: Annotated[Count, WholeNumber("rounded up to whole deals.")] = 1
    _: KW_ONLY
    seed: common.Seed = None
    rules: common.RuleOptions = None
    fixed_seats: common.FixedSeats = False
    game: Annotated[Count | None, Argument("play only the game of this number, counted from 0.")] = None
    workers: common.Workers = None
    progress: Annotated[bool | None, Argument("show a bar.", in_commands=False)] = False


@dataclass
class DecisionsArguments:
    """A row for each real choice in the games that `match` plays with the same arguments, in order of play.

    The columns are `game`, `round`, `dispute`, `seat`, `strategy`, `action`, the game's `win` and `score` for that
    seat, then the observation (`Batch.names`), then `legal_` and each of `Batch.actions`. The last are `deal`, `cheats`
    and `seed`, as in `simulate`. See docs/models.md.
    """

    lineup: common.Lineup
    games: Annotated[Count, WholeNumber("rounded up to whole deals.")] = 1000
    _: KW_ONLY
    seed: common.Seed = None
    rules: common.RuleOptions = None
    fixed_seats: common.FixedSeats = False
    workers: common.Workers = None
    progress: common.ShowProgress = None
