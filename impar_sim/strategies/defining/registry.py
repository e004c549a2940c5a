"""Which house rule a name means, and which strategy: the user's first, then the built-in ones, then other packages'."""

import contextlib
import gc
import importlib
import inspect
import weakref
from collections.abc import Callable, Iterator
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Protocol

from impar_sim.errors import InputError, brief, notice, unknown
from impar_sim.inputs import fold
from impar_sim.strategies.inspecting.ownership import is_own

ENTRY_POINTS = "impar_sim.strategies"
_RULE = "rule: "
# By name, its module, so that a run imports only the strategies that it uses.
BUILT_IN = {
    **dict.fromkeys(["random", "longest"], "strategies.builtin.reference"),
    **dict.fromkeys(["shortest", "shed_high", "lead_low", "play_low", "duck"], "strategies.builtin.one_idea"),
    "counter": "strategies.builtin.counter",
    "simple": "strategies.builtin.simple",
    "sheet": "strategies.builtin.sheet",
    "tips": "strategies.builtin.tips",
    "expert": "strategies.builtin.expert",
    **dict.fromkeys(["search", "cheater"], "strategies.builtin.search"),
    "master": "ai.master",
}


class Named(Protocol):
    """What the registry needs of a Strategy or a Rule."""

    name: str
    _noun: str
    _function: Callable[..., Any]

    @property
    def _origin(self) -> str: ...


_users: dict[str, dict[str, Any]] = {}  # by key, then by the file or module that defined it
_twins: weakref.WeakKeyDictionary[Any, list[weakref.ref[Any]]] = weakref.WeakKeyDictionary()
_functions: dict[str, dict[str, Any]] = {}  # by plug-in, its plain functions
_loading: list[list[Any]] = []


def key_of(thing: Named) -> str:
    """A rule and a strategy may have the same name."""
    return _RULE * (thing._noun == "rule") + fold(thing.name)


def register(strategy: Named) -> None:
    """Make a user's strategy or rule known by name. Defining it again in the same module or notebook replaces it."""
    name = key_of(strategy)
    if name in BUILT_IN and name not in _users:
        notice(f"your strategy {strategy.name!r} shadows the built-in one; write builtin.{name} for the original")
    earlier = _users.setdefault(name, {}).get(strategy._origin)
    if earlier and earlier._function.__code__ is strategy._function.__code__:  # from one factory, so not an edit
        _twins[strategy] = [weakref.ref(earlier), *(each for each in _twins.get(earlier, ()) if each())]
    _users[name][strategy._origin] = strategy
    for found in _loading[-1:]:
        found.append(strategy)


def register_functions(plugin: str, namespace: dict[str, Any]) -> None:
    _functions[plugin] = {name: each for name, each in namespace.items() if inspect.isfunction(each) and is_own(each)}


def plugin_function(name: str) -> Callable[..., Any]:
    found = {plugin: functions[name.strip()] for plugin, functions in _functions.items() if name.strip() in functions}
    if len(found) > 1:
        raise InputError(f"{name!r} is a function of both {' and '.join(list(found)[:2])}; rename one")
    if not any(_functions.values()):
        raise InputError(f"{brief(name)} is not the name of a function; define one in a file, and load it as a plug-in")
    if not found:
        raise unknown("function of a plug-in", name, [each for functions in _functions.values() for each in functions])
    return next(iter(found.values()))


def forget(origins: set[str]) -> None:
    for name in list(_users):
        _users[name] = {origin: each for origin, each in _users[name].items() if origin not in origins}
        if not _users[name]:
            del _users[name]


@contextlib.contextmanager
def collecting() -> Iterator[list[Any]]:
    """Gives a list of the strategies that are registered inside."""
    _loading.append([])
    try:
        yield _loading[-1]
    finally:
        _loading.pop()


@contextlib.contextmanager
def scope(keep: bool = False) -> Iterator[None]:
    """Forget the strategies that were registered inside: on leaving, or with `keep` only after an error."""
    before, failed = {name: dict(origins) for name, origins in _users.items()}, True
    functions = dict(_functions)
    try:
        yield
        failed = False
    finally:
        if failed or not keep:
            _users.clear()
            _users.update(before)
            _functions.clear()
            _functions.update(functions)


def is_shadowed(name: str) -> bool:
    return fold(name) in _users


def collision(one: Named, other: Named) -> InputError:
    first, second = (
        f"{code.co_filename}, line {code.co_firstlineno}" for code in (one._function.__code__, other._function.__code__)
    )
    two = f"two {'rules' if one._noun == 'rule' else 'strategies'} are named {one.name!r}"
    if first == second:
        return InputError(f"{two}, both made at {first}; give each its own with name=")
    return InputError(f"{two} ({first} and {second}); rename one")


def names() -> list[str]:
    """Every name that `find` knows."""
    built_in = [f"builtin.{name}" if name in _users else name for name in BUILT_IN]
    own = [name for name in _users if not name.startswith(_RULE)]
    return list(dict.fromkeys([*built_in, *own, *(fold(entry.name) for entry in entry_points(group=ENTRY_POINTS))]))


def only(key: str) -> Any:
    """The user's strategy or rule with this key, unless two have it."""
    first, *others = _users[key].values()
    if any(twin() for twin in _twins.get(first, ())):
        gc.collect()  # one that its author has dropped is no rival
    for other in filter(None, [*others, *(twin() for twin in _twins.get(first, ()))]):
        raise collision(first, other)
    return first


def has_rules() -> bool:
    return any(key.startswith(_RULE) for key in _users)


def _refuse_plain_function(name: str) -> None:
    for plugin in (plugin for plugin, functions in _functions.items() if fold(name) in map(fold, functions)):
        raise InputError(
            f"{name.strip()} in {plugin} is a plain function; above its def, write @impar_sim.rule for a house rule, "
            "or @impar_sim.strategy or @impar_sim.heuristic for a strategy"
        )


def find_rule(name: str) -> Any:
    if (key := _RULE + fold(name)) in _users:
        return only(key)
    _refuse_plain_function(name)
    return None


def find(name: str) -> Any:
    key = fold(name)
    if key in _users:
        return only(key)
    original = key.removeprefix("builtin.")
    if original in BUILT_IN:
        return getattr(importlib.import_module(f"impar_sim.{BUILT_IN[original]}"), original)
    offers = [entry for entry in entry_points(group=ENTRY_POINTS) if fold(entry.name) == key]
    if len({entry.value for entry in offers}) > 1:
        raise InputError(f"{' and '.join(entry.value for entry in offers)} are both named {name!r}; uninstall one")
    if offers:
        return _load(offers[0])
    if _RULE + key in _users:
        raise InputError(
            f"{name.strip()} is a house rule, not a strategy; give it to an option, as in --rule points={key}"
        )
    _refuse_plain_function(name)
    if key.endswith(".py"):
        raise InputError(f"{name.strip()} is a file; give it as --plugin {name.strip()}, and a strategy by its name")
    raise unknown("strategy", name.strip(), names())


def _load(entry: EntryPoint) -> Any:
    try:
        with scope():  # the package's other strategies must not shadow anything
            found = entry.load()
    except Exception as error:
        raise InputError(f"cannot load strategy {entry.name!r} from {entry.value}: {error!r}; reinstall it") from error
    if not hasattr(found, "with_params"):
        raise InputError(f"entry point {entry.value} is not a strategy; decorate it with @impar_sim.strategy")
    return found._but(name=entry.name)
