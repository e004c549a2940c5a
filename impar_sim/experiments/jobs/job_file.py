"""Reading a job file, and checking all of it before any game is played."""

import contextlib
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from impar_sim.engine.rules import named_options
from impar_sim.errors import InputError, Overruled, brief, located, notice, unknown
from impar_sim.experiments import catalogue
from impar_sim.experiments.base import Experiment, signature_of
from impar_sim.experiments.results.folders import RUN_FILE, stored_in
from impar_sim.experiments.roster import Roster
from impar_sim.inputs import STRATEGY_KEYS, fold, read_seed, whole_number
from impar_sim.io.reading import read_text
from impar_sim.io.schemas import folded_keys, validate
from impar_sim.io.toml import MAX_TOML_BYTES, parse_toml
from impar_sim.io.writing import is_safe_name
from impar_sim.strategies.defining import registry
from impar_sim.strategies.defining.arrays import files_beside
from impar_sim.strategies.defining.strategy import resolve
from impar_sim.strategies.plugins import load_plugin

MAX_EXPERIMENTS = 1000
RESERVED = ("index.html", "readme.md", "run.json", "result.json", "job.toml")
KINDS = {each.kind: each for each in map(catalogue.experiment_class, catalogue.KINDS) if each.in_jobs}
_NOT_IN_JOBS = ("workers", "executor", "progress")
_KEYS = {
    name: {key: each for key, each in signature_of(kind).parameters.items() if key not in _NOT_IN_JOBS}
    for name, kind in KINDS.items()
}
_OF_PLAY = ("seed", "rules", "games", "players", "field", "strategy")
_DEFAULTS = {"statistics": True}  # a report draws them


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
    path: Path
    original: Path  # the files that the job names are found from its folder
    text: str
    title: str
    report: str
    workers: int | None
    drawn_seed: int | None  # for experiments that the file gives none
    experiments: dict[str, Experiment[Any]]


def read_job(path: Path, earlier_seed: Callable[[str], int | None], overrides: dict[str, Any] | None = None) -> Job:
    """`earlier_seed(name)` is what an earlier run drew for an experiment. `overrides` replace each one's keys."""
    text = read_text(path, MAX_TOML_BYTES)
    content = parse_toml(text, path)
    original = _original_of(path)
    with registry.scope(), files_beside(original), located(str(path)):
        return _read(path, original, text, validate(_JobFile, folded_keys(content)), earlier_seed, overrides or {})


def _original_of(path: Path) -> Path:
    """The job file itself, unless it is the copy among a job's results and what it was copied from is still there."""
    run = stored_in(path.parent / RUN_FILE)
    original = path.parent / str(run.get("job_original", path.name))
    return original if run.get("job") == path.name and original.is_file() else path


def _read(
    path: Path,
    original: Path,
    text: str,
    file: _JobFile,
    earlier_seed: Callable[[str], int | None],
    overrides: dict[str, Any],
) -> Job:
    defaults = file.model_extra or {}
    every_key = {key for keys in _KEYS.values() for key in keys} | {"kind"}
    for key in defaults.keys() - every_key:
        raise unknown("key", key, sorted(every_key | _JobFile.model_fields.keys()))
    if not file.experiment:
        raise InputError("it has no experiments; add an [[experiment]] table")
    if len(file.experiment) > MAX_EXPERIMENTS:
        raise InputError(f"it has {len(file.experiment):,} experiments, and the limit is {MAX_EXPERIMENTS:,}; split it")
    for plugin in file.plugins:
        load_plugin(original.parent / plugin.strip().replace("\\", "/"))
    workers = None if file.workers is None else whole_number("workers", file.workers, 1, 100_000)
    job = Job(path, original, text, unicodedata.normalize("NFC", file.title.strip()), file.report, workers, None, {})
    if "seed" not in defaults | overrides:
        job.drawn_seed = _seed_drawn_before(file.experiment, earlier_seed)
    problems = []
    names: set[str] = set()
    used = {"kind"}
    for number, table in enumerate(file.experiment, 1):
        where = f"experiment {number}"
        try:
            own = folded_keys(table)
            name = _read_name(own.pop("name", None), number, names)
            where = f"experiment {name!r}"
            kind, values = _request(job, own, defaults, overrides)
            job.experiments[name] = _without_overruled_defaults(kind, values, [own, overrides])
            used.update(values)
        except InputError as error:
            problems.append(f"{where}: {error}")
    if problems:
        more = [f"and {len(problems) - 10} more"] if len(problems) > 10 else []
        raise InputError("\n".join(problems[:10] + more))
    for key in sorted(defaults.keys() - used):
        notice(f"{path}: key {key!r} has no effect, as no experiment in this job has a use for it")
    return job


