"""Sentences, charts and pages. The pages are opened in Chromium."""

import json
import re
import shutil
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot

import impar_sim
from impar_sim.reporting.lettering import shortened
from impar_sim.reporting.panels import NARROW, fill_figure
from impar_sim.reporting.style import HOUSE
from tests.support.browsing import HOSTILE, WIDTHS, assert_readable
from tests.support.charts import assert_legible
from tests.support.project import ROOT, slow

FIXTURES = ROOT / "tests" / "fixtures"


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
    yield impar_sim.review(strategy=pool[0], games=4, seed=1)
    yield impar_sim.review(next(impar_sim.record(pool[:6], seed=1)))
    yield impar_sim.assess({"rounds": [1, 2], "off_colour": ["keeps"]}, strategy="random", games=9, seed=1)
    yield impar_sim.sweep("simple", {"name_low": [True, False], "stay_under": [True, False]}, games=1, seed=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("results", [slow(crowded), lambda: impar_sim.load(FIXTURES / "format-1").values()])
def test_nothing_is_clipped_or_overlapping(results):
    for result in results():
        for chart in result._titled_charts():
            assert_legible(result.plot(chart))
            with pyplot.rc_context(HOUSE):
                assert_legible(fill_figure(pyplot.figure(layout="constrained"), NARROW, result._titled_charts()[chart]))


def test_plot_uses_the_given_axes_and_keeps_text_as_text():
    result, (figure, ax) = impar_sim.match(["longest", "random", "random"], 30, seed=1), pyplot.subplots()
    result.table["strategy"] = ["$x^$", "$a$"]
    assert result.plot(ax=ax) is ax and ax.get_title()
    figure.draw_without_rendering()
    assert {label.get_text() for label in ax.get_yticklabels()} == {r"\$x^\$", r"\$a\$"}
    with pytest.raises(impar_sim.InputError, match="statistics=True"):
        result.plot("scores")


def test_sentences_say_when_an_interval_includes_no_effect():
    few, many = (impar_sim.match(["simple"] + ["random"] * 5, games, seed=1)._sentences() for games in (12, 200_000))
    assert "no effect is shown" in few[0] and "No seat is clearly favoured" in few[1]
    assert re.match(r"simple wins .* above the fair share", many[0]) and many[1].startswith("Seat 2 wins most")
    assert "includes no effect" in impar_sim.compare("longest", "random", games=80, seed=1)._sentences()[0]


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
        assert_readable(page)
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
    assert page.locator(".tile:not(.empty)").count() == 50 and record["seats"][0] in page.inner_text(".own .who")
    page.click("#next")
    assert page.inner_text(".played .tile").split() == [first["plays"][0]["tile"][1:], page.inner_text(".played small")]
    assert (
        "leader" in page.inner_text(".own .who")
        and page.inner_text(".current").split()[-1][0].upper() == first["plays"][0]["tile"][0]
    )
    page.click("#skip")
    assert f"takes the dispute and scores {first['points']}" in page.inner_text("#status")
    page.select_option("#viewer", "2")
    assert (page.locator(".back").count(), page.locator(".tile").count()) == (11, 48)
    page.press("#viewer", "ArrowRight")
    assert (page.input_value("#viewer"), page.input_value("#step")) == ("2", "5")
    page.locator("#step").press("End")
    rows = [list(map(int, row.locator("td").all_inner_texts())) for row in page.locator(".scores tr").all()[1:]]
    assert rows == [
        [*(each["scores"][seat] for each in record["rounds"]), total] for seat, total in enumerate(record["totals"])
    ]
    assert_readable(page)


def test_a_folder_that_asks_for_a_study_gets_a_report(tmp_path):
    folder = shutil.copytree(FIXTURES / "format-1", tmp_path / "run")
    (folder / "run.json").write_text(
        (folder / "run.json").read_text().replace('"report": "experiments"', '"report": "study"')
    )
    page = impar_sim.report(folder).read_text("utf-8")
    assert page.count("<img") == page.count('<section id="part-') - 1 == 5


def assert_one_verdict(result):
    sentences, captions = result._sentences(), [sheet.caption for sheet in result._text_tables()]
    for number, (chart, verdict) in enumerate(result._findings().items()):
        ax = result.plot(chart)
        assert "".join(ax.get_title().split()) == "".join(verdict.claim.split())
        assert not verdict.evidence or any(each.startswith(verdict.claim) for each in sentences)
        assert number or sentences[0].startswith(verdict.claim)
        assert " ".join(sentences + captions).lower().count(verdict.claim.lower()) == bool(verdict.evidence)
        pyplot.close(ax.figure)


QUICK = st.sampled_from(["random", "longest", "duck", "simple"])


@settings(max_examples=15)
@given(
    st.lists(QUICK, min_size=3, max_size=4),
    st.sampled_from([3, 300, 2000, 30_000]),
    st.integers(0, 99),
    st.integers(1, 3),
)
@pytest.mark.slow
def test_sentence_title_and_table_agree_with_the_intervals(lineup, games, seed, rounds):
    options = {"games": games, "seed": seed, "rules": {"rounds": rounds}}
    match = impar_sim.match(lineup, statistics=True, **options)
    tournament = impar_sim.tournament(["random", "longest", "duck"], players=3, **options)
    for result in (
        match,
        tournament,
        impar_sim.compare(*lineup[:2], **options),
        impar_sim.sweep(lineup[0], {"players": [3, 4]}, **options),
    ):
        assert_one_verdict(result)
    if winner := match._findings()["win_rates"].subject:
        assert match.table.set_index("strategy").win_rate_low[winner] > 1 / len(lineup)
    assert bool(tournament._findings()["ranking"].subject) == tournament.table.beats_next[0]


def test_claims_go_no_further_than_the_games():
    assert_one_verdict(impar_sim.match(["duck", "random", "random"], 2000, seed=9))
    assert_one_verdict(impar_sim.tournament(["random", "longest", "duck", "simple"], games=10_000, seed=1))
    few = impar_sim.tournament(["random", "longest", "duck", "simple"], games=200, seed=1)
    assert few._findings()["alpha_rank"].subject is None and few._text_tables()[0].rows[-1][-2:] == ["", ""]
    (idle,) = impar_sim.sweep("simple", {"step_down": [True, False]}, games=2000, seed=1)._sentences()
    assert idle.startswith("No setting") and idle.count("step_down=") == 1
    level = impar_sim.match(["random"] * 6, 600, seed=1, statistics=True, rules={"rounds": 1, "tiles_each": 2})
    assert "level on points" in level._findings()["margins"].claim
    assert not any("leader goes on" in sheet.caption for sheet in level._text_tables())


@pytest.mark.filterwarnings("error")
def test_names_stay_apart_and_visible():
    names = [f"a_long_name_with_the_same_start_{middle}_and_the_very_same_ending" for middle in ("red", "rod", "blue")]
    assert len(set(shortened(names).values())) == 3 and "rod" in shortened(names)[names[1]]
    result = impar_sim.match([impar_sim.get_strategy("duck")._but(name="策略"), "random"], 30, seed=1)
    with pyplot.style.context("dark_background"):
        ax = result.plot()
    assert ax.title.get_color() == "white"
    assert_legible(ax)  # a letter that is drawn as a box gives a warning


def test_it_fits_a_terminal_of_80_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    sweep = impar_sim.sweep("simple", {"name_low": [True, False], "rack_order": ["sorted"]}, games=40, seed=1)
    advice = impar_sim.advise(impar_sim.Game(rules={"rack_order": "sorted"}), "random", me="random", samples=9, seed=1)
    for shown in (sweep, advice):
        assert max(map(len, str(shown).splitlines())) <= 80
    assert all(cell in str(sweep) for row in sweep._text_tables()[0].rows for cell in row)
