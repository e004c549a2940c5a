"""Python's operators, for values of any kind. Most end in numbers.py or in a special method."""

import contextlib
import enum
import functools
import operator
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from impar_sim.compiler import heap, numba_calls, numbers
from impar_sim.compiler.attributes import MISSING, describe_foreign, member_of, python_class
from impar_sim.compiler.constants import IDENTITY, constant, is_plain
from impar_sim.compiler.emitter import Emitter, Role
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
from impar_sim.compiler.library.arrays import Array
from impar_sim.compiler.values import (
    FALSE,
    NONE,
    TRUE,
    Value,
    boolean,
    holds,
    is_known,
    python_of,
    static,
    tuple_of,
    without,
)
from impar_sim.native.memory import I64

_NAMES = ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor", "lshift", "rshift"]
# For each operator: its plain form, the special methods of the left side, and that of the right.
BINARY = {vars(operator)[f"__{name}__"]: (name, [name], f"r{name}") for name in _NAMES}
BINARY |= {vars(operator)[f"__i{name}__"]: (name, [f"i{name}", name], f"r{name}") for name in _NAMES}
for _one, _other in (("eq", "eq"), ("ne", "ne"), ("lt", "gt"), ("gt", "lt"), ("le", "ge"), ("ge", "le")):
    BINARY[getattr(operator, _one)] = _one, [_one], _other
DUPLICATE = "it asks which object a cached function returned; compare what the object holds"
_NOT_IMPLEMENTED = static(NotImplemented)
_LONGEST_JOINED = 6  # a tuple that grows in a loop soon becomes one of any length


def folded(emitter: Emitter, function: Any, /, *arguments: Any, **keywords: Any) -> Value:
    """A call that is made now, since it would always give the same."""
    try:
        with warnings.catch_warnings(action="ignore"):
            answer = function(*arguments, **keywords)
    except Exception as error:
        emitter.fail(f"it raises {type(error).__name__}", type(error))
    return constant(emitter.unit, answer)


def _is_plain(value: Value) -> bool:
    return value.is_static and is_plain(value.constant)


def as_number(value: Value) -> Value:
    """A member of an IntEnum is its number."""
    if value.is_static and isinstance(value.constant, enum.Enum) and isinstance(value.constant, int | float):
        return static(value.constant.value)
    return value


def special_method(emitter: Emitter, value: Value, name: str) -> Any:
    if value.is_static and not is_plain(value.constant) and hasattr(type(value.constant), f"__{name}__"):
        raise Obstacle(describe_foreign(emitter, type(value.constant)))
    if is_number(value.kind) or (value.is_static and not isinstance(value.constant, enum.Enum)):
        return MISSING
    return member_of(value.kind, f"__{name}__")


def call_special(emitter: Emitter, name: str, value: Value, *more: Value) -> Value:
    if value.kind.cls is int and not is_number(value.kind):
        emitter.fail(numbers.HUGE)
    method = special_method(emitter, value, name)
    if method is MISSING or method is None:
        emitter.fail("it raises TypeError", TypeError)
    return emitter.apply(method, value, *more)


def binary(emitter: Emitter, function: Any, one: Value, other: Value) -> Value:
    plain = vars(operator)[f"__{BINARY[function][0]}__"]
    if isinstance(one.kind, Union) or isinstance(other.kind, Union):
        compares = plain in numbers.COMPARISONS
        if numbers.is_real(one) and numbers.is_real(other) and (compares or float in (one.kind.cls, other.kind.cls)):
            return numbers.binary(emitter, plain, *(numbers.as_float(emitter, each, compares) for each in (one, other)))
        if plain is operator.eq and all(map(_equals_only_itself, (one, other))):
            return identical(emitter, one, other)
    return emitter.split([one, other], functools.partial(_binary, emitter, function, plain))


def _equals_only_itself(value: Value) -> bool:
    classes = {each.cls for each in members_of(value.kind)}
    return is_symbol(value.kind) and all(cls is str or cls.__eq__ is object.__eq__ for cls in classes)


