"""What each step of bytecode does. Nearly all are calls of the function that Python has for the same thing."""

import builtins
import contextlib
import importlib
import operator
import sys
import types
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from impar_sim.compiler import heap
from impar_sim.compiler import pushdown as filters
from impar_sim.compiler.attributes import MISSING, Super
from impar_sim.compiler.bytecode import PADDING
from impar_sim.compiler.emitter import DeadEnd, Diverted, Function, Role
from impar_sim.compiler.failures import EXCEPTIONS
from impar_sim.compiler.frames import CAUGHT, Frame, Opcode
from impar_sim.compiler.functions import SLICE, Spread, keywords_of, unpack
from impar_sim.compiler.generators import DONE, UNBOUND, after_yield, suspend
from impar_sim.compiler.kinds import TEXT, UNKNOWN, Object, Record, is_symbol, is_tuple, members_of
from impar_sim.compiler.library import intrinsics, sequences
from impar_sim.compiler.library.mappings import Keywords, matched
from impar_sim.compiler.operators import folded
from impar_sim.compiler.values import (
    NONE,
    UNKNOWN_VALUE,
    Value,
    boolean,
    holds,
    is_known,
    python_of,
    record,
    static,
    tuple_of,
    without,
)
from impar_sim.native.memory import I32

OPCODES: dict[str, Opcode] = {}
_NULL = static(object())
_NO_KEYWORDS = record(Keywords, [])
_CLOSURE = ("defaults", "keyword defaults", "annotations", "cells")  # by bit, in the flags of MAKE_FUNCTION


def opcode(function: Opcode) -> Opcode:
    OPCODES[function.__name__.upper()] = function
    return function


def _pushing(takes: Callable[[Any], int], make: Callable[..., Value]) -> Opcode:
    """An opcode that replaces the top of the stack with `make(frame, argument, *values)`."""
    return lambda frame, argument: frame.stack.append(make(frame, argument, *frame.pop(takes(argument))))


def _method(frame: Frame, owner: Value, name: str, *arguments: Value) -> Value:
    emitter = frame.emitter
    return emitter.unit.call(emitter, emitter.apply(getattr, owner, static(name)), arguments, {})


def _slice(*bounds: Value) -> Value:
    return record(slice, [*bounds, NONE][:3], SLICE)


def _gathered(frame: Frame, cls: type, adder: str, items: Sequence[Sequence[Value]]) -> Value:
    made = frame.emitter.apply(cls)
    for each in items:
        _method(frame, made, adder, *each)
    return made


def _text(frame: Frame, function: Callable[..., str], values: Sequence[Value]) -> Value:
    """It is worked out for each of the texts that its parts can be, and is otherwise only fit for an exception."""
    if not all(each.is_static or is_symbol(each.kind) for each in values):
        return Value(TEXT)
    return frame.emitter.split(values, lambda *known: folded(frame.emitter, function, *map(python_of, known)))


def _formatted(value: Any, form: str = "", conversion: int = 0) -> str:
    return format((lambda same: same, str, repr, ascii)[conversion](value), form)


OPCODES |= {
    "APPLY": _pushing(lambda pair: pair[1], lambda frame, pair, *values: frame.emitter.apply(pair[0], *values)),
    "LOAD_CONST": lambda frame, thing: frame.stack.append(frame.constant(thing)),
    "PUSH_NULL": lambda frame, _: frame.stack.append(_NULL),
    "POP_TOP": lambda frame, _: frame.stack.__delitem__(-1),
    "END_SEND": lambda frame, _: frame.stack.__delitem__(slice(-2 - PADDING, -1)),
    "COPY": lambda frame, depth: frame.stack.append(frame.stack[-depth]),
    "LOAD_ATTR": _pushing(lambda _: 1, lambda frame, name, owner: frame.emitter.apply(getattr, owner, static(name))),
    "GET_LEN": lambda frame, _: frame.stack.append(frame.emitter.apply(len, frame.stack[-1])),
    "BUILD_TUPLE": _pushing(int, lambda frame, _, *items: tuple_of(items)),
    "BUILD_LIST_PACKED": _pushing(int, lambda frame, _, *items: tuple_of(items)),
    "BUILD_SLICE": _pushing(int, lambda frame, _, *bounds: _slice(*bounds)),
    "BUILD_LIST": _pushing(int, lambda frame, _, *items: _gathered(frame, list, "append", list(zip(items)))),
    "BUILD_SET": _pushing(int, lambda frame, _, *items: _gathered(frame, set, "add", list(zip(items)))),
    "BUILD_STRING": _pushing(int, lambda frame, _, *parts: _text(frame, lambda *texts: "".join(texts), parts)),
    "FORMAT_SIMPLE": _pushing(lambda _: 1, lambda frame, _, *values: _text(frame, _formatted, values)),
    "FORMAT_WITH_SPEC": _pushing(lambda _: 2, lambda frame, _, *values: _text(frame, _formatted, values)),
    "CONVERT_VALUE": _pushing(lambda _: 1, lambda frame, how, each: _text(frame, (str, repr, ascii)[how - 1], [each])),
    "BINARY_SLICE": _pushing(
        lambda _: 3, lambda frame, _, items, *bounds: frame.emitter.apply(operator.getitem, items, _slice(*bounds))
    ),
}


