"""Finding a program's reach, from its call graph and the def-use chains of each function."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from llvmlite import ir

from impar_sim.compiler.failures import Place
from impar_sim.compiler.host import Role
from impar_sim.compiler.instances import Instance
from impar_sim.compiler.reach import ELSEWHERE, Reach, Use


def reach_of(root: Instance, watched: Collection[str]) -> Reach:
    """A program's reach. `watched` names classes and functions of the host's, whose insides are not looked at."""
    uses: list[Use] = []
    seen: set[Instance] = set()

    def visit(instance: Instance, outer: Place | None) -> None:
        seen.add(instance)
        uses.extend(use._replace(place=use.place or outer) for use in _uses_in(instance, watched))
        for callee, place in instance.emitter.calls:
            if callee not in seen and not _member(callee, watched):
                visit(callee, place or outer)

    visit(root, None)
    return Reach(list(dict.fromkeys(uses)), not any(each.emitter.is_cut_short for each in seen))


def _member(instance: Instance, watched: Collection[str]) -> str | None:
    """The name of an instance's function, if that is watched or belongs to a class that is."""
    name = instance.function.code.co_qualname
    return name if instance.function.role is Role.HOST and name.partition(".")[0] in watched else None


def _uses_in(instance: Instance, watched: Collection[str]) -> Iterator[Use]:
    emitter = instance.emitter
    for cls, name, place in emitter.opened:
        if cls.__name__ in watched:
            yield Use(f"{cls.__name__}.{name}", place)

    calls = []
    for (callee, place), (call, parts) in zip(emitter.calls, emitter.answers, strict=True):
        if member := _member(callee, watched):
            calls.append((member, place, call, parts))
    # These go by the id of an LLVM value: the member that gave it, the member that it calls, and all that take it.
    makers = {id(part): member for member, _, _, parts in calls for part in parts}
    takers = {id(call): member for member, _, call, _ in calls}
    sinks = defaultdict(set)
    for block in instance.llvm.blocks:
        for instruction in block.instructions:
            for operand in _operands(instruction):
                sinks[id(operand)].add(takers.get(id(instruction), ELSEWHERE))
    for member, place, call, parts in calls:
        sources = frozenset(makers[id(each)] for each in call.args if id(each) in makers)
        yield Use(member, place, sources, tuple(frozenset(sinks[id(part)]) for part in parts))


def _operands(instruction: Any) -> list[Any]:
    if isinstance(instruction, ir.PhiInstr):
        return [value for value, _ in instruction.incomings]
    return list(instruction.operands)
