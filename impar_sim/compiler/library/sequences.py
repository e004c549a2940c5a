"""`range`, `tuple`, `list` and `deque`."""

from __future__ import annotations

import collections
import operator
from typing import Any

from impar_sim.compiler.library.intrinsics import (
    BailOut,
    Cells,
    Record,
    cells_like,
    is_fixed,
    new_cells,
    variable,
)
from impar_sim.compiler.library.rewriting import COPIES, expanded, methods_of, modular, rewrites, stands_for
from impar_sim.native.bits import signed
from impar_sim.native.jit import never_inline

_FIRST_ROOM = 16
_SHORT = 12  # so few are sorted by insertion
# The primes of xxHash, which is how Python hashes a tuple.
_PRIME_1 = signed(11400714785074694791)
_PRIME_2 = signed(14029467366897019727)
_PRIME_5 = 2870177450012600261


def same(one: Any, other: Any) -> bool:
    """Equality as a container sees it. It takes a thing to equal itself, which only NaN does not."""
    if isinstance(one, float) and one != one:
        raise BailOut("a container holds NaN")
    return bool(one == other)


@modular
def checked_index(index: Any, size: int) -> int:
    """An index that counts from the start, given one from either end."""
    index = operator.index(index)
    if index < 0:
        index += size
    if not 0 <= index < size:
        raise IndexError
    return index


@modular
def _bound(given: Any, size: int, lowest: int, otherwise: int) -> int:
    """One end of a slice, kept between `lowest` and `size + lowest`."""
    if given is None:
        return otherwise
    index = operator.index(given)
    return max(index + size, lowest) if index < 0 else min(index, size + lowest)


def indexes_of(part: slice, size: int) -> Range:
    step = 1 if part.step is None else operator.index(part.step)
    if step < 0:
        return Range(_bound(part.start, size, -1, size - 1), _bound(part.stop, size, -1, -1), step)
    return range(_bound(part.start, size, 0, 0), _bound(part.stop, size, 0, size), step)  # type: ignore[return-value]


class _Forward(Record):
    """The cursor of a loop over a tuple, a list or a deque."""

    items: Any
    index: int

    def __bool__(self) -> bool:
        return self.index < len(self.items)

    def _first(self) -> Any:
        return self.items[self.index] if is_fixed(self.items) else self.items._cells[self.index]

    @modular
    def _rest(self) -> _Forward:
        return _Forward(self.items, self.index + 1)


class Sequence:
    """What follows from a length, indexes and a loop."""

    def __len__(self: Any) -> int:
        return self._size

    def __iter__(self) -> Any:
        return _Forward(self, variable(0))

    def __contains__(self, wanted: Any) -> bool:
        for item in self:  # noqa: SIM110
            if same(item, wanted):
                return True
        return False

    def index(self: Any, wanted: Any, start: Any = 0, stop: Any = None) -> int:
        for index in indexes_of(slice(start, stop), len(self)):
            if same(self[index], wanted):
                return index
        raise ValueError

    def count(self, wanted: Any) -> int:
        count = 0
        for item in self:
            count += 1 if same(item, wanted) else 0
        return count

    def _compared(self: Any, other: Any, compare: Any) -> Any:
        if not isinstance(other, tuple if isinstance(self, tuple) else type(self)):
            return NotImplemented
        if is_fixed(self) and is_fixed(other):
            return _compared_in_turn(self, other, compare)
        for index in range(min(len(self), len(other))):
            if not same(self[index], other[index]):
                return compare is not operator.eq and compare(self[index], other[index])
        return compare(len(self), len(other))

    def __eq__(self, other: Any) -> Any:
        return self._compared(other, operator.eq)

    def __lt__(self, other: Any) -> Any:
        return self._compared(other, operator.lt)

    def __le__(self, other: Any) -> Any:
        return self._compared(other, operator.le)

    def __gt__(self, other: Any) -> Any:
        return self._compared(other, operator.gt)

    def __ge__(self, other: Any) -> Any:
        return self._compared(other, operator.ge)


def _compared_in_turn(one: Any, other: Any, compare: Any) -> Any:
    """Compare two tuples of known length, in which each item may have a kind of its own."""
    if not one or not other:
        return compare(len(one), len(other))
    if same(one[0], other[0]):
        return _compared_in_turn(one[1:], other[1:], compare)
    return compare is not operator.eq and compare(one[0], other[0])


