"""The code for each function that library/intrinsics.py declares. That file says what each one does."""

import copy
import functools
import inspect
from collections.abc import Iterable
from typing import Any

import numpy as np

from impar_sim.compiler import attributes, generators, heap, keeping, numbers, operators
from impar_sim.compiler.builtins import Builtin, entered_in
from impar_sim.compiler.constants import bound, constant, original_of
from impar_sim.compiler.copying import deep_copy
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.functions import bind, call_function, keywords_of, keywords_record
from impar_sim.compiler.hoisting import SHARED
from impar_sim.compiler.host import Role
from impar_sim.compiler.instances import Function
from impar_sim.compiler.kinds import (
    ADDRESS,
    FLOAT,
    INT,
    NUMBERS,
    Object,
    Obstacle,
    Pointer,
    Record,
    Slot,
    Union,
    is_number,
    is_tuple,
    join,
)
from impar_sim.compiler.library import intrinsics, sequences
from impar_sim.compiler.library.arrays import Array
from impar_sim.compiler.library.mappings import Dict
from impar_sim.compiler.python_calls import call_in_python
from impar_sim.compiler.values import (
    NONE,
    Value,
    boolean,
    convert,
    generalised,
    integer,
    is_known,
    python_of,
    static,
    tuple_of,
)
from impar_sim.native.memory import I64

INTRINSICS: dict[Any, Builtin] = {}
_DEEPEST_NESTING = 8
intrinsic = functools.partial(entered_in, INTRINSICS)

intrinsic(intrinsics.start, split=1)(generators.start)
intrinsic(intrinsics.advance, split=1)(generators.advance)
intrinsic(intrinsics.open_store)(keeping.open_store)
intrinsic(intrinsics.keep)(keeping.keep)
intrinsic(intrinsics.kept_at)(keeping.kept_at)


@intrinsic(copy.deepcopy, split=1)
def _deepcopy(emitter: Emitter, original: Value) -> Value:
    if (thing := original_of(emitter.unit, original)) is not None:
        return deep_copy(emitter, thing)
    if hasattr(original.kind.cls, "__deepcopy__") and not original.is_static:
        return emitter.apply(original.kind.cls.__deepcopy__, original, emitter.apply(dict))
    raise Obstacle("deepcopy cannot be compiled; copy each part, as in [list(row) for row in rows]")


@intrinsic(intrinsics.set_generators)
def _set_generators(emitter: Emitter, pair: Value) -> Value:
    emitter.widen(emitter.unit.generators, pair.kind)
    heap.store(emitter.builder, emitter.arena, heap.GENERATORS, pair)
    return NONE


@intrinsic(intrinsics.generators)
def _generators(emitter: Emitter) -> Value:
    kind = emitter.read(emitter.unit.generators)
    if kind is None:
        raise Obstacle(emitter.advice.on_randomness)
    return heap.load(emitter.builder, emitter.arena, heap.GENERATORS, kind)


@intrinsic(intrinsics.in_python)
def _in_python(emitter: Emitter, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
    return call_in_python(emitter, function.constant, arguments, keywords)


@intrinsic(intrinsics.worked_out)
def _worked_out(emitter: Emitter, function: Value, *known: Value) -> Value:
    if not all(map(is_known, known)):
        emitter.throw(TypeError)
    return operators.folded(emitter, function.constant, *map(python_of, known))


@intrinsic(intrinsics.call_by_name)
def _call_by_name(emitter: Emitter, function: Value, names: Value, values: Value) -> Value:
    return emitter.unit.call(emitter, function, [], dict(zip(names.constant.split(), values.fields, strict=True)))


@intrinsic(intrinsics.new_shared)
def _new_shared(emitter: Emitter) -> Value:
    return heap.new_object(emitter, emitter.site("shared", lambda: Object(object, checked=True)))


@intrinsic(intrinsics.sharing)
def _sharing(emitter: Emitter, shared: Value, varying: Value, callee: Value, *arguments: Value) -> Value:
    function = Function(callee.constant.__code__, Role.AUTHOR, callee.constant)
    if function.code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE):
        return emitter.unit.call(emitter, callee, arguments, {})
    emitter.unit.varying[function] = varying.constant
    return call_function(emitter, function, bind(emitter, function, arguments, {}, {}) | {SHARED: shared})


@intrinsic(intrinsics.is_fixed, split=1)
def _is_fixed(emitter: Emitter, value: Value) -> Value:
    return static(is_tuple(value.kind))


