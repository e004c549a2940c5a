"""The functions of NumPy that pick, repeat or move an array's elements."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np

from impar_sim.compiler.library.array_making import asarray, elements_of
from impar_sim.compiler.library.arrays import laid_out_like, method
from impar_sim.compiler.library.intrinsics import BailOut, unsupported
from impar_sim.compiler.library.rewriting import expanded, rewrites


@expanded
def _with_dimensions(given: Any, count: int) -> Any:
    array = asarray(given)
    if array.ndim != count:
        return unsupported("this function of NumPy's cannot be compiled for so many dimensions; use a loop")
    return array


@rewrites(np.roll)
def _roll(a: Any, shift: Any) -> Any:
    source = asarray(a)
    made = np.empty_like(source)
    for index in range(source.size):
        made._data[(index + operator.index(shift)) % source.size] = source._element(index)  # type: ignore[attr-defined]
    return made


@method("take")
@rewrites(np.take)
def _take(a: Any, indices: Any) -> Any:
    if not hasattr(indices, "__len__"):
        return elements_of(a)[operator.index(indices)]
    places = asarray(indices)
    if places.dtype.kind == "b":
        raise BailOut("take is given True and False for indexes; use a mask")
    return elements_of(a)[places]


@method("repeat")
@rewrites(np.repeat)
def _repeat(a: Any, repeats: Any) -> Any:
    source = elements_of(a)
    counts = elements_of(repeats)
    if counts.dtype.kind != "i" or len(counts) not in (1, len(source)) or (counts < 0).any():
        raise BailOut("repeat is not given one count, or one for each element")
    places = [index for index in range(len(source)) for _ in range(counts[index % len(counts)])]
    return source[np.array(places, int)]


@rewrites(np.tile)
def _tile(A: Any, reps: Any) -> Any:
    if hasattr(reps, "__len__"):
        return unsupported("tile cannot be compiled for several dimensions; use a loop")
    if reps < 0:
        raise ValueError
    source = _with_dimensions(A, 1)
    return source[np.array(list(range(len(source))) * reps, int)]


def _triangle(keeps: Any) -> Any:
    def triangle(m: Any, k: int = 0) -> Any:
        source = _with_dimensions(m, 2)
        made = source.copy()
        for row in range(made.shape[0]):
            for column in range(made.shape[1]):
                if not keeps(column - row, k):
                    made[row, column] = 0
        return laid_out_like(made, source)

    return triangle


rewrites(np.triu)(_triangle(operator.ge))
rewrites(np.tril)(_triangle(operator.le))


@method("trace")
@rewrites(np.trace)
def _trace(a: Any) -> Any:
    table = _with_dimensions(a, 2)
    places = np.arange(min(table.shape))
    return table[places, places].sum()


@rewrites(np.column_stack)
def _column_stack(tup: Any) -> Any:
    return _with_dimensions(np.array(list(tup)), 2).T.copy()


@rewrites(np.argwhere)
def _argwhere(a: Any) -> Any:
    return np.array(list(np.nonzero(a))).T


@rewrites(np.delete)
def _delete(arr: Any, obj: Any) -> Any:
    if isinstance(obj, bool | np.bool_):
        raise ValueError
    source = elements_of(arr)
    kept = np.ones(len(source), bool)
    kept[asarray(obj) if hasattr(obj, "__len__") else obj] = False
    return source[kept]
