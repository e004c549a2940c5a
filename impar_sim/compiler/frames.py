"""Following a function's steps along every path, with values in place of Python's objects.

Paths wait at a jump's target until all that lead there have come. The head of a loop cannot wait for its own body, so
it assumes some kinds, and if the body brings wider ones, the function is emitted again.
"""

import types
from collections.abc import Callable
from typing import Any

from impar_sim.compiler import heap
from impar_sim.compiler.bytecode import Step, decoded, variables_of
from impar_sim.compiler.constants import constant
from impar_sim.compiler.emitter import Arrival, DeadEnd, Diverted, Emitter, Junction
from impar_sim.compiler.failures import EXCEPTIONS, Place
from impar_sim.compiler.functions import Variables, with_cells
from impar_sim.compiler.generators import DONE, FINISHED, STATE, UNBOUND, Generator
from impar_sim.compiler.hoisting import SHARED, Hoisted
from impar_sim.compiler.host import Role
from impar_sim.compiler.instances import Function
from impar_sim.compiler.kinds import UNKNOWN, Kind, Obstacle, general, join
from impar_sim.compiler.values import NONE, Value, holds, record, static, tuple_of, without
from impar_sim.native.memory import I32, I64

Opcode = Callable[["Frame", Any], None]
CAUGHT = Kind("an exception that is being handled, which is its status")
CAUGHT.parts = (I32,)
CAUGHT.cls = BaseException
_UNSUPPORTED = {"LOAD_BUILD_CLASS": "a class is defined inside a function; define it at the top of the file"}


