"""A whole program: its functions are emitted until every kind is settled, and are then given an entry point."""

import contextlib
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils

from impar_sim.compiler import cached_functions as caches
from impar_sim.compiler import calls, heap
from impar_sim.compiler.emitter import (
    DeadEnd,
    Emitter,
    Function,
    Instance,
    Noting,
    Role,
    TooLarge,
    Unit,
    declare,
)
from impar_sim.compiler.failures import ARENA_IS_FULL, PLACE, Failures, Place
from impar_sim.compiler.frames import Frame
from impar_sim.compiler.hoisting import SHARED, invariant_statements
from impar_sim.compiler.host import Host
from impar_sim.compiler.kinds import ADDRESS, INT, Obstacle, forget_tags
from impar_sim.compiler.library.rewriting import load_library
from impar_sim.compiler.opcodes import OPCODES
from impar_sim.compiler.reach import Reach
from impar_sim.compiler.reach_analysis import reach_of
from impar_sim.compiler.values import Value, values_from
from impar_sim.errors import RunError
from impar_sim.native.jit import is_inlined
from impar_sim.native.linking import Program, link_text
from impar_sim.native.memory import I8, I32, I64

# Bytes of arena: on the stack, and from the heap for a second try if those run out.
_SMALL_ARENA, _LARGE_ARENA = 96 << 10, 256 << 20
# A function is inlined if that adds no more than so many bytes of bytecode.
_MOST_COPIED = {Role.AUTHOR: 60_000, Role.PACKAGE: 60_000, Role.LIBRARY: 6000}
_DEEPEST_PYTHON = 20_000


@dataclass
class Translation:
    """If it has `obstacles`, it cannot be linked."""

    obstacles: list[tuple[Place | None, str]]
    text: str  # of the LLVM module
    failures: Failures
    dispatchers: list[Any]  # of what Numba compiled for it
    reach: Reach

    def linked(self, flags: Collection[str], optimise: bool = True) -> Program:
        if self.obstacles:
            raise RunError("; ".join(f"{place or 'in compiled code'}: {reason}" for place, reason in self.obstacles))
        return replace(link_text(self.text, self.dispatchers, flags, optimise), failures=self.failures)


class _Translator(Unit):
    call = staticmethod(calls.call)  # type: ignore[assignment]

    def expand(self, emitter: Emitter, function: Function, variables: dict[int, Value]) -> Value:
        return Frame(emitter, function, OPCODES).run(variables)

    def emit(self, instance: Instance) -> None:
        self.open.append(instance)
        while instance.is_stale:
            instance.is_stale = False
            emitter = Emitter(self, instance)
            try:
                emitter.finish(self._body(emitter, instance))
            except DeadEnd:
                emitter.finish(None)
            except Obstacle as obstacle:
                emitter.builder.position_at_end(emitter.block())
                emitter.failing = []
                emitter.finish(emitter.refuse(*obstacle.args))
        self.open.pop()

    def _body(self, emitter: Emitter, instance: Instance) -> Value:
        frame, builder = Frame(emitter, instance.function, OPCODES), emitter.builder
        values = values_from(instance.arguments.values(), instance.llvm.args[1:])
        if instance.resumes:
            return frame.resume(values[0])
        result = frame.run(dict(zip(instance.arguments, values, strict=True)))
        if instance.function.role is Role.AUTHOR or (instance.function.role is Role.HOST and emitter.has_sites):
            top = heap.at(emitter.entry, emitter.arena, heap.TOP, ADDRESS)
            before = heap.within("arena", emitter.entry.load(top))
            with builder.if_then(emitter.releases):
                heap.within("arena", builder.store(before, top))
        return result

    def settle(self, root: Instance) -> None:
        """Emit each function again until none of the kinds that it relies on has changed."""
        self.emit(root)
        while stale := [each for each in _in_order(root) if each.is_stale]:
            for instance in stale:
                self.emit(instance)

    def hoist(self, root: Instance) -> None:
        if not self.obstacles:
            for heuristic in (each for each in _in_order(root) if SHARED in each.arguments):
                heuristic.hoisted = list(invariant_statements(heuristic))
                heuristic.is_stale = bool(heuristic.hoisted)
            self.settle(root)


def translate(
    function: Callable[[int, int, int], int],
    host: Host,
    watched: Collection[str] = (),
    noting: Noting | None = None,
) -> Translation:
    """`role_of` says whose a function or a class is, or gives None if its source is not to be compiled.

    The uses of what is `watched` make up its reach.
    """
    load_library()
    unit, kinds = _Translator(host), [INT] * 3
    unit.noting = noting
    own = Function(function.__code__, Role.HOST, function)
    root = Instance(own, dict(enumerate(kinds)), (), declare(unit.module, "root", kinds))
    root.result.kind = INT
    try:
        with _room_to_recurse():
            unit.settle(root)
            unit.hoist(root)
            instances, obstacles = _in_order(root), list(_obstacles_under(root, None, set())) or unit.obstacles
            obstacles += caches.repeated_effects(instances)
    except (TooLarge, RecursionError):
        instances, obstacles = [], [(None, "it is too intricate to compile; keep to fewer types in one variable")]
    reach = reach_of(root, watched) if watched and not obstacles else Reach([], False)
    text = "" if obstacles else _finished(unit, root, instances)
    forget_tags()
    return Translation(list(dict.fromkeys(obstacles)), text, unit.failures, list(unit.libraries.values()), reach)


