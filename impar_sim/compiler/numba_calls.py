"""Calling what Numba compiles: the engine's primitives, and the helpers that an author gave to Numba."""

import itertools
from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.np.numpy_support import as_dtype

from impar_sim.compiler import heap, numbers
from impar_sim.compiler.constants import array_value
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.kinds import (
    ADDRESS,
    I1,
    NUMBERS,
    Number,
    Obstacle,
    Opaque,
    Pointer,
    addresses_in,
    is_number,
    is_tuple,
)
from impar_sim.compiler.library.arrays import Array
from impar_sim.compiler.values import NONE, TRUE, Value, integer, is_known, python_of, record, static
from impar_sim.native import memory
from impar_sim.native import value_classes as engine
from impar_sim.native.arrays import emit_array
from impar_sim.native.jit import DEFINED, OPTIONS
from impar_sim.native.memory import I64

_PYTHON = {types.boolean: bool, types.int64: int, types.float64: float}
_CHECKED = {**OPTIONS, "boundscheck": True, "error_model": "python"}


class Untranslated(Obstacle):
    """Numba cannot compile the call, or it gives something that only Python can take. Nothing has been emitted."""


def can_pass(value: Value) -> bool:
    """Whether it is a number, an array or a tuple of those."""
    if is_tuple(value.kind):
        return all(map(can_pass, value.fields))
    return is_number(value.kind) or value.kind.cls is Array


def _can_take(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return all(map(_can_take, kind))
    if isinstance(kind, types.Array):
        return kind.ndim > 0 and _can_take(kind.dtype)
    is_numeric = isinstance(kind, types.Integer | types.Float | types.Boolean)
    return is_numeric or kind == types.none or bool(engine.class_of(kind))


def numba_type(value: Value) -> Any:
    kind = value.kind
    if is_number(kind):
        return numba.from_dtype(np.dtype(kind.cls))
    if isinstance(kind, Opaque):
        return kind.numba_type
    if kind.cls is Array:
        data, dense = value.field("_data").kind, value.field("_dense")
        layout = "C" if dense.is_static and dense.constant else "A"
        is_read_only = data.is_sealed or not data.writable
        return types.Array(numba.from_dtype(data.element), len(value.field("shape").fields), layout, is_read_only)
    if is_tuple(kind):
        return types.BaseTuple.from_types(list(map(numba_type, value.fields)), kind.cls)
    if engine.is_value_type(kind.cls):
        return engine.kind_of(kind.cls)
    raise Obstacle(f"Numba cannot be given {getattr(kind.cls, '__name__', 'this')}; pass numbers, tuples and arrays")


def _to_numba(emitter: Emitter, value: Value, kind: Any) -> Any:
    context, builder = cpu_target.target_context, emitter.builder
    if isinstance(kind, types.Number | types.Boolean):
        number = numbers.cast(emitter, value, _PYTHON.get(kind) or as_dtype(kind).type).scalar
        return builder.trunc(number, context.get_value_type(kind)) if isinstance(kind, types.Integer) else number
    if isinstance(kind, types.Array):
        data = builder.bitcast(value.field("_data").scalar, context.get_data_type(kind.dtype).as_pointer())
        shape, steps = ([each.scalar for each in value.field(name).fields] for name in ("shape", "_steps"))
        return emit_array(context, builder, kind, data, shape, steps)
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(
            builder, kind, [_to_numba(emitter, *pair) for pair in zip(value.fields, kind, strict=True)]
        )
    if isinstance(value.kind, Opaque):
        return value.scalar
    emitter.opened += [(value.kind.cls, name, emitter.place) for name in value.kind.names]
    return cgutils.make_anonymous_struct(builder, [_to_numba(emitter, each, numba_type(each)) for each in value.fields])


def _from_numba(emitter: Emitter, made: Any, kind: Any, given: Sequence[Value] | None = None) -> Value:
    """If it is `owned`, it is a helper's result: its numbers become Python's, and its arrays go back once copied."""
    context, builder, kind = cpu_target.target_context, emitter.builder, types.unliteral(kind)
    owned = given is not None
    if kind == types.none:
        return NONE
    if isinstance(kind, types.Integer | types.Float | types.Boolean):
        cls = _PYTHON.get(kind) or as_dtype(kind).type
        if isinstance(kind, types.Integer):
            made = (builder.sext if kind.signed else builder.zext)(made, I64)
        number = Value(Number(cls), (made,))
        return numbers.cast(emitter, number, type(np.dtype(cls).type(0).item())) if owned else number
    if isinstance(kind, types.Array) and kind.ndim and as_dtype(kind.dtype).type in NUMBERS:
        return _array_from(emitter, context.make_array(kind)(context, builder, made), kind, given)
    if isinstance(kind, types.BaseTuple):
        items = [_from_numba(emitter, builder.extract_value(made, at), each, given) for at, each in enumerate(kind)]
        return record(getattr(kind, "instance_class", tuple), items, tuple(getattr(kind, "fields", ())))
    if cls := engine.class_of(kind):
        fields = enumerate(engine.fields_of(cls).values())
        return record(
            cls, [_from_numba(emitter, builder.extract_value(made, at), each) for at, each in fields], cls._fields
        )
    if type(kind).__module__.startswith("impar_sim."):
        return Value(Opaque(kind, made.type), (made,))
    raise Obstacle(f"Numba's {kind} cannot be used here; keep to numbers, tuples and arrays")


def _array_from(emitter: Emitter, array: Any, kind: Any, given: Sequence[Value] | None) -> Value:
    owned = given is not None
    builder, dtype = emitter.builder, as_dtype(kind.dtype)
    pointer = Pointer(dtype, kind.mutable) if kind.mutable or not owned else Pointer(dtype).as_sealed()
    data = Value(pointer, (builder.bitcast(array.data, ADDRESS),))
    shape = list(map(integer, cgutils.unpack_tuple(builder, array.shape)))
    steps = [integer(builder.sdiv(each, I64(dtype.itemsize))) for each in cgutils.unpack_tuple(builder, array.strides)]
    if kind.layout == "C":
        sizes = itertools.accumulate((each.scalar for each in shape[:0:-1]), builder.mul)
        steps = [*map(integer, reversed(list(sizes))), static(1)]
    borrowed = array_value(data, shape, steps, kind.layout == "C", all(map(_has_known_layout, given or ())))
    if not owned:
        return borrowed

    def copied() -> Value:
        copy = emitter.apply(Array.copy_of_borrowed, borrowed)
        release = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(ir.VoidType(), [ADDRESS]), "NRT_decref"
        )
        builder.call(release, [builder.bitcast(array.meminfo, ADDRESS)])
        return copy

    is_new = Value(Number(bool), (cgutils.is_not_null(builder, array.meminfo),))
    return emitter.choose(is_new, copied, lambda: borrowed)  # or else it is a view of an argument


