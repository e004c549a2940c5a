"""What strategies and house rules share: a user's function, under a name, with values for its parameters."""

from __future__ import annotations

import inspect
import os
import pickle
import re
from collections.abc import Callable, Iterable
from typing import Any, Self

from impar_sim.errors import InputError, brief, unknown
from impar_sim.inputs import assignments, fold, split_list
from impar_sim.strategies.defining.parameters import Parameter, default_arrays, refreshed
from impar_sim.strategies.inspecting.ownership import NEIGHBOURS, is_own, module_name
from impar_sim.strategies.inspecting.pickling import by_value

Function = Callable[..., Any]


class Parameterised:
    _noun = "strategy"
    _parameters: dict[str, Parameter]

    def _define(self, function: Function, name: str | None) -> None:
        function = getattr(function, "py_func", function)
        if not inspect.isfunction(function):
            raise InputError(f"a {self._noun} must be a plain function; got {brief(function)}")
        self.name: str = function.__name__ if name is None else name
        if not isinstance(self.name, str) or not re.fullmatch(r"\w[\w-]{0,99}", self.name):
            raise InputError(f"{brief(self.name)} cannot name a {self._noun}; pass name= with letters, digits, _ and -")
        self.__doc__ = inspect.getdoc(function) or ""
        self._function: Function = function
        self._chosen: dict[str, Any] = {}

    @property
    def _settings(self) -> dict[str, Any]:
        """Every parameter's value as it stands now, with each array as an Array."""
        self._parameters = refreshed(self._parameters, self._function)
        return {name: self._chosen.get(name, parameter.default) for name, parameter in self._parameters.items()}

    @property
    def _changed(self) -> dict[str, Any]:
        """The values that differ from the defaults."""
        return {
            name: value
            for name, value in self._settings.items()
            if name in self._chosen and value != self._parameters[name].default
        }

    def with_params(self, **values: Any) -> Self:
        """The same with other values for some parameters. Nothing is compiled again."""
        chosen, names = dict(self._chosen), {fold(name): name for name in self._parameters}
        for given, value in values.items():
            name = given if given in self._parameters else names.get(fold(given))
            if name is None:
                raise unknown(f"parameter of {self.name}:", given, self._parameters)
            chosen[name] = self._read(name, value)
            # An array that equals its default is kept all the same, since the default may yet change.
            if chosen[name] == self._parameters[name].default and name not in default_arrays(self._function):
                del chosen[name]
        return self._but(_chosen=chosen)

    def _read(self, name: str, value: Any) -> Any:
        return self._parameters[name].read(value, self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (by_value(self),)

    def __copy__(self) -> Self:
        return self._but()

    def __deepcopy__(self, memo: object) -> Self:
        return self._but()

    @property
    def _builtin(self) -> bool:
        return module_name(self._function).startswith("impar_sim.")

    @property
    def _plugin(self) -> str:
        """The plug-in that brought it, if one did."""
        return getattr(self._function.__globals__.get(NEIGHBOURS), "plugin", "")

    @property
    def _file(self) -> str:
        """What to give `--plugin`, so that a command finds it. It is "" if there is no need, or no such file."""
        file = self._function.__code__.co_filename
        is_imported = is_own(self._function) and not self._builtin and os.path.isfile(file)
        return self._plugin or (file if is_imported and module_name(self._function) != "__main__" else "")

    @property
    def _origin(self) -> str:
        return self._function.__code__.co_filename if self._plugin else module_name(self._function)

    def _but(self, **changes: Any) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self), **changes)
        for cached in ("_caller", "_prepared"):
            vars(other).pop(cached, None)
        return other


def name_and_values(written: str) -> tuple[str, dict[str, str]]:
    """Of `name` or `name:param=value,param=(other:param=value)`."""
    name, colon, rest = written.partition(":")
    items = split_list(re.sub(r"(?<==)(\s*[+-]?\d+),(\d+\s*)(?=,|$)", r"(\1,\2)", rest))  # a comma within a number
    values = assignments("parameter", items) if colon else {}
    return name, {key: re.sub(r"^\((.*)\)$", r"\1", value) for key, value in values.items()}


def plugin_flags(defined: Iterable[Parameterised]) -> list[str]:
    """The words with which a command finds them all."""
    return [word for file in sorted({each._file for each in defined} - {""}) for word in ("--plugin", file)]
