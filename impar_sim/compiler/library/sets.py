"""`set` and `frozenset`.

A loop over a set goes through its hash table, and so `min(names, key=...)` breaks its ties by that table. To give
Python's answers, this one probes, grows and combines exactly as CPython's does.
"""

from __future__ import annotations

import ctypes
import sys
from typing import Any

from impar_sim.compiler.library.intrinsics import Record, cells_like, new_cells, variable
from impar_sim.compiler.library.rewriting import COPIES, expanded, modular, rewrites, stands_for
from impar_sim.compiler.library.sequences import same
from impar_sim.native.bits import lowest_bit
from impar_sim.native.jit import never_inline

_SMALLEST = 8  # places in a table
_NEARBY = 9  # places after a key's own that are tried before a jump
_WORD = 32  # places whose marks share one number, so that a place's number is at `place >> 5`
_SUBSET_STOPS_EARLY = sys.version_info >= (3, 12)  # whether `issubset` leaves the rest of an iterator unread


def _has(marks: Any, place: int) -> bool:
    return (marks[place >> 5] >> (place & (_WORD - 1))) & 1 == 1


def _flip(marks: Any, place: int) -> None:
    marks[place >> 5] ^= 1 << (place & (_WORD - 1))


class _Table(Record):
    """A set's hash table. A place is `full` if it has a key, and `used` if it ever had one."""

    keys: Any
    full: Any
    used: Any
    mask: int

    def probe(self, key: Any) -> int:
        """The key's place. If it is absent, that is the last one vacated on the way, or else the first never used."""
        mixed = hash(key)
        place = mixed & self.mask
        if not _has(self.used, place) or (_has(self.full, place) and same(self.keys[place], key)):
            return place
        return self._probe_further(key, mixed)

    @modular
    def _probe_further(self, key: Any, mixed: int) -> int:
        never_inline()
        start = mixed & self.mask
        vacated = -1
        while True:
            nearby = _NEARBY if start + _NEARBY <= self.mask else 0
            for place in range(start, start + 1 + nearby):
                if not _has(self.used, place):
                    return place if vacated < 0 else vacated
                if not _has(self.full, place):
                    vacated = place
                elif same(self.keys[place], key):
                    return place
            mixed = (mixed >> 5) & (2**59 - 1)  # as an unsigned number would shift
            start = (start * 5 + 1 + mixed) & self.mask

    def put(self, place: int, key: Any) -> None:
        self.keys[place] = key
        self.full[place >> 5] |= 1 << (place & (_WORD - 1))
        self.used[place >> 5] |= 1 << (place & (_WORD - 1))

    def cursor(self) -> Any:
        return _Places(self, variable(0), self.full[0])._settled()

    def resized(self, count: int) -> _Table:
        """The smallest table with more than `count` places."""
        never_inline()
        size = _SMALLEST
        while size <= count:
            size *= 2
        words = (size + _WORD - 1) // _WORD
        table = _Table(
            cells_like(self.keys, size), cells_like(self.full, words), cells_like(self.used, words), size - 1
        )
        for word in range(words):
            table.full[word] = table.used[word] = 0
        for key in self.cursor():
            table.put(table.probe(key), key)
        return table


class _Places(Record):
    """The cursor of a loop over a table's keys."""

    table: _Table
    word: int
    left: int  # of that word's marks

    @modular
    def _settled(self) -> _Places:
        """The cursor, moved on to the first word that has any marks left."""
        word = self.word
        left = self.left
        while not left and word < (self.table.mask >> 5):
            word += 1
            left = self.table.full[word]
        return _Places(self.table, word, left)

    def __bool__(self) -> bool:
        return self.left != 0

    @modular
    def _first(self) -> Any:
        return self.table.keys[self.word * _WORD + lowest_bit(self.left)]

    def _rest(self) -> _Places:
        return _Places(self.table, self.word, self.left & (self.left - 1))._settled()


