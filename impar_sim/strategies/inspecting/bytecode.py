"""Reading a function's code: its instructions, and the names, globals and cells that it uses."""

import dis
import functools
import inspect
import itertools
import sys
import types
from collections.abc import Callable, Collection, Iterator
from typing import Any

_CALLERS = ("partial", "map")  # they call their first argument


def codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    """The code itself, and that of every function and class which is defined within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from codes_in(constant)


@functools.lru_cache(4096)
def steps_of(code: types.CodeType) -> list[dis.Instruction]:
    """The code's own instructions, without those of the code within it."""
    return [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]


def all_steps_of(function: Callable[..., Any]) -> list[dis.Instruction]:
    """A function's instructions, and then those of the code within it."""
    return [step for code in codes_in(function.__code__) for step in steps_of(code)]


def names_in(function: Callable[..., Any]) -> list[str]:
    """The globals and attributes that a function mentions."""
    return sorted({name for code in codes_in(function.__code__) for name in code.co_names})


def globals_in(function: Callable[..., Any]) -> dict[str, Any]:
    """The globals that a function reads, in order of name."""
    read = {step.argval for step in all_steps_of(function) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    return {name: function.__globals__[name] for name in sorted(read) if name in function.__globals__}


def assigned_globals(function: Callable[..., Any]) -> set[str]:
    """The globals that a function assigns."""
    return {step.argval for step in all_steps_of(function) if step.opname == "STORE_GLOBAL"}


def calls_a_value(functions: Collection[Callable[..., Any]], fields: Collection[str]) -> bool:
    """Whether some functions call a variable, an item, or an attribute that they assign or that is among `fields`.

    To hand a variable to `partial` or `map` counts as calling it.
    """
    steps = [step for function in functions for step in all_steps_of(function)]
    attributes = {*fields, *(step.argval for step in steps if step.opname == "STORE_ATTR")}
    for earlier, later in itertools.pairwise(steps):
        # A call of anything but a method or a global has a NULL, before its callee or from Python 3.13 on after it.
        null, callee = (later, earlier) if sys.version_info >= (3, 13) else (earlier, later)
        if null.opname == "PUSH_NULL" and callee.opname not in ("LOAD_GLOBAL", "LOAD_ATTR"):
            return True
        is_method = later.opname == "LOAD_METHOD" or (later.opname == "LOAD_ATTR" and "|self" in later.argrepr)
        if is_method and later.argval in attributes:
            return True
    loads = [step for step in steps if step.opname != "PUSH_NULL"]
    for callee, first in itertools.pairwise(loads):
        makes_calls = callee.opname in ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD") and callee.argval in _CALLERS
        if makes_calls and first.opname.startswith(("LOAD_FAST", "LOAD_DEREF")):
            return True
    return False


def cells_of(function: Callable[..., Any]) -> list[Any]:
    """The values of the variables that a function closes over, with None for one that has no value yet."""
    empty = types.CellType()
    return [None if cell == empty else cell.cell_contents for cell in function.__closure__ or ()]


@functools.lru_cache(4096)
def outline_of(code: types.CodeType) -> tuple[str, list[int]]:
    """The code's signature and instructions as text, and the index of each constant that those load, in order.

    Docstrings are left out, and so is the number of its first line, which a class's body stores from Python 3.13 on.
    """
    kept: list[dis.Instruction] = []
    for step in steps_of(code):
        if step.opname == "STORE_NAME" and step.argval in ("__firstlineno__", "__doc__"):
            kept.pop()  # the step that loaded it
        else:
            kept.append(step)
    starred = code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
    named = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    signature = named, code.co_posonlyargcount, code.co_argcount, starred
    steps = [(step.opname, None if step.opcode in dis.hasconst else step.arg) for step in kept]
    loaded = [step.arg or 0 for step in kept if step.opcode in dis.hasconst]
    return repr((signature, code.co_names, code.co_exceptiontable, steps)), loaded
