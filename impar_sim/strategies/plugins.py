"""Loading strategies and house rules from a file."""

import hashlib
import importlib
import sys
import traceback
import types
from os import PathLike
from pathlib import Path
from typing import Any

from impar_sim.errors import InputError
from impar_sim.io.reading import read_text
from impar_sim.strategies.defining import registry
from impar_sim.strategies.defining.strategy import Strategy
from impar_sim.strategies.inspecting.ownership import PLUGIN_MODULE
from impar_sim.strategies.neighbours import Neighbours

MAX_PLUGIN_BYTES = 16 << 20
_origins: dict[Path, set[str]] = {}  # by plug-in, the files whose strategies it brought


def load_plugin(path: str | PathLike[str]) -> list[Strategy]:
    """Run a Python file, and return the strategies that it defines. They and its house rules are then known by name.

    The file may import modules beside it, and gets its own copy of each. Loading it again picks up edits to it and
    to them. It is code, and runs with your rights.
    """
    file = Path(path).expanduser().resolve()
    source = read_text(file, MAX_PLUGIN_BYTES)
    registry.forget(_origins.pop(file, set()))
    with registry.scope(keep=True):
        try:
            with registry.collecting() as made:
                namespace = _run(file, source)
        except (Exception, SystemExit) as error:
            raise InputError(_load_failure(error, file)) from error
        found: dict[str, Any] = {}
        for strategy in sorted((each for each in made if each._plugin), key=lambda each: each._origin != str(file)):
            first = found.setdefault(registry.key_of(strategy), strategy)
            if first is not strategy:  # in a file, unlike a notebook, a slip
                raise registry.collision(first, strategy)
        for key in found:
            registry.only(key)  # raises if another file has the name
    registry.register_functions(str(file), namespace)
    _origins[file] = {each._origin for each in found.values()}
    return [each for each in found.values() if isinstance(each, Strategy)]


def _run(file: Path, source: str) -> dict[str, Any]:
    module = types.ModuleType(PLUGIN_MODULE + hashlib.sha256(bytes(file)).hexdigest()[:12])
    neighbours = Neighbours(file)
    module.__file__, neighbours.sources[file.name] = str(file), source
    sys.modules[module.__name__] = module
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # for imports that other code makes, as pickle does, and for extensions
    importlib.invalidate_caches()
    try:
        with neighbours:
            neighbours.run(module, source)
    finally:
        del sys.modules[module.__name__]
    return vars(module)


def _load_failure(error: BaseException, file: Path) -> str:
    if isinstance(error, SyntaxError):
        return f"cannot load plug-in {error.filename or file}, line {error.lineno}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == str(file) or Path(frame.filename).parent == file.parent]
    place = f"{own[-1].filename}, line {own[-1].lineno}" if own else file
    cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return f"cannot load plug-in {place}: {cause}"
