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
from impar_sim.native.memory import F64, I64


class Value(NamedTuple):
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
        """Of a Record."""
        found, start = [], 0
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


NONE, TRUE, FALSE, UNKNOWN_VALUE = static(None), static(True), static(False), Value(UNKNOWN)


def scalar_of(number: Any) -> Any:
    part = NUMBERS[type(number)]
    return part(float(number) if part in (F32, F64) else (int(number) + 2**63) % 2**64 - 2**63)


def boolean(bit: Any) -> Value:
    return Value(BOOL, (bit,))


def integer(word: Any) -> Value:
    return Value(INT, (word,))


def record(cls: Any, fields: Iterable[Value], names: tuple[Any, ...] = ()) -> Value:
    fields = list(fields)
    return Value(Record(cls, (each.kind for each in fields), names), tuple(parts_of(fields)))


def tuple_of(items: Iterable[Value]) -> Value:
    return record(tuple, items)


def parts_of(values: Iterable[Value]) -> list[Any]:
    return [part for each in values for part in each.parts]


def values_from(kinds: Iterable[Kind], parts: Sequence[Any]) -> list[Value]:
    return Value(Record(tuple, kinds), tuple(parts)).fields


def is_known(value: Value) -> bool:
    """Whether `python_of` can give it."""
    return value.is_static or (is_tuple(value.kind) and all(map(is_known, value.fields)))


def python_of(value: Value) -> Any:
    return value.constant if value.is_static else tuple.__new__(value.kind.cls, map(python_of, value.fields))


def convert(builder: Any, value: Value, kind: Kind) -> Value:
    """To a kind that covers its own. A constant gives constants, and needs no builder."""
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
    return convert(builder, value, general(value.kind))


def seal(value: Value) -> Value:
    """The same value, where it outlasts the decision. Whatever is read through it is sealed too."""
    return value._replace(kind=sealed(value.kind))


def _into_union(builder: Any, value: Value, union: Union, members: Sequence[Kind] = ()) -> Value:
    several = isinstance(value.kind, Union)
    parts: list[Any] = [value.parts[0] if several else tag_of(value.kind), *[None] * (len(union.parts) - 1)]
    for member in members or members_of(value.kind):
        own = value.as_member(member) if several else value
        wider = convert(builder, own, union.by_family[member.family])
        placed = dict(zip(union.places_of(wider.kind), wider.parts, strict=True))
        if union.has_float and member.family in (bool, int, float):
            has_it = several and value.kind.has_float
            placed[union.parts.index(F64)] = float_part(value) if has_it else _as_double(builder, own)
        for place, part in placed.items():
            if parts[place] is not None and parts[place] is not part:
                part = builder.select(builder.icmp_signed("==", parts[0], tag_of(member)), part, parts[place])
            parts[place] = part
    filled = (kind(ir.Undefined) if part is None else part for kind, part in zip(union.parts, parts, strict=True))
    return Value(union, tuple(filled))


def float_part(value: Value) -> Any:
    """Of a Union with a float among its members."""
    return value.parts[value.kind.parts.index(F64)]


def _as_double(builder: Any, number: Value) -> Any:
    if number.is_static:
        return F64(float(number.constant))
    part = number.scalar
    return builder.uitofp(part, F64) if part.type == I1 else builder.sitofp(part, F64) if part.type == I64 else part


def holds(builder: Any, value: Value, marker: Value) -> Value:
    """Whether it is this one static object, which is not a number."""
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
