"""Sentences, charts and pages. The pages are opened in Chromium."""

import itertools
import json
import re
import shutil
from urllib.parse import unquote

import pytest
from conftest import ROOT
from matplotlib import pyplot
from matplotlib.text import Text
from playwright.sync_api import sync_playwright

import impar_sim
from impar_sim.reporting.charts import charts_of
from impar_sim.reporting.findings import findings_of

FIXTURES = ROOT / "tests" / "fixtures"
HOSTILE = "<b onclick=x>a|b $x^$ *c* [d](e) `f` &amp;"
WIDTHS = (1280, 360)


def assert_legible(ax):
    """No text leaves the figure or lies on other text."""
    figure = ax.figure
    figure.draw_without_rendering()
    axes = [axis for each in figure.axes for axis in (each.xaxis, each.yaxis)]
    ticks = {
        label for axis in axes for tick in axis.majorTicks + axis.minorTicks for label in (tick.label1, tick.label2)
    }
    drawn = {label for axis in axes for tick in axis._update_ticks() for label in (tick.label1, tick.label2)}
    texts = [
        each for each in figure.findobj(Text) if each.get_visible() and each.get_text() and each not in ticks - drawn
    ]
    boxes = [(each.get_text(), each.get_window_extent().padded(-1)) for each in set(texts)]
    assert [text for text, box in boxes if not (figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1))] == []
    assert [(a, b) for (a, one), (b, other) in itertools.combinations(boxes, 2) if one.overlaps(other)] == []
    pyplot.close(figure)


