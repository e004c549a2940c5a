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
    """`kind` is bool, int or float; str for a strategy that plays in roll-outs; or an array's dtype and dimensions."""

    name: str
    kind: Any
    default: Any
    low: float = -1e300
    high: float = 1e300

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
            text = "" if type(value) is float else str(getattr(value, "text", value)).strip()
            if re.fullmatch(r"[+-]?[1-9]\d{0,2}\.\d{3}", text):
                raise InputError(f"{what} is ambiguous, as its point may mark thousands; write only digits")
            if not _has_no_fraction(value):
                fix = f"; to allow fractions, write its default as {self.default}.0" if self.high > _LARGEST else ""
                raise InputError(f"{what} must be a whole number; got {brief(value)}{fix}")
            return whole_number(what, value, int(max(self.low, -_LARGEST)), int(min(self.high, _LARGEST)))
        return value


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


def _has_no_fraction(value: Any) -> bool:
    """False only for a number with a fraction, which deserves its own message."""
    try:
        return float(value).is_integer()
    except (TypeError, ValueError, OverflowError):
        return True


def parameters_of(function: Callable[..., Any], leading: tuple[str, ...], bounds: Bounds) -> dict[str, Parameter]:
    """The parameters that follow the `leading` arguments."""
    name = function.__name__
    arguments = list(signature_of(function).parameters.values())
    starred = any(argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD) for argument in arguments)
    if starred or len(arguments) < len(leading):
        raise InputError(f"write `def {name}({', '.join(leading)})`, then any parameters by name, with defaults")
    found = {}
    for argument in arguments[len(leading) :]:
        default, kind = argument.default, _kind(argument)
        if kind is None:
            hint = "; a function that prices a move needs @impar_sim.heuristic" if argument.name == "move" else ""
            if isinstance(default, list | tuple | dict):
                hint = f"; for a {type(default).__name__}, use np.array or a constant at the top of the file"
            raise InputError(
                f"parameter {argument.name!r} of {name} needs a default: a number, switch, array or strategy{hint}"
            )
        if kind is Array:
            with located(f"parameter {argument.name!r} of {name}"):
                default = default if isinstance(default, Array) else Array(default)
            kind = default.values.dtype, default.values.ndim
        elif kind is not str:
            default = kind(default)
        found[argument.name] = Parameter(argument.name, kind, default, *bounds.get(argument.name, ()))
    for key in bounds.keys() - found.keys():
        raise unknown(f"parameter of {name} in bounds:", key, found)
    return found


def _kind(argument: inspect.Parameter) -> Any:
    default = argument.default
    if isinstance(default, np.ndarray | Array):
        return Array
    if isinstance(default, bool):
        return bool
    if isinstance(default, numbers.Real):
        return int if isinstance(default, numbers.Integral) and argument.annotation not in (float, "float") else float
    return str if isinstance(default, str) or hasattr(default, "with_params") else None
