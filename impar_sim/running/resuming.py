"""The progress of a command that writes one file or one result. A job keeps its own, in its folder.

It is a folder with a note of what was asked, which is removed once the output is whole. The caller claims the output.
"""

import contextlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from impar_sim.errors import InputError, notice
from impar_sim.io.writing import DRAFT, write_atomically
from impar_sim.native.cache import cache_folder
from impar_sim.running.identity import Identity, why_not_the_same
from impar_sim.strategies.inspecting.digests import digest_of
from impar_sim.version import PLAIN_FORMAT, VERSION

REQUEST_FILE = "request.json"


def progress_beside(file: Path) -> Path:
    return file.with_name(f"{file.name}.progress")


def progress_in(folder: Path) -> Path:
    return folder / "result.progress"


def progress_in_cache(request: object) -> Path:
    """For a command that saves nothing. `request` is its flags, as they were typed."""
    return cache_folder() / "progress" / digest_of(request)[:24]


def _request_in(progress: Path) -> dict[str, Any]:
    """Empty if there is none that can be read."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        found = json.loads((progress / REQUEST_FILE).read_bytes())
        return {"identity": dict(found["identity"]), "games": int(found["games"]), "version": found["version"]}
    return {}


def earlier_seed(progress: Path) -> int | None:
    """For going on with a run whose seed was drawn."""
    return _request_in(progress).get("identity", {}).get("seed")


def _work_in(progress: Path) -> list[Path]:
    return [file for file in progress.glob("*") if file.name != REQUEST_FILE and not DRAFT.fullmatch(file.name)]


def _why_not_go_on(progress: Path, identity: Identity, games: int) -> str | None:
    earlier = _request_in(progress)
    if not earlier:
        return f"its {REQUEST_FILE} is damaged"
    reason = why_not_the_same(identity, earlier["identity"], earlier["version"])
    if reason is None and earlier["games"] > games:
        return f"it was for {earlier['games']:,} games, more than are asked for now"
    return reason


@contextlib.contextmanager
def keeping_progress(progress: Path, identity: Identity, games: int, force: bool) -> Iterator[None]:
    """Inside, `progress` holds only work of this very run. Another run's is removed with `force`, and else refused."""
    if progress.is_file() or (_work_in(progress) and not (progress / REQUEST_FILE).exists()):
        raise InputError(f"progress would be kept in {progress}, which impar-sim did not make; move it away")
    if _work_in(progress):
        reason = _why_not_go_on(progress, identity, games)
        if reason is None:
            notice(f"going on from {progress}")
        elif force:
            shutil.rmtree(progress)
        else:
            raise InputError(
                f"{progress} holds the progress of a stopped run, and {reason}; "
                "ask for the same to go on from it, or use --force to discard it"
            )
    progress.mkdir(exist_ok=True)
    with _until_finished(progress, identity, games):
        yield


@contextlib.contextmanager
def keeping_spare_progress(progress: Path, identity: Identity, games: int, afresh: bool) -> Iterator[bool]:
    """The same in the cache, where nothing is the user's or is claimed. Gives False if it cannot be written."""
    if _work_in(progress):
        if afresh or _why_not_go_on(progress, identity, games):
            shutil.rmtree(progress, ignore_errors=True)
        else:
            notice("going on from where this command was stopped; --force would start it afresh")
    with contextlib.ExitStack() as stack:
        try:
            progress.mkdir(parents=True, exist_ok=True)
            stack.enter_context(_until_finished(progress, identity, games))
        except OSError:
            writable = False
        else:
            writable = True
        yield writable


@contextlib.contextmanager
def _until_finished(progress: Path, identity: Identity, games: int) -> Iterator[None]:
    request = {"format": PLAIN_FORMAT, "version": VERSION, "games": games, "identity": identity}
    write_atomically(progress / REQUEST_FILE, json.dumps(request))
    try:
        yield
    except BaseException:
        if not _work_in(progress):
            shutil.rmtree(progress, ignore_errors=True)
        raise
    shutil.rmtree(progress, ignore_errors=True)
