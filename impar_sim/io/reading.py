"""Reading files, and text as editors save it."""

import contextlib
import io
import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import charset_normalizer

from impar_sim.errors import InputError

# Those that the docs name, ranked for when several fit.
ENCODINGS = {"ascii": 0, "utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}
_SAMPLE_BYTES = 1024


@contextlib.contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    """A file to read, where `-` is the standard input."""
    try:
        if str(path) == "-" and sys.stdin is None:
            raise InputError("cannot read -, because the standard input is closed")
        with (
            open(sys.stdin.fileno(), "rb", closefd=False) if str(path) == "-" else path.expanduser().open("rb") as file
        ):
            yield file
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None


def _decoded(data: bytes, path: Path) -> charset_normalizer.CharsetMatch:
    """The library's limit on noise is lifted: it takes tiles and arrows for noise, and then UTF-8 for cp1252."""
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=list(ENCODINGS), threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise InputError(f"{path} is not text; save it as UTF-8 text, or from a spreadsheet as CSV")
    # It files a match under another whose text has the same hash, as short cp1252 and UTF-16 texts can.
    fitting = [each for match in matches for each in (match, *match.submatch)]
    return min(fitting, key=lambda match: ("\0" in str(match), ENCODINGS[match.encoding]))


def read_text(path: Path, limit: int) -> str:
    """A file's text, with plain line ends."""
    with opened(path) as file:
        return text_in(file, path, limit)


def text_in(file: io.BufferedReader, path: Path, limit: int) -> str:
    data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit:,} bytes; split it")
    return re.sub(r"\r+\n?", "\n", str(_decoded(data, path))).removesuffix("\x1a")


class Sampled(io.RawIOBase):
    """A file whose `start` has been read as text, and which can still be read whole, even if it is a pipe."""

    def __init__(self, file: io.BufferedReader, path: Path) -> None:
        sample = file.read(_SAMPLE_BYTES)
        # It must not end inside a character, and none of ours has more than four bytes.
        while not sample[-4:].isascii() and len(sample) < 64 * _SAMPLE_BYTES and (more := file.read(4)):
            sample += more
        match = _decoded(sample, path)
        self.start, self._parts = str(match), (io.BytesIO(sample), file)
        self._encoding = "utf_8_sig" if match.encoding in ("ascii", "utf_8") else match.encoding

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._parts[0].readinto(buffer) or self._parts[1].readinto1(buffer)

    def as_bytes(self) -> io.BufferedReader:
        return io.BufferedReader(self)

    def as_lines(self) -> io.TextIOWrapper:
        """In the encoding of its start, so that a file of any size takes little memory."""
        return io.TextIOWrapper(self.as_bytes(), self._encoding, errors="replace")
