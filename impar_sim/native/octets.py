"""Eight floats in vector registers, with `+` and `*`. In plain Python they are a NumPy array, with the same digits."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from impar_sim.native.jit import define
from impar_sim.native.memory import F64, I32, I64
from impar_sim.native.symbols import emit_cell, share_table

Octet = Any
WIDTH = 8
_VECTOR = ir.VectorType(F64, WIDTH)


class _OctetType(types.Type):
    def __init__(self) -> None:
        super().__init__("Octet")


@register_model(_OctetType)
class _OctetModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _OctetType) -> None:
        super().__init__(manager, kind, _VECTOR)


_OCTET = _OctetType()


def all_eight(number: float) -> Octet:
    return np.full(WIDTH, number)


def element(eight: Octet, index: int) -> float:
    return float(eight[index])


def sum_of_first(eight: Octet, count: int) -> float:
    """Of the first `count`, or of all if that is more."""
    values = np.where(np.arange(WIDTH) < count, eight, 0.0)
    while len(values) > 1:
        values = values[: len(values) // 2] + values[len(values) // 2 :]
    return float(values[0])


def row_of(rows: np.ndarray, row: int) -> Octet:
    """Of a C-ordered array with eight columns, unchecked."""
    return rows[row].copy()


def set_row(rows: np.ndarray, row: int, eight: Octet) -> None:
    rows[row] = eight


def _pick(builder: Any, values: Any, places: Any) -> Any:
    return builder.shuffle_vector(values, values, ir.VectorType(I32, len(places))(list(places)))


def _spread(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(ir.VectorType(value.type, WIDTH)(ir.Undefined), value, I32(0))
    return _pick(builder, first, [0] * WIDTH)


def _emit_sum(builder: Any, eight: Any, count: Any) -> Any:
    counted = builder.icmp_signed("<", ir.VectorType(I64, WIDTH)(list(range(WIDTH))), _spread(builder, count))
    values, size = builder.select(counted, eight, _VECTOR(None)), WIDTH
    while size := size // 2:
        values = builder.fadd(_pick(builder, values, range(size)), _pick(builder, values, range(size, 2 * size)))
    return builder.extract_element(values, I32(0))


def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [args[1]])


def _emit_store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[2], _row(context, builder, signature, args), align=8)
    return context.get_dummy_value()


def _define(function: Any, signature: Any, emit: Callable[..., Any]) -> None:
    define(function, len(signature.args), lambda *_: signature, lambda _, builder, __, args: emit(builder, *args))


for _key, _instruction in ((operator.add, "fadd"), (operator.mul, "fmul")):

    def _emit(context: Any, builder: Any, _: Any, args: Any, instruction: str = _instruction) -> Any:
        return getattr(builder, instruction)(args[0], _spread(builder, args[1]))

    define(_key, 2, lambda one, other: _OCTET(one, other) if one == _OCTET else None, _emit, _OctetType, types.Any)

_define(all_eight, _OCTET(types.float64), _spread)
_define(element, types.float64(_OCTET, types.int64), lambda builder, *args: builder.extract_element(*args))
_define(sum_of_first, types.float64(_OCTET, types.int64), _emit_sum)
define(row_of, 2, lambda rows, _: _OCTET(rows, types.int64), lambda *given: given[1].load(_row(*given), align=8))
define(set_row, 3, lambda rows, *_: types.none(rows, types.int64, _OCTET), _emit_store)


def octet_lookup(name: str, rows: np.ndarray) -> Callable[[int], Octet]:
    """Like `lookup`, for a table with eight columns."""
    rows = share_table(name, rows.astype(float))

    def read(row: int) -> Octet:
        return rows[row]

    _define(read, _OCTET(types.int64), lambda b, row: b.load(emit_cell(b, name, _VECTOR, len(rows), row), align=8))
    return read
