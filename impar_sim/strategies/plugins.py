"""Loading strategies from a file."""

import ast
import hashlib
import importlib
import sys
import traceback
import types
from os import PathLike
from pathlib import Path

from impar_sim.errors import InputError
from impar_sim.files import read_text
from impar_sim.strategies import registry
from impar_sim.strategies.definition import Strategy

MAX_PLUGIN_BYTES = 16 << 20


def load_plugin(path: str | PathLike[str]) -> list[Strategy]:
    """Run a Python file, and return the strategies that it defines, which are then known by name.

    The file may import modules beside it. Loading it again picks up edits to it and to them. It is code, and runs
    with your rights.
    """
    file = Path(path).expanduser().resolve()
    source = read_text(file, MAX_PLUGIN_BYTES)
    module = types.ModuleType(_module_name(file))
    module.__file__ = str(file)
    registry.forget_module(module.__name__)
    try:
        tree = ast.parse(source, str(file))
        _refuse_repeats(tree)
        beside = _run(compile(tree, str(file), "exec", dont_inherit=True), module, file.parent)
    except (Exception, SystemExit) as error:
        registry.forget_module(module.__name__)
        raise InputError(_load_failure(error, file)) from error
    for name, helper in beside.items():  # filed by path, as if each had been loaded itself
        for strategy in registry.defined_in(name):
            strategy._function.__module__ = _module_name(helper)
            registry.register(strategy)
        registry.forget_module(name)
    found = [each for name in [file, *beside.values()] for each in registry.defined_in(_module_name(name))]
    try:
        for strategy in found:
            registry.find(strategy.name)  # raises if two now share the name
    except InputError:
        registry.forget_module(module.__name__)
        raise
    return found


def _module_name(file: Path) -> str:
    return f"impar_plugin_{hashlib.sha256(bytes(file)).hexdigest()[:12]}"


def _run(code: types.CodeType, module: types.ModuleType, folder: Path) -> dict[str, Path]:
    """Run a plug-in, and return the modules that it imported from its folder."""
    known, writes_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.modules[module.__name__] = module
    sys.dont_write_bytecode = True  # a .pyc file hides an edit made within the same second
    importlib.invalidate_caches()
    beside = {}
    try:
        exec(code, vars(module))
    finally:
        sys.dont_write_bytecode = writes_bytecode
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))  # for an import inside an interpreted strategy
        del sys.modules[module.__name__]
        # Unloaded again, so that another plug-in's helper of the same name is its own, and edits are seen.
        for name in sys.modules.keys() - known:
            origin = Path(vars(sys.modules[name]).get("__file__") or folder / "?")
            top = folder / name.partition(".")[0]
            if not name.startswith("impar_sim") and (origin == top.with_suffix(".py") or top in origin.parents):
                beside[name] = origin
                del sys.modules[name]
    return beside


def _refuse_repeats(tree: ast.Module) -> None:
    """In a file, unlike a notebook, a second strategy of the same name is a slip."""
    lines: dict[str, int] = {}
    for node in tree.body:
        if not isinstance(node, ast.FunctionDef):
            continue
        for decorator in node.decorator_list:
            if ast.unparse(getattr(decorator, "func", decorator)).endswith(("strategy", "heuristic")):
                given = [word.value for word in getattr(decorator, "keywords", []) if word.arg == "name"]
                name = ast.unparse(given[0]).strip("'") if given else node.name
                if lines.setdefault(name.casefold(), node.lineno) != node.lineno:
                    first = lines[name.casefold()]
                    raise InputError(f"two strategies are named {name!r} (lines {first} and {node.lineno}); rename one")


def _load_failure(error: BaseException, file: Path) -> str:
    if isinstance(error, SyntaxError):
        return f"cannot load plug-in {error.filename or file}, line {error.lineno}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == str(file) or Path(frame.filename).parent == file.parent]
    place = f"{own[-1].filename}, line {own[-1].lineno}" if own else file
    cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return f"cannot load plug-in {place}: {cause}"
