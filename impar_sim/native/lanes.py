"""A type for one number in each of 64 games, held in vector registers.

The rules are written on it as they would be on NumPy arrays: a comparison gives a mask, and `where` takes the place
of `if`. Lanes hold signed bytes until `widen` makes them 32 bits. LLVM maps them to whatever vector instructions the
processor has. Lanes exist in compiled code only, but `where`, `minimum` and `maximum` also take plain numbers, there
and in Python, so one statement of a rule can serve 64 games or one.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from llvmlite import ir

from impar_sim.native.jit import F, define
from impar_sim.native.memory import I32, I64, declared_function, pointer
from impar_sim.native.signatures import RegisterType, Signature, is_whole

LANES = 64
Lanes = Any
_BYTES = RegisterType(ir.VectorType(ir.IntType(8), LANES))
_WIDE = RegisterType(ir.VectorType(I32, LANES))
_LONG = RegisterType(ir.VectorType(I64, LANES))
_NARROWEST_FIRST = (_BYTES, _WIDE, _LONG)


def _widest(kinds: Iterable[Any]) -> RegisterType | None:
    """The widest of those among some types that are lanes, if any are."""
    lanes = [kind for kind in kinds if kind in _NARROWEST_FIRST]
    return max(lanes, key=_NARROWEST_FIRST.index, default=None)


def _widest_of_values(values: Iterable[Any]) -> RegisterType | None:
    return _widest(RegisterType(value.type) for value in values)


def _signature(returns: Any, given: Sequence[Any]) -> Signature | None:
    """The signature for arguments that are all lanes or whole numbers."""
    takes = [int if is_whole(kind) else kind for kind in given]
    return Signature(returns, takes) if all(kind in (int, *_NARROWEST_FIRST) for kind in takes) else None


def _as(builder: Any, value: Any, kind: RegisterType) -> Any:
    """Widen lanes, or copy a scalar into every lane."""
    if isinstance(value.type, ir.VectorType):
        return value if value.type == kind.llvm else builder.sext(value, kind.llvm)
    first = builder.insert_element(kind.llvm(ir.Undefined), builder.trunc(value, kind.llvm.element), I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(I32, LANES)(None))


def _new_function() -> Callable[..., Any]:
    def function(*args: Any) -> Any:
        raise TypeError("lanes exist in compiled code only")

    return function


def _operation(arity: int, emit: Callable[..., Any], returns: Any) -> Any:
    """A new function of lanes and whole numbers, as `emit(builder, *values)`."""
    function = _new_function()
    define(function, arity, lambda *given: _signature(returns, given), emit)
    return function


def _elementwise(emit: Callable[..., Any], arity: int | None = None) -> Callable[[F], F]:
    """Define `emit(builder, *values)` for arguments that are all plain numbers, or else all made the widest lanes."""

    def at_one_width(builder: Any, *values: Any) -> Any:
        kind = _widest_of_values(values)
        return emit(builder, *(_as(builder, each, kind) if kind else each for each in values))

    def register(function: F) -> F:
        count = arity or function.__code__.co_argcount
        define(function, count, lambda *given: _signature(_widest(given) or int, given), at_one_width)
        return function

    return register


def _binary(emit: Callable[..., Any], function: Callable[..., Any]) -> Any:
    return _elementwise(emit, 2)(function)


for _name, _instruction in {"add": "add", "sub": "sub", "and": "and_", "or": "or_", "lshift": "shl"}.items():
    for _key in (f"__{_name}__", f"__i{_name}__"):
        _binary(lambda b, x, y, op=_instruction: getattr(b, op)(x, y), getattr(operator, _key))
for _name, _symbol in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
    _binary(lambda b, x, y, op=_symbol: b.sext(b.icmp_signed(op, x, y), x.type), getattr(operator, _name))


def _true(builder: Any, mask: Any) -> Any:
    return builder.icmp_signed("!=", mask, mask.type(None))


def _emit_where(builder: Any, mask: Any, yes: Any, no: Any) -> Any:
    # Asked whether a mask is true, LLVM turns `x & 1` into a vector of bits, which AVX2 then builds a lane at a time.
    return builder.select(builder.icmp_signed("==", mask, mask.type(None)), no, yes)


@_elementwise(_emit_where)
def where(mask: Lanes, yes: Lanes, no: Lanes) -> Lanes:
    return yes if mask else no


@_elementwise(lambda b, x, y: b.select(b.icmp_signed("<", x, y), x, y))
def minimum(one: Lanes, other: Lanes) -> Lanes:
    return min(one, other)


@_elementwise(lambda b, x, y: b.select(b.icmp_signed(">", x, y), x, y))
def maximum(one: Lanes, other: Lanes) -> Lanes:
    return max(one, other)


def _sum(builder: Any, values: Any) -> Any:
    name = f"llvm.vector.reduce.add.v{LANES}i64"
    function = declared_function(builder.module, name, I64, _LONG.llvm)
    return builder.call(function, [values])


def _loader(kind: RegisterType) -> Any:
    return _operation(2, lambda b, base, offset: b.load(pointer(b, base, offset, kind.llvm), align=1), kind)


def _storer(kind: RegisterType) -> Any:
    def emit(builder: Any, base: Any, offset: Any, value: Any) -> None:
        builder.store(_as(builder, value, kind), pointer(builder, base, offset, kind.llvm), align=1)

    return _operation(3, emit, None)


def _emit_mask_of(builder: Any, bits: Any) -> Any:
    return builder.sext(builder.bitcast(bits, ir.VectorType(ir.IntType(1), LANES)), _BYTES.llvm)


# load(table, row)
load = _loader(_BYTES)
load_wide = _loader(_WIDE)
# store(table, row, lanes or a number)
store = _storer(_BYTES)
store_wide = _storer(_WIDE)
# everywhere(number): that number in every lane
everywhere = _operation(1, lambda b, x: _as(b, x, _BYTES), _BYTES)
# widen(lanes): the same numbers in 32 bits
widen = _operation(1, lambda b, x: _as(b, x, _WIDE), _WIDE)
# times(one, other): the product in each lane
times = _binary(lambda b, x, y: b.mul(x, y), _new_function())
# true_lanes(mask): the lanes where it is true, as a set of bits
true_lanes = _operation(1, lambda b, mask: b.bitcast(_true(b, mask), I64), int)
# mask_of(bits): the mask that is true in a set of lanes
mask_of = _operation(1, _emit_mask_of, _BYTES)
# ones(mask): 1 where it is true and 0 elsewhere, for counting
ones = _operation(1, lambda b, mask: b.zext(_true(b, mask), _BYTES.llvm), _BYTES)
# total(lanes) and dot(one, other): the sum over all the lanes, of the numbers or of their products
total = _operation(1, lambda b, x: _sum(b, _as(b, x, _LONG)), int)
dot = _operation(2, lambda b, x, y: _sum(b, b.mul(_as(b, x, _LONG), _as(b, y, _LONG))), int)
