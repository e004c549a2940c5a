"""Pickling strategies for processes that have never seen their author's files."""

import enum
import functools
import io
import marshal
import pickle
import sys
import threading
import types
import typing
from collections.abc import Callable
from typing import Any

from impar_sim.strategies.inspecting.annotations import settle_annotations
from impar_sim.strategies.inspecting.contents import CACHED, attributes_of
from impar_sim.strategies.inspecting.ownership import NEIGHBOURS, file_of, is_own

_LEFT_BEHIND = ("__builtins__", "__loader__", "__spec__")
_lock = threading.RLock()


def _is_authors(module: Any) -> bool:
    """Whether it is one of the author's own modules, which another process may be unable to import."""
    if not isinstance(module, types.ModuleType) or module.__name__.partition(".")[0] in ("impar_sim", "__main__"):
        return False
    return NEIGHBOURS in vars(module) or (file_of(module).endswith(".py") and is_own(module))


def _cached(function: Callable[..., Any], options: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**options)(function)


def _with_members(cls: Any, make: Any, arguments: Any, state: Any, *more: Any) -> tuple[Any, ...]:
    """cloudpickle's recipe for an enum, with its members' attributes added. cloudpickle keeps only their values."""
    attributes = {name: vars(member) for name, member in cls.__members__.items()}
    set_state = more[-1]
    return make, arguments, (set_state, state, attributes), None, None, _set_enum_state


def _set_enum_state(cls: Any, whole: tuple[Any, Any, dict[str, Any]]) -> None:
    set_state, state, attributes = whole
    set_state(cls, state)
    for name, member in cls.__members__.items():
        vars(member).update(attributes[name])


def by_value(thing: Any) -> bytes:
    """A pickle in which the author's own functions, classes and modules go whole, and libraries' by name."""
    import cloudpickle  # few runs need it

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            is_module = isinstance(value, types.ModuleType)
            if is_module and (_is_authors(value) or sys.modules.get(value.__name__) is not value):
                kept = {name: each for name, each in vars(value).items() if name not in _LEFT_BEHIND}
                return types.ModuleType, (value.__name__,), kept
            if isinstance(value, types.CodeType):  # cloudpickle would drop the file's name, which errors quote
                return marshal.loads, (marshal.dumps(value),)
            if hasattr(type(value), "_plain_state"):
                return object.__new__, (type(value),), value._plain_state()
            if type(value) is CACHED and is_own(value.__wrapped__):  # pickle would look for it by name
                return _cached, (value.__wrapped__, value.cache_parameters()), attributes_of(value)
            if type(value) is functools.cached_property:  # in Python 3.11 it holds a lock
                return functools.cached_property, (value.func,), {"attrname": value.attrname}
            if type(value) is typing.ForwardRef:  # from Python 3.14 on it holds the whole body of its class
                return typing.ForwardRef, (value.__forward_arg__,)
            if isinstance(value, types.FunctionType):
                settle_annotations(value)
            reduced = super().reducer_override(value)
            if isinstance(value, enum.EnumType) and reduced is not NotImplemented:
                return _with_members(value, *reduced)
            return reduced

    with _lock:
        registered = cloudpickle.list_registry_pickle_by_value()
        own = [
            module
            for name, module in list(sys.modules.items())
            if _is_authors(module) and module.__name__ == name and name not in registered
        ]
        try:
            for module in own:
                cloudpickle.register_pickle_by_value(module)
            file = io.BytesIO()
            Pickler(file, pickle.HIGHEST_PROTOCOL).dump(thing)
            return file.getvalue()
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)
