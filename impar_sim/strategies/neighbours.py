"""The modules beside a plug-in, which are its own whatever else has the same names.

While a plug-in runs an import, its modules stand in `sys.modules`, and any others of those names stand aside. That
is all through loading it, and round each import inside its functions.
"""

import ast
import importlib.abc
import importlib.machinery
import importlib.util
import linecache
import sys
import threading
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from impar_sim.strategies.inspecting.ownership import NEIGHBOURS

MOST_FILES = 500  # that are read ahead for an import by a computed name
_SHARED = ("impar_sim", "numpy", "numba")
_lock = threading.RLock()


class Neighbours(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """`sources` holds each file as it was first read, so what runs is what was fingerprinted, on any machine."""

    def __init__(self, plugin: Path) -> None:
        self.plugin, self.folder = str(plugin), plugin.parent
        self.sources: dict[str, str] = {}  # by path within the folder
        self.modules: dict[str, types.ModuleType] = {}
        self._names = {path.name.partition(".")[0] for path in self.folder.iterdir() if self._is_module(path)}
        self._aside: list[dict[str, types.ModuleType]] = []

    @staticmethod
    def _is_module(path: Path) -> bool:
        name = path.name.partition(".")[0]
        if not name.isidentifier() or (name in sys.modules and (name in _SHARED or name in sys.stdlib_module_names)):
            return False
        return path.suffix == ".py" or (path / "__init__.py").is_file() or (path.is_dir() and _is_namespace(path))

    def owns(self, name: str) -> bool:
        return name.partition(".")[0] in self._names

    def _swap(self, modules: dict[str, types.ModuleType]) -> dict[str, types.ModuleType]:
        leaving = {name: sys.modules.pop(name) for name in list(sys.modules) if self.owns(name)}
        sys.modules.update(modules)
        return leaving

    def __enter__(self) -> None:
        _lock.acquire()
        self._aside.append({} if self._aside else self._swap(self.modules))
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)
        aside = self._aside.pop()
        if not self._aside:
            self.modules = self._swap(aside)
        _lock.release()

    def call(self, importer: Callable[..., Any], name: str, *more: Any, **options: Any) -> Any:
        """Stands in for a call of `import_module` or `__import__`."""
        if name in self.modules and "." not in name:
            return self.modules[name]
        with self:
            return importer(name, *more, **options)

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        stem = name.replace(".", "/")
        if not self.owns(name):
            return None
        for file in (f"{stem}/__init__.py", f"{stem}.py"):
            if file in self.sources or (self.folder / file).is_file():
                inside = [str(self.folder / stem)] if file.endswith("/__init__.py") else None
                return importlib.util.spec_from_file_location(
                    name, self.folder / file, loader=self, submodule_search_locations=inside
                )
        if (self.folder / stem).is_dir() or any(file.startswith(stem + "/") for file in self.sources):
            spec = importlib.machinery.ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(self.folder / stem)]
            return spec
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        self.run(module, self._read(Path(module.__file__ or "")))

    def _read(self, path: Path) -> str:
        file = path.relative_to(self.folder).as_posix()
        if file not in self.sources:
            self.sources[file] = importlib.util.decode_source(path.read_bytes())
        return self.sources[file]

    def run(self, module: types.ModuleType, source: str) -> None:
        """Straight from the source, as a .pyc file hides an edit made within the same second."""
        guard = _ImportGuard(self)
        tree = ast.fix_missing_locations(guard.visit(ast.parse(source, module.__file__ or "")))
        if guard.computes_names:
            places = [self.folder / name for name in sorted(self._names)]
            files = [
                file for place in places for file in (place.with_suffix(".py"), *place.rglob("*.py")) if file.is_file()
            ]
            for file in files[:MOST_FILES]:
                self._read(file)
        setattr(module, NEIGHBOURS, self)
        linecache.checkcache(module.__file__)  # errors quote from it
        exec(compile(tree, module.__file__ or "", "exec", dont_inherit=True), vars(module))


def _is_namespace(folder: Path) -> bool:
    """A folder of modules with no __init__.py counts only if nothing installed has its name."""
    found = importlib.machinery.PathFinder.find_spec(folder.name)
    return folder.name not in sys.stdlib_module_names and not (found and found.loader) and any(folder.glob("*.py"))


class _ImportGuard(ast.NodeTransformer):
    """Puts `with __neighbours__:` round the imports that a function makes of them."""

    def __init__(self, neighbours: Neighbours) -> None:
        self._neighbours, self._depth, self.computes_names = neighbours, 0, False

    def visit_FunctionDef(self, node: ast.AST) -> ast.AST:
        self._depth += 1
        self.generic_visit(node)
        self._depth -= 1
        return node

    def visit_Import(self, node: ast.Import) -> ast.AST:
        return self._guarded(node, any(self._neighbours.owns(each.name) for each in node.names))

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        return self._guarded(node, bool(node.level) or self._neighbours.owns(node.module or ""))

    def _guarded(self, node: ast.stmt, own: bool) -> ast.AST:
        guard = ast.With([ast.withitem(ast.Name(NEIGHBOURS, ast.Load()))], [node])
        return ast.copy_location(guard, node) if own and self._depth else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if getattr(node.func, "attr", getattr(node.func, "id", "")) in ("import_module", "__import__"):
            self.computes_names = True
            node.args = [node.func, *node.args]
            node.func = ast.Attribute(ast.Name(NEIGHBOURS, ast.Load()), "call", ast.Load())
        return node
