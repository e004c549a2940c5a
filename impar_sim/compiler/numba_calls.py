"""Calling the helpers that an author gave to Numba. Only a program that has one imports this, and with it Numba."""

import contextlib
from collections.abc import Iterator, Sequence
from types import FunctionType
from typing import Any

import numba
from numba import types
from numba.core import config

from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.kinds import (
    I1,
    Obstacle,
    addresses_in,
    is_number,
    is_tuple,
)
from impar_sim.compiler.library.arrays import Array
from impar_sim.compiler.numba_objects import python_behind
from impar_sim.compiler.numba_values import from_numba, numba_type, to_numba
from impar_sim.compiler.values import Value, is_known, python_of

_OPTIONS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "boundscheck": True}


class Untranslated(Obstacle):
    """Numba cannot compile the call, or it gives something that only Python can take. Nothing has been emitted."""


def can_pass(value: Value) -> bool:
    """Whether a helper can be given a value: a number, an array or a tuple of those."""
    if is_tuple(value.kind):
        return all(map(can_pass, value.fields))
    return is_number(value.kind) or value.kind.cls is Array


def _can_take(kind: Any) -> bool:
    """Whether a helper's result of this Numba type can come back."""
    if isinstance(kind, types.BaseTuple):
        return all(map(_can_take, kind))
    if isinstance(kind, types.Array):
        return kind.ndim > 0 and _can_take(kind.dtype)
    is_numeric = isinstance(kind, types.Integer | types.Float | types.Boolean)
    return is_numeric or kind == types.none


@contextlib.contextmanager
def _own_settings() -> Iterator[None]:
    """Overrule the settings of Numba's that would leave a helper uncompiled or unchecked."""
    config.reload_config()
    before = config.DISABLE_JIT, config.BOUNDSCHECK
    config.DISABLE_JIT = False
    config.BOUNDSCHECK = None
    try:
        yield
    finally:
        config.DISABLE_JIT, config.BOUNDSCHECK = before


@_own_settings()
def afresh(jitted: Any, copies: dict[Any, Any]) -> Any:
    """A copy of an @njit, and of those that it calls, that has compiled nothing yet and runs on one thread.

    The original may hold code from before an edit, which must not be filed under the fingerprint of today's.
    """
    if jitted not in copies:
        old = jitted.py_func
        namespace = dict(old.__globals__)
        function = FunctionType(old.__code__, namespace, old.__name__, old.__defaults__, old.__closure__)
        options = {name: each for name, each in jitted.targetoptions.items() if name in ("fastmath", "error_model")}
        copies[jitted] = numba.njit(boundscheck=True, **options)(function)
        namespace |= {name: afresh(each, copies) for name, each in namespace.items() if python_behind(each)}
    return copies[jitted]


def call_numba(emitter: Emitter, function: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    """Emit a call of an author's helper, which Numba compiles by itself."""
    names = [None] * len(arguments) + list(keywords)
    return emitter.split(
        [*arguments, *keywords.values()],
        lambda *values: _call_numba(emitter, function, list(zip(names, values, strict=True))),
    )


def _call_numba(emitter: Emitter, function: Any, given: list[tuple[str | None, Value]]) -> Value:
    unit = emitter.unit
    builder = emitter.builder
    variable = [value for _, value in given if not is_known(value)]
    kinds = tuple(map(numba_type, variable))
    key = id(function), tuple((name, value.kind) for name, value in given)
    if key not in unit.dispatchers:
        unit.dispatchers[key] = _compiled(function, given, kinds)
    compiled = unit.dispatchers[key].overloads[kinds]
    emitter.effect.changed.add(key)  # nothing is known of what it does
    for value in variable:
        emitter.effect.changed.update(addresses_in(value.kind))
    context = compiled.target_context
    returns = compiled.signature.return_type
    values = [to_numba(emitter, *pair) for pair in zip(variable, kinds, strict=True)]
    callee = context.declare_function(builder.module, compiled.fndesc)
    status, made = context.call_conv.call_function(builder, callee, returns, kinds, values)
    with emitter.unlikely(builder.trunc(status.is_error, I1)):
        emitter.fail(f"{getattr(function, '__name__', function)} raises an exception")
    return from_numba(emitter, made, returns, variable)


@_own_settings()
def _compiled(function: Any, given: list[tuple[str | None, Value]], kinds: tuple[Any, ...]) -> Any:
    """Numba's dispatcher for one call, as a function of those of its arguments that are not known when compiling."""
    constants = {f"a{at}": python_of(value) for at, (_, value) in enumerate(given) if is_known(value)}
    parameters = [f"a{at}" for at in range(len(given)) if f"a{at}" not in constants]
    passed = [f"{name}=a{at}" if name else f"a{at}" for at, (name, _) in enumerate(given)]
    namespace = {"__name__": __name__, "function": function, **constants}
    exec(f"def call({', '.join(parameters)}): return function({', '.join(passed)})", namespace)
    dispatcher = numba.njit(**_OPTIONS)(namespace["call"])
    name = getattr(function, "__name__", function)
    try:
        dispatcher.compile(kinds)
    except Exception:
        raise Untranslated(f"Numba cannot compile {name} with these arguments; make it a plain function") from None
    returns = dispatcher.overloads[kinds].signature.return_type
    if not _can_take(returns):
        raise Untranslated(f"Numba's {returns} cannot be used here; keep to numbers, tuples and arrays")
    return dispatcher
