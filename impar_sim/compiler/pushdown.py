"""Predicate pushdown. In `for item in items if item.size == wanted`, the collection itself skips the other sizes.

A branch on each item would be mispredicted, and cost more than all the rest of such a loop. A cursor of the host's
takes part by having `_seek(field, lowest, highest)`, which moves on to the first item whose field may be in that range.
The test is still made, and nothing but the test would have run for the items that are skipped.
"""

import operator
from typing import Any, NamedTuple

from impar_sim.compiler.bytecode import Code, Step
from impar_sim.compiler.frames import Frame, Opcode
from impar_sim.compiler.kinds import Record
from impar_sim.compiler.values import Value, static
from impar_sim.native.value_classes import is_value_type

_LOADS = ("LOAD_CONST", "LOAD_FAST", "LOAD_DEREF", "LOAD_GLOBAL")
_OPPOSITES = {
    operator.eq: operator.ne,
    operator.ne: operator.eq,
    operator.lt: operator.ge,
    operator.ge: operator.lt,
    operator.le: operator.gt,
    operator.gt: operator.le,
}
_FAR = 1 << 20  # beyond any field's value


class _Test(NamedTuple):
    """A loop goes on only with the items for which `comparison(item.field, bound)` holds."""

    field: str
    comparison: Any
    bound: list[Step]  # a load, and then any attributes that are read from it


def narrowed(frame: Frame, cursor: Value, opcodes: dict[str, Opcode]) -> Value:
    """The cursor of the loop at this step, moved on to the first item that may pass its test."""
    if not hasattr(cursor.kind.cls, "_seek"):
        return cursor
    test = _test_in(frame.code, frame.at)
    if test is None or test.comparison is operator.ne:
        return cursor
    load, *attributes = test.bound
    opcodes[load.name](frame, load.argument)
    bound = frame.stack.pop()
    for step in attributes:
        kind = bound.kind
        if not (isinstance(kind, Record) and (step.argument in kind.names or is_value_type(kind.cls))):
            return cursor  # an author's property might do more than give a number
        bound = frame.emitter.apply(getattr, bound, static(step.argument))
    if bound.kind.cls is not int:
        return cursor
    return frame.emitter.apply(_sought, cursor, static(test.field), static(test.comparison), bound)


def _test_in(code: Code, head: int) -> _Test | None:
    """The test with which the loop at this step begins, if it has one of that form."""
    steps = code.steps
    opening = steps[head + 1 : head + 5]
    if len(opening) < 4:
        return None
    store, load_item, load_field, load_bound = opening
    if (store.name, load_item.name, load_field.name) != ("STORE_FAST", "LOAD_FAST", "LOAD_ATTR"):
        return None
    item = store.argument
    bound_is_item = load_bound.name == "LOAD_FAST" and load_bound.argument == item
    if load_item.argument != item or load_bound.name not in _LOADS or bound_is_item:
        return None
    if item in code.live_at(steps[head].target or 0):  # the last item is read after the loop
        return None

    compare_at = head + 5
    while steps[compare_at].name == "LOAD_ATTR":
        compare_at += 1
    if steps[compare_at].name != "APPLY" or steps[compare_at].argument[0] not in _OPPOSITES:
        return None
    skips_if = _outcome_that_skips(steps, compare_at + 1, head)
    if skips_if is None:
        return None
    comparison = steps[compare_at].argument[0]
    return _Test(load_field.argument, _OPPOSITES[comparison] if skips_if else comparison, steps[head + 4 : compare_at])


def _outcome_that_skips(steps: list[Step], at: int, head: int) -> bool | None:
    """If the step at `at` branches, the outcome on which it goes straight back to a loop's head."""

    def goes_back(index: int | None) -> bool:
        return index is not None and (index == head or (steps[index].name == "JUMP" and steps[index].target == head))

    if steps[at].name == "APPLY" and steps[at].argument[0] is operator.truth:
        at += 1
    if steps[at].name not in ("POP_JUMP_IF_TRUE", "POP_JUMP_IF_FALSE"):
        return None
    jumps_if = steps[at].name == "POP_JUMP_IF_TRUE"
    if goes_back(steps[at].target):
        return jumps_if
    if goes_back(at + 1):
        return not jumps_if
    return None


def _sought(cursor: Any, field: str, comparison: Any, bound: int) -> Any:
    """The cursor, moved on to the range that passes a comparison. This function is compiled into the program."""
    bound = max(-_FAR, min(bound, _FAR))
    if comparison is operator.lt:
        return cursor._seek(field, -_FAR, bound - 1)
    if comparison is operator.le:
        return cursor._seek(field, -_FAR, bound)
    if comparison is operator.gt:
        return cursor._seek(field, bound + 1, _FAR)
    if comparison is operator.ge:
        return cursor._seek(field, bound, _FAR)
    return cursor._seek(field, bound, bound)
