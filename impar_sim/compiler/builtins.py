"""Python's own functions that cannot be written in Python, and so are emitted directly."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from impar_sim.compiler import attributes, numbers, operators, subscripts
from impar_sim.compiler.constants import IDENTITY
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.kinds import (
    NUMBERS,
    TEXT,
    Kind,
    Object,
    Obstacle,
    Record,
    Union,
    is_number,
    is_tuple,
    members_of,
)
from impar_sim.compiler.library import arithmetic, sequences
from impar_sim.compiler.values import (
    NONE,
    Value,
    integer,
    is_known,
    python_of,
    record,
    slice_of,
    static,
    tuple_of,
)
from impar_sim.native.memory import I64

Builtin = Callable[..., Value]  # it takes an emitter, and then the values of a call's arguments
BUILTINS: dict[Any, Builtin] = {}


def entered_in(table: dict[Any, Builtin], *functions: Any, split: int = 0) -> Callable[[Builtin], Builtin]:
    """A decorator for what emits some functions. That is called for each member of a union among the first `split`."""

    def register(emit: Builtin) -> Builtin:
        @functools.wraps(emit)
        def for_members(emitter: Emitter, *values: Value, **keywords: Value) -> Value:
            return emitter.split(values[:split], lambda *first: emit(emitter, *first, *values[split:], **keywords))

        for function in functions:
            table[function] = for_members
        return emit

    return register


builtin = functools.partial(entered_in, BUILTINS)


def _taking(emit: Builtin, first: Any) -> Builtin:
    """What emits one function, from something that is first told which."""
    return lambda emitter, *values: emit(emitter, first, *values)


for _function in operators.BINARY:
    builtin(_function)(_taking(operators.binary, _function))
for _function in (operator.neg, operator.pos, operator.invert):
    builtin(_function, split=1)(_taking(operators.unary, _function))
builtin(abs, operator.abs, split=1)(_taking(operators.unary, abs))
builtin(operator.truth)(operators.truth)
builtin(operator.not_)(operators.negation)
builtin(operator.is_)(operators.identical)
builtin(operator.contains)(subscripts.contains)
builtin(operator.getitem)(subscripts.get_item)
builtin(operator.setitem)(subscripts.set_item)
builtin(operator.delitem, split=2)(_taking(operators.call_special, "delitem"))
builtin(len, split=1)(subscripts.length)


@builtin(object.__init__)
def _object_init(emitter: Emitter, instance: Value) -> Value:
    return NONE


@builtin(type, split=1)
def _type(emitter: Emitter, value: Value) -> Value:
    return static(attributes.python_class(value.kind))


@builtin(super)
def _super(emitter: Emitter, cls: Value, receiver: Value) -> Value:
    return record(attributes.Super, [receiver], (cls.constant,))


@builtin(callable, split=1)
def _callable(emitter: Emitter, value: Value) -> Value:
    return attributes.has_attribute(emitter, value, "__call__")


def _name(value: Value) -> str:
    if not (value.is_static and isinstance(value.constant, str)):
        raise Obstacle("the name of an attribute is made as it runs; write it out")
    return value.constant


@builtin(getattr, split=2)
def _getattr(emitter: Emitter, owner: Value, name: Value, default: Value | None = None) -> Value:
    return attributes.get_attribute(emitter, owner, _name(name), (lambda: default) if default else None)


@builtin(hasattr, split=2)
def _hasattr(emitter: Emitter, owner: Value, name: Value) -> Value:
    return attributes.has_attribute(emitter, owner, _name(name))


@builtin(setattr, split=2)
def _setattr(emitter: Emitter, owner: Value, name: Value, value: Value) -> Value:
    return attributes.set_attribute(emitter, owner, _name(name), value)


@builtin(object.__setattr__, split=2)
def _object_setattr(emitter: Emitter, owner: Value, name: Value, value: Value) -> Value:
    return attributes.set_attribute(emitter, owner, _name(name), value, plainly=True)


@builtin(isinstance)
def _isinstance(emitter: Emitter, value: Value, classes: Value) -> Value:
    def answer(kind: Kind) -> bool:
        own = kind.cls if isinstance(kind.cls, type) else object
        return any(issubclass(cls, python_of(classes)) for cls in (own, attributes.python_class(kind)))

    if not is_known(classes):
        return emitter.split([classes], lambda each: _isinstance(emitter, value, each))
    answers = set(map(answer, members_of(value.kind)))
    if len(answers) == 1:
        return static(answers.pop())
    return emitter.split([value], lambda each: static(answer(each.kind)))


@builtin(slice)
def _slice(emitter: Emitter, *bounds: Value) -> Value:
    if not 1 <= len(bounds) <= 3:
        emitter.throw(TypeError)
    return slice_of(NONE, *bounds) if len(bounds) == 1 else slice_of(*bounds)


@builtin(str, repr, format)
def _text(emitter: Emitter, *values: Value) -> Value:
    return Value(TEXT)


def _converter(cls: type) -> Builtin:
    """What emits a call of a class of number."""

    def of_member(emitter: Emitter, value: Value) -> Value:
        if value.is_static:
            return operators.folded(emitter, cls, value.constant)
        if is_number(value.kind):
            return numbers.cast(emitter, value, cls)
        if cls not in (int, float):
            emitter.fail(f"{cls.__name__} is given something that is not a number")
        return operators.call_special(emitter, cls.__name__, value)

    def converted(emitter: Emitter, value: Value = static(0)) -> Value:  # noqa: B008
        if cls is bool:
            return operators.truth(emitter, value)
        if issubclass(cls, float) and isinstance(value.kind, Union) and numbers.is_real(value):
            return numbers.cast(emitter, numbers.as_float(emitter, value), cls)
        return emitter.split([value], functools.partial(of_member, emitter))

    return converted


for _cls in NUMBERS:
    builtin(_cls)(_converter(_cls))


@builtin(operator.index, split=1)
def _index(emitter: Emitter, value: Value) -> Value:
    value = operators.as_number(value)
    if is_number(value.kind) and issubclass(value.kind.cls, int | np.integer):
        return emitter.apply(int, value)
    return operators.call_special(emitter, "index", value)


@builtin(tuple, split=1)
def _tuple(emitter: Emitter, items: Value | None = None) -> Value:
    if items is None:
        return tuple_of([])
    if is_tuple(items.kind):
        return tuple_of(items.fields)
    return items if items.kind.cls is sequences.LongTuple else emitter.apply(sequences.long_tuple, items)


@builtin(hash, split=1)
def _hash(emitter: Emitter, value: Value) -> Value:
    kind = value.kind
    if value.is_static:
        return operators.folded(emitter, hash, value.constant)
    if is_number(kind):
        return emitter.apply(arithmetic.hash_of_number, value)
    if attributes.python_class(kind).__hash__ is not object.__hash__:
        return operators.call_special(emitter, "hash", value)
    if operators.may_be_duplicate(emitter, value):
        emitter.fail(operators.DUPLICATE)
    if isinstance(kind, Object):
        return integer(emitter.builder.lshr(emitter.builder.ptrtoint(value.scalar, I64), I64(3)))
    if isinstance(kind, Record) and IDENTITY in kind.names:
        return value.field(IDENTITY)
    name = attributes.python_class(kind).__name__
    raise Obstacle(f"{name} cannot be a key in compiled code; use a number or a tuple")
