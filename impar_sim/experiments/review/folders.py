"""The files of games in a folder and its subfolders, with an account of all the others."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from impar_sim.errors import InputError, notice
from impar_sim.experiments.results.folders import JOB_COPY, PAGES, RESULT_FILE, RUN_FILE, stored_in
from impar_sim.reporting.phrases import some_of
from impar_sim.running.resuming import progress_in

SUFFIXES = (".jsonl", ".txt", ".csv", ".tsv")  # of the files that are read in a folder
_MOST_NAMED = 20
_KEPT_BY_PLAY = re.compile(r"tables/(?:current|\d+\.json)|drills/[^/]+\.json")


def files_at(path: Path, quietly: bool = False) -> list[Path]:
    """The file itself, or a folder's files of games, and then its subfolders'. Unless quiet, it says what it skips."""
    if str(path) != "-" and not path.expanduser().exists():
        raise InputError(f"cannot read {path}: there is no such file or folder; check the path")
    if not path.expanduser().is_dir():
        return [path]
    files: list[Path] = []
    others: list[str] = []
    results: list[str] = []
    hidden: list[str] = []
    failures: list[OSError] = []
    for folder, names in _walk(path.expanduser(), failures, hidden):
        within = folder.relative_to(path.expanduser())
        saved = _saved_in(folder, names)
        if saved:
            results.append(str(path / within))
        for name in names:
            if name in saved or _is_our_own(folder / name):
                continue
            if name.lower().endswith(SUFFIXES) and (folder / name).is_file():
                files.append(path / within / name)
            else:
                others.append(str(within / name))
    kinds = f"files that end in {', '.join(SUFFIXES)}"
    if not files and failures:
        raise InputError(f"cannot read {failures[0].filename}: {failures[0].strerror}; check the path")
    if not files:
        besides = ", besides saved results" if results else ""
        raise InputError(f"{path} has no {kinds}{besides}; name the file of games itself")
    if not quietly:
        for failure in failures:
            notice(f"cannot read {failure.filename}: {failure.strerror}. So that folder is left out")
        if results:
            notice(f"the saved results in {some_of(results, _MOST_NAMED)} are no games, and are passed over")
        if hidden:
            notice(f"in {path} hidden files and folders are not read, so not {some_of(hidden, _MOST_NAMED)}")
        if others:
            notice(f"in {path} only {kinds} are read, so not {some_of(others, _MOST_NAMED)}")
    return files


def _walk(top: Path, failures: list[OSError], hidden: list[str]) -> Iterator[tuple[Path, list[str]]]:
    """Each folder once, even through links, with the names of its files.

    Hidden names are mostly the system's or an editor's. Those that might hold games are added to `hidden`.
    """
    visited = set()
    for folder, subfolders, names in os.walk(top, onerror=failures.append, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        likely = [*subfolders, *(name for name in names if name.lower().endswith(SUFFIXES))]
        hidden += [str(Path(folder, name).relative_to(top)) for name in sorted(likely) if _is_hidden(name)]
        subfolders[:] = _in_order(subfolders)
        yield Path(folder), _in_order(names)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~"))


def _in_order(names: list[str]) -> list[str]:
    """The names that are not hidden, sorted so that game-2 comes before game-10."""

    def with_padded_numbers(name: str) -> str:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)

    shown = [name for name in names if not _is_hidden(name)]
    return sorted(shown, key=lambda name: (with_padded_numbers(name), name))


def _saved_in(folder: Path, names: list[str]) -> set[str]:
    """Those of a folder's files that belong to a saved result, with the numbered copies that an edit leads to."""
    own = {RUN_FILE, JOB_COPY, *PAGES} if RUN_FILE in names else set()
    if RESULT_FILE in names and "kind" in (stored := stored_in(folder / RESULT_FILE)):
        tables = [name for name, value in stored.items() if isinstance(value, list | dict)]
        own |= {RESULT_FILE, *PAGES, *(f"{name}.csv" for name in tables)}
    return {name for name in names if re.sub(r"-\d+(?=\.\w+$)", "", name) in own}


def _is_our_own(file: Path) -> bool:
    """Whether it is a run's progress, a review's position, or what `play` keeps beside its games."""
    if file.parent == progress_in(file.parent.parent):
        return True
    if file.parent.name == "positions" and file.suffix == ".toml":
        return (file.parent.parent / RESULT_FILE).exists()
    return bool(_KEPT_BY_PLAY.fullmatch(f"{file.parent.name}/{file.name}"))
