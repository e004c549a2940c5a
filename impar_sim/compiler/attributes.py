"""Reading and setting attributes, by Python's rules, with the library's classes in place of the built-in ones."""

import functools
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from impar_sim.compiler import heap
from impar_sim.compiler.constants import IDENTITY, Bound, bound, constant, is_plain
from impar_sim.compiler.emitter import Emitter, Function, Role
from impar_sim.compiler.kinds import TEXT, Kind, Object, Obstacle, Record, is_tuple
from impar_sim.compiler.library.rewriting import METHODS, ORIGINALS, is_library
from impar_sim.compiler.values import FALSE, NONE, TRUE, Value, seal, static
from impar_sim.native.value_classes import is_value_type

MISSING = object()
_STORAGE = (types.MemberDescriptorType, types.GetSetDescriptorType)
_INSTEAD = {
    "suppress": "use try and except",
    "deepcopy": "copy each part, as in [list(row) for row in rows]",
    "bin": "use bit_count() or bit_length(), or shifts",
    "namedtuple": "make the class at the top of the file",
    "Fraction": "use floats",
    "tee": "make a list",
}
_OF_NAMED_TUPLES = ("_replace", "_asdict")


class Super:
    """The class of what `super` gives. The record's one name is the class after which to look."""


def python_class(kind: Kind) -> type:
    """The class that a value would have in Python."""
    if kind.cls is Bound or isinstance(kind.cls, Function):
        return types.MethodType if kind.cls is Bound else types.FunctionType
    return ORIGINALS.get(kind.cls, kind.cls)


def member_of(kind: Kind, name: str, after: type | None = None) -> Any:
    """What a value's class has under a name. It is MISSING only if Python's has nothing of its own either."""
    cls = kind.cls if isinstance(kind.cls, type) else types.FunctionType
    bases = cls.__mro__[cls.__mro__.index(after) + 1 :] if after else cls.__mro__
    for base in (tuple,) if is_tuple(kind) and name in _OF_NAMED_TUPLES else bases[:-1]:
        if base in METHODS:
            found = next((vars(each)[name] for each in METHODS[base].__mro__[:-1] if name in vars(each)), MISSING)
        else:
            found = vars(base).get(name, MISSING)
        if found is not MISSING and not isinstance(found, types.WrapperDescriptorType | types.MethodDescriptorType):
            return MISSING if isinstance(found, _STORAGE) else found
    real = python_class(kind)
    own = next((vars(base)[name] for base in real.__mro__[:-1] if name in vars(base)), None)
    if own is not None and after is None and real is not types.SimpleNamespace:
        if real is str:
            raise Obstacle("text that is made as it plays cannot be compiled; use numbers, or text that is written out")
        raise Obstacle(f"{real.__name__}.{name} cannot be compiled; docs/python.md lists what can")
    return MISSING


def _from_class(emitter: Emitter, owner: Value, member: Any, name: str) -> Value:
    if isinstance(member, property):
        return emitter.apply(member.fget, owner)
    if isinstance(member, functools.cached_property):
        value = emitter.apply(member.func, owner)
        if not isinstance(owner.kind, Object) or owner.kind.is_sealed:  # Python would keep it for later decisions
            return seal(value)
        heap.set_field(emitter, owner, name, value)
        return value
    if isinstance(member, staticmethod):
        return static(member.__func__)
    if isinstance(member, classmethod):
        return bound(member.__func__, static(owner.kind.cls))
    if isinstance(member, types.FunctionType) or hasattr(member, "cache_info"):
        return bound(member, owner)
    if hasattr(type(member), "__get__"):
        raise Obstacle(f"the descriptor {name} cannot be compiled; use a property")
    return constant(emitter.unit, member)


