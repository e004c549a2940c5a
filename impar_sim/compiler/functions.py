"""Calling a function that is written in Python: binding its arguments, and finding the instance that suits them."""

import inspect
import operator
from collections.abc import Hashable, Sequence
from types import CodeType
from typing import Any

from impar_sim.compiler.bytecode import variables_of
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.host import Role
from impar_sim.compiler.instances import Function, Instance, Unit
from impar_sim.compiler.kinds import Kind, Object, Obstacle, Record
from impar_sim.compiler.library.mappings import Keywords
from impar_sim.compiler.library.sequences import unpacked
from impar_sim.compiler.values import NONE, Value, generalised, parts_of, record, slice_of, static, tuple_of
from impar_sim.native.memory import I64

Variables = dict[int, Value]
_MOST_STACK = 256 << 10  # bytes: thousands of calls, and well within any thread's stack


class Spread:
    """The class of a call's last argument, if it is `*items` of a number that is not known. Its field is a tuple."""


class Unsuited(Obstacle):
    """A function is given arguments that Python's takes, and that the one which stands in for it does not."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} cannot be compiled with these arguments; see docs/python.md")


def is_spread(arguments: Sequence[Value]) -> bool:
    return bool(arguments) and arguments[-1].kind.cls is Spread


def unpack(emitter: Emitter, items: Value, count: int) -> list[Value]:
    """The items of any iterable, which must have this many."""

    def as_record(items: Value) -> Value:
        if isinstance(items.kind, Record) and items.kind.is_tuple:
            if len(items.kind.fields) != count:
                emitter.throw(ValueError)
            return tuple_of(items.fields)
        listed = emitter.apply(unpacked, items, static(count))
        return tuple_of(emitter.apply(operator.getitem, listed, static(at)) for at in range(count))

    found = emitter.split([items], as_record)
    return found.fields if isinstance(found.kind, Record) else [found] * count


def by_name(names: Sequence[str], defaults: Sequence[Any]) -> dict[str, Any]:
    """The defaults of the last of some arguments."""
    return dict(zip(reversed(names), reversed(defaults), strict=False))


def bind(
    emitter: Emitter,
    function: Function,
    arguments: Sequence[Value],
    keywords: dict[str, Value],
    defaults: dict[str, Value],
) -> Variables:
    """A function's variables at the start of a call, by Python's rules for arguments."""
    code = function.code
    positional = code.co_varnames[: code.co_argcount]
    named = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    takes_more = code.co_flags & inspect.CO_VARARGS
    takes_keywords = code.co_flags & inspect.CO_VARKEYWORDS
    if is_spread(arguments):
        arguments, more = _spread_out(emitter, code, arguments, {*keywords, *defaults})
    else:
        more = tuple_of(arguments[len(positional) :])

    given = dict(zip(positional, arguments, strict=False))
    unused = dict(keywords)
    for name in named[code.co_posonlyargcount :]:
        if name in unused and name not in given:
            given[name] = unused.pop(name)
    values = defaults | given
    has_too_many = (unused and not takes_keywords) or (len(arguments) > len(positional) and not takes_more)
    if has_too_many or any(name not in values for name in named):
        if function.role is Role.LIBRARY:
            raise Unsuited(code.co_name.strip("_"))
        emitter.throw(TypeError)

    variables = [values[name] for name in named]
    if takes_more:
        variables.append(more)
    if takes_keywords:
        variables.append(keywords_record(unused))
    return dict(enumerate(variables))


def _spread_out(
    emitter: Emitter, code: CodeType, arguments: Sequence[Value], supplied: set[str]
) -> tuple[list[Value], Value]:
    """The arguments of a call that ends in `*items`, with as many items as it needs, and the tuple for its `*more`."""
    *written, spread = arguments
    (items,) = spread.fields
    needed = len([name for name in code.co_varnames[len(written) : code.co_argcount] if name not in supplied])
    if not code.co_flags & inspect.CO_VARARGS:
        differs = emitter.apply(operator.ne, emitter.apply(len, items), static(needed))
        emitter.choose(differs, lambda: emitter.fail("a call with * leaves out no argument"), lambda: differs)
        return written + unpack(emitter, items, needed), tuple_of([])
    written += [emitter.apply(operator.getitem, items, static(at)) for at in range(needed)]
    left = emitter.apply(operator.getitem, items, slice_of(static(needed), NONE))
    return written, emitter.apply(operator.add, tuple_of(written[code.co_argcount :]), left)


def with_cells(function: Function, variables: Variables, cells: Sequence[Value]) -> Variables:
    """The variables with a closure's cells, which are the last of all."""
    first = len(variables_of(function.code)) - len(cells)
    return variables | dict(enumerate(cells, first))


