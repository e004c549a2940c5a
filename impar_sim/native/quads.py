"""Four floats in one vector register, with `+` and `*`. In plain Python they are a NumPy array, with the same digits."""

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

Quad = Any
_VECTOR = ir.VectorType(F64, 4)


class _QuadType(types.Type):
    def __init__(self) -> None:
        super().__init__("Quad")


@register_model(_QuadType)
class _QuadModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _QuadType) -> None:
        super().__init__(manager, kind, _VECTOR)


_QUAD = _QuadType()


def _vector(builder: Any, values: Any) -> Any:
    vector = _VECTOR(ir.Undefined)
    for index, value in enumerate(values):
        vector = builder.insert_element(vector, value, I32(index))
    return vector


for _key, _instruction in ((operator.add, "fadd"), (operator.mul, "fmul")):

    def _emit(context: Any, builder: Any, _: Any, args: Any, instruction: str = _instruction) -> Any:
        return getattr(builder, instruction)(
            args[0], args[1] if args[1].type == _VECTOR else _vector(builder, [args[1]] * 4)
        )

    define(_key, 2, lambda one, other: _QUAD(one, other) if one == _QUAD else None, _emit, _QuadType, types.Any)


def quad(first: float, second: float, third: float, fourth: float) -> Quad:
    return np.array([first, second, third, fourth])


def sum_of_first(four: Quad, count: int) -> float:
    """Of the first `count`, or of all four if that is more."""
    first, second, third, fourth = (value if index < count else 0.0 for index, value in enumerate(four.tolist()))
    return (first + third) + (second + fourth)


def quad_at(rows: np.ndarray, row: int) -> Quad:
    """A row of a C-ordered array with four columns, unchecked."""
    return rows[row].copy()


def set_quad(rows: np.ndarray, row: int, four: Quad) -> None:
    rows[row] = four


def _emit_sum(context: Any, builder: Any, _: Any, args: Any) -> Any:
    first, second, third, fourth = (
        builder.select(
            builder.icmp_signed("<", I64(index), args[1]), builder.extract_element(args[0], I32(index)), F64(-0.0)
        )
        for index in range(4)
    )
    return builder.fadd(builder.fadd(first, third), builder.fadd(second, fourth))


def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [args[1]])


def _emit_store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    builder.store(args[2], _row(context, builder, signature, args), align=8)
    return context.get_dummy_value()


define(quad, 4, lambda *_: _QUAD(*[types.float64] * 4), lambda _, builder, __, args: _vector(builder, args))
define(sum_of_first, 2, lambda *_: types.float64(_QUAD, types.int64), _emit_sum)
define(quad_at, 2, lambda rows, _: _QUAD(rows, types.int64), lambda *given: given[1].load(_row(*given), align=8))
define(set_quad, 3, lambda rows, *_: types.none(rows, types.int64, _QUAD), _emit_store)


def quad_lookup(name: str, rows: np.ndarray) -> Callable[[int], Quad]:
    """Like `lookup`, for a table with four columns."""
    rows = share_table(name, rows)

    def read(row: int) -> Quad:
        return rows[row]

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(emit_cell(builder, name, _VECTOR, len(rows), args[0]), align=8)

    define(read, 1, lambda _: _QUAD(types.int64), emit)
    return read