def _binary(emitter: Emitter, function: Any, plain: Any, one: Value, other: Value) -> Value:
    grows_fast = plain in (operator.pow, operator.lshift) and other.is_static and other.kind.cls is int
    if _is_plain(one) and _is_plain(other) and not (grows_fast and other.constant > 1024):
        return folded(emitter, plain, one.constant, other.constant)
    one, other = as_number(one), as_number(other)
    if is_number(one.kind) and is_number(other.kind):
        return numbers.binary(emitter, plain, one, other)
    if any(each.kind.cls is int and not is_number(each.kind) for each in (one, other)):
        return _with_huge(emitter, plain, one, other)
    if isinstance(one.kind, Pointer):
        return heap.moved(emitter, one, other.scalar)
    if isinstance(one.kind, Opaque) or isinstance(other.kind, Opaque):
        return numba_calls.call_defined(emitter, plain, [one, other])
    if plain is operator.add and is_tuple(one.kind) and is_tuple(other.kind):
        items = one.fields + other.fields
        if emitter.role is not Role.AUTHOR or len(items) <= _LONGEST_JOINED:
            return tuple_of(items)
    if one.kind.cls is str and (
        plain in (operator.mul, operator.mod) or (plain, other.kind.cls) == (operator.add, str)
    ):
        return Value(TEXT)
    _, own, reflected = BINARY[function]
    return _by_methods(emitter, plain, one, other, [*((one, name, other) for name in own), (other, reflected, one)])


def _with_huge(emitter: Emitter, function: Any, one: Value, other: Value) -> Value:
    """One side is a literal beyond 64 bits, such as the 10**100 that stands for infinity."""
    sides = [each if is_number(each.kind) or each.kind.cls is not int else None for each in (one, other)]
    known = next(filter(None, sides), None)
    if known and is_number(known.kind) and function in numbers.COMPARISONS and issubclass(known.kind.cls, int):
        return static(function(*(0 if each else huge.constant for each, huge in zip(sides, (one, other), strict=True))))
    huge = (other if sides[0] else one).constant
    if (
        known
        and known.kind.cls is float
        and abs(huge) < 1e308
        and (float(huge) == huge or function not in numbers.COMPARISONS)
    ):
        return numbers.binary(emitter, function, *(each or static(float(huge)) for each in sides))
    emitter.fail(numbers.HUGE)


def _by_methods(
    emitter: Emitter, function: Any, one: Value, other: Value, tries: list[tuple[Value, str, Value]]
) -> Value:
    if not tries:
        if function is operator.eq:
            return identical(emitter, one, other)
        if function is operator.ne:
            return emitter.apply(operator.not_, binary(emitter, operator.eq, one, other))
        emitter.fail("it raises TypeError", TypeError)
    (receiver, name, argument), *rest = tries
    method = MISSING
    with contextlib.suppress(*([Obstacle] if name == "ne" else [])):  # the library leaves != to follow from ==
        method = special_method(emitter, receiver, name)
    if method is MISSING:
        return _by_methods(emitter, function, one, other, rest)
    answer = emitter.apply(method, receiver, argument)
    return emitter.choose(
        holds(emitter.builder, answer, _NOT_IMPLEMENTED),
        lambda: _by_methods(emitter, function, one, other, rest),
        lambda: without(emitter.builder, answer, _NOT_IMPLEMENTED),
    )


def identical(emitter: Emitter, one: Value, other: Value) -> Value:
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
        raise Obstacle(
            f"two of {python_class(one.kind).__name__} cannot be compared in compiled code; compare their parts"
        )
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
    def of_member(value: Value) -> Value:
        if _is_plain(value):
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
    if _is_plain(value):
        return folded(emitter, function, value.constant)
    if isinstance(value.kind, Opaque):
        return numba_calls.call_defined(emitter, function, [value])
    if is_number(value.kind):
        return numbers.unary(emitter, function, value)
    return call_special(emitter, function.__name__, value)


def as_collection(emitter: Emitter, value: Value) -> Value:
    """Text and an enum's class have items, which become a constant tuple."""
    if value.is_static and isinstance(value.constant, str | enum.EnumType):
        return constant(emitter.unit, tuple(value.constant))
    return value


def length(emitter: Emitter, value: Value) -> Value:
    if value.origin is not None:
        return static(len(value.origin))
    value = as_collection(emitter, value)
    return static(len(value.kind.fields)) if is_tuple(value.kind) else call_special(emitter, "len", value)


