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
from numba.extending import models, register_model

from impar_sim.native.jit import F, define, is_whole
from impar_sim.native.memory import I32, I64, pointer

LANES = 64
Lanes = Any


class _LanesType(types.Type):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.vector = ir.VectorType(ir.IntType(bits), LANES)
        super().__init__(f"Lanes{bits}")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, kind.vector)


_BYTES, _WIDE, _LONG = _LanesType(8), _LanesType(32), _LanesType(64)


def _common(*kinds: Any) -> _LanesType:
    return max((kind for kind in kinds if isinstance(kind, _LanesType)), key=lambda kind: kind.bits, default=_BYTES)


def _as(builder: Any, value: Any, kind: _LanesType) -> Any:
    """Widen lanes, or copy a scalar into every lane."""
    if isinstance(value.type, ir.VectorType):
        return value if value.type == kind.vector else builder.sext(value, kind.vector)
    first = builder.insert_element(kind.vector(ir.Undefined), builder.trunc(value, kind.vector.element), I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(I32, LANES)(None))


def _operation(arity: int, emit: Callable[..., Any], returns: Any = None, key: Any = None) -> Any:
    """Define `emit(builder, kind, *values)`, where `kind` is the widest of the arguments."""

    def name(*args: Any) -> Any:
        raise TypeError("lanes exist in compiled code only")

    def result(*args: Any) -> Any:
        lanes = [isinstance(arg, _LanesType) for arg in args]
        if all(map(operator.or_, lanes, map(is_whole, args))) and (key is None or any(lanes)):
            return (returns or _common(*args))(*(types.int64 if is_whole(arg) else arg for arg in args))
        return None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = emit(builder, _common(*signature.args), *args)
        return context.get_dummy_value() if returns == types.none else value

    if key is None:
        define(name, arity, result, lower)
    else:
        for accepts in [(_LanesType, _LanesType), (_LanesType, types.Integer), (types.Integer, _LanesType)]:
            define(key, arity, result, lower, *accepts)
    return name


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
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(I64, [_LONG.vector]), name)
    return builder.call(function, [values])


def _loader(kind: _LanesType) -> Any:
    return _operation(2, lambda b, _, base, offset: b.load(pointer(b, base, offset, kind.vector), align=1), kind)


def _storer(kind: _LanesType) -> Any:
    def emit(builder: Any, _: Any, base: Any, offset: Any, value: Any) -> None:
        builder.store(_as(builder, value, kind), pointer(builder, base, offset, kind.vector), align=1)

    return _operation(3, emit, types.none)


load, load_wide = _loader(_BYTES), _loader(_WIDE)  # (table, row)
store, store_wide = _storer(_BYTES), _storer(_WIDE)  # (table, row, lanes or scalar)
everywhere = _operation(1, lambda b, _, x: _as(b, x, _BYTES), _BYTES)
widen = _operation(1, lambda b, _, x: _as(b, x, _WIDE), _WIDE)
times = _binary(lambda b, x, y: b.mul(x, y))
true_lanes = _operation(1, lambda b, _, mask: b.bitcast(_true(b, mask), I64), types.int64)  # as a set of bits
mask_of = _operation(1, lambda b, _, bits: b.sext(b.bitcast(bits, ir.VectorType(ir.IntType(1), LANES)), _BYTES.vector))
ones = _operation(1, lambda b, _, mask: b.zext(_true(b, mask), _BYTES.vector), _BYTES)  # 1 where true, for counting
total = _operation(1, lambda b, _, x: _sum(b, _as(b, x, _LONG)), types.int64)
dot = _operation(2, lambda b, _, x, y: _sum(b, b.mul(_as(b, x, _LONG), _as(b, y, _LONG))), types.int64)
