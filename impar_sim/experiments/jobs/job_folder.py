"""What an earlier run left in a job's folder, and whether this run may go on from it."""

from pathlib import Path
from typing import Any

from impar_sim.errors import InputError
from impar_sim.experiments.jobs.job_file import Job
from impar_sim.experiments.loading import load_result
from impar_sim.experiments.results.folders import (
    JOB_COPY,
    MAIN_TABLE_FILE,
    RESULT_FILE,
    RUN_FILE,
    check_free,
    has_digest,
    read_json,
    sealed_json,
    stored_in,
)
from impar_sim.experiments.shared.experiment import Experiment
from impar_sim.io import edits
from impar_sim.io.writing import check_writable, relative_path, write_atomically
from impar_sim.running.checkpoint import CHECKPOINT_FILE
from impar_sim.running.identity import why_not_the_same
from impar_sim.version import ENGINE, FORMAT, VERSION

State = dict[str, str]  # an experiment's entry in the index: its "status", and the "error" if that is "failed"


def drawn_seed(out: Path) -> int | None:
    """The seed that an earlier run drew for the experiments that the job gives none."""
    return stored_in(out / RUN_FILE).get("drawn_seed")


def earlier_seed(out: Path, name: str) -> int | None:
    """The seed that an earlier run drew for one experiment. If the index has lost it, a finished result has it."""
    seed = drawn_seed(out)
    return stored_in(out / name / RESULT_FILE).get("seed") if seed is None else seed


def check_usable(out: Path, force: bool) -> None:
    """Refuse a folder that cannot be written, or that holds another result."""
    check_writable(out)
    if not (out / RUN_FILE).exists():
        check_free(out, force)
    elif not force:
        read_json(out / RUN_FILE)  # says what is wrong with it, if anything


def copy_job(job: Job, out: Path) -> dict[str, Any]:
    """Keep the job's text in its folder. Returns what the index says about that copy."""
    digest: str | None = edits.content_digest(job.text.encode())
    earlier = stored_in(out / RUN_FILE).get("job_digest")
    copy = out / JOB_COPY
    if copy.exists() and job.path.exists() and job.path.samefile(copy):
        digest = earlier  # whatever the user has made of it is theirs
    else:
        copy = edits.place_for(copy, has_digest(digest, earlier))
        write_atomically(copy, job.text)
    return {"job": copy.name, "job_digest": digest, "job_original": relative_path(job.original, out)}


def state_of(folder: Path, experiment: Experiment[Any], force: bool) -> State:
    """Whether an experiment is finished. A finished result may give way only to more games of the same."""
    if folder.is_symlink() or folder.is_file():
        raise InputError(f"{folder} is not a plain folder; move it away, or rename experiment {folder.name!r}")
    check_writable(folder)
    try:
        is_finished = _is_finished(folder, experiment)
    except InputError:
        if not force:
            raise
        is_finished = False
    return {"status": "finished" if is_finished else "unfinished"}


def _is_finished(folder: Path, experiment: Experiment[Any]) -> bool:
    """Whether the folder has this experiment's result. Raises InputError if playing would replace another's."""
    if not (folder / RESULT_FILE).exists():
        if (folder / MAIN_TABLE_FILE).exists() and not (folder / CHECKPOINT_FILE).exists():
            raise InputError(
                f"a run would replace the tables in {folder}; rename experiment {folder.name!r}, or use --force"
            )
        return False
    stored = read_json(folder / RESULT_FILE)
    version = load_result(folder).version
    planned = stored.get("planned_games", 0)
    reason = why_not_the_same(experiment.identity, stored.get("identity", {}), version)
    if reason is None and experiment.games >= planned:
        return bool(experiment.games == planned)
    reason = reason or f"it has {planned:,} games, more than are asked for now"
    raise InputError(
        f"experiment {folder.name!r} has a finished result in {folder}, and {reason}; "
        "use --force to replace it, or another name or folder to keep both"
    )


def write_index(job: Job, out: Path, states: dict[str, State], about: dict[str, Any]) -> None:
    """Write run.json, which lists the experiments and how far each has got."""
    index = {
        "format": FORMAT,
        "engine": ENGINE,
        "version": VERSION,
        "title": job.title,
        "report": job.report,
        "drawn_seed": job.drawn_seed,
        **about,
        "experiments": [{"name": name, "kind": job.experiments[name].kind, **state} for name, state in states.items()],
    }
    write_atomically(out / RUN_FILE, sealed_json(out / RUN_FILE, index))