def crowded():
    pool = [
        impar_sim.get_strategy("longest")._but(name=f"a_strategy_with_a_very_long_name_indeed_number_{each}")
        for each in range(30)
    ]
    yield impar_sim.tournament(pool, players=3, games=1, max_lineups=300, seed=1)
    yield impar_sim.match(pool[:6], 1, seed=1, statistics=True, fixed_seats=True)
    yield impar_sim.compare(*pool[:2], games=1, seed=1)
    yield impar_sim.exploit(pool[0], games=20, test_games=1, seed=1)
    yield impar_sim.sweep(
        pool[0],
        {"rounds": [1, 2, 3], "players": [3, 4], "rack_order": "sorted,shuffled", "off_colour": "keeps,changes"},
        games=1,
        seed=1,
    )
    yield impar_sim.sweep("simple", {"name_low": [True, False], "stay_under": [True, False]}, games=1, seed=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("results", [crowded, lambda: impar_sim.load(FIXTURES / "format-1").values()])
def test_nothing_is_clipped_or_overlapping(results):
    for result in results():
        for chart in charts_of(result):
            assert_legible(result.plot(chart))


def test_plot_uses_the_given_axes_and_keeps_text_as_text():
    result, (figure, ax) = impar_sim.match(["longest", "random", "random"], 30, seed=1), pyplot.subplots()
    result.table["strategy"] = ["$x^$", "$a$"]
    assert result.plot(ax=ax) is ax and ax.get_title()
    figure.draw_without_rendering()
    assert {label.get_text() for label in ax.get_yticklabels()} == {r"\$x^\$", r"\$a\$"}
    with pytest.raises(impar_sim.InputError, match="statistics=True"):
        result.plot("scores")


def test_sentences_say_when_an_interval_includes_no_effect():
    few, many = (findings_of(impar_sim.match(["simple"] + ["random"] * 5, games, seed=1)) for games in (12, 200_000))
    assert "no effect is shown" in few[0] and "no seat effect" in few[1]
    assert re.match(r"simple wins .* above the fair share", many[0]) and many[1].startswith("Seat 2 wins most")
    assert "includes no effect" in findings_of(impar_sim.compare("longest", "random", games=80, seed=1))[0]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("install Chromium to test the pages")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Open a page offline. It must load nothing else, raise nothing and fit the width."""
    problems = []

    def visit(path, width):
        page = browser.new_context(viewport={"width": width, "height": 800}, offline=True).new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    yield visit
    assert problems == []


def test_a_report_stands_alone_and_keeps_text_as_text(visit, tmp_path, monkeypatch):
    folder = shutil.copytree(FIXTURES / "format-1", tmp_path / "run")
    index = json.loads((folder / "run.json").read_text())
    index["title"] = index["experiments"][0]["name"] = HOSTILE
    (folder / "match").rename(folder / HOSTILE)
    (folder / "run.json").write_text(json.dumps(index))
    monkeypatch.delattr("impar_sim.running.runner.Runner.play")
    alone = shutil.copy(impar_sim.report(folder), tmp_path / "alone.html")
    for width in WIDTHS:
        page = visit(alone, width)
        assert (
            page.title() == page.inner_text("h1") == page.inner_text("h2") == HOSTILE and page.locator("b").count() == 0
        )
        assert page.evaluate("[...document.images].filter(each => each.naturalWidth && each.alt).length") == 15

    from markdown_it import MarkdownIt

    html = MarkdownIt("commonmark").enable("table").render((folder / "README.md").read_text("utf-8"))
    assert f"<h1>{HOSTILE.replace('&', '&amp;').replace('<', '&lt;').replace('>', '&gt;')}</h1>" in html
    images = re.findall('<img src="([^"]+)"', html)
    assert len(images) == 15 and all((folder / unquote(each)).is_file() for each in images)
    assert html.count("<table>") == page.locator("table").count()


@pytest.mark.parametrize("width", WIDTHS)
def test_the_replay_page_steps_through_a_game(visit, cli, tmp_path, width):
    record = json.loads((FIXTURES / "games-1.jsonl").read_text().splitlines()[0])
    record["seats"][0] = "</script>" + HOSTILE
    (tmp_path / "games.jsonl").write_text(json.dumps(record))
    cli("replay", "games.jsonl", "--html", "game.html")
    page, first = visit(tmp_path / "game.html", width), record["rounds"][0]["disputes"][0]
    assert page.locator(".tile").count() == 50 and record["seats"][0] in page.inner_text(".who")
    page.click("#next")
    assert page.inner_text(".played .tile").split() == [first["plays"][0]["tile"][1:], page.inner_text(".played small")]
    assert page.inner_text(".played small")[0] == first["plays"][0]["tile"][0]
    page.click("#skip")
    assert f"Seat {first['winner']} takes the dispute and scores {first['points']}" in page.inner_text("#status")
    page.select_option("#eyes", "2")
    assert (page.locator(".back").count(), page.locator(".tile").count()) == (11, 48)
    page.locator("#step").press("End")
    assert [int(text.split()[-1]) for text in page.locator(".who").all_inner_texts()] == record["totals"]


def test_the_study_is_what_its_results_say(visit, tmp_path):
    stored = ROOT / "reports" / "study"
    folder = shutil.copytree(stored, tmp_path / "study")
    page = visit(impar_sim.report(folder), 360)
    text = (folder / "README.md").read_text("utf-8")
    assert text == (stored / "README.md").read_text("utf-8") and "cannot be answered" not in text
    assert (
        page.locator("img").count() >= 7
        and (stored / "job.toml").read_bytes() == (ROOT / "reports" / "study.toml").read_bytes()
    )
    headlines = re.findall(r"(?m)^- \*\*.*\?\*\*.*", (ROOT / "README.md").read_text("utf-8"))
    assert len(headlines) == 3 and all(line in text for line in headlines)
    assert sum(path.stat().st_size for path in (ROOT / "reports").rglob("*")) < 5e6


def test_a_study_says_which_experiment_it_lacks(tmp_path):
    folder = shutil.copytree(FIXTURES / "format-1", tmp_path / "run")
    (folder / "run.json").write_text(
        (folder / "run.json").read_text().replace('"report": "experiments"', '"report": "study"')
    )
    assert "the job has no sweep of cheater" in impar_sim.report(folder).read_text("utf-8")
