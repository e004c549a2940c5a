"""Trying an author's code without a trace: whatever it changes is put back, and whatever it prints is dropped."""

import array
import collections
import contextlib
import functools
import logging
import operator
import sys
import threading
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from impar_sim.strategies.fingerprints.references import References, cells_of, globals_in
from impar_sim.strategies.inspecting.contents import (
    CACHED,
    attributes_of,
    codes_in,
    has_authors_class,
    slots_of,
    steps_of,
)
from impar_sim.strategies.inspecting.ownership import is_own

_ABSENT = object()
_muting = threading.RLock()


class _Kept(NamedTuple):
    """One thing that can change. `read` gives a list of what it holds, and `write` puts such a list back."""

    name: str
    read: Callable[[], list[Any]]
    write: Callable[[list[Any]], None]


class Snapshot:
    """The state that some code reaches, as it stands now. An iterator's place is the one thing that it cannot keep."""

    def __init__(self, references: Iterable[References]) -> None:
        kept = [each for one in references for each in _changeable(one)]
        self._contents = [(each, each.read()) for each in kept]
        self.size = sum(1 + len(content) for _, content in self._contents)

    def _changed(self) -> list[tuple[_Kept, list[Any]]]:
        return [(each, content) for each, content in self._contents if not _is_same(each.read(), content)]

    def changes(self) -> list[str]:
        """The names of the things that have changed, with "" for those that have none."""
        return sorted({each.name for each, _ in self._changed()})

    def restore(self) -> list[str]:
        """Put back whatever has changed, and return what `changes` gave."""
        changed = self._changed()
        for each, content in changed:
            each.write(content)
        return sorted({each.name for each, _ in changed})


def _is_same(one: list[Any], other: list[Any]) -> bool:
    if len(one) != len(other):
        return False
    return one == other if one and type(one[0]) is _Bytes else all(map(operator.is_, one, other))


class _Bytes(bytes):
    """The content of an array, which is compared by value."""


def _changeable(references: References) -> Iterator[_Kept]:
    names: dict[int, str] = {}
    for function in references.functions:
        free = function.__code__.co_freevars
        names |= {id(value): name for name, value in globals_in(function).items()}
        names |= {id(value): name for name, value in zip(free, cells_of(function), strict=True)}
        steps = [step for code in codes_in(function.__code__) for step in steps_of(code)]
        for name in {step.argval for step in steps if step.opname in ("STORE_GLOBAL", "DELETE_GLOBAL")}:
            yield _global(function.__globals__, name)
        assigned = {step.argval for step in steps if step.opname == "STORE_DEREF"}
        yield from (
            _cell(cell, name) for name, cell in zip(free, function.__closure__ or (), strict=True) if name in assigned
        )
    objects = references.objects
    for value in filter(_has_authors_attributes, objects):
        owner = names.setdefault(id(value), getattr(value if isinstance(value, type) else type(value), "__name__", ""))
        for name, attribute in attributes_of(value).items():
            names.setdefault(id(attribute), f"{owner}.{name}")
        yield _Kept(owner, functools.partial(_read_attributes, value), functools.partial(_write_attributes, value))
    for value in objects:
        if kept := _content(value, names.get(id(value), "")):
            yield kept


def _has_authors_attributes(value: Any) -> bool:
    if isinstance(value, types.FunctionType | types.ModuleType | type):
        return is_own(value)
    return isinstance(value, types.SimpleNamespace) or has_authors_class(value)


def _global(namespace: dict[str, Any], name: str) -> _Kept:
    def write(content: list[Any]) -> None:
        namespace[name] = content[0]
        if content[0] is _ABSENT:
            del namespace[name]

    return _Kept(name, lambda: [namespace.get(name, _ABSENT)], write)


def _cell(cell: types.CellType, name: str) -> _Kept:
    def read() -> list[Any]:
        try:
            return [cell.cell_contents]
        except ValueError:  # it has no value yet
            return []

    def write(content: list[Any]) -> None:
        if content:
            cell.cell_contents = content[0]
        else:
            del cell.cell_contents

    return _Kept(name, read, write)


