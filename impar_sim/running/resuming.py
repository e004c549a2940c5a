"""Where a checkpoint is kept until its output is whole, and whether a run may go on from the one that is there.

Its folder also has a note of what was asked. A job needs none of this: its checkpoints stay beside its results.
"""

import contextlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from impar_sim.errors import InputError, notice
from impar_sim.io.writing import DRAFT
from impar_sim.native.cache import cache_folder
from impar_sim.own_code import deciding_code
from impar_sim.running.checkpoint import Checkpoint
from impar_sim.running.identity import Identity, why_not_the_same
from impar_sim.strategies.inspecting.digests import digest_of
from impar_sim.version import VERSION

REQUEST_FILE = "request.json"


class Request(NamedTuple):
    """What a run was asked for. One that `can_grow` may go on from a run that was asked for fewer games."""

    identity: Identity
    games: int
    can_grow: bool = True


def progress_beside(file: Path) -> Path:
    """The folder for the progress of a run that writes this file."""
    return file.with_name(f"{file.name}.progress")


def progress_in(folder: Path) -> Path:
    """The folder for the progress of a run that saves its result in this folder."""
    return folder / "result.progress"


def progress_in_cache(flags: object) -> Path:
    """The folder for the progress of a command that saves nothing, and was typed with these flags."""
    return cache_folder() / "progress" / digest_of(flags)[:24]


def earlier_seed(progress: Path) -> int | None:
    """The seed of the stopped run whose progress is in this folder, so that one which was drawn is used again."""
    earlier = _request_in(progress)
    return earlier["identity"].get("seed") if earlier else None


@contextlib.contextmanager
def keeping_progress(progress: Path, request: Request, force: bool, spare: bool = False) -> Iterator[Checkpoint]:
    """A checkpoint in the folder `progress` that holds only this run's work. It is removed if the block ends well.

    Another run's work is refused, or with `force` discarded. The caller must have claimed the output.
    A `spare` folder is in the cache, where nothing is the user's or is claimed. Another run's work is discarded from it
    unasked, `force` discards this run's too, and it does not matter if it cannot be written.
    """
    if spare:
        _clear_spare(progress, request, force)
    else:
        _clear(progress, request, force)
    checkpoint = Checkpoint(progress, force and not spare, spare)
    stored = {"code": deciding_code(), "games": request.games, "identity": request.identity}
    checkpoint.write(REQUEST_FILE, json.dumps(stored))
    try:
        yield checkpoint
    except BaseException:
        if not _has_work(progress):
            shutil.rmtree(progress, ignore_errors=True)
        raise
    shutil.rmtree(progress, ignore_errors=True)


def keeping_progress_within(
    outer: Checkpoint | None, name: str, request: Request
) -> contextlib.AbstractContextManager[Checkpoint | None]:
    """A checkpoint for a stage of a run that has a request of its own. It is None if the run keeps no progress."""
    if outer is None:
        return contextlib.nullcontext()
    return keeping_progress(progress_beside(outer.folder / name), request, outer.force, outer.spare)


def _clear(progress: Path, request: Request, force: bool) -> None:
    """Leave only work in the folder that this run can go on from, or raise InputError."""
    if progress.is_file() or (_has_work(progress) and not (progress / REQUEST_FILE).exists()):
        raise InputError(f"progress would be kept in {progress}, which impar-sim did not make; move it away")
    if not _has_work(progress):
        return
    earlier = _request_in(progress)
    if earlier and earlier["code"] != deciding_code():
        notice(f"{progress} is from another version of impar-sim, so the run starts afresh")
        shutil.rmtree(progress)
        return
    reason = _why_not_go_on(earlier, request)
    if reason is None:
        notice(f"going on from {progress}")
    elif force:
        shutil.rmtree(progress)
    else:
        raise InputError(
            f"{progress} holds the progress of a stopped run, and {reason}; "
            "ask for the same to go on from it, or use --force to discard it"
        )


def _clear_spare(progress: Path, request: Request, afresh: bool) -> None:
    """Leave only work in a folder of the cache that this run can go on from."""
    if not _has_work(progress):
        return
    earlier = _request_in(progress)
    if earlier and earlier["code"] != deciding_code():
        notice("this command was stopped under another version of impar-sim, so it starts afresh")
    elif not afresh and _why_not_go_on(earlier, request) is None:
        notice("going on from where this command was stopped; --force would start it afresh")
        return
    shutil.rmtree(progress, ignore_errors=True)


def _has_work(progress: Path) -> bool:
    return any(file.name != REQUEST_FILE and not DRAFT.fullmatch(file.name) for file in progress.glob("*"))


def _request_in(progress: Path) -> dict[str, Any] | None:
    """The folder's note of what was asked, or None if it has none that can be read."""
    try:
        found = json.loads((progress / REQUEST_FILE).read_bytes())
        return {"identity": dict(found["identity"]), "games": int(found["games"]), "code": found.get("code")}
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _why_not_go_on(earlier: dict[str, Any] | None, request: Request) -> str | None:
    """Why this version's work on an earlier request is of no use to this one, or None if it is of use."""
    if earlier is None:
        return f"its {REQUEST_FILE} is damaged"
    if not request.can_grow and earlier["games"] != request.games:
        return f"it was for {earlier['games']:,} games, not {request.games:,}"
    reason = why_not_the_same(request.identity, earlier["identity"], VERSION)
    if reason is None and earlier["games"] > request.games:
        return f"it was for {earlier['games']:,} games, more than are asked for now"
    return reason
