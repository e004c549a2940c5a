"""Drills: a person's own mistakes, fresh puzzles, when each comes back, and the page."""

import datetime
import json
import random
import time
import types

import pytest

import impar_sim
from impar_sim.ai.judging.judge import USUAL_SAMPLES, Judge
from impar_sim.ai.judging.puzzles import find_puzzle, obvious_move
from impar_sim.engine.setups import Setup
from impar_sim.web import drills
from impar_sim.web.host import Host
from impar_sim.web.refusals import Refusal
from tests.support.browsing import assert_readable
from tests.support.play_page import DESK, ENGLISH, OUT_OF_REACH, PHONE, open_menu
from tests.support.playing import SHORT, act, finish
from tests.support.project import slow

RULES = SHORT | {"rack_order": "sorted"}


def next_drill(host, **request):
    while "waiting" in (found := host.drill(request))["drill"]:
        time.sleep(0.05)
    return found


def answer(host, shown, move):
    return host.attempt({"drill": shown["drill"]["turn"], "colour": move[0], "position": move[1]})["drill"]["answer"]


@pytest.fixture(autouse=True)
def seeded_puzzles(monkeypatch):
    monkeypatch.setattr(drills, "secrets", types.SimpleNamespace(randbits=random.Random(1).getrandbits))


@pytest.fixture
def played(tmp_path):
    """A host after a game of first moves, and the review's mistakes in it, each with its moves."""
    host = Host(["counter"], tmp_path, players=3, seed=1, rules=RULES)
    finish(host)
    review = impar_sim.review(tmp_path, seat="you")
    rows = review.decisions[review.decisions.grade != ""].sort_values("cost", ascending=False, kind="stable")
    moves = review.moves.set_index(["decision", "move"])[["colour", "position"]]
    return host, [
        (row, *(moves.loc[row.Index, each].tolist() for each in (row.move, row.best))) for row in rows.itertuples()
    ]


def test_a_games_drills_are_its_reviews_mistakes_and_no_answer_comes_early(played):
    host, mistakes = played
    for row, made, best in mistakes:
        shown = next_drill(host, game=1)
        assert (shown["scene"]["dispute"], shown["seat"]) == (row.dispute, row.seat)
        assert set(shown["drill"]) == {"turn", "game", "again"} and "tempting" not in json.dumps(shown)
        assert all(value is None for _, value in shown["scene"]["racks"][row.seat]) and not shown["scene"]["undealt"]
        told = answer(host, shown, made)
        assert (told["right"], told["cost"], told["en"]["why"]) == (False, row.cost, row.why)
        assert [list(each) for each in told["marked"]] == [best]
        with pytest.raises(Refusal, match="moved on"):
            answer(host, shown, made)
    assert len(mistakes) > 1 and next_drill(host, game=1) == {"drill": {"none": "game"}}
    for game in (7, "1", [], {"a": 1}):
        with pytest.raises(Refusal):
            host.drill({"game": game})


def test_a_missed_drill_comes_back_on_later_days_also_after_a_restart(played, tmp_path, monkeypatch):
    host, ((_, made, best), *others) = played
    first = next_drill(host)
    with pytest.raises(Refusal, match="not one of the moves"):
        answer(host, first, [9, 0])
    assert answer(host, first, made)["days"] == 1
    for *_, right in others:
        assert answer(host, next_drill(host), right)["days"] is None
    start, came = drills.today(), []
    for day in range(25):
        monkeypatch.setattr(drills, "today", lambda day=day: start + datetime.timedelta(day))
        if day in (0, 5):
            host = Host([], tmp_path)
        shown = next_drill(host)
        if shown["drill"]["again"]:
            assert shown["scene"] == first["scene"] and answer(host, shown, made if day == 4 else best)
            came.append(day)
        else:
            assert shown["drill"]["game"] is None
    assert came == [1, 4, 5, 8, 15] and len(list(tmp_path.glob("drills/puzzle-*"))) == 1


@pytest.mark.parametrize(("players", "rules"), [(4, {}), (3, RULES), slow(6, {}), slow(2, RULES)])
def test_a_puzzle_has_one_clearly_best_move_which_is_not_the_obvious_one(players, rules):
    judge, setup = Judge(samples=USUAL_SAMPLES), Setup(players, impar_sim.Rules(**rules))
    judge.prepare(setup)
    state = find_puzzle(judge, setup, seed=1)
    again = Judge(samples=2 * USUAL_SAMPLES, seed=5).verdict(state)
    assert (
        state.setup == setup and all(map(again.is_worse, again.order[1:])) and obvious_move(state.view()) != again.best
    )
    assert again.best == judge.glance(state).best


def test_a_damaged_deck_is_passed_over_and_kept_and_rules_without_a_model_have_no_puzzle(tmp_path, caplog):
    (tmp_path / "drills").mkdir()
    files = {"puzzle-1": "{", "puzzle-2": '{"format": 99, "drills": []}'}
    files["puzzle-3"] = json.dumps({"drills": [{"position": {"seat": 9}, "names": ["a"] * 4, "tempting": [0, 0]}]})
    for name, text in files.items():
        (tmp_path / "drills" / f"{name}.json").write_text(text)
    host = Host(["random"], tmp_path)
    assert next_drill(host)["drill"]["turn"] == "puzzle-4.0.0" and "upgrade" in caplog.text
    assert all((tmp_path / "drills" / f"{name}.json").read_text() == text for name, text in files.items())
    act(host, host.start, bots=["random"] * 3, rules={"points": "sum"})
    assert next_drill(host) == {"drill": {"none": "model"}}


@pytest.mark.parametrize(("size", "language", "players"), [(PHONE, "pt", 6), slow(DESK, "en", 4)])
def test_a_newcomer_does_puzzles_on_the_page_and_goes_back_to_the_game(table, open_page, size, language, players):
    server = table("random", players=players, seed=1)
    touch = size is PHONE
    page = open_page(server, size, {"language": language}, has_touch=touch)
    page.wait_for_function("() => state.moves.length > 0")
    board = page.inner_text("#board")
    open_menu(page)
    page.click("#open-drills")
    for puzzle in range(2):
        if puzzle > 0:
            page.locator("#prompt button.main").press("Enter")
        page.wait_for_function("() => state.drill?.turn && state.moves.length > 0")
        assert page.evaluate(OUT_OF_REACH, touch) == [] and page.locator(".marked").count() == 0
        page.locator("#own button, #prompt button.chip").first.press("Enter")
        page.wait_for_selector("#prompt .card")
        assert page.evaluate(OUT_OF_REACH, touch) == [] and bool(ENGLISH.search(page.inner_text("#game"))) != touch
        assert page.evaluate("state.scene.naming") or page.locator("#own .marked").count() > 0
        assert_readable(page)
    page.locator("#prompt nav button").last.press("Enter")
    page.wait_for_function("() => !state.drill")
    assert page.inner_text("#board") == board
