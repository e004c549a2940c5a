"""Predicate pushdown. In `for tile in rack if tile.colour == colour`, the rack itself skips the other colours.

A branch on each tile would be mispredicted, and cost more than all the rest of such a loop. The test is still made, and
nothing but the test would have run for the items that are skipped.
"""

import operator
from typing import Any

from impar_sim.compiler.bytecode import Code, Step
from impar_sim.compiler.frames import Frame, Opcode
from impar_sim.compiler.kinds import Record
from impar_sim.compiler.values import Value, static
from impar_sim.native.value_classes import is_value_type

_LOADS = ("LOAD_CONST", "LOAD_FAST", "LOAD_DEREF", "LOAD_GLOBAL")
_OPPOSITES = {operator.ne: operator.eq, operator.lt: operator.ge, operator.le: operator.gt}
_OPPOSITES |= {opposite: comparison for comparison, opposite in _OPPOSITES.items()}
_FAR = 1 << 20


def _test_in(code: Code, head: int) -> tuple[str, Any, list[Step]] | None:
    """If a loop goes on only with items for which `item.field <comparison> bound`: those, with the bound's steps."""
    steps = code.steps
    store, load, field, first = [*steps[head + 1 : head + 5], *[steps[head]] * 4][:4]
    if (store.name, load.name, field.name) != ("STORE_FAST", "LOAD_FAST", "LOAD_ATTR") or first.name not in _LOADS:
        return None
    item, end = store.argument, head + 5
    if load.argument != item or first[:2] == load[:2] or item in code.live_at(steps[head].target or 0):
        return None
    while steps[end].name == "LOAD_ATTR":
        end += 1
    jump = end + 1 + (steps[end + 1][:2] == ("APPLY", (operator.truth, 1)))
    if steps[end].name != "APPLY" or steps[end].argument[0] not in _OPPOSITES:
        return None
    if steps[jump].name not in ("POP_JUMP_IF_TRUE", "POP_JUMP_IF_FALSE"):
        return None
    comparison, bound, jumps_if = steps[end].argument[0], steps[head + 4 : end], steps[jump].name.endswith("TRUE")
    for outcome, place in ((jumps_if, steps[jump].target or 0), (not jumps_if, jump + 1)):
        if place == head or (steps[place].name == "JUMP" and steps[place].target == head):
            return field.argument, _OPPOSITES[comparison] if outcome else comparison, bound
    return None


def _sought(cursor: Any, field: str, comparison: Any, bound: int) -> Any:
    bound = max(-_FAR, min(bound, _FAR))
    lowest = -_FAR if comparison is operator.lt or comparison is operator.le else bound + (comparison is operator.gt)
    highest = _FAR if comparison is operator.gt or comparison is operator.ge else bound - (comparison is operator.lt)
    return cursor._seek(field, lowest, highest)


def narrowed(frame: Frame, cursor: Value, opcodes: dict[str, Opcode]) -> Value:
    """The cursor of the loop at this step, moved on to the first item that may pass its test."""
    test = hasattr(cursor.kind.cls, "_seek") and _test_in(frame.code, frame.at)
    if not test or test[1] is operator.ne:
        return cursor
    field, comparison, (first, *attributes) = test
    opcodes[first.name](frame, first.argument)
    bound = frame.stack.pop()
    for step in attributes:
        kind = bound.kind
        if not (isinstance(kind, Record) and (step.argument in kind.names or is_value_type(kind.cls))):
            return cursor  # an author's property might do more than give a number
        bound = frame.emitter.apply(getattr, bound, static(step.argument))
    if bound.kind.cls is not int:
        return cursor
    return frame.emitter.apply(_sought, cursor, static(field), static(comparison), bound)
