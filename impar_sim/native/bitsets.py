"""Sets of up to 128 small numbers, combined with `&`, `|` and `~`. In plain Python they are integers.

Unless a program is linked with the flag LARGE_SETS, only the first 64 members count, and a set costs one register.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir

from impar_sim.native.bits import signed
from impar_sim.native.jit import F, primitive
from impar_sim.native.memory import I64, Block, pointer
from impar_sim.native.signatures import RegisterType
from impar_sim.native.symbols import emit_flag

LARGE_SETS = "large sets"
Bits = int
_I128 = ir.IntType(128)
_FALSE = ir.IntType(1)(0)
BITS = RegisterType(_I128)


def _fitted(builder: Any, value: Any, kind: Any) -> Any:
    """An integer, extended or cut to the width of an LLVM type."""
    return builder.zext(value, kind) if value.type.width < kind.width else builder.trunc(value, kind)


def _operation(returns: Any, takes: list[Any], emit: Callable[..., Any]) -> Callable[[F], F]:
    """Define a function as `emit(builder, *values)`. That is emitted at both widths, and the linker keeps one."""
    kind = {bool: _FALSE.type, int: I64, BITS: _I128}[returns]

    def at_either_width(builder: Any, *values: Any) -> Any:
        wide = emit(builder, *(_fitted(builder, each, _I128) for each in values))
        narrow = emit(builder, *(_fitted(builder, each, I64) for each in values))
        is_large = emit_flag(builder, LARGE_SETS)
        return builder.select(is_large, _fitted(builder, wide, kind), _fitted(builder, narrow, kind))

    return primitive(at_either_width, returns, takes)


for _key in (operator.and_, operator.iand):
    _operation(BITS, [BITS, BITS], lambda b, x, y: b.and_(x, y))(_key)
for _key in (operator.or_, operator.ior):
    _operation(BITS, [BITS, BITS], lambda b, x, y: b.or_(x, y))(_key)
_operation(BITS, [BITS], lambda b, x: b.not_(x))(operator.invert)
_operation(bool, [BITS, BITS], lambda b, x, y: b.icmp_unsigned("==", x, y))(operator.eq)


@_operation(BITS, [int, int], lambda b, bits, start: b.shl(bits, start))
def placed(bits: int, start: int) -> Bits:
    """The members of a small set, each raised by `start`, which is under the program's width."""
    return bits << start


@_operation(int, [BITS, int], lambda b, bits, start: b.lshr(bits, start))
def part(bits: Bits, start: int) -> int:
    """The members from `start` on, each lowered by it. Mask the result: compiled code keeps 64 of them."""
    return bits >> start


@_operation(int, [BITS], lambda b, bits: b.ctpop(bits))
def size(bits: Bits) -> int:
    return bits.bit_count()


@_operation(bool, [BITS], lambda b, bits: b.icmp_unsigned("!=", bits, bits.type(0)))
def any_in(bits: Bits) -> bool:
    return bits != 0


@_operation(int, [BITS], lambda b, bits: b.cttz(bits, _FALSE))
def first(bits: Bits) -> int:
    return (bits & -bits).bit_length() - 1


@_operation(BITS, [BITS], lambda b, bits: b.and_(bits, b.sub(bits, bits.type(1))))
def without_first(bits: Bits) -> Bits:
    return bits & (bits - 1)


@_operation(BITS, [BITS, BITS], lambda b, bits, wanted: b.and_(bits, b.or_(wanted, b.neg(wanted))))
def from_first_of(bits: Bits, wanted: Bits) -> Bits:
    """The set without any member that comes before all of `wanted`."""
    return bits & (wanted | -wanted)


def _emit_load(builder: Any, base: Any, offset: Any) -> Any:
    wide = builder.load(pointer(builder, base, offset, _I128), align=8)
    narrow = builder.load(pointer(builder, base, offset, I64), align=8)
    return builder.select(emit_flag(builder, LARGE_SETS), wide, builder.zext(narrow, _I128))


@primitive(_emit_load, BITS)
def bits_at(base: Block, offset: int) -> Bits:
    """The set that two words hold."""
    low = offset >> 3
    return (base.words[low] % 2**64) | (base.words[low + 1] << 64)


def _emit_store(builder: Any, base: Any, offset: Any, bits: Any) -> None:
    with builder.if_else(emit_flag(builder, LARGE_SETS)) as branches:
        for branch, kind in zip(branches, (_I128, I64), strict=True):
            with branch:
                builder.store(_fitted(builder, bits, kind), pointer(builder, base, offset, kind), align=8)


@primitive(_emit_store, None, [int, int, BITS])
def set_bits(base: Block, offset: int, bits: Bits) -> None:
    low = offset >> 3
    base.words[low] = signed(bits)
    base.words[low + 1] = bits >> 64
