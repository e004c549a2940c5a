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
# Numba has its own versions of these, so their source is never compiled.
_FOUNDATIONS = ("numpy", "numba", "llvmlite", "scipy")
# Our own modules that are plain Python, and are compiled and fingerprinted as an author's are.
_WRITTEN_AS_STRATEGIES = (
    "impar_sim.strategies.builtin.",
    "impar_sim.ai.master",
    "impar_sim.ai.players",
    "impar_sim.ai.search",
)


def module_name(thing: Any) -> str:
    return str((thing.__name__ if isinstance(thing, types.ModuleType) else getattr(thing, "__module__", "")) or "")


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
    records = (importlib.metadata.PathDistribution(each).read_text("RECORD") for each in folder.glob("*.dist-info"))
    return {row[0].partition("/")[0] for record in records for row in csv.reader((record or "").splitlines()) if row}


@functools.lru_cache(4096)
def _is_installed(file: str) -> bool:
    path = Path(file)
    if not path.is_absolute():
        return False
    return any(each.name in _SITE_FOLDERS or each.name in _installed_in(each.parent) for each in (path, *path.parents))


def is_foundation(thing: Any) -> bool:
    """Whether it is the standard library's, the engine's, or NumPy's and its like."""
    name, file = module_name(thing), file_of(thing)
    package = name.partition(".")[0]
    if package == "impar_sim":
        return not name.startswith(_WRITTEN_AS_STRATEGIES)
    if package in _FOUNDATIONS and NEIGHBOURS not in getattr(thing, "__globals__", getattr(thing, "__dict__", ())):
        return True  # wherever they are installed
    if not file:
        return name in sys.stdlib_module_names or name == "os.path"
    if name in ("builtins", "os.path") or file.startswith("<frozen"):
        return True
    return _is_standard(file)


@functools.lru_cache(4096)
def _is_standard(file: str) -> bool:
    return any(map(Path(file).is_relative_to, _STANDARD)) and not _is_installed(file)


def is_own(thing: Any) -> bool:
    """Whether a function, class or module is the author's. A built-in strategy's author is us."""
    if is_foundation(thing):
        return False
    return module_name(thing).startswith("impar_sim.") or not _is_installed(file_of(thing))
