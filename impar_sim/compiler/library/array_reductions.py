"""What NumPy does along an axis: sums, extremes, running totals, sorting and products of matrices."""

from __future__ import annotations

import bisect
from typing import Any

import numpy as np

from impar_sim.compiler.library.array_arithmetic import as_operand, elementwise, larger, smaller
from impar_sim.compiler.library.array_making import asarray, elements_of
from impar_sim.compiler.library.arrays import Array, laid_out_like, method, new_array, offset_of, size_of
from impar_sim.compiler.library.intrinsics import BailOut, for_each_kind, is_static, result_dtype, unsupported
from impar_sim.compiler.library.rewriting import rewrites

_BLOCK = 128  # NumPy adds up to so many in eight running sums, and more by halves


def _axis_in(array: Array, axis: Any) -> int:
    if not is_static(axis):
        return unsupported("an axis is not one number that is written out; write axis=0 or axis=1")
    if not -array.ndim <= axis < array.ndim:
        raise BailOut("there is no such axis")
    return axis % array.ndim


def _without(sides: Any, axis: int) -> Any:
    return sides[:axis] + sides[axis + 1 :]


def _line(array: Array, axis: int, index: int) -> Array:
    """One of the lines of numbers that run along an axis."""
    start = offset_of(index, _without(array.shape, axis), _without(array._steps, axis))
    return Array(array._data + start, (array.shape[axis],), (array._steps[axis],), False, True)


def _reduced(original: Any, of_line: Any, array: Array, axis: Any, keepdims: bool) -> Any:
    dtype = result_dtype(original, array)
    if axis is None:
        if keepdims:
            unsupported("keepdims needs an axis in compiled code; give one")
        return dtype.type(of_line(array if array.ndim == 1 else array._raveled(), dtype))
    axis = _axis_in(array, axis)
    if array.ndim == 1 and not keepdims:
        return dtype.type(of_line(array, dtype))
    shape = (*array.shape[:axis], 1, *array.shape[axis + 1 :]) if keepdims else _without(array.shape, axis)
    made = new_array(shape, dtype)
    for index in range(made.size):
        made._data[index] = of_line(_line(array, axis, index), dtype)
    return laid_out_like(made, array)


def _reduction(*originals: Any) -> Any:
    """Rewrite some of NumPy's reductions as a function of one line of numbers and the result's dtype."""

    original = originals[0]

    def register(of_line: Any) -> Any:
        def reduce(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
            array = asarray(a if hasattr(a, "__len__") else (a,))
            return for_each_kind(_reduced, original, of_line, array, axis, keepdims)

        rewrites(*originals)(reduce)
        if hasattr(np.ndarray, original.__name__):
            method(original.__name__)(reduce)
        return of_line

    return register


@_reduction(np.sum)
def _sum(line: Array, dtype: Any) -> Any:
    """Add in NumPy's order, so that the sum has the same last digit."""
    total = dtype.type(0)
    count = len(line)
    done = 0
    if dtype.kind == "f" and count >= 8:
        total, done = _sum_by_eights(line, dtype)
    for index in range(done, count):
        total += dtype.type(line._row(index))
    return total


def _sum_by_eights(line: Array, dtype: Any) -> tuple[Any, int]:
    """The sum of the first of a line's numbers, and how many of them that is."""
    count = len(line)
    if count > _BLOCK:
        half = count // 16 * 8
        return _sum(line[:half], dtype) + _sum(line[half:], dtype), count  # type: ignore[index]
    sums = np.zeros(8, dtype)
    for index in range(count // 8 * 8):
        sums[index & 7] += dtype.type(line._row(index))
    total = ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]))
    return total, count // 8 * 8


@_reduction(np.mean)
def _mean(line: Array, dtype: Any) -> Any:
    return _sum(line, dtype) / len(line)


