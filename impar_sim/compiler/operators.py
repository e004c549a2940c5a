"""Python's operators, for values of any kind. Most end in numbers.py or in a special method."""

import enum
import functools
import operator
import warnings
from typing import Any, NamedTuple

import numpy as np

from impar_sim.compiler import heap, numbers, primitives
from impar_sim.compiler.attributes import MISSING, member_of, python_class
from impar_sim.compiler.bytecode import ARITHMETIC
from impar_sim.compiler.constants import IDENTITY, constant, is_plain
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.foreign import describe_foreign
from impar_sim.compiler.host import Role
from impar_sim.compiler.kinds import (
    TEXT,
    Object,
    Obstacle,
    Opaque,
    Pointer,
    Record,
    Union,
    is_number,
    is_symbol,
    is_tuple,
    members_of,
)
from impar_sim.compiler.values import (
    FALSE,
    TRUE,
    Value,
    boolean,
    holds,
    static,
    tuple_of,
    without,
)


class _Binary(NamedTuple):
    """How Python carries out a binary operator."""

    plain: Any  # the operator itself, or for one that works in place the one that does not
    methods: list[str]  # the special methods of the left side that are tried, in order
    reflected: str  # and then that of the right side


BINARY: dict[Any, _Binary] = {
    operator.eq: _Binary(operator.eq, ["eq"], "eq"),
    operator.ne: _Binary(operator.ne, ["ne"], "ne"),
    operator.lt: _Binary(operator.lt, ["lt"], "gt"),
    operator.gt: _Binary(operator.gt, ["gt"], "lt"),
    operator.le: _Binary(operator.le, ["le"], "ge"),
    operator.ge: _Binary(operator.ge, ["ge"], "le"),
}
for _name in ARITHMETIC.values():
    _plain = getattr(operator, f"__{_name}__")
    BINARY[_plain] = _Binary(_plain, [_name], f"r{_name}")
    BINARY[getattr(operator, f"__i{_name}__")] = _Binary(_plain, [f"i{_name}", _name], f"r{_name}")
_LARGEST_FOLDED_EXPONENT = 1024
DUPLICATE = "it asks which object a cached function returned; compare what the object holds"
_NOT_IMPLEMENTED = static(NotImplemented)
_LONGEST_JOINED = 6  # a tuple that grows in a loop soon becomes one of any length


def folded(emitter: Emitter, function: Any, /, *arguments: Any, **keywords: Any) -> Value:
    """Make a call now, since it would always give the same, and emit its result or its exception."""
    try:
        with warnings.catch_warnings(action="ignore"):
            answer = function(*arguments, **keywords)
    except Exception as error:
        emitter.throw(type(error))
    return constant(emitter.unit, answer)


def is_foldable(value: Value) -> bool:
    """Whether a value is an object that never changes, so that what it does can be worked out when compiling."""
    return value.is_static and is_plain(value.constant)


def _is_huge(value: Value) -> bool:
    """Whether a value is a literal beyond 64 bits, such as the 10**100 that stands for infinity."""
    return value.kind.cls is int and not is_number(value.kind)


def as_number(value: Value) -> Value:
    """The number of an IntEnum's member. Any other value stays as it is."""
    if value.is_static and isinstance(value.constant, enum.Enum) and isinstance(value.constant, int | float):
        return static(value.constant.value)
    return value


def special_method(emitter: Emitter, value: Value, name: str) -> Any:
    """The method `__name__` of a value's class, or MISSING."""
    if value.is_static and not is_plain(value.constant) and hasattr(type(value.constant), f"__{name}__"):
        raise Obstacle(describe_foreign(emitter, type(value.constant)))
    if is_number(value.kind) or (value.is_static and not isinstance(value.constant, enum.Enum)):
        return MISSING
    return member_of(value.kind, f"__{name}__")


def call_special(emitter: Emitter, name: str, value: Value, *more: Value) -> Value:
    """Emit a call of a value's method `__name__`."""
    if _is_huge(value):
        emitter.fail(numbers.HUGE)
    method = special_method(emitter, value, name)
    if method is MISSING or method is None:
        emitter.throw(TypeError)
    return emitter.apply(method, value, *more)


