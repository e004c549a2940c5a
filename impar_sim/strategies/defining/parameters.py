"""A strategy's parameters, read from its function's signature."""

import inspect
import numbers
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from impar_sim.errors import InputError, brief, located, unknown
from impar_sim.inputs import real_number, switch, whole_number
from impar_sim.strategies.defining.arrays import Array
from impar_sim.strategies.inspecting.annotations import signature_of

Bounds = Mapping[str, tuple[float, float]]
_LARGEST = 2**62


@dataclass(frozen=True)
class Parameter:
    """One parameter of a strategy or a house rule.

    `kind` is bool, int or float; str for a strategy that plays in roll-outs; or an array's dtype and dimensions.
    """

    name: str
    kind: Any
    default: Any
    low: float = -1e300
    high: float = 1e300

    @property
    def names_a_strategy(self) -> bool:
        return self.kind is str

    def read(self, value: Any, owner: str) -> Any:
        """A value as typed, checked and made this parameter's kind."""
        what = f"parameter {self.name!r} of {owner}"
        if isinstance(self.default, Array):
            with located(what):
                return self.default.replaced_by(value)
        if self.kind is bool:
            return switch(what, value)
        if self.kind is float:
            return real_number(what, value, self.low, self.high)
        if self.kind is int:
            return self._read_whole(what, value)
        return value

    def _read_whole(self, what: str, value: Any) -> int:
        typed = "" if type(value) is float else str(getattr(value, "text", value)).strip()
        if re.fullmatch(r"[+-]?[1-9]\d{0,2}\.\d{3}", typed):
            raise InputError(f"{what} is ambiguous, as its point may mark thousands; write only digits")
        if _has_fraction(value):
            fix = f"; to allow fractions, write its default as {self.default}.0" if self.high > _LARGEST else ""
            raise InputError(f"{what} must be a whole number; got {brief(value)}{fix}")
        return whole_number(what, value, int(max(self.low, -_LARGEST)), int(min(self.high, _LARGEST)))


def default_arrays(function: Callable[..., Any]) -> dict[str, np.ndarray]:
    """The author's own arrays among a function's defaults, which they may change in place at any time."""
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    defaults = dict(zip(reversed(names), reversed(function.__defaults__ or ()), strict=False))
    defaults |= function.__kwdefaults__ or {}
    return {name: each for name, each in defaults.items() if isinstance(each, np.ndarray)}


def refreshed(parameters: dict[str, Parameter], function: Callable[..., Any]) -> dict[str, Parameter]:
    """The parameters with a new copy of each default array that has changed, or the very same if none has."""
    changed = {}
    for name, array in default_arrays(function).items():
        if name in parameters and not _is_copy_of(parameters[name].default.values, array):
            default = Array(array)
            changed[name] = replace(parameters[name], default=default, kind=(default.values.dtype, array.ndim))
    return parameters | changed if changed else parameters


def _is_copy_of(copy: np.ndarray, array: np.ndarray) -> bool:
    return copy.shape == array.shape and copy.tobytes() == array.astype(copy.dtype, copy=False).tobytes()


def _has_fraction(value: Any) -> bool:
    """Whether it is a number, but not a whole one."""
    try:
        return not float(value).is_integer()
    except (TypeError, ValueError, OverflowError):
        return False


def parameters_of(function: Callable[..., Any], leading: tuple[str, ...], bounds: Bounds) -> dict[str, Parameter]:
    """A function's parameters by name. They follow its `leading` arguments, such as the view."""
    name = function.__name__
    arguments = list(signature_of(function).parameters.values())
    starred = any(argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD) for argument in arguments)
    if starred or len(arguments) < len(leading):
        raise InputError(f"write `def {name}({', '.join(leading)})`, then any parameters by name, with defaults")
    found = {each.name: _parameter_from(each, name, bounds) for each in arguments[len(leading) :]}
    if strays := [key for key in bounds if key not in found]:
        raise unknown(f"parameter of {name} in bounds:", strays[0], found)
    return found


def _parameter_from(argument: inspect.Parameter, owner: str, bounds: Bounds) -> Parameter:
    """The parameter that an argument stands for. Its default decides its kind."""
    what = f"parameter {argument.name!r} of {owner}"
    default = argument.default
    kind: Any
    if isinstance(default, np.ndarray | Array):
        with located(what):
            default = default if isinstance(default, Array) else Array(default)
        kind = default.values.dtype, default.values.ndim
    elif isinstance(default, bool):
        kind = bool
    elif isinstance(default, numbers.Real):
        is_whole = isinstance(default, numbers.Integral) and argument.annotation not in (float, "float")
        kind = int if is_whole else float
        default = kind(default)
    elif isinstance(default, str) or hasattr(default, "with_params"):
        kind = str
    else:
        raise InputError(f"{what} needs a default: a number, switch, array or strategy{_hint_for(argument)}")
    return Parameter(argument.name, kind, default, *bounds.get(argument.name, ()))


def _hint_for(argument: inspect.Parameter) -> str:
    """What to add to the error for an argument that cannot be a parameter."""
    if isinstance(argument.default, list | tuple | dict):
        return f"; for a {type(argument.default).__name__}, use np.array or a constant at the top of the file"
    if argument.name == "move":
        return "; a function that prices a move needs @impar_sim.heuristic"
    return ""
