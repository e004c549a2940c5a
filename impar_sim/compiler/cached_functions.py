"""Calling a function that `functools.cache` or `lru_cache` wrapped before the strategy ran.

Python keeps its results for good, and compiled code keeps nothing for long. Nobody can tell so long as those results
are never changed, so they are *sealed*, and a write to one is an obstacle. Within a decision a result is remembered
only where that shows, or saves much: a function of plain numbers is quicker to call again than to look up.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from impar_sim.compiler.constants import Bound, constant
from impar_sim.compiler.emitter import Emitter, Function, Instance
from impar_sim.compiler.failures import Place
from impar_sim.compiler.functions import Spread
from impar_sim.compiler.kinds import Kind, Record, addresses_in, members_of
from impar_sim.compiler.library import memos
from impar_sim.compiler.library.rewriting import is_library
from impar_sim.compiler.values import Value, seal, static, tuple_of
from impar_sim.native.value_classes import ValueClass as EngineValue

_HAS_EFFECTS = "a cached function draws random numbers or changes something; take its cache away, and keep its result"


def call_cached(emitter: Emitter, function: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    """`function` is the one inside the wrapper."""
    unit = emitter.unit
    callee = constant(unit, function)
    kinds = [each.kind for each in (*arguments, *keywords.values())]
    has_keys = all(_can_be_key(emitter, kind) for kind in kinds)
    shows = function in unit.with_shared_results or any(
        any(addresses_in(kind)) or _is_view(emitter, kind) for kind in kinds
    )
    if _is_recursive(function) or (has_keys and shows):
        given = [*enumerate(arguments), *keywords.items()]
        key = tuple_of(tuple_of([static(name), _key_of(emitter, value)]) for name, value in given)
        return seal(emitter.apply(memos.remembered, callee, key, *arguments, **keywords))
    earlier = len(emitter.calls)
    result = unit.call(emitter, callee, arguments, keywords)
    if not has_keys:
        emitter.unremembered += emitter.calls[earlier:]
    elif any(addresses_in(result.kind)):  # two calls must give the very same object
        unit.with_shared_results.add(function)
        emitter.instance.is_stale = True
    return seal(result)


def _is_recursive(function: Any) -> bool:
    code = getattr(function, "__code__", None)
    if code is None:
        return False
    names = {name for each in (code, *code.co_consts) for name in getattr(each, "co_names", ())}
    return function.__name__ in names | set(code.co_freevars)


def _is_view(emitter: Emitter, kind: Kind) -> bool:
    """Python has one view for each decision, so its fields tell it from any other that the memo can meet."""
    return kind.cls in emitter.unit.host.unique_classes


def _key_of(emitter: Emitter, value: Value) -> Value:
    """It has the value's type too, so that the result for 1 is not given for 1.0."""
    if value.kind.cls is Spread:
        return value.fields[0]
    if _is_view(emitter, value.kind):
        return tuple_of(value.fields)
    return tuple_of([value, emitter.apply(type, value)])


def _can_be_key(emitter: Emitter, kind: Kind) -> bool:
    """Python tells closures and the engine's values apart by their addresses, and compiled ones have none."""
    return _is_view(emitter, kind) or _has_hash(kind)


def _has_hash(kind: Kind) -> bool:
    for member in members_of(kind):
        if not isinstance(member, Record):
            continue
        if member.cls is Bound or isinstance(member.cls, Function):
            return False
        is_by_value = is_library(member.cls) and member.cls.__hash__ is not object.__hash__
        if issubclass(member.cls, EngineValue) and not is_by_value:
            return False
        if member.is_tuple and not all(map(_has_hash, member.fields)):
            return False
    return True


def repeated_effects(instances: Iterable[Instance]) -> Iterator[tuple[Place | None, str]]:
    """The obstacles where a cached function is called each time, and does more than give its result."""
    for instance in instances:
        for callee, place in instance.emitter.unremembered:
            effects = [each for reached in callee.callees() for each in reached.emitter.effects.values()]
            made = set().union(*(each.made for each in effects))
            changed = set().union(*(each.changed for each in effects))
            if changed - made:
                yield place, _HAS_EFFECTS
