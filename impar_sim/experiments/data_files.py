"""What the commands that write a match's games to a file share."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from impar_sim.io.locks import claim_file
from impar_sim.io.writing import check_replaceable
from impar_sim.running.resuming import earlier_seed, keeping_progress, progress_beside


@contextlib.contextmanager
def resumable_file(path: Path, force: bool, kind: Any, /, **arguments: Any) -> Iterator[tuple[Any, Path]]:
    """Claim a file for the games of `kind(**arguments)`. Gives that experiment, and a folder for its progress."""
    check_replaceable(path, force)
    progress = progress_beside(path)
    if arguments.get("seed") is None:
        arguments["seed"] = earlier_seed(progress)
    experiment = kind.identified(**arguments)
    with claim_file(path):
        check_replaceable(path, force)  # another run may have ended since the first check
        with keeping_progress(progress, experiment.identity, experiment.games, force):
            yield experiment, progress