def _read_attributes(value: Any) -> list[Any]:
    return _flat(attributes_of(value))


def _write_attributes(value: Any, content: list[Any]) -> None:
    then, now, slots = _mapping(content), attributes_of(value), slots_of(type(value))
    for name in now.keys() - then.keys():
        (type if isinstance(value, type) else object).__delattr__(value, name)
    for name in (name for name in then if now.get(name, _ABSENT) is not then[name]):
        if isinstance(value, type):
            type.__setattr__(value, name, then[name])
        elif name in slots:
            slots[name].__set__(value, then[name])
        else:
            vars(value)[name] = then[name]


def _flat(mapping: dict[Any, Any]) -> list[Any]:
    return [*mapping, *mapping.values()]


def _mapping(flat: list[Any]) -> dict[Any, Any]:
    half = len(flat) // 2
    return dict(zip(flat[:half], flat[half:], strict=True))


def _content(value: Any, name: str) -> _Kept | None:
    """Of a container, an array, or a cached function that has yet to keep anything."""

    def refill(content: list[Any]) -> None:
        value.clear()
        if isinstance(value, dict):
            for key, item in _mapping(content).items():
                value[key] = item
        elif isinstance(value, set):
            value.update(content)
        else:
            value.extend(content)

    def overwrite(content: list[Any]) -> None:
        if isinstance(value, np.ndarray):
            value[...] = np.frombuffer(content[0], value.dtype).reshape(value.shape)
        else:
            value[:] = array.array(value.typecode, bytes(content[0])) if isinstance(value, array.array) else content[0]

    if isinstance(value, dict):
        return _Kept(name, lambda: _flat(value), refill)
    if isinstance(value, list | set | collections.deque):
        return _Kept(name, lambda: list(value), refill)
    if isinstance(value, np.ndarray) and value.flags.writeable and not value.dtype.hasobject:
        return _Kept(name, lambda: [_Bytes(np.asarray(value).tobytes())], overwrite)
    if isinstance(value, bytearray | array.array):
        return _Kept(name, lambda: [_Bytes(value)], overwrite)
    if type(value) is CACHED and not value.cache_info().currsize:
        return _Kept(name, lambda: [bool(value.cache_info().currsize)], lambda _: value.cache_clear())
    return None


class _Muted:
    """Stands for a stream, and drops what one thread writes to it."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._thread = threading.get_ident()

    def write(self, text: str) -> int:
        return len(text) if threading.get_ident() == self._thread else int(self._stream.write(text) or 0)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextlib.contextmanager
def muted() -> Iterator[None]:
    """Inside, this thread prints and logs nothing, and passes any `breakpoint()`. Our own notices wait for the end."""
    thread = threading.get_ident()
    notices: list[logging.LogRecord] = []

    def is_anothers(record: logging.LogRecord) -> bool:
        return record.thread != thread

    def hold_back(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            notices.append(record)
        return is_anothers(record)

    ours = logging.getLogger("impar_sim")
    loggers = [logging.root, *logging.root.manager.loggerDict.values()]
    handlers = {handler for logger in loggers for handler in getattr(logger, "handlers", ())}
    with _muting, contextlib.ExitStack() as stack:
        stack.callback(lambda: list(map(ours.handle, notices)))
        for filterer, keeps in [(ours, hold_back), *((handler, is_anothers) for handler in handlers)]:
            filterer.addFilter(keeps)
            stack.callback(filterer.removeFilter, keeps)
        stack.callback(setattr, sys, "breakpointhook", sys.breakpointhook)
        sys.breakpointhook = lambda *_, **__: None
        stack.enter_context(contextlib.redirect_stdout(_Muted(sys.stdout)))
        stack.enter_context(contextlib.redirect_stderr(_Muted(sys.stderr)))
        yield
