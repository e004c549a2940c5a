"""A Numba type for one number in each of 64 games, held in vector registers.

The rules are written on it as they would be on NumPy arrays: a comparison gives a mask, and `where` takes the place
of `if`. Lanes hold signed bytes until `widen` makes them 32 bits. LLVM maps them to whatever vector instructions the
processor has. Lanes exist in compiled code only, but `where`, `minimum` and `maximum` also take plain numbers, there
and in Python, so one statement of a rule can serve 64 games or one.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from impar_sim.native.jit import F, RegisterType, define, is_whole
from impar_sim.native.memory import I32, I64, pointer

LANES = 64
Lanes = Any


class _LanesType(RegisterType):
    def __init__(self, bits: int) -> None:
        super().__init__(f"Lanes{bits}", ir.VectorType(ir.IntType(bits), LANES))
        self.bits = bits


_BYTES = _LanesType(8)
_WIDE = _LanesType(32)
_LONG = _LanesType(64)


def _common(*kinds: Any) -> _LanesType:
    """The widest of those among some Numba types that are lanes."""
    return max((kind for kind in kinds if isinstance(kind, _LanesType)), key=lambda kind: kind.bits, default=_BYTES)


def _as(builder: Any, value: Any, kind: _LanesType) -> Any:
    """Widen lanes, or copy a scalar into every lane."""
    if isinstance(value.type, ir.VectorType):
        return value if value.type == kind.llvm else builder.sext(value, kind.llvm)
    first = builder.insert_element(kind.llvm(ir.Undefined), builder.trunc(value, kind.llvm.element), I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(I32, LANES)(None))


def _operation(arity: int, emit: Callable[..., Any], returns: Any = None, key: Any = None) -> Any:
    """A new function, or a meaning for the operator `key`, as `emit(builder, kind, *values)`.

    `kind` is the widest of the arguments' types, which is also the result's unless `returns` is given.
    """

    def function(*args: Any) -> Any:
        raise TypeError("lanes exist in compiled code only")

    def result(*args: Any) -> Any:
        if not all(isinstance(arg, _LanesType) or is_whole(arg) for arg in args):
            return None
        if key is not None and all(map(is_whole, args)):  # an operator of plain numbers keeps Numba's own meaning
            return None
        taken = [types.int64 if is_whole(arg) else arg for arg in args]
        return (returns or _common(*args))(*taken)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = emit(builder, _common(*signature.args), *args)
        return context.get_dummy_value() if returns == types.none else value

    if key is None:
        define(function, arity, result, lower)
    else:
        for accepts in [(_LanesType, _LanesType), (_LanesType, types.Integer), (types.Integer, _LanesType)]:
            define(key, arity, result, lower, *accepts)
    return function


def _also_for_numbers(emit: Callable[..., Any]) -> Callable[[F], F]:
    """Define `emit(builder, *values)` for arguments that are all plain numbers, or else all made lanes."""

    def result(*args: Any) -> Any:
        kinds = [types.int64 if is_whole(arg) else arg for arg in args]
        if all(kind == types.int64 for kind in kinds):
            return types.int64(*kinds)
        return _common(*args)(*kinds)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if signature.return_type != types.int64:
            args = [_as(builder, arg, signature.return_type) for arg in args]
        return emit(builder, *args)

    def register(function: F) -> F:
        define(function, function.__code__.co_argcount, result, lower)
        return function

    return register


def _binary(emit: Callable[..., Any], key: Any = None) -> Any:
    return _operation(2, lambda b, kind, x, y: emit(b, _as(b, x, kind), _as(b, y, kind)), key=key)


for _name, _instruction in {"add": "add", "sub": "sub", "and": "and_", "or": "or_", "lshift": "shl"}.items():
    for _key in (f"__{_name}__", f"__i{_name}__"):
        _binary(lambda b, x, y, op=_instruction: getattr(b, op)(x, y), getattr(operator, _key))
for _name, _symbol in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _binary(lambda b, x, y, op=_symbol: b.sext(b.icmp_signed(op, x, y), x.type), getattr(operator, _name))


def _true(builder: Any, mask: Any) -> Any:
    return builder.icmp_signed("!=", mask, mask.type(None))


@_also_for_numbers(lambda b, mask, yes, no: b.select(_true(b, mask), yes, no))
def where(mask: Lanes, yes: Lanes, no: Lanes) -> Lanes:
    return yes if mask else no


@_also_for_numbers(lambda b, x, y: b.select(b.icmp_signed("<", x, y), x, y))
def minimum(one: Lanes, other: Lanes) -> Lanes:
    return min(one, other)


@_also_for_numbers(lambda b, x, y: b.select(b.icmp_signed(">", x, y), x, y))
def maximum(one: Lanes, other: Lanes) -> Lanes:
    return max(one, other)


def _sum(builder: Any, values: Any) -> Any:
    name = f"llvm.vector.reduce.add.v{LANES}i64"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(I64, [_LONG.llvm]), name)
    return builder.call(function, [values])


def _loader(kind: _LanesType) -> Any:
    return _operation(2, lambda b, _, base, offset: b.load(pointer(b, base, offset, kind.llvm), align=1), kind)


def _storer(kind: _LanesType) -> Any:
    def emit(builder: Any, _: Any, base: Any, offset: Any, value: Any) -> None:
        builder.store(_as(builder, value, kind), pointer(builder, base, offset, kind.llvm), align=1)

    return _operation(3, emit, types.none)


def _emit_mask_of(builder: Any, _: Any, bits: Any) -> Any:
    return builder.sext(builder.bitcast(bits, ir.VectorType(ir.IntType(1), LANES)), _BYTES.llvm)


# load(table, row)
load = _loader(_BYTES)
load_wide = _loader(_WIDE)
# store(table, row, lanes or a number)
store = _storer(_BYTES)
store_wide = _storer(_WIDE)
# everywhere(number): that number in every lane
everywhere = _operation(1, lambda b, _, x: _as(b, x, _BYTES), _BYTES)
# widen(lanes): the same numbers in 32 bits
widen = _operation(1, lambda b, _, x: _as(b, x, _WIDE), _WIDE)
# times(one, other): the product in each lane
times = _binary(lambda b, x, y: b.mul(x, y))
# true_lanes(mask): the lanes where it is true, as a set of bits
true_lanes = _operation(1, lambda b, _, mask: b.bitcast(_true(b, mask), I64), types.int64)
# mask_of(bits): the mask that is true in a set of lanes
mask_of = _operation(1, _emit_mask_of)
# ones(mask): 1 where it is true and 0 elsewhere, for counting
ones = _operation(1, lambda b, _, mask: b.zext(_true(b, mask), _BYTES.llvm), _BYTES)
# total(lanes) and dot(one, other): the sum over all the lanes, of the numbers or of their products
total = _operation(1, lambda b, _, x: _sum(b, _as(b, x, _LONG)), types.int64)
dot = _operation(2, lambda b, _, x, y: _sum(b, b.mul(_as(b, x, _LONG), _as(b, y, _LONG))), types.int64)
