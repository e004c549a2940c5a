"""Watching plain Python as it runs, to count its work."""

import contextlib
import sys
from collections.abc import Callable, Collection, Iterator
from types import FrameType
from typing import Any

import numpy as np

Tracer = Callable[[FrameType, str, Any], Any]
# The functions that import a module and that compile a helper of Numba's. A process does that work only once.
_DONE_ONCE = {"_find_and_load", "_compile_for_args"}


@contextlib.contextmanager
def traced(tracer: Tracer) -> Iterator[None]:
    """Inside, this thread has this trace function, in place of a debugger's."""
    earlier = sys.gettrace()
    sys.settrace(tracer)
    try:
        yield
    finally:
        sys.settrace(earlier)


class _OverLimit(BaseException):
    """Ends an author's code. It is no Exception, so that their own handlers let it pass."""


def _is_generated_for_us(frame: FrameType) -> bool:
    """Whether a frame is of a method that Python wrote for a named tuple or for a dataclass of ours.

    Those share a made-up file name with the methods of an author's dataclass, but may run outside the author's code.
    """
    module = str(frame.f_globals.get("__name__"))
    return frame.f_code.co_filename == "<string>" and module.startswith(("impar_sim.", "namedtuple_"))


class Meter:
    """Counts steps: each line of an author's files that runs, and each call of any Python function."""

    def __init__(self, files: Collection[str], stop: np.ndarray) -> None:
        """`files` are the author's, and `stop` is the flag that stops the tables at which the code plays."""
        self.steps = 0.0
        self._limit = 0.0
        self._is_paused = False
        self._files = files
        self._stop = stop

    @property
    def is_over(self) -> bool:
        """Whether the last `counting` went past its limit."""
        return self.steps > self._limit

    @contextlib.contextmanager
    def counting(self, most: float) -> Iterator[None]:
        """Count what runs inside. After `most` steps the author's code is ended, with any compiled caller."""
        self._limit = self.steps + most
        with traced(self._on_call):
            yield
        if self.is_over:
            self._stop[0] = 0  # the tables are used again

    def _on_call(self, frame: FrameType, event: str, _: Any) -> Tracer | None:
        if self._is_paused:
            return None
        self.steps += 1
        code = frame.f_code
        if code.co_filename in self._files and not _is_generated_for_us(frame):
            return self._on_line
        if code.co_name in _DONE_ONCE:
            self._is_paused = True
            return self._until_it_returns
        return None

    def _until_it_returns(self, frame: FrameType, event: str, _: Any) -> Tracer:
        self._is_paused = event != "return"
        return self._until_it_returns

    def _on_line(self, frame: FrameType, event: str, _: Any) -> Tracer:
        self.steps += 1
        if self.steps > self._limit and event == "line":
            self._stop[0] = 1
            raise _OverLimit
        return self._on_line
