"""All that a strategy is made of: its function, and every helper, constant, class and module that this reaches."""

import abc
import contextlib
import dis
import functools
import importlib
import inspect
import itertools
import random
import re
import sys
import types
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import numpy as np

from impar_sim.compiler.numba_objects import (
    fixed_types,
    is_intrinsic,
    is_jitted,
    jitclass_parts,
    overloads_of,
    source_of,
)
from impar_sim.strategies.defining.arrays import Array
from impar_sim.strategies.defining.parameterised import Parameterised
from impar_sim.strategies.defining.strategy import Strategy
from impar_sim.strategies.fingerprints.external_inputs import surroundings_of
from impar_sim.strategies.inspecting.annotations import annotations_of
from impar_sim.strategies.inspecting.contents import attributes_of, codes_in, outline_of, parts_of, steps_of
from impar_sim.strategies.inspecting.digests import digest_of, file_digest, is_large, package_digest, source_digest
from impar_sim.strategies.inspecting.ownership import (
    NEIGHBOURS,
    PLUGIN_MODULE,
    file_of,
    is_foundation,
    is_own,
    module_name,
)
from impar_sim.strategies.neighbours import Neighbours

_ATOMS = (type(None), bool, int, float, complex, str, bytes, type(...), range)
# Names with which code can reach what it does not mention.
_ANY_GLOBAL = {"globals", "eval", "exec", "modules"}
_ANY_ATTRIBUTE = {"getattr", "vars", "__dict__", *_ANY_GLOBAL}
_READS_ANNOTATIONS = {"get_type_hints", "get_annotations", "__annotations__", "annotation"}
_PLUGIN_NAME = re.compile(PLUGIN_MODULE + "[0-9a-f]+")  # it tells where the file lies, which decides nothing
# The generators behind the functions of `random` and `np.random`. Their state is the process's, and no strategy's.
SHARED_GENERATORS = (random.random.__self__, np.random.mtrand._rand)  # type: ignore[attr-defined]


def names_in(function: Callable[..., Any]) -> list[str]:
    """The globals and attributes that a function mentions."""
    return sorted({name for code in codes_in(function.__code__) for name in code.co_names})


def _steps(code: types.CodeType) -> list[dis.Instruction]:
    return [step for each in codes_in(code) for step in steps_of(each)]


def globals_loaded(function: Callable[..., Any]) -> list[str]:
    """A name for each place where the function reads a global."""
    return [step.argval for step in _steps(function.__code__) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]


def globals_in(function: Callable[..., Any]) -> dict[str, Any]:
    return {name: function.__globals__[name] for name in sorted(function.__globals__.keys() & globals_loaded(function))}


def cells_of(function: Callable[..., Any]) -> list[Any]:
    """None for a variable that has no value yet."""
    return [None if cell == types.CellType() else cell.cell_contents for cell in function.__closure__ or ()]


