"""Stdout is for data alone, and a stderr that nobody reads must not cost a run."""

import functools
import io
import os
import sys
from collections.abc import Iterable
from typing import Any, TextIO

_OUT = 1
_ERR = 2


class _Forgiving(io.FileIO):
    """A file that drops whatever it cannot write."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data) or len(data)
        except OSError:
            return len(data)


def _discard(descriptor: int) -> None:
    """Point a file descriptor at the null device."""
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)


def make_safe() -> None:
    """Make sure that no closed stream, broken stderr or unprintable character can stop the command."""
    for number, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
        if stream is None:  # closed, so the next file opened would take its number
            _discard(number)
    if not (sys.stderr and sys.stderr.isatty()):
        encoding = getattr(sys.stderr, "encoding", None)
        raw = _Forgiving(_ERR, "w", closefd=False)
        sys.stderr = io.TextIOWrapper(raw, encoding, errors="backslashreplace", write_through=True)
    sys.stdout = sys.stdout or io.TextIOWrapper(io.FileIO(_OUT, "w", closefd=False))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@functools.cache
def reserve_stdout() -> TextIO:
    """Give the real stdout, and send to stderr whatever Python, compiled code or a child process prints from now on."""
    # Unlike FileIO, `open` recognises a Windows console, which must be written to in its own way (PEP 528).
    data = open(os.dup(_OUT), "w", encoding=sys.stdout.encoding, errors="backslashreplace")  # noqa: SIM115
    os.dup2(_ERR, _OUT)
    sys.stdout = sys.stderr
    return data


def emit(data: str | bytes | Iterable[str]) -> None:
    """Write to the real stdout."""
    stream = reserve_stdout()
    try:
        if isinstance(data, bytes):
            stream.buffer.write(data)
        else:
            stream.writelines([data] if isinstance(data, str) else data)
        stream.flush()
    except BrokenPipeError:
        # Python flushes the stream again as it exits, and would print an error if that met the broken pipe.
        _discard(stream.fileno())
        raise
