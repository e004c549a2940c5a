"""The types that the compiler infers. A value of any kind is a few LLVM scalars, which are its *parts*."""

from __future__ import annotations

import copy
import functools
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from llvmlite import ir

from impar_sim.native.memory import F64, I8, I32, I64
from impar_sim.native.signatures import RegisterType

I1 = ir.IntType(1)
F32 = ir.FloatType()
ADDRESS = I8.as_pointer()
# The one part of each class of number. Every whole number is held in a word.
NUMBERS: dict[type, Any] = {bool: I1, np.bool_: I1, int: I64, float: F64, np.float64: F64, np.float32: F32}
NUMBERS |= {np.dtype(code).type: I64 for code in np.typecodes["AllInteger"]}
_MOST_MEMBERS = 400  # of a union
_MOST_DEPTH = 24  # of records within records


class Obstacle(Exception):
    """Valid Python that cannot be compiled. It says why, and what to write."""


class Kind:
    """An inferred type. Two kinds of one *family* are joined into one, and any others become members of a Union."""

    parts: tuple[Any, ...] = ()
    cls: Any = object  # where its methods are found
    depth = 0

    def __init__(self, *key: Hashable) -> None:
        self._key = key
        self._hash = hash(key)
        self.family: Hashable = self

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: Any) -> bool:
        return self is other or (type(self) is type(other) and self._hash == other._hash and self._key == other._key)


UNKNOWN = Kind("what follows from an obstacle")
TEXT = Kind("text that is made as the program runs, which may only be passed on to an exception")
TEXT.cls = str


class Static(Kind):
    """One Python object that is known when compiling, such as None, a function, some text or a literal number."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self.cls = type(value)
        self.is_number = self.cls in NUMBERS and (self.cls is not int or -(2**63) <= value < 2**63)
        super().__init__(self.cls, repr(value) if self.cls in NUMBERS or self.cls is str else id(value))
        if self.is_number:
            self.family = self.cls


class Number(Kind):
    """Any number of one class."""

    def __init__(self, cls: type) -> None:
        super().__init__(cls)
        self.cls = cls
        self.family = cls
        self.parts = (NUMBERS[cls],)


BOOL = Number(bool)
INT = Number(int)
FLOAT = Number(float)


class Record(Kind):
    """Fields that never change, and so are passed by value: a tuple, a closure, a value class or a constant."""

    def __init__(self, cls: Any, fields: Iterable[Kind], names: tuple[Any, ...] = ()) -> None:
        self.cls = cls
        self.fields = tuple(fields)
        self.names = names
        super().__init__(cls, self.fields, names)
        self.parts = tuple(part for each in self.fields for part in each.parts)
        self.depth = 1 + max((each.depth for each in self.fields), default=0)
        self.is_tuple = isinstance(cls, type) and issubclass(cls, tuple)
        # Arrays of two shapes, or cursors over two lists, are kept apart: their fields only make sense together.
        inner = [each.family for each in self.fields if isinstance(each, Record | Address)]
        self.family = cls, names, len(self.fields), () if self.is_tuple else tuple(inner)
        if self.depth > _MOST_DEPTH:
            raise Obstacle("a tuple or a function is nested in itself without limit; use a list")


@dataclass(eq=False)
class Slot:
    """A place whose kind is all that is ever put there. When that widens, its `readers` are compiled again."""

    kind: Kind | None = None
    readers: set[Any] = field(default_factory=set)
    offset: int = 0  # in an object
    bit: int = 0  # in an object's first word, which says whether it has been assigned


class Address(Kind):
    """The address of some memory. One that `is_sealed` may only be read through, and is of its open twin's family."""

    parts = (ADDRESS,)
    is_sealed = False

    def as_sealed(self) -> Kind:
        twin = copy.copy(self)
        Kind.__init__(twin, self.family, "sealed")
        twin.family = self.family
        twin.is_sealed = True
        return twin


class Object(Address):
    """The address of mutable fields. Each place in the code that makes objects has a kind of its own."""

    def __init__(self, cls: Any, checked: bool) -> None:
        """If `checked`, a field may be read before it has a value."""
        super().__init__(id(self))
        self.cls = cls
        self.checked = checked
        self.size = 8 if checked else 0  # in bytes. A checked object starts with a bit for each field that is assigned.
        self.slots: dict[Hashable, Slot] = {}


class Pointer(Address):
    """The address of a row of elements: those of a Slot, of a constant table of one kind, or of a NumPy dtype."""

    def __init__(self, element: Slot | Kind | np.dtype, writable: bool = True) -> None:
        super().__init__(isinstance(element, np.dtype), element, writable)
        self.element = element
        self.writable = writable


class Opaque(Kind):
    """One of the register types of `native`, such as a set of bits, which only its primitives understand."""

    def __init__(self, register_type: RegisterType) -> None:
        super().__init__(register_type)
        self.register_type = register_type
        self.parts = (register_type.llvm,)