def binary(emitter: Emitter, function: Any, one: Value, other: Value) -> Value:
    """Emit a binary operator. Unions of numbers or of symbols need no branch for each pair of their members."""
    plain = BINARY[function].plain
    if isinstance(one.kind, Union) or isinstance(other.kind, Union):
        compares = plain in numbers.COMPARISONS
        if numbers.is_real(one) and numbers.is_real(other) and (compares or float in (one.kind.cls, other.kind.cls)):
            return numbers.binary(emitter, plain, *(numbers.as_float(emitter, each, compares) for each in (one, other)))
        if plain is operator.eq and all(map(_equals_only_itself, (one, other))):
            return identical(emitter, one, other)
    return emitter.split([one, other], functools.partial(_binary, emitter, BINARY[function]))


def _equals_only_itself(value: Value) -> bool:
    classes = {each.cls for each in members_of(value.kind)}
    return is_symbol(value.kind) and all(cls is str or cls.__eq__ is object.__eq__ for cls in classes)


def _binary(emitter: Emitter, how: _Binary, one: Value, other: Value) -> Value:
    plain = how.plain
    grows_fast = plain in (operator.pow, operator.lshift) and other.is_static and other.kind.cls is int
    if is_foldable(one) and is_foldable(other) and not (grows_fast and other.constant > _LARGEST_FOLDED_EXPONENT):
        return folded(emitter, plain, one.constant, other.constant)
    one = as_number(one)
    other = as_number(other)
    if is_number(one.kind) and is_number(other.kind):
        return numbers.binary(emitter, plain, one, other)
    if _is_huge(one) or _is_huge(other):
        return _with_huge(emitter, plain, one, other)
    if isinstance(one.kind, Pointer):
        return heap.moved(emitter, one, other.scalar)
    if isinstance(one.kind, Opaque) or isinstance(other.kind, Opaque):
        return primitives.call_defined(emitter, plain, [one, other])
    if plain is operator.add and is_tuple(one.kind) and is_tuple(other.kind):
        items = one.fields + other.fields
        if emitter.role is not Role.AUTHOR or len(items) <= _LONGEST_JOINED:
            return tuple_of(items)
    joins_text = plain is operator.add and other.kind.cls is str
    if one.kind.cls is str and (joins_text or plain in (operator.mul, operator.mod)):
        return Value(TEXT)
    tries = [(one, name, other) for name in how.methods]
    return _by_methods(emitter, plain, one, other, [*tries, (other, how.reflected, one)])


def _with_huge(emitter: Emitter, function: Any, one: Value, other: Value) -> Value:
    """Emit an operator with a huge side. That can be compared with a whole number, or take part as a float."""
    is_first = _is_huge(one)
    huge = one.constant if is_first else other.constant
    usual = other if is_first else one
    compares = function in numbers.COMPARISONS
    if compares and is_number(usual.kind) and issubclass(usual.kind.cls, int):  # any word compares as 0 does
        return static(function(huge, 0) if is_first else function(0, huge))
    if usual.kind.cls is float and abs(huge) < 1e308 and (float(huge) == huge or not compares):
        real = static(float(huge))
        sides = (real, usual) if is_first else (usual, real)
        return numbers.binary(emitter, function, *sides)
    emitter.fail(numbers.HUGE)


def _by_methods(
    emitter: Emitter, function: Any, one: Value, other: Value, tries: list[tuple[Value, str, Value]]
) -> Value:
    """Try each receiver's special method with its argument, until one gives more than NotImplemented."""
    if not tries:
        if function is operator.eq:
            return identical(emitter, one, other)
        if function is operator.ne:
            return emitter.apply(operator.not_, binary(emitter, operator.eq, one, other))
        emitter.throw(TypeError)
    (receiver, name, argument), *rest = tries
    try:
        method = special_method(emitter, receiver, name)
    except Obstacle:
        if name != "ne":
            raise
        method = MISSING  # the library leaves != to follow from ==
    if method is MISSING:
        return _by_methods(emitter, function, one, other, rest)
    answer = emitter.apply(method, receiver, argument)
    return emitter.choose(
        holds(emitter.builder, answer, _NOT_IMPLEMENTED),
        lambda: _by_methods(emitter, function, one, other, rest),
        lambda: without(emitter.builder, answer, _NOT_IMPLEMENTED),
    )


