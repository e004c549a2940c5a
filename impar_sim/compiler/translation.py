"""A whole program: its functions are emitted until every kind is settled, and are then given an entry point."""

import contextlib
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from llvmlite import binding

from impar_sim.compiler import calls, heap
from impar_sim.compiler.cached_functions import repeated_effects
from impar_sim.compiler.emitter import DeadEnd, Emitter, TooLarge
from impar_sim.compiler.entry import add_entry, add_subroutine_entry
from impar_sim.compiler.escapes import settle_memory
from impar_sim.compiler.failures import Failures, Place
from impar_sim.compiler.frames import Frame
from impar_sim.compiler.hoisting import SHARED, invariant_statements
from impar_sim.compiler.host import Host, Role
from impar_sim.compiler.instances import Function, Instance, Noting, Unit
from impar_sim.compiler.keeping import settle_stores
from impar_sim.compiler.kinds import INT, Obstacle, forget_tags
from impar_sim.compiler.library.rewriting import load_library
from impar_sim.compiler.opcodes import OPCODES
from impar_sim.compiler.reach import Reach
from impar_sim.compiler.reach_analysis import reach_of
from impar_sim.compiler.subroutines import argument_kinds
from impar_sim.compiler.values import NONE, Value, values_from
from impar_sim.errors import RunError
from impar_sim.native.jit import is_inlined
from impar_sim.native.linking import SUBROUTINES, Program, link, subroutine_name

# A function is inlined if that adds no more than so many bytes of bytecode.
_MOST_COPIED = {Role.AUTHOR: 60_000, Role.PACKAGE: 60_000, Role.LIBRARY: 6000}
_DEEPEST_PYTHON = 20_000
_NEVER_COMPILED = {*sys.stdlib_module_names, "numpy", "numba", "scipy"}


@dataclass
class Translation:
    """What the compiler makes of a program. If there are any `obstacles`, it cannot be linked."""

    obstacles: list[tuple[Place | None, str]]
    text: str  # of the LLVM module
    failures: Failures
    dispatchers: list[Any]  # of what Numba compiled for it
    reach: Reach

    def linked(self, flags: Collection[str], optimise: bool = True) -> Program:
        """The program's machine code, with these link-time flags on."""
        if self.obstacles:
            raise RunError("; ".join(f"{place or 'in compiled code'}: {reason}" for place, reason in self.obstacles))
        return replace(link(self.text, self.dispatchers, flags, optimise), failures=self.failures)


def translate(
    function: Callable[[int, int, int], int],
    host: Host,
    watched: Collection[str] = (),
    noting: Noting | None = None,
) -> Translation:
    """Translate a program, which is itself the host's code. The uses of what is `watched` make up its reach."""
    load_library()
    unit = _Translator(host, noting)
    is_subroutine = subroutine_name(function) in SUBROUTINES
    kinds = argument_kinds(function) if is_subroutine else [INT] * 3
    program = Function(function.__code__, Role.HOST, function)
    root = Instance(program, dict(enumerate(kinds)), (), unit.declare("root", kinds))
    root.result.kind = NONE.kind if is_subroutine else INT
    try:
        with _room_to_recurse():
            unit.settle(root)
            unit.hoist(root)
            instances = _in_order(root)
            obstacles = list(_obstacles_under(root, None, set())) or unit.obstacles
            obstacles += repeated_effects(instances)
    except (TooLarge, RecursionError):
        instances = []
        obstacles = [(None, "it is too intricate to compile; keep to fewer types in one variable")]
    reach = reach_of(root, watched) if watched and not obstacles else Reach([], False)
    text = "" if obstacles else _finished(unit, root, instances, is_subroutine)
    forget_tags()
    return Translation(list(dict.fromkeys(obstacles)), text, unit.failures, list(unit.dispatchers.values()), reach)