@opcode
def format_value(frame: Frame, flags: int) -> None:
    value, form = frame.pop(2) if flags & 4 else (frame.stack.pop(), static(""))
    frame.stack.append(_text(frame, _formatted, [value, form, static(flags & 3)]))


@opcode
def swap(frame: Frame, depth: int) -> None:
    frame.stack[-1], frame.stack[-depth] = frame.stack[-depth], frame.stack[-1]


def _assigned(frame: Frame, value: Value) -> Value:
    """The library reads no variable before it has a value, even where that cannot be seen."""
    emitter = frame.emitter
    unbound = holds(emitter.builder, value, UNBOUND)
    if unbound.is_static:
        return emitter.fail("a variable has no value") if unbound.constant else value
    if frame.function.role is not Role.LIBRARY:
        emitter.check(unbound.scalar, "a variable has no value")
    return without(emitter.builder, value, UNBOUND)


@opcode
def load_fast(frame: Frame, number: int) -> None:
    frame.variables[number] = _assigned(frame, frame.variables.get(number, UNBOUND))
    frame.stack.append(frame.variables[number])


@opcode
def load_fast_and_clear(frame: Frame, number: int) -> None:
    frame.stack.append(frame.variables.pop(number, UNBOUND))


@opcode
def store_fast(frame: Frame, number: int) -> None:
    frame.variables[number] = frame.stack.pop()


@opcode
def delete_fast(frame: Frame, number: int) -> None:
    _assigned(frame, frame.variables.pop(number, UNBOUND))


@opcode
def make_cell(frame: Frame, number: int) -> None:
    emitter, content = frame.emitter, frame.variables.get(number, UNBOUND)
    cell = heap.new_object(emitter, emitter.site("cell", lambda: Object(types.CellType, checked=True)))
    if content.kind != UNBOUND.kind:
        heap.set_field(emitter, cell, "content", content)
    frame.variables[number] = cell


@opcode
def load_deref(frame: Frame, number: int) -> None:
    def content(cell: Value) -> Value:
        if isinstance(cell.kind, Record):
            return _assigned(frame, cell.fields[0])
        return _assigned(frame, heap.get_field(frame.emitter, cell, "content", lambda: _assigned(frame, UNBOUND)))

    frame.stack.append(frame.emitter.split([frame.variables[number]], content))


@opcode
def store_deref(frame: Frame, number: int) -> None:
    def put(cell: Value) -> Value:
        if isinstance(cell.kind, Record):
            return frame.emitter.refuse(frame.emitter.advice.on_lasting_change)
        heap.set_field(frame.emitter, cell, "content", value)
        return NONE

    value = frame.stack.pop()
    frame.emitter.split([frame.variables[number]], put)


@opcode
def load_global(frame: Frame, name: str) -> None:
    found = frame.function.original.__globals__.get(name, vars(builtins).get(name, MISSING))
    if name == intrinsics.IMPORT_GUARD:  # it has done its work once the import is compiled
        found = intrinsics.NoContext()
    if type(found) is getattr(types, "LazyImportType", None):  # by `lazy import`, from Python 3.15
        found = found.resolve()
    frame.stack.append(frame.emitter.fail("it raises NameError") if found is MISSING else frame.constant(found))


@opcode
def store_global(frame: Frame, name: str) -> None:
    frame.stack.pop()
    frame.emitter.refuse(frame.emitter.advice.on_lasting_change)


@opcode
def import_name(frame: Frame, name: str) -> None:
    level, members = map(python_of, frame.pop(2))
    namespace = frame.function.original.__globals__
    with namespace.get(intrinsics.IMPORT_GUARD) or contextlib.nullcontext():
        frame.stack.append(folded(frame.emitter, importlib.__import__, name, namespace, None, members or (), level))


