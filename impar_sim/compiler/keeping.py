"""Objects that outlast a call of the program, in one of native/stores.py's stores.

library/intrinsics.py has what the host calls. Whatever is of a kind that the kept object can lead to is allocated in
the store, and all else in the arena as usual. The arrays of one dtype share a kind, so the making of the object is
looked at apart from its use: an array that it is made with does not bring every later temporary array into the store.
"""

from collections.abc import Sequence
from typing import Any

from impar_sim.compiler import heap
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.escapes import reachable
from impar_sim.compiler.instances import Instance, Unit
from impar_sim.compiler.kinds import ADDRESS, I1, UNKNOWN, Kind
from impar_sim.compiler.library import functional
from impar_sim.compiler.values import NONE, Value, integer, static
from impar_sim.native.memory import I64


def _set(emitter: Emitter, offset: int, word: Any) -> None:
    heap.within("arena", emitter.builder.store(word, heap.at(emitter.builder, emitter.arena, offset, word.type)))


def open_store(emitter: Emitter, store: Value, call: Value, memory: Value, size: Value) -> Value:
    builder = emitter.builder
    emitter.unit.has_store = True
    start = builder.inttoptr(memory.scalar, ADDRESS)
    _set(emitter, heap.TOP, start)
    _set(emitter, heap.END, builder.gep(start, [size.scalar]))
    _set(emitter, heap.STORE, store.scalar)
    _set(emitter, heap.CALL, call.scalar)
    _set(emitter, heap.IS_MAKING, I1(0))
    # A cached result lies in the arena or in another store, so it must not be found again.
    emitter.read(emitter.unit.memo_count)
    for number in range(len(emitter.unit.memos)):
        _set(emitter, heap.MEMOS + 8 * number, ADDRESS(None))
    return NONE


def keep(emitter: Emitter, make: Value, *arguments: Value) -> Value:
    earlier = len(emitter.calls)
    _set(emitter, heap.IS_MAKING, I1(1))
    box = emitter.apply(functional.boxed, make, *arguments)
    _set(emitter, heap.IS_MAKING, I1(0))
    emitter.making += [callee for callee, _ in emitter.calls[earlier:]]
    emitter.widen(emitter.unit.kept, box.kind)
    return box if box.kind is UNKNOWN else integer(emitter.builder.ptrtoint(box.scalar, I64))


def kept_at(emitter: Emitter, address: Value) -> Value:
    kind = emitter.read(emitter.unit.kept)
    if kind is None:
        emitter.dead_end()
    box = Value(kind, () if kind is UNKNOWN else (emitter.builder.inttoptr(address.scalar, ADDRESS),))
    return emitter.apply(getattr, box, static("content"))


def settle_stores(unit: Unit, root: Instance, instances: Sequence[Instance]) -> set[Kind]:
    """Fill in the constants that send allocations to the store, and return every kind that may lie there."""
    kept = reachable([unit.kept.kind])
    making = {each for instance in instances for maker in instance.emitter.making for each in maker.callees()}
    using = _without_making(root)
    added = reachable(held for each in using for holder, held in each.emitter.stored if holder in kept)
    for instance in instances:
        for owner, is_kept in instance.emitter.stamped:
            is_kept.constant = int(owner in kept)
        for allocation in instance.emitter.allocations:
            is_kept_at_first = instance in making and allocation.kind in kept
            is_kept_later = instance in using and allocation.kind in added
            if is_kept_at_first or is_kept_later:
                assert allocation.keeping, "it was emitted before the store was opened"
                allocation.keeping.at_first.constant = int(is_kept_at_first)
                allocation.keeping.later.constant = int(is_kept_later)
    return kept


def _without_making(root: Instance) -> set[Instance]:
    """The instances that run other than while the kept object is being made."""
    found = {root}
    waiting = [root]
    while waiting:
        emitter = waiting.pop().emitter
        for callee, _ in emitter.calls:
            if callee not in found and callee not in emitter.making:
                found.add(callee)
                waiting.append(callee)
    return found
