"""Converting values to the form that Numba gives them, and back."""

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

from impar_sim.compiler import numbers
from impar_sim.compiler.constants import array_value
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.kinds import (
    ADDRESS,
    NUMBERS,
    Number,
    Obstacle,
    Opaque,
    Pointer,
    is_number,
    is_tuple,
)
from impar_sim.compiler.library.arrays import Array
from impar_sim.compiler.values import NONE, TRUE, Value, integer, record, static
from impar_sim.native import value_classes
from impar_sim.native.arrays import emit_array
from impar_sim.native.jit import RegisterType
from impar_sim.native.memory import I64

_PYTHONS_CLASSES = {types.boolean: bool, types.int64: int, types.float64: float}


def numba_type(value: Value) -> Any:
    kind = value.kind
    if is_number(kind):
        return numba.from_dtype(np.dtype(kind.cls))
    if isinstance(kind, Opaque):
        return kind.numba_type
    if kind.cls is Array:
        data = value.field("_data").kind
        dense = value.field("_dense")
        layout = "C" if dense.is_static and dense.constant else "A"
        is_read_only = data.is_sealed or not data.writable
        return types.Array(numba.from_dtype(data.element), len(value.field("shape").fields), layout, is_read_only)
    if is_tuple(kind):
        return types.BaseTuple.from_types(list(map(numba_type, value.fields)), kind.cls)
    if value_classes.is_value_type(kind.cls):
        return value_classes.kind_of(kind.cls)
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
        data = builder.bitcast(value.field("_data").scalar, context.get_data_type(kind.dtype).as_pointer())
        shape = [each.scalar for each in value.field("shape").fields]
        steps = [each.scalar for each in value.field("_steps").fields]
        return emit_array(context, builder, kind, data, shape, steps)
    if isinstance(kind, types.BaseTuple):
        items = [to_numba(emitter, *pair) for pair in zip(value.fields, kind, strict=True)]
        return context.make_tuple(builder, kind, items)
    if isinstance(value.kind, Opaque):
        return value.scalar
    emitter.opened += [(value.kind.cls, name, emitter.place) for name in value.kind.names]
    return cgutils.make_anonymous_struct(builder, [to_numba(emitter, each, numba_type(each)) for each in value.fields])


def from_numba(emitter: Emitter, made: Any, kind: Any, given: Sequence[Value] | None = None) -> Value:
    """The value for what Numba's code made, which is of this Numba type.

    For a helper's result, `given` has that helper's arguments. Its numbers then become Python's, and its arrays are
    copied and go back to Numba.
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
        return number if given is None else numbers.cast(emitter, number, type(np.zeros((), cls).item()))
    if isinstance(kind, types.Array) and kind.ndim and as_dtype(kind.dtype).type in NUMBERS:
        return _array_from(emitter, made, kind, given)
    if isinstance(kind, types.BaseTuple):
        items = [from_numba(emitter, builder.extract_value(made, at), each, given) for at, each in enumerate(kind)]
        return record(getattr(kind, "instance_class", tuple), items, tuple(getattr(kind, "fields", ())))
    if value_class := value_classes.class_of(kind):
        kinds = value_classes.fields_of(value_class).values()
        fields = [from_numba(emitter, builder.extract_value(made, at), each) for at, each in enumerate(kinds)]
        return record(value_class, fields, value_class._fields)
    if isinstance(kind, RegisterType):
        return Value(Opaque(kind, made.type), (made,))
    raise Obstacle(f"Numba's {kind} cannot be used here; keep to numbers, tuples and arrays")


def _array_from(emitter: Emitter, made: Any, kind: Any, given: Sequence[Value] | None) -> Value:
    context = cpu_target.target_context
    builder = emitter.builder
    array = context.make_array(kind)(context, builder, made)
    dtype = as_dtype(kind.dtype)
    pointer = Pointer(dtype, kind.mutable) if kind.mutable or given is None else Pointer(dtype).as_sealed()
    data = Value(pointer, (builder.bitcast(array.data, ADDRESS),))
    shape = [integer(each) for each in cgutils.unpack_tuple(builder, array.shape)]
    steps = [integer(builder.sdiv(each, I64(dtype.itemsize))) for each in cgutils.unpack_tuple(builder, array.strides)]
    is_dense = kind.layout == "C"
    if is_dense:  # so that LLVM knows the last step to be 1
        sizes = list(itertools.accumulate((each.scalar for each in reversed(shape[1:])), builder.mul))
        steps = [*map(integer, reversed(sizes)), static(1)]
    borrowed = array_value(data, shape, steps, is_dense, all(map(_has_known_layout, given or ())))
    if given is None:
        return borrowed

    def copied() -> Value:
        copy = emitter.apply(Array.copy_of_borrowed, borrowed)
        signature = ir.FunctionType(ir.VoidType(), [ADDRESS])
        release = cgutils.get_or_insert_function(builder.module, signature, "NRT_decref")
        builder.call(release, [builder.bitcast(array.meminfo, ADDRESS)])
        return copy

    is_new = Value(Number(bool), (cgutils.is_not_null(builder, array.meminfo),))
    return emitter.choose(is_new, copied, lambda: borrowed)  # or else it is a view of an argument


def _has_known_layout(value: Value) -> bool:
    """Whether every array in a value is sure to be laid out in memory as NumPy's own would be."""
    if is_tuple(value.kind):
        return all(map(_has_known_layout, value.fields))
    return value.kind.cls is not Array or value.field("_known_layout").kind == TRUE.kind
