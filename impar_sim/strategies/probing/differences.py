"""Finding the first line at which compiled code works out another number than its Python does."""

import linecache
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from impar_sim.compiler.kernels import Flags
from impar_sim.errors import brief
from impar_sim.native.mailbox import WORDS, mailbox
from impar_sim.native.memory import Callback, call, set_real, word_at
from impar_sim.strategies.compiling.compilation import Compilation, Site
from impar_sim.strategies.compiling.error_messages import with_source
from impar_sim.strategies.fingerprints.references import References
from impar_sim.strategies.inspecting.bytecode import steps_of
from impar_sim.strategies.inspecting.contents import CACHED, is_cached_table
from impar_sim.strategies.inspecting.ownership import module_name
from impar_sim.strategies.probing.tracing import Tracer, traced

ROUNDING = 1e-6  # NumPy adds in another order than compiled code does, and float32 has seven digits
_LARGEST_INDEX = 100  # a whole number below this is taken to pick something, such as a move
_START, _WHOLE, _REAL = range(3)  # the messages that compiled code sends: a site's number, and then its numbers
Numbers = list[float]
Ask = Callable[[int | None], object]  # puts the question to some compiled code, or with None to Python


class Difference(NamedTuple):
    """The numbers that compiled code and Python put in one variable."""

    site: Site
    compiled: Numbers
    python: Numbers | None  # None if Python never gets there

    def __str__(self) -> str:
        file, _, line, name = self.site
        what = "the result" if name == "return" else name
        if self.python:
            told = f"{what} is {_written(self.compiled)} compiled and {_written(self.python)} in Python"
        else:
            told = "compiled code has a number here, and Python has none"
        return with_source(f"at {file}, line {line}, {told}", file, line)


def _written(numbers: Numbers) -> str:
    return brief(numbers[0] if len(numbers) == 1 else numbers)


def is_rounded(one: float, other: float) -> bool:
    """Whether they differ by no more than the last digits of a NumPy function can explain."""
    if isinstance(one, int) and isinstance(other, int):
        return one == other
    return _is_same(one, other) or math.isclose(one, other, rel_tol=ROUNDING, abs_tol=1e-12)


def _is_same(one: float, other: float) -> bool:
    are_both_nan = one != one and other != other  # math.isnan refuses a very large whole number
    return one == other or are_both_nan


def uses_numpy(references: References) -> bool:
    """Whether some code reaches NumPy or an array, so that its last digits may differ when it is compiled."""
    return any(module_name(each).startswith("numpy") or isinstance(each, np.ndarray) for each in references.objects)


def _each_number(value: Any, whole: Callable[[int], Any], real: Callable[[float], Any]) -> None:
    """Hand over the numbers in a value, in order. It runs both compiled and as plain Python."""
    if isinstance(value, (int, np.integer, np.bool_)):
        whole(int(value))
    elif isinstance(value, (float, np.floating)):
        real(float(value))
    elif isinstance(value, np.ndarray):
        for item in value.ravel():
            _each_number(item, whole, real)
    elif isinstance(value, (list, tuple)):
        for item in value:
            _each_number(item, whole, real)


def _send(kind: int, number: int) -> None:
    """Send a message from compiled code to a Probe. The mailbox has the Probe's address, then room for a float."""
    call(word_at(mailbox()), kind, number, 0)


def _send_whole(value: int) -> None:
    _send(_WHOLE, value)


def _send_real(value: float) -> None:
    set_real(mailbox(), 8, value)
    _send(_REAL, 0)


def _reporter(number: int, code: CodeType, site: Site) -> Callable[[Any], None]:
    """The function that compiled code is to call with each value of a site."""

    def report(value: Any) -> None:
        _send(_START, number)
        _each_number(value, _send_whole, _send_real)

    return report if _can_be_followed(code, site.line, site.name) else _ignore


