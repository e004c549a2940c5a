"""Finding a strategy by name: the user's first, then the built-in ones, then other packages'."""

from __future__ import annotations

import contextlib
import importlib
import re
from collections.abc import Iterator
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

from impar_sim.errors import InputError, brief, notice, unknown
from impar_sim.inputs import assignments, fold

if TYPE_CHECKING:
    from impar_sim.strategies.definition import Strategy

ENTRY_POINTS = "impar_sim.strategies"
# By name, its module, so that a run imports only the strategies that it uses.
BUILT_IN = {
    **dict.fromkeys(["random", "longest"], "reference"),
    **dict.fromkeys(["shortest", "shed_high", "lead_low", "play_low", "duck"], "one_idea"),
    "counter": "counter",
    "simple": "simple",
    "tips": "tips",
    "expert": "expert",
    **dict.fromkeys(["search", "cheater"], "search"),
}
_users: dict[str, dict[str, Strategy]] = {}  # by folded name, then by the module that defined it


def register(strategy: Strategy) -> None:
    """Make a user's strategy known by name. Defining it again in the same module or notebook replaces it."""
    name = fold(strategy.name)
    if name in BUILT_IN and name not in _users:
        notice(f"your strategy {strategy.name!r} shadows the built-in one; write builtin.{name} for the original")
    _users.setdefault(name, {})[strategy._function.__module__] = strategy


def forget_module(module: str) -> None:
    for name in list(_users):
        _users[name].pop(module, None)
        if not _users[name]:
            del _users[name]


def defined_in(module: str) -> list[Strategy]:
    return [origins[module] for origins in _users.values() if module in origins]


@contextlib.contextmanager
def scope() -> Iterator[None]:
    """Forget, on leaving, the strategies that were registered inside."""
    before = {name: dict(origins) for name, origins in _users.items()}
    try:
        yield
    finally:
        _users.clear()
        _users.update(before)


def is_shadowed(name: str) -> bool:
    return fold(name) in _users


def place_of(strategy: Strategy) -> str:
    code = strategy._function.__code__
    return f"{code.co_filename}, line {code.co_firstlineno}"


def collision(one: Strategy, other: Strategy) -> InputError:
    return InputError(f"two strategies are named {one.name!r} ({place_of(one)} and {place_of(other)}); rename one")


def names() -> list[str]:
    """Every name that `find` knows."""
    built_in = [f"builtin.{name}" if name in _users else name for name in BUILT_IN]
    return list(dict.fromkeys([*built_in, *_users, *(fold(entry.name) for entry in entry_points(group=ENTRY_POINTS))]))


def find(name: str) -> Strategy:
    key = fold(name)
    if key in _users:
        first, *others = _users[key].values()
        if others:
            raise collision(first, others[0])
        return first
    original = key.removeprefix("builtin.")
    if original in BUILT_IN:
        return getattr(importlib.import_module(f"impar_sim.strategies.{BUILT_IN[original]}"), original)
    offers = [entry for entry in entry_points(group=ENTRY_POINTS) if fold(entry.name) == key]
    if len({entry.value for entry in offers}) > 1:
        raise InputError(f"{' and '.join(entry.value for entry in offers)} are both named {name!r}; uninstall one")
    if offers:
        return _load(offers[0])
    raise unknown("strategy", name.strip(), names())


def _load(entry: EntryPoint) -> Strategy:
    from impar_sim.strategies.definition import Strategy

    try:
        with scope():  # the package's other strategies must not shadow anything
            found = entry.load()
    except Exception as error:
        raise InputError(f"cannot load strategy {entry.name!r} from {entry.value}: {error!r}; reinstall it") from error
    if not isinstance(found, Strategy):
        raise InputError(f"entry point {entry.value} is not a strategy; decorate it with @impar_sim.strategy")
    return found._but(name=entry.name)


def resolve(written: object) -> Strategy:
    """A Strategy from itself, `name` or `name:param=value,param=(other:param=value)`."""
    from impar_sim.strategies.definition import Strategy

    if isinstance(written, Strategy):
        return written
    if not isinstance(written, str) or len(written) > 1000 or written.count("(") > 20:
        raise InputError(f"{brief(written)} is not a strategy; give a name, or decorate it with @impar_sim.strategy")
    name, colon, rest = written.partition(":")
    values = assignments("parameter", split_list(rest)) if colon else {}
    return find(name).with_params(**{key: re.sub(r"^\((.*)\)$", r"\1", value) for key, value in values.items()})


def get_strategy(name: str) -> Strategy:
    """The strategy that is written `name` or `name:param=value`, to give parameters or to call from your own."""
    return resolve(name)


def split_list(text: str) -> list[str]:
    """At the commas that are outside brackets."""
    items, depth = [""], 0
    for letter in text:
        depth += (letter == "(") - (letter == ")")
        if letter == "," and depth == 0:
            items.append("")
        else:
            items[-1] += letter
    return items
