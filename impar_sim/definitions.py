"""Where the things that users define are kept by name.

It lies below the engine, since `Rules(points="poison")` must find a house rule. `engine/house_rules.py` keeps the rules
in one `Definitions`, and `strategies/defining/registry.py` keeps the strategies in another.
"""

import gc
import weakref
from collections.abc import Callable
from typing import Any, Protocol

from impar_sim.errors import InputError
from impar_sim.inputs import fold

# By the path of each plug-in, those of its functions that have no decorator, by name.
PLUGIN_FUNCTIONS: dict[str, dict[str, Callable[..., Any]]] = {}


class Defined(Protocol):
    """A user's strategy or house rule."""

    name: str
    _noun: str
    _function: Callable[..., Any]

    @property
    def _origin(self) -> str:
        """The file or the module that defined it."""


class Definitions:
    """The user's strategies, or their house rules. Two may share a name until that name is asked for."""

    def __init__(self) -> None:
        self.by_name_and_origin: dict[tuple[str, str], Any] = {}
        # For each, the earlier ones of its name that the same factory made. They are its rivals while they live.
        self._twins = weakref.WeakKeyDictionary[Any, list[weakref.ref[Any]]]()

    def add(self, defined: Defined) -> None:
        """Make it known by name, in place of any of that name from the same file, module or notebook."""
        key = fold(defined.name), defined._origin
        earlier = self.by_name_and_origin.get(key)
        if earlier and earlier._function.__code__ is defined._function.__code__:  # so it is no edit of the earlier
            self._twins[defined] = [weakref.ref(twin) for twin in (earlier, *self._living_twins(earlier))]
        self.by_name_and_origin[key] = defined

    def forget(self, origins: set[str]) -> None:
        """Drop all that these files or modules defined."""
        for name, origin in list(self.by_name_and_origin):
            if origin in origins:
                del self.by_name_and_origin[name, origin]

    def names(self) -> list[str]:
        """Each name once, folded, in the order in which they were defined."""
        return list(dict.fromkeys(name for name, _ in self.by_name_and_origin))

    def find(self, name: str) -> Any:
        """The one with this name, or None. It raises an InputError if two have it."""
        key = fold(name)
        found = [each for (own, _), each in self.by_name_and_origin.items() if own == key]
        if not found:
            return None
        first, *rivals = found
        if self._living_twins(first):
            gc.collect()  # one that its author has dropped is no rival
        rivals += self._living_twins(first)
        if rivals:
            raise collision(first, rivals[0])
        return first

    def _living_twins(self, defined: Defined) -> list[Any]:
        twins = [reference() for reference in self._twins.get(defined, ())]
        return [twin for twin in twins if twin is not None]


def collision(one: Defined, other: Defined) -> InputError:
    """The error for two strategies, or two rules, that have one name."""
    plural = "rules" if one._noun == "rule" else "strategies"
    problem = f"two {plural} are named {one.name!r}"
    if _place_of(one) == _place_of(other):
        return InputError(f"{problem}, both made at {_place_of(one)}; give each its own with name=")
    return InputError(f"{problem} ({_place_of(one)} and {_place_of(other)}); rename one")


def _place_of(defined: Defined) -> str:
    code = defined._function.__code__
    return f"{code.co_filename}, line {code.co_firstlineno}"


def refuse_plain_function(name: str) -> None:
    """Raise an InputError if the name is that of a plug-in's function whose decorator was forgotten."""
    for plugin, functions in PLUGIN_FUNCTIONS.items():
        if fold(name) in map(fold, functions):
            raise InputError(
                f"{name.strip()} in {plugin} is a plain function; above its def, write @impar_sim.rule for a house "
                "rule, or @impar_sim.strategy or @impar_sim.heuristic for a strategy"
            )
