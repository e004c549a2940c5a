"""The flags that commands share, and what is done with them."""

import enum
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from impar_sim.inputs import assignments


class Form(enum.StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def number(text: str) -> Any:
    """Numbers are taken as text, because the library reads 1e6 and 2M and words the errors."""
    return Option(metavar="N", help=text, show_default=False)


Seed = Annotated[str | None, number("Fixes every game. Without it, one is drawn and printed.")]
Players = Annotated[str | None, number("The table size, 3 to 6. Default: 4.")]
Workers = Annotated[str | None, number("Threads to use. Default: every core. It changes no result.")]
Rule = Annotated[
    list[str] | None,
    Option("--rule", metavar="KEY=VALUE", help="A rule option, such as rack_order=sorted. Repeatable."),
]
Plugin = Annotated[
    list[Path] | None,
    Option(
        "--plugin", metavar="FILE.py", help="A file of strategies. It is code, and runs with your rights. Repeatable."
    ),
]
Field = Annotated[
    list[str] | None,
    Option("--field", metavar="STRATEGY", help="Every opponent's strategy, or repeat it for each. Default: random."),
]
Format = Annotated[Form, Option("--format", case_sensitive=False, help="How to print the result.")]
Out = Annotated[Path | None, Option("--out", metavar="DIR", help="Also save the result there.")]
Force = Annotated[bool, Option("--force", help="Replace what is already saved under --out.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Play on a Dask cluster, at tcp://HOST:8786.")]
FixedSeats = Annotated[bool, Option("--fixed-seats", help="Seat the line-up as given, and play each deal once.")]
Interpreted = Annotated[
    bool, Option("--interpreted", help="Run your strategies as plain Python: slow, but print and breakpoint() work.")
]


def given(**values: Any) -> dict[str, Any]:
    """The flags that were used, so that the library's defaults are the only ones."""
    return {name: value for name, value in values.items() if value is not None}


def rules_from(rule: list[str] | None) -> dict[str, str] | None:
    return assignments("rule", rule) if rule else None


def load_plugins(plugins: list[Path] | None) -> None:
    from impar_sim.strategies.plugins import load_plugin

    for plugin in plugins or []:
        load_plugin(plugin)


def cast(names: Sequence[str], plugins: list[Path] | None, interpreted: bool = False) -> list[Any]:
    """Load the plug-ins, and find the strategies. `interpreted` spares the built-in ones, unless there is no other."""
    from impar_sim.strategies.registry import resolve

    load_plugins(plugins)
    found = [resolve(name) for name in names]
    own = any(not each._builtin for each in found)
    return [each.interpreted() if interpreted and not (own and each._builtin) else each for each in found]


def show(shown: Any, form: Form) -> None:
    """Print anything that has a `table` and a `to_dict`."""
    from impar_sim.experiments.storage import as_csv, as_json

    if form == Form.TABLE:
        print(shown)
    else:
        print(as_json(shown.to_dict()) if form == Form.JSON else as_csv(shown.table), end="")
