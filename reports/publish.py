"""Build the study from its results, and copy its answers into the README.

    python reports/publish.py [RUN]

RUN is a finished run of study.toml, whose results then replace those in study/results. The prose is in templates/, and
each of its numbers comes from the results. claims.py checks what it says of them. If a check fails, nothing is written.
"""

import inspect
import re
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import charts
import cheat_sheet
import cures
import full_tables
from claims import check, check_claims
from evidence import CURES, LEVELS, ORDERS, SIZES, Evidence, FalseClaim
from markdown_it import MarkdownIt
from matplotlib.axes import Axes
from words import LEVEL_NAMES, WORDS, translated

from impar_sim.experiments.report import READING
from impar_sim.io.writing import write_together
from impar_sim.reporting.chart_files import chart_files_of
from impar_sim.reporting.fitting import add_title
from impar_sim.reporting.languages import Language, read_language
from impar_sim.reporting.pages import ChartFiles, render
from impar_sim.reporting.panels import Draw
from impar_sim.reporting.tables import Unit
from impar_sim.stats.intervals import Estimate

HERE = Path(__file__).parent
RESULTS = HERE / "study" / "results"
BY_SCRIPTS = ("habits.json", "head_starts.json")  # the results that are no experiment's
MOST_WORDS = 1600
_TRIAL = """rules = {"round_scores": doubled, "ties": "first"}
print(impar_sim.assess(rules=rules, quick=True, seed=1))"""
_NOT_PROSE = re.compile(r"(?ms)^\|[^\n]*|\]\(.*?\)|^```.*?^```")  # tables, the targets of links, and code
IMAGE = re.compile(r"!\[(.*)\]\(([\w-]+)\.png\)")


class Edition(NamedTuple):
    """The files of the study in one language."""

    template: str
    markdown: str
    page: str


EDITIONS = {
    "en": Edition("study.md", "README.md", "index.html"),
    "pt": Edition("study-pt.md", "README-pt.md", "index-pt.html"),
}


def _localised(text: str, language: Language) -> str:
    """The text with each decimal fraction written as the language writes it."""
    return re.sub(r"\d+\.(\d+)", lambda found: language.number(float(found[0]), places=len(found[1])), text)


def prose_of(evidence: Evidence) -> dict[str, str]:
    """The study's Markdown, by language. Its claims must hold, and all editions must quote the very same figures."""
    check_claims(evidence)
    texts = {}
    sets_of_figures = set()
    for code in EDITIONS:
        text, figures = _prose_in(evidence, read_language(code))
        length = len(_NOT_PROSE.sub("", text).split())
        check(length <= MOST_WORDS, f"it can be said in {MOST_WORDS} words, not {length}")
        texts[code] = text
        sets_of_figures.add(tuple(sorted(figures)))
    check(len(sets_of_figures) == 1, "both languages give the same figures")
    return texts


def _prose_in(evidence: Evidence, language: Language) -> tuple[str, list[str]]:
    """One edition's Markdown, and the figures that it quotes."""
    figures = []

    def figure(estimate: Estimate, places: int = 0, scale: int = 100, signed: bool = False) -> str:
        figures.append(Unit(scale, "", signed).number(estimate.value, places))
        return _localised(figures[-1], language)

    text = render(
        HERE / "templates" / EDITIONS[language.code].template,
        e=evidence,
        n=figure,
        orders=ORDERS,
        sizes=SIZES,
        levels=LEVELS,
        level_names=translated(LEVEL_NAMES, language),
        cures=CURES,
        words=translated(WORDS, language),
        rules={order: translated(own, language) for order, own in cheat_sheet.RULES.items()},
        cure=f"import impar_sim\n\n{inspect.getsource(cures.doubled._function)}\n{_TRIAL}",
    )
    return re.sub(r"\n{3,}", "\n\n", text), figures


