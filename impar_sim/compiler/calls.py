"""Deciding what a call means: a built-in, a rewrite from the library, a class, Python to compile, or Numba's work."""

import contextlib
import enum
import functools
import inspect
import types
import typing
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from impar_sim.compiler import cached_functions as caches
from impar_sim.compiler import heap, numba_calls
from impar_sim.compiler.attributes import MISSING, describe_foreign, member_of
from impar_sim.compiler.builtins import BUILTINS, builtin
from impar_sim.compiler.constants import Bound, constant, is_authors_class, is_plain
from impar_sim.compiler.emitter import Emitter, Function, Role
from impar_sim.compiler.functions import Unsuited, bind, call_function, is_spread, unpack, with_cells
from impar_sim.compiler.generators import new_generator
from impar_sim.compiler.hoisting import SHARED
from impar_sim.compiler.kinds import TEXT, UNKNOWN, Object, Obstacle, is_number, is_symbol
from impar_sim.compiler.library import functional, intrinsics
from impar_sim.compiler.library.rewriting import REWRITES, is_library
from impar_sim.compiler.numba_objects import afresh, is_numbas, python_behind
from impar_sim.compiler.numbers import cast
from impar_sim.compiler.operators import call_special, folded
from impar_sim.compiler.values import UNKNOWN_VALUE, Value, generalised, is_known, python_of, record, static
from impar_sim.native import value_classes as engine
from impar_sim.native.jit import COMPILED_FORMS, DEFINED

Keywords = dict[str, Value]
# What these give for constants is worked out when compiling.
_PURE = {str, repr, format, ord, chr, min, max, round, pow, divmod, issubclass, np.dtype, np.result_type}
_METHOD_OF_A_CLASS = (types.MethodDescriptorType, types.WrapperDescriptorType)


