"""A folder of saved results as two pages: index.html, which stands alone, and README.md with its images."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from impar_sim.engine.rules import rule_flags, written_options
from impar_sim.errors import InputError, RunError, as_command, brief, unknown
from impar_sim.experiments.loading import load
from impar_sim.experiments.results import folders
from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.charts import charts_of
from impar_sim.experiments.results.wording import (
    findings_of,
    names_in,
    notes_of,
    setting_of,
    sheets_of,
    terms_of,
    verdicts_of,
)
from impar_sim.inputs import fold, split_list
from impar_sim.io import edits
from impar_sim.io.reading import read_text
from impar_sim.io.toml import MAX_TOML_BYTES
from impar_sim.io.writing import write_together
from impar_sim.reporting.chart_files import chart_files_of
from impar_sim.reporting.pages import ChartFiles, Code, Section, render

TEMPLATES = dict(zip(folders.PAGES, ("report.html", "report.md"), strict=True))
MOST_ROWS = 200
READING = (
    "Numbers in brackets are 95% intervals. They cover the luck of the deals that were played, and nothing else. "
    "A win shared by several players is split among them, and a difference of win rates is given as wins in 100 games."
)


def report(folder: str | PathLike[str], *, charts: str | Iterable[str] | None = None) -> Path:
    """Draw the report of a job's folder, or of one saved result, without playing. Returns the path of its HTML page.

    Args:
        folder: what `run` or `save` wrote.
        charts: "svg", "pdf" or both: write each chart in these formats too, beside the PNG that the pages use.
            By default they are the formats of the folder's last report.
    """
    return draw_report(Path(folder), read_formats(charts, Path(folder)))


def read_formats(charts: Any, folder: Path | None) -> list[str]:
    """The formats besides PNG that are asked for, or else that the folder's charts have. Each text may list several."""
    if charts is None:
        drawn = {file.suffix for file in folders.report_files(folder)} if folder else set()
        charts = [form for form in folders.CHART_FORMATS if f".{form}" in drawn]
    given = list(charts) if isinstance(charts, Iterable) and not isinstance(charts, str) else [charts]
    if not all(isinstance(each, str) for each in given):
        raise InputError(f'charts must name formats, as in ["svg", "pdf"]; got {brief(charts)}')
    formats = [fold(word).removeprefix(".") for each in given for word in split_list(each)]
    for form in formats:
        if form not in folders.CHART_FORMATS:
            raise unknown("format of charts", form, folders.CHART_FORMATS)
    return [form for form in dict.fromkeys(formats) if form != "png"]


def draw_report(folder: Path, formats: Sequence[str] = ()) -> Path:
    saved = load(folder)
    if isinstance(saved, Result):
        title = f"Ímpar: {saved.kind}"
        results = {folder: saved}
        sections = [_section(saved.kind.capitalize(), saved, _pictures(saved, folder, "", formats))]
    else:
        run = folders.read_json(folder / folders.RUN_FILE)
        title = saved.title or "Ímpar: results"
        results = {folder / name: result for name, result in saved.items()}
        most_charts = 1 if run.get("report") == "study" else None  # a study has too many experiments for more
        sections = [
            _section(name, result, _pictures(result, folder, f"{name}/", formats, most_charts))
            for name, result in saved.items()
        ]
        sections += [Section(name, [f"This experiment has no result: {why}"]) for name, why in saved.failures.items()]
        sections.append(_reproducing(folder, run))
    pictures = [picture for section in sections for picture in section.charts]
    charts = {folder / path: content for picture in pictures for path, content in picture.files.items()}
    parts = {"title": title, "reading": READING, "sections": sections}
    pages = dict(
        edits.placed_and_sealed(folder / name, edits.page_writer(render(template, **parts)))
        for name, template in TEMPLATES.items()
    )
    try:
        write_together(charts | pages)
        for file in filter(folders.is_spare_in(folder), folders.report_files(folder)):
            if file not in charts and file not in pages:
                file.unlink(missing_ok=True)
        for place, result in results.items():
            tables = result._tables()
            folders.mend_tables(
                {name: tables[name] for name in tables if name == "table" or (place / f"{name}.csv").exists()}, place
            )
    except OSError as error:
        raise RunError(
            f"cannot write the report in {folder}: {error.strerror}; the results are safe, so mend that and run "
            "`impar-sim report`"
        ) from error
    return next(page for page in pages if page.suffix == ".html")


