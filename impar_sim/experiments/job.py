"""Running a job into a folder, so that it can stop at any moment and go on later."""

import contextlib
import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import filelock
import pandas as pd

from impar_sim.errors import InputError, RunError, located, notice
from impar_sim.experiments import storage
from impar_sim.experiments.base import Experiment
from impar_sim.experiments.jobfile import Job, read_job
from impar_sim.experiments.storage import JOB_COPY, RESULT_FILE, RUN_FILE, Results
from impar_sim.files import DRAFT, MAX_TOML_BYTES, read_text, write_atomically
from impar_sim.running.checkpoint import Checkpoint
from impar_sim.running.executors import as_executor, count_workers
from impar_sim.running.progress import Bar
from impar_sim.running.runner import Runner
from impar_sim.version import ENGINE, FORMAT, VERSION

CHECKPOINT_FILE = "checkpoint.json"


def check_job(job: str | PathLike[str]) -> pd.DataFrame:
    """Check a job file and compile its strategies, without playing. Returns the most games that each part takes."""
    return plan_of(read_job(Path(job), drawn_seed=0))


def plan_of(job: Job) -> pd.DataFrame:
    for name, experiment in job.experiments.items():
        with located(f"{job.path}: experiment {name!r}"):
            for player in experiment.cast.players.values():
                _ = player.policy
    return pd.DataFrame(
        [{"name": name, "kind": each.kind, "games": each.games} for name, each in job.experiments.items()]
    )


def run(
    job: str | PathLike[str],
    out: str | PathLike[str],
    *,
    force: bool = False,
    report: bool = True,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
) -> Results:
    """Run a job file's experiments into the folder `out`, going on from whatever an earlier run left there.

    Args:
        job: the TOML file. Its plug-ins are code, and run with your rights.
        out: the folder for results, checkpoints and the report.
        force: replace finished results whose strategy, rules or seed have changed.
        report: draw the report at the end.

    The other arguments are as for `match`. If an experiment fails, the others still run and are saved, and then
    RunError is raised.
    """
    results = run_job(Path(job), Path(out), {}, force, workers, executor, progress)
    if report:
        from impar_sim.reporting.report import report as draw

        draw(out)
    raise_failures(results)
    return results


def raise_failures(results: Results) -> None:
    if results.failures:
        reasons = "".join(f"\n{name}: {reason}" for name, reason in results.failures.items())
        raise RunError(f"{len(results.failures)} of {len(results) + len(results.failures)} experiments failed{reasons}")


def run_job(
    path: Path, out: Path, overrides: dict[str, Any], force: bool, workers: Any, executor: Any, progress: bool | None
) -> Results:
    drawn_seed = _drawn_seed(out, force)
    job = read_job(path, drawn_seed, overrides)
    workers = count_workers(job.workers if workers is None else workers, as_executor(executor))
    plan_of(job)
    try:
        with _locked(out, path, force):
            if _drawn_seed(out, force) != drawn_seed:
                raise RunError(f"another run has just used {out}; run this again to go on from it")
            states = {name: _state(out / name, name, experiment, force) for name, experiment in job.experiments.items()}
            _write_index(job, out, states, overrides)
            if not (out / JOB_COPY).exists() or not path.samefile(out / JOB_COPY):
                write_atomically(out / JOB_COPY, read_text(path, MAX_TOML_BYTES))
            waiting = {name: each for name, each in job.experiments.items() if states[name]["status"] != "finished"}
            if len(waiting) < len(states):
                notice(f"{len(states) - len(waiting)} of {len(states)} experiments are already finished")
            with contextlib.closing(Bar(sum(each.games for each in waiting.values()), progress)) as bar:
                for name, experiment in waiting.items():
                    states[name] = _play(out / name, experiment, bar, workers, executor)
                    _write_index(job, out, states, overrides)
            return storage.load_run(out)
    except OSError as error:
        raise RunError(
            f"cannot write to {out}: {error.strerror}; mend that, and run the same command to resume"
        ) from error


