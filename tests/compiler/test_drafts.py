"""First drafts compile unchanged, and play as their Python does."""

import linecache
import re
import sys

import pytest

import impar_sim
from impar_sim import Game, decide
from tests.support.heuristics import assert_cases_as_python, games_of, heuristic, obstacles_of
from tests.support.project import ROOT

FILES = [ROOT / "benchmarks" / name for name in ("drafts.py", "more_drafts.py")]


NAMES = [name for file in FILES for name in re.findall(r"@impar_sim\..*\ndef (\w+)", file.read_text("utf-8"))]


@pytest.mark.parametrize("name", NAMES)
def test_a_draft_compiles_and_plays_as_its_python_does(name, caplog):
    (draft,) = [each for file in FILES for each in impar_sim.load_plugin(file) if each.name == name]
    compiled = games_of(draft)
    assert "plain Python" not in caplog.text
    if name != "with_matrices":  # NumPy's @ rounds equal rows differently, which breaks their tie
        assert compiled == games_of(draft.interpreted())


@pytest.mark.parametrize("has_source", [True, False])
def test_drafts_compile_in_a_notebook(has_source, monkeypatch):
    source, notebook = FILES[1].read_text("utf-8"), {"__name__": "__main__"}
    if has_source:
        monkeypatch.setitem(linecache.cache, "<cell 3>", (len(source), None, source.splitlines(True), "<cell 3>"))
    exec(compile(source, "<cell 3>", "exec"), notebook)
    assert obstacles_of(notebook["with_class"]) == obstacles_of(notebook["functional"]) == []


def test_a_strategy_can_ask_a_heuristic_for_its_move(caplog):
    duck, tips = impar_sim.get_strategy("duck"), impar_sim.get_strategy("tips:high_weight=3")

    @impar_sim.strategy
    def asks(view, high=False):
        return tips(view, plan_high=high) if view.round else duck(view)

    @impar_sim.heuristic
    def prices(view, move):
        return tips(view, move, plan_high=False) if view.round else duck(view, move)

    assert games_of(asks) == games_of(prices) != games_of(asks.with_params(high=True))
    assert "plain Python" not in caplog.text and games_of(asks) == games_of(asks.interpreted())


def test_a_strategy_may_have_the_name_of_what_it_reads():
    notebook = {"__name__": "__main__"}
    exec("import impar_sim\n@impar_sim.heuristic\ndef lowest(view, move):\n    return view.lowest", notebook)
    assert set(decide("lowest", Game()).prices.values()) == {10}


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports came in Python 3.15")
def test_a_lazy_import_compiles(write):
    strategy = heuristic(write, "return mean([move.colour, 0.5])", "lazy from statistics import mean\n")
    assert obstacles_of(strategy) == []
    assert_cases_as_python(strategy, 1)


def test_recursion_that_ends_stays_compiled(write):
    strategy = heuristic(
        write, "return down(50 * move.colour)", "def down(n):\n    return 0 if n < 1 else 1 + down(n - 1) % 7\n"
    )
    assert impar_sim.check(strategy, games=6).slow_lines == []