def context_for(emitter: Emitter, function: Function, variables: Variables) -> tuple[Hashable, ...]:
    """What tells a call from others: its own place, and for the library the chain of calls from the author's code."""
    if function.code.co_name == "__missing__":  # so that all the lists of one defaultdict are of one kind
        return (variables[0].kind,)
    if function.role is Role.LIBRARY:
        return (*emitter.instance.context, emitter.position)
    return (emitter.position,)


def call_function(emitter: Emitter, function: Function, variables: Variables) -> Value:
    """Emit a call of a function whose arguments have been bound, or else its body in that place."""
    is_comprehension = function.code.co_name.endswith("comp>")
    if is_comprehension or getattr(function.original, "is_expanded", False):
        return emitter.unit.expand(emitter, function, variables)
    if function.role is not Role.LIBRARY:
        variables = {number: generalised(emitter.builder, each) for number, each in variables.items()}
    return call_instance(emitter, function, variables, context_for(emitter, function, variables))


def call_instance(
    emitter: Emitter,
    function: Function,
    variables: Variables,
    context: tuple[Hashable, ...],
    resumes: Object | None = None,
) -> Value:
    """Emit a call of the instance that suits some arguments, and pass on its failure if it has one."""
    builder = emitter.builder
    kinds = {number: each.kind for number, each in variables.items()}
    instance = _instance_for(emitter.unit, function, kinds, context, resumes)
    emitter.calls.append((instance, emitter.place))
    emitter.effect.calls.add(instance)
    emitter.has_sites |= instance.emitter.has_sites
    if instance in emitter.unit.open or emitter.instance in instance.callees():
        _check_depth(emitter)
    answer = builder.call(instance.llvm, [emitter.arena, *parts_of(variables.values())])
    parts: list[Any] = []
    emitter.answers.append((answer, parts))
    if emitter.read(instance.fails):
        with emitter.unlikely(builder.extract_value(answer, 0)):
            emitter.leave(builder.extract_value(answer, 1))
    kind = emitter.read(instance.result)
    if kind is None:  # so far as is known yet, it never returns
        emitter.dead_end()
    parts += [builder.extract_value(answer, 2 + at) for at in range(len(kind.parts))]
    return Value(kind, tuple(parts))


def _instance_for(
    unit: Unit, function: Function, kinds: dict[int, Kind], context: tuple[Hashable, ...], resumes: Object | None
) -> Instance:
    """The instance for a call. It is up to date, unless the call is recursive and it is still being emitted."""
    for instance in unit.open:
        if instance.function == function and instance.arguments == kinds:
            return instance
    in_any_context = (function, tuple(kinds.values()))
    in_this_context = (in_any_context, context)
    if in_any_context not in unit.instances and in_this_context not in unit.instances:
        llvm = unit.declare(function.code.co_name.strip("<>"), list(kinds.values()))
        unit.instances[in_this_context] = Instance(function, kinds, context, llvm, resumes)
    instance = unit.instances.get(in_any_context) or unit.instances[in_this_context]
    if instance.is_stale:
        unit.emit(instance)
        if not instance.emitter.has_sites:  # so its context makes no difference
            unit.instances[in_any_context] = instance
    return instance


def _check_depth(emitter: Emitter) -> None:
    """Bail out if the stack has grown far beyond the arena's record, which lies where the program began."""
    builder = emitter.builder
    here = emitter.entry.alloca(I64)
    used = builder.sub(builder.ptrtoint(emitter.arena, I64), builder.ptrtoint(here, I64))
    with emitter.unlikely(builder.icmp_signed(">", used, I64(_MOST_STACK))):
        emitter.fail("the recursion is very deep")


def keywords_record(keywords: dict[str, Value]) -> Value:
    """What `**keywords` takes."""
    return record(Keywords, keywords.values(), tuple(keywords))


def keywords_of(value: Value) -> dict[str, Value]:
    """The keywords in a `keywords_record`."""
    return dict(zip(value.kind.names, value.fields, strict=True))
