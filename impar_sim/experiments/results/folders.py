"""A folder that holds one result: `result.json`, a CSV file per table, and perhaps a report. See docs/formats.md."""

import contextlib
import dataclasses
import functools
import json
import re
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pandas as pd

from impar_sim.errors import InputError
from impar_sim.experiments import catalogue
from impar_sim.io import edits
from impar_sim.io.tables import as_csv, as_json, table_from
from impar_sim.io.writing import check_format, check_writable, write_together

RESULT_FILE, RUN_FILE, JOB_COPY = "result.json", "run.json", "job.toml"
PAGES = ("index.html", "README.md")
CHART_FORMATS = ("png", "svg", "pdf")
_OF_SAVING = ("seconds", "files", "seal")  # keys that may differ between two savings of one result


def table_names(result_class: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(result_class) if "DataFrame" in str(field.type)]


@functools.cache
def table_files() -> frozenset[str]:
    """The name of every CSV file that a result of any kind may have."""
    return frozenset(f"{name}.csv" for kind in catalogue.KINDS for name in table_names(catalogue.result_class(kind)))


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
        check_format(content["format"], path)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"cannot read {path} ({error}); restore it, or run again with --force") from None
    return dict(content)


def check_free(folder: Path, force: bool) -> None:
    """Refuse a folder that a single result cannot go into."""
    check_writable(folder)
    if (folder / RUN_FILE).exists():
        raise InputError(f"{folder} holds a job's results; choose another folder")
    taken = [folder / name for name in sorted([RESULT_FILE, *table_files()]) if (folder / name).exists()]
    for place in filter(Path.is_dir, taken):
        raise InputError(f"{place} is a folder, where a result needs a file; move it away")
    if taken and not force:
        raise InputError(
            f"{folder} already holds a result; choose another folder, or replace it with --force (force=True)"
        )


def stored_in(file: Path) -> dict[str, Any]:
    """The content of a result.json or a run.json, or nothing if it cannot be read."""
    with contextlib.suppress(InputError):
        return read_json(file)
    return {}


def sealed_json(file: Path, content: dict[str, Any]) -> bytes:
    """The new bytes of a result.json or a run.json. If the user has changed the old one, a copy of it is kept."""
    edits.copy_if_changed(file)
    return edits.sealed(file.name, lambda mark: as_json(content | {"seal": f"{mark}, which shows any edit"}).encode())


def _digests_in(stored: dict[str, Any]) -> dict[str, str]:
    """The files that were saved with a result, by their paths in its folder. If it lists none, they are its tables."""
    if isinstance(stored.get("files"), dict):
        return dict(stored["files"])
    tables = [name for name in stored if f"{name}.csv" in table_files() and isinstance(stored[name], list | dict)]
    digests = {}
    for name in tables:
        with contextlib.suppress(LookupError, TypeError, ValueError, zlib.error):  # --force replaces a damaged result
            digests[f"{name}.csv"] = edits.content_digest(as_csv(table_from(stored[name])).encode())
    return digests


def has_digest(*digests: str | None) -> edits.IsOurs:
    """The test of whether a file is one that we wrote, with any of these digests or with a seal."""
    return lambda file: file.is_file() and (edits.content_digest(file.read_bytes()) in digests or edits.is_sealed(file))


def files_of(tables: Mapping[str, pd.DataFrame]) -> dict[str, bytes]:
    return {f"{name}.csv": as_csv(table).encode() for name, table in tables.items()}


def _placed(files: Mapping[str, bytes], folder: Path, earlier: Mapping[str, str]) -> dict[Path, bytes]:
    """The files, by the paths that they are to be written to. `earlier` has the digests of those that they replace."""
    places = edits.places_for(
        {folder / name: has_digest(earlier.get(name), edits.content_digest(content)) for name, content in files.items()}
    )
    return {places[folder / name]: content for name, content in files.items()}


def save(content: dict[str, Any], files: Mapping[str, bytes], folder: Path, force: bool) -> None:
    """`files` go beside `result.json`. That is replaced last, so a folder that has one is complete."""
    file = folder / RESULT_FILE
    earlier = read_json(file) if file.exists() and not force else stored_in(file)
    same = earlier | dict.fromkeys(_OF_SAVING) == content | dict.fromkeys(_OF_SAVING)
    check_free(folder, force or same)
    before = _digests_in(earlier)
    placed = _placed(files, folder, before)
    for place in [file, *placed]:
        place.parent.mkdir(parents=True, exist_ok=True)
    digests = {name: edits.content_digest(each) for name, each in files.items()}
    write_together(placed | {file: sealed_json(file, content | {"files": digests})})
    _remove_stale(folder, {name: digest for name, digest in before.items() if name not in files})
    if not same:
        edits.remove_unchanged(dict.fromkeys(report_files(folder), is_spare_in(folder)))


def _remove_stale(folder: Path, digests: Mapping[str, str]) -> None:
    """Remove the files that an earlier result had, and the new one has not."""
    stale = {}
    for name, digest in digests.items():
        is_ours = has_digest(digest)
        for file in (folder / name, edits.free_place(folder / name, is_ours)):
            if file.is_file() and file.resolve().is_relative_to(folder.resolve()):
                stale[file] = is_ours
    edits.remove_unchanged(stale)


def mend_tables(tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
    """Write each of a saved result's tables again, unless it has a file that is as we left it."""
    before = _digests_in(stored_in(folder / RESULT_FILE))
    lacking = {}
    for name, content in files_of(tables).items():
        if not edits.free_place(folder / name, has_digest(before.get(name), edits.content_digest(content))).exists():
            lacking[name] = content
    write_together(_placed(lacking, folder, before))


def report_files(folder: Path) -> list[Path]:
    """The pages and charts that we drew for a folder, changed or not. A job's charts are in its subfolders."""
    places = [folder]
    if (folder / RUN_FILE).exists():
        places += [file.parent for file in folder.glob(f"*/{RESULT_FILE}")]
    charts = [file for place in places for form in CHART_FORMATS for file in place.glob(f"*.{form}")]
    pages = [file for name in PAGES for file in edits.with_numbered(folder / name)]
    return [file for file in [*pages, *sorted(charts)] if edits.has_mark(file)]


def is_spare_in(folder: Path) -> edits.IsOurs:
    """The test of whether a file of a folder's report may go. The charts that a changed page shows are kept with it."""
    pages = edits.with_numbered(folder / PAGES[1])
    if (folder.parent / RUN_FILE).exists():  # a job's page shows its experiments' charts
        pages += edits.with_numbered(folder.parent / PAGES[1])
    shown: set[Path] = set()
    for page in pages:
        if page.is_file() and not edits.is_sealed(page):
            links = re.findall(r"\]\((\S+)\)", page.read_text("utf-8", "replace"))
            shown.update(page.parent / unquote(link) for link in links)
    return lambda file: file not in shown and edits.is_sealed(file)