@intrinsic(intrinsics.is_static)
def _is_static(emitter: Emitter, value: Value) -> Value:
    return static(value.is_static)


@intrinsic(intrinsics.variable)
def _variable(emitter: Emitter, value: Value) -> Value:
    return generalised(emitter.builder, value)


@intrinsic(intrinsics.for_each_kind)
def _for_each_kind(emitter: Emitter, function: Value, *values: Value) -> Value:
    return emitter.split(values, lambda *each: emitter.unit.call(emitter, function, each, {}))


@intrinsic(intrinsics.each_of, split=2)
def _each_of(emitter: Emitter, function: Value, items: Value, *more: Value) -> Value:
    turn = emitter.turn
    answers = []
    try:
        for at, item in enumerate(items.fields):
            emitter.turn = (*turn, at)
            answers.append(emitter.unit.call(emitter, function, [item, *more], {}))
    finally:
        emitter.turn = turn
    return tuple_of(answers)


@intrinsic(intrinsics.select)
def _select(emitter: Emitter, condition: Value, yes: Value, no: Value) -> Value:
    builder = emitter.builder
    kind = join(yes.kind, no.kind)
    pairs = zip(convert(builder, yes, kind).parts, convert(builder, no, kind).parts, strict=True)
    parts = tuple(builder.select(condition.scalar, *pair) for pair in pairs)
    for part in parts:
        part.set_metadata("unpredictable", builder.module.add_metadata([]))
    return Value(kind, parts)


@intrinsic(intrinsics.pairs_of)
def _pairs_of(emitter: Emitter, fields: Value) -> Value:
    return tuple_of(tuple_of([static(name), value]) for name, value in keywords_of(fields).items())


@intrinsic(intrinsics.overridden)
def _overridden(emitter: Emitter, keywords: Value, others: Value) -> Value:
    return keywords_record(keywords_of(keywords) | keywords_of(others))


@intrinsic(intrinsics.has_own_replace, split=1)
def _has_own_replace(emitter: Emitter, original: Value) -> Value:
    method = getattr(attributes.python_class(original.kind), "__replace__", None)
    return static(method is not None and getattr(method, "__module__", None) not in ("dataclasses", "collections"))


@intrinsic(intrinsics.remade, split=1)
def _remade(emitter: Emitter, original: Value, changes: Value) -> Value:
    cls = original.kind.cls
    if is_tuple(original.kind) and hasattr(cls, "_fields"):
        names = list(cls._fields)
    elif hasattr(cls, "__dataclass_fields__"):
        fields = cls.__dataclass_fields__.values()
        names = [each.name for each in fields if each.init and each._field_type.name == "_FIELD"]
    else:
        emitter.throw(TypeError)
    kept = {name: emitter.apply(getattr, original, static(name)) for name in names if name not in changes.kind.names}
    return emitter.apply(cls, **kept, **keywords_of(changes))


@intrinsic(intrinsics.unsupported)
def _unsupported(emitter: Emitter, reason: Value) -> Value:
    raise Obstacle(reason.constant)


@intrinsic(intrinsics.c_function)
def _c_function(emitter: Emitter, name: Value, *values: Value) -> Value:
    return Value(FLOAT, (numbers.c_call(emitter.builder, name.constant, *(each.scalar for each in values)),))


@intrinsic(intrinsics.float_bits)
def _float_bits(emitter: Emitter, number: Value) -> Value:
    return integer(emitter.builder.bitcast(number.scalar, I64))


@intrinsic(intrinsics.cells_like, split=2)
def _cells_like(emitter: Emitter, cells: Value, count: Value) -> Value:
    return heap.new_elements(emitter, cells.kind.family, count)


@intrinsic(intrinsics.new_cells, split=1)
def _new_cells(emitter: Emitter, count: Value) -> Value:
    return heap.new_elements(emitter, emitter.site("cells", lambda: Pointer(Slot())), count)


@intrinsic(intrinsics.new_memory, split=2)
def _new_memory(emitter: Emitter, count: Value, dtype: Value) -> Value:
    if dtype.constant.type not in NUMBERS:
        raise Obstacle(f"an array of {dtype.constant} cannot be compiled; use bool, whole numbers, float32 or float64")
    return heap.new_elements(emitter, Pointer(dtype.constant), count)