def chart_for(evidence: Evidence, language: Language, title: str, stem: str) -> Draw:
    """What draws the chart that the prose shows as `stem`.png. That names a function of charts.py."""
    words = translated(WORDS, language)
    chart = getattr(charts, stem.removesuffix(f"-{language.code}"))

    def draw(ax: Axes) -> float:
        height = chart(evidence, words, ax)
        for note in ax.texts:  # the package writes its own notes in English
            note.set_text(_localised(note.get_text(), language).replace("fair share", words["fair share"]))
        return height + add_title(ax, title)

    return draw


def _page(markdown: str, drawn: dict[str, ChartFiles], language: Language) -> str:
    """An edition as a page that stands alone. `drawn` has its charts, by their paths."""
    markdown = markdown.replace("(tables.md)", "(tables.html)")
    for edition in EDITIONS.values():
        markdown = markdown.replace(f"({edition.markdown})", f"({edition.page})")
    body = MarkdownIt("commonmark").enable("table").render(markdown)
    body = re.sub(r'<img src="(.*?)".*?/>', lambda found: render("picture.html", picture=drawn[found[1]]), body)
    body = re.sub(r"<h2>(.*)</h2>", lambda found: f'<h2 id="{_anchor(found[1])}">{found[1]}</h2>', body)
    title = markdown.partition("\n")[0].removeprefix("# ")
    return render(HERE / "templates" / "study.html", title=title, language=language, body=body)


def _anchor(heading: str) -> str:
    """The id that GitHub gives a heading, so that one link serves both the Markdown and the page."""
    return re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))


def texts_of(evidence: Evidence) -> dict[str, str]:
    """Those of the study's files that hold no chart, by name."""
    texts = {}
    for code, markdown in prose_of(evidence).items():
        texts[EDITIONS[code].markdown] = markdown
        texts[cheat_sheet.FILES[code]] = cheat_sheet.page(evidence, read_language(code))
    tables = {
        "title": "A study of Ímpar: the full tables",
        "reading": READING,
        "sections": full_tables.sections(evidence),
    }
    return texts | {"tables.md": render("report.md", **tables), "tables.html": render("report.html", **tables)}


def files_of(evidence: Evidence) -> dict[str, str | bytes]:
    """All of the study's files, by name."""
    texts = texts_of(evidence)
    files: dict[str, str | bytes] = dict(texts)
    for code, edition in EDITIONS.items():
        language = read_language(code)
        markdown = texts[edition.markdown]
        drawn = {}
        for title, stem in IMAGE.findall(markdown):
            chart = chart_files_of(stem, title, chart_for(evidence, language, title, stem))
            drawn[chart.path] = chart
            files[chart.path] = chart.png
        files[edition.page] = _page(markdown, drawn, language)
    return files


def answers_in(markdown: str) -> list[str]:
    """The answers on the study's first screen, with their links as the project's README needs them."""
    return [line.replace("](#", "](reports/study/README.md#") for line in re.findall(r"(?m)^- \*\*\[.*", markdown)]


def _keep_results(run: Path, experiments: Iterable[str]) -> None:
    """Replace the study's results with a run's. Only what `Evidence` reads is kept."""
    shutil.rmtree(RESULTS, ignore_errors=True)
    for name in [*(f"{experiment}/result.json" for experiment in experiments), "run.json", "job.toml", *BY_SCRIPTS]:
        (RESULTS / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(run / name, RESULTS / name)


def main(run: Path) -> None:
    evidence = Evidence(run)
    files = files_of(evidence)
    if run.resolve() != RESULTS.resolve():
        _keep_results(run, evidence.results)
    readme = HERE.parent / "README.md"
    answers = "\n".join(["<!-- findings -->", *answers_in(str(files["README.md"])), "<!-- end -->"])
    with_answers = re.sub(r"(?s)<!-- findings -->.*<!-- end -->", lambda _: answers, readme.read_text("utf-8"))
    write_together({HERE / "study" / name: content for name, content in files.items()} | {readme: with_answers})


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]) if len(sys.argv) > 1 else RESULTS)
    except FalseClaim as error:
        sys.exit(f"error: {error}")
