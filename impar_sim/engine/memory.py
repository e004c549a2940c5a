"""Raw reads, writes and calls. Addresses are plain integers, so compiled code counts no references."""

import ctypes
import threading
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from impar_sim.engine.jit import primitive
from impar_sim.engine.layout import FAILED

I8, I32, I64, F64 = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.DoubleType()
# Every kernel and every strategy is reached through an address of this one shape.
Entry = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)


def pointer(builder: Any, base: Any, offset: Any, kind: Any) -> Any:
    start = builder.inttoptr(base, I8.as_pointer())
    return builder.bitcast(builder.gep(start, [offset]), kind.as_pointer())


@primitive(lambda b, base, offset: b.sext(b.load(pointer(b, base, offset, I8)), I64))
def byte(base: int, offset: int) -> int:
    return ctypes.c_int8.from_address(base + offset).value


@primitive(lambda b, base, offset, value: b.store(b.trunc(value, I8), pointer(b, base, offset, I8)), types.none)
def set_byte(base: int, offset: int, value: int) -> None:
    ctypes.c_int8.from_address(base + offset).value = value


@primitive(lambda b, base, offset: b.sext(b.load(pointer(b, base, offset, I32)), I64))
def wide_cell(base: int, offset: int) -> int:
    return ctypes.c_int32.from_address(base + offset).value


@primitive(lambda b, base, offset: b.load(pointer(b, base, offset, I64)))
def word(base: int, offset: int) -> int:
    return ctypes.c_int64.from_address(base + offset).value


@primitive(lambda b, base, offset, value: b.store(value, pointer(b, base, offset, I64)), types.none)
def set_word(base: int, offset: int, value: int) -> None:
    ctypes.c_int64.from_address(base + offset).value = value


def _emit_add(builder: Any, base: Any, offset: Any, amount: Any) -> None:
    place = pointer(builder, base, offset, I64)
    builder.store(builder.add(builder.load(place), amount), place)


@primitive(_emit_add, types.none)
def add_to_word(base: int, offset: int, amount: int) -> None:
    set_word(base, offset, word(base, offset) + amount)


@primitive(lambda b, address: b.load_atomic(pointer(b, address, I64(0), I64), "monotonic", 8))
def flag(address: int) -> int:
    """A word that another thread may set, so it is read anew each time."""
    return word(address, 0)


@primitive(lambda b, address, *args: b.call(b.inttoptr(address, ir.FunctionType(I64, [I64] * 3).as_pointer()), args))
def call(address: int, first: int, second: int, third: int) -> int:
    """Call an Entry. From Python this releases the GIL."""
    return int(Entry(address)(first, second, third))


class Callback:
    """A Python function as an Entry. An exception cannot cross the engine, so it is kept for `caught`."""

    _errors = threading.local()

    def __init__(self, function: Callable[[int, int, int], int]) -> None:
        def guarded(first: int, second: int, third: int) -> int:
            try:
                return function(first, second, third)
            except BaseException as error:
                vars(self._errors).setdefault("first", error)
                return FAILED

        self._entry = Entry(guarded)
        self.address = ctypes.cast(self._entry, ctypes.c_void_p).value or 0

    @classmethod
    def caught(cls) -> BaseException | None:
        """Take the first exception that a callback on this thread has raised."""
        return vars(cls._errors).pop("first", None)