@stands_for(frozenset)
class FrozenSet:
    def __init__(self, items: Any = (), /) -> None:
        self._begin()
        self._update(items)

    def _begin(self) -> None:
        self._table = _Table(new_cells(_SMALLEST), new_cells(1), new_cells(1), variable(_SMALLEST - 1))
        self._table.full[0] = self._table.used[0] = 0
        self._size = self._used = 0

    def _resize(self, count: int) -> None:
        self._table = self._table.resized(count)
        self._used = self._size

    def _make_room(self) -> None:
        self._resize(self._size * (2 if self._size > 50000 else 4))

    @modular
    def _add(self, key: Any) -> None:
        table = self._table
        place = table.probe(key)
        if _has(table.full, place):
            return
        is_new = not _has(table.used, place)
        table.put(place, key)
        self._size += 1
        if is_new:
            self._used += 1
            if self._used * 5 >= table.mask * 3:
                self._make_room()

    def _discard(self, key: Any) -> bool:
        place = self._table.probe(key)
        if not _has(self._table.full, place):
            return False
        _flip(self._table.full, place)
        self._size -= 1
        return True

    def _update(self, items: Any) -> None:
        if isinstance(items, FrozenSet) or type(items) is dict:
            if isinstance(items, FrozenSet) and (not items or items is self):
                return
            if (self._used + len(items)) * 5 >= self._table.mask * 3:
                self._resize((self._size + len(items)) * 2)
        if isinstance(items, FrozenSet) and not self._used:
            self._copy(items)
        else:
            for item in items:
                self._add(item)

    def _copy(self, other: FrozenSet) -> None:
        table = self._table
        theirs = other._table
        keeps_places = table.mask == theirs.mask and other._used == other._size
        for place in range(theirs.mask + 1):
            if _has(theirs.full, place):
                table.put(place if keeps_places else table.probe(theirs.keys[place]), theirs.keys[place])
        self._size = self._used = other._size

    def _remove_all(self, items: Any) -> None:
        for item in items:
            self._discard(item)
        if self._used - self._size > self._table.mask // 4:
            self._make_room()

    def _toggle_all(self, items: Any) -> None:
        distinct = items if isinstance(items, FrozenSet) or type(items) is dict else Set(items)
        for item in distinct:
            if not self._discard(item):
                self._add(item)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Any:
        return _Unchanged(self, self._size, self._table.cursor())

    def __contains__(self, key: Any) -> bool:
        return _has(self._table.full, self._table.probe(key))

    @modular
    def __hash__(self) -> int:
        mixed = (self._size + 1) * 1927868237
        for key in self:
            mixed ^= (hash(key) ^ 89869747 ^ (hash(key) * 2**16)) * 3644798167
        mixed ^= ((mixed >> 11) & (2**53 - 1)) ^ ((mixed >> 25) & (2**39 - 1))
        mixed = mixed * 69069 + 907133923
        return 590923713 if mixed == -1 else mixed

    @expanded
    def _new(self, items: Any) -> Any:
        """A new set of this one's class, even if the items are its own."""
        return Set(items) if isinstance(self, Set) else FrozenSet(items)

    def copy(self) -> Any:
        return Set(self) if isinstance(self, Set) else self

    def union(self, *others: Any) -> Any:
        result = self._new(self)
        for other in others:
            if other is not self:
                result._update(other)
        return result

    def _common(self, other: Any) -> Any:
        if isinstance(other, FrozenSet) and len(other) > len(self):
            return self._new(key for key in self if key in other)
        if other is self:
            return self._new(self)
        common = self._new(())
        for key in other:
            if key in self:
                common._add(key)
                if len(common) == len(self):  # Python leaves the rest of an iterator unread
                    break
        return common

    def intersection(self, *others: Any) -> Any:
        result = self
        for other in others:
            result = result._common(other)
        return result if others else self._new(self)

    def difference(self, *others: Any) -> Any:
        if not others:
            return self._new(self)
        other = others[0]
        if (isinstance(other, FrozenSet) or type(other) is dict) and len(self) // 4 <= len(other):
            result = self._new(key for key in self if key not in other)
        else:
            result = self._new(self)
            result._remove_all(other)
        for other in others[1:]:
            result._remove_all(other)
        return result

    def symmetric_difference(self, other: Any) -> Any:
        result = self._new(other)
        result._toggle_all(self)
        return result

    def isdisjoint(self, other: Any) -> bool:
        return not any(key in self for key in other)

    def issuperset(self, other: Any) -> bool:
        return all(key in self for key in other)

    def issubset(self, other: Any) -> bool:
        if isinstance(other, FrozenSet):
            return other.issuperset(self)
        return len(self._common(other)) == len(self) if _SUBSET_STOPS_EARLY else Set(other).issuperset(self)

    def __or__(self, other: Any) -> Any:
        return self.union(other) if isinstance(other, FrozenSet) else NotImplemented

    def __and__(self, other: Any) -> Any:
        return self._common(other) if isinstance(other, FrozenSet) else NotImplemented

    def __sub__(self, other: Any) -> Any:
        return self.difference(other) if isinstance(other, FrozenSet) else NotImplemented

    def __xor__(self, other: Any) -> Any:
        return self.symmetric_difference(other) if isinstance(other, FrozenSet) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        """Decline, since a set on the left would have answered already."""
        return NotImplemented

    __rand__ = __rsub__ = __rxor__ = __ror__

    def __eq__(self, other: Any) -> Any:
        return len(self) == len(other) and self.issubset(other) if isinstance(other, FrozenSet) else NotImplemented

    def __le__(self, other: Any) -> Any:
        return self.issubset(other) if isinstance(other, FrozenSet) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return len(self) < len(other) and self.issubset(other) if isinstance(other, FrozenSet) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return other <= self if isinstance(other, FrozenSet) else NotImplemented

    def __gt__(self, other: Any) -> Any:
        return other < self if isinstance(other, FrozenSet) else NotImplemented


