"""A few words of memory that any compiled code can find by name, so that it holds no address and can be cached."""

import ctypes
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from impar_sim.native.jit import primitive
from impar_sim.native.memory import I64

_NAME = "impar_sim_mailbox"
WORDS = (ctypes.c_int64 * 2)()
llvm.add_symbol(_NAME, ctypes.addressof(WORDS))


def _emit_address(builder: Any) -> Any:
    words = builder.module.globals.get(_NAME) or ir.GlobalVariable(builder.module, ir.ArrayType(I64, len(WORDS)), _NAME)
    return builder.ptrtoint(words, I64)


@primitive(_emit_address)
def mailbox() -> int:
    """The address of WORDS."""
    return ctypes.addressof(WORDS)