def _drawn_seed(out: Path, force: bool) -> int | None:
    if (out / RUN_FILE).is_file():
        with contextlib.suppress(*[InputError] * force):
            return storage.read_json(out / RUN_FILE).get("drawn_seed")
    return None


@contextlib.contextmanager
def _locked(out: Path, job: Path, force: bool) -> Iterator[None]:
    """The system drops the lock with the process, so a killed run leaves nothing to clear away."""
    if not (out / RUN_FILE).exists():
        storage.check_free(out, force)
        for name in ("index.html", "README.md", JOB_COPY):
            if (out / name).exists() and not force and not job.samefile(out / name):
                raise InputError(f"a run would replace {out / name}; choose an empty folder, or use --force")
    out.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(out / ".lock", timeout=0):
            for draft in [*out.glob(".*.tmp"), *out.glob("*/.*.tmp")]:
                if DRAFT.fullmatch(draft.name):
                    draft.unlink()
            yield
    except filelock.Timeout:
        raise RunError(f"another run is using {out}; wait for it, or choose another folder") from None


def _identity(experiment: Experiment[Any]) -> dict[str, Any]:
    """What must be the same for two results to be of one experiment, under the words that an error uses."""
    design = hashlib.sha256(json.dumps([experiment.kind, experiment.arguments | {"games": None}]).encode()).hexdigest()[
        :16
    ]
    return {
        "engine version": ENGINE,
        "seed": experiment.seed,
        "rules": asdict(experiment.rules),
        "strategies or settings": design,
        "strategies' code": {label: player.fingerprint for label, player in experiment.cast.players.items()},
    }


def _state(folder: Path, name: str, experiment: Experiment[Any], force: bool) -> dict[str, str]:
    """Whether an experiment is finished. A finished result may give way only to more games of the same."""
    if folder.is_symlink() or folder.is_file():
        raise InputError(f"{folder} is not a plain folder; move it away, or rename experiment {name!r}")
    if not (folder / RESULT_FILE).exists():
        return {"status": "unfinished"}
    try:
        stored = storage.read_json(folder / RESULT_FILE)
        identity, planned = _identity(experiment), stored.get("planned_games", 0)
        changed = [key for key, value in identity.items() if stored.get("identity", {}).get(key) != value]
        if changed or experiment.games < planned:
            reason = (
                f"its {changed[0]} changed" if changed else f"it has {planned:,} games, more than are asked for now"
            )
            raise InputError(
                f"experiment {name!r} has a finished result in {folder}, and {reason}; "
                "use --force to replace it, or another name or folder to keep both"
            )
    except InputError:
        if force:
            return {"status": "unfinished"}
        raise
    return {"status": "finished" if experiment.games == planned else "unfinished"}


def _play(folder: Path, experiment: Experiment[Any], bar: Bar, workers: int, executor: Any) -> dict[str, str]:
    folder.mkdir(exist_ok=True)
    identity, checkpoint = _identity(experiment), Checkpoint(folder / CHECKPOINT_FILE)
    try:
        with bar.part(folder.name, experiment.games):
            result = experiment.play(Runner(bar, workers, executor, checkpoint))
    except (InputError, RunError) as error:
        notice(f"experiment {folder.name!r} failed; going on with the others")
        return {"status": "failed", "error": str(error)}
    finally:
        checkpoint.save()
    storage.save(result, folder, True, identity=identity, planned_games=experiment.games)
    return {"status": "finished"}


def _write_index(job: Job, out: Path, states: dict[str, dict[str, str]], overrides: dict[str, Any]) -> None:
    index = {
        "format": FORMAT,
        "engine": ENGINE,
        "version": VERSION,
        "title": job.title,
        "report": job.report,
        "drawn_seed": job.drawn_seed,
        "overrides": overrides,
        "experiments": [{"name": name, "kind": job.experiments[name].kind, **state} for name, state in states.items()],
    }
    write_atomically(out / RUN_FILE, storage.as_json(index))
