"""The functions that cannot be written in Python, and so are emitted directly: Python's own, and the library's."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from impar_sim.compiler import attributes, generators, heap, numbers, operators
from impar_sim.compiler.constants import IDENTITY, bound, constant
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.functions import SLICE, keywords_of
from impar_sim.compiler.kinds import (
    ADDRESS,
    FLOAT,
    NUMBERS,
    TEXT,
    Kind,
    Object,
    Obstacle,
    Pointer,
    Record,
    Slot,
    Union,
    is_number,
    is_tuple,
    join,
    members_of,
)
from impar_sim.compiler.library import arithmetic, intrinsics, sequences
from impar_sim.compiler.library.arrays import Array
from impar_sim.compiler.library.mappings import Dict, Keywords
from impar_sim.compiler.values import (
    NONE,
    Value,
    boolean,
    convert,
    generalised,
    integer,
    is_known,
    python_of,
    record,
    static,
    tuple_of,
)
from impar_sim.native.memory import I64

Builtin = Callable[..., Value]
BUILTINS: dict[Any, Builtin] = {}


def builtin(*functions: Any, split: int = 0) -> Callable[[Builtin], Builtin]:
    """It is called for each member of any union among the first `split` arguments."""

    def register(emit: Builtin) -> Builtin:
        def for_members(emitter: Emitter, *values: Value, **keywords: Value) -> Value:
            return emitter.split(values[:split], lambda *first: emit(emitter, *first, *values[split:], **keywords))

        BUILTINS.update(dict.fromkeys(functions, functools.wraps(emit)(for_members)))
        return emit

    return register


def _taking(emit: Builtin, first: Any) -> Builtin:
    return lambda emitter, *values: emit(emitter, first, *values)


for _function in operators.BINARY:
    builtin(_function)(_taking(operators.binary, _function))
for _function in (operator.neg, operator.pos, operator.invert, abs):
    builtin(_function, split=1)(_taking(operators.unary, _function))
BUILTINS[operator.abs] = BUILTINS[abs]
builtin(operator.truth)(operators.truth)
builtin(operator.not_)(operators.negation)
builtin(operator.is_)(operators.identical)
builtin(operator.contains)(operators.contains)
builtin(operator.getitem)(operators.get_item)
builtin(operator.setitem)(operators.set_item)
builtin(operator.delitem, split=2)(_taking(operators.call_special, "delitem"))
builtin(len, split=1)(operators.length)
builtin(intrinsics.start, split=1)(generators.start)
builtin(intrinsics.advance, split=1)(generators.advance)
builtin(object.__init__)(lambda emitter, instance: NONE)
builtin(type, split=1)(lambda emitter, value: static(attributes.python_class(value.kind)))
builtin(super)(lambda emitter, cls, receiver: record(attributes.Super, [receiver], (cls.constant,)))
builtin(callable, split=1)(lambda emitter, value: attributes.has_attribute(emitter, value, "__call__"))
builtin(intrinsics.is_fixed, split=1)(lambda emitter, value: static(is_tuple(value.kind)))
builtin(intrinsics.is_static)(lambda emitter, value: static(value.is_static))
builtin(intrinsics.variable)(lambda emitter, value: generalised(emitter.builder, value))
builtin(intrinsics.dtype_of)(lambda emitter, memory: static(memory.kind.element))
builtin(intrinsics.is_read_only)(lambda emitter, memory: static(memory.kind.is_sealed or not memory.kind.writable))
builtin(intrinsics.float_bits)(lambda emitter, number: integer(emitter.builder.bitcast(number.scalar, I64)))
builtin(intrinsics.cells_like, split=2)(
    lambda emitter, cells, count: heap.new_elements(emitter, cells.kind.family, count)
)


def _name(value: Value) -> str:
    if not (value.is_static and isinstance(value.constant, str)):
        raise Obstacle("the name of an attribute is made as it plays; write it out")
    return value.constant


@builtin(getattr, split=2)
def _getattr(emitter: Emitter, owner: Value, name: Value, default: Value | None = None) -> Value:
    return attributes.get_attribute(emitter, owner, _name(name), (lambda: default) if default else None)


@builtin(hasattr, split=2)
def _hasattr(emitter: Emitter, owner: Value, name: Value) -> Value:
    return attributes.has_attribute(emitter, owner, _name(name))


for _function in (setattr, object.__setattr__):
    builtin(_function, split=2)(
        lambda emitter, owner, name, value, plainly=_function is not setattr: attributes.set_attribute(
            emitter, owner, _name(name), value, plainly
        )
    )


@builtin(isinstance)
def _isinstance(emitter: Emitter, value: Value, classes: Value) -> Value:
    def answer(kind: Kind) -> bool:
        own = kind.cls if isinstance(kind.cls, type) else object
        return any(issubclass(cls, python_of(classes)) for cls in (own, attributes.python_class(kind)))

    if not is_known(classes):
        return emitter.split([classes], lambda each: _isinstance(emitter, value, each))
    answers = set(map(answer, members_of(value.kind)))
    return (
        static(answers.pop()) if len(answers) == 1 else emitter.split([value], lambda each: static(answer(each.kind)))
    )


@builtin(slice)
def _slice(emitter: Emitter, *bounds: Value) -> Value:
    return record(slice, [NONE, *bounds, NONE] if len(bounds) == 1 else [*bounds, NONE][:3], SLICE)


@builtin(str, repr, format)
def _text(emitter: Emitter, *values: Value) -> Value:
    return Value(TEXT)


def _converter(cls: type) -> Builtin:
    def of_member(emitter: Emitter, value: Value) -> Value:
        if value.is_static:
            return operators.folded(emitter, cls, value.constant)
        if is_number(value.kind):
            return numbers.cast(emitter, value, cls)
        if cls not in (int, float):
            emitter.fail(f"{cls.__name__} is given something that is not a number")
        return operators.call_special(emitter, cls.__name__, value)

    def convert(emitter: Emitter, value: Value = static(0)) -> Value:  # noqa: B008
        if cls is bool:
            return operators.truth(emitter, value)
        if issubclass(cls, float) and isinstance(value.kind, Union) and numbers.is_real(value):
            return numbers.cast(emitter, numbers.as_float(emitter, value), cls)
        return emitter.split([value], functools.partial(of_member, emitter))

    return convert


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
    if items is None or is_tuple(items.kind):
        return tuple_of(items.fields if items else [])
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
    raise Obstacle(
        f"{attributes.python_class(kind).__name__} cannot be a key in compiled code; use a number or a tuple"
    )


@builtin(intrinsics.for_each_kind)
def _for_each_kind(emitter: Emitter, function: Value, *values: Value) -> Value:
    return emitter.split(values, lambda *each: emitter.unit.call(emitter, function, each, {}))


@builtin(intrinsics.each_of, split=2)
def _each_of(emitter: Emitter, function: Value, items: Value, *more: Value) -> Value:
    turn, answers = emitter.turn, []
    try:
        for at, item in enumerate(items.fields):
            emitter.turn = (*turn, at)
            answers.append(emitter.unit.call(emitter, function, [item, *more], {}))
    finally:
        emitter.turn = turn
    return tuple_of(answers)


@builtin(intrinsics.select)
def _select(emitter: Emitter, condition: Value, yes: Value, no: Value) -> Value:
    builder, kind = emitter.builder, join(yes.kind, no.kind)
    pairs = zip(convert(builder, yes, kind).parts, convert(builder, no, kind).parts, strict=True)
    parts = tuple(builder.select(condition.scalar, *pair) for pair in pairs)
    for part in parts:
        part.set_metadata("unpredictable", builder.module.add_metadata([]))
    return Value(kind, parts)


@builtin(intrinsics.pairs_of)
def _pairs_of(emitter: Emitter, fields: Value) -> Value:
    return tuple_of(tuple_of([static(name), value]) for name, value in keywords_of(fields).items())


@builtin(intrinsics.overridden)
def _overridden(emitter: Emitter, keywords: Value, others: Value) -> Value:
    merged = keywords_of(keywords) | keywords_of(others)
    return record(Keywords, merged.values(), tuple(merged))


@builtin(intrinsics.has_own_replace, split=1)
def _has_own_replace(emitter: Emitter, original: Value) -> Value:
    method = getattr(attributes.python_class(original.kind), "__replace__", None)
    return static(method is not None and getattr(method, "__module__", None) not in ("dataclasses", "collections"))


@builtin(intrinsics.remade, split=1)
def _remade(emitter: Emitter, original: Value, changes: Value) -> Value:
    cls = original.kind.cls
    if is_tuple(original.kind) and hasattr(cls, "_fields"):
        names = list(cls._fields)
    elif hasattr(cls, "__dataclass_fields__"):
        names = [
            name for name, each in cls.__dataclass_fields__.items() if each.init and each._field_type.name == "_FIELD"
        ]
    else:
        emitter.fail("it raises TypeError", TypeError)
    kept = {name: emitter.apply(getattr, original, static(name)) for name in names if name not in changes.kind.names}
    return emitter.apply(cls, **kept, **keywords_of(changes))


@builtin(intrinsics.unsupported)
def _unsupported(emitter: Emitter, reason: Value) -> Value:
    raise Obstacle(reason.constant)


@builtin(intrinsics.c_function)
def _c_function(emitter: Emitter, name: Value, *values: Value) -> Value:
    return Value(FLOAT, (numbers.c_call(emitter.builder, name.constant, *(each.scalar for each in values)),))


@builtin(intrinsics.new_cells, split=1)
def _new_cells(emitter: Emitter, count: Value) -> Value:
    return heap.new_elements(emitter, emitter.site("cells", lambda: Pointer(Slot())), count)


@builtin(intrinsics.new_memory, split=2)
def _new_memory(emitter: Emitter, count: Value, dtype: Value) -> Value:
    if dtype.constant.type not in NUMBERS:
        raise Obstacle(f"an array of {dtype.constant} cannot be compiled; use bool, whole numbers, float32 or float64")
    return heap.new_elements(emitter, Pointer(dtype.constant), count)


builtin(intrinsics.no_memory)(lambda emitter, memory: Value(memory.kind, (ADDRESS(None),)))
builtin(intrinsics.has_memory)(
    lambda emitter, memory: boolean(emitter.builder.icmp_unsigned("!=", memory.scalar, ADDRESS(None)))
)


@builtin(intrinsics.result_dtype, split=9)
def _result_dtype(emitter: Emitter, function: Value, *operands: Value) -> Value:
    def sample(value: Value) -> Any:
        if value.kind.cls is Array:
            return np.ones(1, value.field("_data").kind.element)
        return value.kind.cls(1) if is_number(value.kind) else value.constant if value.is_static else object()

    return operators.folded(emitter, lambda: np.asarray(function.constant(*map(sample, operands))).dtype)


@builtin(intrinsics.nesting, split=1)
def _nesting(emitter: Emitter, source: Value) -> Value:
    def leaves(kind: Kind | None, depth: int) -> set[tuple[int, Any]]:
        if kind is None or depth > 8:
            return {(depth, None)}
        if isinstance(kind, Union):
            return set().union(*(leaves(each, depth) for each in kind.members if each != NONE.kind))
        if isinstance(kind, Pointer):
            return leaves(emitter.read(kind.element) if isinstance(kind.element, Slot) else kind.element, depth + 1)  # type: ignore[arg-type]
        if isinstance(kind, Object) and kind.cls is sequences.List:
            return leaves(emitter.read(kind.slots["_cells"]), depth)
        if isinstance(kind, Record) and kind.cls in (sequences.List, sequences.LongTuple):
            return leaves(kind.fields[0], depth)
        if isinstance(kind, Record) and kind.is_tuple:
            return set().union(*(leaves(each, depth + 1) for each in kind.fields or [None]))
        if isinstance(kind, Record) and kind.cls is Array:
            return {(depth + len(kind.fields[1].fields), kind.fields[0].element)}  # type: ignore[attr-defined]
        if kind.cls is sequences.Range:
            return {(depth + 1, np.dtype(int))}
        if not is_number(kind):
            raise Obstacle("an array is made of something other than numbers; make a list of numbers first")
        return {(depth, np.dtype(kind.cls))}

    found = leaves(source.kind, 0) or {(1, None)}
    dtypes = sorted({dtype for _, dtype in found if dtype is not None}) or [np.dtype(float)]
    narrower = np.result_type(*dtypes[:-1] or dtypes)
    return constant(emitter.unit, (max(depth for depth, _ in found), narrower, np.result_type(*dtypes)))


@builtin(intrinsics.memo_of)
def _memo_of(emitter: Emitter, function: Value) -> Value:
    """The dict lasts for one call of the program, which is up to 64 decisions."""
    unit, builder = emitter.unit, emitter.builder
    slot = unit.memos.setdefault(function.constant, Slot(Object(Dict, checked=False)))
    if len(unit.memos) > heap.MOST_MEMOS:
        raise Obstacle("too many functions have a cache; join some of them")
    place = heap.at(builder, emitter.arena, heap.MEMOS + 8 * list(unit.memos).index(function.constant), ADDRESS)
    memo = Value(slot.kind, (builder.load(place),))

    def first_use() -> Value:
        made = heap.new_object(emitter, memo.kind)
        emitter.unit.call(emitter, bound(Dict.__init__, made), [], {})
        builder.store(made.scalar, place)
        return convert(builder, made, memo.kind)

    return emitter.choose(boolean(builder.icmp_unsigned("==", memo.scalar, ADDRESS(None))), first_use, lambda: memo)