@_reduction(np.var)
def _var(line: Array, dtype: Any) -> Any:
    gaps = line - _mean(line, dtype)
    return _mean(gaps * gaps, dtype)


@_reduction(np.std)
def _std(line: Array, dtype: Any) -> Any:
    return np.sqrt(_var(line, dtype))


@_reduction(np.prod)
def _prod(line: Array, dtype: Any) -> Any:
    product = dtype.type(1)
    for number in line:
        product *= dtype.type(number)
    return product


@_reduction(np.any)
def _any(line: Array, dtype: Any) -> bool:
    return any(line)


@_reduction(np.all)
def _all(line: Array, dtype: Any) -> bool:
    return all(line)


@_reduction(np.count_nonzero)
def _count_nonzero(line: Array, dtype: Any) -> int:
    return sum(map(bool, line))


def _extreme(line: Array, better: Any) -> Any:
    if not len(line):
        raise ValueError
    best = line._row(0)
    for number in line:
        best = better(best, number)
    return best


def _place_of(line: Array, best: Any) -> int:
    index = 0
    while line._row(index) != best and line._row(index) == line._row(index):  # NaN counts as the extreme
        index += 1
    return index


_reduction(np.max, np.amax)(lambda line, dtype: _extreme(line, larger))
_reduction(np.min, np.amin)(lambda line, dtype: _extreme(line, smaller))
_reduction(np.argmax)(lambda line, dtype: _place_of(line, _extreme(line, larger)))
_reduction(np.argmin)(lambda line, dtype: _place_of(line, _extreme(line, smaller)))


@rewrites(np.ptp)
def _ptp(a: Any, axis: Any = None) -> Any:
    return np.subtract(np.max(a, axis), np.min(a, axis))


@rewrites(np.linalg.norm)
def _norm(x: Any, *, axis: Any = None) -> Any:
    array = asarray(x)
    numbers = array if array.dtype.kind == "f" else array.astype(float)
    return np.sqrt(np.sum(numbers * numbers, axis))