@opcode
def import_from(frame: Frame, name: str) -> None:
    frame.stack.append(frame.emitter.apply(getattr, frame.stack[-1], static(name)))


@opcode
def store_attr(frame: Frame, name: str) -> None:
    value, owner = frame.pop(2)
    frame.emitter.apply(setattr, owner, static(name), value)


@opcode
def load_super_attr(frame: Frame, name: str) -> None:
    _, cls, receiver = frame.pop(3)
    frame.stack.append(frame.emitter.apply(getattr, record(Super, [receiver], (cls.constant,)), static(name)))


@opcode
def store_subscr(frame: Frame, _: int) -> None:
    value, container, index = frame.pop(3)
    frame.emitter.apply(operator.setitem, container, index, value)


@opcode
def store_slice(frame: Frame, _: int) -> None:
    value, container, *bounds = frame.pop(4)
    frame.emitter.apply(operator.setitem, container, _slice(*bounds), value)


@opcode
def delete_subscr(frame: Frame, _: int) -> None:
    frame.emitter.apply(operator.delitem, *frame.pop(2))


def _adding(name: str, count: int = 1) -> Opcode:
    def add(frame: Frame, depth: int) -> None:
        items = frame.pop(count)
        target, emitter = frame.stack[-depth], frame.emitter
        if any(issubclass(each.cls, tuple | sequences.LongTuple) for each in members_of(target.kind)):
            more = tuple_of(items) if name == "append" else emitter.apply(tuple, *items)
            frame.stack[-depth] = emitter.apply(operator.add, target, more)
        else:
            _method(frame, target, name, *items)

    return add


OPCODES |= {"LIST_APPEND": _adding("append"), "LIST_EXTEND": _adding("extend"), "MAP_ADD": _adding("__setitem__", 2)}
OPCODES |= {"SET_ADD": _adding("add"), "SET_UPDATE": _adding("update"), "DICT_UPDATE": _adding("update")}


def _mapping(constant_keys: bool, packed: bool) -> Opcode:
    def build(frame: Frame, count: int) -> None:
        if constant_keys:
            keys, values = unpack(frame.emitter, frame.stack.pop(), count), frame.pop(count)
        else:
            items = frame.pop(2 * count)
            keys, values = items[::2], items[1::2]
        if packed and all(key.is_static for key in keys):
            frame.stack.append(record(Keywords, values, tuple(key.constant for key in keys)))
        else:
            frame.stack.append(_gathered(frame, dict, "__setitem__", list(zip(keys, values, strict=True))))

    return build


OPCODES |= {"BUILD_MAP": _mapping(False, False), "BUILD_MAP_PACKED": _mapping(False, True)}
OPCODES |= {"BUILD_CONST_KEY_MAP": _mapping(True, False), "BUILD_CONST_KEY_MAP_PACKED": _mapping(True, True)}


def _as_keywords(frame: Frame, value: Value) -> dict[str, Value]:
    if value.kind.cls is Keywords:
        return keywords_of(value)
    if isinstance(value.origin, dict):
        return {name: frame.constant(each) for name, each in value.origin.items()}
    if value.kind is not UNKNOWN:
        frame.emitter.refuse("** takes a dict that is made as it plays; give the arguments by name")
    return {"": UNKNOWN_VALUE}


@opcode
def dict_merge(frame: Frame, _: int) -> None:
    first, more = (_as_keywords(frame, each) for each in frame.pop(2))
    if first.keys() & more.keys() - {""}:
        frame.emitter.fail("it raises TypeError", TypeError)
    frame.stack.append(record(Keywords, (first | more).values(), tuple(first | more)))


@opcode
def unpack_sequence(frame: Frame, count: int) -> None:
    frame.stack += reversed(unpack(frame.emitter, frame.stack.pop(), count))


@opcode
def unpack_ex(frame: Frame, counts: int) -> None:
    emitter, (after, before) = frame.emitter, divmod(counts, 256)
    items = frame.stack.pop()
    if not (is_tuple(items.kind) and len(items.kind.fields) >= before + after):
        items = emitter.apply(sequences.unpacked, items, static(before + after), static(True))
    middle = emitter.apply(list, emitter.apply(operator.getitem, items, _slice(static(before), static(-after or None))))
    ends = [emitter.apply(operator.getitem, items, static(at)) for at in (*range(before), *range(-after, 0))]
    frame.stack += reversed([*ends[:before], middle, *ends[before:]])


