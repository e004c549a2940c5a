"""Passing a kernel more than its three integers.

A *request* is a NamedTuple of numbers and arrays. Python lays it out in memory with `Packed`, and the kernel gets it
back, field names and all, from `reader`. A number takes one word. An array takes one for its address and one for each
side, and is shared, so a kernel answers by writing into it.
"""

import functools
import itertools
import typing
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, NamedTuple, TypeVar

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils

from impar_sim.native.arrays import emit_array_at
from impar_sim.native.jit import define
from impar_sim.native.memory import I64, pointer
from impar_sim.native.value_classes import ValueClass, kind_of

T = TypeVar("T")
_NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64}


class ArrayKind(NamedTuple):
    """The dtype and the number of dimensions of a C-ordered array."""

    dtype: np.dtype
    dimensions: int


Floats = Annotated[np.ndarray, ArrayKind(np.dtype(np.float32), 1)]
FloatRows = Annotated[np.ndarray, ArrayKind(np.dtype(np.float32), 2)]
Shorts = Annotated[np.ndarray, ArrayKind(np.dtype(np.int16), 1)]
ShortRows = Annotated[np.ndarray, ArrayKind(np.dtype(np.int16), 2)]
Words = Annotated[np.ndarray, ArrayKind(np.dtype(np.int64), 1)]
WordRows = Annotated[np.ndarray, ArrayKind(np.dtype(np.int64), 2)]
BoolRows = Annotated[np.ndarray, ArrayKind(np.dtype(np.bool_), 2)]


@functools.cache
def _fields_of(cls: type) -> dict[str, Any]:
    """The kind of each field of a request class: an ArrayKind, or else its annotation."""
    hints = typing.get_type_hints(cls, include_extras=True)
    return {name: getattr(hint, "__metadata__", [hint])[0] for name, hint in hints.items()}


def _is_request(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, tuple)


def words_of(values: Iterable[Any]) -> np.ndarray:
    """Numbers and arrays, laid out. Whoever keeps the result must keep the arrays alive."""
    words: list[int] = []
    for value in values:
        if isinstance(value, np.ndarray):
            words += [value.ctypes.data, *value.shape]
        elif isinstance(value, float):
            words.append(np.float64(value).view(np.int64).item())
        else:
            words.append(int(value))
    return np.array(words, np.int64)


def _checked_values(request: Any) -> Iterable[Any]:
    for name, kind in _fields_of(type(request)).items():  # type: ignore[arg-type]
        value = getattr(request, name)
        if _is_request(kind):
            yield from _checked_values(value)
        elif not isinstance(kind, ArrayKind):
            yield kind(value)
        elif (value.dtype, value.ndim) == kind and value.flags.c_contiguous:
            yield value
        else:
            raise TypeError(f"{type(request).__name__}.{name} must be a C-ordered array of {kind}")


class Packed:
    """A request in memory. Keep it for as long as a kernel may use `address`."""

    def __init__(self, request: tuple[Any, ...]) -> None:
        self._request = request  # which keeps its arrays alive
        self._words = words_of(_checked_values(request))
        self.address: int = self._words.ctypes.data


def numba_type(kind: Any, read_only: bool = False) -> Any:
    """The Numba type for bool, int, float, an array's dtype and dimensions, a value class, or a request class."""
    if isinstance(kind, tuple):
        return types.Array(from_dtype(kind[0]), kind[1], "C", read_only)
    if _is_request(kind):
        return types.BaseTuple.from_types([numba_type(each, read_only) for each in _fields_of(kind).values()], kind)
    return kind_of(kind) if issubclass(kind, ValueClass) else _NUMBERS[kind]


def reader(cls: type[T]) -> Callable[[int], T]:
    """A function for compiled code: the request of this class at an address. Its arrays count no references."""
    return _reader_of(numba_type(cls))


def tuple_reader(kinds: Sequence[Any]) -> Callable[[int], tuple[Any, ...]]:
    """A function for compiled code: the plain tuple that `words_of` laid out at an address, with read-only arrays."""
    return _reader_of(types.Tuple([numba_type(kind, read_only=True) for kind in kinds]))


def _reader_of(result: Any) -> Any:
    def read(address: int) -> Any:
        raise TypeError("for compiled code only")

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        offset = 0

        def load(kind: Any = I64) -> Any:
            nonlocal offset
            place = pointer(builder, args[0], I64(offset), kind)
            offset += context.get_abi_sizeof(kind)
            return builder.load(place, align=8)

        def next_value(kind: Any) -> Any:
            if isinstance(kind, types.BaseTuple):
                return context.make_tuple(builder, kind, [next_value(each) for each in kind])
            if isinstance(kind, types.Array):
                return emit_array_at(context, builder, kind, load(), [load() for _ in range(kind.ndim)])
            return cgutils.as_bool_bit(builder, load()) if kind == types.boolean else load(context.get_value_type(kind))

        return next_value(result)

    define(read, 1, lambda _: result(types.int64), emit)
    return read


def packer(cls: type[T]) -> Callable[[T], int]:
    """A function that lays a value out for `reader`, in one compiled program that calls another.

    It gives an address on the caller's stack, which lasts until the caller returns. Someone must still hold the value's
    arrays, as the caller's caller does if it passed them. `cls` is a request class or a value class.
    """
    expected = numba_type(cls)

    def pack(value: T) -> int:
        raise TypeError("for compiled code only")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def parts_of(kind: Any, value: Any) -> list[Any]:
            if isinstance(kind, types.BaseTuple):
                fields = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
                return [part for field in fields for part in parts_of(*field)]
            if isinstance(kind, types.Array):
                array = context.make_array(kind)(context, builder, value)
                return [builder.ptrtoint(array.data, I64), *cgutils.unpack_tuple(builder, array.shape)]
            return [builder.zext(value, I64) if isinstance(kind, types.Boolean) else value]

        parts = parts_of(signature.args[0], args[0])
        *offsets, size = itertools.accumulate((context.get_abi_sizeof(part.type) for part in parts), initial=0)
        address = builder.ptrtoint(cgutils.alloca_once(builder, I64, size // 8), I64)
        for offset, part in zip(offsets, parts, strict=True):
            builder.store(part, pointer(builder, address, I64(offset), part.type), align=8)
        return address

    define(pack, 1, lambda given: types.int64(given) if _writable(given) == expected else None, emit)
    return pack


def _writable(kind: Any) -> Any:
    """The type with the same layout in memory, in which nothing is read-only or a literal."""
    if isinstance(kind, types.BaseNamedTuple):
        return types.BaseTuple.from_types(list(map(_writable, kind)), kind.instance_class)
    return kind.copy(readonly=False) if isinstance(kind, types.Array) else types.unliteral(kind)