def _seed_drawn_before(tables: list[dict[str, Any]], earlier_seed: Callable[[str], int | None]) -> int | None:
    for number, table in enumerate(tables, 1):
        with contextlib.suppress(InputError):  # a bad name is reported later, with the experiment's other faults
            keys = folded_keys(table)
            if "seed" not in keys and (seed := earlier_seed(_read_name(keys.get("name"), number, set()))) is not None:
                return seed
    return None


def _read_name(name: Any, number: int, taken: set[str]) -> str:
    name = f"experiment-{number}" if name is None else str(name) if type(name) is int else name
    name = unicodedata.normalize("NFC", name.strip()) if isinstance(name, str) else name
    if not is_safe_name(name) or fold(name) in RESERVED:
        raise InputError(
            f"key 'name': {brief(name)} cannot name a folder of results; use letters, digits, spaces and -"
        )
    if fold(name) in taken:
        raise InputError(f"key 'name': {name!r} is used twice, letter case aside; rename one")
    taken.add(fold(name))
    return str(name)


def _request(
    job: Job, own: dict[str, Any], defaults: dict[str, Any], overrides: dict[str, Any]
) -> tuple[Any, dict[str, Any]]:
    """An experiment's class, and its arguments."""
    kind = own.pop("kind", defaults.get("kind"))
    if kind is None:
        raise InputError(f"key 'kind' is missing; choose from {', '.join(KINDS)}")
    if fold(kind) not in KINDS:
        raise unknown("kind", kind, KINDS)
    keys = _KEYS[fold(kind)]
    for key in own.keys() - keys.keys():
        if key in _JobFile.model_fields:
            raise InputError(f"key {key!r} belongs to the whole job; move it above the first [[experiment]]")
        raise unknown(f"key of a {fold(kind)}:", key, keys)
    layers = [_DEFAULTS, defaults, own, overrides]
    values = {key: value for layer in layers for key, value in layer.items() if key in keys}
    for key in [key for key, parameter in keys.items() if parameter.default is parameter.empty and key not in values]:
        raise InputError(f"key {key!r} is missing; a {fold(kind)} needs it")
    for key in values.keys() & {"models"}:
        values[key] = job.original.parent / Path(str(values[key])).expanduser()
    if "file" in values:  # games to review, which have their own seeds and may have their own rules
        files = values["file"] if isinstance(values["file"], list) else [values["file"]]
        values["file"] = [job.original.parent / Path(str(each).replace("\\", "/")).expanduser() for each in files]
        return KINDS[fold(kind)], {key: value for key, value in values.items() if key in own or key not in _OF_PLAY}
    _check_keys(values, [layer["rules"] for layer in layers if "rules" in layer])
    if "seed" not in values:
        values["seed"] = job.drawn_seed = read_seed(job.drawn_seed)
    return KINDS[fold(kind)], values


def _without_overruled_defaults(kind: Any, values: dict[str, Any], asked: list[dict[str, Any]]) -> Experiment[Any]:
    """A default of the job gives way to an experiment's own keys, and leaves `values`. What was `asked` does not."""
    while True:
        try:
            return kind.identified(**values)
        except Overruled as error:
            keys = [named_options(layer.get("rules", {})) if error.option else layer for layer in asked]
            name = error.option or error.argument
            if any(name in each for each in keys):
                raise
            del (values["rules"] if error.option else values)[name]


def _check_keys(values: dict[str, Any], rules: list[Any]) -> None:
    """Merge the layers of rules, and check the keys whose errors would not otherwise name them."""
    values["rules"] = {}
    for layer in rules:
        with located("key 'rules'"):
            values["rules"] |= named_options(layer)
    for key in [key for key in STRATEGY_KEYS if key in values]:
        with located(f"key {key!r}"):
            for written in values[key] if isinstance(values[key], list) else [values[key]]:
                resolve(written)
            if key == "lineup":
                Roster().lineup(values[key])
