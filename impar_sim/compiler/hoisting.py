"""Loop-invariant code motion for heuristics, which are called once for each move.

A first draft counts the round's plays afresh for every move. Statements that do not depend on the move are run only for
the first move of a decision that reaches them, and what they assign is kept for the others. That is safe if they draw
no random number, change only what they make, and make nothing that is changed elsewhere.
"""

import itertools
import types
from collections.abc import Iterator
from typing import Any, NamedTuple

from impar_sim.compiler.bytecode import Code, decoded, variables_of
from impar_sim.compiler.emitter import Effects, Instance

SHARED = -1  # the variable with what a decision's calls share
_MOVE = 1
_STORES = ("STORE_FAST", "STORE_DEREF", "DELETE_FAST")
_READS = ("LOAD_FAST", "LOAD_DEREF")


class Hoisted(NamedTuple):
    """Some whole statements, by their steps, and the variables that they leave for later ones."""

    start: int
    stop: int
    outputs: list[int]


def _assigns_outwards(code: types.CodeType) -> bool:
    """Whether a function within it has `nonlocal`."""
    for inner in (each for each in code.co_consts if isinstance(each, types.CodeType)):
        first_free = len(variables_of(inner)) - len(inner.co_freevars)
        stores = (step.argument for step in decoded(inner).steps if step.name == "STORE_DEREF")
        if any(number >= first_free for number in stores) or _assigns_outwards(inner):
            return True
    return False


def _variables(code: Code, names: tuple[str, ...], steps: Any) -> set[int]:
    return {code.steps[at].argument for at in steps if code.steps[at].name in names}


def _is_closed(code: Code, span: range) -> bool:
    """Whether it is entered only at its start, and left only at its end."""
    for at, step in enumerate(code.steps):
        if at in span and step.name in ("RETURN_VALUE", "MAKE_CELL"):
            return False
        if step.target is not None and at in span and not span.start < step.target <= span.stop:
            return False
        if step.target is not None and at not in span and step.target in span[1:]:
            return False
    return not code.is_in_loop(span.start)


def _always_precedes(code: Code, earlier: int, later: int) -> bool:
    """Whether no jump on the way to the later step passes over the earlier one."""
    return not any(step.target is not None and earlier < step.target <= later for step in code.steps[:earlier])


def _effects_by_step(instance: Instance) -> dict[int, Effects]:
    """Its assignments to its own variables are left out, even if those are cells. They are followed by name."""
    found = {}
    steps = decoded(instance.function.code).steps
    for at, own in instance.emitter.effects.items():
        if steps[at].name in ("MAKE_CELL", "STORE_DEREF"):
            continue
        callees = {each for callee in own.calls for each in callee.callees()}
        every = [own, *(effects for callee in callees for effects in callee.emitter.effects.values())]
        made, changed = (set().union(*(getattr(each, name) for each in every)) for name in ("made", "changed"))
        found[at] = Effects(callees, made, changed)
    return found


def invariant_statements(instance: Instance) -> Iterator[Hoisted]:
    """Of a heuristic that has been emitted. Each is as long as it can be."""
    source, bound = instance.function.code, instance.emitter.statements
    code, effects = decoded(source), _effects_by_step(instance)
    if code.handlers or _assigns_outwards(source):
        return
    everywhere = range(len(code.steps))
    arguments = set(range(source.co_argcount))
    free = range(len(variables_of(source)) - len(source.co_freevars), len(variables_of(source)))
    # The variables that are the same for every move, each with the start of the statements that assign it.
    invariant = dict.fromkeys({*arguments - {_MOVE}, *free} - _variables(code, _STORES, everywhere), 0)

    def only_assigned_in(span: range) -> set[int]:
        elsewhere = _variables(code, _STORES, (at for at in everywhere if at not in span))
        return _variables(code, _STORES, span) - elsewhere - arguments

    def suits(span: range) -> bool:
        # A variable that it assigns on only some paths brings its earlier value through on the others.
        inputs = _variables(code, _READS + _STORES, span) & bound[span.start] & set(code.live_at(span.start))
        known = {number for number, start in invariant.items() if _always_precedes(code, start, span.start)}
        if not inputs <= known | only_assigned_in(span) or not _is_closed(code, span):
            return False
        # A closure that was made earlier reads its cell unseen, so nothing says that the value must be kept for it.
        captured = _variables(code, ("LOAD_FAST",), range(span.start)) - set(code.live_at(span.stop))
        if captured & _variables(code, ("STORE_DEREF",), span):
            return False
        made = set().union(*(each.made for at, each in effects.items() if at in span))
        is_safe = all(each.changed <= made if at in span else not each.changed & made for at, each in effects.items())
        return is_safe and (bool(made) or any(head in span for head in code.loops))  # or else it costs nothing

    done = 0
    for start, stop in itertools.product(sorted(bound), sorted(bound, reverse=True)):
        if done <= start < stop and suits(span := range(start, stop)):
            outputs = _variables(code, _STORES, span) & set(code.live_at(stop))
            invariant |= dict.fromkeys(only_assigned_in(span), start)
            done = stop
            yield Hoisted(start, stop, sorted(outputs))
