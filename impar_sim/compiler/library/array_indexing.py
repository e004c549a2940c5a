"""Slices, masks and lists of indexes. The compiler itself picks one element by whole numbers."""

from __future__ import annotations

from typing import Any

import numpy as np

from impar_sim.compiler.library.array_arithmetic import as_operand, fill_from, stretched
from impar_sim.compiler.library.array_making import asarray
from impar_sim.compiler.library.arrays import (
    Array,
    laid_out_like,
    method,
    new_array,
    offset_of,
    size_of,
    with_known_layout,
)
from impar_sim.compiler.library.intrinsics import (
    BailOut,
    each_of,
    for_each_kind,
    has_memory,
    is_fixed,
    unsupported,
    variable,
)
from impar_sim.compiler.library.rewriting import expanded, rewrites
from impar_sim.compiler.library.sequences import checked_index, indexes_of


def _sides_taken(indexes: Any) -> int:
    """How many of an array's sides some indexes use up. None adds a side, and uses none."""
    if not indexes:
        return 0
    own = 0 if indexes[0] is None else 1
    return own + _sides_taken(indexes[1:])


def _view(array: Array, indexes: Any) -> Array:
    """The view that numbers, slices, `None` and `...` pick. It may have no dimensions."""
    if not indexes:
        return array
    index = indexes[0]
    rest = indexes[1:]
    if index is Ellipsis:
        return _view(array, rest if len(array.shape) <= _sides_taken(rest) else (slice(None), *indexes))
    if index is None:
        inner = _view(array, rest)
        return Array(inner._data, (1, *inner.shape), (0, *inner._steps), inner._dense, inner._known_layout)
    if not array.shape:
        raise IndexError
    if isinstance(index, bool | np.bool_):
        raise BailOut("True or False is an index of an array; use int(...)")
    step = array._steps[0]
    if not isinstance(index, slice):
        return _view(_inner(array, checked_index(index, array.shape[0]) * step, array._dense), rest)
    places = indexes_of(index, variable(array.shape[0]))
    inner = _view(_inner(array, places.start * step, False), rest)
    dense = array._dense and not rest and index.step is None
    shape = (len(places), *inner.shape)
    return Array(inner._data, shape, (places.step * step, *inner._steps), dense, inner._known_layout)


@expanded
def _inner(array: Array, offset: int, dense: bool) -> Array:
    """The view without the first side that starts at an offset."""
    return Array(array._data + offset, array.shape[1:], array._steps[1:], dense, array._known_layout)


def _is_listed(index: Any) -> bool:
    return isinstance(index, Array | list | tuple | range)


def _first_listed(indexes: Any) -> int:
    """The place of the first index that is a list or an array, or the count of them all if none is."""
    return 0 if not indexes or _is_listed(indexes[0]) else 1 + _first_listed(indexes[1:])


def _offsets(array: Array, indexes: Any) -> tuple[Any, Array]:
    """The offsets that the leading lists, masks and numbers pick, and the view that the other indexes take at each."""
    if not indexes or not (_is_listed(indexes[0]) or isinstance(indexes[0], int | np.integer)):
        if _first_listed(indexes) < len(indexes):
            unsupported("an array has lists for indexes with a slice between them; index it in two steps")
        return 0, _view(array, indexes)
    index = np.array(indexes[0], int) if isinstance(indexes[0], range) else as_operand(indexes[0])
    return for_each_kind(_offsets_from, array, index, indexes[1:], isinstance(indexes[0], Array))


def _offsets_from(array: Array, index: Any, rest: Any, was_array: bool) -> tuple[Any, Array]:
    if isinstance(index, Array) and index.dtype.kind == "b":
        if index.shape != array.shape[: index.ndim]:
            raise BailOut("a mask has another shape than its array")
        return _offsets(array, (*_nonzero(index), *rest))
    if isinstance(index, Array) and (index.dtype.kind == "f" or (was_array and not has_memory(index._data))):
        raise BailOut("an array of floats is an index")
    later, part = _offsets(_inner(array, 0, False), rest)
    if not isinstance(index, Array):
        return later + checked_index(index, array.shape[0]) * array._steps[0], part
    own = new_array(index.shape, np.dtype(int))
    for place in range(own.size):
        own._data[place] = checked_index(index._element(place), array.shape[0]) * array._steps[0]
    offsets = laid_out_like(own, index)
    if isinstance(later, Array) or rest:
        return offsets + later, part
    return offsets, part


