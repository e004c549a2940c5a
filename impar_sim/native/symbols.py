"""Values that compiled code knows by name, and that are filled in when a program is linked or loaded."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir

from impar_sim.native.arrays import aligned
from impar_sim.native.jit import primitive
from impar_sim.native.memory import F64, I8, I64

# How the names of the three sorts of symbol begin.
FLAG = "impar.flag."
DEMAND = "impar.demand."
_TABLE = "impar.table."


def _declared(module: Any, name: str, kind: Any) -> Any:
    if name not in module.globals:
        ir.GlobalVariable(module, kind, name).global_constant = True
    return module.globals[name]


def emit_flag(builder: Any, name: str) -> Any:
    """Emit the bit that says whether a link-time flag is on."""
    return builder.trunc(builder.load(_declared(builder.module, FLAG + name, I64)), ir.IntType(1))


def link_flag(name: str) -> Callable[[], bool]:
    """A link-time flag: a constant that the linker sets, so that code which a program does not need costs nothing.

    Code must be right whenever the flag is on, as it always is in plain Python.
    """
    return primitive(lambda builder: emit_flag(builder, name), bool)(lambda: True)


def emit_demand(builder: Any, name: str) -> None:
    mark = _declared(builder.module, DEMAND + name, I64)
    mark.initializer = I64(1)
    mark.linkage = "weak_odr"


def demand(name: str) -> Callable[[], None]:
    """A call that does nothing but turn on the link-time flag of this name, in any program that contains it."""
    return primitive(lambda builder: emit_demand(builder, name), None)(lambda: None)


def share_table(name: str, values: np.ndarray) -> np.ndarray:
    """Let compiled code find an array by name. Keep the copy that is returned."""
    shared = aligned(values)
    binding.add_symbol(_TABLE + name, shared.ctypes.data)
    return shared


def emit_cell(builder: Any, name: str, cell: Any, length: int, index: Any) -> Any:
    table = _declared(builder.module, _TABLE + name, ir.ArrayType(cell, length))
    return builder.gep(table, [I64(0), index], inbounds=True)


def lookup(name: str, values: np.ndarray) -> Callable[[int], Any]:
    """A function that indexes a table of bytes or floats, unchecked. No program holds a copy of it."""
    values = share_table(name, values).ravel()
    real = values.dtype == np.float64

    def emit(builder: Any, index: Any) -> Any:
        value = builder.load(emit_cell(builder, name, F64 if real else I8, len(values), index))
        return value if real else builder.zext(value, I64)

    return primitive(emit, float if real else int)(lambda index: values.item(index))


def word_table(name: str, length: int) -> tuple[np.ndarray, Callable[[int], int]]:
    """A table that Python fills in before compiled code needs it, and a function that indexes it, unchecked."""
    words = share_table(name, np.zeros(length, np.int64))

    def emit(builder: Any, index: Any) -> Any:
        return builder.load(emit_cell(builder, name, I64, length, index))

    return words, primitive(emit)(lambda index: words.item(index))


def row_lookup(name: str, rows: np.ndarray, kind: Any) -> Callable[[int], Any]:
    """A function that reads a row of a table as a vector of float64, unchecked."""
    rows = share_table(name, rows.astype(float))

    def emit(builder: Any, row: Any) -> Any:
        return builder.load(emit_cell(builder, name, kind.llvm, len(rows), row), align=64)

    return primitive(emit, kind)(lambda row: rows[row].copy())
