"""Drills: a person's own mistakes, fresh puzzles, and when each comes back."""

import datetime
import json
import random
import types

import pytest

import impar_sim
from impar_sim.ai.judging.judge import USUAL_SAMPLES, Judge
from impar_sim.ai.judging.puzzles import find_puzzle, obvious_move
from impar_sim.engine.setups import Setup
from impar_sim.web import drills
from impar_sim.web.host import Host
from impar_sim.web.refusals import Refusal
from tests.support.playing import SHORT, act, finish, next_drill
from tests.support.project import slow

RULES = SHORT | {"rack_order": "sorted"}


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
    record = json.loads((tmp_path / "game-0001.jsonl").read_text())
    review = impar_sim.review(record | {"seats": host.state("en")["called"]["en"]}, seat="You")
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
        assert set(shown["drill"]) <= {"turn", "game", "again", "made"} and "tempting" not in json.dumps(shown)
        assert ("made" in shown["drill"]) == (len(shown["moves"]) > 2)  # of two, it would give away the other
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


def test_how_to_play_in_a_drill_has_the_drills_rules(played):
    host, _ = played
    act(host, host.start, bots=["random"] * 3)
    drill = next_drill(host, game=1)["drill"]["turn"]
    of_table, of_drill = (json.dumps(host.lessons("en", request)) for request in (None, {"drill": drill}))
    assert "A game is 3 rounds" in of_table and "low to high" not in of_table
    assert "A game is one round" in of_drill and "low to high" in of_drill


def test_a_drill_whose_mistake_is_not_one_of_its_moves_is_passed_over(played, tmp_path):
    host, _ = played
    assert next_drill(host, game=1)["drill"]["turn"] == "game-1.0.0"
    file = tmp_path / "drills" / "game-1.json"
    deck = json.loads(file.read_text())
    deck["drills"][0]["tempting"] = [9, 0]
    file.write_text(json.dumps(deck))
    assert next_drill(host, game=1)["drill"]["turn"] == "game-1.1.0"