@intrinsic(intrinsics.no_memory)
def _no_memory(emitter: Emitter, memory: Value) -> Value:
    return Value(memory.kind, (ADDRESS(None),))


@intrinsic(intrinsics.has_memory)
def _has_memory(emitter: Emitter, memory: Value) -> Value:
    return boolean(emitter.builder.icmp_unsigned("!=", memory.scalar, ADDRESS(None)))


@intrinsic(intrinsics.is_read_only)
def _is_read_only(emitter: Emitter, memory: Value) -> Value:
    return static(memory.kind.is_sealed or not memory.kind.writable)


@intrinsic(intrinsics.dtype_of)
def _dtype_of(emitter: Emitter, memory: Value) -> Value:
    return static(memory.kind.element)


@intrinsic(intrinsics.result_dtype, split=9)
def _result_dtype(emitter: Emitter, function: Value, *operands: Value) -> Value:
    def sample(value: Value) -> Any:
        if value.kind.cls is Array:
            return np.ones(1, value.field("_data").kind.element)
        if is_number(value.kind):
            return value.kind.cls(1)
        return value.constant if value.is_static else object()

    return operators.folded(emitter, lambda: np.asarray(function.constant(*map(sample, operands))).dtype)


@intrinsic(intrinsics.nesting, split=1)
def _nesting(emitter: Emitter, source: Value) -> Value:
    leaves = _leaves_of(emitter, source.kind, 0) or {(1, None)}
    depth = max(depth for depth, _ in leaves)
    dtypes = sorted({dtype for _, dtype in leaves if dtype is not None}) or [np.dtype(float)]
    without_widest = dtypes[:-1] or dtypes
    return constant(emitter.unit, (depth, np.result_type(*without_widest), np.result_type(*dtypes)))


def _leaves_of(emitter: Emitter, kind: Any, depth: int) -> set[tuple[int, Any]]:
    """The depth and the dtype of each sort of number in nested sequences. An empty one gives None for its dtype."""

    def among(kinds: Iterable[Any], depth: int) -> set[tuple[int, Any]]:
        return {leaf for each in kinds for leaf in _leaves_of(emitter, each, depth)}

    if kind is None or depth > _DEEPEST_NESTING:
        return {(depth, None)}
    if isinstance(kind, Union):
        return among([each for each in kind.members if each != NONE.kind], depth)
    if isinstance(kind, Pointer):
        element = emitter.read(kind.element) if isinstance(kind.element, Slot) else kind.element
        return _leaves_of(emitter, element, depth + 1)
    if isinstance(kind, Object) and kind.cls is sequences.List:
        return _leaves_of(emitter, emitter.read(kind.slots["_cells"]), depth)
    if isinstance(kind, Record) and kind.cls in (sequences.List, sequences.LongTuple):
        return _leaves_of(emitter, kind.fields[0], depth)
    if is_tuple(kind):
        return among(kind.fields or [None], depth + 1)
    if kind.cls is Array:
        data, shape = kind.fields[:2]
        return {(depth + len(shape.fields), data.element)}
    if kind.cls is sequences.Range:
        return {(depth + 1, np.dtype(int))}
    if not is_number(kind):
        raise Obstacle("an array is made of something other than numbers; make a list of numbers first")
    return {(depth, np.dtype(kind.cls))}


@intrinsic(intrinsics.memo_of)
def _memo_of(emitter: Emitter, function: Value) -> Value:
    unit = emitter.unit
    builder = emitter.builder
    if function.constant not in unit.memos:
        unit.memo_count.kind = None  # so that it widens, and whatever empties the memos is emitted again
        emitter.widen(unit.memo_count, INT)
    slot = unit.memos.setdefault(function.constant, Slot(Object(Dict, checked=False)))
    if len(unit.memos) > heap.MOST_MEMOS:
        raise Obstacle("too many functions have a cache; join some of them")
    number = list(unit.memos).index(function.constant)
    place = heap.at(builder, emitter.arena, heap.MEMOS + 8 * number, ADDRESS)
    memo = Value(slot.kind, (builder.load(place),))

    def first_use() -> Value:
        made = heap.new_object(emitter, memo.kind)
        emitter.unit.call(emitter, bound(Dict.__init__, made), [], {})
        builder.store(made.scalar, place)
        return convert(builder, made, memo.kind)

    return emitter.choose(boolean(builder.icmp_unsigned("==", memo.scalar, ADDRESS(None))), first_use, lambda: memo)
