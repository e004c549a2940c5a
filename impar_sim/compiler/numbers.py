"""Arithmetic on Python's numbers and NumPy's. It gives Python's answer or bails out.

NumPy's rules of promotion are not restated here. The type of a result is found by trying the operation on samples.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir

from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.host import Role
from impar_sim.compiler.kinds import F32, FLOAT, I1, NUMBERS, Number, Obstacle, Union, members_of, tag_of
from impar_sim.compiler.library import arithmetic
from impar_sim.compiler.values import Value, boolean, float_part, static
from impar_sim.native.memory import F64, I64

COMPARISONS = {
    operator.eq: "==",
    operator.ne: "!=",
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
}
HUGE = "a whole number is too large for 64 bits or for a float"
_ON_FLOATS = {operator.add: "fadd", operator.sub: "fsub", operator.mul: "fmul", operator.truediv: "fdiv"}
_ON_WORDS = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_ON_BITS = {operator.and_: "and_", operator.or_: "or_", operator.xor: "xor"}
_PYTHONS_OWN = (bool, int, float)
_EXACT = 2**53  # a float holds every whole number up to this
_SMALLEST = -(2**63)


def c_call(builder: Any, name: str, *arguments: Any) -> Any:
    """Call a function of floats: LLVM's own if the name says so, or else the C library's, as Python calls it."""
    part = arguments[0].type
    signature = ir.FunctionType(part, [part] * len(arguments))
    if name.startswith("llvm."):
        return builder.call(builder.module.declare_intrinsic(name, [part], signature), arguments)
    if part == F32:
        name += "f"
    function = builder.module.globals.get(name) or ir.Function(builder.module, signature, name)
    for attribute in ("nobuiltin", "readnone", "nounwind"):  # LLVM's own pow gives other last digits
        function.attributes.add(attribute)
    return builder.call(function, arguments)


def outside(builder: Any, number: Any, low: float, high: float) -> Any:
    """Whether a number lies outside a range that includes its ends. NaN does."""
    if number.type == I64:
        return builder.icmp_unsigned(">", builder.sub(number, I64(int(low))), I64(int(high) - int(low)))
    below = builder.fcmp_unordered("<", number, number.type(float(low)))
    return builder.or_(below, builder.fcmp_unordered(">", number, number.type(float(high))))


def is_nonzero(builder: Any, number: Any) -> Any:
    if number.type == I1:
        return number
    compare = builder.icmp_signed if number.type == I64 else builder.fcmp_unordered
    return compare("!=", number, number.type(0))


def _is_unsigned(cls: type) -> bool:
    """Whether a class uses a word's top bit as a digit. Narrower unsigned numbers are like any other once extended."""
    return issubclass(cls, np.unsignedinteger) and np.dtype(cls).itemsize == 8


def cast(emitter: Emitter, value: Value, cls: type) -> Value:
    """Emit `cls(value)` of a number. It bails out where NumPy would wrap or complain."""
    source = value.kind.cls
    if source is cls:
        return value
    builder = emitter.builder
    number = value.scalar
    part = NUMBERS[cls]
    if part == I1:
        number = is_nonzero(builder, number)
    elif part == I64:
        number = _as_whole(emitter, number, source, cls)
    elif number.type == I1 or _is_unsigned(source):
        number = builder.uitofp(number, part)
    elif number.type == I64:
        number = builder.sitofp(number, part)
    elif number.type != part:
        number = builder.fpext(number, part) if part == F64 else builder.fptrunc(number, part)
    return Value(Number(cls), (number,))


def _as_whole(emitter: Emitter, number: Any, source: type, cls: type) -> Any:
    builder = emitter.builder
    limits = np.iinfo(np.int64 if cls is int else cls)
    if number.type == I1:
        return builder.zext(number, I64)
    if number.type in (F32, F64):
        emitter.check(outside(builder, number, max(limits.min, -(2**62)), min(limits.max, 2**62)), HUGE)
        return builder.fptosi(number, I64)
    if limits.bits < 64 or _is_unsigned(cls) != _is_unsigned(source):
        lowest = 0 if _is_unsigned(source) else max(limits.min, -(2**62))
        does_not_fit = outside(builder, number, lowest, min(limits.max, 2**63 - 1))
        emitter.check(does_not_fit, f"a number does not fit in {limits.dtype}; use int(...)")
    return number


