"""The errors that users see, and the notices that go to stderr."""

import contextlib
import contextvars
import difflib
import functools
import logging
import os
import re
import shlex
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
_kept_notices = contextvars.ContextVar[list[str] | None]("kept_notices", default=None)


class InputError(ValueError):
    """What was asked cannot be done as written. The message names the cause and the fix."""


class Overruled(InputError):
    """An argument would have no effect, because of another. `option` says which of the rules, if it is one of those."""

    def __init__(self, message: str, argument: str = "", option: str = "") -> None:
        super().__init__(message)
        self.argument = argument
        self.option = option


class RunError(RuntimeError):
    """A run started and could not finish."""


class StrategyError(RunError):
    """A strategy raised an exception or returned an illegal move."""


class RuleError(RunError):
    """A house rule raised an exception, or returned what its option does not allow."""

    game: int | None = None  # the number of the game in which it failed, if that was one of a match
    seed: int | None = None  # of that game, if it had one of its own


def unknown(what: str, given: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest match or else the choices."""
    names = list(known)
    near = difflib.get_close_matches(str(given).lower(), names, n=1)
    if near:
        advice = f"did you mean {near[0]!r}?"
    elif names:
        advice = f"choose from {', '.join(names)}"
    else:
        advice = "there are none to choose from"
    return InputError(f"unknown {what} {brief(given)}; {advice}")


@contextlib.contextmanager
def located(place: str) -> Iterator[None]:
    """Say where any InputError from inside arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error.__cause__


@contextlib.contextmanager
def needs_extra(extra: str, what: str) -> Iterator[None]:
    """Turn a failed import inside into an InputError that says which extra `what` needs."""
    try:
        yield
    except ModuleNotFoundError as error:
        fix = f'install the {extra} extra, as in pip install ".[{extra}]"'
        raise InputError(f"{what} needs {str(error.name).partition('.')[0]}; {fix}") from None


def brief(value: object) -> str:
    """A value as a message quotes it: never long enough to bury the message."""
    text = repr(value)
    return text if len(text) <= 80 else text[:77] + "..."


def as_command(words: Iterable[str]) -> str:
    """A command to paste into this system's shell. Those of Windows know only double quotes."""
    if os.name != "nt":
        return shlex.join(words)
    return " ".join(map(_quoted_for_windows, words))


def _quoted_for_windows(word: str) -> str:
    if re.fullmatch(r"[\w./\\:-]+", word):
        return word
    return '"' + word.replace('"', '""') + '"'


def notice(message: str) -> None:
    """Tell the user something. It reaches stderr unless the `impar_sim` logger is set otherwise."""
    logging.getLogger("impar_sim").warning(message)
    if (kept := _kept_notices.get()) is not None:
        kept.append(message)


@functools.cache
def notice_once(message: str) -> None:
    """Give a notice, unless this process has given the same one before."""
    notice(message)


def keeping_notices(items: Iterable[T], kept: list[str]) -> Iterator[T]:
    """Yield the items. Each notice that is given while one is fetched is also added to `kept`."""
    context = contextvars.copy_context()
    context.run(_kept_notices.set, kept)
    iterator = iter(items)
    while True:
        try:
            yield context.run(next, iterator)
        except StopIteration:
            return
