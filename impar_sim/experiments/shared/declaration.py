"""Declaring each argument once.

A *declaration* is a dataclass whose fields are a function's arguments. Each field is annotated with an `Argument`:

    precision: Annotated[float | None, RealNumber("play until it is known to this much.", low=0, high=1)] = None

From it come the function's signature and docstring, the command's flags and their help, the keys of a job, and the
`arguments` of a result. `--help` loads every declaration, so a module that has one must import nothing slow.
"""

import dataclasses
import functools
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from types import SimpleNamespace
from typing import Any, ForwardRef, Literal, ParamSpec, TypeVar, get_args

from impar_sim.inputs import MAX_GAMES, real_number, switch, whole_number

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Argument:
    """All about an argument but its name, type and default. This plain kind reaches the function unchecked.

    Attributes:
        help: what it means, as the rest of a sentence. In the flag's help, another argument's `name` becomes its flag.
        metavar: what stands for its value in the flag's help.
        positional: whether it is typed without a flag.
        repeatable: whether it may be typed several times, which gives a list.
        flag: its flag, if that is not its name.
        in_commands: whether it can be typed on the command line.
        in_jobs: whether it is a key of a job.
        stored: when it is among a result's `arguments`. "if used" leaves out None and False.
    """

    help: str
    _: KW_ONLY
    metavar: str = "N"
    positional: bool = False
    repeatable: bool = False
    flag: str | None = None
    in_commands: bool = True
    in_jobs: bool = True
    stored: Literal["always", "if used", "never"] = "always"

    def read(self, name: str, value: Any) -> Any:
        """The value as the function uses it. Raises InputError if it is not one that the argument can have."""
        return value


class Switch(Argument):
    """True or false. Its flag takes no value."""

    def read(self, name: str, value: Any) -> bool:
        return switch(name, value)


@dataclass(frozen=True, kw_only=True)
class WholeNumber(Argument):
    """A count within bounds, which may be written as 1e6 or "2M". The default bounds are those of a number of games."""

    low: int = 1
    high: int = MAX_GAMES

    def read(self, name: str, value: Any) -> int:
        return whole_number(name, value, self.low, self.high)


@dataclass(frozen=True, kw_only=True)
class RealNumber(Argument):
    """A finite number within bounds."""

    low: float
    high: float
    metavar: str = "X"

    def read(self, name: str, value: Any) -> float:
        return real_number(name, value, self.low, self.high)


@dataclass(frozen=True, kw_only=True)
class Strategies(Argument):
    """One strategy, or a list of them. A command or a job looks each up once its plug-ins are loaded."""

    metavar: str = "STRATEGY"


@dataclass(frozen=True, kw_only=True)
class Pairs(Argument):
    """A mapping, which is typed with a flag for each KEY=VALUE."""

    metavar: str = "KEY=VALUE"
    repeatable: bool = True


class Paths(Argument):
    """A path, or a list of them. A job finds each from its own folder."""


def argument_in(annotation: Any) -> Argument:
    """The Argument of an `Annotated[type, Argument(...)]`."""
    _, argument = get_args(annotation)
    return argument


def arguments_of(declaration: Any) -> dict[str, Argument]:
    """A declaration's arguments by name, in the order of its signature."""
    annotations = {field.name: field.type for field in dataclasses.fields(declaration)}
    return {name: argument_in(annotations[name]) for name in signature_of(declaration).parameters}


@functools.cache
def signature_of(declaration: Any) -> inspect.Signature:
    """The signature of the declared function. The keywords of the topmost base class, which many share, come last."""
    common = inspect.get_annotations(declaration.__mro__[-2])
    parameters = sorted(inspect.signature(declaration).parameters.values(), key=lambda each: each.name in common)
    return inspect.Signature([each.replace(annotation=_type_in(each.annotation)) for each in parameters])


def _type_in(annotation: Any) -> Any:
    """The type of an `Annotated[type, ...]`. One that is slow to import is written as text, and stays so."""
    declared, _ = get_args(annotation)
    return declared.__forward_arg__ if isinstance(declared, ForwardRef) else declared


def summary_of(declaration: Any) -> str:
    """The first paragraph of a declaration's docstring, which describes its command."""
    return inspect.cleandoc(declaration.__doc__).partition("\n\n")[0]


def read_arguments(declaration: Any, /, *positional: Any, **keywords: Any) -> SimpleNamespace:
    """Every argument of a call by name, checked as it is declared. None is let through wherever it is the default."""
    signature = signature_of(declaration)
    call = signature.bind(*positional, **keywords)
    call.apply_defaults()
    arguments = arguments_of(declaration)
    asked = SimpleNamespace()
    for name, value in call.arguments.items():
        is_left_out = value is None and signature.parameters[name].default is None
        setattr(asked, name, None if is_left_out else arguments[name].read(name, value))
    return asked


def describe(function: Any, declaration: Any) -> None:
    """Give a function the signature and the docstring of a declaration."""
    entries = [
        textwrap.fill(f"{name}: {argument.help}", 116, initial_indent=" " * 4, subsequent_indent=" " * 8)
        for name, argument in arguments_of(declaration).items()
    ]
    function.__doc__ = "\n".join([inspect.cleandoc(declaration.__doc__), "", "Args:", *entries])
    function.__signature__ = signature_of(declaration)


def declared_by(declaration: Callable[P, object]) -> Callable[[Callable[[SimpleNamespace], T]], Callable[P, T]]:
    """A decorator that turns `answer(asked)` into the function with a declaration's arguments."""

    def decorate(answer: Callable[[SimpleNamespace], T]) -> Callable[P, T]:
        @functools.wraps(answer)
        def function(*positional: P.args, **keywords: P.kwargs) -> T:
            return answer(read_arguments(declaration, *positional, **keywords))

        describe(function, declaration)
        return function

    return decorate