@_reduction(np.median)
def _median(line: Any, dtype: Any) -> Any:
    ranked = np.sort(line)
    return _mean(ranked[(len(line) - 1) // 2 : len(line) // 2 + 1], dtype)


@rewrites(np.average)
def _average(a: Any, *, weights: Any = None) -> Any:
    if weights is None:
        return np.mean(a)
    numbers = asarray(a)
    shares = asarray(weights)
    if numbers.shape != shares.shape or not shares.sum():
        raise BailOut("the weights of an average do not fit, or add up to 0")
    return (numbers * shares).sum() / shares.sum()


def _transformed(dtype: Any, of_line: Any, array: Array, axis: Any) -> Array:
    """A new array, in which `of_line(source, target)` has filled in each line along an axis."""
    source = array._raveled() if axis is None else array
    axis = 0 if axis is None else _axis_in(array, axis)
    made = new_array(source.shape, dtype)
    for index in range(size_of(_without(source.shape, axis))):
        of_line(_line(source, axis, index), _line(made, axis, index))
    return laid_out_like(made, source)


def _running(original: Any, combine: Any) -> None:
    """Rewrite one of NumPy's running totals, and its method."""

    def of_line(source: Any, target: Any) -> None:
        for index in range(len(source)):
            target[index] = combine(target[index - 1], source[index]) if index else source[index]

    def of_one_kind(array: Array, axis: Any) -> Array:
        return _transformed(result_dtype(original, array), of_line, array, axis)

    def accumulate(a: Any, axis: Any = None) -> Any:
        return for_each_kind(of_one_kind, asarray(a), axis)

    method(original.__name__)(rewrites(original)(accumulate))


_running(np.cumsum, lambda total, number: total + number)
_running(np.cumprod, lambda total, number: total * number)


def _sorted_line(source: Any, target: Any) -> None:
    for index, number in enumerate(sorted(source)):
        target[index] = number


@rewrites(np.sort)
def _sort(a: Any, axis: Any = -1) -> Any:
    return for_each_kind(_sorted_array, asarray(a), axis)


def _sorted_array(array: Array, axis: Any) -> Array:
    return _transformed(array.dtype, _sorted_line, array, axis)


@method("sort")
def _sort_in_place(array: Any, axis: int = -1) -> None:
    array[...] = np.sort(array, axis)


def _stable_order(source: Any, target: Any) -> None:
    for index, place in enumerate(sorted(range(len(source)), key=source._row)):
        target[index] = place


def _any_order(source: Any, target: Any) -> None:
    _stable_order(source, target)
    for index in range(1, len(source)):
        if source[target[index]] == source[target[index - 1]]:
            raise BailOut('argsort meets a tie, whose order depends on the processor; give it kind="stable"')


@method("argsort")
@rewrites(np.argsort)
def _argsort(a: Any, axis: Any = -1, kind: Any = None, *, stable: Any = None) -> Any:
    of_line = _stable_order if stable or kind == "stable" or kind == "mergesort" else _any_order
    return for_each_kind(_transformed, np.dtype(int), of_line, asarray(a), axis)


@rewrites(np.unique)
def _unique(ar: Any, *, return_counts: bool = False) -> Any:
    ranked = np.sort(elements_of(ar))
    starts = np.array([index for index in range(len(ranked)) if not index or ranked[index] != ranked[index - 1]], int)
    if return_counts:
        return ranked[starts], np.diff(np.append(starts, len(ranked)))
    return ranked[starts]


@rewrites(np.searchsorted)
def _searchsorted(a: Any, v: Any, side: str = "left") -> Any:
    ranked = asarray(a)
    search = bisect.bisect_left if side == "left" else bisect.bisect_right
    return for_each_kind(elementwise, _as_places, lambda number: search(ranked, number), as_operand(v))


def _as_places(numbers: Any) -> Any:
    """A function whose result has the type of `searchsorted`'s, for `elementwise` to try."""
    return np.searchsorted([0], numbers)


def _inner(one: Array, other: Array, dtype: Any) -> Any:
    if len(one) != len(other):
        raise ValueError
    total = dtype.type(0)
    for index in range(len(one)):
        total += dtype.type(one._row(index)) * dtype.type(other._row(index))
    return total


def _product(one: Array, other: Array) -> Any:
    dtype = result_dtype(np.multiply, one, other)
    if one.ndim > 2 or other.ndim > 2:
        unsupported("a product of arrays of over two dimensions cannot be compiled; loop over the first")
    if one.ndim == other.ndim == 1:
        return _inner(one, other, dtype)
    if one.shape[-1] != other.shape[0]:
        raise ValueError
    made = np.zeros((*one.shape[:-1], *other.shape[1:]), dtype)
    for index in range(len(one)):
        if other.ndim == 1:
            made[index] = _inner(one._row(index), other, dtype)
        elif one.ndim == 1:
            _add_multiple(made, one._row(index), other._row(index))
        else:
            for inner in range(len(other)):
                _add_multiple(made[index], one._row(index)._row(inner), other._row(inner))
    return made


def _add_multiple(target: Any, factor: Any, row: Array) -> None:
    for index in range(len(row)):
        target._data[index] += factor * row._row(index)


@method("__matmul__", "dot")
@rewrites(np.matmul, np.dot)
def _matmul(a: Any, b: Any, /) -> Any:
    if not hasattr(a, "__len__") or not hasattr(b, "__len__"):
        raise BailOut("dot or @ is given a number; use *")
    return for_each_kind(_product, asarray(a), asarray(b))


method("__rmatmul__")(lambda self, other: _matmul(other, self))


@rewrites(np.array_equal)
def _array_equal(a1: Any, a2: Any) -> bool:
    return asarray(a1).shape == asarray(a2).shape and bool(np.equal(a1, a2).all())
