"""Reading the objects that an author made with Numba's own decorators. None of this imports Numba, which is slow."""

import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any


def overloads_of(function: Callable[..., Any]) -> tuple[Callable[..., Any], ...]:
    """The compiled forms that the author gave a function with Numba's `overload`."""
    if "numba" not in sys.modules:
        return ()
    from numba.core.typing.templates import builtin_registry

    templates = [each for key, kind in builtin_registry.globals if key is function for each in kind.templates]
    overloads = [each._overload_func for each in templates if hasattr(each, "_overload_func")]
    return tuple(each for each in overloads if "register_jitable" not in each.__qualname__)


def is_jitted(value: Any) -> bool:
    """Whether it is an @njit function."""
    return hasattr(type(value), "disable_compile") and hasattr(value, "py_func")


def fixed_types(jitted: Any) -> tuple[list[Any], dict[str, Any]]:
    """The signatures that an @njit function was given, and the types of its variables."""
    signatures = [] if jitted._can_compile else list(jitted.nopython_signatures)
    return signatures, dict(jitted.locals)


def jitclass_parts(value: Any) -> tuple[str, tuple[Any, ...]] | None:
    """The fields and the methods of a @jitclass, or None for any other class."""
    made: Any = getattr(value, "class_type", None)
    if not hasattr(made, "jit_methods"):
        return None
    return str(made.struct), (made.jit_methods, made.jit_props, made.jit_static_methods)


def is_intrinsic(value: Any) -> bool:
    """Whether it is an @intrinsic, which unlike a @cfunc or a @vectorize holds no code that is already compiled."""
    return hasattr(value, "_defn")


def source_of(value: Any) -> Any:
    """The Python function in another of Numba's objects, or failing that the name of its type."""
    inner = getattr(value, "_defn", None) or getattr(value, "_pyfunc", None) or getattr(value, "__wrapped__", None)
    return inner or str(getattr(value, "_numba_type_", value)).partition("#")[0]


def python_behind(value: Any) -> Any:
    """The function in an @njit that has no types of its own, or None for anything else."""
    return value.py_func if is_jitted(value) and fixed_types(value) == ([], {}) else None


def forget_code(jitted: Any) -> None:
    """Have an @njit compile anew when Python next calls it, and not from Numba's cache, which misses many edits."""
    jitted._cache.disable()
    jitted._reset_overloads()


def is_numbas(value: Any) -> bool:
    """Whether only Numba can compile a call of it."""
    made_by_numba = type(value).__module__.startswith(("numba.", "ctypes")) or jitclass_parts(value) is not None
    return made_by_numba or (isinstance(value, FunctionType) and bool(overloads_of(value)))
