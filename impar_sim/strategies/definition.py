"""The Strategy object, and the two decorators that make one."""

from __future__ import annotations

import copy
import inspect
import re
from collections.abc import Callable
from typing import Any, overload

from impar_sim.errors import InputError, brief, unknown
from impar_sim.inputs import fold
from impar_sim.strategies import registry
from impar_sim.strategies.parameters import Bounds, parameters_of

Function = Callable[..., Any]
CHEATS = "sees its own tiles"


class Strategy:
    """A way to play, with values for its parameters. Made by `@strategy` or `@heuristic`."""

    def __init__(self, function: Function, prices: bool, name: str | None, bounds: Bounds, interpreted: bool) -> None:
        function = getattr(function, "py_func", function)
        if not inspect.isfunction(function):
            raise InputError(f"a strategy must be a plain function; got {brief(function)}")
        self.name: str = function.__name__ if name is None else name
        if not isinstance(self.name, str) or not re.fullmatch(r"\w[\w-]{0,99}", self.name):
            raise InputError(f"{brief(self.name)} cannot name a strategy; pass name= with letters, digits, _ and -")
        self.__doc__ = inspect.getdoc(function) or ""
        self._function = function
        self._prices = prices
        self._interpreted = interpreted
        self._cheats = False
        self._parameters = parameters_of(function, ("view", "move") if prices else ("view",), bounds)
        self._chosen: dict[str, Any] = {}

    @property
    def params(self) -> dict[str, Any]:
        """Every parameter's value."""
        return {name: self._chosen.get(name, parameter.default) for name, parameter in self._parameters.items()}

    def with_params(self, **values: Any) -> Strategy:
        """The same strategy with other values. Nothing is compiled again."""
        chosen, names = dict(self._chosen), {fold(name): name for name in self._parameters}
        for given, value in values.items():
            name = given if given in self._parameters else names.get(fold(given))
            if name is None:
                raise unknown(f"parameter of {self.name}:", given, self._parameters)
            parameter = self._parameters[name]
            chosen[name] = parameter.read(value, self.name)
            if parameter.kind is str:
                chosen[name] = self._check_policy(registry.resolve(value))
            if chosen[name] == parameter.default:
                del chosen[name]
        return self._but(_chosen=chosen)

    def interpreted(self) -> Strategy:
        """The same strategy run as plain Python: the same games, far slower, and `print` and `breakpoint()` work."""
        return self._but(_interpreted=True)

    def __call__(self, *arguments: Any, **values: Any) -> Any:
        """Call the function itself, as one strategy may do from inside another."""
        positional = list(self._parameters)[: max(0, len(arguments) - 1 - self._prices)]
        rest = {name: value for name, value in self._chosen.items() if name not in positional}
        return self._function(*arguments, **{**rest, **values})

    def __str__(self) -> str:
        """As it is written on the command line."""
        shadowed = self._builtin and registry.is_shadowed(self.name)
        values = [f"{name}={_written(self._chosen[name])}" for name in self._parameters if name in self._chosen]
        return ("builtin." if shadowed else "") + self.name + (":" if values else "") + ",".join(values)

    def __repr__(self) -> str:
        return f"<{'heuristic' if self._prices else 'strategy'} {self}>"

    @property
    def _builtin(self) -> bool:
        return self._function.__module__.startswith("impar_sim.")

    @property
    def _plugin(self) -> str:
        """The file that it was loaded from, if it came from a plug-in."""
        return self._function.__code__.co_filename if self._function.__module__.startswith("impar_plugin_") else ""

    def _but(self, **changes: Any) -> Strategy:
        other = copy.copy(self)
        vars(other).update(changes)
        return other

    def _check_policy(self, policy: Strategy) -> Strategy:
        """Keep the cheater's view from every plug-in, and its play from every honest strategy."""
        if policy._cheats:
            raise InputError(f"{policy.name} {CHEATS}, so it cannot play in {self.name}'s roll-outs; use search")
        if self._cheats and not all(each._builtin for each in policy._family()):
            raise InputError(f"{self.name} {CHEATS}, so only built-in strategies may play in its roll-outs")
        return policy

    def _policies(self) -> dict[str, Strategy]:
        """The strategies among its parameters."""
        return {
            name: self._check_policy(registry.resolve(value))
            for name, value in self.params.items()
            if self._parameters[name].kind is str
        }

    def _family(self, depth: int = 0) -> list[Strategy]:
        """Itself, and all that play in its roll-outs, however deep."""
        if depth > 4:
            raise InputError(f"roll-outs nest more than 4 deep in {self.name}; does it name itself as a parameter?")
        return [self, *(each for policy in self._policies().values() for each in policy._family(depth + 1))]


def _written(value: Any) -> str:
    if isinstance(value, Strategy):
        return f"({value})" if value._chosen else str(value)
    return str(value).lower()


def _decorate(function: Function | None, prices: bool, name: str | None, bounds: Bounds | None, slow: bool) -> Any:
    def define(function: Function) -> Strategy:
        made = Strategy(function, prices, name, bounds or {}, slow)
        if not made._builtin:
            registry.register(made)
        return made

    return define if function is None else define(function)


@overload
def strategy(
    function: Function, *, name: str | None = ..., bounds: Bounds | None = ..., interpreted: bool = ...
) -> Strategy: ...
@overload
def strategy(
    *, name: str | None = ..., bounds: Bounds | None = ..., interpreted: bool = ...
) -> Callable[[Function], Strategy]: ...
def strategy(
    function: Function | None = None,
    *,
    name: str | None = None,
    bounds: Bounds | None = None,
    interpreted: bool = False,
) -> Any:
    """Make a strategy of `function(view, ...)`, which returns one of `view.moves`.

    Args:
        function: its further arguments, each with a default, are the strategy's parameters.
        name: what to call it, if not by the function's name.
        bounds: the lowest and highest value of any parameter that has limits.
        interpreted: always run it as plain Python, so that it may use any library. That is slow.
    """
    return _decorate(function, False, name, bounds, interpreted)


@overload
def heuristic(
    function: Function, *, name: str | None = ..., bounds: Bounds | None = ..., interpreted: bool = ...
) -> Strategy: ...
@overload
def heuristic(
    *, name: str | None = ..., bounds: Bounds | None = ..., interpreted: bool = ...
) -> Callable[[Function], Strategy]: ...
def heuristic(
    function: Function | None = None,
    *,
    name: str | None = None,
    bounds: Bounds | None = None,
    interpreted: bool = False,
) -> Any:
    """Make a strategy of `function(view, move, ...)`, which prices one move.

    The cheapest legal move is made, the first of equals. The arguments are as for `strategy`.
    """
    return _decorate(function, True, name, bounds, interpreted)
