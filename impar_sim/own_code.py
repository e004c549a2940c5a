"""Digests of this package's own files, shipped models included, so that no result outlives the code that made it."""

import functools
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).parent
_SUFFIXES = (".py", ".npy", ".npz")
# Only what is listed here is left out of a result's identity, so a new file counts unless it is shown not to matter.
_PRESENTATION = re.compile(
    r"(cli|reporting|terminal|web)/.*|experiments/(report|\w+/(charts|command|page|wording|rate_charts))\.py"
)


def digest_of_files(files: Iterable[Path]) -> str:
    """Of source files, but for their line ends, which differ between checkouts; and of data files whole."""
    digest = hashlib.sha256()
    for file in sorted(files, key=Path.as_posix):
        content = file.read_bytes()
        digest.update(hashlib.sha256(content.replace(b"\r", b"") if file.suffix == ".py" else content).digest())
    return digest.hexdigest()[:16]


@functools.cache
def source_in(folder: str) -> str:
    return digest_of_files((PACKAGE / folder).rglob("*.py"))


def playing_code() -> list[str]:
    """What decides any strategy's games: the rules, the view, and how a strategy is compiled and called."""
    return [source_in(folder) for folder in ("native", "compiler", "engine", "strategies")]


def _all_files() -> list[Path]:
    return [file for file in PACKAGE.rglob("*") if file.suffix in _SUFFIXES]


@functools.cache
def deciding_code() -> str:
    """All that may decide a number in a result."""
    files = _all_files()
    return digest_of_files(file for file in files if not _PRESENTATION.fullmatch(file.relative_to(PACKAGE).as_posix()))


@functools.cache
def whole_package() -> str:
    return digest_of_files(_all_files())
