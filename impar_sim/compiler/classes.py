"""Calling a class: an exception, an enum, a named tuple, a value class, or one whose instances are objects."""

import enum
import inspect
import types
import typing
from collections.abc import Sequence
from typing import Any

from impar_sim.compiler import heap
from impar_sim.compiler.constants import constant, is_authors_class
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.foreign import describe_foreign
from impar_sim.compiler.functions import bind, by_name, is_spread, unpack
from impar_sim.compiler.host import Role
from impar_sim.compiler.instances import Function
from impar_sim.compiler.kinds import UNKNOWN, Object, Obstacle, is_number
from impar_sim.compiler.library import functional
from impar_sim.compiler.library.rewriting import is_library
from impar_sim.compiler.numba_objects import is_numbas
from impar_sim.compiler.numbers import cast
from impar_sim.compiler.values import UNKNOWN_VALUE, Value, generalised, record, static
from impar_sim.native.value_classes import ValueClass


def construct(emitter: Emitter, cls: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    """Emit a call of a class that has no rewrite."""
    if issubclass(cls, BaseException):
        return record(cls, [each for each in arguments[:1] if each.is_static])
    if issubclass(cls, enum.Enum):
        return emitter.apply(functional.member_with, static(cls), *arguments)
    if typing.is_typeddict(cls):
        return emitter.apply(dict, *arguments, **keywords)
    if issubclass(cls, ValueClass):
        return _new_value(emitter, cls, arguments)
    if issubclass(cls, tuple) and hasattr(cls, "_fields") and cls.__new__.__module__.startswith("namedtuple"):
        return _new_named_tuple(emitter, cls, arguments, keywords)
    _check_can_be_compiled(emitter, cls)
    if inspect.isabstract(cls):
        emitter.throw(TypeError)
    made = heap.new_object(emitter, emitter.site(cls, lambda: Object(cls, checked=not is_library(cls))))
    if cls is types.SimpleNamespace:
        for name, value in keywords.items():
            heap.set_field(emitter, made, name, value)
    elif emitter.apply(cls.__init__, made, *arguments, **keywords).kind is UNKNOWN:
        return UNKNOWN_VALUE
    return made


def _check_can_be_compiled(emitter: Emitter, cls: type) -> None:
    if is_numbas(cls):
        raise Obstacle("a jitclass cannot be compiled with the code that uses it; a plain class can")
    if not is_library(cls) and not is_authors_class(emitter.unit, cls):
        foreign = next((base for base in cls.__mro__ if not emitter.unit.host.role_of(base)), cls)
        if foreign is cls:
            raise Obstacle(describe_foreign(emitter, cls))
        raise Obstacle(f"a subclass of {foreign.__name__} cannot be compiled; hold one in an attribute")
    if cls is not types.SimpleNamespace and any("__new__" in vars(base) for base in cls.__mro__[:-1]):
        raise Obstacle("a class with __new__ cannot be compiled; use __init__")


def _new_value(emitter: Emitter, cls: Any, arguments: Sequence[Value]) -> Value:
    if not is_library(cls):  # it is the host's, whose numbers are all words
        whole = [cast(emitter, each, int) if is_number(each.kind) else each for each in arguments]
        arguments = [generalised(emitter.builder, each) for each in whole]
    return record(cls, arguments, cls._fields)


def _new_named_tuple(emitter: Emitter, cls: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    if is_spread(arguments):
        *written, spread = arguments
        arguments = [*written, *unpack(emitter, spread.fields[0], len(cls._fields) - len(written))]
    new = Function(cls.__new__.__code__, Role.PACKAGE, cls.__new__)
    defaults = by_name(cls._fields, cls.__new__.__defaults__ or ())
    values = {name: constant(emitter.unit, each) for name, each in defaults.items()}
    _, *fields = bind(emitter, new, [static(cls), *arguments], keywords, values).values()
    return record(cls, fields, cls._fields)
