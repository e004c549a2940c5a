"""What the library asks of the compiler itself. compiler/emitted_intrinsics.py emits each.

Only those that also run in plain Python have a body.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from impar_sim.native.value_classes import ValueClass


class BailOut(Exception):
    """Leave this call of the program to Python. Its argument, which is written out, says why."""


class Record(ValueClass):
    """The base of a class whose annotated fields never change, and which is therefore passed by value."""

    def __init_subclass__(cls) -> None:
        cls._fields = tuple(cls.__annotations__) or cls._fields


class Cells(list[Any]):
    """Room for values of whatever kinds are put there. Indexes are not checked, and `+` moves its start."""


class NoContext:
    """A context manager that does nothing."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: Any) -> None:
        pass


IMPORT_GUARD = "__neighbours__"  # a module's global, which is entered round the imports in its functions
DONE = object()  # the end of a loop
EMPTY = object()  # a cell with no value
ABSENT = object()  # an argument that was left out


def new_cells(count: int) -> Any:
    """So many cells, whose kind is that of this place in the code."""
    return Cells([EMPTY] * count)


def cells_like(cells: Any, count: int) -> Any:
    """New cells, for the same kinds of value as some others."""
    return new_cells(count)


def variable(value: Any) -> Any:
    """The same value, with no number in it taken as a literal. One compiled function then serves them all."""
    return value


def new_shared() -> Any:
    """A place in which some calls through `sharing` keep work for each other."""


def sharing(shared: Any, varying: int, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call an author's function. The calls that have one `shared` may differ only in the argument at `varying`.

    That place must be written out. Compiled code then works out only once what does not depend on that argument.
    """
    return function(*arguments)


def with_seeded_draws(key: int, function: Callable[..., Any], /, *arguments: Any) -> Any:
    """Call a function, in which `random` and `np.random` draw from generators that follow from a key.

    Python's is in the state `twister.state_for(key)`, and NumPy's in that for `key ^ 1`. Elsewhere they are obstacles.
    """


def set_generators(pair: Any) -> Any:
    """Have `generators` give these, which must last for as long as it is called."""


def generators() -> Any:
    """Python's generator and NumPy's."""


def open_store(store: int, call: int, memory: int, size: int) -> Any:
    """From here on, allocate what is kept in this store, and all else in this memory, which is the new arena.

    A program that keeps something cannot be run a second time, so it needs an arena that is large from the start.
    `call` is a number, from 0 up, that no other call has had since the store was emptied.
    """


def keep(make: Callable[..., Any], *arguments: Any) -> Any:
    """Make an object in the open store, and give a number by which later calls of the program can find it."""


def kept_at(number: int) -> Any:
    """The object that `keep` gave a number for. Its store must be open."""


def in_python(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """Have Python make a call."""


def worked_out(function: Callable[..., Any], *known: Any) -> Any:
    """Make a call now, of a function that need not compile."""
    return function(*known)


def call_by_name(function: Callable[..., Any], names: str, values: tuple[Any, ...]) -> Any:
    """Call a function with these values as keywords. Their `names` are known when compiling, with spaces between."""
    return function(**dict(zip(names.split(), values, strict=True)))


def is_fixed(value: Any) -> Any:
    """Whether a value is a tuple whose length is known when compiling."""


def is_static(value: Any) -> Any:
    """Whether a value is known when compiling."""


def each_of(function: Callable[..., Any], items: Any, *more: Any) -> Any:
    """A tuple of `function(item, *more)`, for a tuple that `is_fixed`. Each item keeps its own kind."""


def for_each_kind(function: Callable[..., Any], *values: Any) -> Any:
    """`function(*values)`, compiled apart for each kind that they may have."""
    return function(*values)


def select(condition: bool, yes: Any, no: Any) -> Any:
    """`yes if condition else no`, without a branch that the processor would have to guess."""


def start(iterable: Any) -> Any:
    """An iterator for `advance`."""


def advance(iterator: Any) -> Any:
    """The next item and the iterator that follows it, or DONE."""


def pairs_of(keywords: Any) -> Any:
    """A tuple with each name and its value, from what `**` took."""


def overridden(keywords: Any, others: Any) -> Any:
    """`keywords | others`, of what `**` took."""


def has_own_replace(original: Any) -> Any:
    """Whether a value has a `__replace__` that is neither a dataclass's nor a named tuple's."""


def remade(original: Any, changes: Any) -> Any:
    """A copy of a dataclass or a named tuple, with the keywords in `changes`."""


def memo_of(function: Callable[..., Any]) -> Any:
    """The dict in which a cached function keeps its results. It lasts for one call of the program."""


def unsupported(reason: str) -> Any:
    """An obstacle, if the compiler ever gets here."""


def c_function(name: str, *floats: float) -> Any:
    """Call a function of floats from the C library, or one of LLVM's own."""


def float_bits(number: float) -> Any:
    """The 64 bits of a float, as a whole number."""


def new_memory(count: int, dtype: np.dtype) -> Any:
    """Room for so many of an array's numbers."""


def no_memory(memory: Any) -> Any:
    """A null address, of the same kind as some memory."""


def has_memory(memory: Any) -> Any:
    """Whether an address is not null."""


def is_read_only(memory: Any) -> Any:
    """Whether a write to this memory would be an obstacle."""


def dtype_of(memory: Any) -> Any:
    """The dtype of the numbers in an array's memory."""


def result_dtype(function: Callable[..., Any], *operands: Any) -> Any:
    """The dtype that NumPy's function gives for such arrays and numbers."""


def nesting(source: Any) -> Any:
    """The depth of some nested sequences of numbers, and their dtype without and with the widest among them."""
