"""The decorators for compiled code, defined once.

Whatever they wrap also runs as plain Python, so that interpreted code and compiled code share one source.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numba
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, overload, register_jitable, register_model

from impar_sim.native.numba_pipeline import UnitCompiler

F = TypeVar("F", bound=Callable[..., Any])

OPTIONS = {
    "pipeline_class": UnitCompiler,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
    "forceinline": False,  # unset, it is inherited from the caller
}
INLINED = {**OPTIONS, "forceinline": True}


class Definition(NamedTuple):
    """One meaning that `define` gave a function."""

    arity: int
    signature_for: Callable[..., Any]
    emit: Callable[..., Any]


class RegisterType(types.Type):
    """A Numba type whose value is one LLVM value, which only primitives understand."""

    def __init__(self, name: str, llvm: Any) -> None:
        super().__init__(name)
        self.llvm = llvm

    def __init_subclass__(cls) -> None:
        register_model(cls)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.llvm))


# What has been told to Numba is kept here too, for a compiler that does not go through Numba.
DEFINED: dict[Any, list[Definition]] = {}
COMPILED_FORMS: dict[Any, Callable[..., Any]] = {}
_real_calls: set[Callable[..., Any]] = set()


def dispatcher(function: Callable[..., Any], inline: bool = False) -> Any:
    """Numba's object for a function that is made at run time, to be linked or called from compiled code."""
    return numba.njit(**(INLINED if inline else OPTIONS))(function)


def is_inlined(function: Callable[..., Any]) -> bool:
    """Whether a function is to be inlined. That is so unless it is marked `compiled`, which leaves that to LLVM."""
    return function not in _real_calls


def compiled(function: F) -> F:
    """Make a function callable from compiled code."""
    _real_calls.add(function)
    return register_jitable(**OPTIONS)(function)


def inlined(function: F) -> F:
    """Like `compiled`, for a function so small or so hot that it must never be a real call."""
    return register_jitable(**INLINED)(function)


def compiled_form(function: Callable[..., Any]) -> Callable[[F], F]:
    """Give a function another body when compiled. It decorates a function from argument types to that body."""

    def register(choose: F) -> F:
        COMPILED_FORMS[function] = choose
        return overload(function, jit_options=INLINED, strict=False)(choose)

    return register


def define(key: Any, arity: int, result: Callable[..., Any], emit: Callable[..., Any], *accepts: Any) -> None:
    """Give `key` a meaning in compiled code, straight in LLVM, which compiles far faster than Python does.

    `result(*argument_types)` is the signature, or None if it does not apply. `emit` is Numba's lowering function.
    `accepts` has the class of each argument's type, if `key` has other meanings too.
    """

    class Template(AbstractTemplate):
        def generic(self, args: Any, kws: Any) -> Any:
            return result(*args) if len(args) == arity and not kws else None

    DEFINED.setdefault(key, []).append(Definition(arity, result, emit))
    Template.key = key
    infer_global(key, types.Function(Template))
    lower_builtin(key, *(accepts or [types.Any] * arity))(emit)


def emit_call(context: Any, builder: Any, function: Any, kinds: Any, values: Any) -> Any:
    """Emit a call of a function that is `compiled`, from within a lowering function."""
    callee = context.typing_context.resolve_value_type(function)
    signature = callee.get_call_type(context.typing_context, tuple(kinds), {})
    return context.get_function(callee, signature)(builder, values)


def is_whole(kind: Any) -> bool:
    """Whether a Numba type is that of a whole number or a boolean."""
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


@primitive(lambda builder, number: number)
def whole(number: int) -> int:
    """Any kind of integer as a plain one. A float, which compiled code would round, is refused."""
    return operator.index(number)
