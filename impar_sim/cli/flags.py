"""Making flags from a declaration of arguments, and the flags that only the command line has."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from impar_sim.cli.printing import Form
from impar_sim.experiments.shared import common_arguments as common
from impar_sim.experiments.shared.declaration import (
    Argument,
    Paths,
    Switch,
    argument_in,
    arguments_of,
    signature_of,
    summary_of,
)

Command = Callable[..., None]
_REQUIRED = inspect.Parameter.empty


def flag_of(name: str, argument: Argument) -> str:
    return argument.flag or "--" + name.replace("_", "-")


def flags_from(declaration: Any, without: Collection[str] = ()) -> Callable[[Command], Command]:
    """A decorator that gives a command the arguments of a declaration, before its own.

    The command takes them as `**typed`, and `reading.arguments_from` turns those into the function's arguments. If it
    has no docstring, it gets the declaration's summary. `without` names any of its own parameters to leave out.
    """

    def decorate(command: Command) -> Command:
        own = [
            parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for parameter in inspect.signature(command).parameters.values()
            if parameter.kind is not inspect.Parameter.VAR_KEYWORD and parameter.name not in without
        ]
        parameters = _declared_parameters(declaration) + own
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        command.__doc__ = command.__doc__ or summary_of(declaration).replace("`", "")
        return command

    return decorate


def _declared_parameters(declaration: Any) -> list[inspect.Parameter]:
    """The parameters that Typer reads. Each is None unless it is typed, so the declared defaults are the only ones."""
    typeable = {name: argument for name, argument in arguments_of(declaration).items() if argument.in_commands}
    flags = {name: flag_of(name, argument) for name, argument in typeable.items() if not argument.positional}
    parameters = []
    for name, argument in typeable.items():
        default = signature_of(declaration).parameters[name].default
        parameters.append(
            inspect.Parameter(
                name,
                inspect.Parameter.KEYWORD_ONLY,
                default=_REQUIRED if default is _REQUIRED else None,
                annotation=Annotated[_type_of(argument) | None, _typer_info(name, argument, default, flags)],
            )
        )
    return parameters


def _type_of(argument: Argument) -> Any:
    """Numbers are taken as text, because the library reads 1e6 and 2M, and words the errors."""
    if isinstance(argument, Switch):
        return bool
    if isinstance(argument, Paths):
        return list[Path] if argument.repeatable else Path
    return list[str] if argument.repeatable else str


def _typer_info(name: str, argument: Argument, default: Any, flags: Mapping[str, str]) -> Any:
    text = _help_of(argument, default, flags)
    if argument.positional:
        return typer.Argument(metavar=argument.metavar, help=text, show_default=False)
    flag = flag_of(name, argument)
    if not isinstance(argument, Switch):
        return typer.Option(flag, metavar=argument.metavar, help=text, show_default=False)
    if default is not False:  # it may be on without being asked for, so there must be a way to turn it off
        flag += "/--no-" + flag.removeprefix("--")
    return typer.Option(flag, help=text, show_default=False)


def _help_of(argument: Argument, default: Any, flags: Mapping[str, str]) -> str:
    """An argument's help as sentences, with its default. `flags` has the flag of each argument that it may mention."""
    text = re.sub(r"`([^`]+)`", lambda quoted: flags.get(quoted[1], quoted[1]), argument.help)
    sentences = [text[0].upper() + text[1:]]
    if argument.repeatable and not argument.positional:
        sentences.append("Repeatable.")
    if isinstance(default, str):
        sentences.append(f"Default: {default.removeprefix('builtin.')}.")
    elif isinstance(default, int | float) and not isinstance(default, bool):
        sentences.append(f"Default: {default:,}.")
    return " ".join(sentences)


def _option_from(name: str, annotation: Any) -> Any:
    """One of the common arguments as a flag, for a command that has no declaration."""
    return _typer_info(name, argument_in(annotation), None, {})


Rule = Annotated[list[str] | None, _option_from("rules", common.RuleOptions)]
Workers = Annotated[str | None, _option_from("workers", common.Workers)]
Columns = Annotated[str | None, _option_from("columns", common.Columns)]

Plugin = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin",
        metavar="FILE.py",
        help="A file of strategies or house rules. It is code, and runs with your rights. Repeatable.",
    ),
]
Interpreted = Annotated[
    bool,
    typer.Option("--interpreted", help="Run your strategies as plain Python: slow, but print and breakpoint() work."),
]
Format = Annotated[Form, typer.Option("--format", case_sensitive=False, help="How to print the result.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the file, result or progress that --out names.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on a Dask cluster, at tcp://HOST:8786.")]
