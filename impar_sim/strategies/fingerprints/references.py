"""All that a strategy is made of: its function, and every helper, constant, class and module that this reaches."""

import abc
import contextlib
import functools
import importlib
import inspect
import itertools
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
from impar_sim.strategies.defining import registry
from impar_sim.strategies.defining.arrays import Array
from impar_sim.strategies.defining.parameterised import Parameterised
from impar_sim.strategies.defining.strategy import Strategy
from impar_sim.strategies.fingerprints.external_inputs import external_inputs_of
from impar_sim.strategies.inspecting.annotations import annotations_of
from impar_sim.strategies.inspecting.bytecode import (
    all_steps_of,
    calls_a_value,
    cells_of,
    globals_in,
    names_in,
    outline_of,
)
from impar_sim.strategies.inspecting.contents import attributes_of, is_cached_table, parts_of, result_of
from impar_sim.strategies.inspecting.digests import digest_of, file_digest, is_large, package_digest, source_digest
from impar_sim.strategies.inspecting.generators import SHARED_GENERATORS
from impar_sim.strategies.inspecting.ownership import (
    NEIGHBOURS,
    PLUGIN_MODULE,
    file_of,
    is_foundation,
    is_ours,
    is_own,
    module_name,
    package_name,
)
from impar_sim.strategies.neighbours import Neighbours

_ATOMS = (type(None), bool, int, float, complex, str, bytes, type(...), range)
# Names with which code can reach what it does not mention.
_ANY_GLOBAL = {"globals", "eval", "exec", "modules"}
_ANY_ATTRIBUTE = {"getattr", "vars", "__dict__", *_ANY_GLOBAL}
_READS_ANNOTATIONS = {"get_type_hints", "get_annotations", "__annotations__", "annotation"}
_PLUGIN_NAME = re.compile(PLUGIN_MODULE + "[0-9a-f]+")  # it tells where the file lies, which decides nothing


