"""One rule for every file that we write: if the user has changed it, it is kept, and they are told.

It stays where it is, and the new file gets the next free name, such as `README-2.md`. We know a file to be as we left
it by a digest. A page or a chart carries its own, which is its *seal*. Other files are listed with theirs in the
`result.json` or `run.json` beside them.
"""

import glob
import hashlib
import itertools
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from impar_sim.errors import notice
from impar_sim.io.writing import write_together

MARK = "Drawn by impar-sim"  # a seal begins with it
_SEAL = re.compile(MARK.encode() + rb" #([0-9a-f]{16}).{4}", re.DOTALL)  # in a PNG, a checksum of it follows
_MOST_SEALED_BYTES = 256 << 20
_MOST_NAMED = 3  # files in a notice
IsOurs = Callable[[Path], bool]  # whether a file is as we wrote it, and so may be replaced
Write = Callable[[str], bytes]  # it makes a file with a given mark in it


def content_digest(content: bytes) -> str:
    """Returns a digest that ignores the ends of lines, which Git may change."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def exact_digest(file: Path) -> str:
    """Returns a digest of every byte of a file, which need not fit in memory."""
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()[:16]


def _seal_for(name: str, content: bytes) -> str:
    return content_digest(os.fsencode(name) + _SEAL.sub(b"", content))


def sealed(name: str, write: Write) -> bytes:
    """Returns the bytes of a file that holds a digest of its own name and content.

    Editors keep a file's metadata, so the mark alone would claim a file that the user has changed or copied.
    """
    with_a_blank_seal = write(f"{MARK} #{'0' * 16}")
    return write(f"{MARK} #{_seal_for(name, with_a_blank_seal)}")


def _content_of(file: Path) -> bytes:
    """Returns a file's bytes, or none for what cannot be a sealed file."""
    return file.read_bytes() if file.is_file() and file.stat().st_size <= _MOST_SEALED_BYTES else b""


def has_mark(file: Path) -> bool:
    """Whether we drew a file, or the one that the user made it from."""
    return MARK.encode() in _content_of(file)


def is_sealed(file: Path) -> bool:
    """Whether a file has a seal, and is as it was when that was made."""
    content = _content_of(file)
    seal = _SEAL.search(content)
    return seal is not None and seal[1].decode() == _seal_for(file.name, content)


def has_broken_seal(file: Path) -> bool:
    return _SEAL.search(_content_of(file)) is not None and not is_sealed(file)


def _numbered(path: Path, number: int) -> Path:
    return path if number == 1 else path.with_stem(f"{path.stem}-{number}")


def with_numbered(path: Path) -> list[Path]:
    """Returns the files that have this name, or a numbered one that was given in its stead."""
    others = path.parent.glob(f"{glob.escape(path.stem)}-*{path.suffix}")
    numbered = [file for file in others if file.stem.removeprefix(f"{path.stem}-").isdecimal()]
    return [file for file in [path, *sorted(numbered)] if file.exists()]


def free_place(path: Path, is_ours: IsOurs) -> Path:
    """Returns the first of a file's names that is free, or that holds a file of ours."""
    places = (_numbered(path, number) for number in itertools.count(1))
    return next(place for place in places if not os.path.lexists(place) or is_ours(place))


def _tell(sentences: list[str]) -> None:
    for sentence in sentences[:_MOST_NAMED]:
        notice(sentence)
    if len(sentences) > _MOST_NAMED:
        notice(f"{len(sentences) - _MOST_NAMED} more files are kept for the same reason")


def _kept(file: Path) -> str:
    return f"{file} may hold changes of yours, so it is kept"


def places_for(wanted: Mapping[Path, IsOurs]) -> dict[Path, Path]:
    """Returns where to write each file. With each path comes the test of whether a file there may be replaced."""
    places = {path: free_place(path, is_ours) for path, is_ours in wanted.items()}
    _tell([f"{_kept(path)}; the new one is {place.name}" for path, place in places.items() if place != path])
    return places


def place_for(path: Path, is_ours: IsOurs = is_sealed) -> Path:
    return places_for({path: is_ours})[path]


def remove_unchanged(stale: Mapping[Path, IsOurs]) -> None:
    """Remove files that are out of date, but for those that the user has changed."""
    changed = [file for file, is_ours in stale.items() if not is_ours(file)]
    for file in stale.keys() - changed:
        file.unlink(missing_ok=True)
    _tell([f"{_kept(file)}, though it is now out of date" for file in changed])


def copy_if_changed(file: Path) -> None:
    """Keeps a copy of a changed file that must be replaced under its own name, since that is how it is found."""
    if has_broken_seal(file):
        copy = free_place(file, lambda place: False)
        write_together({copy: file.read_bytes()})
        notice(f"{_kept(file)} as {copy.name}")


def placed_and_sealed(path: Path, write: Write, is_ours: IsOurs = is_sealed) -> tuple[Path, bytes]:
    """Returns where to write a sealed file, and its bytes. A file that already has that content may be replaced."""

    def is_the_same(file: Path) -> bool:
        return content_digest(_content_of(file)) == content_digest(sealed(file.name, write))

    place = place_for(path, lambda file: is_ours(file) or is_the_same(file))
    return place, sealed(place.name, write)


def page_writer(page: str) -> Write:
    """Returns the Write of a page from our templates, which have the mark in a comment."""
    return lambda mark: page.replace(f"<!-- {MARK} -->", f"<!-- {mark} -->", 1).encode()


def write_page(path: Path, page: str, force: bool) -> None:
    """Write a page that the user has named. With `force` they have asked for whatever is there to be replaced."""
    place, content = placed_and_sealed(path, page_writer(page), lambda file: force or is_sealed(file))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_together({place: content})
    notice(f"wrote {place}")