class Union(Kind):
    """One of several kinds. Its first part is the tag of the member that it holds, and the members share the others.

    If one member is `float`, a whole number also fills the float's part. So `total = 0`, which later becomes a
    float, needs no test of its tag.
    """

    def __init__(self, members: Iterable[Kind]) -> None:
        self.members = tuple(members)
        if len(self.members) > _MOST_MEMBERS:
            if any(isinstance(each, Static) and each.cls is int and not each.is_number for each in self.members):
                raise Obstacle("it works with many whole numbers beyond 64 bits; keep them as floats, or use math.comb")
            raise Obstacle("a variable can hold too many different things, such as pieces of text; use numbers")
        super().__init__(frozenset(self.members))
        needs: Counter[Any] = Counter()
        for member in self.members:
            needs |= Counter(member.parts)
        self.has_float = any(each.family is float for each in self.members)
        if self.has_float:
            needs |= Counter([F64])
        self.parts = (I32, *sorted(needs.elements(), key=str))
        self.depth = max(each.depth for each in self.members)
        self.by_family = {each.family: each for each in self.members}

    def places_of(self, member: Kind) -> list[int]:
        """Which of its parts are the member's."""
        places: list[int] = []
        for part in member.parts:
            free = (at for at in range(1, len(self.parts)) if at not in places)
            places.append(next(at for at in free if self.parts[at] == part))
        return places


_tags: dict[Hashable, int] = {}


def tag_of(kind: Kind) -> Any:
    """The tag of a kind's family. It is the same in every union, so a wider union needs no new tag."""
    return I32(_tags.setdefault(kind.family, len(_tags)))


def forget_tags() -> None:
    _tags.clear()


def members_of(kind: Kind) -> tuple[Kind, ...]:
    return kind.members if isinstance(kind, Union) else (kind,)


def is_number(kind: Kind) -> bool:
    return isinstance(kind, Number) or (isinstance(kind, Static) and kind.is_number)


def is_tuple(kind: Kind) -> bool:
    """Whether it is a tuple whose length is known."""
    return isinstance(kind, Record) and kind.is_tuple


def is_symbol(kind: Kind) -> bool:
    """Whether its tag says all about it, as for one of some pieces of text or an enum's members."""
    return all(isinstance(each, Static) and not each.is_number for each in members_of(kind))


def join(one: Kind | None, other: Kind) -> Kind:
    """The narrowest kind that covers both."""
    if one is None or one == other:
        return other
    if one is UNKNOWN or other is UNKNOWN:
        return UNKNOWN
    members = {each.family: each for each in members_of(one)}
    for each in members_of(other):
        known = members.setdefault(each.family, each)
        if known == each:
            continue
        if isinstance(known, Record) and isinstance(each, Record):
            members[each.family] = Record(each.cls, map(join, known.fields, each.fields), each.names)
        elif isinstance(each, Address):
            members[each.family] = each.as_sealed()
        else:
            members[each.family] = Number(each.cls)
    return union_of(list(members.values()))


def join_all(kinds: Iterable[Kind]) -> Kind:
    return functools.reduce(join, kinds)


def union_of(members: list[Kind]) -> Kind:
    return members[0] if len(members) == 1 else Union(members)


def general(kind: Kind) -> Kind:
    """The same kind, with any number in place of each literal one."""
    if isinstance(kind, Static) and kind.is_number:
        return Number(kind.cls)
    if isinstance(kind, Record) and kind.is_tuple:
        return Record(kind.cls, map(general, kind.fields), kind.names)
    return Union(map(general, kind.members)) if isinstance(kind, Union) else kind


def holds_any(kind: Kind, classes: Collection[type]) -> bool:
    """Whether a value may be of one of some value classes, or have one among its own parts."""
    if isinstance(kind, Record):
        return kind.cls in classes or any(holds_any(each, classes) for each in kind.fields)
    return isinstance(kind, Union) and any(holds_any(each, classes) for each in kind.members)


def _is_allocated(kind: Kind | None) -> bool:
    return isinstance(kind, Object) or (isinstance(kind, Pointer) and kind.writable)


def sealed(kind: Kind) -> Kind:
    """The kind with the same parts, for a value through which nothing may be changed."""
    if isinstance(kind, Address) and _is_allocated(kind):
        return kind.as_sealed()
    if isinstance(kind, Record) and ADDRESS in kind.parts:
        return Record(kind.cls, map(sealed, kind.fields), kind.names)
    return Union(map(sealed, kind.members)) if isinstance(kind, Union) else kind


def addresses_in(kind: Any) -> Iterator[Object | Pointer]:
    """The kinds of memory, other than constant tables, that a value points to directly. None of them is sealed."""
    if _is_allocated(kind):
        yield kind.family
    elif isinstance(kind, Record | Union) and ADDRESS in kind.parts:
        for each in kind.fields if isinstance(kind, Record) else kind.members:
            yield from addresses_in(each)


def has_addresses(kind: Kind | None) -> bool:
    """Whether a value points to any memory other than constant tables."""
    return any(addresses_in(kind))
