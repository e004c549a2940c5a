"""A program as the compiler holds it: an *instance* of each function for each combination of its arguments' kinds."""

from __future__ import annotations

import abc
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from llvmlite import ir

from impar_sim.compiler.failures import Failures, Place
from impar_sim.compiler.host import Host, Role
from impar_sim.compiler.kinds import ADDRESS, I1, Kind, Object, Slot
from impar_sim.compiler.values import Value
from impar_sim.native.memory import I32

# From an author's code, a line, and a variable's name or "return", to a function to call with each value put there.
Noting = Callable[[CodeType, int, str], Callable[[Any], None]]


@dataclass(frozen=True)
class Function:
    """Some Python code, and whose it is."""

    code: CodeType
    role: Role
    original: Any  # the function itself, or for a closure the one in which it is made

    def __hash__(self) -> int:
        return hash((id(self.code), id(self.original)))


@dataclass(eq=False)
class Instance:
    """A function, for arguments of some kinds. `context` keeps the objects that it makes apart from other calls'."""

    function: Function
    arguments: dict[int, Kind]  # by variable
    context: tuple[Hashable, ...]
    llvm: Any
    resumes: Object | None = None  # the generator, if that is its one argument
    result: Slot = field(default_factory=Slot)
    fails: Slot = field(default_factory=Slot)  # it has a kind if the function can fail
    loops: dict[Hashable, list[Kind]] = field(default_factory=dict)  # the kinds at the head of each
    hoisted: list[Any] = field(default_factory=list)  # the statements whose work its calls share
    is_stale: bool = True  # whether it has to be emitted, for the first time or again
    emitter: Any = None  # the latest

    def callees(self) -> set[Instance]:
        """This instance and all that it calls, however indirectly."""
        found = {self}
        waiting = [self]
        while waiting:
            for callee, _ in waiting.pop().emitter.calls:
                if callee not in found:
                    found.add(callee)
                    waiting.append(callee)
        return found

    def set_return_type(self) -> None:
        """Have its LLVM function return whether it failed, the status if it did, and then its result's parts."""
        parts = self.result.kind.parts if self.result.kind else ()
        returns = ir.LiteralStructType([I1, I32, *parts])
        self.llvm.ftype = ir.FunctionType(returns, self.llvm.ftype.args)
        self.llvm.type = self.llvm.ftype.as_pointer()
        self.llvm.return_value.type = returns


class Unit(abc.ABC):
    """What the instances of one program share.

    Compiling is recursive: a step makes a call, and a call follows its function's steps. The three abstract methods
    close that circle, and translation.py supplies them.
    """

    def __init__(self, host: Host, noting: Noting | None) -> None:
        self.host = host
        self.noting = noting
        self.module = ir.Module()
        self.failures = Failures()
        self.obstacles: list[tuple[Place | None, str]] = []  # all that have been met, even in code that was replaced
        self.block_count = 0  # emitted so far
        self.instances: dict[Hashable, Instance] = {}
        self.open: list[Instance] = []  # those that are being emitted, the outermost first
        self.sites: dict[Hashable, Any] = {}  # the kind that each place allocates
        self.constants: dict[int, tuple[Any, Value | None]] = {}  # by id, each object and its value once that is made
        self.callable_texts: dict[str, Any] = {}  # for some text, the subclass of str that can also be called
        self.memos: dict[Any, Slot] = {}  # for each function that remembers its results
        self.memo_count = Slot()  # it widens with each new memo
        self.varying: dict[Function, int] = {}  # for each that is called through `sharing`, the argument that differs
        self.generators = Slot()  # of random numbers, if the host has seeded any
        self.has_store = False  # whether the program keeps an object for its later calls
        self.kept = Slot()  # the box that holds that object
        self.with_shared_results: set[Any] = set()  # the cached functions that have been seen to return an address
        self.duplicates_results = Slot()  # it has a kind if a cached function may make two objects for Python's one
        self.helpers: dict[Any, Any] = {}  # a fresh copy of each of the author's `njit` functions
        self.dispatchers: dict[Hashable, Any] = {}  # each call that Numba compiled
        self.handlers: list[tuple[Any, Any]] = []  # the classes that each catches, and its constant to be settled

    @abc.abstractmethod
    def call(self, emitter: Any, callee: Value, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
        """Emit a call of any value."""

    @abc.abstractmethod
    def emit(self, instance: Instance) -> None:
        """Emit an instance, as often as it takes for its own kinds to settle."""

    @abc.abstractmethod
    def expand(self, emitter: Any, function: Function, variables: dict[int, Value]) -> Value:
        """Emit a function's body in the place of its call."""

    def declare(self, name: str, kinds: Sequence[Kind]) -> Any:
        """A new LLVM function, whose first argument is the arena. Its return type is set once that is known."""
        parts = [part for kind in kinds for part in kind.parts]
        signature = ir.FunctionType(ir.LiteralStructType([I32]), [ADDRESS, *parts])
        function = ir.Function(self.module, signature, self.module.get_unique_name(name))
        function.attributes.add("nounwind")
        return function
