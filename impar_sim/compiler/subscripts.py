"""The operators of containers: `len`, `in`, and reading and setting an item."""

import enum
import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from impar_sim.compiler import heap, numbers
from impar_sim.compiler.attributes import MISSING, python_class
from impar_sim.compiler.constants import constant
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.kinds import (
    TEXT,
    Obstacle,
    Pointer,
    is_number,
    is_symbol,
    is_tuple,
)
from impar_sim.compiler.library.arrays import Array
from impar_sim.compiler.operators import as_number, call_special, folded, is_foldable, special_method, truth
from impar_sim.compiler.values import (
    NONE,
    Value,
    is_known,
    python_of,
    static,
    tuple_of,
)
from impar_sim.native.memory import I64


def as_collection(emitter: Emitter, value: Value) -> Value:
    """The items of some text or of an enum's class, as a constant tuple. Any other value stays as it is."""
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
        if is_foldable(container) and is_symbol(item.kind):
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
    """An index that counts from the start, given one from either end. It raises IndexError if it is out of range."""
    builder = emitter.builder
    number = numbers.cast(emitter, index, int).scalar
    if not (index.is_static and index.constant >= 0):
        number = builder.select(builder.icmp_signed("<", number, I64(0)), builder.add(number, size.scalar), number)
    emitter.check(builder.icmp_unsigned(">=", number, size.scalar), "an index is out of range", IndexError)
    return number


def _place_in_array(emitter: Emitter, array: Value, index: Value) -> Any:
    """The offset of the one element that whole numbers pick, or None. This is too common to go through the library."""
    if array.kind.cls is not Array:
        return None
    indexes = list(map(as_number, index.fields if is_tuple(index.kind) else [index]))
    shape = array.field("shape").fields
    steps = array.field("_steps").fields
    builder = emitter.builder
    if len(indexes) != len(shape) or not all(_is_index(each) and each.kind.cls is not bool for each in indexes):
        return None
    terms = [
        builder.mul(_checked_index(emitter, each, side), step.scalar, flags=["nsw"])
        for each, side, step in zip(indexes, shape, steps, strict=True)
    ]
    return functools.reduce(functools.partial(builder.add, flags=["nsw"]), terms, I64(0))


def _keyed(emitter: Emitter, container: Value, index: Value, then: Callable[[Value, Value], Value]) -> Value:
    """Call `then` with a container and its index. Only a dict takes an index that is a union as it is."""
    if issubclass(python_class(container.kind), dict) and container.origin is None:
        return then(container, index)
    return emitter.split([index], lambda each: then(container, each))


def get_item(emitter: Emitter, container: Value, index: Value) -> Value:
    def item(container: Value, index: Value) -> Value:
        if isinstance(container.kind, Pointer):
            return heap.get_element(emitter, container, index.scalar)
        source = container.constant if is_foldable(container) else container.origin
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
    """What a whole number or a literal slice picks from a tuple of known length. Any other index gives None."""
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
