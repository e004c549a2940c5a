"""What the linker assumes of Numba, which compiles an author's `njit` helpers. No other program imports this.

- An allocation starts with its reference count, which is one word. NRT_MemInfo_call_dtor frees it.
- A function finds its Python objects through a global, and a recursive call its target through another.

None of this is Numba's public interface. `check` refuses a Numba that declares an allocation otherwise, before any code
runs, and tests/native/test_abi.py tests how it behaves.
"""

from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core.codegen import RuntimeLinker
from numba.core.environment import lookup_environment
from numba.core.registry import cpu_target
from numba.core.runtime import nrtdynmod, rtsys

from impar_sim.errors import RunError

# What a program allocates stays on its thread, so the counts of references need not be atomic, and can be optimised.
_REFERENCE_COUNTING = """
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


def check() -> None:
    """Refuse a Numba whose allocations do not start as _REFERENCE_COUNTING assumes."""
    count, destructor = map(str, nrtdynmod._meminfo_struct_type.elements[:2])
    if count != "i64" or not destructor.endswith(("*", "ptr")):
        raise RunError(
            f"Numba {numba.__version__} differs from what impar-sim assumes of its reference counts; "
            "install impar-sim again, so that pip picks a version of Numba that it allows"
        )


def link_helpers(module: Any, dispatchers: list[Any]) -> None:
    """Add to an LLVM module all that these dispatchers have compiled, and what Numba leaves to its own linker."""
    check()
    for dispatcher in dispatchers:
        for result in dispatcher.overloads.values():
            module.link_in(result.library._get_module_for_linking(), preserve=True)
    lines = [_REFERENCE_COUNTING]
    for each in module.global_variables:
        if each.name.startswith(RuntimeLinker.PREFIX):
            target = each.name.removeprefix(RuntimeLinker.PREFIX)
            lines += [f'declare void @"{target}"()', f'@"{each.name}" = constant ptr @"{target}"']
    module.link_in(llvm.parse_assembly("\n".join(lines)))


def supply_symbols() -> None:
    """Make Numba's runtime and its functions in C known to LLVM. That is slow."""
    rtsys.initialize(cpu_target.target_context)
    cpu_target.target_context.refresh()


def environment_named(name: str) -> Any:
    """The object that holds a function's Python objects."""
    return lookup_environment(name)