def _has_known_layout(value: Value) -> bool:
    """Whether every array in a value is sure to be laid out in memory as NumPy's own would be."""
    if is_tuple(value.kind):
        return all(map(_has_known_layout, value.fields))
    return value.kind.cls is not Array or value.field("_known_layout").kind == TRUE.kind


def call_defined(emitter: Emitter, function: Any, arguments: Sequence[Value]) -> Value:
    """One that `jit.define` gave a meaning in LLVM."""
    try:
        kinds = list(map(numba_type, arguments))
    except Obstacle:
        emitter.fail("it raises TypeError")
    for arity, result, emit in DEFINED.get(function, ()):
        if arity == len(kinds) and (signature := result(*kinds)):
            values = [_to_numba(emitter, *pair) for pair in zip(arguments, signature.args, strict=True)]
            block = emitter.builder.block
            earlier = len(block.instructions)
            made = emit(cpu_target.target_context, emitter.builder, signature, values)
            if all(is_number(each.kind) for each in arguments):  # so any memory that it touches is the engine's
                for access in block.instructions[earlier:]:
                    if isinstance(access, ir.LoadInstr | ir.StoreInstr):
                        heap.within("engine", access)
            if (arguments and signature.return_type == types.none) or function is memory.call:  # it writes
                emitter.effect.changed.add(function)
            return _from_numba(emitter, made, signature.return_type)
    emitter.fail("it raises TypeError")


def call_numba(emitter: Emitter, function: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    """Have Numba compile the call by itself."""
    names = [None] * len(arguments) + list(keywords)
    return emitter.split(
        [*arguments, *keywords.values()],
        lambda *values: _call_numba(emitter, function, list(zip(names, values, strict=True))),
    )


def _call_numba(emitter: Emitter, function: Any, given: list[tuple[str | None, Value]]) -> Value:
    unit, builder = emitter.unit, emitter.builder
    variable = [value for _, value in given if not is_known(value)]
    kinds = tuple(map(numba_type, variable))
    key = id(function), tuple((name, value.kind) for name, value in given)
    if key not in unit.libraries:
        unit.libraries[key] = _compiled(function, given, kinds)
    compiled = unit.libraries[key].overloads[kinds]
    emitter.effect.changed.update([key, *(each for value in variable for each in addresses_in(value.kind))])  # it may
    context, returns = compiled.target_context, compiled.signature.return_type
    values = [_to_numba(emitter, *pair) for pair in zip(variable, kinds, strict=True)]
    callee = context.declare_function(builder.module, compiled.fndesc)
    status, made = context.call_conv.call_function(builder, callee, returns, kinds, values)
    with emitter.unlikely(builder.trunc(status.is_error, I1)):
        emitter.fail(f"{getattr(function, '__name__', function)} raises an exception")
    return _from_numba(emitter, made, returns, variable)


def _compiled(function: Any, given: list[tuple[str | None, Value]], kinds: tuple[Any, ...]) -> Any:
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
