"""All that a strategy is made of: its function, and every helper and constant that the function reaches."""

import contextlib
import functools
import hashlib
import pickle
import site
import sys
import sysconfig
import types
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numba.core.typing.templates import builtin_registry

from impar_sim.strategies.definition import Strategy

_LIBRARIES = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages(), "<frozen")


def codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from codes_in(constant)


def names_in(function: Callable[..., Any]) -> list[str]:
    """The globals and attributes that a function mentions."""
    return sorted({name for code in codes_in(function.__code__) for name in code.co_names})


def cells_of(function: Callable[..., Any]) -> list[Any]:
    return [cell.cell_contents for cell in function.__closure__ or ()]


def overloads_of(function: Callable[..., Any]) -> list[Callable[..., Any]]:
    """The compiled forms that the author gave a function with Numba's `overload`."""
    templates = [each for key, kind in builtin_registry.globals if key is function for each in kind.templates]
    return [template._overload_func for template in templates if hasattr(template, "_overload_func")]


class Sources:
    """Walks a function's references. `digest` changes whenever its behaviour could, but not with its comments."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.files: set[str] = set()
        self.modules: set[str] = set()
        self.names: set[str] = set()
        self._package = function.__module__.partition(".")[0]
        self._seen: dict[int, tuple[int, Any]] = {}
        self.digest = hashlib.sha256(repr(self._describe(function, [])).encode()).hexdigest()

    def is_own(self, thing: Any) -> bool:
        """Whether a function, class or module is the author's, and not the engine's or an installed library's."""
        is_module = isinstance(thing, types.ModuleType)
        name = (thing.__name__ if is_module else thing.__module__) or ""
        if name.partition(".")[0] == "impar_sim":
            return name.startswith("impar_sim.strategies.")
        if name.partition(".")[0] in (self._package, "__main__"):
            return True
        if isinstance(thing, types.FunctionType):
            return not thing.__code__.co_filename.startswith(_LIBRARIES)
        if name in sys.builtin_module_names:
            return False
        file = vars(thing if is_module else sys.modules.get(name, thing)).get("__file__")
        return not (file or "").startswith(_LIBRARIES)

    def _describe(self, value: Any, names: list[str]) -> Any:
        """`names` are the attributes worth following if the value is a module."""
        if value is None or isinstance(value, bool | int | float | complex | str | bytes | np.generic):
            return repr(value)
        if isinstance(value, np.ndarray) and value.dtype != object:
            return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        if isinstance(value, tuple):
            return [getattr(value, "_fields", ()), *(self._describe(item, names) for item in value)]
        if isinstance(value, set | frozenset):
            return sorted(repr(self._describe(item, names)) for item in value)
        if isinstance(value, types.ModuleType):
            return self._describe_module(value, names)
        if id(value) in self._seen:
            return self._seen[id(value)][0]
        self._seen[id(value)] = len(self._seen), value
        return self._describe_object(value, names)

    def _describe_module(self, module: types.ModuleType, names: list[str]) -> Any:
        if not self.is_own(module):
            return module.__name__
        self.modules.add(module.__name__)
        used = [name for name in names if name in vars(module)]
        return [(name, self._describe(vars(module)[name], [n for n in names if n != name])) for name in used]

    def _describe_object(self, value: Any, names: list[str]) -> Any:
        if isinstance(value, list | dict):
            return self._describe(tuple(value.items() if isinstance(value, dict) else value), names)
        if isinstance(value, Strategy):
            return self._describe((value._function, value._prices, value._chosen), names)
        if isinstance(value, functools.partial):
            return self._describe((value.func, value.args, value.keywords), names)
        if isinstance(value, types.FunctionType | type):
            if not self.is_own(value):
                return value.__module__, value.__qualname__
            self.modules.add(value.__module__)
            if isinstance(value, types.FunctionType):
                return self._describe_function(value), self._describe(tuple(overloads_of(value)), [])
            members = {name: item for name, item in vars(value).items() if name[0] != "_" or callable(item)}
            return self._describe((value.__bases__, members), names)
        for wrapped in ("py_func", "__wrapped__", "__func__", "fget"):
            if callable(getattr(value, wrapped, None)):
                return self._describe(getattr(value, wrapped), names)
        if self.is_own(type(value)) and hasattr(value, "__dict__"):
            return self._describe((type(value), vars(value)), names)
        with contextlib.suppress(Exception):  # what cannot be pickled, such as an open file, is known by type alone
            return hashlib.sha256(pickle.dumps(value, 4)).hexdigest()
        return type(value).__qualname__

    def _describe_function(self, function: types.FunctionType) -> Any:
        names = names_in(function)
        self.files.add(function.__code__.co_filename)
        self.names.update(names)
        codes = [
            (
                code.co_code,
                code.co_exceptiontable,
                code.co_names,
                code.co_varnames[: code.co_argcount + code.co_kwonlyargcount],
                [
                    self._describe(None if isinstance(item, str) and item == function.__doc__ else item, [])
                    for item in code.co_consts
                    if not isinstance(item, types.CodeType)
                ],
            )
            for code in codes_in(function.__code__)
        ]
        used = tuple(function.__globals__[name] for name in names if name in function.__globals__)
        return codes, self._describe((used, cells_of(function), function.__defaults__, function.__kwdefaults__), names)
