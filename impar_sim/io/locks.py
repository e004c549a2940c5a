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
    """With `wait`, it waits for any other run to finish with the file. Otherwise that is an error."""
    name = path.name[:100]
    return _claim(path, path.with_name(f".{name}.lock"), [f".{glob.escape(name)}.*.tmp"], wait)


def claim_folder(folder: Path, whole: bool = False) -> contextlib.AbstractContextManager[None]:
    """For a result's tables in it, or with `whole` for all that is in it and in the folders just inside it."""
    drafts = [".*.tmp", "*/.*.tmp"] if whole else [".*.csv.*.tmp", ".*.json.*.tmp"]
    return _claim(folder, folder / ".lock", drafts, wait=False)


@contextlib.contextmanager
def _claim(place: Path, lock_file: Path, drafts: list[str], wait: bool) -> Iterator[None]:
    folder, name = lock_file.parent, lock_file.resolve()
    if name in _held.get():  # by a caller
        yield
        return
    with contextlib.ExitStack() as stack:
        for new in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
            stack.callback(_remove_if_empty, new)
        folder.mkdir(parents=True, exist_ok=True)
        if _lock(stack, place, lock_file, wait):
            for draft in [each for pattern in drafts for each in folder.glob(pattern) if DRAFT.fullmatch(each.name)]:
                draft.unlink(missing_ok=True)
        stack.callback(_remove_lock_file, lock_file)
        stack.callback(_held.reset, _held.set(_held.get() | {name}))
        yield


def _lock(stack: contextlib.ExitStack, place: Path, lock_file: Path, wait: bool) -> bool:
    """False on a file system that has no locks."""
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