def _needs_turning(array: Array, indexes: Any) -> bool:
    """Whether the indexes are as in `a[:, picks]`, which is taken as `a.T[picks].T`."""
    if not (isinstance(indexes[0], slice) or indexes[0] is Ellipsis):
        return False
    if array.ndim != 2 or len(indexes) != 2:
        unsupported("an array of over two dimensions has a list for a later index; index it in two steps")
    return True


@method("__getitem__")
def _getitem(array: Array, index: Any) -> Any:
    indexes = _as_indexes(index)
    if _first_listed(indexes) == len(indexes):
        view = _view(array, indexes)
        return view if view.shape else view._data[0]
    if _needs_turning(array, indexes):
        picked = array.T[indexes[::-1]]  # type: ignore[index]
        return picked.T if picked.ndim == 2 else unsupported("a later index has several dimensions; use a loop")
    offsets, part = _offsets(array, indexes)
    made = new_array((*offsets.shape, *part.shape), array.dtype)
    size = part.size
    for place in range(offsets.size):
        for within in range(size):
            offset = offsets._element(place) + offset_of(within, part.shape, part._steps)
            made._data[place * size + within] = part._data[int(offset)]
    return laid_out_like(made, array, offsets)


def _as_indexes(index: Any) -> Any:
    if isinstance(index, tuple) and not is_fixed(index):
        unsupported("an array's index is a tuple of unknown length; write out its parts")
    return index if is_fixed(index) else (index,)


def _itself(number: Any) -> Any:
    return number


@method("__setitem__")
def _setitem(array: Array, index: Any, given: Any) -> None:
    for_each_kind(_assign, array, _as_indexes(index), as_operand(given))


def _assign(array: Array, indexes: Any, given: Any) -> None:
    values = given.copy() if isinstance(given, Array) else given  # it may overlap its target
    if _first_listed(indexes) == len(indexes):
        view = _view(array, indexes)
        if view.shape:
            fill_from(view, _itself, (stretched(values, view.shape),))
        else:
            view._data[0] = values
    elif _needs_turning(array, indexes):
        shape = array[indexes].shape  # type: ignore[index]
        _assign(array.T, indexes[::-1], stretched(values, shape).T if isinstance(values, Array) else values)
    else:
        offsets, part = _offsets(array, indexes)
        values = stretched(values, (*offsets.shape, *part.shape))
        size = part.size
        for place in range(offsets.size):
            for within in range(size):
                offset = offsets._element(place) + offset_of(within, part.shape, part._steps)
                value = values._element(place * size + within) if isinstance(values, Array) else values
                part._data[int(offset)] = value


@rewrites(np.flatnonzero)
def _flatnonzero(a: Any) -> Array:
    array = asarray(a)
    made = new_array((variable(array.size),), np.dtype(int))
    count = 0
    for index in range(array.size):
        made._data[count] = index  # it is overwritten unless it counts, which spares the processor a guess
        count += 1 if array._element(index) else 0
    return Array(made._data, (count,), (1,), True, True)


def _coordinates(places: Any, shape: Any) -> Any:
    """The index along each side, of places that are counted in C order."""
    if len(shape) == 1:
        return (places,)
    return (*_coordinates(places // shape[-1], shape[:-1]), places % shape[-1])


def _as_column(indexes: Any) -> Any:
    """One side's indexes, which NumPy gives as a column of a table and not as an array of their own."""
    return with_known_layout(indexes, False) if isinstance(indexes, Array) else indexes


@method("nonzero")
@rewrites(np.nonzero)
def _nonzero(a: Any) -> Any:
    indexes = _coordinates(np.flatnonzero(a), asarray(a).shape)
    return indexes if len(indexes) == 1 else each_of(_as_column, indexes)


@rewrites(np.unravel_index)
def _unravel_index(indices: Any, shape: Any) -> Any:
    if np.any(np.less(indices, 0) | np.greater_equal(indices, size_of(shape))):
        raise ValueError
    return each_of(_as_column, _coordinates(np.positive(indices), shape))


@rewrites(np.flip)
def _flip(m: Any, axis: Any = None) -> Any:
    array = asarray(m)
    return array[_flipping(array.ndim, None if axis is None else checked_index(axis, array.ndim))]


def _flipping(count: int, axis: Any) -> Any:
    """The slices for so many sides that reverse one axis, or all of them if that is None."""
    if not count:
        return ()
    step = -1 if axis in (None, count - 1) else 1
    return (*_flipping(count - 1, axis), slice(None, None, step))


@rewrites(np.diff)
def _diff(a: Any) -> Any:
    array = asarray(a)
    return array[..., 1:] != array[..., :-1] if array.dtype.kind == "b" else array[..., 1:] - array[..., :-1]