class Probe:
    """A second build of some code, which reports every value that its author's lines assign or return.

    Only one thread at a time may use any of them.
    """

    def __init__(self, compilation: Compilation, references: References, flags: Flags) -> None:
        self._sources = references
        self._reported: list[tuple[Site, Numbers]] = []
        self._callback = Callback(self._receive, 0)
        self._program, self._sites = compilation.reporting(_reporter, flags)

    def _receive(self, kind: int, number: int, _: int) -> int:
        if kind == _START:
            self._reported.append((self._sites[number], []))
        else:
            _site, numbers = self._reported[-1]
            numbers.append(number if kind == _WHOLE else float(np.int64(WORDS[1]).view(np.float64)))
        return 0

    def answer(self, ask: Ask) -> object:
        """What this build answers, or None if it could not be made."""
        self._reported.clear()
        WORDS[0] = self._callback.address
        return ask(self._program.address) if self._program else None

    def differences(self, ask: Ask, is_alike: Callable[[float, float], bool]) -> Iterator[Difference]:
        """Where the values of its last `answer` differ from Python's, in the order in which they were worked out.

        Compiled code may skip work that Python repeats, so its values at a site need only be among Python's, in order.
        """
        caches = [each for each in self._sources.objects if type(each) is CACHED and not is_cached_table(each)]
        for cached in caches:
            cached.cache_clear()
        expected = _values_in_python(ask, {site for site, _ in self._reported})
        reached = dict.fromkeys(expected, 0)
        for site, numbers in self._reported:
            if not numbers:
                continue
            values = expected[site]
            start = reached[site]
            places = list(range(start, len(values)))
            if caches:  # Python looks a cached function's result up where compiled code may work it out again
                places += range(start)
            found = next((at for at in places if _all_alike(numbers, values[at], is_alike)), None)
            if found is None:
                yield Difference(site, numbers, values[min(start, len(values) - 1)] if values else None)
                reached[site] = start + 1
            else:
                reached[site] = max(start, found + 1)

    def first_difference(self, ask: Ask) -> Difference | None:
        """The first difference, or in code that uses NumPy the first that is more than rounding."""
        return next(self.differences(ask, is_rounded if uses_numpy(self._sources) else _is_same), None)

    def is_only_rounding(self, ask: Ask) -> bool:
        """Whether the last digit of a NumPy function explains all that differs.

        It does if the first difference is that small, and a larger one is only of an index, as when a tie is broken.
        """
        first = next(self.differences(ask, _is_same), None)
        if first is None or not _all_alike(first.compiled, first.python or [], is_rounded):
            return False
        larger = self.first_difference(ask)
        if larger is None:
            return True
        if all(isinstance(each, int) and abs(each) < _LARGEST_INDEX for each in larger.compiled):
            return True
        noise = ROUNDING * max(map(abs, first.compiled))  # what is left when two such numbers are subtracted
        return _all_alike(larger.compiled, larger.python or [], lambda one, other: abs(one - other) <= noise)


def _ignore(value: Any) -> None:
    """Report nothing."""


def _can_be_followed(code: CodeType, line: int, name: str) -> bool:
    """Whether a variable's values on a line can be compared.

    Python shows a variable only as a line leaves it, so not if it is assigned twice there. And what `np.empty` holds
    means nothing.
    """
    on_line = [step for step in steps_of(code) if step.positions and step.positions.lineno == line]
    stores = [step for step in on_line if step.opname.startswith(("STORE_FAST", "STORE_DEREF"))]
    stored = [step.argval[0] if step.opname == "STORE_FAST_LOAD_FAST" else step.argval for step in stores]
    return stored.count(name) < 2 and ".empty" not in linecache.getline(code.co_filename, line)


def _all_alike(one: Numbers, other: Numbers, is_alike: Callable[[float, float], bool]) -> bool:
    return len(one) == len(other) and all(map(is_alike, one, other))


def _values_in_python(ask: Ask, sites: set[Site]) -> dict[Site, list[Numbers]]:
    """Put the question to Python, and note the numbers of each value that it has at each site."""
    found: dict[Site, list[Numbers]] = {site: [] for site in sites}
    by_line = defaultdict[tuple[str, str, int], list[Site]](list)
    for site in sites:
        by_line[site.file, site.function, site.line].append(site)
    files = {site.file for site in sites}

    def on_call(frame: FrameType, *_: Any) -> Tracer | None:
        code = frame.f_code
        line = frame.f_lineno  # the one that has just run

        def on_line(frame: FrameType, event: str, result: Any) -> Tracer:
            nonlocal line
            variables = {**frame.f_locals, "return": result} if event == "return" else frame.f_locals
            for site in by_line.get((code.co_filename, code.co_name, line), ()):
                if site.name in variables:
                    numbers: Numbers = []
                    found[site].append(numbers)
                    _each_number(variables[site.name], numbers.append, numbers.append)
            line = frame.f_lineno
            return on_line

        return on_line if code.co_filename in files else None

    with traced(on_call):
        ask(None)
    return found
