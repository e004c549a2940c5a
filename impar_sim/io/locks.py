"""Making sure that only one run at a time writes a file, or into a folder.

The system drops a lock with its process, so a killed run blocks nobody. The next claim clears away its drafts.
"""

import contextlib
import contextvars
import errno
import glob
from collections.abc import Iterator
from pathlib import Path

from impar_sim.errors import RunError, notice
from impar_sim.io.writing import DRAFT

_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.EINVAL)
_held = contextvars.ContextVar[frozenset[Path]]("held", default=frozenset())


def claim_file(path: Path, wait: bool = False) -> contextlib.AbstractContextManager[None]:
    """Keeps other runs from a file. If one has it already that is an error, or with `wait` it is waited for."""
    name = path.name[:100]
    return _claim(path, path.with_name(f".{name}.lock"), [f".{glob.escape(name)}.*.tmp"], wait)


def claim_folder(folder: Path, whole: bool = False) -> contextlib.AbstractContextManager[None]:
    """Keeps other runs from a folder. With `whole`, the drafts of every file in it and just below it are ours too."""
    drafts = [".*.tmp", "*/.*.tmp"] if whole else [".*.csv.*.tmp", ".*.json.*.tmp"]
    return _claim(folder, folder / ".lock", drafts, wait=False)


@contextlib.contextmanager
def _claim(place: Path, lock_file: Path, drafts: list[str], wait: bool) -> Iterator[None]:
    """Holds a lock file, in a folder that is made if need be. `drafts` are patterns for what a killed run left."""
    folder = lock_file.parent
    name = lock_file.resolve()
    if name in _held.get():  # by a caller
        yield
        return
    with contextlib.ExitStack() as stack:
        for parent in reversed([folder, *folder.parents]):
            if not parent.exists():
                stack.callback(_remove_if_empty, parent)
        folder.mkdir(parents=True, exist_ok=True)
        if _lock(stack, place, lock_file, wait):
            _remove_drafts(folder, drafts)
        stack.callback(_remove_lock_file, lock_file)
        token = _held.set(_held.get() | {name})
        stack.callback(_held.reset, token)
        yield


def _remove_drafts(folder: Path, patterns: list[str]) -> None:
    for pattern in patterns:
        for file in list(folder.glob(pattern)):
            if DRAFT.fullmatch(file.name):
                file.unlink(missing_ok=True)


def _lock(stack: contextlib.ExitStack, place: Path, lock_file: Path, wait: bool) -> bool:
    """Takes the lock until `stack` closes. Returns False on a file system that has no locks."""
    import filelock  # slow to import, and a run that saves nothing needs none

    # A marker file in place of a lock would outlive a killed run, and block its folder.
    lock = filelock.FileLock(lock_file, fallback_to_soft=False)
    try:
        try:
            stack.enter_context(lock.acquire(timeout=0))
        except filelock.Timeout:
            if not wait:
                raise RunError(f"another run is using {place}; wait for it, or choose another place") from None
            notice(f"waiting for another run to finish {place}")
            stack.enter_context(lock)
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        notice(f"{place} is on a file system without locks, so make sure that no other run uses it")
        return False
    return True


def _remove_lock_file(lock_file: Path) -> None:
    with contextlib.suppress(OSError):  # Windows refuses while it is locked, and filelock removes it there
        lock_file.unlink()


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()
