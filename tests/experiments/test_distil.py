"""What `distil` finds, that what it writes is what it measured, and its sheets."""

import json
import re

import pytest

import impar_sim
from impar_sim import InputError, RunError
from impar_sim.ai.distil.clauses import Clause, Scope, preferences_for
from impar_sim.ai.distil.search import Search
from impar_sim.engine.setups import Setup
from impar_sim.experiments.distil.experiment import MOST_RULES, Distil
from impar_sim.reporting.languages import all_languages, read_language
from impar_sim.running.checkpoint import Checkpoint
from tests.support.browsing import HOSTILE
from tests.support.charts import assert_legible
from tests.support.project import ROOT

SORTED = impar_sim.Rules(rack_order="sorted")
FLAWED = """
import impar_sim

counter = impar_sim.get_strategy("counter")

@impar_sim.heuristic
def simple(view, move):
    return -counter(view, move) if view.naming else counter(view, move)
"""


@pytest.fixture(scope="module")
def found():
    return impar_sim.distil(most=3, games=60_000, seed=1)


def games_of(strategy, rules=None, games=40):
    return [each["rounds"] for each in impar_sim.record([strategy, *["random"] * 3], games, seed=2, rules=rules)]


def test_a_few_rules_beat_random_play_by_what_is_claimed(found):
    own, gain = found.rates.set_index("strategy").loc["distilled"], found.gain.iloc[0]
    again = impar_sim.match([found.strategy, *["random"] * 3], 40_000, seed=99).table.iloc[0]
    assert len(found.table) == 3 and (found.table.worth > 0).all() and own.win_rate_low > 0.33
    assert own.win_rate_low < again.win_rate_high and again.win_rate_low < own.win_rate_high
    assert gain.gain_low < again.win_rate - 0.25 < gain.gain_high


def test_the_search_never_plays_the_deals_that_measure(monkeypatch):
    def improved(search, clauses):
        before = len(experiment._played)
        clauses = searched(search, clauses)
        streams.extend(each.stream for each in experiment._played)
        ends.extend([before, len(experiment._played)])
        return clauses

    experiment, searched, streams, ends = Distil(most=1, games=4000, seed=1), Search.improved, [], []
    monkeypatch.setattr(Search, "improved", improved)
    experiment.run()
    measuring = {each.stream for each in experiment._played[ends[1] :]}
    assert ends[0] < ends[1] and measuring and not measuring & set(streams)


def test_the_plugin_plays_the_same_games_and_has_each_sentence(found, tmp_path):
    found.save(tmp_path)
    impar_sim.load_plugin(tmp_path / "distilled.py")
    assert games_of("distilled") == games_of(found.strategy) == games_of(impar_sim.load(tmp_path).strategy)
    prose = " ".join(found.source.replace("#", "").split())
    assert all(f"{row.step}. {row.rule}" in prose for row in found.table.itertuples())


def test_each_example_is_a_position_in_which_the_rules_make_the_better_move(found, tmp_path):
    found.save(tmp_path)
    for step, example in enumerate(found.examples, 1):
        position = impar_sim.Position.load(tmp_path / "positions" / f"{step}.toml")
        assert list(impar_sim.decide(found.strategy, position).move) == example["move"]
        assert example["better"] != example["worse"]


@pytest.mark.slow
def test_a_planted_flaw_comes_first_and_its_plugin_finds_the_original(cli, write, tmp_path):
    write("mine.py", FLAWED)  # it has a built-in's name, which the plug-in must not fall back on
    words = ["--plugin", "mine.py", "--reach", "computer", "--most", 2, "--games", 30_000, "--seed", 1]
    shown = cli("distil", "simple", *words, "--out", "better").stdout
    result = impar_sim.load(tmp_path / "better")
    first = result.table.iloc[0]
    assert first.rule.startswith("When you name a colour") and first.worth_low > 0.03 and "positions/" in shown
    (tmp_path / "moved").mkdir()
    for name in ("mine.py", "better"):
        (tmp_path / name).rename(tmp_path / "moved" / name)
    impar_sim.load_plugin(tmp_path / "moved" / "better" / "distilled.py")
    assert games_of("distilled", games=8) == games_of(result.strategy, games=8) != games_of("simple", games=8)


