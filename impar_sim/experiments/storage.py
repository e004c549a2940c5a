"""Results on disk: `result.json`, which is what is loaded, and a CSV file per table. See docs/formats.md."""

import json
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from impar_sim.engine.rules import as_rules
from impar_sim.errors import InputError, notice
from impar_sim.experiments.results import KINDS, Result
from impar_sim.files import check_format, is_safe_name, write_atomically

RESULT_FILE, RUN_FILE, JOB_COPY = "result.json", "run.json", "job.toml"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


class Results(dict[str, Result]):
    """A job's results by experiment name, in the job's order. `failures` gives the reason for each one missing."""

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.title = title
        self.failures: dict[str, str] = {}


def as_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def harmless(cell: Any) -> Any:
        return "'" + cell if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell

    words = {name: table[name].map(harmless) for name in table.select_dtypes(exclude=["number", "bool"])}
    return table.assign(**words).rename(columns=harmless).to_csv(index=False, lineterminator="\n")


def as_json(content: dict[str, Any]) -> str:
    """JSON with a line for each key and for each row of a table."""

    def written(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join("  " + json.dumps(row, allow_nan=False) for row in value) + "]"
        return json.dumps(value, allow_nan=False)

    return "{" + ",\n ".join(f"{json.dumps(key)}: {written(value)}" for key, value in content.items()) + "}\n"


def check_free(folder: Path, force: bool) -> None:
    """Refuse a folder that a single result cannot go into."""
    if any(place.exists() and not place.is_dir() for place in (folder, *folder.parents)):
        raise InputError(f"{folder} is not a folder; choose another")
    if (folder / RUN_FILE).exists():
        raise InputError(f"{folder} holds a job's results; choose another folder")
    if not force and any((folder / name).exists() for name in [RESULT_FILE, *_table_files()]):
        raise InputError(
            f"{folder} already holds a result; choose another folder, or replace it with --force (force=True)"
        )


def save(result: Result, folder: Path, force: bool, **extra: Any) -> None:
    """`result.json` is written last, so a folder that has one is complete."""
    content = result.to_dict() | extra
    if not force and (folder / RESULT_FILE).exists():
        force = read_json(folder / RESULT_FILE) | {"seconds": 0} == content | {"seconds": 0}
    check_free(folder, force)
    folder.mkdir(parents=True, exist_ok=True)
    tables = {name: value for name, value in vars(result).items() if isinstance(value, pd.DataFrame)}
    for name, table in tables.items():
        write_atomically(folder / f"{name}.csv", as_csv(table))
    replaced = (folder / RESULT_FILE).exists()
    write_atomically(folder / RESULT_FILE, as_json(content))
    for stale in _table_files() - {f"{name}.csv" for name in tables} if replaced else ():
        (folder / stale).unlink(missing_ok=True)


def _table_files() -> set[str]:
    return {f"{name}.csv" for kind in KINDS.values() for name in _table_names(kind)}


def _table_names(kind: type[Result]) -> list[str]:
    return [field.name for field in fields(kind) if "DataFrame" in str(field.type)]


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
        check_format(content["format"], path)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"cannot read {path} ({error}); restore it, or run again with --force") from None
    return dict(content)


def load_result(folder: Path) -> Result:
    content = read_json(folder / RESULT_FILE)
    try:
        kind: Any = KINDS[content["kind"]]
        values = {field.name: content[field.name] for field in fields(kind) if field.name in content}
        values |= {name: pd.DataFrame(values[name]) for name in _table_names(kind) if name in values}
        return kind(**values | {"rules": as_rules(values["rules"])})
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{folder / RESULT_FILE} is damaged ({error!r}); restore it, or run again with --force"
        ) from None


def load_run(folder: Path) -> Results:
    run = read_json(folder / RUN_FILE)
    entries = run.get("experiments")
    if not isinstance(entries, list) or not all(
        isinstance(each, dict) and is_safe_name(each.get("name")) for each in entries
    ):
        raise InputError(f"{folder / RUN_FILE} is damaged; run the job again to restore it")
    results = Results(str(run.get("title", "")))
    for entry in entries:
        name = entry["name"]
        if entry.get("status") == "finished":
            results[name] = load_result(folder / name)
        else:
            results.failures[name] = str(entry.get("error", "it has not finished; run the job again to resume it"))
    return results


def load(folder: str | PathLike[str]) -> Any:
    """Read back what `result.save` or a job wrote: a Result, or for a job a dict of them by experiment name."""
    folder = Path(folder)
    if (folder / RUN_FILE).exists():
        results = load_run(folder)
        for name, reason in results.failures.items():
            notice(f"experiment {name!r} has no result: {reason}")
        return results
    if (folder / RESULT_FILE).exists():
        return load_result(folder)
    raise InputError(f"{folder} holds no saved results; give the folder that save or --out wrote")