def translate_kernel(function: Callable[[int, int, int], int]) -> Translation:
    """All of a kernel is the engine's own code."""
    others = {*sys.stdlib_module_names, "numpy", "numba", "scipy"}
    return translate(function, Host(lambda thing: None if thing.__module__.partition(".")[0] in others else Role.HOST))


@contextlib.contextmanager
def _room_to_recurse() -> Iterator[None]:
    """The compiler goes a dozen calls deeper for each call that it follows."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _DEEPEST_PYTHON))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _in_order(root: Instance) -> list[Instance]:
    """All that it reaches, each after those that it calls."""

    def visit(instance: Instance) -> None:
        seen.add(instance)
        for callee, _ in instance.emitter.calls:
            if callee not in seen:
                visit(callee)
        found.append(instance)

    found: list[Instance] = []
    seen: set[Instance] = set()
    visit(root)
    return found


def _obstacles_under(instance: Instance, place: Place | None, seen: set[Any]) -> Iterator[tuple[Place | None, str]]:
    """Each at the last of the author's lines on the way to it."""
    if (instance, place) not in seen:
        seen.add((instance, place))
        yield from ((own or place, reason) for own, reason in instance.emitter.obstacles)
        for callee, own in instance.emitter.calls:
            yield from _obstacles_under(callee, own or place, seen)


def _finished(unit: Unit, root: Instance, instances: Sequence[Instance]) -> str:
    for instance in instances:
        heap.settle_memory(unit, instance, instance.callees())
    _choose_inlining(instances)
    for instance in set(unit.instances.values()) - set(instances):
        del unit.module.globals[instance.llvm.name]
    for classes, matching in unit.handlers:
        exceptions = enumerate(unit.failures.exceptions)
        matching.constant = sum(1 << at for at, each in exceptions if each and issubclass(each, classes))
    _add_entry(unit, root)
    text = str(unit.module)
    binding.parse_assembly(
        text
    ).verify()  # so that a fault of the compiler's shows now, when Python can still take over
    return text


def _choose_inlining(instances: Sequence[Instance]) -> None:
    """LLVM would inline too little by itself, as it guesses that a call which follows many checks is seldom made."""
    uses = Counter(callee for each in instances for callee, _ in each.emitter.calls)
    sizes: dict[Instance, int] = {}  # of those that are inlined, with all that is inlined in them
    for instance in instances:
        called, function = [callee for callee, _ in instance.emitter.calls], instance.function
        size = sum(sizes.get(each, 0) for each in called) + len(function.code.co_code)
        is_worth_it = function.role is Role.HOST or size * (uses[instance] - 1) <= _MOST_COPIED[function.role]
        if not is_worth_it or "noinline" in instance.llvm.attributes or not is_inlined(function.original):
            continue
        if not any(instance in each.callees() for each in called):
            instance.llvm.attributes.add("alwaysinline")
            sizes[instance] = size


def _add_entry(unit: Unit, root: Instance) -> None:
    """It returns the program's result, or its status negated."""
    module = unit.module
    entry = ir.Function(module, ir.FunctionType(I64, [I64] * 3), "entry")
    first, attempt, enlarge, leave = (entry.append_basic_block() for _ in range(4))
    builder = ir.IRBuilder(first)
    arena, small = builder.alloca(I8, I64(heap.MEMOS + 8 * heap.MOST_MEMOS)), builder.alloca(I8, I64(_SMALL_ARENA))
    arena.align, small.align = 8, 64
    builder.branch(attempt)

    builder.position_at_end(attempt)
    start, size = builder.phi(ADDRESS), builder.phi(I64)
    builder.store(start, heap.at(builder, arena, heap.TOP, ADDRESS))
    builder.store(builder.gep(start, [size]), heap.at(builder, arena, heap.END, ADDRESS))
    for number in range(len(unit.memos)):
        builder.store(ADDRESS(None), heap.at(builder, arena, heap.MEMOS + 8 * number, ADDRESS))
    answer = builder.call(root.llvm, [arena, *entry.args])
    status = builder.select(builder.extract_value(answer, 0), builder.extract_value(answer, 1), I32(0))
    is_small = builder.icmp_unsigned("==", size, I64(_SMALL_ARENA))
    is_full = builder.icmp_signed(
        "==", builder.and_(status, I32(PLACE - 1)), I32(unit.failures.status(None, ARENA_IS_FULL))
    )
    builder.cbranch(builder.and_(is_full, is_small), enlarge, leave).set_weights([1, 2000])

    builder.position_at_end(enlarge)
    malloc = cgutils.get_or_insert_function(module, ir.FunctionType(ADDRESS, [I64]), "malloc")
    large = builder.call(malloc, [I64(_LARGE_ARENA)])
    large_size = builder.select(cgutils.is_null(builder, large), I64(0), I64(_LARGE_ARENA))
    builder.branch(attempt)
    for phi, usual, again in ((start, small, large), (size, I64(_SMALL_ARENA), large_size)):
        phi.add_incoming(usual, first)
        phi.add_incoming(again, enlarge)

    builder.position_at_end(leave)
    with builder.if_then(builder.not_(is_small), likely=False):
        builder.call(cgutils.get_or_insert_function(module, ir.FunctionType(ir.VoidType(), [ADDRESS]), "free"), [start])
    result = builder.extract_value(answer, 2)
    builder.ret(
        builder.select(builder.icmp_signed("==", status, I32(0)), result, builder.neg(builder.zext(status, I64)))
    )
