"""Running a job into a folder, so that it can stop at any moment and go on later."""

import contextlib
import functools
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from impar_sim.errors import InputError, RunError, located, notice
from impar_sim.experiments.base import Experiment
from impar_sim.experiments.jobs import job_folder
from impar_sim.experiments.jobs.job_file import Job, read_job
from impar_sim.experiments.loading import Results, load_run
from impar_sim.experiments.results import folders
from impar_sim.io.locks import claim_folder
from impar_sim.running.checkpoint import Checkpoint
from impar_sim.running.executors import as_executor, count_workers
from impar_sim.running.progress import Bar
from impar_sim.running.runner import Runner


def check_job(job: str | PathLike[str]) -> pd.DataFrame:
    """Check a job file and compile its strategies, without playing. Returns the most games that each part takes."""
    return plan_of(read_job(Path(job), lambda name: 0))


def plan_of(job: Job) -> pd.DataFrame:
    for name, experiment in job.experiments.items():
        with located(f"{job.path}: experiment {name!r}"):
            for player in experiment.roster.players.values():
                for setup in experiment.setups:
                    player.policy(setup)
    return pd.DataFrame(
        [{"name": name, "kind": each.kind, "games": each.games} for name, each in job.experiments.items()]
    )


def run(
    job: str | PathLike[str],
    out: str | PathLike[str],
    *,
    force: bool = False,
    report: bool = True,
    charts: str | Iterable[str] | None = None,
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
        charts: formats to write its charts in besides PNG: "svg", "pdf" or both.

    The other arguments are as for `match`. If an experiment fails, the others still run and are saved, and then
    RunError is raised.
    """
    if report:
        from impar_sim.experiments.report import draw_report, read_formats

        formats = read_formats(charts, Path(out))
    elif charts is not None:
        raise InputError("charts are part of the report; leave out either charts or report=False")
    results = run_job(Path(job), Path(out), {}, force, workers, executor, progress)
    if report:
        draw_report(Path(out), formats)
    raise_failures(results)
    return results


def raise_failures(results: Results) -> None:
    if results.failures:
        reasons = "".join(f"\n{name}: {reason}" for name, reason in results.failures.items())
        raise RunError(f"{len(results.failures)} of {len(results) + len(results.failures)} experiments failed{reasons}")


def run_job(
    path: Path,
    out: Path,
    overrides: dict[str, Any],
    force: bool,
    workers: Any,
    executor: Any,
    progress: bool | None,
) -> Results:
    before = job_folder.drawn_seed(out)
    job = read_job(path, functools.partial(job_folder.earlier_seed, out), overrides)
    workers = count_workers(job.workers if workers is None else workers, as_executor(executor))
    plan_of(job)
    job_folder.check_usable(out, force)
    try:
        with claim_folder(out, whole=True):
            if job_folder.drawn_seed(out) != before:
                raise RunError(f"another run has just used {out}; run this again to go on from it")
            states = {name: job_folder.state_of(out / name, each, force) for name, each in job.experiments.items()}
            about = job_folder.copy_job(job, out) | {"overrides": overrides}
            job_folder.write_index(job, out, states, about)
            waiting = {name: each for name, each in job.experiments.items() if states[name]["status"] != "finished"}
            if len(waiting) < len(states):
                notice(f"{len(states) - len(waiting)} of {len(states)} experiments are already finished")
            with contextlib.closing(Bar(sum(each.games for each in waiting.values()), progress)) as bar:
                for name, experiment in waiting.items():
                    states[name] = _play(out / name, experiment, bar, workers, executor, force)
                    job_folder.write_index(job, out, states, about)
            results = load_run(out)
            for name in results.keys() - waiting.keys():
                folders.mend_tables(results[name]._tables(), out / name)
            return results
    except OSError as error:
        raise RunError(
            f"cannot write to {out}: {error.strerror}; mend that, and run the same command to resume"
        ) from error


def _play(
    folder: Path, experiment: Experiment[Any], bar: Bar, workers: int, executor: Any, force: bool
) -> dict[str, str]:
    folder.mkdir(exist_ok=True)
    checkpoint = Checkpoint(folder, force)
    if checkpoint.has_tallies:
        notice(f"experiment {folder.name!r} was begun before; the games that still apply are kept")
    try:
        with bar.part(folder.name, experiment.games):
            result = Runner(bar, workers, executor, checkpoint).whole(experiment.play)
    except (InputError, RunError) as error:
        notice(f"experiment {folder.name!r} failed; going on with the others")
        return {"status": "failed", "error": str(error)}
    finally:
        checkpoint.save()
    about = {"identity": experiment.identity, "planned_games": experiment.games}
    folders.save(result._content(pack=True) | about, result._files(folder), folder, force=True)
    checkpoint.discard_parts()
    for stale in filter(folders.is_spare_in(folder.parent), folders.report_files(folder.parent)):
        stale.unlink(missing_ok=True)
    return {"status": "finished"}