def is_real(value: Value) -> bool:
    """Whether it is Python's own number, and if that is of several types, whether one of them is float."""
    plain = all(each.family in _PYTHONS_OWN for each in members_of(value.kind))
    return plain and (not isinstance(value.kind, Union) or value.kind.has_float)


def as_float(emitter: Emitter, value: Value, exactly: bool = False) -> Value:
    """A value that `is_real` as a float, with no branch. With `exactly`, it bails out if digits would be lost."""
    builder = emitter.builder
    kind = value.kind
    if not isinstance(kind, Union):
        if exactly and kind.cls is int and not (value.is_static and abs(value.constant) <= _EXACT):
            emitter.check(outside(builder, value.scalar, -_EXACT, _EXACT), HUGE)
        return static(float(value.constant)) if value.is_static else cast(emitter, value, float)
    if exactly and int in kind.by_family:
        is_whole = builder.icmp_signed("==", value.parts[0], tag_of(kind.by_family[int]))
        whole = value.as_member(kind.by_family[int]).scalar
        emitter.check(builder.select(is_whole, outside(builder, whole, -_EXACT, _EXACT), I1(0)), HUGE)
    return Value(FLOAT, (float_part(value),))


def binary(emitter: Emitter, function: Any, one: Value, other: Value) -> Value:
    """Emit a binary operator of two numbers. Both are first cast to one class."""
    classes = (one.kind.cls, other.kind.cls)
    is_pythons = all(cls in _PYTHONS_OWN for cls in classes)  # or else NumPy's rules hold
    try:
        result = type(function(*(cls(1) for cls in classes)))
    except TypeError:
        emitter.throw(TypeError)
    common = result
    if is_pythons and (function is operator.truediv or (function in COMPARISONS and float in classes)):
        common = float
        one = as_float(emitter, one, exactly=True)
        other = as_float(emitter, other, exactly=True)
    elif function in COMPARISONS:
        common = _class_to_compare_in(classes)
    one = cast(emitter, one, common)
    other = cast(emitter, other, common)
    emit = _of_floats if NUMBERS[common] in (F32, F64) else _of_integers
    answer = emit(emitter, function, one, other, is_pythons)
    if isinstance(answer, Value):  # the library worked it out
        return answer
    return Value(Number(result), (_wrapped(emitter.builder, answer, result),))


def _class_to_compare_in(classes: tuple[type, type]) -> type:
    if any(NUMBERS[cls] in (F32, F64) for cls in classes):
        return np.result_type(*(cls(1) for cls in classes)).type
    return np.uint64 if np.uint64 in classes else int


def _wrapped(builder: Any, number: Any, cls: type) -> Any:
    """A word, wrapped to the width of its class if that is one of NumPy's."""
    if not issubclass(cls, np.integer):
        return number
    narrow = builder.trunc(number, ir.IntType(8 * np.dtype(cls).itemsize))
    return builder.sext(narrow, I64) if issubclass(cls, np.signedinteger) else builder.zext(narrow, I64)


def _of_floats(emitter: Emitter, function: Any, one: Value, other: Value, is_pythons: bool) -> Any:
    builder = emitter.builder
    left, right = one.scalar, other.scalar
    if function in COMPARISONS:
        compare = builder.fcmp_unordered if function is operator.ne else builder.fcmp_ordered
        return compare(COMPARISONS[function], left, right)
    divides = function in (operator.floordiv, operator.mod) or (function is operator.truediv and is_pythons)
    if divides and not (other.is_static and other.constant):
        by_zero = builder.fcmp_ordered("==", right, right.type(0))
        emitter.check(by_zero, "it divides by zero", ZeroDivisionError if is_pythons else None)
    if function in _ON_FLOATS:
        return getattr(builder, _ON_FLOATS[function])(left, right)
    if function is operator.pow:
        power = c_call(builder, "pow", left, right)
        if is_pythons:
            most = float(np.finfo(float).max)
            emitter.check(outside(builder, power, -most, most), "a power is not a finite, real number")
        return power
    if left.type == F32:
        raise Obstacle("// and % of float32 cannot be compiled; use float(...)")
    divide = arithmetic.floor_quotient if function is operator.floordiv else arithmetic.remainder
    return emitter.apply(divide, Value(FLOAT, (left,)), Value(FLOAT, (right,))).scalar


