"""What an object is made of, as far as that can decide what it does."""

import contextlib
import copyreg
import enum
import functools
import gc
import inspect
import random
import struct
import types
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from impar_sim.strategies.inspecting.annotations import signature_of
from impar_sim.strategies.inspecting.generators import SHARED_GENERATORS, borrowed
from impar_sim.strategies.inspecting.ownership import is_ours, is_own, module_name

CACHED = type(functools.cache(abs))  # the class of a function that keeps its results
# What Python notes about a class or a function, or fills in when it is first asked for. None of it decides anything.
_BOOKKEEPING = {
    *("__dict__", "__weakref__", "__doc__", "__module__", "__firstlineno__", "__slotnames__", "_abc_impl"),
    *("__annotations__", "__annotate__", "__annotate_func__", "__annotations_cache__"),
    *("_value2member_map_", "_inverted_"),
}
# Where a method, a staticmethod, a property, a wrapper and a cached_property keep their functions.
_WRAPPED_IN = (("__func__", "__self__"), ("__func__",), ("fget", "fset"), ("__wrapped__",), ("func", "attrname"))
# These cannot be pickled, and hold nothing but references.
_REFERRING: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()), type(functools.cmp_to_key(min)))


def attributes_of(value: Any) -> dict[str, Any]:
    """The attributes that an object holds itself, in its dictionary or in slots. None of its own code is run."""
    found: dict[str, Any] = {}
    with contextlib.suppress(AttributeError):
        found |= vars(value) if isinstance(value, type) else object.__getattribute__(value, "__dict__")
    for name, slot in slots_of(type(value)).items():
        with contextlib.suppress(AttributeError):
            found[name] = slot.__get__(value)
    return {name: each for name, each in found.items() if name not in _BOOKKEEPING}


def slots_of(cls: type) -> dict[str, Any]:
    """The descriptors of the slots that a class and its bases declare, by name."""
    slots: dict[str, Any] = {}
    for base in cls.__mro__:
        if "__slots__" in vars(base):
            slots |= {name: each for name, each in vars(base).items() if isinstance(each, types.MemberDescriptorType)}
    return slots


def has_authors_class(value: Any) -> bool:
    """Whether an object's class, or one of that class's bases, is the author's."""
    return any(map(is_own, type(value).__mro__[:-1]))


def is_cached_table(value: Any) -> bool:
    """Whether it is a cached function of the author's that takes nothing, and so stands for one constant."""
    if type(value) is not CACHED or not inspect.isfunction(value.__wrapped__):
        return False
    function = value.__wrapped__
    return is_own(function) and not is_ours(function) and not signature_of(function).parameters


def result_of(function: Callable[[], Any]) -> Any:
    """The table that a function makes, or None if it raises an error, which is for the game that calls it to report.

    `random` and `np.random` start from a fixed seed meanwhile, so that every process gets the same table.
    """
    if type(function) is CACHED and function.cache_info().currsize:  # so the compiler need not wait for the lock
        return function()
    with borrowed(SHARED_GENERATORS), contextlib.suppress(Exception):
        random.seed(0)
        np.random.seed(0)
        return function()
    return None


def parts_of(value: Any) -> tuple[Any, ...]:
    """An object's class, its content and its attributes.

    A library's object is trusted to pickle all that matters, as its other attributes are often caches. An author's is
    not, and nor is an enum's member, a container or a wrapper, which pickle without the attributes that they are given.
    """
    attributes = attributes_of(value)
    may_hold_more = isinstance(value, enum.Enum | dict | list | set | frozenset | tuple) or "__wrapped__" in attributes
    counted = attributes if may_hold_more or has_authors_class(value) else {}
    return type(value), _content_of(value, attributes), counted


def _content_of(value: Any, attributes: dict[str, Any]) -> Any:
    """What an object holds apart from its attributes, or None if it has nothing to show, as with an open file."""
    if isinstance(value, set | frozenset):
        return tuple(value if all(map(_has_fixed_hash, value)) else sorted(value, key=_place_in_a_set))
    if isinstance(value, _REFERRING):
        return tuple(gc.get_referents(value))
    if isinstance(value, weakref.ref):
        return value()
    if isinstance(value, memoryview):
        return value.format, value.shape, value.tobytes()
    if isinstance(value, struct.Struct):
        return value.format
    if isinstance(value, np.ufunc):
        return value.__name__, tuple(filter(inspect.isfunction, gc.get_referents(value)))
    if type(value).__name__ == "ForwardRef":  # an annotation that is not yet defined, which holds its whole module
        return value.__forward_arg__
    for parts in _WRAPPED_IN:
        if all(hasattr(type(value), part) or part in attributes for part in parts):
            return tuple(getattr(value, part) for part in parts)
    try:
        return _as_pickled(value)
    except Exception:
        return None


def _as_pickled(value: Any) -> Any:
    """The pieces from which pickle would make an object again."""
    if hasattr(type(value), "__dlpack__") and not isinstance(value, np.ndarray):
        return value.tolist()  # a tensor's pickle holds addresses
    reducer = copyreg.dispatch_table.get(type(value))
    reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return module_name(value), reduced
    return tuple(tuple(each) if isinstance(each, Iterator) else each for each in reduced)


def _has_fixed_hash(item: Any) -> bool:
    """Whether its hash is the same in every process. So is the order of a set of such, which can decide a tie."""
    if isinstance(item, tuple | frozenset):
        return all(map(_has_fixed_hash, item))
    return isinstance(item, np.number) or type(item).__hash__ in (int.__hash__, float.__hash__)


def _place_in_a_set(item: Any) -> str:
    """A key that sorts the same in every process, which an object's address does not."""
    if inspect.isfunction(item):
        return f"{item.__qualname__} {item.__code__.co_code!r}"
    if type(item).__repr__ is object.__repr__:
        plain = [each for each in attributes_of(item).values() if isinstance(each, str | int | float)]
        return f"{type(item).__qualname__} {list(map(_place_in_a_set, plain))}"
    return hex(item) if type(item) is int else repr(item)
