"""Sets of small numbers, kept as the bits of one integer."""

from llvmlite import ir

from impar_sim.native.jit import inlined, primitive
from impar_sim.native.memory import I64

_DEFINED_AT_ZERO = ir.IntType(1)(0)  # tells LLVM that a count of zeros must be right for 0 too


def signed(number: int) -> int:
    """The low 64 bits of a Python integer, as compiled code would read them."""
    return (number + 2**63) % 2**64 - 2**63


@primitive(lambda b, bits: b.ctpop(bits))
def bit_count(bits: int) -> int:
    return (int(bits) % 2**64).bit_count()


@primitive(lambda b, bits: b.cttz(bits, _DEFINED_AT_ZERO))
def lowest_bit(bits: int) -> int:
    """The lowest member, or 64 for the empty set."""
    return int(bits & -bits).bit_length() - 1 if bits else 64


@primitive(lambda b, bits: b.sub(I64(63), b.ctlz(bits, _DEFINED_AT_ZERO)))
def highest_bit(bits: int) -> int:
    """The highest member, or -1 for the empty set."""
    return (int(bits) % 2**64).bit_length() - 1


@primitive(lambda b, bits: b.and_(bits, b.sub(bits, I64(1))))
def without_lowest(bits: int) -> int:
    return bits & (bits - 1) & (2**64 - 1)


@inlined
def first_bits(count: int) -> int:
    """The set of 0 to count - 1, for a count up to 64."""
    return -1 if count >= 64 else (1 << count) - 1


@primitive(lambda b, number, count: b.icmp_unsigned("<", number, count), bool)
def is_under(number: int, count: int) -> bool:
    """0 <= number < count in one comparison, for a count that is not negative."""
    return 0 <= number < count