@rewrites(frozenset)
@expanded
def _frozenset(items: Any = (), /) -> Any:
    """Give a frozen set back as it is, as Python does. A copy's table could have another size, and another order."""
    return items if type(items) is frozenset else FrozenSet(items)


class _Unchanged(Record):
    """The cursor of a loop over a set, which must keep its size meanwhile."""

    of: FrozenSet
    size: int
    places: _Places

    def __bool__(self) -> bool:
        if self.of._size != self.size:
            raise RuntimeError
        return bool(self.places)

    def _first(self) -> Any:
        return self.places._first()

    def _rest(self) -> _Unchanged:
        return _Unchanged(self.of, self.size, self.places._rest())


@rewrites(set)
class Set(FrozenSet):
    __hash__ = None  # type: ignore[assignment]
    add = FrozenSet._add

    def __init__(self, items: Any = (), /) -> None:
        self._begin()
        self._finger = 0  # where `pop` looks next
        self._update(items)

    def discard(self, key: Any) -> None:
        self._discard(key)

    def remove(self, key: Any) -> None:
        if not self._discard(key):
            raise KeyError

    def pop(self) -> Any:
        if not self._size:
            raise KeyError
        place = self._finger & self._table.mask
        while not _has(self._table.full, place):
            place = (place + 1) & self._table.mask
        _flip(self._table.full, place)
        self._size -= 1
        self._finger = place + 1
        return self._table.keys[place]

    def clear(self) -> None:
        self._empty(0)

    def _empty(self, mask: int) -> None:
        for word in range((self._table.mask >> 5) + 1):
            self._table.full[word] = 0
        self._size = 0
        self._resize(mask)

    def update(self, *others: Any) -> None:
        for other in others:
            self._update(other)

    def difference_update(self, *others: Any) -> None:
        for other in others:
            if other is self:
                self.clear()
            else:
                self._remove_all(other)

    def intersection_update(self, *others: Any) -> None:
        common = self.intersection(*others)
        self._empty(common._table.mask)
        self._copy(common)

    def symmetric_difference_update(self, other: Any) -> None:
        if other is self:
            self.clear()
        else:
            self._toggle_all(other)

    def _in_place(self, change: Any, other: Any) -> Any:
        if not isinstance(other, FrozenSet):
            return NotImplemented
        change(self, other)
        return self

    def __ior__(self, other: Any) -> Any:
        return self._in_place(Set.update, other)

    def __iand__(self, other: Any) -> Any:
        return self._in_place(Set.intersection_update, other)

    def __isub__(self, other: Any) -> Any:
        return self._in_place(Set.difference_update, other)

    def __ixor__(self, other: Any) -> Any:
        return self._in_place(Set.symmetric_difference_update, other)


class _Header(ctypes.Structure):
    """How CPython's set begins, after what every object has. An entry of its table is a key's address and its hash."""

    _fields_ = (
        ("used", ctypes.c_ssize_t),
        ("size", ctypes.c_ssize_t),
        ("mask", ctypes.c_ssize_t),
        ("entries", ctypes.POINTER(ctypes.c_ssize_t * 2)),
    )


def _constant_set(original: Any) -> FrozenSet:
    """A copy of one of Python's sets. Each key's place depends on how that was built, so its own table is read."""
    header = _Header.from_address(id(original) + object.__basicsize__)
    keys = {id(key): key for key in original}
    words = header.mask // _WORD + 1
    table = _Table(new_cells(header.mask + 1), new_cells(words), new_cells(words), header.mask)
    table.full[:] = table.used[:] = [0] * words
    for place in range(header.mask + 1):
        address = header.entries[place][0]
        if address in keys:
            table.put(place, keys[address])
        elif address:
            _flip(table.used, place)
    made = object.__new__(Set if isinstance(original, set) else FrozenSet)
    made._table = table
    made._size = len(original)
    made._used = header.used
    return made


COPIES[set] = COPIES[frozenset] = _constant_set
