"""Converting an author's values to the form that Numba gives them, and back."""

import functools
from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.np.numpy_support import as_dtype

from impar_sim.compiler import numbers
from impar_sim.compiler.constants import array_value
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.kinds import (
    ADDRESS,
    NUMBERS,
    Number,
    Obstacle,
    Pointer,
    is_number,
    is_tuple,
)
from impar_sim.compiler.library.arrays import Array
from impar_sim.compiler.primitives import dense_steps
from impar_sim.compiler.values import NONE, TRUE, Value, integer, record
from impar_sim.native.memory import I64, declared_function

_PYTHONS_CLASSES = {types.boolean: bool, types.int64: int, types.float64: float}


def numba_type(value: Value) -> Any:
    kind = value.kind
    if is_number(kind):
        return numba.from_dtype(np.dtype(kind.cls))
    if kind.cls is Array:
        data = value.field("_data").kind
        dense = value.field("_dense")
        layout = "C" if dense.is_static and dense.constant else "A"
        is_read_only = data.is_sealed or not data.writable
        return types.Array(numba.from_dtype(data.element), len(value.field("shape").fields), layout, is_read_only)
    if is_tuple(kind):
        return types.BaseTuple.from_types(list(map(numba_type, value.fields)), kind.cls)
    raise Obstacle(f"Numba cannot be given {getattr(kind.cls, '__name__', 'this')}; pass numbers, tuples and arrays")


def _class_of_number(kind: Any) -> type:
    return _PYTHONS_CLASSES.get(kind) or as_dtype(kind).type


def to_numba(emitter: Emitter, value: Value, kind: Any) -> Any:
    """A value as the one LLVM value that Numba has for this type."""
    context = cpu_target.target_context
    builder = emitter.builder
    if isinstance(kind, types.Number | types.Boolean):
        number = numbers.cast(emitter, value, _class_of_number(kind)).scalar
        return builder.trunc(number, context.get_value_type(kind)) if isinstance(kind, types.Integer) else number
    if isinstance(kind, types.Array):
        return _array_for(emitter, value, kind)
    items = [to_numba(emitter, *pair) for pair in zip(value.fields, kind, strict=True)]
    return context.make_tuple(builder, kind, items)


def _array_for(emitter: Emitter, value: Value, kind: Any) -> Any:
    """An array of Numba's on the same memory, which it does not own."""
    context = cpu_target.target_context
    builder = emitter.builder
    shape = [each.scalar for each in value.field("shape").fields]
    item_size = I64(as_dtype(kind.dtype).itemsize)
    strides = [builder.mul(each.scalar, item_size) for each in value.field("_steps").fields]
    array = context.make_array(kind)(context, builder)
    array.data = builder.bitcast(value.field("_data").scalar, context.get_data_type(kind.dtype).as_pointer())
    array.itemsize = item_size
    array.nitems = functools.reduce(builder.mul, shape)
    array.shape = cgutils.pack_array(builder, shape)
    array.strides = cgutils.pack_array(builder, strides)
    return array._getvalue()


def from_numba(emitter: Emitter, made: Any, kind: Any, given: Sequence[Value]) -> Value:
    """The value for a helper's result, which is of this Numba type. `given` has the helper's arguments.

    Its numbers become Python's, and its arrays are copied and go back to Numba.
    """
    builder = emitter.builder
    kind = types.unliteral(kind)
    if kind == types.none:
        return NONE
    if isinstance(kind, types.Integer | types.Float | types.Boolean):
        cls = _class_of_number(kind)
        if isinstance(kind, types.Integer):
            made = builder.sext(made, I64) if kind.signed else builder.zext(made, I64)
        number = Value(Number(cls), (made,))
        return numbers.cast(emitter, number, type(np.zeros((), cls).item()))
    if isinstance(kind, types.Array) and kind.ndim and as_dtype(kind.dtype).type in NUMBERS:
        return _array_from(emitter, made, kind, given)
    if isinstance(kind, types.BaseTuple):
        items = [from_numba(emitter, builder.extract_value(made, at), each, given) for at, each in enumerate(kind)]
        return record(getattr(kind, "instance_class", tuple), items, tuple(getattr(kind, "fields", ())))
    raise Obstacle(f"Numba's {kind} cannot be used here; keep to numbers, tuples and arrays")


def _array_from(emitter: Emitter, made: Any, kind: Any, given: Sequence[Value]) -> Value:
    context = cpu_target.target_context
    builder = emitter.builder
    array = context.make_array(kind)(context, builder, made)
    dtype = as_dtype(kind.dtype)
    pointer = Pointer(dtype) if kind.mutable else Pointer(dtype).as_sealed()
    data = Value(pointer, (builder.bitcast(array.data, ADDRESS),))
    sides = cgutils.unpack_tuple(builder, array.shape)
    is_dense = kind.layout == "C"
    if is_dense:
        steps = dense_steps(emitter, sides)
    else:
        strides = cgutils.unpack_tuple(builder, array.strides)
        steps = [integer(builder.sdiv(each, I64(dtype.itemsize))) for each in strides]
    borrowed = array_value(data, list(map(integer, sides)), steps, is_dense, all(map(_has_known_layout, given)))

    def copied() -> Value:
        copy = emitter.apply(Array.copy_of_borrowed, borrowed)
        release = declared_function(builder.module, "NRT_decref", ir.VoidType(), ADDRESS)
        builder.call(release, [builder.bitcast(array.meminfo, ADDRESS)])
        return copy

    is_new = Value(Number(bool), (cgutils.is_not_null(builder, array.meminfo),))
    return emitter.choose(is_new, copied, lambda: borrowed)  # or else it is a view of an argument


def _has_known_layout(value: Value) -> bool:
    """Whether every array in a value is sure to be laid out in memory as NumPy's own would be."""
    if is_tuple(value.kind):
        return all(map(_has_known_layout, value.fields))
    return value.kind.cls is not Array or value.field("_known_layout").kind == TRUE.kind
