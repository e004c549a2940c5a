"""The variants, wherever rules are taken."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given

import impar_sim
from impar_sim import Game, InputError, Rules, match
from impar_sim.game.record_checks import checked
from impar_sim.reporting import replay
from impar_sim.strategies.defining.registry import BUILT_IN
from tests.support import naive
from tests.support.tables import EXTREMES, any_table

FITTED = ("expert", "search", "cheater")
ODD = {"colours": 6, "top_value": 12, "points": "sum", "ties": "first", "contest": "led_colour", "target": 150}


@pytest.mark.parametrize(
    ("players", "rules", "message"),
    [
        (6, {"tiles_each": 12}, "6 players × 12 tiles needs 72, and the bag has 50"),
        (5, {"colours": 2, "top_value": 4}, "5 players × 2 tiles needs 10, and the bag has 8"),
        (4, {"colours": 7}, "from 2 to 6"),
        (4, {"top_value": 3}, "from 4 to 12"),
        (4, {"points": "summ"}, "did you mean 'sum'"),
        (4, {"target": 1001}, "from 0 to 1,000"),
    ],
)
def test_an_impossible_game_is_refused(players, rules, message):
    for ask in (lambda: Game(players, rules), lambda: match(["random"] * players, rules=rules)):
        with pytest.raises(InputError, match=message):
            ask()


def test_a_sweep_is_refused_whole_if_one_point_is_impossible():
    with pytest.raises(InputError, match="needs 72"):
        impar_sim.sweep("random", {"players": [3, 6]}, rules={"tiles_each": 12}, games=1e11)


def test_an_option_at_its_default_changes_nothing():
    spelled = {name: naive.DEFAULTS[name] for name in naive.DEFAULTS}
    plain, same = (match(["duck", "random", "random"], 30, seed=1, rules=each) for each in (None, spelled))
    assert Rules(**spelled) == Rules() and plain.to_dict() | {"seconds": 0} == same.to_dict() | {"seconds": 0}
    assert list(plain.to_dict()["rules"]) == list(spelled)[:6] and "target" not in repr(Rules())
    assert match(["duck", "random", "random"], 30, seed=1, rules={"colours": 4, "tiles_each": 12}).table.equals(
        plain.table
    )


def test_a_target_lifts_the_rounds_unless_they_are_given():
    assert [each.rounds for each in (Rules(target=20), Rules(target=20, rounds=3), Rules(target=0))] == [30, 3, 3]
    assert pickle.loads(pickle.dumps(Rules(target=20, rounds=3))) == Rules(target=20, rounds=3)

    def scores(**rules):
        return impar_sim.sweep("random", {"target": [0, 200]}, games=40, seed=1, rules=rules).table.mean_score

    assert scores()[0] == scores(rounds=3)[0] == scores(rounds=3)[1] < scores()[1] / 5


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name not in (*FITTED, "master")])
@pytest.mark.slow
def test_every_built_in_plays_every_variant(name):
    result = impar_sim.check(name, games=60, variants=True)
    assert result.passed and set(result.table.players) == {2, 3, 4, 5, 6}


@pytest.mark.parametrize("rules", [{"points": "sum"}, {"top_value": 9}, {"tiles_each": 5}, {"ties": "first"}])
def test_what_leans_on_expert_refuses_a_variant_and_names_what_can_play(rules):
    expert = impar_sim.get_strategy("expert")

    @impar_sim.strategy
    def follower(view):
        return expert(view)

    for strategy in (*FITTED, follower):
        with pytest.raises(InputError, match=f"fitted to the rulebook's game.*{next(iter(rules))}=.*counter, tips"):
            match([strategy, "random", "random"], 1e11, rules=rules)


def test_advice_falls_back_on_counter_and_says_so():
    game = Game(2, {"rounds": 1, "tiles_each": 4})
    advice = impar_sim.advise(game, samples=64, seed=1)
    assert (advice.me, advice.field) == ("counter", ["counter"]) and "counter plays in its place" in advice.note
    with pytest.raises(InputError, match="fitted"):
        impar_sim.advise(game, "expert")


@given(any_table())
def test_tallies_and_statistics_are_those_of_the_records(table):
    players, rules = table
    lineup = ["longest"] + ["random"] * (players - 1)
    result = match(lineup, 12, seed=3, rules=rules, statistics=True, per_game=True)
    records = list(impar_sim.record(lineup, 12, seed=3, rules=rules))
    totals = np.array([each["totals"] for each in records])
    wins = np.array([[(seat in each["winners"]) / len(each["winners"]) for seat in range(players)] for each in records])
    disputes = [dispute for each in records for round_ in each["rounds"] for dispute in round_["disputes"]]
    turns = [(each["winner"] - each["plays"][0]["seat"]) % players for each in disputes]
    assert result.per_game.score.tolist() == totals.ravel().tolist()
    assert result.by_seat.mean_score.tolist() == pytest.approx(totals.mean(axis=0))
    assert result.by_seat.win_rate.tolist() == pytest.approx(wins.mean(axis=0))
    assert result.by_turn.share.tolist() == pytest.approx(np.bincount(turns, minlength=players) / len(turns))
    assert (result.scores.score * result.scores["count"]).sum() == totals.sum()
    assert len(result.leaders) == max(len(each["rounds"]) for each in records)


@pytest.mark.parametrize(("players", "rules"), EXTREMES)
def test_records_are_accepted_and_replay(players, rules):
    record = json.loads(json.dumps(next(impar_sim.record(["random"] * players, seed=1, rules=rules))))
    assert f"{record['totals'][0]}" in replay.as_text(checked(record), 0).splitlines()[-1]
    assert "<html" in replay.as_page(checked(record), None)


def test_a_record_that_stops_short_of_its_target_is_refused():
    record = next(impar_sim.record(["random"] * 3, seed=1, rules={"target": 30}))
    with pytest.raises(InputError, match="nobody has reached the target"):
        checked(record | {"rounds": record["rounds"][:-1]})


def test_roll_outs_play_a_variant():
    @impar_sim.heuristic
    def flat(view, move, me="random"):
        return -view.roll_out(move, me, me, 64).win_chance

    result = match([flat, "random"], 120, seed=1, rules=ODD | {"tiles_each": 6, "rack_order": "sorted"})
    assert result.table.win_rate_low[0] > 0.55


@pytest.mark.slow
def test_a_job_of_every_kind_plays_reports_and_resumes_under_a_variant(write, tmp_path):
    experiments = [
        'kind = "match"\nlineup = ["duck", "random"]',
        'kind = "tournament"\npool = ["duck", "random", "longest"]',
        'kind = "compare"\na = "duck"\nb = "random"',
        'kind = "sweep"\nstrategy = "duck"\nover = { points = ["one", "sum"], colours = ["auto", 6] }',
        'kind = "tune"\nstrategy = "tips"\ngenerations = 1\ntrial_games = 4',
    ]
    rules = "".join(f"rules.{name} = {json.dumps(value)}\n" for name, value in ODD.items())
    job = write(
        "job.toml",
        f"seed = 1\ngames = 60\nplayers = 2\n{rules}" + "".join(f"[[experiment]]\n{each}\n" for each in experiments),
    )
    for _ in range(2):
        results = impar_sim.run(job, tmp_path / "out")
        assert [each.rules for each in results.values()] == [Rules(**ODD)] * 5
    assert "contest=led_colour" in (tmp_path / "out" / "index.html").read_text("utf-8")
