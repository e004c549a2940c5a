"""The functions of NumPy that make an array."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from impar_sim.compiler.library.arrays import (
    Array,
    as_shape,
    keeps_c_order,
    laid_out_like,
    new_array,
    with_known_layout,
)
from impar_sim.compiler.library.intrinsics import (
    BailOut,
    for_each_kind,
    is_static,
    nesting,
    no_memory,
    result_dtype,
    unsupported,
    variable,
)
from impar_sim.compiler.library.rewriting import expanded, rewrites


@rewrites(np.empty)
@expanded
def _empty(shape: Any, dtype: Any = float) -> Array:
    sides = as_shape(shape)
    if _has_negative(sides):
        raise ValueError
    return new_array(sides, np.dtype(dtype))


@expanded
def _has_negative(sides: Any) -> bool:
    return bool(sides) and (sides[0] < 0 or _has_negative(sides[1:]))


@rewrites(np.full)
@expanded
def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Array:
    made = np.empty(shape, result_dtype(np.asarray, fill_value) if dtype is None else dtype)
    made.fill(fill_value)
    return made  # type: ignore[return-value]


def _filled_with(value: int, by_shape: list[Any], by_model: list[Any]) -> None:
    """Rewrite the functions that fill a new array with a value, given its shape or another array."""

    @rewrites(*by_shape)
    @expanded
    def of_shape(shape: Any, dtype: Any = float) -> Array:
        return _full(shape, value, dtype)

    @rewrites(*by_model)
    @expanded
    def like(a: Any, dtype: Any = None) -> Array:
        return _full_like(a, value, dtype)


_filled_with(0, [np.zeros], [np.zeros_like, np.empty_like])
_filled_with(1, [np.ones], [np.ones_like])


@rewrites(np.full_like)
@expanded
def _full_like(a: Any, fill_value: Any, dtype: Any = None) -> Array:
    model = asarray(a)
    made = _full(model.shape, fill_value, model.dtype if dtype is None else dtype)
    return laid_out_like(made, model)


@rewrites(np.asarray)
@expanded
def asarray(a: Any, dtype: Any = None) -> Any:
    if isinstance(a, Array) and (dtype is None or np.dtype(dtype) == a.dtype):
        return a
    return _array(a, dtype)


@rewrites(np.ascontiguousarray)
def _ascontiguousarray(a: Any, dtype: Any = None) -> Any:
    array = asarray(a, dtype)
    array.check_layout()
    return array.contiguous()


@rewrites(np.array, np.copy)
def _array(object: Any, dtype: Any = None) -> Any:
    if isinstance(object, Array):
        return object.astype(object.dtype if dtype is None else dtype)
    depth, narrower, widest = nesting(object)
    if not depth:
        raise BailOut("an array has no dimensions; use the number itself")
    if dtype is None and narrower != widest and len(object) and not _holds(object, depth, widest):
        return _of_nested(object, depth, narrower)
    made = _of_nested(object, depth, widest if dtype is None else np.dtype(dtype))
    if dtype is None and not made.size:  # NumPy would make it of floats, and refuse it as an index
        return Array(no_memory(made._data), made.shape, made._steps, True, True)
    return made


def _holds(source: Any, depth: int, dtype: Any) -> bool:
    """Whether any number in some nested sequences has this dtype."""
    if not depth:
        return bool(result_dtype(np.asarray, source) == dtype)
    for item in source:  # noqa: SIM110
        if _holds(item, depth - 1, dtype):
            return True
    return False


def _shape_of(source: Any, depth: int) -> Any:
    if depth == 1:
        return (len(source),)
    if not len(source):
        raise BailOut("an array is made of no rows")
    return (len(source), *_shape_of(source[0], depth - 1))


def _of_nested(source: Any, depth: int, dtype: Any) -> Array:
    made = new_array(variable(_shape_of(source, depth)), dtype)
    _copy_rows(made, source)
    return made


def _copy_rows(target: Array, source: Any) -> None:
    if len(source) != target.shape[0]:
        raise BailOut("an array is made of rows of different lengths")
    index = 0
    for item in source:
        if target.ndim == 1:
            target._data[index] = item
        else:
            _copy_rows(target._row(index), item)
        index += 1  # noqa: SIM113


@rewrites(np.fromiter)
def _fromiter(iter: Any, dtype: Any) -> Any:
    return _array(list(iter), dtype)


@rewrites(np.arange)
def _arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    if stop is None:
        return _arange(type(start)(0), start, step, dtype)
    kind = result_dtype(np.arange, start, stop, step) if dtype is None else np.dtype(dtype)
    if kind.kind != "f" and isinstance(start + step, float):
        raise BailOut("arange makes whole numbers of floats")
    made = new_array((variable(max(0, math.ceil((stop - start) / step))),), kind)
    stride = (start + step) - start
    for index in range(made.size):
        made._data[index] = start + index * stride
    return made


@rewrites(np.linspace)
def _linspace(start: Any, stop: Any, num: int = 50) -> Any:
    made = np.arange(num) * ((float(stop) - float(start)) / max(num - 1, 1)) + float(start)
    if num > 1:
        made[-1] = stop
    return made


@rewrites(np.eye, np.identity)
def _eye(N: int, *, dtype: Any = float) -> Any:
    made = np.zeros((N, N), dtype)
    for index in range(N):
        made[index, index] = 1
    return made


@rewrites(np.concatenate)
def _concatenate(arrays: Any, /, axis: Any = 0) -> Any:
    if not is_static(axis) or not 0 <= axis <= 1:
        return unsupported("concatenate is not along axis 0 or 1, written out; use a loop")
    parts = [for_each_kind(asarray, array) for array in arrays]
    if not parts:
        raise ValueError
    if axis == 1:
        return _joined_like(_end_to_end([for_each_kind(_turned, part) for part in parts]).T.copy(), parts)
    return _joined_like(_end_to_end(parts), parts)


def _end_to_end(parts: Any) -> Any:
    return np.array([row for part in parts for row in part])


def _joined_like(made: Any, parts: Any) -> Any:
    """A new array, which NumPy would lay out in the order of the list of parts that it was joined from."""
    if made.ndim == 1:
        return made
    is_known = True
    for part in parts:
        is_known = is_known and for_each_kind(keeps_c_order, part)
    return with_known_layout(made, is_known)


def _turned(array: Any) -> Any:
    table = asarray(array)
    return table.T if table.ndim == 2 else unsupported("only tables are joined along axis 1 in compiled code")


@rewrites(np.append)
def _append(arr: Any, values: Any) -> Any:
    return _concatenate((elements_of(arr), elements_of(values)))


@rewrites(np.stack)
def _stack(arrays: Any, axis: int = 0) -> Any:
    parts = list(arrays)
    made = np.array(parts)
    if axis != 0 and not (made.ndim == 2 and axis in (1, -1)):
        raise BailOut("stack is along a later axis")
    return _joined_like(made if axis == 0 else made.T.copy(), parts)


def _as_row(array: Any) -> Any:
    made = asarray(array) if hasattr(array, "__len__") else np.array([array])
    return made if made.ndim == 1 else unsupported("hstack of tables cannot be compiled; use a loop")


@rewrites(np.hstack)
def _hstack(tup: Any) -> Any:
    return np.array([item for array in tup for item in for_each_kind(_as_row, array)])


def _as_rows(array: Any) -> Any:
    made = asarray(array)
    return made[None] if made.ndim == 1 else made


@rewrites(np.vstack)
def _vstack(tup: Any) -> Any:
    parts = [for_each_kind(_as_rows, array) for array in tup]
    return _joined_like(_end_to_end(parts), parts)


@rewrites(np.ravel)
def _ravel(a: Any) -> Any:
    return asarray(a if hasattr(a, "__len__") else (a,)).ravel()


def elements_of(given: Any) -> Any:
    """`np.ravel` for the library itself, which only reads the result and so takes a view or a copy alike."""
    return asarray(given if hasattr(given, "__len__") else (given,))._raveled()


@rewrites(np.reshape)
def _reshape(a: Any, shape: Any, /) -> Any:
    return asarray(a).reshape(shape)


@rewrites(np.transpose)
def _transpose(a: Any) -> Any:
    return asarray(a).T


@rewrites(np.bincount)
def _bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Any:
    items = asarray(x)
    if items.dtype.kind == "f" and items.size:
        raise TypeError
    if (items.size and items.min() < 0) or (weights is not None and len(weights) != len(items)):
        raise ValueError
    counts = np.zeros(max(minlength, int(items.max()) + 1 if items.size else 0), int if weights is None else float)
    for index in range(len(items)):
        counts[int(items[index])] += 1 if weights is None else weights[index]
    return counts
