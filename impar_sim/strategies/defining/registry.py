"""Which strategy a name means: the user's first, then the built-in ones, then those that other packages offer."""

import contextlib
import pkgutil
from collections.abc import Callable, Iterator
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from impar_sim.definitions import PLUGIN_FUNCTIONS, Defined, Definitions, refuse_plain_function
from impar_sim.engine.house_rules import USERS_RULES
from impar_sim.errors import InputError, brief, notice, unknown
from impar_sim.inputs import fold

ENTRY_POINT_GROUP = "impar_sim.strategies"  # other packages name it, so it must not change
# The module of each built-in strategy. It is imported when the strategy is first asked for, as a plug-in's would be.
BUILT_IN = {
    "random": "impar_sim.strategies.builtin.reference",
    "longest": "impar_sim.strategies.builtin.reference",
    "shortest": "impar_sim.strategies.builtin.one_idea",
    "shed_high": "impar_sim.strategies.builtin.one_idea",
    "lead_low": "impar_sim.strategies.builtin.one_idea",
    "play_low": "impar_sim.strategies.builtin.one_idea",
    "duck": "impar_sim.strategies.builtin.one_idea",
    "counter": "impar_sim.strategies.builtin.counter",
    "simple": "impar_sim.strategies.builtin.simple",
    "sheet": "impar_sim.strategies.builtin.sheet",
    "tips": "impar_sim.strategies.builtin.tips",
    "expert": "impar_sim.strategies.builtin.expert",
    "search": "impar_sim.strategies.builtin.search",
    "cheater": "impar_sim.strategies.builtin.search",
    "master": "impar_sim.ai.master",
}

_USERS_STRATEGIES = Definitions()
_collections: list[list[Any]] = []  # one for each `collecting` that is under way, the innermost last


def definitions_for(defined: Defined) -> Definitions:
    """Where it is kept. Rules are kept apart, so that a rule and a strategy may have the same name."""
    return USERS_RULES if defined._noun == "rule" else _USERS_STRATEGIES


def register(defined: Defined) -> None:
    """Make a user's strategy or rule known by name. Defining it again in the same module or notebook replaces it."""
    name = fold(defined.name)
    if defined._noun == "strategy" and name in BUILT_IN and not is_shadowed(name):
        notice(f"your strategy {defined.name!r} shadows the built-in one; write builtin.{name} for the original")
    definitions_for(defined).add(defined)
    if _collections:
        _collections[-1].append(defined)


def forget(origins: set[str]) -> None:
    """Drop the strategies and the rules that these files or modules defined."""
    _USERS_STRATEGIES.forget(origins)
    USERS_RULES.forget(origins)


@contextlib.contextmanager
def collecting() -> Iterator[list[Any]]:
    """Gives a list, which receives each strategy and rule that is registered inside."""
    _collections.append([])
    try:
        yield _collections[-1]
    finally:
        _collections.pop()


def undo_from_here() -> Callable[[], None]:
    """A function that puts the user's strategies, rules and plug-ins' functions back as they are now."""
    tables: list[dict[Any, Any]] = [
        _USERS_STRATEGIES.by_name_and_origin,
        USERS_RULES.by_name_and_origin,
        PLUGIN_FUNCTIONS,
    ]
    copies = [dict(table) for table in tables]

    def undo() -> None:
        for table, copy in zip(tables, copies, strict=True):
            table.clear()
            table.update(copy)

    return undo


@contextlib.contextmanager
def scope() -> Iterator[None]:
    """On leaving, whatever was registered inside is forgotten."""
    undo = undo_from_here()
    try:
        yield
    finally:
        undo()


def is_shadowed(name: str) -> bool:
    """Whether a strategy of the user's has this built-in one's name."""
    return fold(name) in _USERS_STRATEGIES.names()


def has_rules() -> bool:
    """Whether the user has defined any house rule."""
    return bool(USERS_RULES.names())


def names() -> list[str]:
    """Every name that `find` knows."""
    built_in = [f"builtin.{name}" if is_shadowed(name) else name for name in BUILT_IN]
    offered = [fold(entry.name) for entry in entry_points(group=ENTRY_POINT_GROUP)]
    return list(dict.fromkeys([*built_in, *_USERS_STRATEGIES.names(), *offered]))


def find(name: str) -> Any:
    """The Strategy with this name. If there is none, the InputError says what the name may have been meant for."""
    key = fold(name)
    if found := _USERS_STRATEGIES.find(key) or _built_in(key.removeprefix("builtin.")) or _offered(name):
        return found
    name = name.strip()
    if key in USERS_RULES.names():
        raise InputError(f"{name} is a house rule, not a strategy; give it to an option, as in --rule points={key}")
    refuse_plain_function(name)
    if key.endswith(".py"):
        raise InputError(f"{name} is a file; give it as --plugin {name}, and a strategy by its name")
    raise unknown("strategy", name, names())


def _built_in(name: str) -> Any:
    return pkgutil.resolve_name(f"{BUILT_IN[name]}:{name}") if name in BUILT_IN else None


def _offered(name: str) -> Any:
    """The strategy that an installed package offers under this name, or None."""
    offers = [entry for entry in entry_points(group=ENTRY_POINT_GROUP) if fold(entry.name) == fold(name)]
    if len({entry.value for entry in offers}) > 1:
        raise InputError(f"{' and '.join(entry.value for entry in offers)} are both named {name!r}; uninstall one")
    return _load(offers[0]) if offers else None


def _load(entry: EntryPoint) -> Any:
    try:
        with scope():  # the package's other strategies must not shadow anything
            found = entry.load()
    except Exception as error:
        raise InputError(f"cannot load strategy {entry.name!r} from {entry.value}: {error!r}; reinstall it") from error
    if not hasattr(found, "with_params"):
        raise InputError(f"entry point {entry.value} is not a strategy; decorate it with @impar_sim.strategy")
    return found._but(name=entry.name)


def plugin_function(name: str) -> Callable[..., Any]:
    """The plain function with this name in the plug-ins that are loaded."""
    known = [each for functions in PLUGIN_FUNCTIONS.values() for each in functions]
    if not known:
        raise InputError(f"{brief(name)} is not the name of a function; define one in a file, and load it as a plug-in")
    plugins = [plugin for plugin, functions in PLUGIN_FUNCTIONS.items() if name.strip() in functions]
    if not plugins:
        raise unknown("function of a plug-in", name, known)
    if len(plugins) > 1:
        raise InputError(f"{name!r} is a function of both {plugins[0]} and {plugins[1]}; rename one")
    return PLUGIN_FUNCTIONS[plugins[0]][name.strip()]
