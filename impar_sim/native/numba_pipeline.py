"""A Numba compiler that stops at LLVM's intermediate form, with a compilation unit for each function.

Numba optimises each function with all that it calls, and makes machine code of it, so deep calls are compiled many
times over. Ours are only ever part of a program, which linking.py optimises once, as a whole.
"""

from typing import Any

from numba.core import codegen, compiler, typed_passes
from numba.core.compiler_machinery import register_pass

from impar_sim.native.stack_arrays import StackLowering


class _NoEngine:
    """Numba's code generator, for a library that never reaches its execution engine."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def set_env(self, name: str, environment: Any) -> None:
        """Do nothing, since the linker fills in environments."""


class CompilationUnit(codegen.JITCodeLibrary):
    """One function, with the libraries that it calls listed but not linked in."""

    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(_NoEngine(generator), name)

    def add_ir_module(self, module: Any) -> None:
        for each in module.global_values:
            if each.name.startswith(".const.array.data"):
                each.align = 64  # so that no vector read from a constant table spans two cache lines
        super().add_ir_module(module)

    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def family(self) -> list[Any]:
        """This library and every one that it needs, our own units first."""
        found: dict[int, Any] = {}

        def visit(library: Any) -> None:
            if id(library) in found:
                return
            found[id(library)] = library
            if isinstance(library, CompilationUnit):
                for each in library._linking_libraries:
                    visit(each)

        visit(self)
        return sorted(found.values(), key=lambda library: not isinstance(library, CompilationUnit))

    def _get_module_for_linking(self) -> Any:
        """A new module with all that it needs. Numba asks for this too, when its own code calls ours."""
        module = self._final_module.clone()
        for library in self.family()[1:]:
            part = library._final_module if isinstance(library, CompilationUnit) else library._get_module_for_linking()
            module.link_in(part, preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage.name == "external":
                function.linkage = "weak_odr"
        return module


@register_pass(mutates_CFG=True, analysis_only=False)
class UnitLowering(typed_passes.NativeLowering):
    """Numba's lowering pass, into a CompilationUnit."""

    _name = "impar_unit_lowering"
    lowering_class: Any = StackLowering

    def run_pass(self, state: Any) -> bool:
        state.library = CompilationUnit(state.targetctx.codegen(), state.func_id.func_qualname)
        return bool(super().run_pass(state))


class UnitCompiler(compiler.CompilerBase):
    """Numba's usual pipeline, with UnitLowering in the place of its own lowering."""

    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [
            (UnitLowering if step is typed_passes.NativeLowering else step, name) for step, name in manager.passes
        ]
        manager.finalize()
        return [manager]
