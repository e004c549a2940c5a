"""A folder that holds one result: `result.json`, a CSV file per table, and perhaps a report. See docs/formats.md.

A file that the user has changed is never replaced or removed. `io/edits.py` says how we tell.
"""

import contextlib
import json
import re
import zlib
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pandas as pd

from impar_sim.errors import InputError
from impar_sim.io import edits
from impar_sim.io.tables import as_csv, as_json, table_from
from impar_sim.io.writing import check_format, check_writable, write_together

RESULT_FILE = "result.json"
MAIN_TABLE_FILE = "table.csv"  # every result has one
RUN_FILE = "run.json"  # the index of a job's folder
JOB_COPY = "job.toml"
HTML_PAGE = "index.html"
MARKDOWN_PAGE = "README.md"
PAGES = (HTML_PAGE, MARKDOWN_PAGE)
CHART_FORMATS = ("png", "svg", "pdf")
_KEYS_OF_A_SAVING = ("format", "seconds", "files", "seal")  # they may differ between two savings of one result


def read_json(file: Path) -> dict[str, Any]:
    """The content of a result.json or a run.json. One that is damaged, or of a later format, is refused."""
    try:
        content = json.loads(file.read_bytes())
        check_format(content["format"], file)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(f"cannot read {file} ({error}); restore it, or run again with --force") from None
    return dict(content)


def stored_in(file: Path) -> dict[str, Any]:
    """The content of a result.json or a run.json, or nothing if it cannot be read."""
    try:
        return read_json(file)
    except InputError:
        return {}


def sealed_json(file: Path, content: dict[str, Any]) -> bytes:
    """The new bytes of a result.json or a run.json. If the user has changed the old one, a copy of it is kept."""

    def with_mark(mark: str) -> bytes:
        return as_json(content | {"seal": f"{mark}, which shows any edit"}).encode()

    edits.copy_if_changed(file)
    return edits.sealed(file.name, with_mark)


def check_free(folder: Path, force: bool) -> None:
    """Refuse a folder that a single result cannot go into."""
    check_writable(folder)
    if (folder / RUN_FILE).exists():
        raise InputError(f"{folder} holds a job's results; choose another folder")
    for file in (folder / RESULT_FILE, folder / MAIN_TABLE_FILE):
        if file.is_dir():
            raise InputError(f"{file} is a folder, where a result needs a file; move it away")
        if file.exists() and not force:
            raise InputError(
                f"{folder} already holds a result; choose another folder, or replace it with --force (force=True)"
            )


def files_of(tables: Mapping[str, pd.DataFrame]) -> dict[str, bytes]:
    """Each table as a CSV file, by the file's name."""
    return {f"{name}.csv": as_csv(table).encode() for name, table in tables.items()}


def has_digest(*digests: str | None) -> edits.IsOurs:
    """The test of whether a file is one that we wrote, with any of these digests or with a seal."""

    def is_ours(file: Path) -> bool:
        return file.is_file() and (edits.content_digest(file.read_bytes()) in digests or edits.is_sealed(file))

    return is_ours


def save(content: dict[str, Any], files: Mapping[str, bytes], folder: Path, force: bool) -> None:
    """Write `result.json` and the `files` beside it. The JSON is replaced last, so a folder that has it is complete."""
    result_file = folder / RESULT_FILE
    earlier = read_json(result_file) if result_file.exists() and not force else stored_in(result_file)
    is_the_same = _result_in(earlier) == _result_in(content)
    check_free(folder, force or is_the_same)

    earlier_digests = _digests_in(earlier)
    placed = _placed(files, folder, earlier_digests)
    for place in [result_file, *placed]:
        place.parent.mkdir(parents=True, exist_ok=True)
    digests = {name: edits.content_digest(data) for name, data in files.items()}
    write_together(placed | {result_file: sealed_json(result_file, content | {"files": digests})})

    _remove_stale(folder, {name: digest for name, digest in earlier_digests.items() if name not in files})
    if not is_the_same:
        edits.remove_unchanged(dict.fromkeys(report_files(folder), is_spare_in(folder)))


def _result_in(content: dict[str, Any]) -> dict[str, Any]:
    """The content of a result.json, without what tells only of its saving."""
    return {key: value for key, value in content.items() if key not in _KEYS_OF_A_SAVING}


def _digests_in(stored: dict[str, Any]) -> dict[str, str]:
    """The digests of the files that were saved with a result, by their paths in its folder.

    An older result lists none. Its files are its tables, whose digests are worked out again.
    """
    if isinstance(stored.get("files"), dict):
        return dict(stored["files"])
    digests = {}
    for name, value in stored.items():
        is_rows = isinstance(value, list) and all(isinstance(row, dict) for row in value)
        is_packed = isinstance(value, dict) and "columns" in value
        if is_rows or is_packed:
            with contextlib.suppress(LookupError, TypeError, ValueError, zlib.error):  # --force replaces a damaged one
                digests[f"{name}.csv"] = edits.content_digest(as_csv(table_from(value)).encode())
    return digests


def _placed(files: Mapping[str, bytes], folder: Path, earlier_digests: Mapping[str, str]) -> dict[Path, bytes]:
    """The files, by the paths that they are to be written to. One whose name the user has taken gets another."""
    tests = {}
    for name, content in files.items():
        tests[folder / name] = has_digest(earlier_digests.get(name), edits.content_digest(content))
    places = edits.places_for(tests)
    return {places[folder / name]: content for name, content in files.items()}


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
    digests = _digests_in(stored_in(folder / RESULT_FILE))
    lacking = {}
    for name, content in files_of(tables).items():
        is_ours = has_digest(digests.get(name), edits.content_digest(content))
        if not edits.free_place(folder / name, is_ours).exists():
            lacking[name] = content
    write_together(_placed(lacking, folder, digests))


def report_files(folder: Path) -> list[Path]:
    """The pages and charts that we drew for a folder, changed or not. A job's charts are in its subfolders."""
    places = [folder]
    if (folder / RUN_FILE).exists():
        places += [file.parent for file in folder.glob(f"*/{RESULT_FILE}")]
    charts: list[Path] = []
    for place in places:
        for form in CHART_FORMATS:
            charts += place.glob(f"*.{form}")
    pages = [file for name in PAGES for file in edits.with_numbered(folder / name)]
    return [file for file in [*pages, *sorted(charts)] if edits.has_mark(file)]


def remove_stale_report(folder: Path, but: Container[Path] = ()) -> None:
    """Remove the pages and charts of a folder's report that the user has not changed, but for those named."""
    is_spare = is_spare_in(folder)
    for file in report_files(folder):
        if file not in but and is_spare(file):
            file.unlink(missing_ok=True)


def is_spare_in(folder: Path) -> edits.IsOurs:
    """The test of whether a file of a folder's report may go. The charts that a changed page shows are kept with it."""
    pages = edits.with_numbered(folder / MARKDOWN_PAGE)
    if (folder.parent / RUN_FILE).exists():  # a job's page shows its experiments' charts
        pages += edits.with_numbered(folder.parent / MARKDOWN_PAGE)
    shown: set[Path] = set()
    for page in pages:
        if page.is_file() and not edits.is_sealed(page):
            links = re.findall(r"\]\((\S+)\)", page.read_text("utf-8", "replace"))
            shown.update(page.parent / unquote(link) for link in links)
    return lambda file: file not in shown and edits.is_sealed(file)
