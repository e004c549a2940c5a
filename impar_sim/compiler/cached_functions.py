"""Calling a function that `functools.cache` or `lru_cache` wrapped before the program ran.

Python keeps its results for good, and compiled code keeps nothing for long. Nobody can tell so long as those results
are never changed, so they are *sealed*, and a write to one is an obstacle. Within one call of the program a result is
remembered only where that shows, or saves much: a function of plain numbers is quicker to call again than to look up.

Python tells closures, and most of the host's values, apart by their addresses. Compiled ones have none, so a call with
such an argument has no key and is made afresh each time. That is allowed only where it cannot show:

- Its arguments must not lead to anything that can change, such as a closure's variables.
- It must do nothing but give its result.
- If that result is an object, the program bails out wherever it asks which object a cached result is.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from impar_sim.compiler.constants import Bound, constant
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.failures import Place
from impar_sim.compiler.functions import Spread
from impar_sim.compiler.instances import Function, Instance
from impar_sim.compiler.kinds import BOOL, Kind, Obstacle, Record, has_addresses, members_of
from impar_sim.compiler.library import memos
from impar_sim.compiler.values import Value, seal, static, tuple_of
from impar_sim.native.value_classes import ValueClass

_TAKE_IT_AWAY = "take its cache away, and keep its result"


def call_cached(emitter: Emitter, function: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    """Emit a call of a cached function. `function` is the one inside the wrapper."""
    unit = emitter.unit
    callee = constant(unit, function)
    kinds = [each.kind for each in (*arguments, *keywords.values())]
    has_key = all(_is_unique(emitter, kind) or _can_be_key(kind) for kind in kinds)
    if _is_recursive(function) or (has_key and _needs_memo(emitter, function, kinds)):
        given = [*enumerate(arguments), *keywords.items()]
        key = tuple_of(tuple_of([static(name), _key_of(emitter, value)]) for name, value in given)
        return seal(emitter.apply(memos.remembered, callee, key, *arguments, **keywords))
    if not has_key:
        return seal(_call_without_key(emitter, callee, arguments, keywords))
    result = unit.call(emitter, callee, arguments, keywords)
    if has_addresses(result.kind):  # two calls must give the very same object, so emit this one again with a memo
        unit.with_shared_results.add(function)
        emitter.instance.is_stale = True
    return seal(result)


def _needs_memo(emitter: Emitter, function: Any, kinds: list[Kind]) -> bool:
    """Whether calling the function again could differ from looking its result up."""
    if function in emitter.unit.with_shared_results:
        return True
    return any(has_addresses(kind) or _is_unique(emitter, kind) or _is_unhashable(kind) for kind in kinds)


def _call_without_key(emitter: Emitter, callee: Value, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    given = [*arguments, *keywords.values()]
    if any(_is_unhashable(each.kind) for each in given):
        emitter.fail("a cached function is given something that cannot be a key")
    if any(has_addresses(each.kind) for each in given):
        raise Obstacle(f"a cached function is given a closure or an object that may change; {_TAKE_IT_AWAY}")
    earlier = len(emitter.calls)
    result = emitter.unit.call(emitter, callee, arguments, keywords)
    emitter.unremembered += emitter.calls[earlier:]
    if has_addresses(result.kind):
        emitter.widen(emitter.unit.duplicates_results, BOOL)
    return result


def _is_recursive(function: Any) -> bool:
    code = getattr(function, "__code__", None)
    if code is None:
        return False
    names = {name for each in (code, *code.co_consts) for name in getattr(each, "co_names", ())}
    return function.__name__ in names or function.__name__ in code.co_freevars


def _is_unique(emitter: Emitter, kind: Kind) -> bool:
    """Whether a value's fields tell it from any other of its class that the memo can meet."""
    return kind.cls in emitter.unit.host.unique_classes


def _key_of(emitter: Emitter, value: Value) -> Value:
    """What stands for an argument in the memo. It has the type too, so that the result for 1 is not given for 1.0."""
    if value.kind.cls is Spread:
        return value.fields[0]
    if _is_unique(emitter, value.kind):
        return tuple_of(value.fields)
    return tuple_of([value, emitter.apply(type, value)])


def _records_in(kind: Kind) -> Iterator[Record]:
    """The records that a value may be, and those that it holds if it is a tuple."""
    for member in members_of(kind):
        if isinstance(member, Record):
            yield member
            if member.is_tuple:
                for field in member.fields:
                    yield from _records_in(field)


def _can_be_key(kind: Kind) -> bool:
    """Whether nothing in a value is told apart by an address that only Python has."""
    for record in _records_in(kind):
        if record.cls is Bound or isinstance(record.cls, Function):
            return False
        if issubclass(record.cls, ValueClass) and record.cls.__hash__ is object.__hash__:
            return False
    return True


def _is_unhashable(kind: Kind) -> bool:
    """Whether Python may refuse a value as a key, as it does a constant list."""
    return any(record.cls.__hash__ is None for record in _records_in(kind))


def repeated_effects(instances: Iterable[Instance]) -> Iterator[tuple[Place | None, str]]:
    """The obstacles where a cached function is called afresh each time, and does more than give its result."""
    for instance in instances:
        for callee, place in instance.emitter.unremembered:
            effects = [each for reached in callee.callees() for each in reached.emitter.effects.values()]
            made = set().union(*(each.made for each in effects))
            changed = set().union(*(each.changed for each in effects))
            if changed - made:
                yield place, f"a cached function draws random numbers or changes something; {_TAKE_IT_AWAY}"
