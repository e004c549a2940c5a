"""The arguments that several functions take, and the base of every experiment's declaration."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from impar_sim.experiments.shared.declaration import Argument, Pairs, Paths, Strategies, Switch, WholeNumber
from impar_sim.inputs import Count

if TYPE_CHECKING:
    from impar_sim.engine.rules import RulesLike
    from impar_sim.experiments.shared.positions import PositionLike
    from impar_sim.experiments.shared.roster import Field, StrategyLike
    from impar_sim.running.executors import ExecutorLike

Seed = Annotated[Count | None, Argument("fixes every game. Without one, one is drawn and reported.", stored="never")]
RuleOptions = Annotated[
    "RulesLike",
    Pairs(
        "rule options, such as rack_order=sorted, and house rules. In Python, a mapping of them or a Rules.",
        flag="--rule",
        stored="never",
    ),
]
Workers = Annotated[
    int | None, Argument("threads to use; every core by default. It changes no result.", in_jobs=False, stored="never")
]
Executor = Annotated[
    "ExecutorLike",
    Argument(
        "a Dask Client or a concurrent.futures executor to play on instead.",
        in_commands=False,
        in_jobs=False,
        stored="never",
    ),
]
ShowProgress = Annotated[
    bool | None,
    Argument(
        "show a bar. By default it appears in a terminal or a notebook.",
        in_commands=False,
        in_jobs=False,
        stored="never",
    ),
]

Lineup = Annotated[
    Sequence["StrategyLike"],
    Strategies(
        "2 to 6 strategies, one for each player. Each may be written as name, or name:param=value.",
        metavar="A B [C D E F]",
        positional=True,
        repeatable=True,
    ),
]
Opponents = Annotated["Field", Strategies("the strategy of every opponent, or one for each.", repeatable=True)]
# A result keeps one name for each opponent, and that says how many players there were.
PlayersWithField = Annotated[Count | None, Argument("the table size; 4, or as `field` implies.", stored="never")]
Players = Annotated[Count, Argument("the table size, 2 to 6.")]
FixedSeats = Annotated[bool, Switch("seat the line-up as given, and play each deal once instead of once per seat.")]
Start = Annotated[
    "PositionLike | None",
    Paths(
        "a position file to play every game from, with its hidden tiles drawn again for each deal. The line-up is then "
        "by seat, and the rules are the position's. In Python, also a Position, a mapping of its keys, or a Game, "
        "whose racks stay.",
        metavar="POSITION.toml",
        stored="if used",
    ),
]
TrainingGames = Annotated[
    Count | None, WholeNumber("the effort of training. The default takes two to five minutes on two cores.")
]
AdjustLuck = Annotated[
    bool,
    Switch(
        "take the luck of the tiles out of win rates and mean scores, which narrows their intervals at a cost for "
        "each game.",
        stored="if used",
    ),
]
LuckModel = Annotated[
    str | PathLike[str] | None,
    Argument(
        "a file from `train`, to judge that luck by. By default a shipped one.", metavar="FILE.npz", stored="if used"
    ),
]
Recombine = Annotated[
    bool | None,
    Switch(
        "mix the rounds of different deals into more games, so that win rates need fewer. It is not allowed if a "
        "strategy or a rule carries anything from one round to the next. By default it is on wherever it is allowed "
        "in compare, tune and a match with a precision, unless the luck is adjusted, and otherwise off.",
        stored="if used",
    ),
]
Columns = Annotated[
    str | None,
    Argument(
        'whether a typed game has a column for each of its "players", or its "plays" in order.',
        metavar="players|plays",
        stored="if used",
    ),
]


@dataclass(kw_only=True)
class ExperimentArguments:
    """What every experiment takes. A kind's declaration adds its own, and its docstring describes the experiment."""

    kind: ClassVar[str]  # the name of its folder, its function and its command
    in_jobs: ClassVar[bool] = True
    job_defaults: ClassVar[Mapping[str, Any]] = {}  # those that differ from the library's
    offers_page: ClassVar[bool] = False  # whether its command has --html, which writes `result.to_html()`

    seed: Seed = None
    rules: RuleOptions = None
    workers: Workers = None
    executor: Executor = None
    progress: ShowProgress = None
