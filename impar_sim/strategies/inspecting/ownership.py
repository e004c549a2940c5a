"""Whose code something is: the author's, an installed package's, or part of Python or of impar-sim."""

import csv
import functools
import importlib.metadata
import os
import sys
import sysconfig
import types
from pathlib import Path
from typing import Any

from impar_sim.compiler.library.intrinsics import IMPORT_GUARD

NEIGHBOURS = IMPORT_GUARD  # a global of every module that a plug-in loaded
PLUGIN_MODULE = "impar_plugin_"  # how the name of a plug-in's own module begins
_SITE_FOLDERS = {"site-packages", "dist-packages"}
# Windows keeps the standard library's extension modules apart from the rest.
_STANDARD = (sysconfig.get_path("stdlib"), os.path.join(sys.base_exec_prefix, "DLLs"))
# The source of these is never compiled. The compiler has its own versions of what it takes from them.
_FOUNDATIONS = ("numpy", "numba", "llvmlite", "scipy")
# Our own modules and packages that are plain Python, and are compiled and fingerprinted as an author's are.
WRITTEN_AS_STRATEGIES = (
    "impar_sim.strategies.builtin",
    "impar_sim.ai.master",
    "impar_sim.ai.players",
    "impar_sim.ai.search",
)


def module_name(thing: Any) -> str:
    """The name of a module, or of the module that anything else comes from. It is "" if there is none."""
    name = thing.__name__ if isinstance(thing, types.ModuleType) else getattr(thing, "__module__", "")
    return str(name or "")


def package_name(thing: Any) -> str:
    """The first part of its `module_name`."""
    return module_name(thing).partition(".")[0]


def is_ours(thing: Any) -> bool:
    """Whether it comes from one of this package's modules."""
    return module_name(thing).startswith("impar_sim.")


def file_of(thing: Any) -> str:
    """Where a function, class or module comes from, or "" if it has no file."""
    if isinstance(thing, types.FunctionType):
        return thing.__code__.co_filename
    module = thing if isinstance(thing, types.ModuleType) else sys.modules.get(module_name(thing))
    about = vars(module) if module else {}
    return str(about.get("__file__") or next(iter(about.get("__path__", ())), ""))


@functools.cache
def _installed_in(folder: Path) -> set[str]:
    """The files and folders that an installer put here, as `pip install --target` does anywhere."""
    names = set()
    for distribution in folder.glob("*.dist-info"):
        record = importlib.metadata.PathDistribution(distribution).read_text("RECORD") or ""
        names |= {row[0].partition("/")[0] for row in csv.reader(record.splitlines()) if row}
    return names


@functools.lru_cache(4096)
def _is_installed(file: str) -> bool:
    path = Path(file)
    if not path.is_absolute():
        return False
    return any(each.name in _SITE_FOLDERS or each.name in _installed_in(each.parent) for each in (path, *path.parents))


def is_foundation(thing: Any) -> bool:
    """Whether it is the standard library's, the engine's, or NumPy's and its like."""
    name = module_name(thing)
    package = name.partition(".")[0]
    if package == "impar_sim":
        return not name.startswith(WRITTEN_AS_STRATEGIES)
    if package in _FOUNDATIONS and not _is_from_a_plugin(thing):
        return True  # wherever they are installed
    file = file_of(thing)
    if not file:
        return name in sys.stdlib_module_names or name == "os.path"
    if name in ("builtins", "os.path") or file.startswith("<frozen"):
        return True
    return _is_standard(file)


def _is_from_a_plugin(thing: Any) -> bool:
    namespace = getattr(thing, "__globals__", getattr(thing, "__dict__", ()))
    return NEIGHBOURS in namespace


@functools.lru_cache(4096)
def _is_standard(file: str) -> bool:
    return any(map(Path(file).is_relative_to, _STANDARD)) and not _is_installed(file)


def is_own(thing: Any) -> bool:
    """Whether a function, class or module is the author's. A built-in strategy's author is us."""
    if is_foundation(thing):
        return False
    return is_ours(thing) or not _is_installed(file_of(thing))
