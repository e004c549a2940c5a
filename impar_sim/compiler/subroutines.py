"""Calling a subroutine, which `kernels.subroutine` describes.

Its entry is given each number in its arguments, and returns whether it failed.
"""

import typing
from collections.abc import Sequence
from typing import Any

from impar_sim.compiler import numbers
from impar_sim.compiler.emitter import Emitter
from impar_sim.compiler.kinds import I1, INT, Kind, Record, is_tuple
from impar_sim.compiler.values import NONE, Value
from impar_sim.native.linking import subroutine_name
from impar_sim.native.memory import I64, declared_function


def argument_kinds(function: Any) -> list[Kind]:
    """The kind of each of a subroutine's arguments: a whole number, unless it is annotated as a named tuple of them."""
    hints = typing.get_type_hints(function)
    classes = [hints[name] for name in function.__code__.co_varnames[: function.__code__.co_argcount]]
    return [Record(cls, [INT] * len(cls._fields), cls._fields) if hasattr(cls, "_fields") else INT for cls in classes]


def call_subroutine(emitter: Emitter, function: Any, arguments: Sequence[Value]) -> Value:
    """Emit a call of a subroutine. If that fails, the caller bails out."""
    builder = emitter.builder

    def with_numbers(*values: Value) -> Value:
        words = [numbers.cast(emitter, each, int).scalar for each in values]
        callee = declared_function(builder.module, subroutine_name(function), I1, *[I64] * len(words))
        with emitter.unlikely(builder.call(callee, words)):
            emitter.fail(f"{function.__name__} raises an exception")
        return NONE

    emitter.effect.changed.add(function)  # it gives nothing, so it is there to write
    fields = [field for each in arguments for field in (each.fields if is_tuple(each.kind) else [each])]
    return emitter.split(fields, with_numbers)