def _call(frame: Frame, arguments: list[Value], keywords: dict[str, Value]) -> None:
    callee, *first = (each for each in frame.pop(2) if each.kind != _NULL.kind)
    if callee.is_static and callee.constant is super and not arguments and frame.first_argument:
        cells = zip(frame.function.code.co_freevars, frame.function.original.__closure__ or (), strict=False)
        arguments = [static(dict(cells)["__class__"].cell_contents), frame.first_argument]
    if "" in keywords:  # they could not be read
        callee = UNKNOWN_VALUE
    frame.stack.append(frame.emitter.unit.call(frame.emitter, callee, first + arguments, keywords))


@opcode
def call(frame: Frame, given: tuple[int, tuple[str, ...]]) -> None:
    count, names = given
    keywords = dict(zip(names, frame.pop(len(names)), strict=True))
    _call(frame, frame.pop(count - len(names)), keywords)


@opcode
def call_kw(frame: Frame, count: int) -> None:
    call(frame, (count, python_of(frame.stack.pop())))


@opcode
def call_function_ex(frame: Frame, flags: int) -> None:
    given = frame.stack.pop() if flags & 1 or sys.version_info >= (3, 14) else _NULL
    keywords = {} if given.kind == _NULL.kind else _as_keywords(frame, given)
    items = frame.emitter.apply(tuple, frame.stack.pop())
    _call(frame, items.fields if is_tuple(items.kind) else [record(Spread, [items])], keywords)


@opcode
def make_function(frame: Frame, flags: int) -> None:
    function = Function(frame.stack.pop().constant, frame.function.role, frame.function.original)
    frame.stack.append(record(function, [tuple_of([]), _NO_KEYWORDS, NONE, tuple_of([])], _CLOSURE))
    for bit in (8, 4, 2, 1):
        if flags & bit:
            set_function_attribute(frame, bit)


@opcode
def set_function_attribute(frame: Frame, bit: int) -> None:
    value, closure = frame.pop(2)
    fields = closure.fields
    if bit == 2:
        fields[1] = frame.emitter.refuse("a function inside another has defaults after its *; leave out the *")
    elif bit in (1, 8):
        fields[bit.bit_length() - 1] = value
    frame.stack.append(UNKNOWN_VALUE if bit == 2 else record(closure.kind.cls, fields, _CLOSURE))


@opcode
def jump(frame: Frame, target: int) -> None:
    frame.go_to(target)
    raise Diverted


def _conditional(test: Callable[..., bool], wanted: bool, keeps: bool = False) -> Opcode:
    def jump_if(frame: Frame, target: int) -> None:
        value = frame.stack.pop()
        condition = frame.emitter.apply(test, value, *[NONE] * (test is operator.is_))
        frame.branch(condition, wanted, target, [*frame.stack, value] if keeps else None)

    return jump_if


for _ending, _wanted in (("TRUE", True), ("FALSE", False)):
    OPCODES[f"POP_JUMP_IF_{_ending}"] = _conditional(operator.truth, _wanted)
    OPCODES[f"JUMP_IF_{_ending}_OR_POP"] = _conditional(operator.truth, _wanted, keeps=True)
    OPCODES[f"POP_JUMP_IF_{'' if _wanted else 'NOT_'}NONE"] = _conditional(operator.is_, _wanted)


@opcode
def get_iter(frame: Frame, _: int) -> None:
    iterator = frame.emitter.apply(intrinsics.start, frame.stack.pop())
    frame.stack += [*[NONE] * PADDING, iterator]


@opcode
def for_iter(frame: Frame, target: int) -> None:
    cursor = filters.narrowed(frame, frame.stack.pop(), OPCODES)
    frame.stack.append(cursor)
    _step(frame, target, [NONE, NONE] if sys.version_info >= (3, 12) else [])


@opcode
def send(frame: Frame, target: int) -> None:
    """Of `yield from`. Nothing but None is ever sent."""
    frame.stack.pop()
    _step(frame, target, [NONE, NONE] if sys.version_info >= (3, 12) else [NONE])


def _step(frame: Frame, target: int, left_at_end: list[Value]) -> None:
    builder, found = frame.emitter.builder, frame.emitter.apply(intrinsics.advance, frame.stack.pop())
    is_done = found if found.kind is UNKNOWN else holds(builder, found, DONE)
    frame.branch(is_done, True, target, frame.stack + left_at_end)
    frame.stack += reversed(unpack(frame.emitter, without(builder, found, DONE), 2))


