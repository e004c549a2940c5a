"""Memory for lists, objects, arrays and generators. Nothing is freed singly, and no references are counted.

What cannot outlive its function goes on the stack, where LLVM turns it into registers. The rest comes from the *arena*,
by moving a pointer, which a function moves back as it returns if nothing that it took can still be reached.
escapes.py decides both. What a program keeps for its later calls comes from a store, as keeping.py decides.
"""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from llvmlite import ir

from impar_sim.compiler.emitter import Allocation, Emitter, Keeping
from impar_sim.compiler.failures import ARENA_IS_FULL, STORE_IS_FULL
from impar_sim.compiler.host import Role
from impar_sim.compiler.kinds import (
    ADDRESS,
    I1,
    INT,
    NUMBERS,
    Kind,
    Number,
    Object,
    Obstacle,
    Pointer,
    Slot,
    general,
    has_addresses,
    holds_any,
    sealed,
)
from impar_sim.compiler.values import Value, boolean, convert, integer
from impar_sim.native.memory import I8, I64
from impar_sim.native.stores import emit_take

# Offsets in the arena's own record.
TOP = 0  # its first free byte
END = 8
STORE = 16  # the store that is open
IS_MAKING = 24  # whether the object that it keeps is being made
CALL = 32  # the number of this call, among those that open that store
GENERATORS = 40  # the addresses of the two generators of random numbers
MEMOS = 56  # the address of each cache's memo
MOST_MEMOS = 256
_MOST_ON_STACK = 8192  # bytes of one array
_MOST_ELEMENTS = 1 << 28
_CACHE_LINE = 64
_NO_CALL = -1  # the stamp of a value that does not expire


def at(builder: Any, address: Any, offset: Any, part: Any) -> Any:
    """A pointer to a part that lies so many bytes after an address."""
    place = builder.gep(address, [I64(offset) if isinstance(offset, int) else offset], inbounds=True)
    return builder.bitcast(place, part.as_pointer())


def within(region: str, access: Any) -> Any:
    """Tell LLVM which memory a load or a store is in. A list can then grow without the host's being read again."""
    module = access.module
    kind = module.add_metadata([region, module.add_metadata(["regions"]), I64(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, I64(0)]))
    return access