class Frame:
    """The variables and the stack of one function, at the step that is being emitted."""

    def __init__(self, emitter: Emitter, function: Function, opcodes: dict[str, Opcode]) -> None:
        self.emitter = emitter
        self.function = function
        self.code = decoded(function.code)
        self._opcodes = opcodes
        self.at = 0
        self.variables: Variables = {}
        self.stack: list[Value] = []
        self.first_argument: Value | None = None  # for super()
        self.generator: Value | None = None
        self._shared: Value | None = None  # the object that keeps what hoisted statements assign
        self._before: list[Value] = []  # the stack as this step found it
        self._waiting: dict[int, list[Arrival]] = {}  # the paths that have reached each step
        self._heads: dict[int, Junction] = {}  # of its loops
        self._results: list[Arrival] = []
        self._position = emitter.position

    @property
    def step(self) -> Step:
        return self.code.steps[self.at]

    @property
    def place(self) -> Place:
        return Place(self.function.code.co_filename, self.step.line)

    @property
    def is_in_loop(self) -> bool:
        return self.code.is_in_loop(self.at)

    @property
    def live_values(self) -> list[Value]:
        return [*self.variables.values(), *self._before]

    def pop(self, count: int) -> list[Value]:
        taken = self.stack[len(self.stack) - count :]
        del self.stack[len(self.stack) - count :]
        return taken

    def run(self, variables: Variables) -> Value:
        """Emit the whole function, and give its result."""
        self.first_argument = variables.get(0)
        self._shared = variables.get(SHARED)
        return self._run(lambda: self._begin(variables))

    def resume(self, generator: Value) -> Value:
        """Emit a generator's function, and give the next item that it yields, or DONE."""
        self.generator = generator
        return self._run(lambda: self._dispatch(generator, generator.kind))

    def _begin(self, variables: Variables) -> None:
        self.variables = self._constant_cells() | variables
        self.go_to(0)

    def _constant_cells(self) -> Variables:
        """The cells of a function that was made before the program ran, which are constants."""
        original = self.function.original
        if original.__code__ is not self.function.code:
            return {}
        cells = original.__closure__ or ()
        contents = [UNBOUND if cell == types.CellType() else self.constant(cell.cell_contents) for cell in cells]
        return with_cells(self.function, {}, [record(types.CellType, [each]) for each in contents])

    def constant(self, thing: Any) -> Value:
        try:
            return constant(self.emitter.unit, thing)
        except Obstacle as obstacle:
            return self.emitter.refuse(str(obstacle))

    def _dispatch(self, generator: Value, kind: Generator) -> None:
        """Start a path for each state in which a generator can be waiting."""
        emitter = self.emitter
        builder = emitter.builder
        emitter.read(kind.states)
        finished = emitter.block()
        switch = builder.switch(heap.get_field(emitter, generator, STATE, emitter.dead_end).scalar, finished)
        self._results.append((finished, [DONE]))
        for state, depth in list(kind.depths.items()):
            block = emitter.block()
            switch.add_case(I64(state), block)
            builder.position_at_end(block)
            places = range(len(self.code.live_at(state)) + depth)
            self._restore(state, [heap.get_field(emitter, generator, (state, at), emitter.dead_end) for at in places])
            cells = self._constant_cells()
            self.variables |= {number: cells[number] for number in cells.keys() & self.variables.keys()}
            self.go_to(state)

    def _run(self, begin: Callable[[], None]) -> Value:
        """Follow the paths that `begin` starts, always the earliest first, and merge their results."""
        self.emitter.frames.append(self)
        try:
            begin()
            while self._waiting:
                self.at = min(self._waiting)
                try:
                    self._restore(self.at, self.emitter.merge(self._waiting.pop(self.at)))
                    self._follow()
                except Diverted:
                    pass
                except DeadEnd:
                    if self.function.role in (Role.AUTHOR, Role.PACKAGE):
                        self.emitter.is_cut_short = True
        finally:
            self.emitter.frames.pop()
        return self.emitter.merge(self._results)[0]

    def _restore(self, index: int, values: list[Value]) -> None:
        live = self.code.live_at(index)
        self.variables = dict(zip(live, values, strict=False))
        self.stack = values[len(live) :]

    def _follow(self) -> None:
        """Emit steps until this path ends, or reaches one where another may join it."""
        while True:
            step = self.step
            self._before = self.stack.copy()
            if self._shared and not self.stack:
                self._begin_statement(self._shared)
            if step.name not in self._opcodes:
                reason = _UNSUPPORTED.get(step.name, "this statement cannot be compiled; see docs/python.md")
                raise Obstacle(reason, self.emitter.place)
            self._note(step)
            self._opcodes[step.name](self, step.argument if step.target is None else step.target)
            if self.at + 1 in self.code.targets or (self._shared and not self.stack):
                return self.go_to(self.at + 1)
            self.at += 1

    def _note(self, step: Step) -> None:
        """If the host asked for that, tell it of the value that an author's step assigns or returns."""
        noting = self.emitter.unit.noting
        code = self.function.code
        if noting and self.function.role is Role.AUTHOR and step.name in ("STORE_FAST", "STORE_DEREF", "RETURN_VALUE"):
            name = "return" if step.name == "RETURN_VALUE" else variables_of(code)[step.argument]
            self.emitter.unit.call(self.emitter, static(noting(code, step.line, name)), self.stack[-1:], {})

    def _begin_statement(self, shared: Value) -> None:
        """Note where a statement begins, and skip any hoisted ones from there if an earlier call has run them."""
        assigned = {number for number, value in self.variables.items() if value.kind != UNBOUND.kind}
        self.emitter.statements.setdefault(self.at, set()).update(assigned)
        for hoisted in self.emitter.instance.hoisted:
            if hoisted.start == self.at:
                self._skip_if_kept(shared, hoisted)

    def _skip_if_kept(self, shared: Value, hoisted: Hoisted) -> None:
        emitter = self.emitter
        builder = emitter.builder
        kept = heap.get_field(emitter, shared, hoisted.start, lambda: DONE)
        if kept.kind == DONE.kind:  # nothing is known to be stored there yet
            return
        skip = emitter.block()
        run = emitter.block()
        builder.cbranch(holds(builder, kept, DONE).scalar, run, skip)
        builder.position_at_end(skip)
        before = self.variables.copy()
        for number, value in zip(hoisted.outputs, without(builder, kept, DONE).fields, strict=True):
            if cell := self._cell(number):
                heap.set_field(emitter, cell, "content", value)
            else:
                self.variables[number] = value
        self._arrive(hoisted.stop, self.stack)
        self.variables = before
        builder.position_at_end(run)

    def _cell(self, number: int) -> Value | None:
        value = self.variables.get(number, UNBOUND)
        return value if value.kind.cls is types.CellType else None

    def _content(self, number: int) -> Value:
        """A variable's value, whether or not that is kept in a cell."""
        if cell := self._cell(number):
            return heap.get_field(self.emitter, cell, "content", lambda: UNBOUND)
        return self.variables.get(number, UNBOUND)

    def go_to(self, index: int, stack: list[Value] | None = None) -> None:
        """The current path goes on at another step. The builder is left in a block that is not to be added to."""
        if self._shared:
            for start, stop, outputs in self.emitter.instance.hoisted:
                if index == stop and start <= self.at < stop:  # it leaves them, so keep what they assigned
                    heap.set_field(self.emitter, self._shared, start, tuple_of(map(self._content, outputs)))
        self._arrive(index, self.stack if stack is None else stack)

    def _arrive(self, index: int, stack: list[Value]) -> None:
        live = self.code.live_at(index)
        values = [self.variables.get(number, UNBOUND) for number in live] + stack
        if index in self.code.loops:
            self._enter_loop(index, live, values)
        else:
            self._waiting.setdefault(index, []).append((self.emitter.builder.block, values))

    def _enter_loop(self, index: int, live: list[int], values: list[Value]) -> None:
        """Jump to a loop's head. If that assumed narrower kinds than these, the function is emitted again."""
        instance = self.emitter.instance
        stored = self.code.stored_in_loop(index)
        kinds = [each.kind for each in values]
        for place, number in enumerate(live):
            if number in stored:  # so a literal would not last
                kinds[place] = general(kinds[place])
        key = (self._position, id(self.function.code), index)
        kinds = list(map(join, instance.loops.get(key, kinds), kinds))
        instance.loops[key] = kinds
        if index not in self._heads:
            self._heads[index] = Junction(self.emitter, kinds)
            self._waiting[index] = [(self._heads[index].block, self._heads[index].values)]
        if kinds == self._heads[index].kinds:
            self._heads[index].enter(values)
        else:
            instance.is_stale = True
            self.emitter.builder.unreachable()

    def branch(self, condition: Value, wanted: bool, target: int, stack: list[Value] | None = None) -> None:
        """Jump, with this stack, if the condition is as wanted. Otherwise go on."""
        builder = self.emitter.builder
        if condition.is_static:
            if condition.constant == wanted:
                self.go_to(target, stack)
                raise Diverted
            return
        jump = self.emitter.block()
        stay = self.emitter.block()
        bit = condition.scalar if condition.kind is not UNKNOWN else self.emitter.releases  # any bit will do
        if wanted:
            builder.cbranch(bit, jump, stay)
        else:
            builder.cbranch(bit, stay, jump)
        builder.position_at_end(jump)
        self.go_to(target, stack)
        builder.position_at_end(stay)

    def give(self, result: Value) -> None:
        """End this path by returning or yielding a value."""
        self._results.append((self.emitter.builder.block, [result]))
        raise Diverted

    def finish_generator(self) -> None:
        assert self.generator is not None
        heap.set_field(self.emitter, self.generator, STATE, static(FINISHED))
        self.give(DONE)

    def offer(self, status: Any) -> bool:
        """Send an exception to this step's handler, if it has one. A bail-out is left in the current block."""
        handler = self.code.handlers.get(self.at)
        if handler is None:
            return False
        builder = self.emitter.builder
        caught = self.emitter.block()
        passed = self.emitter.block()
        exception = builder.and_(status, I32(EXCEPTIONS - 1))
        builder.cbranch(builder.icmp_signed("!=", exception, I32(0)), caught, passed)
        builder.position_at_end(caught)
        stack = self._before[: handler.depth]
        if handler.takes_place:
            stack.append(NONE)
        self.go_to(handler.target, [*stack, Value(CAUGHT, (status,))])
        builder.position_at_end(passed)
        return True