def _pictures(
    result: Result, folder: Path, place: str, formats: Sequence[str], most: int | None = None
) -> list[ChartFiles]:
    """A result's charts. `place` begins their paths in the folder of the pages."""
    verdicts = verdicts_of(result)
    is_spare = folders.is_spare_in(folder)

    def keeping_edits(path: str, write: edits.Write) -> tuple[str, bytes]:
        file, content = edits.placed_and_sealed(folder / path, write, is_spare)
        return file.relative_to(folder).as_posix(), content

    return [
        chart_files_of(place + chart, verdicts[chart].claim, draw, formats, keeping_edits)
        for chart, draw in [*charts_of(result).items()][:most]
    ]


def _section(name: str, result: Result, pictures: list[ChartFiles]) -> Section:
    sheets = [
        sheet._replace(
            caption=f"{sheet.caption} (the first {MOST_ROWS}; table.csv has all)", rows=sheet.rows[:MOST_ROWS]
        )
        if len(sheet.rows) > MOST_ROWS
        else sheet
        for sheet in sheets_of(result)
    ]
    prints = ", ".join(f"{label} {fingerprint}" for label, fingerprint in list(result.fingerprints.items())[:30])
    notes = [
        *notes_of(result),
        " ".join([setting_of(result).removesuffix(".") + ".", *terms_of(result), *names_in(result)]),
        f"Played by impar-sim {result.version}, engine {result.engine}. Fingerprints: {prints}.",
    ]
    return Section(name, findings_of(result), pictures, sheets, notes, [Code("To play it again", call_of(result))])


def call_of(result: Result) -> str:
    """The library call that gives this result again, once any plug-ins are loaded."""
    arguments: dict[str, Any] = result.arguments | {"seed": result.seed, "rules": written_options(result.rules) or None}
    field, lines = arguments.get("field"), []
    if isinstance(field, list) and len(field) == 1 and "players" not in {*arguments, *(arguments.get("over") or ())}:
        arguments["players"] = 2  # or else the one name would fill a table of four
    arguments.pop("format", None)  # of the file that a job writes
    if "by" in arguments and "games" not in arguments:
        arguments, lines = {name: arguments[name] for name in ("by", "of", "derive")}, ["table,  # the same DataFrame"]
    for name, value in arguments.items():
        if value is not None and value is not False:
            lines.append(f"{name}={value!r}," + "  # load its plug-in first, or give the function" * (name == "derive"))
    first = "# First load the plug-in with its house rules: impar_sim.load_plugin(...)\n" * bool(result.house_rules)
    return f"{first}impar_sim.{result.kind}(\n" + "".join(f"    {line}\n" for line in lines) + ")"


def _reproducing(folder: Path, run: dict[str, Any]) -> Section:
    overrides = dict(run.get("overrides", {}))
    copy = folder / Path(str(run.get("job", folders.JOB_COPY))).name
    command = ["impar-sim", "run", copy.name, "--out", "again"]
    command += rule_flags(overrides.pop("rules", {}))
    command += [word for key, value in overrides.items() for word in (f"--{key}", str(value))]
    notes = [
        f"Played by impar-sim {run.get('version')}, engine {run.get('engine')}. With that engine, one seed gives the "
        "same digits on any number of workers. Each experiment's folder holds its results as JSON and CSV. "
        "Plug-ins and other files are not copied. The job looks for them where its file first stood, and then here."
    ]
    if run.get("drawn_seed") is not None:
        notes.append(f"The job left a seed to be drawn. To get these games, put seed = {run['drawn_seed']} at its top.")
    code = [Code("The command", as_command(command))]
    if copy.is_file():
        code.append(Code(copy.name, read_text(copy, 4 * MAX_TOML_BYTES)))
    return Section("How to reproduce this", [], notes=notes, code=code)