def width_of(part: Any) -> int:
    """The bytes that a part takes in memory, where each has whole words to itself."""
    if isinstance(part, ir.VectorType):
        return part.count * (4 if isinstance(part.element, ir.FloatType) else 8)
    return max(8, getattr(part, "width", 0) // 8)


def size_of(kind: Kind | None) -> int:
    return sum(map(width_of, kind.parts)) if kind else 0


def load(builder: Any, address: Any, offset: int, kind: Kind) -> Value:
    parts = []
    for part in kind.parts:
        parts.append(within("heap", builder.load(at(builder, address, offset, part), align=8)))
        offset += width_of(part)
    return Value(kind, tuple(parts))


def store(builder: Any, address: Any, offset: int, value: Value) -> None:
    for part in value.parts:
        within("heap", builder.store(part, at(builder, address, offset, part.type), align=8))
        offset += width_of(part.type)


def _from_arena(emitter: Emitter, size: Any, alignment: int = 8) -> Any:
    builder = emitter.builder
    top = at(builder, emitter.arena, TOP, ADDRESS)
    start = within("arena", builder.load(top))
    if alignment > 8:
        padding = builder.and_(builder.neg(builder.ptrtoint(start, I64)), I64(alignment - 1))
        start = builder.gep(start, [padding])
    end = builder.gep(start, [size])
    limit = within("arena", builder.load(at(builder, emitter.arena, END, ADDRESS)))
    with emitter.unlikely(builder.icmp_unsigned(">", end, limit)):
        emitter.fail(ARENA_IS_FULL)
    within("arena", builder.store(end, top))
    return start


def _new_keeping(emitter: Emitter) -> Keeping | None:
    return Keeping(I1(0), I1(0)) if emitter.unit.has_store else None


def _lasting(emitter: Emitter, kind: Kind, keeping: Keeping | None, size: Any, alignment: int = 8) -> Value:
    """Memory that outlives its function: from the store if the kept object may come to hold it, else from the arena."""
    builder = emitter.builder

    def from_arena() -> Value:
        return Value(kind, (_from_arena(emitter, size, alignment),))

    def from_store() -> Value:
        store = within("arena", builder.load(at(builder, emitter.arena, STORE, I64)))
        address = emit_take(builder, store, size, alignment)
        with emitter.unlikely(builder.icmp_unsigned("==", address, I64(0))):
            emitter.fail(STORE_IS_FULL)
        return Value(kind, (builder.inttoptr(address, ADDRESS),))

    if keeping is None:
        return from_arena()
    is_making = within("arena", builder.load(at(builder, emitter.arena, IS_MAKING, I1)))
    return emitter.choose(boolean(builder.select(is_making, *keeping)), from_store, from_arena)


def release_arena(emitter: Emitter) -> None:
    """Emit a function's last act: to put the arena's top back where it was, if that turns out to be safe."""
    top = at(emitter.entry, emitter.arena, TOP, ADDRESS)
    before = within("arena", emitter.entry.load(top))
    with emitter.builder.if_then(emitter.releases):
        within("arena", emitter.builder.store(before, top))


def _from_either(emitter: Emitter, kind: Kind, size: Callable[[], int], alignment: int) -> Value:
    """Memory from the stack or from the arena. Both ways are emitted, and constants that are settled later choose."""
    on_stack = I1(0)
    stack_size = I64(0)
    arena_size = I64(0)

    def settle(stays: bool) -> None:
        arena_size.constant = size()
        if stays:
            on_stack.constant = 1
            stack_size.constant = size()

    repeats = isinstance(kind, Object) or any(frame.is_in_loop for frame in emitter.frames)
    earlier = [value.kind for frame in emitter.frames for value in frame.live_values] if repeats else []
    keeping = _new_keeping(emitter)
    emitter.allocations.append(Allocation(kind, earlier, settle, keeping))
    emitter.effect.made.add(kind)
    room = emitter.entry.alloca(I8, stack_size)
    room.align = alignment
    return emitter.choose(
        boolean(on_stack),
        lambda: Value(kind, (room,)),
        lambda: _lasting(emitter, kind, keeping, arena_size, alignment),
    )


def new_object(emitter: Emitter, kind: Object) -> Value:
    made = _from_either(emitter, kind, lambda: kind.size, 8)
    if kind.checked:
        store(emitter.builder, made.scalar, 0, integer(I64(0)))
    return made


def set_field(emitter: Emitter, owner: Value, name: Hashable, value: Value, exactly: bool = False) -> None:
    """Assign to an object's field. Unless `exactly`, a literal makes it one of any number, as it would soon become."""
    kind = owner.kind
    builder = emitter.builder
    if kind.is_sealed:
        emitter.refuse(emitter.advice.on_changed_result)
        return
    slot = kind.slots.setdefault(name, Slot())
    if emitter.widen(slot, value.kind if exactly else general(value.kind)):
        slot.offset = kind.size  # a field that has widened moves to the end
        kind.size += _size_in_slot(emitter, slot.kind)
        if not slot.bit:
            slot.bit = 1 << len([each for each in kind.slots.values() if each.bit])
    _put(emitter, owner, owner.scalar, slot.offset, slot, value)
    if kind.checked:
        if slot.bit >= 2**63:
            raise Obstacle("an object has more than 63 attributes; keep them in a list or a dict")
        assigned = load(builder, owner.scalar, 0, INT).scalar
        store(builder, owner.scalar, 0, integer(builder.or_(assigned, I64(slot.bit))))


def _expires(emitter: Emitter, kind: Kind | None) -> bool:
    return kind is not None and holds_any(kind, emitter.unit.host.expiring_classes)


def _size_in_slot(emitter: Emitter, kind: Kind | None) -> int:
    """The bytes that a value takes in a slot.

    One that may expire has a word after it for its *stamp*, which is the number of the call that put it there.
    """
    return size_of(kind) + (8 if _expires(emitter, kind) else 0)


def _this_call(emitter: Emitter) -> Any:
    return within("arena", emitter.builder.load(at(emitter.builder, emitter.arena, CALL, I64)))


def _if_kept(emitter: Emitter, owner: Value) -> Any:
    """A context whose code runs only if the owner's kind may lie in a store, which `settle_stores` decides later."""
    is_kept = I1(0)
    emitter.stamped.append((owner.kind.family, is_kept))
    return emitter.builder.if_then(is_kept)


def _get(emitter: Emitter, owner: Value, address: Any, offset: int, kind: Kind) -> Value:
    """Read a slot, or bail out if it holds a value that an earlier call stamped."""
    builder = emitter.builder
    if emitter.unit.has_store and _expires(emitter, kind):
        with _if_kept(emitter, owner):
            stamp = load(builder, address, offset + size_of(kind), INT).scalar
            is_stamped = builder.icmp_signed("!=", stamp, I64(_NO_CALL))
            with emitter.unlikely(builder.and_(is_stamped, builder.icmp_signed("!=", stamp, _this_call(emitter)))):
                emitter.fail(emitter.advice.on_expired)
    return load(builder, address, offset, kind)


def _put(emitter: Emitter, owner: Value, address: Any, offset: int, slot: Slot, value: Value) -> None:
    kind = emitter.read(slot) or value.kind
    store(emitter.builder, address, offset, convert(emitter.builder, value, kind))
    if emitter.unit.has_store and _expires(emitter, kind):
        with _if_kept(emitter, owner):
            stamp = _this_call(emitter) if _expires(emitter, value.kind) else I64(_NO_CALL)
            store(emitter.builder, address, offset + size_of(kind), integer(stamp))
    emitter.effect.changed.add(owner.kind)
    if has_addresses(value.kind):
        emitter.stored.add((owner.kind, value.kind))


def get_field(emitter: Emitter, owner: Value, name: Hashable, otherwise: Callable[[], Value]) -> Value:
    """Read an object's field. `otherwise` stands in for one that has no value."""
    slot = owner.kind.slots.setdefault(name, Slot())
    builder = emitter.builder
    kind = emitter.read(slot)
    if kind is None:
        return otherwise()
    if owner.kind.is_sealed:
        kind = sealed(kind)
    if not owner.kind.checked:
        return _get(emitter, owner, owner.scalar, slot.offset, kind)
    assigned = builder.and_(load(builder, owner.scalar, 0, INT).scalar, I64(slot.bit % 2**63))
    has_value = boolean(builder.icmp_signed("!=", assigned, I64(0)))
    return emitter.choose(has_value, lambda: _get(emitter, owner, owner.scalar, slot.offset, kind), otherwise)


def _element_size(emitter: Emitter, kind: Pointer) -> int:
    if isinstance(kind.element, np.dtype):
        return kind.element.itemsize
    if isinstance(kind.element, Slot):
        return _size_in_slot(emitter, emitter.read(kind.element))
    return size_of(kind.element)


def new_elements(emitter: Emitter, kind: Pointer, count: Value) -> Value:
    """Room for a row of elements. Only a small array of a fixed size can go on the stack."""
    builder = emitter.builder
    size = _element_size(emitter, kind)
    is_array = isinstance(kind.element, np.dtype)
    if is_array and count.is_static and 0 <= count.constant * size <= _MOST_ON_STACK:
        return _from_either(emitter, kind, lambda: (count.constant * size + 7) // 8 * 8, _CACHE_LINE)
    if not (count.is_static and 0 <= count.constant <= _MOST_ELEMENTS):
        with emitter.unlikely(builder.icmp_unsigned(">", count.scalar, I64(_MOST_ELEMENTS))):
            emitter.fail("a size is negative or huge")
    keeping = _new_keeping(emitter)
    emitter.allocations.append(Allocation(kind, [kind], lambda stays: None, keeping))
    emitter.effect.made.add(kind)
    total = builder.mul(count.scalar, I64(size))
    if size % 8:  # the host may read such arrays in vectors, which should not span two cache lines
        whole_words = builder.and_(builder.add(total, I64(7)), I64(-8))
        return _lasting(emitter, kind, keeping, whole_words, _CACHE_LINE)
    return _lasting(emitter, kind, keeping, total)


def moved(emitter: Emitter, pointer: Value, index: Any) -> Value:
    """The address of a row, moved on by so many elements."""
    offset = emitter.builder.mul(index, I64(_element_size(emitter, pointer.kind)), flags=["nsw"])
    return Value(pointer.kind, (emitter.builder.gep(pointer.scalar, [offset]),))


def _cell_of(emitter: Emitter, pointer: Value, index: Any) -> Any:
    """A pointer to one of an array's numbers, at the width that it has in memory."""
    dtype = pointer.kind.element
    part = NUMBERS[dtype.type] if dtype.kind == "f" else ir.IntType(8 * dtype.itemsize)
    return emitter.builder.gep(emitter.builder.bitcast(pointer.scalar, part.as_pointer()), [index], inbounds=True)


def get_element(emitter: Emitter, pointer: Value, index: Any) -> Value:
    element = pointer.kind.element
    builder = emitter.builder
    if isinstance(element, np.dtype):
        cell = within("heap", builder.load(_cell_of(emitter, pointer, index)))
        if element.kind == "b":
            cell = builder.icmp_unsigned("!=", cell, I8(0))
        elif element.kind == "i":
            cell = builder.sext(cell, I64)
        elif element.kind == "u":
            cell = builder.zext(cell, I64)
        return Value(Number(element.type), (cell,))
    kind = emitter.read(element) if isinstance(element, Slot) else element
    if kind is None:
        emitter.dead_end()
    if pointer.kind.is_sealed:
        kind = sealed(kind)
    return _get(emitter, pointer, moved(emitter, pointer, index).scalar, 0, kind)


def set_element(emitter: Emitter, pointer: Value, index: Any, value: Value) -> None:
    element = pointer.kind.element
    builder = emitter.builder
    if not pointer.kind.writable and emitter.role is not Role.HOST:
        raise Obstacle(emitter.advice.on_lasting_change)
    if pointer.kind.is_sealed:
        raise Obstacle(emitter.advice.on_changed_result)
    if isinstance(element, Slot):
        emitter.widen(element, general(value.kind))
        _put(emitter, pointer, moved(emitter, pointer, index).scalar, 0, element, value)
        return
    number = emitter.apply(element.type, value)
    emitter.effect.changed.add(pointer.kind)
    if number.kind.cls is not element.type:
        return  # an obstacle, which has been noted
    cell = _cell_of(emitter, pointer, index)
    part = number.scalar
    if element.kind == "b":
        part = builder.zext(part, cell.type.pointee)
    elif element.kind != "f":
        part = builder.trunc(part, cell.type.pointee)
    within("heap", builder.store(part, cell))