def translate_kernel(function: Callable[..., Any]) -> Translation:
    """Translate a program or a subroutine that is all the host's own code."""

    def role_of(thing: Any) -> Role | None:
        package = thing.__module__.partition(".")[0]
        return None if package in _NEVER_COMPILED else Role.HOST

    return translate(function, Host(role_of))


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
                emitter.finish(self._emit_body(emitter, instance))
            except DeadEnd:
                emitter.finish(None)
            except Obstacle as obstacle:
                emitter.builder.position_at_end(emitter.block())
                emitter.failing = []
                emitter.finish(emitter.refuse(*obstacle.args))
        self.open.pop()

    def _emit_body(self, emitter: Emitter, instance: Instance) -> Value:
        frame = Frame(emitter, instance.function, OPCODES)
        values = values_from(instance.arguments.values(), instance.llvm.args[1:])
        if instance.resumes:
            return frame.resume(values[0])
        result = frame.run(dict(zip(instance.arguments, values, strict=True)))
        role = instance.function.role
        if role is Role.AUTHOR or (role is Role.HOST and emitter.has_sites):
            heap.release_arena(emitter)
        return result

    def settle(self, root: Instance) -> None:
        """Emit each function again until none of the kinds that it relies on has changed."""
        self.emit(root)
        while stale := [each for each in _in_order(root) if each.is_stale]:
            for instance in stale:
                self.emit(instance)

    def hoist(self, root: Instance) -> None:
        """Emit again each function whose calls can share some work."""
        if self.obstacles:
            return
        for instance in _in_order(root):
            if SHARED in instance.arguments:
                instance.hoisted = list(invariant_statements(instance, self.varying[instance.function]))
                instance.is_stale = bool(instance.hoisted)
        self.settle(root)


@contextlib.contextmanager
def _room_to_recurse() -> Iterator[None]:
    """Raise Python's limit on recursion, since the compiler goes a dozen calls deeper for each that it follows."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _DEEPEST_PYTHON))
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


def _in_order(root: Instance) -> list[Instance]:
    """All the instances that one reaches, each after those that it calls."""
    found: list[Instance] = []
    seen: set[Instance] = set()

    def visit(instance: Instance) -> None:
        seen.add(instance)
        for callee, _ in instance.emitter.calls:
            if callee not in seen:
                visit(callee)
        found.append(instance)

    visit(root)
    return found


def _obstacles_under(instance: Instance, outer: Place | None, seen: set[Any]) -> Iterator[tuple[Place | None, str]]:
    """The obstacles in an instance and in all that it calls, each at the last of the author's lines on the way."""
    if (instance, outer) in seen:
        return
    seen.add((instance, outer))
    for place, reason in instance.emitter.obstacles:
        yield place or outer, reason
    for callee, place in instance.emitter.calls:
        yield from _obstacles_under(callee, place or outer, seen)


def _finished(unit: Unit, root: Instance, instances: Sequence[Instance], is_subroutine: bool) -> str:
    """Decide all that had to wait for the whole program, and give the text of its module."""
    kept = settle_stores(unit, root, instances) if unit.has_store else set()
    for instance in instances:
        settle_memory(unit, instance, kept)
    _choose_inlining(instances)
    for unused in set(unit.instances.values()) - set(instances):
        del unit.module.globals[unused.llvm.name]
    for classes, matching in unit.handlers:
        matching.constant = unit.failures.caught_by(classes)
    if is_subroutine:
        add_subroutine_entry(unit, root)
    else:
        add_entry(unit, root)
    text = str(unit.module)
    # A fault of the compiler's must show now, when Python can still take over.
    binding.parse_assembly(text).verify()
    return text


def _choose_inlining(instances: Sequence[Instance]) -> None:
    """Mark what is to be inlined. LLVM would inline too little: it takes a call after many checks for a rare one."""
    uses = Counter(callee for each in instances for callee, _ in each.emitter.calls)
    sizes: dict[Instance, int] = {}  # of those that are inlined, with all that is inlined in them
    for instance in instances:
        function = instance.function
        if "noinline" in instance.llvm.attributes or not is_inlined(function.original):
            continue
        called = [callee for callee, _ in instance.emitter.calls]
        size = len(function.code.co_code) + sum(sizes.get(each, 0) for each in called)
        is_worth_it = function.role is Role.HOST or size * (uses[instance] - 1) <= _MOST_COPIED[function.role]
        if is_worth_it and not any(instance in each.callees() for each in called):
            instance.llvm.attributes.add("alwaysinline")
            sizes[instance] = size
