"""Loop-invariant code motion, for a function that its host calls several times with only one argument changed.

The host makes those calls through `sharing`. Statements that do not depend on that argument are run only by the first
call that reaches them, and what they assign is kept for the others. That is safe if they draw no random number, change
only what they make, and make nothing that is changed elsewhere. This module finds them, and frames.py skips them.
"""

import itertools
import types
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from impar_sim.compiler.bytecode import Code, decoded, variables_of
from impar_sim.compiler.emitter import Effects
from impar_sim.compiler.escapes import reachable
from impar_sim.compiler.instances import Instance

SHARED = -1  # the number of the variable that holds what the calls share
_STORES = ("STORE_FAST", "STORE_DEREF", "DELETE_FAST")
_READS = ("LOAD_FAST", "LOAD_DEREF")


class Hoisted(NamedTuple):
    """Some whole statements, by their steps, and the variables that they leave for later ones."""

    start: int
    stop: int
    outputs: list[int]


def invariant_statements(instance: Instance, varying: int) -> Iterator[Hoisted]:
    """The runs of statements that can be hoisted, in an instance that has been emitted. Each is as long as can be.

    `varying` is the number of the argument that differs between the calls.
    """
    source = instance.function.code
    if decoded(source).handlers or _assigns_outwards(source):
        return
    search = _Search(instance, varying)
    starts = sorted(instance.emitter.statements)
    done = 0
    for start, stop in itertools.product(starts, reversed(starts)):
        span = range(start, stop)
        if done <= start < stop and search.can_hoist(span):
            yield search.hoist(span)
            done = stop


class _Search:
    """What is known of one function, as its statements are tried in order."""

    def __init__(self, instance: Instance, varying: int) -> None:
        source = instance.function.code
        self._code = decoded(source)
        self._assigned_at = instance.emitter.statements
        self._effects = _effects_by_step(instance)
        self._all_steps = range(len(self._code.steps))
        self._arguments = set(range(source.co_argcount))
        count = len(variables_of(source))
        given = (self._arguments - {varying}) | set(range(count - len(source.co_freevars), count))
        changed = set().union(*(each.changed for each in self._effects.values()))
        if changed & reachable([instance.arguments[0]]):  # as a method may change its object
            given.discard(0)
        # The variables that are the same in every call, each with the start of the statements that assign it.
        self._invariant = dict.fromkeys(given - self._variables(_STORES, self._all_steps), 0)

    def can_hoist(self, span: range) -> bool:
        return (
            self._has_invariant_inputs(span)
            and _is_closed(self._code, span)
            and not self._assigns_what_a_closure_reads(span)
            and self._is_safe_and_costly(span)
        )

    def hoist(self, span: range) -> Hoisted:
        self._invariant |= dict.fromkeys(self._only_assigned_in(span), span.start)
        outputs = self._variables(_STORES, span) & set(self._code.live_at(span.stop))
        return Hoisted(span.start, span.stop, sorted(outputs))

    def _variables(self, names: tuple[str, ...], indexes: Iterable[int]) -> set[int]:
        """The variables of those among some steps that have one of these names."""
        steps = (self._code.steps[at] for at in indexes)
        return {step.argument for step in steps if step.name in names}

    def _only_assigned_in(self, span: range) -> set[int]:
        elsewhere = self._variables(_STORES, (at for at in self._all_steps if at not in span))
        return self._variables(_STORES, span) - elsewhere - self._arguments

    def _has_invariant_inputs(self, span: range) -> bool:
        # A variable that it assigns on only some paths brings its earlier value through on the others.
        touched = self._variables(_READS + _STORES, span)
        inputs = touched & self._assigned_at[span.start] & set(self._code.live_at(span.start))
        known = {number for number, start in self._invariant.items() if _always_precedes(self._code, start, span.start)}
        return inputs <= (known | self._only_assigned_in(span))

    def _assigns_what_a_closure_reads(self, span: range) -> bool:
        """A closure that was made earlier reads its cell unseen, so nothing says that the value must be kept for it."""
        captured = self._variables(("LOAD_FAST",), range(span.start)) - set(self._code.live_at(span.stop))
        return bool(captured & self._variables(("STORE_DEREF",), span))

    def _is_safe_and_costly(self, span: range) -> bool:
        """Whether it changes only what it makes, no other step changes that, and it allocates or loops at all."""
        inside = [each for at, each in self._effects.items() if at in span]
        outside = [each for at, each in self._effects.items() if at not in span]
        made = set().union(*(each.made for each in inside))
        if any(each.changed - made for each in inside) or any(each.changed & made for each in outside):
            return False
        return bool(made) or any(head in span for head in self._code.loops)


def _assigns_outwards(code: types.CodeType) -> bool:
    """Whether any function that is defined within some code assigns to a `nonlocal` variable."""
    for inner in code.co_consts:
        if not isinstance(inner, types.CodeType):
            continue
        first_free = len(variables_of(inner)) - len(inner.co_freevars)
        stores = (step.argument for step in decoded(inner).steps if step.name == "STORE_DEREF")
        if any(number >= first_free for number in stores) or _assigns_outwards(inner):
            return True
    return False


def _is_closed(code: Code, span: range) -> bool:
    """Whether some steps are entered only at their start, left only at their end, and run at most once."""
    for at, step in enumerate(code.steps):
        if at in span and step.name in ("RETURN_VALUE", "MAKE_CELL"):
            return False
        if step.target is None:
            continue
        if at in span and not span.start < step.target <= span.stop:
            return False
        if at not in span and step.target in span[1:]:
            return False
    return not code.is_in_loop(span.start)


def _always_precedes(code: Code, earlier: int, later: int) -> bool:
    """Whether no jump on the way to the later step passes over the earlier one."""
    return not any(step.target is not None and earlier < step.target <= later for step in code.steps[:earlier])


def _effects_by_step(instance: Instance) -> dict[int, Effects]:
    """The effects of each step, with those of all that it calls.

    Assignments to the function's own variables are left out, even if those are cells. They are followed by name.
    """
    found = {}
    steps = decoded(instance.function.code).steps
    for at, own in instance.emitter.effects.items():
        if steps[at].name in ("MAKE_CELL", "STORE_DEREF"):
            continue
        callees = {each for callee in own.calls for each in callee.callees()}
        total = Effects(callees, set(own.made), set(own.changed))
        for callee in callees:
            for effects in callee.emitter.effects.values():
                total.made.update(effects.made)
                total.changed.update(effects.changed)
        found[at] = total
    return found