@pytest.mark.slow
def test_a_strategy_that_cannot_be_improved_is_returned_unchanged(tmp_path):
    master = impar_sim.get_strategy("master")
    result = impar_sim.distil(master, games=12_000, seed=1)
    assert result.strategy is master and result.table.empty and "master is unchanged" in str(result)
    result.save(tmp_path)
    impar_sim.report(tmp_path)
    assert "No rule was shown to help" in (tmp_path / "sheet.html").read_text()


@pytest.mark.slow
def test_a_stopped_search_goes_on_to_the_same_result_with_other_workers(found, tmp_path, monkeypatch):
    def race(search, clauses, candidates, step):
        if step == 2:
            raise RunError("stopped")
        return raced(search, clauses, candidates, step)

    def run(workers):
        return Distil(most=3, games=60_000, seed=1, workers=workers).run(Checkpoint(tmp_path, force=False))

    raced = Search._race
    with monkeypatch.context() as patch, pytest.raises(RunError, match="stopped"):
        patch.setattr(Search, "_race", race)
        run(1)
    assert any(tmp_path.iterdir())
    assert run(3).to_dict() | {"seconds": 0} == found.to_dict() | {"seconds": 0}


def test_an_edited_plugin_is_kept(found, tmp_path):
    found.save(tmp_path)
    edited = (tmp_path / "distilled.py").read_text() + "# mine\n"
    (tmp_path / "distilled.py").write_text(edited)
    found.save(tmp_path, force=True)
    assert (tmp_path / "distilled.py").read_text() == edited and found.source in (
        tmp_path / "distilled-2.py"
    ).read_text()


def test_a_stored_result_cannot_bring_code(found, tmp_path):
    found.save(tmp_path)
    stored = json.loads((tmp_path / "result.json").read_text())
    stored["clauses"][0][4] = "print('run')"
    (tmp_path / "result.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match="no rule"):
        _ = impar_sim.load(tmp_path).strategy


def test_the_longest_sheet_prints_on_one_page_and_keeps_text_as_text(found, visit, tmp_path):
    found.save(tmp_path)
    result, setup = impar_sim.load(tmp_path), Setup(4, SORTED)
    result.rules = impar_sim.Rules(points="highest", ties="first", rounds=2)
    clauses = [Clause(Scope("off_colour", "dear", 3), each) for each in preferences_for(setup, "computer")]
    longest = sorted(clauses, key=lambda each: -len(each.sentence(setup, read_language("pt"))))[:MOST_RULES]
    result.clauses, result.field = [[*scope, *wish] for scope, wish in longest], [HOSTILE] * 3
    result.table = result.table.sample(MOST_RULES, replace=True, random_state=1)
    for language in all_languages():
        (file := tmp_path / f"{language.code}.html").write_text(result.to_html(language.code), "utf-8")
        page = visit(file, 800)
        assert page.locator("li").count() == MOST_RULES and page.locator("#table .tile").count() > 8
        assert HOSTILE in (text := page.inner_text("body")) and "points=" not in text
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1


def test_its_chart_gives_a_long_rule_whole():
    result = impar_sim.load(ROOT / "tests" / "fixtures" / "distil-1")
    labels = [each.get_text().replace("\n", " ") for each in result.plot("rules").get_yticklabels()]
    assert [each.partition(". ")[2] for each in labels] == list(result.table.rule) and max(map(len, labels)) > 100


def test_its_charts_are_legible(found):
    for chart in found._titled_charts():
        assert_legible(found.plot(chart))


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"strategy": "search"}, "makes roll-outs"),
        ({"strategy": "cheater"}, "no rule can be tried before it"),
        ({"most": 0}, "most"),
        ({"games": 100}, "2,?000"),
        ({"strategy": "mine.py"}, "--plugin mine.py"),
        ({"reach": "tabel"}, "table"),
        ({"name": "my rules"}, "choose another name"),
        ({"rules": {"points": "sum"}}, "train"),
    ],
)
def test_bad_requests_are_refused_before_any_game(asked, message):
    with pytest.raises(InputError, match=message):
        Distil(**asked)
