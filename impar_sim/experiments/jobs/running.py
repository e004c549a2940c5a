"""Running a job into a folder, so that it can stop at any moment and go on later."""

import contextlib
import functools
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from impar_sim.errors import InputError, RunError, located, notice
from impar_sim.experiments.jobs import job_folder
from impar_sim.experiments.jobs.job_file import Job, read_job
from impar_sim.experiments.loading import Results, load_run
from impar_sim.experiments.results import folders
from impar_sim.experiments.shared.experiment import Experiment
from impar_sim.io.locks import claim_folder
from impar_sim.running.checkpoint import Checkpoint
from impar_sim.running.executors import ExecutorLike, as_executor, count_workers
from impar_sim.running.progress import Bar
from impar_sim.running.runner import Runner


def check_job(job: str | PathLike[str]) -> pd.DataFrame:
    """Check a job file and compile its strategies, without playing. Returns the most games that each part takes."""
    return dry_run(Path(job), overrides={})


def dry_run(path: Path, overrides: dict[str, Any]) -> pd.DataFrame:
    """Check a job and compile its strategies. Gives a row for each experiment, with the most games that it takes."""
    job = read_job(path, lambda name: 0, overrides)  # any seed will do, and this way none is drawn and announced
    _compile_strategies(job)
    return pd.DataFrame(
        [{"name": name, "kind": each.kind, "games": each.games} for name, each in job.experiments.items()]
    )


def _compile_strategies(job: Job) -> None:
    """Compile every strategy for every setup, so that a fault in the last experiment shows before the first game."""
    for name, experiment in job.experiments.items():
        with located(f"{job.path}: experiment {name!r}"):
            for player in experiment.roster.players.values():
                for setup in experiment.setups:
                    player.policy(setup)


def run(
    job: str | PathLike[str],
    out: str | PathLike[str],
    *,
    force: bool = False,
    report: bool = True,
    charts: str | Iterable[str] | None = None,
    workers: int | None = None,
    executor: ExecutorLike = None,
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
    """Raise RunError if any of a job's experiments failed, with the reason for each."""
    if results.failures:
        reasons = "".join(f"\n{name}: {reason}" for name, reason in results.failures.items())
        raise RunError(f"{len(results.failures)} of {len(results) + len(results.failures)} experiments failed{reasons}")


def run_job(
    path: Path,
    out: Path,
    overrides: dict[str, Any],
    force: bool,
    workers: Any,
    executor: ExecutorLike,
    progress: bool | None,
) -> Results:
    """Play whatever a job's folder still lacks, and give all its results. It draws no report."""
    seed_before = job_folder.drawn_seed(out)
    job = read_job(path, functools.partial(job_folder.earlier_seed, out), overrides)
    workers = count_workers(job.workers if workers is None else workers, as_executor(executor))
    _compile_strategies(job)
    job_folder.check_usable(out, force)
    try:
        with claim_folder(out, whole=True):
            if job_folder.drawn_seed(out) != seed_before:
                raise RunError(f"another run has just used {out}; run this again to go on from it")
            states = {name: job_folder.state_of(out / name, each, force) for name, each in job.experiments.items()}
            about = job_folder.copy_job(job, out) | {"overrides": overrides}
            job_folder.write_index(job, out, states, about)

            finished = [name for name, state in states.items() if state["status"] == "finished"]
            waiting = {name: each for name, each in job.experiments.items() if name not in finished}
            if finished:
                notice(f"{len(finished)} of {len(states)} experiments are already finished")
            games = sum(experiment.games for experiment in waiting.values())
            with contextlib.closing(Bar(games, progress)) as bar:
                for name, experiment in waiting.items():
                    states[name] = _play(out / name, experiment, bar, workers, executor, force)
                    job_folder.write_index(job, out, states, about)

            results = load_run(out)
            for name in finished:
                folders.mend_tables(results[name]._tables(), out / name)
            return results
    except OSError as error:
        raise RunError(
            f"cannot write to {out}: {error.strerror}; mend that, and run the same command to resume"
        ) from error


def _play(
    folder: Path, experiment: Experiment[Any], bar: Bar, workers: int, executor: ExecutorLike, force: bool
) -> job_folder.State:
    """Play one experiment into its folder. If it fails, the others can still go on."""
    folder.mkdir(exist_ok=True)
    checkpoint = Checkpoint(folder, force)
    if checkpoint.has_tallies:
        notice(f"experiment {folder.name!r} was begun before; the games that still apply are kept")
    try:
        with bar.part(folder.name, experiment.games):
            result = experiment.play_whole(Runner(bar, workers, executor, checkpoint))
    except (InputError, RunError) as error:
        notice(f"experiment {folder.name!r} failed; going on with the others")
        return {"status": "failed", "error": str(error)}
    finally:
        checkpoint.save()
    about = {"identity": experiment.identity, "planned_games": experiment.games}
    folders.save(result._content(pack=True) | about, result._files(folder), folder, force=True)
    checkpoint.discard_parts()
    folders.remove_stale_report(folder.parent)
    return {"status": "finished"}
