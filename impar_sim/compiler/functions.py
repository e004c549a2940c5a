"""Calling a function that is written in Python: binding its arguments, and finding the instance that suits them."""

import inspect
import operator
from collections.abc import Hashable, Sequence
from typing import Any

from impar_sim.compiler.bytecode import variables_of
from impar_sim.compiler.emitter import Emitter, Function, Instance, Role, declare
from impar_sim.compiler.kinds import Object, Obstacle, Record
from impar_sim.compiler.library.mappings import Keywords
from impar_sim.compiler.library.sequences import unpacked
from impar_sim.compiler.values import Value, generalised, parts_of, record, static, tuple_of
from impar_sim.native.memory import I64

Variables = dict[int, Value]
SLICE = ("start", "stop", "step")
_MOST_STACK = 256 << 10  # bytes: thousands of calls, and well within any thread's stack


class Spread:
    """The class of a call's last argument, if it is `*items` of a number that is not known. Its field is a tuple."""


class Unsuited(Obstacle):
    """The library's function takes fewer arguments than the one that it stands in for."""


def is_spread(arguments: Sequence[Value]) -> bool:
    return bool(arguments) and arguments[-1].kind.cls is Spread


def unpack(emitter: Emitter, items: Value, count: int) -> list[Value]:
    """Of any iterable that must have this many."""

    def as_record(items: Value) -> Value:
        if isinstance(items.kind, Record) and items.kind.is_tuple:
            if len(items.kind.fields) != count:
                emitter.fail("it raises ValueError", ValueError)
            return tuple_of(items.fields)
        listed = emitter.apply(unpacked, items, static(count))
        return tuple_of(emitter.apply(operator.getitem, listed, static(at)) for at in range(count))

    found = emitter.split([items], as_record)
    return found.fields if isinstance(found.kind, Record) else [found] * count


def bind(
    emitter: Emitter,
    function: Function,
    arguments: Sequence[Value],
    keywords: dict[str, Value],
    defaults: dict[str, Value],
) -> Variables:
    code, keywords = function.code, dict(keywords)
    positional = code.co_varnames[: code.co_argcount]
    named = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    starred, rest = bool(code.co_flags & inspect.CO_VARARGS), None
    if is_spread(arguments):
        *arguments, (rest,) = *arguments[:-1], arguments[-1].fields
        missing = [name for name in positional[len(arguments) :] if name not in keywords and name not in defaults]
        if starred:
            arguments += [emitter.apply(operator.getitem, rest, static(at)) for at in range(len(missing))]
            rest = emitter.apply(operator.getitem, rest, record(slice, map(static, (len(missing), None, None)), SLICE))
            rest = emitter.apply(operator.add, tuple_of(arguments[len(positional) :]), rest)
        else:
            differs = emitter.apply(operator.ne, emitter.apply(len, rest), static(len(missing)))
            emitter.choose(differs, lambda: emitter.fail("a call with * leaves out no argument"), lambda: differs)
            arguments += unpack(emitter, rest, len(missing))
    values = dict(zip(positional, arguments, strict=False))
    for name in named[code.co_posonlyargcount :]:
        if name in keywords and name not in values:
            values[name] = keywords.pop(name)
    values = defaults | values
    takes_keywords = code.co_flags & inspect.CO_VARKEYWORDS
    if (
        (keywords and not takes_keywords)
        or (len(arguments) > len(positional) and not starred)
        or set(named) - set(values)
    ):
        if function.role is Role.LIBRARY:
            raise Unsuited(f"{code.co_name.strip('_')} cannot be compiled with these arguments; see docs/python.md")
        emitter.fail("it raises TypeError", TypeError)
    found = [values[name] for name in named]
    if starred:
        found.append(rest or tuple_of(arguments[len(positional) :]))
    if takes_keywords:
        found.append(record(Keywords, keywords.values(), tuple(keywords)))
    return dict(enumerate(found))


def with_cells(function: Function, variables: Variables, cells: Sequence[Value]) -> Variables:
    return variables | dict(enumerate(cells, len(variables_of(function.code)) - len(cells)))


def context_for(emitter: Emitter, function: Function, variables: Variables) -> tuple[Hashable, ...]:
    """The library's functions are told apart by the whole chain of calls from the author's, which go by their last."""
    if function.code.co_name == "__missing__":  # so that all the lists of one defaultdict are of one kind
        return (variables[0].kind,)
    return (*(emitter.instance.context if function.role is Role.LIBRARY else ()), emitter.position)


def call_function(emitter: Emitter, function: Function, variables: Variables) -> Value:
    if getattr(function.original, "is_expanded", False) or function.code.co_name.endswith("comp>"):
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
    unit, builder = emitter.unit, emitter.builder
    kinds = {number: each.kind for number, each in variables.items()}
    shared = function, tuple(kinds.values())
    recursive = next((each for each in unit.open if (each.function, each.arguments) == (function, kinds)), None)
    instance = recursive or unit.instances.get(shared) or unit.instances.get((shared, context))
    if instance is None:
        llvm = declare(unit.module, function.code.co_name.strip("<>"), list(kinds.values()))
        instance = unit.instances[shared, context] = Instance(function, kinds, context, llvm, resumes)
    if instance.is_stale and not recursive:
        unit.emit(instance)
        if not instance.emitter.has_sites:  # so its context makes no difference
            unit.instances[shared] = instance
    emitter.calls.append((instance, emitter.place))
    emitter.effect.calls.add(instance)
    emitter.has_sites |= instance.emitter.has_sites
    if instance in unit.open or emitter.instance in instance.callees():
        _check_depth(emitter)
    answer = builder.call(instance.llvm, [emitter.arena, *parts_of(variables.values())])
    parts: list[Any] = []
    emitter.answers.append((answer, parts))
    if emitter.read(instance.fails):
        with emitter.unlikely(builder.extract_value(answer, 0)):
            emitter.leave(builder.extract_value(answer, 1))
    kind = emitter.read(instance.result) or emitter.dead_end()
    parts += [builder.extract_value(answer, 2 + at) for at in range(len(kind.parts))]
    return Value(kind, tuple(parts))


def _check_depth(emitter: Emitter) -> None:
    """The arena's record is on the stack where the decision began."""
    builder, here = emitter.builder, emitter.entry.alloca(I64)
    used = builder.sub(builder.ptrtoint(emitter.arena, I64), builder.ptrtoint(here, I64))
    with emitter.unlikely(builder.icmp_signed(">", used, I64(_MOST_STACK))):
        emitter.fail("the recursion is very deep")


def keywords_of(value: Value) -> dict[str, Any]:
    return dict(zip(value.kind.names, value.fields, strict=True))
