"""NumPy's array: its shape and its views. The other array modules give it the rest of its methods.

Every new array here is in C order, whereas NumPy lays many a result out as its operands are. That shows only in whether
`ravel`, `reshape` and `ascontiguousarray` give a view or a copy. So an array knows whether its layout is sure to be
NumPy's, and those three bail out if it is not.
"""

from __future__ import annotations

import operator
import sys
import types
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from impar_sim.compiler.library.intrinsics import (
    BailOut,
    NoContext,
    Record,
    dtype_of,
    each_of,
    is_fixed,
    is_read_only,
    is_static,
    new_memory,
    unsupported,
    variable,
)
from impar_sim.compiler.library.rewriting import expanded, modular, rewrites, stands_for

F = TypeVar("F")


def size_of(shape: Any) -> int:
    return shape[0] * size_of(shape[1:]) if shape else 1


def steps_for(shape: Any) -> Any:
    """The steps of an array in C order. Steps count elements, not bytes."""
    return (size_of(shape[1:]), *steps_for(shape[1:])) if shape else ()


@modular
def offset_of(index: int, shape: Any, steps: Any) -> int:
    """The offset of the element that is at `index` in C order."""
    if not shape:
        return 0
    if len(shape) == 1:
        return index * steps[0]
    return offset_of(index // shape[-1], shape[:-1], steps[:-1]) + index % shape[-1] * steps[-1]


@stands_for(np.ndarray)
class Array(Record):
    _data: Any
    shape: Any
    _steps: Any
    _dense: bool  # known to be in C order, with no gaps
    _known_layout: bool  # whether NumPy's own array is sure to have the same steps

    __hash__ = None  # type: ignore[assignment]

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return size_of(self.shape)

    @property
    def dtype(self) -> Any:
        return dtype_of(self._data)

    @property
    def T(self) -> Array:
        return Array(
            self._data, self.shape[::-1], self._steps[::-1], self.ndim == 1 and self._dense, self._known_layout
        )

    @property
    def flat(self) -> Any:
        if is_static(self._dense) and self._dense:
            return self._raveled()
        return unsupported("use .ravel() in place of .flat")

    def __len__(self) -> int:
        return self.shape[0]

    @modular
    def _row(self, index: int) -> Any:
        """`self[index]`, unchecked."""
        if self.ndim == 1:
            return self._data[index * self._steps[0]]
        start = self._data + index * self._steps[0]
        return Array(start, self.shape[1:], self._steps[1:], self._dense, self._known_layout)

    def _element(self, index: int) -> Any:
        """`self.flat[index]`, unchecked."""
        return self._data[index if self._dense else offset_of(index, self.shape, self._steps)]

    def __iter__(self) -> Any:
        return _Rows(self, variable(0))

    def _only(self) -> Any:
        if self.size != 1:
            raise ValueError
        return self._data[0]

    def __bool__(self) -> bool:
        if not self.size:
            raise BailOut("an empty array is taken as true or false; test its size")
        return bool(self._only())

    def __float__(self) -> float:
        raise BailOut("an array is taken for a number; give it an index")

    __int__ = __index__ = __float__

    def item(self) -> Any:
        return self._only().item()

    def tolist(self) -> Any:
        return [row.item() if self.ndim == 1 else row.tolist() for row in self]

    def _converted(self, dtype: Any) -> Array:
        """A copy in C order, of this dtype."""
        made = new_array(self.shape, dtype)
        for index in range(self.size):
            made._data[index] = self._element(index)
        return made

    def astype(self, dtype: Any) -> Array:
        return laid_out_like(self._converted(np.dtype(dtype)), self)

    def copy(self) -> Array:
        return self._converted(self.dtype)

    def copy_of_borrowed(self) -> Array:
        """A copy that stands for this very array, whose memory is about to go back to Numba."""
        return with_known_layout(self.copy(), self._known_layout and self._dense)

    def flatten(self) -> Array:
        return self.copy()._raveled()

    def ravel(self) -> Array:
        self.check_layout()
        return self._raveled()

    def check_layout(self) -> None:
        """Bail out if NumPy might make a view of this array where we make a copy, or the reverse."""
        if not self._known_layout and not (self._dense and is_read_only(self._data)):
            raise BailOut("whether NumPy gives a view or a copy here depends on the order in memory; use .copy() first")

    def _raveled(self) -> Array:
        """The elements in one row, which may be a view or a copy."""
        return Array(self.contiguous()._data, (self.size,), (1,), True, True)

    def contiguous(self) -> Array:
        """The same array if it is in C order with no gaps, and otherwise a copy that is."""
        steps = steps_for(self.shape)
        if self._dense or self._can_be_seen_as(self.shape, steps):
            return Array(self._data, self.shape, steps, True, True)
        return self.copy()

    def _can_be_seen_as(self, shape: Any, steps: Any) -> bool:
        """Whether that shape and those steps find the same elements in the same order."""
        for index in range(self.size):
            if offset_of(index, shape, steps) != offset_of(index, self.shape, self._steps):
                return False
        return True

    def reshape(self, *sides: Any) -> Array:
        shape = as_shape(sides[0] if len(sides) == 1 else sides)
        known = size_of(each_of(_known_side, shape))
        if shape.count(-1) > 1 or min(shape) < -1 or not known:
            raise BailOut("reshape is given a side of 0, or several that are negative")
        shape = each_of(_given_side, shape, self.size // known)
        if size_of(shape) != self.size:
            raise ValueError
        self.check_layout()
        if self._dense:
            return Array(self._data, shape, steps_for(shape), True, self._known_layout)
        steps = each_of(offset_of, steps_for(shape), self.shape, self._steps) if self.size else steps_for(shape)
        if self._can_be_seen_as(shape, steps):  # NumPy makes a view wherever it can
            return Array(self._data, shape, steps, False, True)
        return Array(self.copy()._data, shape, steps_for(shape), False, True)

    def transpose(self) -> Array:
        return self.T

    def fill(self, value: Any) -> None:
        for index in range(self.size):
            self._data[index if self._dense else offset_of(index, self.shape, self._steps)] = value


def with_known_layout(array: Any, is_known: bool) -> Array:
    return Array(array._data, array.shape, array._steps, array._dense, is_known)


def laid_out_like(made: Any, *sources: Any) -> Array:
    """A new array, which NumPy would lay out in the order of the arrays that it was made from."""
    return made if made.ndim == 1 else with_known_layout(made, _all_keep_c_order(sources))


def _all_keep_c_order(sources: Any) -> bool:
    return not sources or (keeps_c_order(sources[0]) and _all_keep_c_order(sources[1:]))


def keeps_c_order(source: Any) -> bool:
    """Whether what NumPy makes from an array or a number is sure to be in C order."""
    if not isinstance(source, Array) or source.ndim == 1:
        return True
    return source._known_layout and (source._dense or _has_falling_steps(source))


def _has_falling_steps(array: Array) -> bool:
    earlier = sys.maxsize
    for axis in range(array.ndim):
        if array.shape[axis] > 1:
            step = abs(array._steps[axis])
            if step > earlier:
                return False
            earlier = step
    return True


def _known_side(side: int) -> int:
    return 1 if side == -1 else side


def _given_side(side: int, rest: int) -> int:
    return rest if side == -1 else side


class _Rows(Record):
    """The cursor of a loop over an array."""

    array: Array
    index: int

    def __bool__(self) -> bool:
        return self.index < self.array.shape[0]

    def _first(self) -> Any:
        return self.array._row(self.index)

    @modular
    def _rest(self) -> _Rows:
        return _Rows(self.array, self.index + 1)


def as_shape(given: Any) -> Any:
    if is_fixed(given):
        return each_of(operator.index, given)
    if isinstance(given, list | tuple):
        return unsupported("a shape is a list, or a tuple of unknown length; write out the tuple")
    return (operator.index(given),)


@expanded
def new_array(shape: Any, dtype: Any) -> Array:
    """An array in C order, whose elements have no values yet."""
    return Array(new_memory(size_of(shape), dtype), shape, steps_for(shape), True, True)


def method(*names: str) -> Callable[[F], F]:
    """Make a function a method of arrays too."""

    def register(function: F) -> F:
        for name in names:
            setattr(Array, name, function)
        return function

    return register


class _Named:
    """One row of `Records`, whose fields are read by their names. In a recarray they are attributes too."""

    def __init__(self, fields: Any, as_attributes: bool) -> None:
        self._by_name = types.SimpleNamespace(**fields)
        if as_attributes:
            vars(self).update(fields)

    def __getitem__(self, name: Any) -> Any:
        if isinstance(name, str):
            return getattr(self._by_name, name)
        return unsupported("name a record's field, or give one index")


class Records(_Named):
    """A constant array whose dtype has named fields."""

    def __init__(self, array: np.ndarray) -> None:
        names = array.dtype.names or ()
        super().__init__({name: np.array(array[name]) for name in names}, isinstance(array, np.recarray))
        self._rows = [_Named({name: row[name] for name in names}, isinstance(row, np.record)) for row in array]

    def __getitem__(self, index: Any) -> Any:
        return self._rows[index] if hasattr(index, "__index__") else super().__getitem__(index)

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Any:
        return iter(self._rows)


@rewrites(np.errstate)
class _ErrorState(NoContext):
    """Compiled code gives no warnings, so it has none to turn off."""

    def __init__(self, **handling: Any) -> None:
        for _, how in handling.items():
            if how != "ignore":
                unsupported("np.errstate can only be told to ignore; test the numbers first")