def _of_integers(emitter: Emitter, function: Any, one: Value, other: Value, is_pythons: bool) -> Any:
    builder = emitter.builder
    left, right = one.scalar, other.scalar
    unsigned = _is_unsigned(one.kind.cls)
    if function in COMPARISONS:
        compare = builder.icmp_unsigned if unsigned else builder.icmp_signed
        return compare(COMPARISONS[function], left, right)
    if left.type == I1 and function in _ON_WORDS:  # NumPy's True and False add up to True
        return builder.or_(left, right) if function is operator.add else builder.and_(left, right)
    if is_pythons and function in _ON_WORDS:
        return _without_wrapping(emitter, _ON_WORDS[function], left, right)
    if instruction := _ON_WORDS.get(function) or _ON_BITS.get(function):
        return getattr(builder, instruction)(left, right)
    if function in (operator.lshift, operator.rshift):
        emitter.check(outside(builder, right, 0, 63), "a shift is not by 0 to 63")
        if function is operator.rshift:
            return builder.lshr(left, right) if unsigned else builder.ashr(left, right)
        shifted = builder.shl(left, right)
        if is_pythons:
            emitter.check(builder.icmp_signed("!=", builder.ashr(shifted, right), left), HUGE)
        return shifted
    if function is operator.pow:
        if is_pythons:
            return emitter.apply(arithmetic.power, one, other)
        return emitter.apply(arithmetic.whole_power, cast(emitter, one, int), cast(emitter, other, int)).scalar
    return _divided(emitter, function is operator.floordiv, one, other, is_pythons)


def _without_wrapping(emitter: Emitter, instruction: str, left: Any, right: Any) -> Any:
    """Add, subtract or multiply, and bail out beyond 64 bits. LLVM drops each check that it proves never fails."""
    builder = emitter.builder
    original = emitter.frames[-1].function.original
    if emitter.role is Role.HOST or getattr(original, "is_modular", False):
        return getattr(builder, instruction)(left, right)
    answer = getattr(builder, f"s{instruction}_with_overflow")(left, right)
    emitter.check(builder.extract_value(answer, 1), HUGE)
    return builder.extract_value(answer, 0)


def _divided(emitter: Emitter, floor: bool, one: Value, other: Value, is_pythons: bool) -> Any:
    """The quotient rounded down, or else the remainder, which has the divisor's sign."""
    builder = emitter.builder
    left, right = one.scalar, other.scalar
    is_positive_literal = other.is_static and other.constant > 0
    if is_pythons and is_positive_literal and other.constant.bit_count() == 1:  # a power of two
        if floor:
            return builder.ashr(left, I64(other.constant.bit_length() - 1))
        return builder.and_(left, I64(other.constant - 1))
    if not is_positive_literal:
        by_zero = builder.icmp_signed("==", right, I64(0))
        emitter.check(by_zero, "it divides by zero", ZeroDivisionError if is_pythons else None)
        emitter.check(builder.icmp_signed("==", left, I64(_SMALLEST)), HUGE)
    if _is_unsigned(one.kind.cls):
        return builder.udiv(left, right) if floor else builder.urem(left, right)
    rest = builder.srem(left, right)
    overshot = builder.and_(is_nonzero(builder, rest), builder.icmp_signed("<", builder.xor(rest, right), I64(0)))
    if floor:
        return builder.sub(builder.sdiv(left, right), builder.zext(overshot, I64))
    return builder.select(overshot, builder.add(rest, right), rest)


def unary(emitter: Emitter, function: Any, value: Value) -> Value:
    """Emit `-`, `+`, `~` or `abs` of a number."""
    builder = emitter.builder
    if value.kind.cls is bool:
        value = cast(emitter, value, int)
    cls = value.kind.cls
    try:
        function(cls(0))
    except TypeError:
        emitter.throw(TypeError)
    number = value.scalar
    if function is operator.invert:
        number = builder.not_(number)
    elif number.type in (F32, F64) and function is not operator.pos:
        number = builder.fneg(number) if function is operator.neg else c_call(builder, "llvm.fabs", number)
    elif function is operator.neg:
        number = _without_wrapping(emitter, "sub", I64(0), number) if cls is int else builder.neg(number)
    elif function is abs and number.type == I64 and not _is_unsigned(cls):
        emitter.check(builder.icmp_signed("==", number, I64(_SMALLEST)), HUGE)
        number = builder.select(builder.icmp_signed("<", number, I64(0)), builder.neg(number), number)
    return Value(Number(cls), (_wrapped(builder, number, cls),))


def truth_of(emitter: Emitter, value: Value) -> Value:
    return boolean(is_nonzero(emitter.builder, value.scalar))
