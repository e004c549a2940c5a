"""Reading a job file, and checking all of it before any game is played."""

import contextlib
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from impar_sim.errors import InputError, brief, located, notice, unknown
from impar_sim.experiments.jobs.keys import KINDS, Request, keys_of, read_kind
from impar_sim.experiments.results.folders import RUN_FILE, stored_in
from impar_sim.experiments.shared.experiment import Experiment
from impar_sim.inputs import fold, read_seed, whole_number
from impar_sim.io.reading import read_text
from impar_sim.io.schemas import folded_keys, validate
from impar_sim.io.toml import MAX_TOML_BYTES, parse_toml
from impar_sim.io.writing import is_safe_name
from impar_sim.strategies.defining import registry
from impar_sim.strategies.defining.arrays import files_beside
from impar_sim.strategies.plugins import load_plugin

MAX_EXPERIMENTS = 1000
RESERVED = ("index.html", "readme.md", "run.json", "result.json", "job.toml")  # no experiment may have these names
_MOST_PROBLEMS = 10  # that an error lists
EarlierSeed = Callable[[str], int | None]  # gives the seed that an earlier run drew for the experiment of that name


class _JobFile(BaseModel):
    """The job's own keys. Any other is a default for its experiments."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)
    title: str = Field("", max_length=500)
    plugins: list[str] = Field([], max_length=100)
    workers: Any = None
    report: Literal["experiments", "study"] = "experiments"
    experiment: list[dict[str, Any]] = []

    @field_validator("plugins", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @field_validator("report", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return fold(value)


@dataclass
class Job:
    """A job file that has been checked."""

    path: Path
    original: Path  # the files that the job names are found from its folder
    text: str
    title: str
    report: str
    workers: int | None
    drawn_seed: int | None  # for experiments that the file gives none
    experiments: dict[str, Experiment[Any]]


def read_job(path: Path, earlier_seed: EarlierSeed, overrides: dict[str, Any] | None = None) -> Job:
    """Read a job, load its plug-ins and plan its experiments. `overrides` replace the keys of every experiment."""
    overrides = overrides or {}
    text = read_text(path, MAX_TOML_BYTES)
    content = parse_toml(text, path)
    original = _original_of(path)
    with registry.scope(), files_beside(original), located(str(path)):
        file = validate(_JobFile, folded_keys(content))
        defaults = file.model_extra or {}
        _check_outline(defaults, len(file.experiment))
        for plugin in file.plugins:
            load_plugin(original.parent / plugin.strip().replace("\\", "/"))
        has_seed = "seed" in defaults or "seed" in overrides
        job = Job(
            path=path,
            original=original,
            text=text,
            title=unicodedata.normalize("NFC", file.title.strip()),
            report=file.report,
            workers=None if file.workers is None else whole_number("workers", file.workers, 1, 100_000),
            drawn_seed=None if has_seed else _seed_drawn_before(file.experiment, earlier_seed),
            experiments={},
        )
        _add_experiments(job, file.experiment, defaults, overrides)
    return job


def _original_of(path: Path) -> Path:
    """The job file itself, unless it is the copy among a job's results and what it was copied from is still there."""
    run = stored_in(path.parent / RUN_FILE)
    original = path.parent / str(run.get("job_original", path.name))
    return original if run.get("job") == path.name and original.is_file() else path


def _check_outline(defaults: dict[str, Any], experiments: int) -> None:
    """Refuse a default that no kind has, and a job with no experiments or too many."""
    known = {"kind"}
    for kind in KINDS:
        known.update(keys_of(kind))
    for key in defaults:
        if key not in known:
            raise unknown("key", key, sorted(known | _JobFile.model_fields.keys()))
    if not experiments:
        raise InputError("it has no experiments; add an [[experiment]] table")
    if experiments > MAX_EXPERIMENTS:
        raise InputError(f"it has {experiments:,} experiments, and the limit is {MAX_EXPERIMENTS:,}; split it")


def _add_experiments(
    job: Job, tables: list[dict[str, Any]], defaults: dict[str, Any], overrides: dict[str, Any]
) -> None:
    """Plan each [[experiment]]. The faults of all are reported together."""
    problems = []
    names: set[str] = set()
    used_keys = {"kind"}
    for number, table in enumerate(tables, 1):
        where = f"experiment {number}"
        try:
            own = folded_keys(table)
            name = _read_name(own.pop("name", None), number)
            if fold(name) in names:
                raise InputError(f"key 'name': {name!r} is used twice, letter case aside; rename one")
            names.add(fold(name))
            where = f"experiment {name!r}"
            request = _request_for(job, own, defaults, overrides)
            job.experiments[name] = request.experiment()
            used_keys.update(request.values)
        except InputError as error:
            problems.append(f"{where}: {error}")
    if len(problems) > _MOST_PROBLEMS:
        problems[_MOST_PROBLEMS:] = [f"and {len(problems) - _MOST_PROBLEMS} more"]
    if problems:
        raise InputError("\n".join(problems))
    for key in sorted(defaults.keys() - used_keys):
        notice(f"{job.path}: key {key!r} has no effect, as no experiment in this job has a use for it")


def _request_for(job: Job, own: dict[str, Any], defaults: dict[str, Any], overrides: dict[str, Any]) -> Request:
    """One experiment's arguments. The first that needs a seed and has none draws the job's."""
    kind = read_kind(own.pop("kind", defaults.get("kind")))
    for key in own:
        if key in _JobFile.model_fields:
            raise InputError(f"key {key!r} belongs to the whole job; move it above the first [[experiment]]")
    request = Request(kind, defaults, own, overrides, job.original.parent)
    if request.plays_games and "seed" not in request.values:
        job.drawn_seed = read_seed(job.drawn_seed)
        request.values["seed"] = job.drawn_seed
    return request


def _seed_drawn_before(tables: list[dict[str, Any]], earlier_seed: EarlierSeed) -> int | None:
    """The seed that an earlier run drew, as the first experiment that has none of its own remembers it."""
    for number, table in enumerate(tables, 1):
        with contextlib.suppress(InputError):  # a bad name is reported later, with the experiment's other faults
            keys = folded_keys(table)
            seed = None if "seed" in keys else earlier_seed(_read_name(keys.get("name"), number))
            if seed is not None:
                return seed
    return None


def _read_name(name: Any, number: int) -> str:
    """An experiment's name, which is also its folder's."""
    if name is None:
        return f"experiment-{number}"
    if type(name) is int:
        name = str(name)
    if isinstance(name, str):
        name = unicodedata.normalize("NFC", name.strip())
    if not is_safe_name(name) or fold(name) in RESERVED:
        raise InputError(
            f"key 'name': {brief(name)} cannot name a folder of results; use letters, digits, spaces and -"
        )
    return str(name)