@opcode
def yield_value(frame: Frame, _: int) -> None:
    assert frame.generator is not None
    item, (state, takes_none) = frame.stack.pop(), after_yield(frame.code, frame.at)
    suspend(frame.emitter, frame.generator, state, frame.variables, frame.stack + [NONE] * takes_none)
    frame.give(item)


@opcode
def return_value(frame: Frame, _: int) -> None:
    if frame.generator is None:
        frame.give(frame.stack.pop())
    if frame.stack.pop().kind != NONE.kind:
        frame.emitter.refuse("a generator returns a value; yield it")
    frame.finish_generator()


@opcode
def raise_varargs(frame: Frame, count: int) -> None:
    def raise_one(error: Value) -> Value:
        cls = error.constant if error.is_static else error.kind.cls
        if cls is intrinsics.BailOut:
            frame.emitter.fail(error.fields[0].constant)
        known = isinstance(cls, type) and issubclass(cls, Exception)
        frame.emitter.fail(f"it raises {cls.__name__}" if known else "it raises an exception", cls if known else None)

    with contextlib.suppress(DeadEnd):
        frame.emitter.split(frame.pop(count)[:1] or [NONE], raise_one)
        frame.emitter.dead_end()
    raise Diverted


@opcode
def reraise(frame: Frame, _: int) -> None:
    frame.emitter.leave(frame.stack.pop().scalar)
    raise Diverted


@opcode
def push_exc_info(frame: Frame, _: int) -> None:
    frame.stack.insert(-1, NONE)


@opcode
def check_exc_match(frame: Frame, _: int) -> None:
    emitter, builder, classes = frame.emitter, frame.emitter.builder, frame.stack.pop()
    if not is_known(classes) or frame.stack[-1].kind is not CAUGHT:
        frame.stack.append(frame.emitter.refuse("the exceptions to catch are not written out; name them"))
        return
    matching = I32(0)  # a bit for each exception, which is known once all have been met
    emitter.unit.handlers.append((python_of(classes), matching))
    which = builder.and_(frame.stack[-1].scalar, I32(EXCEPTIONS - 1))
    frame.stack.append(boolean(builder.icmp_signed("!=", builder.and_(builder.lshr(matching, which), I32(1)), I32(0))))


@opcode
def before_with(frame: Frame, _: int) -> None:
    manager = frame.stack.pop()
    frame.stack += [frame.emitter.apply(getattr, manager, static("__exit__")), _method(frame, manager, "__enter__")]


@opcode
def load_special(frame: Frame, name: str) -> None:
    frame.stack += [frame.emitter.apply(getattr, frame.stack.pop(), static(name)), _NULL]


OPCODES["WITH_EXCEPT_START"] = lambda frame, _: frame.emitter.fail("an exception leaves a with statement")
OPCODES["INTRINSIC_STOPITERATION_ERROR"] = lambda frame, _: frame.emitter.fail("an exception leaves a generator")


@opcode
def match_sequence(frame: Frame, _: int) -> None:
    emitter = frame.emitter
    is_sequence = emitter.apply(isinstance, frame.stack[-1], static(Sequence))
    frame.stack.append(emitter.apply(operator.gt, is_sequence, emitter.apply(isinstance, frame.stack[-1], static(str))))


@opcode
def match_mapping(frame: Frame, _: int) -> None:
    frame.stack.append(frame.emitter.apply(isinstance, frame.stack[-1], static(Mapping)))


@opcode
def match_keys(frame: Frame, _: int) -> None:
    frame.stack.append(frame.emitter.apply(matched, *frame.stack[-2:]))


@opcode
def match_class(frame: Frame, count: int) -> None:
    def attributes(subject: Value) -> Value:
        positional = getattr(cls.constant, "__match_args__", None)
        names = [*(positional or ())[:count], *python_of(keywords)]
        if positional is not None and count > len(positional):
            emitter.fail("it raises TypeError", TypeError)
        itself = [subject] if count and positional is None else []
        return tuple_of(itself + [emitter.apply(getattr, subject, static(name)) for name in names])

    def tried(subject: Value) -> Value:
        return emitter.choose(emitter.apply(isinstance, subject, cls), lambda: attributes(subject), lambda: NONE)

    emitter, (subject, cls, keywords) = frame.emitter, frame.pop(3)
    frame.stack.append(emitter.split([subject], tried))
