"""The flags that commands share, and what is done with them."""

import enum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from impar_sim.inputs import assignments
from impar_sim.terminal.streams import emit, reserve_stdout


class Form(enum.StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def number(text: str) -> Any:
    """Numbers are taken as text, because the library reads 1e6 and 2M and words the errors."""
    return Option(metavar="N", help=text, show_default=False)


def fraction(text: str) -> Any:
    return Option(metavar="X", help=text, show_default=False)


Seed = Annotated[str | None, number("Fixes every game. An experiment without one draws and prints it.")]
Players = Annotated[str | None, number("The table size, 2 to 6. Default: 4.")]
Workers = Annotated[str | None, number("Threads to use. Default: every core. It changes no result.")]
Rule = Annotated[
    list[str] | None,
    Option(
        "--rule", metavar="KEY=VALUE", help="A rule option, such as rack_order=sorted, or a house rule. Repeatable."
    ),
]
Plugin = Annotated[
    list[Path] | None,
    Option(
        "--plugin",
        metavar="FILE.py",
        help="A file of strategies or house rules. It is code, and runs with your rights. Repeatable.",
    ),
]
Lineup = Annotated[
    list[str], Argument(metavar="A B [C D E F]", help="A strategy for each player: name, or name:param=value.")
]
Rows = Annotated[str | None, Option(metavar="seats|racks|disputes|plays", help="What each row is. Default: seats.")]
Field = Annotated[
    list[str] | None,
    Option("--field", metavar="STRATEGY", help="Every opponent's strategy, or repeat it for each. Default: random."),
]
Format = Annotated[Form, Option("--format", case_sensitive=False, help="How to print the result.")]
Out = Annotated[
    Path | None,
    Option("--out", metavar="DIR", help="Also save the result there, and until then its progress."),
]
Force = Annotated[bool, Option("--force", help="Replace the file, result or progress that --out names.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Play on a Dask cluster, at tcp://HOST:8786.")]
FixedSeats = Annotated[bool, Option("--fixed-seats", help="Seat the line-up as given, and play each deal once.")]
Model = Annotated[str | None, Option(metavar="FILE.npz", help="The evaluator, from train. A variant needs one.")]
AdjustLuck = Annotated[
    bool, Option("--adjust-luck", help="Take the luck of the tiles out: narrower intervals, at a cost for each game.")
]
Recombine = Annotated[
    bool, Option("--recombine", help="Mix the rounds of different deals: narrower intervals, at next to no cost.")
]
Columns = Annotated[
    str | None,
    Option(metavar="players|plays", help="Whether a typed game has a column for each player, or is in order of play."),
]
Subject = Annotated[str, Argument(metavar="STRATEGY", help="name, or name:param=value,param=value")]
Effort = Annotated[str | None, number("Of training. Default: two to five minutes' worth on two cores.")]
Interpreted = Annotated[
    bool, Option("--interpreted", help="Run your strategies as plain Python: slow, but print and breakpoint() work.")
]


def given(**values: Any) -> dict[str, Any]:
    """The flags that were used, so that the library's defaults are the only ones."""
    return {name: value for name, value in values.items() if value is not None and value != []}


def rules_from(rule: list[str] | None) -> dict[str, str] | None:
    return assignments("rule", rule) if rule else None


def load_plugins(plugins: list[Path] | None) -> None:
    from impar_sim.strategies.plugins import load_plugin

    reserve_stdout()
    for plugin in plugins or []:
        load_plugin(plugin)


def strategies_from(written: dict[str, Any], plugins: list[Path] | None, interpreted: bool = False) -> dict[str, Any]:
    """Load the plug-ins, and find the strategy, or the list of them, under each key.

    `interpreted` spares the built-in ones, unless there is no other.
    """
    from impar_sim.strategies.defining.strategy import resolve

    load_plugins(plugins)
    names = [name for each in written.values() for name in (each if isinstance(each, list) else [each])]
    found = {name: resolve(name) for name in names}
    own = any(not each._builtin for each in found.values())
    found |= {name: each.interpreted() for name, each in found.items() if interpreted and not (own and each._builtin)}
    return {key: [*map(found.get, each)] if isinstance(each, list) else found[each] for key, each in written.items()}


def show(shown: Any, form: Form) -> None:
    """Print anything that has a `table` and a `to_dict`."""
    from impar_sim.io.tables import as_csv, as_json

    if form == Form.TABLE:
        emit(f"{shown}\n")
    else:
        emit(as_json(shown.to_dict()) if form == Form.JSON else as_csv(shown.table))
