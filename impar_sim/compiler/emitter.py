"""Emitting one LLVM function: its branches, its failures, and the record of what it was inferred from."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from llvmlite import ir

from impar_sim.compiler.failures import Place, with_place
from impar_sim.compiler.host import Advice, Role
from impar_sim.compiler.instances import Instance, Unit
from impar_sim.compiler.kinds import (
    BOOL,
    I1,
    UNKNOWN,
    Kind,
    Slot,
    Union,
    join,
    join_all,
    tag_of,
)
from impar_sim.compiler.values import UNKNOWN_VALUE, Value, convert, parts_of, static, values_from
from impar_sim.native.memory import I32

_MOST_BLOCKS = 150_000
Arrival = tuple[Any, list[Value]]  # a block that has no ending yet, and the values that it brings


class DeadEnd(Exception):
    """The path that was being emitted goes no further, and its block has been ended."""


class Diverted(DeadEnd):
    """The path ends as the code itself says: by a jump, a return or a `raise`."""


class TooLarge(Exception):
    """The program would take minutes to compile, if its kinds ever settled."""


class Keeping(NamedTuple):
    """Whether a place allocates in the store while the kept object is being made, and later. Both are settled last."""

    at_first: Any
    later: Any


class Allocation(NamedTuple):
    """A place that takes memory. Once all kinds are known, `settle` is told whether the stack will do."""

    kind: Kind
    earlier: list[Kind]  # of the values that could still hold what it took the last time
    settle: Callable[[bool], None]
    keeping: Keeping | None


class Effects(NamedTuple):
    """What one step does: the instances that it calls, and the kinds of memory that it makes and that it changes."""

    calls: set[Any]
    made: set[Any]
    changed: set[Any]


class Emitter:
    """One attempt at emitting an instance. A new one takes its place whenever a kind that it read has widened."""

    def __init__(self, unit: Unit, instance: Instance) -> None:
        self.unit = unit
        self.instance = instance
        self.arena = instance.llvm.args[0]
        instance.llvm.blocks = []
        instance.emitter = self
        self.entry = ir.IRBuilder(self.block())  # for room on the stack
        self.builder = ir.IRBuilder(self.block())
        self.entry.position_before(self.entry.branch(self.builder.block))
        self.frames: list[Any] = []  # its own, then any that are being expanded in it
        self.turn: tuple[Hashable, ...] = ()  # tells apart the calls that one step makes for a tuple's items
        self.calls: list[tuple[Instance, Place | None]] = []
        self.answers: list[tuple[Any, list[Any]]] = []  # for each of those, its instruction and its result's parts
        self.unremembered: list[tuple[Instance, Place | None]] = []  # its calls of cached functions, that have no key
        self.opened: list[tuple[type, str, Place | None]] = []  # the fields of the host's values that it reads
        self.is_cut_short = False  # whether an author's step always fails, so that what follows was never looked at
        self.obstacles: list[tuple[Place | None, str]] = []
        self.allocations: list[Allocation] = []
        self.stored: set[tuple[Kind, Kind]] = set()  # the kinds of some memory, and of an address that it stores there
        self.making: list[Instance] = []  # its calls that make the object which the program keeps
        self.stamped: list[tuple[Hashable, Any]] = []  # a kind of memory, and a bit to set if it may lie in a store
        self.has_sites = False  # whether it, or anything that it calls, makes a kind of its own
        self.effects = defaultdict[int, Effects](lambda: Effects(set(), set(), set()))  # by step of its own frame
        self.statements: dict[int, set[int]] = {}  # the steps that begin one, and the variables that have a value there
        self.releases = I1(0)  # whether it gives back the arena's memory as it returns
        self.failing: list[tuple[Any, Any]] = []  # each block that ends in a failure, with its status

    @property
    def advice(self) -> Advice:
        return self.unit.host.advice

    @property
    def role(self) -> Role:
        """Whose code is being emitted."""
        role: Role = self.frames[-1].function.role
        return role

    @property
    def place(self) -> Place | None:
        """The innermost of the author's lines that is being emitted in this function."""
        return next((frame.place for frame in reversed(self.frames) if frame.function.role is Role.AUTHOR), None)

    @property
    def effect(self) -> Effects:
        """The effects of the current step of its own frame."""
        return self.effects[self.frames[0].at]

    @property
    def position(self) -> tuple[Hashable, ...]:
        """What tells the current step from every other in this function."""
        steps = [(id(frame.function.code), frame.at) for frame in self.frames]
        return (*steps, self.turn)

    def site(self, what: Hashable, make: Callable[[], Any]) -> Any:
        """The kind that is allocated here, which `make` gives the first time."""
        self.has_sites = True
        key = (self.instance.context, self.position, what)
        if key not in self.unit.sites:
            self.unit.sites[key] = make()
        return self.unit.sites[key]

    def apply(self, function: Any, /, *arguments: Value, **keywords: Value) -> Value:
        """Call any Python function or class."""
        return self.unit.call(self, static(function), arguments, keywords)

    def read(self, slot: Slot) -> Kind | None:
        """A slot's kind so far. This instance is emitted again if that widens."""
        slot.readers.add(self.instance)
        return slot.kind

    def widen(self, slot: Slot, kind: Kind) -> bool:
        """Make a slot's kind cover another too, and say whether that changed it."""
        wider = join(slot.kind, kind)
        if wider == slot.kind:
            return False
        for reader in slot.readers:
            reader.is_stale = True
        slot.kind = wider
        slot.readers = set()
        return True

    def block(self) -> Any:
        self.unit.block_count += 1
        if self.unit.block_count > _MOST_BLOCKS:
            raise TooLarge
        return self.instance.llvm.append_basic_block("b")

    def refuse(self, reason: str, place: Place | None = None) -> Value:
        """Note an obstacle. Compiling goes on with a value that is unknown, so that every other one is found too."""
        self.obstacles.append((place or self.place, reason))
        self.unit.obstacles.append(self.obstacles[-1])
        return UNKNOWN_VALUE

    def dead_end(self) -> NoReturn:
        """End a path that is never taken."""
        self.builder.unreachable()
        raise DeadEnd

    def fail(self, reason: str, exception: type | None = None) -> NoReturn:
        """Raise what Python would. Without an `exception`, bail out: only Python knows what should happen."""
        self.leave(I32(self.unit.failures.status(exception, reason)))
        raise DeadEnd

    def throw(self, exception: type) -> NoReturn:
        """Raise an exception that needs no other reason than its name."""
        self.fail(f"it raises {exception.__name__}", exception)

    def check(self, failed: Any, reason: str, exception: type | None = None) -> None:
        """Fail if the bit `failed` is set. The host's own code needs no such check."""
        if self.role is not Role.HOST:
            with self.unlikely(failed):
                self.fail(reason, exception)

    @contextlib.contextmanager
    def unlikely(self, bit: Any) -> Iterator[None]:
        """Emit the body for the rare case that a bit is set. The body must end its block."""
        rare = self.block()
        usual = self.block()
        self.builder.cbranch(bit, rare, usual).set_weights([1, 2000])
        self.builder.position_at_end(rare)
        with contextlib.suppress(DeadEnd):
            yield
        self.builder.position_at_end(usual)

    def leave(self, status: Any) -> None:
        """End this block with a failure, which goes to a handler or else is returned."""
        if place := self.place:
            status = with_place(self.builder, status, self.unit.failures.number_of(place))
        for frame in reversed(self.frames):
            if frame.offer(status):
                break
        self.failing.append((self.builder.block, status))

    def merge(self, arrivals: list[Arrival]) -> list[Value]:
        """Go on from where several paths meet."""
        if not arrivals:
            raise DeadEnd
        if len(arrivals) == 1:
            block, values = arrivals[0]
            self.builder.position_at_end(block)
            return values
        columns = list(zip(*(values for _, values in arrivals), strict=True))
        differing = [at for at, column in enumerate(columns) if any(each is not column[0] for each in column)]
        junction = Junction(self, [join_all(each.kind for each in columns[at]) for at in differing])
        for block, values in arrivals:
            self.builder.position_at_end(block)
            junction.enter([values[at] for at in differing])
        self.builder.position_at_end(junction.block)
        merged = dict(zip(differing, junction.values, strict=True))
        return [merged.get(at, column[0]) for at, column in enumerate(columns)]

    def cases(self, paths: Sequence[tuple[Any, Callable[[], Value]]]) -> Value:
        """Emit each path in its block, and merge what they give."""
        arrivals = []
        for block, path in paths:
            self.builder.position_at_end(block)
            with contextlib.suppress(DeadEnd):
                value = path()
                arrivals.append((self.builder.block, [value]))
        return self.merge(arrivals)[0]

    def choose(self, condition: Value, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        """Emit `then() if condition else otherwise()`."""
        if condition.kind is UNKNOWN:
            return UNKNOWN_VALUE
        if condition.is_static:
            return then() if condition.constant else otherwise()
        yes = self.block()
        no = self.block()
        self.builder.cbranch(condition.scalar, yes, no)
        return self.cases([(yes, then), (no, otherwise)])

    def switch(self, number: Any, paths: Sequence[tuple[Any, Callable[[], Value]]]) -> Value:
        """Take the path that has this number, which one of them must."""
        blocks = [self.block() for _ in paths]
        switch = self.builder.switch(number, blocks[-1])
        for (case, _), block in zip(paths[:-1], blocks, strict=False):
            switch.add_case(case, block)
        return self.cases([(block, path) for block, (_, path) in zip(blocks, paths, strict=True)])

    def split(self, values: Sequence[Value], then: Callable[..., Value]) -> Value:
        """Call `then` with the values, once for each combination of their unions' members."""
        at = next((at for at, each in enumerate(values) if isinstance(each.kind, Union)), None)
        if at is None:
            return UNKNOWN_VALUE if any(each.kind is UNKNOWN for each in values) else then(*values)

        def path(member: Kind) -> Callable[[], Value]:
            return lambda: self.split([*values[:at], values[at].as_member(member), *values[at + 1 :]], then)

        return self.switch(values[at].parts[0], [(tag_of(each), path(each)) for each in values[at].kind.members])

    def finish(self, result: Value | None) -> None:
        """Return the result from the current block, if any path gives one, and the status from those that fail.

        They meet in one block, with a bit that says which. Once that is inlined, LLVM sends each on its own way.
        """
        instance = self.instance
        builder = self.builder
        if result is not None:
            self.widen(instance.result, result.kind)
        if self.failing:
            self.widen(instance.fails, BOOL)
        instance.set_return_type()
        returns = instance.llvm.ftype.return_type
        _, no_status, *no_result = (part(ir.Undefined) for part in returns.elements)
        paths = [(block, [I1(1), status, *no_result]) for block, status in self.failing]
        if result is not None and instance.result.kind:
            widened = convert(builder, result, instance.result.kind)
            paths.append((builder.block, [I1(0), no_status, *widened.parts]))
        if not paths:
            return
        packed = returns(ir.Undefined)
        for place, part in enumerate(self._meet(paths, returns.elements)):
            packed = builder.insert_value(packed, part, place)
        builder.ret(packed)

    def _meet(self, paths: list[tuple[Any, list[Any]]], types: Sequence[Any]) -> list[Any]:
        """Go on from where some blocks meet, each with LLVM values of these types."""
        if len(paths) == 1:
            block, parts = paths[0]
            self.builder.position_at_end(block)
            return parts
        meeting = self.block()
        self.builder.position_at_end(meeting)
        phis = [self.builder.phi(each) for each in types]
        for block, parts in paths:
            ir.IRBuilder(block).branch(meeting)
            for phi, part in zip(phis, parts, strict=True):
                phi.add_incoming(part, block)
        return phis


class Junction:
    """A block that several paths enter, each with values for the same variables."""

    def __init__(self, emitter: Emitter, kinds: list[Kind]) -> None:
        self.block = emitter.block()
        self.kinds = kinds
        self._builder = emitter.builder
        start = ir.IRBuilder(self.block)
        self._phis = [start.phi(part) for kind in kinds for part in kind.parts]
        self.values = values_from(kinds, self._phis)

    def enter(self, values: Sequence[Value]) -> None:
        """End the current block with a jump here."""
        converted = [convert(self._builder, *pair) for pair in zip(values, self.kinds, strict=True)]
        for phi, part in zip(self._phis, parts_of(converted), strict=True):
            phi.add_incoming(part, self._builder.block)
        self._builder.branch(self.block)