class References:
    """All that a function refers to. `digest` changes whenever its behaviour could, but not with its comments.

    Each `_describe` method turns a value into nested text and numbers that are the same in every process, and notes
    what it passes on the way. The digest is of the function's description.
    """

    def __init__(self, function: Callable[..., Any], owner: Strategy | None = None) -> None:
        """With the `owner` of the function, it also covers the class and the strategies that it has besides."""
        self.functions: list[types.FunctionType] = []  # the author's
        self.strategies: list[Strategy] = []  # those that it calls
        self.precompiled = False  # whether it reaches code that Numba compiled from what it held at the time
        self._has_memory = False
        self._package = package_name(function)
        self._files: set[str] = set()  # of all that is followed, but for our own
        self._neighbours: list[Neighbours] = []
        # Each object that has been described, with the number that stands for it when it is met again.
        self._seen: dict[Any, tuple[int, Any]] = {}
        self._classes: list[type] = []  # the author's
        self.texts: set[str] = set()  # its strings and paths, any of which may name a file
        self._digest_of_package = functools.cache(package_digest)
        described = [self._describe_function(function)]
        if owner:
            described += self._describe_parts(owner)
        if _READS_ANNOTATIONS & {name for each in self.functions for name in names_in(each)}:
            annotated: list[Any] = [*self.functions, *self._classes]
            described.append(self._describe(tuple(map(annotations_of, annotated))))
        own = [each for each in self.functions if not is_ours(each)]
        text = repr((described, external_inputs_of(own, self.texts)))
        self.digest = digest_of(_PLUGIN_NAME.sub(PLUGIN_MODULE, text).encode())

    @property
    def objects(self) -> list[Any]:
        """All that it reaches, but for numbers, text and tuples."""
        return [value for _, value in self._seen.values()]

    def mentions(self, name: str) -> bool:
        """Whether any of the author's functions has a global or an attribute of this name."""
        return any(name in names_in(function) for function in self.functions)

    @property
    def reopens_games(self) -> bool:
        """Whether it imagines games, or goes back through one for a strategy with a memory."""
        return self._has_memory or self.mentions("imagine")

    @property
    def calls_a_value(self) -> bool:
        """Whether the author's code calls something that it has been given, as it might a parameter."""
        own = [each for each in self.functions if not is_ours(each)]
        fields = {name for cls in self._classes for name in getattr(cls, "__dataclass_fields__", ())}
        return calls_a_value(own, fields)

    @functools.cached_property
    def bytes_in_arrays(self) -> int:
        """The size of all the arrays that it reaches."""
        return sum(each.nbytes for each in self.objects if isinstance(each, np.ndarray))

    @property
    def files(self) -> set[str]:
        """The files of the author's functions."""
        return {function.__code__.co_filename for function in self.functions}

    def text_digest(self) -> str:
        """A digest of the author's files, whole. Plain Python can reach more than its references show."""
        texts: dict[str, str] = {}
        for neighbours in self._neighbours:
            texts |= {str(neighbours.folder / file): text for file, text in neighbours.sources.items()}
        on_disk = [file_digest(file) for file in self._files - texts.keys()]
        return digest_of(sorted({*map(source_digest, texts.values()), *on_disk}))

    def _follows(self, thing: Any) -> bool:
        """Whether to look inside: at the author's own code, and at the package that the function itself is from."""
        return is_own(thing) or (package_name(thing) == self._package and not is_foundation(thing))

    def _note_file_of(self, thing: Any) -> None:
        if not is_ours(thing):
            self._files.add(file_of(thing))

    def _describe_parts(self, strategy: Strategy) -> list[Any]:
        """Describe the class or the object that a strategy is made from, and any parameter that it may call."""
        self._has_memory |= strategy._remembers
        parts = [self._describe(strategy._maker)] if strategy._remembers else []
        callees = [each for name, each in strategy._named().items() if self._may_call(each, strategy._settings[name])]
        return parts + [self._describe(each) for each in callees]

    def _may_call(self, named: Strategy, parameter: Strategy | str) -> bool:
        """Whether to count on a call of the strategy that a parameter names. One made by a library cannot be seen."""
        if self.calls_a_value:
            return True
        if isinstance(parameter, Strategy):
            return not self.mentions("roll_out")  # for roll-outs it is given as an address, which cannot be called
        # Text such as "expert" may be a mere word, and nobody edits a built-in.
        return not named._is_all_built_in()

    def _describe(self, value: Any, names: list[str] | None = None) -> Any:
        """Describe any value. If it is a module, `names` are the attributes worth following, or None for all."""
        if type(value) is str or isinstance(value, PurePath):
            self.texts.add(str(value))
        if type(value) in _ATOMS:
            return hex(value) if type(value) is int else repr(value)  # repr refuses a very long number
        if type(value) is types.CodeType:
            outline, loaded = outline_of(value)
            return outline, [self._describe(value.co_consts[index]) for index in loaded]
        if type(value) is tuple:
            return [self._describe(item, names) for item in value]
        # A module is described again for each function that uses other names of it.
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
        if built_ins := _built_ins_in(module, names or []):
            return module.__name__, self._describe(built_ins)
        if is_foundation(module):
            return module.__name__, self._version_of(module)
        members = vars(module)
        if self._follows(module):
            self._note_file_of(module)
            return [(name, self._describe(members[name], names)) for name in sorted(members) if _wanted(name, names)]
        used = [name for name in names or () if name in members]
        return self._package_digest(module), [(name, self._describe(members[name], names)) for name in used]

    def _package_digest(self, thing: Any) -> str:
        return self._digest_of_package(package_name(thing))

    def _version_of(self, thing: Any) -> str:
        """The version of the foundation that it is from, or "" where that decides nothing more.

        A built-in plays the same with any NumPy, and a Player adds our own code to its fingerprint.
        """
        package = package_name(thing)
        if "impar_sim" in (package, self._package) or package in sys.stdlib_module_names:
            return ""
        return str(getattr(sys.modules.get(package), "__version__", ""))

    def _describe_definition(self, value: Any, names: list[str] | None) -> Any:
        """Describe a function or a class."""
        if parts := jitclass_parts(value):
            self.precompiled = True
            fields, methods = parts
            return fields, self._describe(methods)
        if self._follows(value):
            if isinstance(value, types.FunctionType):
                return self._describe_function(value)
            self._note_file_of(value)
            self._classes.append(value)
            members = type(value), value.__bases__, attributes_of(value)
            return value.__name__, self._describe(members, names), _registered_with(value)
        name = module_name(value), value.__qualname__
        is_closure = inspect.isfunction(value) and "<locals>" in value.__qualname__
        held = self._describe(tuple(cells_of(value))) if is_closure else ()
        if is_foundation(value):
            wrapped = vars(value).get("__wrapped__"), vars(value).get("registry")  # the second is singledispatch's
            return name, self._version_of(value), held, self._describe(wrapped)
        return name, self._package_digest(value), held, self._describe(_settings_of(value))

    def _describe_object(self, value: Any, names: list[str] | None) -> Any:
        if _is_plain_array(value):
            return str(value.dtype), value.shape, value.flags.fnc, digest_of(value.tobytes())
        if type(value) in (list, dict, types.MappingProxyType):
            return self._describe(tuple(value if type(value) is list else value.items()), names)
        if any(value is each for each in SHARED_GENERATORS):
            return ""
        if isinstance(value, Strategy):
            self.strategies.append(value)
            return self._describe((value._function, value._prices, value._settings)) + self._describe_parts(value)
        if is_cached_table(value):
            return self._describe((parts_of(value), result_of(value)), names)
        if isinstance(value, Parameterised):
            return self._describe((value._function, value._settings))
        if isinstance(value, Array):
            return value.digest
        if isinstance(value, Neighbours):
            return ""
        if is_jitted(value):
            inside = value.__name__ if is_foundation(value.py_func) else self._describe_function(value.py_func)
            return repr(fixed_types(value)), inside
        if module_name(type(value)).startswith("numba."):
            self.precompiled |= not is_intrinsic(value)
            return self._describe(source_of(value))
        return self._describe(parts_of(value), names)

    def _describe_function(self, function: Any) -> Any:
        names = names_in(function)
        self.functions.append(function)
        if self._follows(function):
            self._note_file_of(function)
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
        rest = (
            tuple(cells_of(function)),
            function.__defaults__,
            function.__kwdefaults__,
            attributes_of(function),
            overloads_of(function),
        )
        code = self._describe(function.__code__)
        return code, list(used), reached, self._describe(rest), self._describe(_imports_of(function))


