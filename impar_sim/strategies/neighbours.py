"""The modules beside a plug-in. Each plug-in gets its own copy of them, whatever else has the same names.

While a plug-in is loaded, its neighbours stand in `sys.modules`, and any other modules of those names stand aside.

That is enough for the imports at the top of a file. One inside a function runs later, when `sys.modules` may hold
another plug-in's `weights`, or on a worker that has no such file. `sys.path` can serve neither case. So each of those
imports is wrapped in `with __neighbours__:`, which brings the plug-in's own modules back for that moment.
"""

import ast
import hashlib
import importlib.abc
import importlib.machinery
import importlib.util
import linecache
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from impar_sim.strategies.inspecting.ownership import NEIGHBOURS, PLUGIN_MODULE

_MOST_FILES = 500  # that are read ahead for an import by a computed name
_NEVER_REPLACED = {"impar_sim", "numpy", "numba", *sys.stdlib_module_names}  # once they have been imported
_lock = threading.RLock()


class Neighbours(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """The importer of one plug-in. Inside `with`, an import finds that plug-in's neighbours first.

    `sources` holds each file as it was first read, so what runs is what was fingerprinted, on any machine.
    """

    def __init__(self, plugin: Path) -> None:
        self.plugin = str(plugin)
        self.folder = plugin.parent
        self.sources: dict[str, str] = {}  # by path within the folder
        self._names = {_module_name(path) for path in self.folder.iterdir() if _is_importable(path)}
        self._modules: dict[str, ModuleType] = {}
        self._set_aside: dict[str, ModuleType] = {}
        self._depth = 0  # of the `with` statements that are under way

    def run_plugin(self, source: str) -> ModuleType:
        """Run the plug-in's own file, as a module that is in `sys.modules` only meanwhile."""
        file = Path(self.plugin)
        name = PLUGIN_MODULE + hashlib.sha256(bytes(file)).hexdigest()[:12]
        spec = importlib.util.spec_from_file_location(name, file, loader=self)
        assert spec is not None
        module = importlib.util.module_from_spec(spec)
        self.sources[file.name] = source
        if str(self.folder) not in sys.path:
            sys.path.append(str(self.folder))  # for imports that other code makes, as pickle does, and for extensions
        importlib.invalidate_caches()
        sys.modules[name] = module
        try:
            with self:
                self.exec_module(module)
        finally:
            del sys.modules[name]
        return module

    def owns(self, name: str) -> bool:
        """Whether a module's name is that of a neighbour, or of something inside one."""
        return name.partition(".")[0] in self._names

    def __enter__(self) -> None:
        _lock.acquire()
        if self._depth == 0:
            self._set_aside = self._swap_in(self._modules)
        self._depth += 1
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)
        self._depth -= 1
        if self._depth == 0:
            self._modules = self._swap_in(self._set_aside)
            self._set_aside = {}  # they are others', and must not be pickled with the plug-in
        _lock.release()

    def _swap_in(self, modules: dict[str, ModuleType]) -> dict[str, ModuleType]:
        """Put these in `sys.modules` in place of all that have a neighbour's name, and return those."""
        leaving = {name: sys.modules.pop(name) for name in list(sys.modules) if self.owns(name)}
        sys.modules.update(modules)
        return leaving

    def call(self, importer: Callable[..., Any], name: str, *more: Any, **options: Any) -> Any:
        """Make a plug-in's call of `import_module` or `__import__`, with its neighbours in place."""
        if name in self._modules and "." not in name:
            return self._modules[name]
        with self:
            return importer(name, *more, **options)

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        """As Python's own finder does, but a file that is in `sources` need no longer be on the disk."""
        if not self.owns(name):
            return None
        stem = name.replace(".", "/")
        inside = [str(self.folder / stem)]
        for file, locations in ((f"{stem}/__init__.py", inside), (f"{stem}.py", None)):
            if file in self.sources or (self.folder / file).is_file():
                return importlib.util.spec_from_file_location(
                    name, self.folder / file, loader=self, submodule_search_locations=locations
                )
        if (self.folder / stem).is_dir() or any(file.startswith(stem + "/") for file in self.sources):
            namespace_package = importlib.machinery.ModuleSpec(name, None, is_package=True)
            namespace_package.submodule_search_locations = inside
            return namespace_package
        return None

    def exec_module(self, module: ModuleType) -> None:
        """Run a module straight from its source, since a .pyc file hides an edit made within the same second."""
        file = module.__file__ or ""
        guard = _ImportGuard(self)
        tree = guard.visit(ast.parse(self._read(Path(file)), file))
        if guard.computes_names:
            self._read_all()
        setattr(module, NEIGHBOURS, self)
        linecache.checkcache(file)  # errors quote from it
        exec(compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True), vars(module))

    def _read(self, path: Path) -> str:
        file = path.relative_to(self.folder).as_posix()
        if file not in self.sources:
            self.sources[file] = importlib.util.decode_source(path.read_bytes())
        return self.sources[file]

    def _read_all(self) -> None:
        """For code that may import any neighbour, so that each is fingerprinted and is sent to workers."""
        paths: list[Path] = []
        for name in sorted(self._names):
            paths += [self.folder / f"{name}.py", *(self.folder / name).rglob("*.py")]
        files = [path for path in paths if path.is_file()]
        for file in files[:_MOST_FILES]:
            self._read(file)


def _module_name(path: Path) -> str:
    return path.name.partition(".")[0]


def _is_importable(path: Path) -> bool:
    """Whether a file or a folder beside a plug-in counts as one of its neighbours."""
    name = _module_name(path)
    if not name.isidentifier() or (name in _NEVER_REPLACED and name in sys.modules):
        return False
    return path.suffix == ".py" or (path / "__init__.py").is_file() or (path.is_dir() and _is_namespace(path))


def _is_namespace(folder: Path) -> bool:
    """A folder of modules with no __init__.py counts only if nothing installed has its name."""
    found = importlib.machinery.PathFinder.find_spec(folder.name)
    is_installed = folder.name in sys.stdlib_module_names or (found is not None and found.loader is not None)
    return not is_installed and any(folder.glob("*.py"))


class _ImportGuard(ast.NodeTransformer):
    """Puts `with __neighbours__:` round a function's imports of neighbours, and has `call` make computed imports."""

    def __init__(self, neighbours: Neighbours) -> None:
        self.computes_names = False
        self._neighbours = neighbours
        self._functions_entered = 0

    def visit_FunctionDef(self, node: ast.AST) -> ast.AST:
        self._functions_entered += 1
        self.generic_visit(node)
        self._functions_entered -= 1
        return node

    def visit_Import(self, node: ast.Import) -> ast.AST:
        is_of_neighbour = any(self._neighbours.owns(each.name) for each in node.names)
        return self._guarded(node) if is_of_neighbour else node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        is_of_neighbour = node.level > 0 or self._neighbours.owns(node.module or "")
        return self._guarded(node) if is_of_neighbour else node

    def _guarded(self, node: ast.stmt) -> ast.AST:
        if not self._functions_entered:
            return node
        guard = ast.With([ast.withitem(ast.Name(NEIGHBOURS, ast.Load()))], [node])
        return ast.copy_location(guard, node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node.func:
            case ast.Name(id=called) | ast.Attribute(attr=called) if called in ("import_module", "__import__"):
                self.computes_names = True
                node.args = [node.func, *node.args]
                node.func = ast.Attribute(ast.Name(NEIGHBOURS, ast.Load()), "call", ast.Load())
        return node
