"""What the library asks of the compiler itself. compiler/builtins.py emits each.

Only those that also run in plain Python have a body.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from impar_sim.native.value_classes import ValueClass


class BailOut(Exception):
    """Leave this decision to Python. Its argument, which is written out, says why."""


class Record(ValueClass):
    """Its annotated fields never change, so it is passed by value."""

    def __init_subclass__(cls) -> None:
        cls._fields = tuple(cls.__annotations__) or cls._fields


class Cells(list[Any]):
    """Room for values of whatever kinds are put there. Indexes are not checked, and `+` moves its start."""


class NoContext:
    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: Any) -> None:
        pass


IMPORT_GUARD = "__neighbours__"  # a module's global, which is entered round the imports in its functions
DONE, EMPTY, ABSENT = object(), object(), object()  # a loop's end, a cell with no value, and an argument left out


def new_cells(count: int) -> Any:
    return Cells([EMPTY] * count)


def cells_like(cells: Any, count: int) -> Any:
    """For the same kinds of value."""
    return new_cells(count)


def variable(value: Any) -> Any:
    """The same, with no number in it taken as a literal. One compiled function then serves them all."""
    return value


def new_shared() -> Any:
    """What the calls of a heuristic for one decision may keep for each other."""


def sharing(shared: Any, heuristic: Callable[..., Any], *arguments: Any) -> Any:
    """Call it. Compiled code works out only once what does not depend on its second argument, the move."""
    return heuristic(*arguments)


def is_fixed(value: Any) -> Any:
    """Whether it is a tuple whose length is known when compiling."""


def is_static(value: Any) -> Any:
    """Whether it is known when compiling."""


def each_of(function: Callable[..., Any], items: Any, *more: Any) -> Any:
    """A tuple of `function(item, *more)`, for a tuple that `is_fixed`. Each item keeps its own kind."""


def for_each_kind(function: Callable[..., Any], *values: Any) -> Any:
    """`function(*values)`, compiled apart for each kind that they may have."""


def select(condition: bool, yes: Any, no: Any) -> Any:
    """`yes if condition else no`, without a branch that the processor would have to guess."""


def start(iterable: Any) -> Any:
    """An iterator for `advance`."""


def advance(iterator: Any) -> Any:
    """The next item and the iterator that follows it, or DONE."""


def pairs_of(keywords: Any) -> Any:
    """A tuple with each name and its value."""


def overridden(keywords: Any, others: Any) -> Any:
    """`keywords | others`, of what `**` took."""


def has_own_replace(original: Any) -> Any:
    """Whether its `__replace__` is neither a dataclass's nor a named tuple's."""


def remade(original: Any, changes: Any) -> Any:
    """A dataclass or a named tuple, with the keywords in `changes`."""


def memo_of(function: Callable[..., Any]) -> Any:
    """The dict in which it keeps its results."""


def unsupported(reason: str) -> Any:
    """An obstacle, if the compiler ever gets here."""


def c_function(name: str, *floats: float) -> Any:
    """Call one of the C library's, or of LLVM's."""


def float_bits(number: float) -> Any:
    """As a whole number."""


def new_memory(count: int, dtype: np.dtype) -> Any:
    """Like cells, for an array's numbers."""


def no_memory(memory: Any) -> Any:
    """A null address of the same kind."""


def has_memory(memory: Any) -> Any:
    """Whether it is not null."""


def is_read_only(memory: Any) -> Any:
    """Whether a write to this memory would be an obstacle."""


def dtype_of(memory: Any) -> Any:
    """That of its numbers."""


def result_dtype(function: Callable[..., Any], *operands: Any) -> Any:
    """What NumPy's function gives for such arrays and numbers."""


def nesting(source: Any) -> Any:
    """Of lists and tuples of numbers: their depth, and their dtype without and with the widest kind among them."""