def _built_ins_in(module: types.ModuleType, names: list[str]) -> tuple[Strategy, ...]:
    """The built-in strategies that are reached through a module, as in `impar_sim.strategies.expert(view)`."""
    if module.__name__ == "impar_sim.strategies" or (module.__name__ == "impar_sim" and "strategies" in names):
        return tuple(registry.find(f"builtin.{name}") for name in registry.BUILT_IN if name in names)
    return ()


def _is_plain_array(value: Any) -> bool:
    """Whether it is an array or a number of NumPy's own whose bytes are all that it holds."""
    if not isinstance(value, np.ndarray | np.generic):
        return False
    return type(value).__module__ == "numpy" and not value.dtype.hasobject


def _wanted(name: str, names: list[str] | None) -> bool:
    """Whether a module's member is among `names`. None stands for all but Python's own, such as `__file__`."""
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
    settings = {}
    for name, value in globals_in(installed).items():
        is_helper = is_jitted(value) or (follows_helpers and inspect.isfunction(value))
        if is_helper or _is_data(value, is_public=not name.startswith("_")):
            settings[name] = value
    return settings


def _is_data(value: Any, is_public: bool) -> bool:
    """Whether a package's global is plain data. A private list or dictionary is likely to be a cache, so it is not."""
    if type(value) is tuple or (is_public and type(value) in (list, dict)):
        return all(_is_data(item, is_public) for item in (value.values() if type(value) is dict else value))
    return type(value) in _ATOMS or isinstance(value, np.ndarray | np.generic)


def _only_dotted(function: Any, name: str) -> bool:
    """Whether a global is used only as `name.attribute`, so that it cannot be handed on whole."""
    pairs = itertools.pairwise(all_steps_of(function))
    uses = [after for step, after in pairs if step.opname == "LOAD_GLOBAL" and step.argval == name]
    return bool(uses) and all(after.opname in ("LOAD_ATTR", "LOAD_METHOD") for after in uses)


def _imports_of(function: Any) -> tuple[types.ModuleType, ...]:
    """The modules that a function imports as it runs. They are imported now."""
    steps = all_steps_of(function)
    package = function.__globals__.get("__package__")
    found = []
    for index, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            level = steps[index - 2].argval
            members = steps[index - 1].argval
            with contextlib.suppress(Exception), function.__globals__.get(NEIGHBOURS) or contextlib.nullcontext():
                importlib.__import__(step.argval, function.__globals__, None, members or (), level)
                found.append(importlib.import_module("." * level + step.argval, package))
    return tuple(found)