class References:
    """Walks a function's references. `digest` changes whenever its behaviour could, but not with its comments."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.functions: list[types.FunctionType] = []  # the author's
        self.strategies: list[Strategy] = []  # those that it calls
        self.precompiled = False  # whether it reaches code that Numba compiled from what it held at the time
        self._package = module_name(function).partition(".")[0]
        self._files: set[str] = set()
        self._neighbours: list[Neighbours] = []
        self._seen: dict[Any, tuple[int, Any]] = {}
        self._classes: list[type] = []  # the author's
        self._texts: set[str] = set()
        self._digest_of_package = functools.cache(package_digest)
        described = [self._describe_function(function)]
        if _READS_ANNOTATIONS & {name for each in self.functions for name in names_in(each)}:
            annotated: list[Any] = [*self.functions, *self._classes]
            described.append(self._describe(tuple(map(annotations_of, annotated))))
        own = [each for each in self.functions if not module_name(each).startswith("impar_sim.")]
        text = repr((described, surroundings_of(own, self._texts)))
        self.digest = digest_of(_PLUGIN_NAME.sub(PLUGIN_MODULE, text).encode())

    @property
    def objects(self) -> list[Any]:
        """All that it reaches, but for numbers, text and tuples."""
        return [value for _, value in self._seen.values()]

    @functools.cached_property
    def bytes_in_arrays(self) -> int:
        return sum(each.nbytes for each in self.objects if isinstance(each, np.ndarray))

    @property
    def files(self) -> set[str]:
        return {function.__code__.co_filename for function in self.functions}

    def text_digest(self) -> str:
        """Of the author's files, whole. Plain Python can reach more than its references show."""
        texts = {str(each.folder / file): text for each in self._neighbours for file, text in each.sources.items()}
        on_disk = [file_digest(file) for file in self._files - texts.keys()]
        return digest_of(sorted({*map(source_digest, texts.values()), *on_disk}))

    def _follows(self, thing: Any) -> bool:
        own = is_own(thing) or (module_name(thing).partition(".")[0] == self._package and not is_foundation(thing))
        if own and not module_name(thing).startswith("impar_sim."):
            self._files.add(file_of(thing))
        return own

    def _describe(self, value: Any, names: list[str] | None = None) -> Any:
        """`names` are the attributes worth following if the value is a module, or None for all."""
        if type(value) is str or isinstance(value, PurePath):
            self._texts.add(str(value))
        if type(value) in _ATOMS:
            return hex(value) if type(value) is int else repr(value)  # repr refuses a very long number
        if type(value) is types.CodeType:
            outline, loaded = outline_of(value)
            return outline, [self._describe(value.co_consts[index]) for index in loaded]
        if type(value) is tuple:
            return [self._describe(item, names) for item in value]
        key = (id(value), tuple(names or ("",))) if isinstance(value, types.ModuleType) else id(value)
        if key in self._seen:
            return self._seen[key][0]
        self._seen[key] = len(self._seen), value
        if isinstance(value, types.ModuleType):
            return self._describe_module(value, names)
        if isinstance(value, types.FunctionType | type):
            return self._describe_definition(value, names)
        return type(value).__qualname__, self._describe_object(value, names)

    def _describe_module(self, module: types.ModuleType, names: list[str] | None) -> Any:
        if is_foundation(module):
            return module.__name__, self._version_of(module)
        members = vars(module)
        if self._follows(module):
            return [(name, self._describe(members[name], names)) for name in sorted(members) if _wanted(name, names)]
        used = [name for name in names or () if name in members]
        return self._package_digest(module), [(name, self._describe(members[name], names)) for name in used]

    def _package_digest(self, thing: Any) -> str:
        return self._digest_of_package(module_name(thing).partition(".")[0])

    def _version_of(self, thing: Any) -> str:
        """A built-in plays the same with any NumPy, and a Player adds our own code to its fingerprint."""
        package = module_name(thing).partition(".")[0]
        if "impar_sim" in (package, self._package) or package in sys.stdlib_module_names:
            return ""
        return str(getattr(sys.modules.get(package), "__version__", ""))

    def _describe_definition(self, value: Any, names: list[str] | None) -> Any:
        if parts := jitclass_parts(value):
            self.precompiled = True
            return parts[0], self._describe(parts[1])
        if self._follows(value):
            if isinstance(value, types.FunctionType):
                return self._describe_function(value)
            self._classes.append(value)
            members = type(value), value.__bases__, attributes_of(value)
            return value.__name__, self._describe(members, names), _registered_with(value)
        name = module_name(value), value.__qualname__
        held = (
            self._describe(tuple(cells_of(value)))
            if "<locals>" in value.__qualname__ and inspect.isfunction(value)
            else ()
        )
        if is_foundation(value):
            wrapped = vars(value).get("__wrapped__"), vars(value).get("registry")  # the second is singledispatch's
            return name, self._version_of(value), held, self._describe(wrapped)
        return name, self._package_digest(value), held, self._describe(_settings_of(value))

    def _describe_object(self, value: Any, names: list[str] | None) -> Any:
        if (
            isinstance(value, np.ndarray | np.generic)
            and not value.dtype.hasobject
            and type(value).__module__ == "numpy"
        ):
            return str(value.dtype), value.shape, value.flags.fnc, digest_of(value.tobytes())
        if type(value) in (list, dict, types.MappingProxyType):
            return self._describe(tuple(value if type(value) is list else value.items()), names)
        if any(value is each for each in SHARED_GENERATORS):
            return ""
        if isinstance(value, Strategy):
            self.strategies.append(value)
            return self._describe((value._function, value._prices, value._settings))
        if isinstance(value, Parameterised):
            return self._describe((value._function, value._settings))
        if isinstance(value, Array):
            return value.digest
        if isinstance(value, Neighbours):
            return ""
        if is_jitted(value):
            followed = not is_foundation(value.py_func)
            return repr(fixed_types(value)), self._describe_function(value.py_func) if followed else value.__name__
        if module_name(type(value)).startswith("numba."):
            self.precompiled |= not is_intrinsic(value)
            return self._describe(source_of(value))
        return self._describe(parts_of(value), names)

    def _describe_function(self, function: Any) -> Any:
        names = names_in(function)
        self.functions.append(function)
        self._follows(function)
        neighbours = function.__globals__.get(NEIGHBOURS)
        if neighbours and neighbours not in self._neighbours:
            self._neighbours.append(neighbours)
        used = globals_in(function)
        if _ANY_GLOBAL & set(names):
            used = {name: each for name, each in function.__globals__.items() if _wanted(name, None)}
        attributes = None if _ANY_ATTRIBUTE & set(names) else names
        reached = [
            self._describe(each, attributes if _only_dotted(function, name) else None) for name, each in used.items()
        ]
        overloads = overloads_of(function)
        rest = (
            tuple(cells_of(function)),
            function.__defaults__,
            function.__kwdefaults__,
            attributes_of(function),
            overloads,
        )
        code = self._describe(function.__code__)
        return code, list(used), reached, self._describe(rest), self._describe(_imports_of(function))


