"""What the linker assumes of Numba's generated code, in one place.

- A function returns a status, 0 if all went well. It leaves its result in one slot, or in another the address of an
  exception's record. That record starts with the address and the length of a pickled (class, arguments, place).
- An allocation starts with its reference count, which is one word. NRT_MemInfo_call_dtor frees it.

None of this is Numba's public interface. `check` refuses a Numba that declares it otherwise, before any code runs, and
tests/native/test_abi.py tests how it behaves.
"""

from typing import Any

import numba
from numba.core import callconv
from numba.core.runtime import nrtdynmod

from impar_sim.errors import RunError

# A program's entry point. It returns the function's result, or the negated address of its exception.
ENTRY = """
declare i32 @"{name}"(ptr, ptr, i64, i64, i64)
define i64 @entry(i64 %a, i64 %b, i64 %c) {{
  %result = alloca i64
  %raised = alloca i64
  store i64 1, ptr %raised
  %status = call i32 @"{name}"(ptr %result, ptr %raised, i64 %a, i64 %b, i64 %c)
  %fine = icmp eq i32 %status, 0
  %value = load i64, ptr %result
  %exception = load i64, ptr %raised
  %negated = sub i64 0, %exception
  %answer = select i1 %fine, i64 %value, i64 %negated
  ret i64 %answer
}}
"""
# What a program allocates stays on its thread, so the counts of references need not be atomic, and can be optimised.
REFERENCE_COUNTING = """
declare void @NRT_MemInfo_call_dtor(ptr)
define void @NRT_incref(ptr %count) alwaysinline {
  %none = icmp eq ptr %count, null
  br i1 %none, label %done, label %add
add:
  %before = load i64, ptr %count
  %after = add i64 %before, 1
  store i64 %after, ptr %count
  br label %done
done:
  ret void
}
define void @NRT_decref(ptr %count) alwaysinline {
  %none = icmp eq ptr %count, null
  br i1 %none, label %done, label %subtract
subtract:
  %before = load i64, ptr %count
  %after = sub i64 %before, 1
  store i64 %after, ptr %count
  %last = icmp eq i64 %after, 0
  br i1 %last, label %free, label %done
free:
  call void @NRT_MemInfo_call_dtor(ptr %count) cold
  br label %done
done:
  ret void
}
"""


def check(function: Any) -> None:
    """Refuse a Numba that breaks an assumption. `function` is the LLVM function that ENTRY is about to call."""

    def shape(kind: Any) -> str:
        return "ptr" if str(kind).endswith("*") else str(kind)

    assumed = {
        "calling convention": str(function.global_value_type) == "i32 (ptr, ptr, i64, i64, i64)",
        "status codes": callconv.RETCODE_OK.constant == 0,
        "exception records": list(map(shape, callconv.excinfo_t.elements[:2])) == ["ptr", "i32"],
        "reference counts": list(map(shape, nrtdynmod._meminfo_struct_type.elements[:2])) == ["i64", "ptr"],
    }
    for what, holds in assumed.items():
        if not holds:
            raise RunError(
                f"Numba {numba.__version__} differs from what impar-sim assumes of its {what}; "
                "install impar-sim again, so that pip picks a version of Numba that it allows"
            )
