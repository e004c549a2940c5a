"""The decorators for compiled code, defined once.

Whatever they wrap also runs as plain Python, which is how interpreted strategies get the very same view.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# Only the outermost function is ever called from outside, and each wrapper costs compile time.
NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": False}  # unset, it is inherited
INLINED = {**OPTIONS, "forceinline": True}


def compiled(function: F) -> F:
    """Make a function callable from compiled code."""
    return register_jitable(**OPTIONS)(function)


def inlined(function: F) -> F:
    """Like `compiled`, for a function so small or so hot that it must never be a real call."""
    return register_jitable(**INLINED)(function)


def define(key: Any, arity: int, result: Callable[..., Any], emit: Callable[..., Any], *accepts: Any) -> None:
    """Give `key` a meaning in compiled code, straight in LLVM, which compiles far faster than Python does.

    `result(*argument_types)` is the signature, or None if it does not apply. `emit` is Numba's lowering function.
    """

    class Template(AbstractTemplate):
        def generic(self, args: Any, kws: Any) -> Any:
            return result(*args) if len(args) == arity and not kws else None

    Template.key = key
    infer_global(key, types.Function(Template))
    lower_builtin(key, *(accepts or [types.Any] * arity))(emit)


def is_whole(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


def primitive(emit: Callable[..., Any], returns: Any = types.int64) -> Callable[[F], F]:
    """Pair a Python function of integers with `emit(builder, *int64_values)`, its twin in LLVM."""

    def register(function: F) -> F:
        def result(*args: Any) -> Any:
            return returns(*[types.int64] * len(args)) if all(map(is_whole, args)) else None

        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            value = emit(builder, *args)
            return context.get_dummy_value() if returns == types.none else value

        define(function, function.__code__.co_argcount, result, lower)
        return function

    return register


@primitive(lambda builder: builder.function.attributes.add("noinline"), types.none)
def never_inline() -> None:
    """Keep the calling function a real call. Copies of a large one cost compile time and instruction cache."""