def _wanted(name: str, names: list[str] | None) -> bool:
    return name in names if names is not None else not name.startswith("__")


def _registered_with(cls: type) -> list[str]:
    """The classes that an abstract one has been told to count as its own."""
    references = abc._get_dump(cls)[0] if isinstance(cls, abc.ABCMeta) else ()  # type: ignore[attr-defined]
    return sorted(each().__qualname__ for each in references if each())


def _settings_of(installed: Any) -> dict[str, Any]:
    """The globals of an installed function that may have been set since, and in a small package its helpers too."""
    if not inspect.isfunction(installed):
        return {}
    follows_helpers = not is_large(module_name(installed))
    return {
        name: each
        for name, each in globals_in(installed).items()
        if _is_data(each, is_public=not name.startswith("_"))
        or is_jitted(each)
        or (follows_helpers and inspect.isfunction(each))
    }


def _is_data(value: Any, is_public: bool) -> bool:
    """A private list or dictionary of a package is likely to be a cache, so it does not count."""
    if type(value) is tuple or (is_public and type(value) in (list, dict)):
        return all(_is_data(item, is_public) for item in (value.values() if type(value) is dict else value))
    return type(value) in _ATOMS or isinstance(value, np.ndarray | np.generic)


def _only_dotted(function: Any, name: str) -> bool:
    """Whether a global is used only as `name.attribute`, so that it cannot be handed on whole."""
    steps = _steps(function.__code__)
    uses = [after for step, after in itertools.pairwise(steps) if step.opname == "LOAD_GLOBAL" and step.argval == name]
    return bool(uses) and all(after.opname in ("LOAD_ATTR", "LOAD_METHOD") for after in uses)


def _imports_of(function: Any) -> tuple[types.ModuleType, ...]:
    """The modules that a function imports as it runs. They are imported now."""
    steps, package = _steps(function.__code__), function.__globals__.get("__package__")
    found = []
    for index, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            level, members = (steps[index - back].argval for back in (2, 1))
            with contextlib.suppress(Exception), function.__globals__.get(NEIGHBOURS) or contextlib.nullcontext():
                importlib.__import__(step.argval, function.__globals__, None, members or (), level)
                found.append(importlib.import_module("." * level + step.argval, package))
    return tuple(found)