@stands_for(range)
class Range(Record, Sequence):
    start: int
    stop: int
    step: int

    def __bool__(self) -> bool:
        return self.start < self.stop if self.step > 0 else self.start > self.stop

    def _first(self) -> int:
        return self.start

    def _rest(self) -> Range:
        return Range(self.start + self.step, self.stop, self.step)

    def __hash__(self) -> int:
        return hash((len(self), self.start if self else None, self.step if len(self) > 1 else None))

    def __len__(self) -> int:
        direction = 1 if self.step > 0 else -1
        return max(0, (self.stop - self.start + self.step - direction) // self.step)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            part: Any = indexes_of(index, len(self))
            return Range(self.start + part.start * self.step, self.start + part.stop * self.step, part.step * self.step)
        return self.start + checked_index(index, len(self)) * self.step


@rewrites(range)
@expanded
def _range(first: Any, stop: Any = None, step: Any = 1, /) -> Range:
    if step == 0:
        raise ValueError
    if stop is None:
        return Range(variable(0), variable(operator.index(first)), 1)
    return Range(variable(operator.index(first)), variable(operator.index(stop)), operator.index(step))


COPIES[range] = lambda original: Range(original.start, original.stop, original.step)


@methods_of(tuple)
class Tuple(Sequence):
    def __getitem__(self: Any, index: Any) -> Any:
        """Slice a tuple of known length. The compiler itself takes whole numbers and literal slices."""
        return long_tuple(self)[index]

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, tuple):
            return NotImplemented
        items = list(self)
        items.extend(other)
        return long_tuple(items)

    def __mul__(self, times: Any) -> Any:
        return long_tuple(list(self) * times)

    __rmul__ = __mul__

    @modular
    def __hash__(self) -> int:
        mixed = _PRIME_5
        for item in self:
            mixed += hash(item) * _PRIME_2
            rotated = (mixed * 2**31) | ((mixed >> 33) & (2**31 - 1))  # to the left, by 31 bits
            mixed = rotated * _PRIME_1
        mixed += len(self) ^ _PRIME_5 ^ 3527539
        return 1546275796 if mixed == -1 else mixed


@stands_for(tuple)
class LongTuple(Record, Tuple):
    """A tuple whose length is not known when compiling, or is a long constant."""

    _cells: Any
    _size: int

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return long_tuple(self._cells[each] for each in indexes_of(index, self._size))
        return self._cells[checked_index(index, self._size)]


def long_tuple(items: Any) -> LongTuple:
    listed = List(items)
    return LongTuple(listed._cells, listed._size)


@expanded
def unpacked(items: Any, count: int, or_more: bool = False) -> Any:
    """The items as a list, which must have `count` of them, or with `or_more` at least that many."""
    listed = List()
    for item in items:
        listed.append(item)
        if len(listed) > count and not or_more:
            raise ValueError
    if len(listed) < count:
        raise ValueError
    return listed


