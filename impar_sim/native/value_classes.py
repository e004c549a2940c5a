"""Turns a small read-only Python class into a Numba type with the same members.

The class annotates its fields, each an integer, Bits or another such class. In compiled code an instance is just those
numbers: it allocates nothing, counts no references and cannot be assigned to. A class with `_first`, `_rest` and
`__bool__` can be looped over.
"""

import inspect
import operator
from collections.abc import Iterator
from typing import Any, TypeVar

from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import (
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_model,
)

from impar_sim.native.bitsets import BITS
from impar_sim.native.jit import INLINED, define, emit_call, inlined, is_whole

C = TypeVar("C", bound=type)
_SPECIAL: dict[str, list[Any]] = {
    "__len__": [len],
    "__bool__": [operator.truth],
    "__getitem__": [operator.getitem],
    "_at": [operator.getitem],
    "__contains__": [operator.contains],
    "__and__": [operator.and_, operator.iand],
    "__or__": [operator.or_, operator.ior],
    "__sub__": [operator.sub, operator.isub],
    "__eq__": [operator.eq],
    "__ne__": [operator.ne],
}
_KINDS: dict[type, Any] = {}


class ValueClass:
    """The base of every value class. In plain Python too, its fields are set only once."""

    _fields: tuple[str, ...] = ()

    def __init__(self, *fields: Any) -> None:
        self.__dict__.update(zip(self._fields, fields, strict=True))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is read-only")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is read-only")


class ValueSequence(ValueClass):
    """A value class with `_at`, for the item at an index. Numba's own code can take an index, and none of the rest."""

    def __getitem__(self: Any, index: int | slice) -> Any:
        return list(self)[index] if isinstance(index, slice) else self._at(index)

    def index(self: Any, item: Any) -> int:
        return list(self).index(item)


def walk(collection: Any) -> Iterator[Any]:
    """Loop over a value class in plain Python, as compiled code does."""
    while collection:
        yield collection._first()
        collection = collection._rest()


def kind_of(cls: type) -> Any:
    """The Numba type of a value class."""
    return _KINDS[cls]


def is_value_type(cls: Any) -> bool:
    return cls in _KINDS


def class_of(kind: Any) -> Any:
    """The value class that has this Numba type, if any."""
    return next((cls for cls, own in _KINDS.items() if own == kind), None)


def fields_of(cls: type) -> dict[str, Any]:
    """The Numba type of each field of a value class."""
    known = {"Bits": BITS} | {other.__name__: each for other, each in _KINDS.items()}
    return {name: known.get(note, types.int64) for name, note in cls.__annotations__.items()}


def value_type(cls: C) -> C:
    """Register a subclass of ValueClass with Numba."""
    members = vars(cls)
    fields = fields_of(cls)
    cls._fields = tuple(fields)  # type: ignore[attr-defined]
    item = members.get("_item")  # the named tuple that a loop over it gives, if Numba's code may make one
    kind_class: Any = type(cls.__name__, (types.IterableType if item else types.Type,), {"iterator_type": None})
    kind = _KINDS[cls] = kind_class(cls.__name__)
    layout = [(field.lstrip("_"), each) for field, each in fields.items()]
    register_model(kind_class)(lambda manager, each: models.StructModel(manager, each, layout))
    for field in fields:
        make_attribute_wrapper(kind_class, field.lstrip("_"), field)

    def signature(*args: Any) -> Any:
        given = [types.int64 if is_whole(arg) else arg for arg in args]
        return kind(*given) if given == list(fields.values()) else None

    def construct(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, args)

    define(cls, len(fields), signature, construct)
    for name, member in members.items():
        _expose(kind_class, name, member)
    if item:
        _make_iterable(kind, item)
    return cls


def _expose(kind_class: type, name: str, member: Any) -> None:
    """Give a Numba type one of its class's properties or methods."""
    function: Any = member.fget if isinstance(member, property) else member

    def choose(*args: Any, **keywords: Any) -> Any:
        return function if args and isinstance(args[0], kind_class) else None

    if isinstance(member, property):
        overload_attribute(kind_class, name, strict=False, jit_options=INLINED)(choose)
    elif name in _SPECIAL:
        for key in _SPECIAL[name]:
            overload(key, strict=False, jit_options=INLINED)(choose)
    elif hasattr(member, "__code__") and not name.startswith("__"):
        choose.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
        overload_method(kind_class, name, strict=False, jit_options=INLINED)(choose)


@inlined
def _any_left(collection: Any) -> Any:
    return operator.truth(collection)


@inlined
def _first_of(collection: Any) -> Any:
    return collection._first()


@inlined
def _rest_of(collection: Any) -> Any:
    return collection._rest()


def _make_iterable(kind: Any, item: Any) -> None:
    """Let Numba's code loop over a value class. The iterator is the address of what is left of the value."""
    item_kind = types.NamedUniTuple(types.int64, len(item._fields), item)
    cursor_class: Any = type(f"{kind}Cursor", (types.SimpleIteratorType,), {})
    type(kind).iterator_type = cursor_class(f"iter({kind})", item_kind)
    register_model(cursor_class)(
        lambda manager, each: models.StructModel(manager, each, [("rest", types.EphemeralPointer(kind))])
    )

    @overload(operator.not_, jit_options=INLINED)
    def is_empty(each: Any) -> Any:
        def empty(each: Any) -> Any:
            return not operator.truth(each)

        return empty if each == kind else None

    @lower_builtin(bool, kind)
    def truth(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit_call(context, builder, _any_left, [kind], args)

    @lower_builtin("getiter", kind)
    def start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, [cgutils.alloca_once_value(builder, args[0])])

    @lower_builtin("iternext", cursor_class)
    @iternext_impl(RefType.UNTRACKED)
    def step(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
        place = builder.extract_value(args[0], 0)
        rest = [builder.load(place)]
        more = truth(context, builder, None, rest)
        result.set_valid(more)
        with builder.if_then(more):
            result.yield_(emit_call(context, builder, _first_of, [kind], rest))
            builder.store(emit_call(context, builder, _rest_of, [kind], rest), place)
