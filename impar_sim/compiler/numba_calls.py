"""Calling what Numba compiles: the primitives of `native`, and the helpers that an author gave to Numba."""

from collections.abc import Sequence
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core.registry import cpu_target

from impar_sim.compiler import heap
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.kinds import (
    I1,
    Obstacle,
    addresses_in,
    is_number,
    is_tuple,
)
from impar_sim.compiler.library.arrays import Array
from impar_sim.compiler.numba_values import from_numba, numba_type, to_numba
from impar_sim.compiler.values import Value, is_known, python_of
from impar_sim.native import memory, value_classes
from impar_sim.native.jit import DEFINED, OPTIONS

_CHECKED = {**OPTIONS, "boundscheck": True, "error_model": "python"}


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
    return is_numeric or kind == types.none or bool(value_classes.class_of(kind))


def call_defined(emitter: Emitter, function: Any, arguments: Sequence[Value]) -> Value:
    """Emit a call of a primitive, which `jit.define` gave a meaning in LLVM."""
    try:
        kinds = [numba_type(each) for each in arguments]
    except Obstacle:
        emitter.fail("it raises TypeError")
    for definition in DEFINED.get(function, ()):
        if definition.arity == len(kinds) and (signature := definition.signature_for(*kinds)):
            return _emit_defined(emitter, function, definition.emit, signature, arguments)
    emitter.fail("it raises TypeError")


def _emit_defined(emitter: Emitter, function: Any, emit: Any, signature: Any, arguments: Sequence[Value]) -> Value:
    values = [to_numba(emitter, *pair) for pair in zip(arguments, signature.args, strict=True)]
    block = emitter.builder.block
    earlier = len(block.instructions)
    made = emit(cpu_target.target_context, emitter.builder, signature, values)
    if all(is_number(each.kind) for each in arguments):  # so any memory that it touches is the host's
        for access in block.instructions[earlier:]:
            if isinstance(access, ir.LoadInstr | ir.StoreInstr):
                heap.within("host", access)
    may_write = function is memory.call or (arguments and signature.return_type == types.none)
    if may_write:
        emitter.effect.changed.add(function)
    return from_numba(emitter, made, signature.return_type)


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


def _compiled(function: Any, given: list[tuple[str | None, Value]], kinds: tuple[Any, ...]) -> Any:
    """Numba's dispatcher for one call, as a function of those of its arguments that are not known when compiling."""
    constants = {f"a{at}": python_of(value) for at, (_, value) in enumerate(given) if is_known(value)}
    parameters = [f"a{at}" for at in range(len(given)) if f"a{at}" not in constants]
    passed = [f"{name}=a{at}" if name else f"a{at}" for at, (name, _) in enumerate(given)]
    namespace = {"__name__": __name__, "function": function, **constants}
    exec(f"def call({', '.join(parameters)}): return function({', '.join(passed)})", namespace)
    dispatcher = numba.njit(**_CHECKED)(namespace["call"])
    name = getattr(function, "__name__", function)
    try:
        dispatcher.compile(kinds)
    except Exception:
        raise Untranslated(f"Numba cannot compile {name} with these arguments; make it a plain function") from None
    returns = dispatcher.overloads[kinds].signature.return_type
    if not _can_take(returns):
        raise Untranslated(f"Numba's {returns} cannot be used here; keep to numbers, tuples and arrays")
    return dispatcher