class _Growing(Sequence):
    """What a list and a deque share."""

    __hash__ = None  # type: ignore[assignment]

    def _begin(self) -> None:
        self._cells = new_cells(_FIRST_ROOM)
        self._size = 0
        self._room = _FIRST_ROOM

    @modular
    def _push(self, item: Any) -> None:
        size = self._size
        if size == self._room:
            self._cells = _enlarged(self._cells, size)
            self._room = 4 * size
        self._cells[size] = item
        self._size = size + 1

    @modular
    def _insert(self, index: int, item: Any) -> None:
        self._push(item)
        for later in range(self._size - 1, index, -1):
            self._cells[later] = self._cells[later - 1]
        self._cells[index] = item

    @modular
    def _pop(self, index: Any = -1) -> Any:
        index = checked_index(index, self._size)
        item = self._cells[index]
        self._size -= 1
        for later in range(index, self._size):
            self._cells[later] = self._cells[later + 1]
        return item

    def __getitem__(self, index: Any) -> Any:
        return self._cells[checked_index(index, self._size)]

    def __setitem__(self, index: Any, item: Any) -> None:
        self._cells[checked_index(index, self._size)] = item

    def remove(self, item: Any) -> None:
        self._pop(self.index(item))

    def clear(self) -> None:
        self._size = 0

    def reverse(self) -> None:
        cells = self._cells
        last = self._size - 1
        for index in range(self._size // 2):
            cells[index], cells[last - index] = cells[last - index], cells[index]


@modular
def _enlarged(cells: Any, size: int) -> Any:
    never_inline()
    larger = cells_like(cells, 4 * size)
    for index in range(size):
        larger[index] = cells[index]
    return larger


@rewrites(list)
class List(_Growing):
    append = _Growing._push
    pop = _Growing._pop

    def __init__(self, items: Any = (), /) -> None:
        self._begin()
        for item in items:
            self._push(item)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return List(self._cells[each] for each in indexes_of(index, self._size))
        return self._cells[checked_index(index, self._size)]

    def __setitem__(self, index: Any, item: Any) -> None:
        if not isinstance(index, slice):
            self._cells[checked_index(index, self._size)] = item
            return
        places = indexes_of(index, self._size)
        items = List(item)
        if places.step == 1:
            del self[index]
            for count, each in enumerate(items):
                self._insert(places.start + count, each)
        else:
            for place, each in List(zip(places, items, strict=True)):
                self._cells[place] = each

    def __delitem__(self, index: Any) -> None:
        if isinstance(index, slice):
            places = indexes_of(index, self._size)
            from_the_end = places[::-1] if places.step > 0 else places
            for place in from_the_end:
                self._pop(place)
        else:
            self._pop(index)

    def extend(self, items: Any) -> None:
        if isinstance(items, list):  # which may be this one
            for index in range(len(items)):
                self._push(items[index])
        else:
            for item in items:
                self._push(item)

    def insert(self, index: Any, item: Any) -> None:
        self._insert(_bound(index, self._size, 0, 0), item)

    @expanded
    def copy(self) -> List:
        return List(self)

    @expanded
    def __add__(self, other: Any) -> Any:
        return List(self).__iadd__(other) if isinstance(other, list) else NotImplemented

    def __iadd__(self, other: Any) -> List:
        self.extend(other)
        return self

    @expanded
    def __mul__(self, times: Any) -> Any:
        if not hasattr(times, "__index__") or hasattr(times, "__len__"):
            return NotImplemented
        repeated = List()
        if self:
            for _ in range(times):
                repeated.extend(self)
        return repeated

    __rmul__ = __mul__

    def __imul__(self, times: Any) -> List:
        self[:] = self * times
        return self

    def sort(self, *, key: Any = None, reverse: Any = False) -> None:
        cells = self._cells
        size = self._size
        if key is None:
            _sort(cells, size, _itself, bool(reverse))
            return
        pairs = new_cells(size)
        self._size = 0  # as Python's seems to be while it is sorted, which shows in `items.sort(key=items.count)`
        try:
            for index in range(size):
                pairs[index] = key(cells[index]), cells[index]
                if self._size:
                    raise BailOut("a list is changed while it is sorted")
        finally:
            self._size = size
        _sort(pairs, size, _first_of, bool(reverse))
        for index in range(size):
            cells[index] = pairs[index][1]


def _itself(item: Any) -> Any:
    return item


def _first_of(pair: Any) -> Any:
    return pair[0]


def _precedes(one: Any, other: Any, reverse: bool) -> bool:
    """Whether one key goes before another. Any stable sort gives Python's order, if every two can be ranked."""
    if isinstance(one, set | frozenset) or (isinstance(one, float) and one != one):
        raise BailOut("a sort meets NaN or sets, which have no order")
    if isinstance(other, float) and other != other:
        raise BailOut("a sort meets NaN or sets, which have no order")
    return bool(other < one if reverse else one < other)


@modular
def _sort(cells: Any, size: int, key: Any, reverse: bool) -> None:
    """Sort some cells stably. Short runs are sorted by insertion, and then merged in pairs."""
    for index in range(1, size):
        item = cells[index]
        place = index
        start = index - index % _SHORT  # of its run
        while place > start and _precedes(key(item), key(cells[place - 1]), reverse):
            cells[place] = cells[place - 1]
            place -= 1
        cells[place] = item
    if size > _SHORT:
        _merge_runs(cells, size, key, reverse)


@modular
def _merge_runs(cells: Any, size: int, key: Any, reverse: bool) -> None:
    never_inline()
    spare = cells_like(cells, size)
    run = _SHORT
    while run < size:
        for index in range(size):
            spare[index] = cells[index]
        for start in range(0, size, 2 * run):
            middle = min(start + run, size)
            end = min(start + 2 * run, size)
            left = start
            right = middle
            for index in range(start, end):
                from_right = left == middle or (right < end and _precedes(key(spare[right]), key(spare[left]), reverse))
                cells[index] = spare[right if from_right else left]
                left += 0 if from_right else 1
                right += 1 if from_right else 0
        run *= 2


@rewrites(collections.deque)
class Deque(_Growing):
    def __init__(self, iterable: Any = (), maxlen: Any = None) -> None:
        self._begin()
        self.maxlen = maxlen
        self.extend(iterable)

    def append(self, item: Any) -> None:
        self._push(item)
        if self.maxlen is not None and self._size > self.maxlen:
            self._pop(0)

    def __reversed__(self) -> Any:
        return reversed(list(self))

    def appendleft(self, item: Any) -> None:
        self._insert(0, item)
        if self.maxlen is not None and self._size > self.maxlen:
            self._pop()

    def extend(self, items: Any) -> None:
        for item in List(items):
            self.append(item)

    def pop(self) -> Any:
        return self._pop()

    def popleft(self) -> Any:
        return self._pop(0)

    def rotate(self, steps: int = 1) -> None:
        if self._size:
            for _ in range(steps % self._size):
                self._insert(0, self._pop())


def _constant_list(items: Any) -> List:
    made = List.__new__(List)
    made._cells = Cells(items)
    made._size = len(items)
    made._room = len(items)
    return made


COPIES[list] = _constant_list
COPIES[tuple] = lambda items: LongTuple(_constant_list(items)._cells, len(items))
