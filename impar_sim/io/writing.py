"""Writing files so that a crash leaves the old file or the new."""

import contextlib
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from impar_sim.errors import InputError
from impar_sim.version import FORMAT

DRAFT = re.compile(r"\..+\.[0-9a-f]{32}\.tmp")  # what a write that was killed leaves behind
_LEAVES_ITS_PARENT = re.compile(r"[/\\]|^\.|^\w:|[. ]$")  # Windows drops a last dot or space
_FORBIDDEN_ON_WINDOWS = re.compile(r'[<>:"|?*]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE)
Content = str | bytes | Iterable[str | bytes]


def check_format(found: object, source: object) -> None:
    """Refuse a file that a later version wrote, or that misstates its format."""
    if str(found).strip() not in map(str, range(1, FORMAT + 1)):
        raise InputError(f"{source} has format {found!r}, and this version reads up to {FORMAT}; upgrade impar-sim")


def is_safe_name(name: object) -> bool:
    """Whether a name, used as a folder's, stays inside its parent on every system."""
    if not isinstance(name, str) or not name.isprintable() or not 0 < len(name.encode()) <= 200:
        return False
    if os.name == "nt" and _FORBIDDEN_ON_WINDOWS.search(name):
        return False
    return not _LEAVES_ITS_PARENT.search(name)


def relative_path(path: Path, folder: Path) -> str:
    """Returns the way from a folder to a path, which holds if both move together. Across drives it is absolute."""
    try:
        return Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()
    except ValueError:
        return path.resolve().as_posix()


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name[:100]}.{uuid.uuid4().hex}.tmp")


def check_writable(folder: Path) -> None:
    """Try a folder, or the one that it would be made in, before any work is done for it. Nothing is left there."""
    try:
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists() or place.is_symlink())
        if not nearest.is_dir():
            raise InputError(f"{nearest} is not a folder; choose another place")
        draft = _draft_of(nearest / "trial")
        try:
            draft.write_bytes(b"?")
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error.strerror}; choose another place") from None


def check_replaceable(path: Path, force: bool) -> None:
    """Refuse a place for a file that cannot be written, or that is taken and not forced."""
    check_writable(path.parent)
    if path.is_dir():
        raise InputError(f"{path} is a folder; choose another name")
    if path.exists() and not force:
        raise InputError(f"{path} exists; choose another place, or replace it with --force")


@contextlib.contextmanager
def drafts_of(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Gives a draft to write for each path. Once all are whole they replace the paths, in order, each in one step."""
    drafts = list(map(_draft_of, paths))
    try:
        yield drafts
        for path, draft in zip(paths, drafts, strict=True):
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            with contextlib.suppress(OSError):
                shutil.copymode(path, draft)
        for path, draft in zip(paths, drafts, strict=True):
            draft.replace(path)
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


def write_together(contents: Mapping[Path, Content]) -> None:
    """Write several files, of which none is replaced before all are whole. Content may come in parts."""
    with drafts_of(list(contents)) as drafts:
        for draft, content in zip(drafts, contents.values(), strict=True):
            parts = [content] if isinstance(content, str | bytes) else content
            with draft.open("xb") as file:
                for part in parts:
                    file.write(part.encode() if isinstance(part, str) else part)


def write_atomically(path: Path, content: Content) -> None:
    write_together({path: content})
