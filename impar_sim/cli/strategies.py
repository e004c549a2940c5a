"""The commands for strategy authors."""

import json
import textwrap
from typing import Annotated, Any

import typer

import impar_sim
from impar_sim.cli import options as flag
from impar_sim.cli.options import Form, cast, given, load_plugins, number, show
from impar_sim.errors import InputError, notice


def strategies(plugin: flag.Plugin = None, form: flag.Format = Form.TABLE) -> None:
    """List the strategies, with their parameters."""
    from impar_sim.strategies import registry

    load_plugins(plugin)
    rows = []
    for name in registry.names():
        try:
            rows.append(_about(registry.find(name)))
        except InputError as error:  # one broken package must not hide the rest
            notice(str(error))
    if form == Form.JSON:
        print(json.dumps(rows, indent=1))
    elif form == Form.CSV:
        import pandas as pd

        from impar_sim.experiments.storage import as_csv

        print(as_csv(pd.DataFrame([row | {"params": _written(row["params"])} for row in rows])), end="")
    else:
        for row in rows:
            print(f"{row['strategy']}  {_written(row['params'])}".rstrip())
            print(textwrap.indent(row["description"] or "(no description)", "    "), end="\n\n")


def _about(strategy: Any) -> dict[str, Any]:
    params = {name: value if isinstance(value, int | float) else str(value) for name, value in strategy.params.items()}
    return {"strategy": str(strategy), "params": params, "cheats": strategy._cheats, "description": strategy.__doc__}


def _written(params: dict[str, Any]) -> str:
    return ", ".join(f"{name}={str(value).lower()}" for name, value in params.items())


def check(
    strategy: Annotated[str, typer.Argument(metavar="STRATEGY")],
    games: Annotated[str | None, number("For each setting. Default: 2000, or 12 for a slow strategy.")] = None,
    seed: Annotated[str | None, number("Default: 0.")] = None,
    workers: flag.Workers = None,
    plugin: flag.Plugin = None,
    interpreted: flag.Interpreted = False,
    form: flag.Format = Form.TABLE,
) -> None:
    """Test a strategy across player counts and rules. Exits with 1 if it fails."""
    (subject,) = cast([strategy], plugin, interpreted)
    result = impar_sim.check(subject, progress=True, **given(games=games, seed=seed, workers=workers))
    show(result, form)
    if not result.passed:
        raise typer.Exit(1)
