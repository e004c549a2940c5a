"""A result is saved and loaded whole, and its arguments play it again."""

import pickle

import pytest

import impar_sim
from impar_sim import InputError, compare, exploit, match, sweep, tournament, tune
from impar_sim.experiments.report import call_of
from tests.support.comparing import same
from tests.support.project import slow


@pytest.mark.parametrize(
    "experiment",
    [
        lambda: match(["longest", "random", "duck"], 300, seed=1, statistics=True, per_game=True, rules={"rounds": 2}),
        lambda: tournament(["random", "longest", "shortest"], players=3, games=300, seed=1),
        lambda: compare("simple", "duck", "longest", players=5, games=500, seed=1),
        lambda: sweep("simple", {"players": [3, 4], "name_low": [True, False]}, games=50, seed=1, fixed_seats=True),
        lambda: tune("tips", generations=1, trial_games=9, games=30, seed=1),
        slow(lambda: exploit("duck", players=3, games=20, test_games=9, seed=1)),
    ],
)
def test_results_are_saved_loaded_and_repeated_whole(experiment, tmp_path):
    result = experiment()
    result.save(tmp_path)
    result.save(tmp_path)
    loaded = impar_sim.load(tmp_path)
    assert type(loaded) is type(result) and loaded.to_dict() == result.to_dict() and repr(loaded) == repr(result)
    assert same(result, eval(call_of(loaded))) and "<table>" in loaded._repr_html_()
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()
    with pytest.raises(InputError, match="already holds a result"):
        match(["random"] * 3, 3, seed=1).save(tmp_path)


def test_the_call_that_repeats_a_result_says_when_it_needs_a_plugin():
    mine = impar_sim.strategy(lambda view: view.moves[0], name="mine")
    assert "load_plugin" in call_of(impar_sim.match([mine, "random"], 2, seed=1))
    assert "load_plugin" not in call_of(impar_sim.match(["longest", "random"], 2, seed=1))