def get_attribute(emitter: Emitter, owner: Value, name: str, absent: Callable[[], Value] | None = None) -> Value:
    """`absent` stands in for an AttributeError."""
    kind = owner.kind
    otherwise = absent or (lambda: emitter.fail("it raises AttributeError", AttributeError))
    if name == "__class__":
        return static(python_class(kind))
    if owner.is_static and not owner.kind.is_number:
        if not is_plain(owner.constant) and not isinstance(owner.constant, np.ufunc):
            raise Obstacle(describe_foreign(emitter, type(owner.constant)))
        found = getattr(owner.constant, name, MISSING)
        return otherwise() if found is MISSING else constant(emitter.unit, found)
    if kind.cls is Super:
        (receiver,) = owner.fields
        if kind.names[0] not in getattr(receiver.kind.cls, "__mro__", ()):
            emitter.fail("it raises TypeError", TypeError)
        member = member_of(receiver.kind, name, kind.names[0])
        if member is MISSING:
            return bound(getattr(object, name), receiver) if hasattr(object, name) else otherwise()
        return _from_class(emitter, receiver, member, name)
    if isinstance(kind, Record) and name in kind.names:
        if is_value_type(kind.cls):
            emitter.opened.append((kind.cls, name, emitter.place))
        return owner.field(name)
    if kind is TEXT and name in ("join", "format", "strip", "upper", "lower"):
        return static(getattr("", name))

    def from_class() -> Value:
        member = member_of(kind, name)
        if member is not MISSING:
            return _from_class(emitter, owner, member, name)
        if (fallback := member_of(kind, "__getattr__")) is not MISSING:
            return emitter.apply(fallback, owner, static(name))
        return otherwise()

    on_class = getattr(kind.cls, name, None)
    if not isinstance(kind, Object) or isinstance(on_class, property) or (is_library(kind.cls) and on_class):
        return from_class()
    if not is_library(kind.cls) and emitter.unit.host.role_of(kind.cls) is Role.HOST:
        emitter.opened.append((kind.cls, name, emitter.place))
    return heap.get_field(emitter, owner, name, from_class)


def has_attribute(emitter: Emitter, owner: Value, name: str) -> Value:
    if owner.is_static:
        return static(hasattr(owner.constant, name))
    if any(name in vars(base) for base in python_class(owner.kind).__mro__):  # and not in the class's own class
        return TRUE
    if isinstance(owner.kind, Object) and owner.kind.checked:
        found = heap.get_field(emitter, owner, name, lambda: static(MISSING))
        return emitter.split([found], lambda each: static(each.kind != static(MISSING).kind))
    return static(name in owner.kind.names) if isinstance(owner.kind, Record) else FALSE


def set_attribute(emitter: Emitter, owner: Value, name: str, value: Value, plainly: bool = False) -> Value:
    """With `plainly`, as `object.__setattr__` does it."""
    kind = owner.kind
    if owner.is_static and isinstance(owner.constant, types.NoneType | int | float | str):
        emitter.fail("it raises AttributeError", AttributeError)
    if owner.is_static or (isinstance(kind, Record) and IDENTITY in kind.names):
        raise Obstacle(emitter.advice.on_lasting_change)
    if not isinstance(kind, Object):
        emitter.fail("it sets an attribute of something that is read-only")
    if not plainly and (setter := member_of(kind, "__setattr__")) is not MISSING:
        return emitter.apply(setter, owner, static(name), value)
    member = getattr(kind.cls, name, None)
    if isinstance(member, property):
        return emitter.apply(member.fset, owner, value)
    if kind.checked and member is None and not kind.cls.__dictoffset__:
        emitter.fail("it raises AttributeError", AttributeError)
    heap.set_field(emitter, owner, name, value)
    return NONE


def describe_foreign(emitter: Emitter, thing: Any) -> str:
    """Why a function or a class that the library lacks is in the way, and what to write."""
    module = getattr(thing, "__module__", None) or type(getattr(thing, "__self__", None)).__module__
    name = getattr(thing, "__name__", type(thing).__name__)
    if "random" in module or module == "secrets":
        return emitter.advice.on_randomness
    if name in ("print", "breakpoint", "input") or module in ("logging", "warnings", "_warnings"):
        return f"{name} needs Python; take it out once you have finished debugging"
    if name == "open" or module.partition(".")[0] in ("io", "_io", "os", "posix", "pathlib", "json", "time"):
        return f"{name} needs Python; read what you need once, at the top of the file"
    if instead := emitter.advice.instead_of.get(name) or _INSTEAD.get(name):
        return f"{name} cannot be compiled; {instead}"
    label = name if module == "builtins" else f"{module.partition('.')[0].lstrip('_')}.{name}"
    return f"{label} cannot be compiled; work it out at the top of the file, or with loops, lists and arrays"
