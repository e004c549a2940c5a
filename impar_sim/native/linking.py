"""From an LLVM module to a program in machine code, and from that to an address."""

import ctypes
import functools
import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import llvmlite.binding as llvm

from impar_sim.native.symbols import DEMAND, FLAG

# How the names of Numba's globals begin: for a function's Python objects, and for an address in this process.
_ENVIRONMENT = "_ZN08NumbaEnv"
_ADDRESS = "numba.dynamic.globals"
_INLINING_THRESHOLD = 600

# By its name, the function that gives a subroutine's loaded program for some flags.
SUBROUTINES: dict[str, Callable[[tuple[str, ...]], "Program"]] = {}


@dataclass
class Program:
    """A function of three integers, in machine code. If it fails, it returns a negative number."""

    code: bytes
    needs: list[str]  # the symbols that this process must supply
    environments: list[str]  # Python objects that it uses
    has_addresses: bool  # of this process's memory
    demands: set[str]  # the link-time flags that it turns on
    subroutines: dict[str, tuple[str, tuple[str, ...]]]  # for some of its needs, the name and the flags of one
    failures: Any = None  # the tables that give its statuses their meaning
    address: int = 0
    keeps: list[Any] = field(default_factory=list)  # what must live as long as the code

    @property
    def portable(self) -> bool:
        """Whether another process can use it."""
        return not self.environments and not self.has_addresses

    def load(self) -> bool:
        """Load the code and set `address`. It returns False if this process lacks something that the code calls."""
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
        for symbol, (name, flags) in self.subroutines.items():
            llvm.add_symbol(symbol, SUBROUTINES[name](flags).address)
        if any(name.startswith("NRT_") for name in self.needs) or not all(map(llvm.address_of_symbol, self.needs)):
            _numbas_side().supply_symbols()
        if not all(map(llvm.address_of_symbol, self.needs)):
            return False
        engine.add_object_file(llvm.ObjectFileRef.from_data(self.code))
        engine.finalize_object()
        self.keeps.append(engine)
        for name in self.environments:
            self.keeps.append(_numbas_side().environment_named(name))
            ctypes.c_void_p.from_address(engine.get_global_value_address(name)).value = id(self.keeps[-1])
        self.address = engine.get_function_address("entry")
        return True


def subroutine_name(function: Any) -> str:
    """The name under which a function is among SUBROUTINES, if it is one."""
    return f"impar.subroutine.{function.__module__}.{function.__qualname__}"


def _numbas_side() -> Any:
    from impar_sim.native import abi  # it imports Numba, which is slow

    return abi


@functools.cache
def processor() -> tuple[str, str, str]:
    """The triple, the name and the features of the processor to compile for.

    Numba's settings can name another than this machine's, since a program may hold helpers that Numba compiled.
    """
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name = os.environ.get("NUMBA_CPU_NAME", llvm.get_host_cpu_name())
    features = "" if name == "generic" else llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), name, os.environ.get("NUMBA_CPU_FEATURES", features)


def _machine(optimises: bool = True) -> Any:
    triple, name, features = processor()
    return llvm.Target.from_triple(triple).create_target_machine(
        name, features, opt=3 if optimises else 0, reloc="static" if triple.startswith("x86") else "default", jit=True
    )


def link(text: str, dispatchers: list[Any], flags: Collection[str], optimise: bool = True) -> Program:
    """Make a program of an LLVM module that has an `entry`, with these link-time flags on.

    `dispatchers` are the functions of Numba's that it calls.
    """
    machine = _machine(optimise)
    module = llvm.parse_assembly(text)
    module.triple = machine.triple
    module.data_layout = str(machine.target_data)
    if dispatchers:
        _numbas_side().link_helpers(module, dispatchers)
    subroutines = _name_subroutines(module, tuple(flags))
    names = [each.name for each in module.global_variables]
    demands = {name.removeprefix(DEMAND) for name in names if name.startswith(DEMAND)}
    for name, its_flags in subroutines.values():
        demands |= SUBROUTINES[name](its_flags).demands
    module.link_in(llvm.parse_assembly(_flag_values(names, {*flags, *demands})))
    for each in [*module.functions, *module.global_variables]:
        is_looked_up = each.name == "entry" or each.name.startswith((_ENVIRONMENT, _ADDRESS, "llvm."))
        if not each.is_declaration and not is_looked_up:
            each.linkage = "internal"
    if optimise:
        _optimise(module, machine)
    left = [*module.functions, *module.global_variables]
    needs = [each.name for each in left if each.is_declaration and not each.name.startswith("llvm.")]
    environments = _environments_used_in(module) if dispatchers else []
    return Program(
        machine.emit_object(module),
        needs=needs,
        environments=environments,
        has_addresses=any(each.name.startswith(_ADDRESS) for each in left),
        demands=demands,
        subroutines={symbol: each for symbol, each in subroutines.items() if symbol in needs},
        keeps=list(dispatchers),
    )


def _name_subroutines(module: Any, flags: tuple[str, ...]) -> dict[str, tuple[str, tuple[str, ...]]]:
    """Have a module call the build of each subroutine for these flags, since a process may hold several builds."""
    named = {}
    for function in module.functions:
        name = function.name
        if name in SUBROUTINES:
            function.name = ".".join([name, *flags])
            named[function.name] = (name, flags)
    return named


def _environments_used_in(module: Any) -> list[str]:
    """The names of the environments that code refers to. A name at the start of a line is only being defined."""
    return sorted(set(re.findall(rf'(?<!\n)@"?({_ENVIRONMENT}[^\s",)]+)', str(module))))


def _flag_values(names: list[str], flags: Collection[str]) -> str:
    """The definition of each link-time flag that is among the names of a module's globals."""
    lines = []
    for name in names:
        if name.startswith(FLAG):
            holds = name.removeprefix(FLAG) in flags
            lines.append(f'@"{name}" = constant i64 {holds:d}')
    return "\n".join(lines)


def _optimise(module: Any, machine: Any) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    # Packing a program's scalars into vectors makes wide loads wait on narrow stores, and costs a fifth of its speed.
    options.slp_vectorization = False
    options.loop_vectorization = True
    options.inlining_threshold = _INLINING_THRESHOLD
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