def identical(emitter: Emitter, one: Value, other: Value) -> Value:
    """Emit `one is other`."""
    builder = emitter.builder
    for marker, value in ((one, other), (other, one)):
        if marker.is_static and not marker.kind.is_number:
            return holds(builder, value, marker)
    if is_symbol(one.kind) and is_symbol(other.kind):
        return boolean(builder.icmp_signed("==", one.parts[0], other.parts[0]))
    return emitter.split([one, other], functools.partial(_identical, emitter))


def _identical(emitter: Emitter, one: Value, other: Value) -> Value:
    if python_class(one.kind) is not python_class(other.kind):
        return FALSE
    if is_symbol(one.kind) or is_symbol(other.kind):
        return static(one.kind == other.kind)
    if isinstance(one.kind, Object) or isinstance(other.kind, Object):
        return _is_same_object(emitter, one, other)
    if isinstance(one.kind, Record) and IDENTITY in one.kind.names:
        return binary(emitter, operator.eq, one.field(IDENTITY), other.field(IDENTITY))
    if not (is_number(one.kind) or issubclass(python_class(one.kind), tuple)):
        name = python_class(one.kind).__name__
        raise Obstacle(f"two of {name} cannot be compared in compiled code; compare their parts")
    equal = truth(emitter, binary(emitter, operator.eq, one, other))
    if one.kind.cls in (bool, np.bool_):
        return equal
    return emitter.choose(equal, lambda: emitter.fail("`is` compares equal values; write == or !="), lambda: FALSE)


def _is_same_object(emitter: Emitter, one: Value, other: Value) -> Value:
    if one.kind.family == other.kind.family:
        is_same = boolean(emitter.builder.icmp_unsigned("==", one.scalar, other.scalar))
    else:
        is_same = FALSE
    if may_be_duplicate(emitter, one) and may_be_duplicate(emitter, other):
        return emitter.choose(is_same, lambda: TRUE, lambda: emitter.fail(DUPLICATE))
    return is_same


def may_be_duplicate(emitter: Emitter, value: Value) -> bool:
    """Whether an object may be one of several that stand for the one result which a cache keeps in Python."""
    if not (isinstance(value.kind, Object) and value.kind.is_sealed):
        return False
    return emitter.read(emitter.unit.duplicates_results) is not None


def truth(emitter: Emitter, value: Value) -> Value:
    """Emit `bool(value)`."""

    def of_member(value: Value) -> Value:
        if is_foldable(value):
            return folded(emitter, bool, value.constant)
        if is_number(value.kind):
            return numbers.truth_of(emitter, value)
        if is_tuple(value.kind) and not hasattr(value.kind.cls, "__bool__"):
            return static(bool(value.kind.fields))
        for name in ("bool", "len"):
            if special_method(emitter, value, name) is not MISSING:
                return truth(emitter, call_special(emitter, name, value))
        return TRUE

    return value if value.kind.cls is bool else emitter.split([value], of_member)


def negation(emitter: Emitter, value: Value) -> Value:
    def opposite(bit: Value) -> Value:
        return static(not bit.constant) if bit.is_static else boolean(emitter.builder.not_(bit.scalar))

    return emitter.split([truth(emitter, value)], opposite)


def unary(emitter: Emitter, function: Any, value: Value) -> Value:
    if is_foldable(value):
        return folded(emitter, function, value.constant)
    if isinstance(value.kind, Opaque):
        return primitives.call_defined(emitter, function, [value])
    if is_number(value.kind):
        return numbers.unary(emitter, function, value)
    return call_special(emitter, function.__name__, value)
