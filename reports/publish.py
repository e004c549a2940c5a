"""Build the study from its results, and copy its answers into the README.

    python reports/publish.py [RUN]

RUN is a finished run of study.toml, whose results then replace those in study/results. The prose is in templates/, and
each of its numbers comes from the results. claims.py checks what it says of them. If a check fails, nothing is written.
"""

import inspect
import re
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import charts
import cheat_sheet
import cures
import full_tables
from claims import check, check_claims
from evidence import CURED, CURES, ORDERS, SIZES, Evidence, FalseClaim
from markdown_it import MarkdownIt
from matplotlib.axes import Axes
from words import WORDS, translated

from impar_sim.experiments.report import READING
from impar_sim.io.writing import write_together
from impar_sim.reporting.chart_files import chart_files_of
from impar_sim.reporting.fitting import add_title
from impar_sim.reporting.languages import Language, read_language
from impar_sim.reporting.pages import ChartFiles, render
from impar_sim.stats.intervals import Estimate

HERE = Path(__file__).parent
MOST_WORDS = 1500
_TRIAL = """rules = {"round_scores": doubled, "ties": "first"}
print(impar_sim.assess(rules=rules, strategy="sheet", seed=1))"""
_IMAGE = re.compile(r"!\[(.*)\]\(([\w-]+)\.png\)")


class Edition(NamedTuple):
    template: str
    markdown: str
    page: str


EDITIONS = {
    "en": Edition("study.md", "README.md", "index.html"),
    "pt": Edition("study-pt.md", "README-pt.md", "index-pt.html"),
}


def _localised(text: str, language: Language) -> str:
    """With each decimal fraction written as the language writes it."""
    return re.sub(r"\d+\.(\d+)", lambda found: language.number(float(found[0]), places=len(found[1])), text)


def prose_of(evidence: Evidence) -> dict[str, str]:
    """By language. Each must quote the very same figures."""
    check_claims(evidence)
    texts, quoted = {}, []
    for code in EDITIONS:
        texts[code], figures = _prose_in(evidence, read_language(code))
        quoted.append(sorted(figures))
        words = len(re.sub(r"(?ms)^\|[^\n]*|\]\(.*?\)|^```.*?^```", "", texts[code]).split())
        check(words <= MOST_WORDS, f"it can be said in {MOST_WORDS} words, not {words}")
    check(quoted[0] == quoted[1], "both languages give the same figures")
    return texts


def _prose_in(evidence: Evidence, language: Language) -> tuple[str, list[str]]:
    figures = []

    def figure(estimate: Estimate, places: int = 0, scale: int = 100) -> str:
        figures.append(f"{scale * estimate.value:z.{places}f}")
        return _localised(figures[-1], language)

    text = render(
        HERE / "templates" / EDITIONS[language.code].template,
        e=evidence,
        n=figure,
        orders=ORDERS,
        sizes=SIZES,
        cured=CURED,
        cures=CURES,
        words=translated(WORDS, language),
        rules={order: translated(own, language) for order, own in cheat_sheet.RULES.items()},
        cure=f"import impar_sim\n\n{inspect.getsource(cures.doubled._function)}\n{_TRIAL}",
    )
    return re.sub(r"\n{3,}", "\n\n", text), figures


def _picture(evidence: Evidence, language: Language, title: str, stem: str) -> ChartFiles:
    words = translated(WORDS, language)

    def draw(ax: Axes) -> float:
        height = getattr(charts, stem.removesuffix(f"-{language.code}"))(evidence, words, ax)
        for note in ax.texts:  # the package writes its own notes in English
            note.set_text(_localised(note.get_text(), language).replace("fair share", words["fair share"]))
        return height + add_title(ax, title)

    return chart_files_of(stem, title, draw)


def _edition(evidence: Evidence, language: Language, text: str) -> dict[str, str | bytes]:
    pictures = {f"{stem}.png": _picture(evidence, language, title, stem) for title, stem in _IMAGE.findall(text)}
    linked = text.replace("(tables.md)", "(tables.html)")
    for each in EDITIONS.values():
        linked = linked.replace(f"({each.markdown})", f"({each.page})")
    body = MarkdownIt("commonmark").enable("table").render(linked)
    body = re.sub(r'<img src="(.*?)".*?/>', lambda found: render("picture.html", picture=pictures[found[1]]), body)
    body = re.sub(r"<h2>(.*)</h2>", lambda found: f'<h2 id="{_anchor(found[1])}">{found[1]}</h2>', body)
    title = text.partition("\n")[0].removeprefix("# ")
    return {
        EDITIONS[language.code].markdown: text,
        EDITIONS[language.code].page: render(
            HERE / "templates" / "study.html", title=title, language=language, body=body
        ),
        cheat_sheet.FILES[language.code]: cheat_sheet.page(evidence, language),
        **{path: picture.png for path, picture in pictures.items()},
    }


def files_of(evidence: Evidence) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {}
    for code, text in prose_of(evidence).items():
        files |= _edition(evidence, read_language(code), text)
    sections = full_tables.sections(evidence)
    tables = {"title": "A study of Ímpar: the full tables", "reading": READING, "sections": sections}
    return files | {"tables.md": render("report.md", **tables), "tables.html": render("report.html", **tables)}


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))


def answers_in(text: str) -> list[str]:
    """Those of the first screen, as the project's README links to them."""
    return [line.replace("](#", "](reports/study/README.md#") for line in re.findall(r"(?m)^- \*\*\[.*", text)]


def main(run: Path) -> None:
    files, kept = files_of(Evidence(run)), HERE / "study" / "results"
    if run.resolve() != kept.resolve():
        shutil.rmtree(kept, ignore_errors=True)
        names = [*(f"{name}/result.json" for name in Evidence(run).results), "run.json", "job.toml", "habits.json"]
        for name in names:
            (kept / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(run / name, kept / name)
    readme = HERE.parent / "README.md"
    answers = "\n".join(["<!-- findings -->", *answers_in(str(files["README.md"])), "<!-- end -->"])
    headed = re.sub(r"(?s)<!-- findings -->.*<!-- end -->", lambda _: answers, readme.read_text("utf-8"))
    write_together({HERE / "study" / name: content for name, content in files.items()} | {readme: headed})


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]) if len(sys.argv) > 1 else HERE / "study" / "results")
    except FalseClaim as error:
        sys.exit(f"error: {error}")
