"""Reading files, and text as editors save it: UTF-8, Windows-1252, or UTF-16 or UTF-32 with a byte-order mark."""

import contextlib
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from impar_sim.errors import InputError

_FIRST_CHARACTERS = 100  # in which a zero byte shows that a file is not text that we can read


@contextlib.contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    """Opens a file to read its bytes, where `-` is the standard input. A failure becomes an InputError."""
    is_stdin = str(path) == "-"
    if is_stdin and sys.stdin is None:
        raise InputError("cannot read -, because the standard input is closed")
    try:
        with open(sys.stdin.fileno(), "rb", closefd=False) if is_stdin else path.expanduser().open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None


def read_text(path: Path, limit: int) -> str:
    """Reads a file of up to `limit` bytes as text, with plain line ends."""
    with opened(path) as file:
        return text_of(file.read(limit + 1), path, limit)


def text_of(data: bytes, path: Path, limit: int) -> str:
    """Turns all the bytes of a file into text, with plain line ends. More than `limit` bytes are refused."""
    if len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit:,} bytes; split it")
    text, _ = _decoded(data, path)
    return re.sub(r"\r+\n?", "\n", text).removesuffix("\x1a")  # some Windows tools end a file with Ctrl-Z


def stream_of(start: bytes, rest: io.BufferedReader, path: Path) -> tuple[str, io.TextIOWrapper]:
    """Opens a file of JSON lines that may be too long to hold in memory, of which `start` has already been read.

    Returns the first line as text, and a stream of all the lines in that line's encoding.
    """
    length = len(start.partition(b"\n")[0])
    first_line, encoding = _decoded(start[: length - length % 4], path)  # so as to cut no character of UTF-16 or 32
    return first_line, io.TextIOWrapper(io.BufferedReader(_Rejoined(start, rest)), encoding, errors="replace")


def _decoded(data: bytes, path: Path) -> tuple[str, str]:
    """Returns the text of some bytes, and the name of their encoding."""
    from bs4.dammit import UnicodeDammit  # slow to import, and many runs read no file

    if not data:
        return "", "utf-8"
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if "\0" in text[:_FIRST_CHARACTERS]:
        raise InputError(
            f"{path} is not text, or is UTF-16 without a byte-order mark; "
            "save it as UTF-8 text, or from a spreadsheet as CSV"
        )
    return text, decoded.original_encoding or "utf-8"


class _Rejoined(io.RawIOBase):
    """The bytes that were read from a file, followed by the rest of it. A pipe cannot be rewound to read them again."""

    def __init__(self, start: bytes, rest: io.BufferedReader) -> None:
        self._start = io.BytesIO(start)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._rest.readinto1(buffer)
