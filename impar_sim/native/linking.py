"""From a compiled function's compilation units to one program in machine code, and from that to an address."""

import contextlib
import ctypes
import functools
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core import config
from numba.core.codegen import RuntimeLinker
from numba.core.environment import lookup_environment
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from impar_sim.errors import notice
from impar_sim.native import abi
from impar_sim.native.symbols import DEMAND, FLAG

# How the names of Numba's globals begin: for a function's Python objects, and for an address in this process.
_ENVIRONMENT = "_ZN08NumbaEnv"
_ADDRESS = "numba.dynamic.globals"
_INLINING_THRESHOLD = 600


@dataclass
class Program:
    """A function of three integers, in machine code. If it fails, it returns a negative number."""

    code: bytes
    needs: list[str]  # the symbols that this process must supply
    environments: list[str]  # Python objects that it uses
    has_addresses: bool  # of this process's memory
    failures: Any = None  # if it is not from Numba, the tables that give its statuses their meaning
    address: int = 0
    keeps: list[Any] = field(default_factory=list)  # what must live as long as the code

    @property
    def portable(self) -> bool:
        """Whether another process can use it."""
        return not self.environments and not self.has_addresses

    def load(self) -> bool:
        """Load the code and set `address`. It returns False if this process lacks something that the code calls."""
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine(), config.USE_LLVMLITE_MEMORY_MANAGER)
        if any(name.startswith("NRT_") for name in self.needs) or not all(map(llvm.address_of_symbol, self.needs)):
            rtsys.initialize(cpu_target.target_context)  # slow, and most programs need none of it
            cpu_target.target_context.refresh()
        if not all(map(llvm.address_of_symbol, self.needs)):
            return False
        engine.add_object_file(llvm.ObjectFileRef.from_data(self.code))
        engine.finalize_object()
        self.keeps.append(engine)
        for name in self.environments:
            self.keeps.append(lookup_environment(name))
            ctypes.c_void_p.from_address(engine.get_global_value_address(name)).value = id(self.keeps[-1])
        self.address = engine.get_function_address("entry")
        return True


@functools.cache
def processor() -> tuple[str, str, str]:
    """The triple, the name and the features of the processor that Numba compiles for."""
    return cpu_target.target_context.codegen().magic_tuple()


def _machine(optimises: bool = True) -> Any:
    triple, name, features = processor()
    return llvm.Target.from_triple(triple).create_target_machine(
        name, features, opt=3 if optimises else 0, reloc="static" if triple.startswith("x86") else "default", jit=True
    )


@contextlib.contextmanager
def own_settings() -> Iterator[None]:
    """Overrule the settings of Numba's that would leave our code uncompiled or an author's unchecked."""
    config.reload_config()
    before = config.DISABLE_JIT, config.BOUNDSCHECK
    if config.DISABLE_JIT:
        notice("NUMBA_DISABLE_JIT does not apply to impar-sim; run a strategy as plain Python with --interpreted")
    config.DISABLE_JIT = False
    config.BOUNDSCHECK = None
    try:
        yield
    finally:
        config.DISABLE_JIT, config.BOUNDSCHECK = before


def link(dispatcher: Any, flags: Collection[str]) -> Program:
    """Compile a Numba function of three integers into a program in which the link-time `flags` are on."""
    arguments = (types.int64,) * 3
    dispatcher.compile(types.int64(*arguments))
    result = dispatcher.overloads[arguments]
    module = result.library._get_module_for_linking()
    abi.check(module.get_function(result.fndesc.mangled_name))
    module.link_in(llvm.parse_assembly(abi.ENTRY.format(name=result.fndesc.mangled_name)))
    return _program_of(module, flags, [dispatcher])


def link_text(text: str, dispatchers: list[Any], flags: Collection[str], optimise: bool = True) -> Program:
    """Make a program of an LLVM module that has its own entry, and that calls these functions of Numba's."""
    machine = _machine()
    module = llvm.parse_assembly(text)
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    for dispatcher in dispatchers:
        for result in dispatcher.overloads.values():
            module.link_in(result.library._get_module_for_linking())
    return _program_of(module, flags, dispatchers, optimise)


def _program_of(module: Any, flags: Collection[str], dispatchers: list[Any], optimise: bool = True) -> Program:
    names = [each.name for each in module.global_variables]
    module.link_in(llvm.parse_assembly(abi.REFERENCE_COUNTING + _definitions(names, flags)))
    for each in [*module.functions, *module.global_variables]:
        is_looked_up = each.name == "entry" or each.name.startswith((_ENVIRONMENT, _ADDRESS, "llvm."))
        if not each.is_declaration and not is_looked_up:
            each.linkage = "internal"
    machine = _machine(optimise)
    if optimise:
        _optimise(module, machine)
    left = [*module.functions, *module.global_variables]
    environments = _environments_used_in(module) if dispatchers else []
    return Program(
        machine.emit_object(module),
        needs=[each.name for each in left if each.is_declaration and not each.name.startswith("llvm.")],
        environments=environments,
        has_addresses=any(each.name.startswith(_ADDRESS) for each in left),
        keeps=list(dispatchers),
    )


def _environments_used_in(module: Any) -> list[str]:
    """The names of the environments that code refers to. A name at the start of a line is only being defined."""
    return sorted(set(re.findall(rf'(?<!\n)@"?({_ENVIRONMENT}[^\s",)]+)', str(module))))


def _definitions(names: list[str], flags: Collection[str]) -> str:
    """Each link-time flag's value, and the targets of recursive calls, which Numba leaves to its own linker."""
    lines = []
    for name in names:
        if name.startswith(FLAG):
            holds = name.removeprefix(FLAG) in flags or name.replace(FLAG, DEMAND) in names
            lines.append(f'@"{name}" = constant i64 {holds:d}')
        elif name.startswith(RuntimeLinker.PREFIX):
            target = name.removeprefix(RuntimeLinker.PREFIX)
            lines += [f'declare void @"{target}"()', f'@"{name}" = constant ptr @"{target}"']
    return "\n".join(lines)


def _optimise(module: Any, machine: Any) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    # Packing a program's scalars into vectors makes wide loads wait on narrow stores, and costs a fifth of its speed.
    options.slp_vectorization = False
    options.loop_vectorization = True
    options.inlining_threshold = _INLINING_THRESHOLD
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
