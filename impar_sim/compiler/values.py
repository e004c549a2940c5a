"""Values as the compiler holds them, and their conversion to wider kinds. Nothing here branches."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from llvmlite import ir

from impar_sim.compiler.kinds import (
    BOOL,
    F32,
    I1,
    INT,
    NUMBERS,
    UNKNOWN,
    Kind,
    Record,
    Static,
    Union,
    general,
    is_tuple,
    members_of,
    sealed,
    tag_of,
    union_of,
)
from impar_sim.native.bits import signed
from impar_sim.native.memory import F64, I64


class Value(NamedTuple):
    """What stands for a Python object while compiling: its kind, and an LLVM value for each part of that."""

    kind: Any
    parts: tuple[Any, ...] = ()
    origin: Any = None  # the Python object, if it is a constant list, dict or the like

    @property
    def is_static(self) -> bool:
        return isinstance(self.kind, Static)

    @property
    def constant(self) -> Any:
        return self.kind.value

    @property
    def scalar(self) -> Any:
        """A number or an address, for LLVM."""
        return self.parts[0] if self.parts else scalar_of(self.kind.value)

    @property
    def fields(self) -> list["Value"]:
        """The fields of a record."""
        found = []
        start = 0
        for kind in self.kind.fields:
            found.append(Value(kind, self.parts[start : start + len(kind.parts)]))
            start += len(kind.parts)
        return found

    def field(self, name: str) -> "Value":
        return self.fields[self.kind.names.index(name)]

    def as_member(self, member: Kind) -> "Value":
        """What a Union holds, if its tag is that of this member."""
        return Value(member, tuple(self.parts[place] for place in self.kind.places_of(member)))


def static(value: Any) -> Value:
    return Value(Static(value))


NONE = static(None)
TRUE = static(True)
FALSE = static(False)
UNKNOWN_VALUE = Value(UNKNOWN)


def scalar_of(number: Any) -> Any:
    """LLVM's constant for a number."""
    part = NUMBERS[type(number)]
    return part(float(number) if part in (F32, F64) else signed(int(number)))


def boolean(bit: Any) -> Value:
    return Value(BOOL, (bit,))


def integer(word: Any) -> Value:
    return Value(INT, (word,))


def record(cls: Any, fields: Iterable[Value], names: tuple[Any, ...] = ()) -> Value:
    fields = list(fields)
    return Value(Record(cls, (each.kind for each in fields), names), tuple(parts_of(fields)))


def tuple_of(items: Iterable[Value]) -> Value:
    return record(tuple, items)


def slice_of(start: Value, stop: Value, step: Value = NONE) -> Value:
    return record(slice, [start, stop, step], ("start", "stop", "step"))


def parts_of(values: Iterable[Value]) -> list[Any]:
    return [part for each in values for part in each.parts]


def values_from(kinds: Iterable[Kind], parts: Sequence[Any]) -> list[Value]:
    """Values of these kinds, which take the parts in turn."""
    return Value(Record(tuple, kinds), tuple(parts)).fields


def is_known(value: Value) -> bool:
    """Whether a value is known when compiling, so that `python_of` can give it."""
    return value.is_static or (is_tuple(value.kind) and all(map(is_known, value.fields)))


def python_of(value: Value) -> Any:
    return value.constant if value.is_static else tuple.__new__(value.kind.cls, map(python_of, value.fields))


def convert(builder: Any, value: Value, kind: Kind) -> Value:
    """A value as one of a kind that covers its own. A constant gives constants, and needs no builder."""
    if value.kind == kind:
        return value
    if kind is UNKNOWN:
        return UNKNOWN_VALUE
    if isinstance(kind, Union):
        return _into_union(builder, value, kind)
    if isinstance(kind, Record):
        fields = (convert(builder, *pair) for pair in zip(value.fields, kind.fields, strict=True))
        return Value(kind, tuple(parts_of(fields)))
    return Value(kind, (value.scalar,))


def generalised(builder: Any, value: Value) -> Value:
    """The same value, with no number in it taken as a literal."""
    return convert(builder, value, general(value.kind))


def seal(value: Value) -> Value:
    """The same value, where it outlasts the program's call. Whatever is read through it is sealed too."""
    return value._replace(kind=sealed(value.kind))


def _into_union(builder: Any, value: Value, union: Union, members: Sequence[Kind] = ()) -> Value:
    """A value as one of a union. If it is a union itself, it is known to be one of `members`, if any are given."""
    is_union = isinstance(value.kind, Union)
    tag = value.parts[0] if is_union else tag_of(value.kind)
    filled = {0: tag}  # the union's parts, by their places
    for member in members or members_of(value.kind):
        own = value.as_member(member) if is_union else value
        wider = convert(builder, own, union.by_family[member.family])
        placed = dict(zip(union.places_of(wider.kind), wider.parts, strict=True))
        if union.has_float and member.family in (bool, int, float):
            has_float_part = is_union and value.kind.has_float
            placed[union.parts.index(F64)] = float_part(value) if has_float_part else _as_double(builder, own)
        for place, part in placed.items():
            if filled.get(place, part) is not part:  # another member has something else there
                part = builder.select(builder.icmp_signed("==", tag, tag_of(member)), part, filled[place])
            filled[place] = part
    return Value(union, tuple(filled.get(place, part(ir.Undefined)) for place, part in enumerate(union.parts)))


def float_part(value: Value) -> Any:
    """The part that holds any number as a float, in a union that has `float` among its members."""
    return value.parts[value.kind.parts.index(F64)]


def _as_double(builder: Any, number: Value) -> Any:
    if number.is_static:
        return F64(float(number.constant))
    part = number.scalar
    if part.type == I1:
        return builder.uitofp(part, F64)
    if part.type == I64:
        return builder.sitofp(part, F64)
    return part


def holds(builder: Any, value: Value, marker: Value) -> Value:
    """Whether a value is this one static object, which is not a number."""
    if isinstance(value.kind, Union) and marker.kind in value.kind.members:
        return boolean(builder.icmp_signed("==", value.parts[0], tag_of(marker.kind)))
    return static(value.kind == marker.kind)


def without(builder: Any, value: Value, marker: Value) -> Value:
    """The same value, where it is known not to be `marker`."""
    if not isinstance(value.kind, Union):
        return value
    rest = [each for each in value.kind.members if each != marker.kind]
    narrower = union_of(rest)
    return _into_union(builder, value, narrower, rest) if isinstance(narrower, Union) else value.as_member(narrower)
