"""An argument is used or refused, and a game that only repeats another is pointed out."""

import pytest

import impar_sim
from impar_sim import InputError

SMALL = {"games": 4, "seed": 1}


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda: impar_sim.sweep("random", {"players": [3, 4]}, players=5), "players=5 would never be played"),
        (lambda: impar_sim.sweep("random", {"rounds": [1, 2]}, rules={"rounds": 3}), "rounds=3 would never"),
        (lambda: impar_sim.assess({"ties": ["first"]}, rules={"ties": "last"}), "ties=last would never"),
        (lambda: impar_sim.assess(strategy="random", train_games=9), "train_games is for training"),
        (lambda: impar_sim.assess(strategy="random", models="here"), "models is for training"),
        (lambda: impar_sim.record(["random"] * 3, 6, game=6, seed=1), "game 6 is not among the first 6"),
    ],
)
def test_one_that_another_overrules_is_refused(request_, message):
    with pytest.raises(InputError, match=message):
        request_()


def test_one_that_agrees_with_the_other_is_accepted():
    swept = impar_sim.sweep("random", {"players": [3, 4], "rounds": [1, 2]}, players=3, rules={"rounds": 1}, **SMALL)
    assert len(swept.table) == 4 and next(impar_sim.record(["random"] * 3, 6, game=5, seed=1))["game"] == 5


def test_a_jobs_defaults_give_way_to_an_experiments_own_keys(write, tmp_path, caplog):
    defaults = "seed = 1\ngames = 4\nplayers = 5\nmargin = 0.1\nrules = { rounds = 3, rack_order = 'sorted' }\n"
    sweep = "[[experiment]]\nkind = 'sweep'\nstrategy = 'random'\nover = { players = [3], rounds = [1] }\n"
    (result,) = impar_sim.run(write("job.toml", defaults + sweep), tmp_path / "out", report=False).values()
    assert (result.table.players[0], result.table.rounds[0], result.rules.rack_order) == (3, 1, "sorted")
    assert (
        all(f"key '{key}' has no effect" in caplog.text for key in ("margin", "players"))
        and "key 'games'" not in caplog.text
    )
    with pytest.raises(InputError, match="players=6 would never"):
        impar_sim.check_job(write("job.toml", defaults + sweep + "players = 6"))


@pytest.mark.parametrize("play", [impar_sim.record, impar_sim.decisions])
@pytest.mark.parametrize(
    ("lineup", "fixed", "told"),
    [
        (["longest"] * 4, False, 1),
        (["longest"] * 4, True, 0),
        (["random"] * 4, False, 0),
        (["longest", "random"], False, 0),
    ],
)
def test_games_that_repeat_are_pointed_out_once(play, lineup, fixed, told, caplog):
    list(play(lineup, 40, seed=1, fixed_seats=fixed))
    assert caplog.text.count("repeats games") == told


def test_a_tuning_that_did_harm_keeps_the_starting_values():
    counter = impar_sim.get_strategy("counter")

    @impar_sim.heuristic
    def fragile(view, move, weight=0.0):
        return counter(view, move) * (1 if weight == 0 else -1)

    result = impar_sim.tune(fragile, generations=1, trial_games=4, games=2000, seed=1)
    assert result.table.gain_high[0] < 0 and result.parameters.tuned[0] != 0 and result.table.tuned[0] != "fragile"
    assert (result.best, result.params) == ("fragile", {"weight": 0.0})


def test_a_flag_that_is_given_twice_is_pointed_out(cli):
    words = ["--games", 9, "--games=3", "--rule", "rounds=1", "--rule", "tiles_each=2", "--seed", 1]
    done = cli("match", "random", "random", "random", *words)
    assert "3 games" in done.stdout and [line for line in done.stderr.splitlines() if "times" in line] == [
        "--games is given 2 times, and only the last counts"
    ]
