"""The commands for strategy authors."""

import json
import textwrap
from typing import Annotated, Any

import typer

import impar_sim
from impar_sim.errors import InputError, notice
from impar_sim.terminal import flags as flag
from impar_sim.terminal.flags import Form, given, load_plugins, number, rules_from, show, strategies_from
from impar_sim.terminal.streams import emit


def strategies(plugin: flag.Plugin = None, form: flag.Format = Form.TABLE) -> None:
    """List the strategies, with their parameters."""
    from impar_sim.strategies.defining import registry

    load_plugins(plugin)
    rows = []
    for name in registry.names():
        try:
            rows.append(_about(registry.find(name)))
        except InputError as error:  # one broken package must not hide the rest
            notice(str(error))
    if form == Form.JSON:
        emit(json.dumps(rows, indent=1) + "\n")
    elif form == Form.CSV:
        import pandas as pd

        from impar_sim.io.tables import as_csv

        emit(as_csv(pd.DataFrame([row | {"params": _written(row["params"])} for row in rows])))
    else:
        for row in rows:
            emit(f"{row['strategy']}  ({row['kind']})  {_written(row['params'])}".rstrip() + "\n")
            emit(textwrap.indent(row["description"] or "(no description)", "    ") + "\n\n")
        emit("A strategy, name(view), gives a move. A heuristic, name(view, move), gives that move's price.\n")


def _about(strategy: Any) -> dict[str, Any]:
    params = {
        name: value if isinstance(value, int | float) else str(value) for name, value in strategy._settings.items()
    }
    about = {"strategy": str(strategy), "params": params, "cheats": strategy._cheats, "description": strategy.__doc__}
    return about | {"kind": strategy._kind}


def _written(params: dict[str, Any]) -> str:
    return ", ".join(f"{name}={str(value).lower()}" for name, value in params.items())


def check(
    strategy: Annotated[
        str | None, typer.Argument(metavar="STRATEGY|RULE", help="A strategy, or a house rule such as points=poison.")
    ] = None,
    games: Annotated[str | None, number("For each setting. Default: 2000, or 12 for a slow strategy.")] = None,
    seed: Annotated[str | None, number("Default: 0.")] = None,
    variants: Annotated[bool, typer.Option("--variants", help="Also try rule variants and two players.")] = False,
    rule: flag.Rule = None,
    workers: flag.Workers = None,
    plugin: flag.Plugin = None,
    interpreted: flag.Interpreted = False,
    form: flag.Format = Form.TABLE,
) -> None:
    """Test a strategy or a house rule across player counts and rules. Exits with 1 if it fails."""
    from impar_sim.experiments.check_rules import rule_named

    load_plugins(plugin)
    arguments = given(strategy=strategy, games=games, seed=seed, workers=workers, rules=rules_from(rule))
    if strategy and not rule_named(strategy):
        arguments |= strategies_from({"strategy": strategy}, None, interpreted)
    elif interpreted:
        notice("--interpreted is for a strategy; a house rule is always tried as plain Python too")
    result = impar_sim.check(**arguments, progress=True, variants=variants)
    show(result, form)
    if not result.passed:
        raise typer.Exit(1)