def contains(emitter: Emitter, container: Value, item: Value) -> Value:
    def within(container: Value) -> Value:
        if _is_plain(container) and is_symbol(item.kind):
            return emitter.split(
                [item], lambda each: folded(emitter, operator.contains, container.constant, each.constant)
            )
        container = as_collection(emitter, container)
        if special_method(emitter, container, "contains") is MISSING:
            container = emitter.apply(list, container)
        return emitter.split([container], lambda each: truth(emitter, call_special(emitter, "contains", each, item)))

    return emitter.split([container], within)


def _is_index(value: Value) -> bool:
    return is_number(value.kind) and issubclass(value.kind.cls, int | np.integer)


def _checked_index(emitter: Emitter, index: Value, size: Value) -> Any:
    """From the start, given one from either end."""
    builder, number = emitter.builder, numbers.cast(emitter, index, int).scalar
    if not (index.is_static and index.constant >= 0):
        number = builder.select(builder.icmp_signed("<", number, I64(0)), builder.add(number, size.scalar), number)
    emitter.check(builder.icmp_unsigned(">=", number, size.scalar), "an index is out of range", IndexError)
    return number


def _place_in_array(emitter: Emitter, array: Value, index: Value) -> Any:
    """Of the one element that whole numbers pick, or None. It is too common to go through the library."""
    if array.kind.cls is not Array:
        return None
    indexes = list(map(as_number, index.fields if is_tuple(index.kind) else [index]))
    shape, steps, builder = array.field("shape").fields, array.field("_steps").fields, emitter.builder
    if len(indexes) != len(shape) or not all(_is_index(each) and each.kind.cls is not bool for each in indexes):
        return None
    terms = [
        builder.mul(_checked_index(emitter, each, side), step.scalar, flags=["nsw"])
        for each, side, step in zip(indexes, shape, steps, strict=True)
    ]
    return functools.reduce(functools.partial(builder.add, flags=["nsw"]), terms, I64(0))


def _keyed(emitter: Emitter, container: Value, index: Value, then: Callable[[Value, Value], Value]) -> Value:
    """A dict takes a key of several kinds as it is. Anything else needs to know which it is."""
    if issubclass(python_class(container.kind), dict) and container.origin is None:
        return then(container, index)
    return emitter.split([index], lambda each: then(container, each))


def get_item(emitter: Emitter, container: Value, index: Value) -> Value:
    def item(container: Value, index: Value) -> Value:
        if isinstance(container.kind, Pointer):
            return heap.get_element(emitter, container, index.scalar)
        source = container.constant if _is_plain(container) else container.origin
        if source is not None and is_known(index) and not hasattr(source, "default_factory"):
            return folded(emitter, operator.getitem, source, python_of(index))
        if (place := _place_in_array(emitter, container, index)) is not None:
            return heap.get_element(emitter, container.field("_data"), place)
        if container.kind.cls is str:
            if index.kind.cls is slice:
                return Value(TEXT)
            container = as_collection(emitter, container)
        if is_tuple(container.kind) and (found := _in_tuple(emitter, container, as_number(index))):
            return found
        return call_special(emitter, "getitem", container, index)

    return emitter.split([container], lambda each: _keyed(emitter, each, index, item))


def _in_tuple(emitter: Emitter, container: Value, index: Value) -> Value | None:
    items = container.fields
    if index.kind.cls is slice and all(each.is_static for each in index.fields):
        return tuple_of(items[slice(*(each.constant for each in index.fields))])
    if not _is_index(index):
        return None
    if not items or (index.is_static and not -len(items) <= index.constant < len(items)):
        emitter.fail("an index is out of range", IndexError)
    if index.is_static:
        return items[index.constant]
    number = _checked_index(emitter, index, static(len(items)))
    return emitter.switch(number, [(I64(at), functools.partial(items.__getitem__, at)) for at in range(len(items))])


def set_item(emitter: Emitter, container: Value, index: Value, value: Value) -> Value:
    def put(container: Value, index: Value) -> Value:
        if isinstance(container.kind, Pointer):
            heap.set_element(emitter, container, index.scalar, value)
        elif container.origin is not None and not isinstance(container.origin, tuple):
            raise Obstacle(emitter.advice.on_lasting_change)
        elif (place := _place_in_array(emitter, container, index)) is not None:
            heap.set_element(emitter, container.field("_data"), place, value)
        else:
            call_special(emitter, "setitem", container, index, value)
        return NONE

    return emitter.split([container], lambda each: _keyed(emitter, each, index, put))
