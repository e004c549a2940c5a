"""Reading back a saved result, or a job's folder of them. Only `result.json` is read."""

import zlib
from os import PathLike
from pathlib import Path

from impar_sim.errors import InputError, notice
from impar_sim.experiments import catalogue
from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.folders import RESULT_FILE, RUN_FILE, read_json
from impar_sim.io.writing import is_safe_name


class Results(dict[str, Result]):
    """A job's results by experiment name, in the job's order. `failures` gives the reason for each one missing."""

    def __init__(self, title: str = "") -> None:
        super().__init__()
        self.title = title
        self.failures: dict[str, str] = {}


def load_result(folder: Path) -> Result:
    """The one result that a folder holds."""
    content = read_json(folder / RESULT_FILE)
    try:
        if content["kind"] not in catalogue.KINDS:
            raise KeyError(content["kind"])
        return catalogue.result_class(content["kind"])._from_content(content)
    except (LookupError, TypeError, ValueError, zlib.error) as error:
        raise InputError(
            f"{folder / RESULT_FILE} is damaged ({error!r}); restore it, or run again with --force"
        ) from None


def load_run(folder: Path) -> Results:
    """The results in a job's folder, with the reason for each that is missing."""
    run = read_json(folder / RUN_FILE)
    entries = run.get("experiments")
    if not isinstance(entries, list) or not all(map(_is_sound_entry, entries)):
        raise InputError(f"{folder / RUN_FILE} is damaged; run the job again to restore it")
    results = Results(str(run.get("title", "")))
    for entry in entries:
        name = entry["name"]
        if entry.get("status") == "finished":
            results[name] = load_result(folder / name)
        else:
            results.failures[name] = str(entry.get("error", "it has not finished; run the job again to resume it"))
    return results


def _is_sound_entry(entry: object) -> bool:
    """Whether an entry of a job's index names a folder within the job's own."""
    return isinstance(entry, dict) and is_safe_name(entry.get("name"))


def load(folder: str | PathLike[str]) -> Result | Results:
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
