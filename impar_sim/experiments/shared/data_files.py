"""What the commands that write a match's games to a file share."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from impar_sim.io.locks import claim_file
from impar_sim.io.writing import check_replaceable
from impar_sim.running.checkpoint import Checkpoint
from impar_sim.running.resuming import earlier_seed, keeping_progress, progress_beside


@contextlib.contextmanager
def resumable_file(path: Path, force: bool, kind: Any, /, **arguments: Any) -> Iterator[tuple[Any, Checkpoint]]:
    """Claim a file for the games of the experiment `kind(**arguments)`. Gives that experiment, and its checkpoint."""
    check_replaceable(path, force)
    progress = progress_beside(path)
    if arguments.get("seed") is None:
        arguments["seed"] = earlier_seed(progress)
    experiment = kind(**arguments)
    with claim_file(path):
        check_replaceable(path, force)  # another run may have ended since the first check
        with keeping_progress(progress, experiment.request, force) as checkpoint:
            yield experiment, checkpoint
