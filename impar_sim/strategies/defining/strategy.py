"""The Strategy object, the two decorators that make one, and how one is written."""

from __future__ import annotations

import importlib
import re
from collections.abc import Callable
from typing import Any, overload

import numpy as np

from impar_sim.errors import InputError, brief
from impar_sim.strategies.defining import registry
from impar_sim.strategies.defining.arrays import Array, plain
from impar_sim.strategies.defining.nested_calls import caller
from impar_sim.strategies.defining.parameterised import Function, Parameterised, name_and_values
from impar_sim.strategies.defining.parameters import Bounds, default_arrays, parameters_of

CHEATS = "sees its own tiles"
_ARGUMENTS = {"strategy": ("view",), "heuristic": ("view", "move"), "batched": ("batch",)}


class Strategy(Parameterised):
    """A way to play, with values for its parameters. Made by `@strategy`, `@heuristic` or `@batched`."""

    _batched = False  # for those that an earlier version pickled

    def __init__(
        self,
        function: Function,
        prices: bool,
        name: str | None,
        bounds: Bounds,
        interpreted: bool,
        batched: bool = False,
    ) -> None:
        self._define(function, name)
        self._prices, self._batched = prices, batched
        self._interpreted = interpreted
        self._cheats = False
        self._rulebook_only = False
        self._parameters = parameters_of(self._function, _ARGUMENTS[self._kind], bounds)
        self._brought: dict[str, Strategy] = {}  # what its defaults named in the process that pickled it

    @property
    def params(self) -> dict[str, Any]:
        """Every parameter's value."""
        return {name: plain(value) for name, value in self._settings.items()}

    def _read(self, name: str, value: Any) -> Any:
        return self._policy(name, value) if self._parameters[name].kind is str else super()._read(name, value)

    def interpreted(self) -> Strategy:
        """The same strategy run as plain Python: the same games, far slower, and `print` and `breakpoint()` work."""
        return self._but(_interpreted=True)

    def __call__(self, *arguments: Any, **values: Any) -> Any:
        """Ask it from inside another strategy. A heuristic gives a move's price, or without a move its own choice."""
        return self._compiled_as()(*arguments, **values)

    def _compiled_as(self) -> Function:
        """A call of it as a plain function, which is also what the compiler follows."""
        if "_caller" not in vars(self):
            live = {name: _read_only(array) for name, array in default_arrays(self._function).items()}
            params = self.params | {name: array for name, array in live.items() if name not in self._chosen}
            self._caller = caller(self._function, params, self._kind, self.name)
        return self._caller

    def __str__(self) -> str:
        """As it is written on the command line."""
        shadowed = self._builtin and registry.is_shadowed(self.name)
        values = [f"{name}={_written(value)}" for name, value in self._changed.items()]
        return ("builtin." if shadowed else "") + self.name + (":" if values else "") + ",".join(values)

    def __repr__(self) -> str:
        return f"<{self._kind} {self}>"

    def _plain_state(self) -> dict[str, Any]:
        state = vars(self._but()) | {"_brought": self._policies()}
        return state | {"_function": _BuiltIn(self._function)} if self._builtin else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._builtin:  # it may have gained parameters since it was pickled
            self._parameters = _built_in(self._function.__module__, self._function.__name__)._parameters

    @property
    def _kind(self) -> str:
        return "batched" if self._batched else "heuristic" if self._prices else "strategy"

    def _policy(self, name: str, written: Any) -> Strategy:
        """A parameter's strategy. The cheater's view is kept from plug-ins, and its play from honest strategies."""
        try:
            policy = resolve(written)
        except InputError as error:
            raise InputError(
                f"parameter {name!r} of {self.name} has text for its default, so it names a strategy for roll-outs: "
                f"{error}\nFor any other choice, make it a number or a switch."
            ) from None
        if policy._cheats:
            raise InputError(f"{policy.name} {CHEATS}, so it cannot play in {self.name}'s roll-outs; use search")
        if self._cheats and not all(each._builtin for each in policy._family()):
            raise InputError(f"{self.name} {CHEATS}, so only built-in strategies may play in its roll-outs")
        return policy

    def _policies(self) -> dict[str, Strategy]:
        """The strategies among its parameters."""
        return {
            name: self._policy(name, value if name in self._chosen else self._brought.get(name, value))
            for name, value in self._settings.items()
            if self._parameters[name].kind is str
        }

    def _family(self, depth: int = 0) -> list[Strategy]:
        """Itself, and all that play in its roll-outs, however deep."""
        if depth > 4:
            raise InputError(f"roll-outs nest more than 4 deep in {self.name}; does it name itself as a parameter?")
        return [self, *(each for policy in self._policies().values() for each in policy._family(depth + 1))]


class _BuiltIn:
    """A built-in's function, pickled by name. Its module has only the Strategy under that name."""

    def __init__(self, function: Function) -> None:
        self._place = function.__module__, function.__name__

    def __reduce__(self) -> tuple[Any, ...]:
        return _built_in_function, self._place


def _built_in(module: str, name: str) -> Strategy:
    return getattr(importlib.import_module(module), name)


def _built_in_function(module: str, name: str) -> Function:
    return _built_in(module, name)._function


def resolve(written: object) -> Strategy:
    """A Strategy from itself, `name` or `name:param=value,param=(other:param=value)`."""
    if isinstance(written, Strategy):
        return written
    if not isinstance(written, str) or len(written) > 1000 or written.count("(") > 20:
        raise InputError(f"{brief(written)} is not a strategy; give a name, or decorate it with @impar_sim.strategy")
    name, values = name_and_values(written)
    return registry.find(name).with_params(**values)


def get_strategy(name: str) -> Strategy:
    """The strategy that is written `name` or `name:param=value`, to give parameters or to call from your own."""
    return resolve(name)


def _read_only(array: np.ndarray) -> np.ndarray:
    """A view, which shows any later change to the array."""
    view = np.asarray(array).view()
    view.flags.writeable = False
    return view


def _written(value: Any) -> str:
    if isinstance(value, Strategy):
        return f"({value})" if value._changed else str(value)
    if isinstance(value, Array):
        return f"({value})" if re.search("[,;]", str(value)) else str(value)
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
