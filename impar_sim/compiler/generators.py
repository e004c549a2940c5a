"""Loops and generators.

A loop's iterator is a *cursor*: a record with `__bool__`, `_first` and `_rest`, which is replaced at each step. Or
it is a generator: an object that holds its variables between calls of one function, which resumes it.
"""

import functools
import operator
import types
from collections.abc import Hashable

from impar_sim.compiler import heap
from impar_sim.compiler.attributes import MISSING, member_of
from impar_sim.compiler.bytecode import PADDING, Code, decoded
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.functions import Variables, call_instance, context_for
from impar_sim.compiler.host import Role
from impar_sim.compiler.instances import Function
from impar_sim.compiler.kinds import INT, Object, Obstacle, Record, Slot
from impar_sim.compiler.library import intrinsics
from impar_sim.compiler.operators import call_special, special_method
from impar_sim.compiler.subscripts import as_collection
from impar_sim.compiler.values import NONE, Value, holds, static, tuple_of, without

DONE = static(intrinsics.DONE)
UNBOUND = static(MISSING)  # what a variable holds before it is assigned
STATE = "state"  # the name of a generator's field
FINISHED = -1  # its last state


class Generator(Object):
    """A generator's kind. Its state is the step at which it goes on, and each has fields for the values live there."""

    def __init__(self, function: Function, context: tuple[Hashable, ...]) -> None:
        super().__init__(types.GeneratorType, checked=False)
        self.function = function
        self.context = context
        self.depths: dict[int, int] = {}  # of the stack, by state
        self.states = Slot()  # it widens with each new state


def start(emitter: Emitter, iterable: Value) -> Value:
    """An iterator, for `advance`."""
    iterable = as_collection(emitter, iterable)
    kind = iterable.kind
    if isinstance(kind, Generator) or (isinstance(kind, Record) and hasattr(kind.cls, "_rest")):
        return iterable

    def has(name: str) -> bool:
        return special_method(emitter, iterable, name) is not MISSING

    if has("next") or (not has("iter") and has("getitem")):
        raise Obstacle(f"a loop over {kind.cls.__name__} cannot be compiled; give it an __iter__ that yields")
    return emitter.apply(intrinsics.start, call_special(emitter, "iter", iterable))


def advance(emitter: Emitter, iterator: Value) -> Value:
    """The next item with the iterator that follows it, or DONE."""
    builder = emitter.builder
    kind = iterator.kind
    if isinstance(kind, Generator):
        item = call_instance(emitter, kind.function, {0: iterator}, kind.context, kind)
        is_done = holds(builder, item, DONE)
        return emitter.choose(is_done, lambda: DONE, lambda: tuple_of([without(builder, item, DONE), iterator]))
    return emitter.choose(
        emitter.apply(operator.truth, iterator),
        lambda: tuple_of(emitter.apply(member_of(kind, name), iterator) for name in ("_first", "_rest")),
        lambda: DONE,
    )


def new_generator(emitter: Emitter, function: Function, variables: Variables) -> Value:
    """Emit the call that makes a generator.

    One that begins with a loop is made ready at that loop's head, where it will also wait after each yield. It then has
    one state, and once LLVM has inlined it, it is the plain loop that a person would write.
    """
    context = context_for(emitter, function, variables)
    generator = heap.new_object(emitter, emitter.site(function, functools.partial(Generator, function, context)))
    is_expression = function.code.co_name == "<genexpr>"
    if is_expression:  # it starts its iterator as it is made
        variables = variables | {0: emitter.apply(intrinsics.start, variables[0])}
    head, source = decoded(function.code).opening_loop() or (0, -1)
    # The author's own generator function must not look at its argument until it is asked for an item.
    if source in variables and (is_expression or function.role is Role.LIBRARY):
        iterator = emitter.apply(intrinsics.start, variables[source])
        suspend(emitter, generator, head, variables, [*[NONE] * PADDING, iterator])
    else:
        suspend(emitter, generator, 0, variables, [])
    return generator


def after_yield(code: Code, index: int) -> tuple[int, bool]:
    """The step at which to go on after a yield, and whether it takes the None that `yield` gives."""
    if code.steps[index + 1].name != "POP_TOP":
        return index + 1, True
    following = code.steps[index + 2]
    if following.name == "JUMP" and following.target is not None:
        return following.target, False
    return index + 2, False


def suspend(emitter: Emitter, generator: Value, state: int, variables: Variables, stack: list[Value]) -> None:
    """Store in a generator all that it needs in order to go on from a state."""
    kind = generator.kind
    live = [variables.get(number, UNBOUND) for number in decoded(kind.function.code).live_at(state)]
    for place, value in enumerate(live + stack):
        heap.set_field(emitter, generator, (state, place), value, exactly=kind.function.role is Role.LIBRARY)
    heap.set_field(emitter, generator, STATE, static(state))
    if state not in kind.depths:
        kind.depths[state] = len(stack)
        kind.states.kind = None  # so that it widens, and whatever resumes the generator is emitted again
        emitter.widen(kind.states, INT)