def call(emitter: Emitter, callee: Value, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """An obstacle is noted, and gives a value that is unknown."""

    def of_member(callee: Value) -> Value:
        if callee.is_static:
            return _call_object(emitter, callee.constant, arguments, keywords)
        if callee.kind.cls is Bound:
            return _call_object(emitter, callee.kind.names[0], [*callee.fields, *arguments], keywords)
        if isinstance(function := callee.kind.cls, Function):
            defaults, _, _, cells = callee.fields
            return _call_python(emitter, function, arguments, keywords, defaults.fields, {}, cells.fields)
        method = member_of(callee.kind, "__call__")
        if method is MISSING:
            return call_special(emitter, "call", callee)
        return call(emitter, static(method), [callee, *arguments], keywords)

    def guarded(callee: Value) -> Value:
        try:
            return of_member(callee)
        except Obstacle as obstacle:
            emitter.builder.position_at_end(emitter.block())  # what follows is never run
            return emitter.refuse(obstacle.args[0])

    return emitter.split([callee], guarded)


def _call_python(
    emitter: Emitter,
    function: Function,
    arguments: Sequence[Value],
    keywords: Keywords,
    defaults: Sequence[Value],
    keyword_defaults: Keywords,
    cells: Sequence[Value] = (),
) -> Value:
    code = function.code
    if code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        raise Obstacle("async code cannot be compiled; use plain functions")
    named = dict(zip(reversed(code.co_varnames[: code.co_argcount]), reversed(defaults), strict=False))
    variables = with_cells(function, bind(emitter, function, arguments, keywords, named | keyword_defaults), cells)
    return (new_generator if code.co_flags & inspect.CO_GENERATOR else call_function)(emitter, function, variables)


def _call_object(emitter: Emitter, callee: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    unit, given = emitter.unit, [*arguments, *keywords.values()]
    key = callee if isinstance(callee, Hashable) else None
    role = _role_of(emitter, callee) if isinstance(callee, types.FunctionType) else None
    is_supported = key in BUILTINS or key in REWRITES or role or isinstance(callee, type) or is_numbas(callee)
    if is_supported and role is not Role.AUTHOR and any(each.kind is UNKNOWN for each in given):
        return UNKNOWN_VALUE
    if _is_pure(callee, key) and all(is_known(each) or is_symbol(each.kind) for each in given):
        return emitter.split(given, functools.partial(_fold, emitter, callee, list(keywords)))
    if key in BUILTINS:
        return _call_builtin(emitter, callee, arguments, keywords)
    if key in REWRITES:
        return _call_rewrite(emitter, callee, arguments, keywords)
    if typing.get_origin(callee):  # as in `deque[int]()`
        return _call_object(emitter, typing.get_origin(callee), arguments, keywords)
    if isinstance(callee, type):
        return _construct(emitter, callee, arguments, keywords)
    if key in DEFINED:
        return emitter.split(arguments, lambda *each: numba_calls.call_defined(emitter, callee, each))
    if key in COMPILED_FORMS:
        return _call_object(emitter, COMPILED_FORMS[key](*map(numba_calls.numba_type, arguments)), arguments, {})
    if hasattr(callee, "cache_info") and not hasattr(callee, "_compiled_as"):
        return caches.call_cached(emitter, callee.__wrapped__, arguments, keywords)
    if hasattr(callee, "_compiled_as"):
        return call(emitter, constant(unit, callee._compiled_as()), arguments, keywords)
    if python_behind(callee):
        return _call_jitted(emitter, callee, arguments, keywords)
    if is_numbas(callee):
        return numba_calls.call_numba(emitter, callee, arguments, keywords)
    if role:
        of = functools.partial(constant, unit)
        defaults = list(map(of, callee.__defaults__ or ()))
        named = {name: of(each) for name, each in (callee.__kwdefaults__ or {}).items()}
        return _call_python(emitter, Function(callee.__code__, role, callee), arguments, keywords, defaults, named)
    return _call_method(emitter, callee, arguments, keywords)


def _role_of(emitter: Emitter, function: Any) -> Role | None:
    if is_library(function):
        return Role.LIBRARY
    is_generated = "__create_fn__" in function.__code__.co_qualname  # by `dataclass`
    is_ordering = function.__module__ == "functools" and "_from_" in function.__code__.co_name  # by `total_ordering`
    return Role.PACKAGE if is_generated or is_ordering else emitter.unit.host.role_of(function)


def _is_numpys(callee: Any) -> bool:
    return (getattr(callee, "__module__", None) or type(callee).__module__).startswith("numpy")


def _is_pure(callee: Any, key: Any) -> bool:
    owner = getattr(callee, "__self__", None)
    return key in _PURE or isinstance(owner, str) or getattr(owner, "__name__", "") == "math"


def _fold(emitter: Emitter, callee: Any, names: list[str], *values: Value) -> Value:
    known = list(map(python_of, values))
    if not all(is_plain(each) or isinstance(each, tuple) for each in known):
        raise Obstacle(describe_foreign(emitter, next(type(each) for each in known if not is_plain(each))))
    count = len(known) - len(names)
    return folded(emitter, callee, *known[:count], **dict(zip(names, known[count:], strict=True)))


def _call_builtin(emitter: Emitter, callee: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    emit = BUILTINS[callee]
    code = inspect.unwrap(emit).__code__
    too_many = len(arguments) >= code.co_argcount and not code.co_flags & inspect.CO_VARARGS
    if is_spread(arguments) or too_many or (keywords and not code.co_flags & inspect.CO_VARKEYWORDS):
        raise Obstacle(f"{callee.__name__} cannot be compiled with these arguments; see docs/python.md")
    return emit(emitter, *arguments, **keywords)


def _call_rewrite(emitter: Emitter, callee: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if not _is_numpys(callee):
        return _call_object(emitter, REWRITES[callee], arguments, keywords)

    def of_members(*values: Value) -> Value:
        try:
            return _call_object(emitter, REWRITES[callee], values, keywords)
        except Unsuited:
            raise Obstacle(f"{callee.__name__} cannot be compiled with these arguments; see docs/python.md") from None

    return emitter.split(arguments, of_members)


def _call_jitted(emitter: Emitter, callee: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """Python runs Numba's translation of an `njit` helper, whose arithmetic is not Python's, and so does compiled code.

    What cannot pass between the two, such as a list or the view, leaves only the helper's Python to compile.
    """
    unit, function = emitter.unit, python_behind(callee)

    def of_members(*values: Value) -> Value:
        given = values[: len(arguments)], dict(zip(keywords, values[len(arguments) :], strict=True))
        if all(map(numba_calls.can_pass, values)) and unit.host.role_of(function) is not Role.HOST:
            with contextlib.suppress(numba_calls.Untranslated):
                return numba_calls.call_numba(emitter, afresh(callee, unit.helpers), *given)
        return call(emitter, constant(unit, function), *given)

    return emitter.split([*arguments, *keywords.values()], of_members)


def _call_method(emitter: Emitter, callee: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    """Of a built-in class, such as `TABLE.get` or `list.append`."""
    owner = getattr(callee, "__self__", None)
    if isinstance(owner, str):
        return Value(TEXT) if callee.__name__ in ("join", "format") else call_special(emitter, "len", Value(TEXT))
    if isinstance(callee, _METHOD_OF_A_CLASS) and is_spread(arguments[:1]):
        return call(emitter, static(functional.method_of_first), [static(callee.__name__), *arguments], keywords)
    if isinstance(callee, _METHOD_OF_A_CLASS) and arguments:
        receiver, *arguments = arguments
    elif isinstance(owner, list | tuple | dict | set | frozenset | np.ndarray):
        receiver = constant(emitter.unit, owner)
    elif not callable(callee):
        emitter.fail("it raises TypeError", TypeError)
    else:
        raise Obstacle(describe_foreign(emitter, callee))
    return call(emitter, emitter.apply(getattr, receiver, static(callee.__name__)), arguments, keywords)


def _construct(emitter: Emitter, cls: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    unit = emitter.unit
    if issubclass(cls, BaseException):
        return record(cls, [each for each in arguments[:1] if each.is_static])
    if issubclass(cls, enum.Enum):
        return emitter.apply(functional.member_with, static(cls), *arguments)
    if typing.is_typeddict(cls):
        return _call_object(emitter, dict, arguments, keywords)
    if issubclass(cls, engine.ValueClass):
        return _value_class(emitter, cls, arguments)
    if issubclass(cls, tuple) and hasattr(cls, "_fields") and cls.__new__.__module__.startswith("namedtuple"):
        return _named_tuple(emitter, cls, arguments, keywords)
    if is_numbas(cls):
        raise Obstacle("a jitclass cannot be compiled with the strategy; a plain class can")
    if not is_library(cls) and not is_authors_class(unit, cls):
        foreign = next((base for base in cls.__mro__ if not unit.host.role_of(base)), cls)
        raise Obstacle(
            describe_foreign(emitter, cls)
            if foreign is cls
            else f"a subclass of {foreign.__name__} cannot be compiled; hold one in an attribute"
        )
    if "__new__" in {name for base in cls.__mro__[:-1] for name in vars(base)} and cls is not types.SimpleNamespace:
        raise Obstacle("a class with __new__ cannot be compiled; use __init__")
    if inspect.isabstract(cls):
        emitter.fail("it raises TypeError", TypeError)
    made = heap.new_object(emitter, emitter.site(cls, lambda: Object(cls, checked=not is_library(cls))))
    if cls is types.SimpleNamespace:
        for name, value in keywords.items():
            heap.set_field(emitter, made, name, value)
    elif call(emitter, static(cls.__init__), [made, *arguments], keywords).kind is UNKNOWN:
        return UNKNOWN_VALUE
    return made


def _value_class(emitter: Emitter, cls: Any, arguments: Sequence[Value]) -> Value:
    if not is_library(cls):  # the engine's, whose numbers are all words
        whole = [cast(emitter, each, int) if is_number(each.kind) else each for each in arguments]
        arguments = [generalised(emitter.builder, each) for each in whole]
    return record(cls, arguments, cls._fields)


def _named_tuple(emitter: Emitter, cls: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if is_spread(arguments):
        arguments = [*arguments[:-1], *unpack(emitter, arguments[-1].fields[0], len(cls._fields) - len(arguments) + 1)]
    new = Function(cls.__new__.__code__, Role.PACKAGE, cls.__new__)
    defaults = dict(zip(reversed(cls._fields), reversed(cls.__new__.__defaults__ or ()), strict=False))
    named = {name: constant(emitter.unit, each) for name, each in defaults.items()}
    _, *fields = bind(emitter, new, [static(cls), *arguments], keywords, named).values()
    return record(cls, fields, cls._fields)


@builtin(intrinsics.new_shared)
def _new_shared(emitter: Emitter) -> Value:
    return heap.new_object(emitter, emitter.site("shared", lambda: Object(object, checked=True)))


@builtin(intrinsics.sharing)
def _sharing(emitter: Emitter, shared: Value, heuristic: Value, *arguments: Value) -> Value:
    function = Function(heuristic.constant.__code__, Role.AUTHOR, heuristic.constant)
    if function.code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE):
        return call(emitter, heuristic, arguments, {})
    return call_function(emitter, function, bind(emitter, function, arguments, {}, {}) | {SHARED: shared})
