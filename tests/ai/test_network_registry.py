"""A new network needs only its folder, as tests/support/toy_network is, and one line in the registry."""

import json

import numpy as np
import pytest

import impar_sim
from impar_sim import InputError
from impar_sim.ai import nets
from impar_sim.ai.network import HEADER
from tests.support import toy_network
from tests.support.project import ROOT
from tests.support.training import SMALL

FIRST = ROOT / "tests" / "fixtures" / "model-2.npz"  # release 2's, for the same game


@pytest.fixture
def toy(monkeypatch, tmp_path):
    """The file of a toy model that has just been trained."""
    monkeypatch.setattr(nets, "REGISTERED", [*nets.REGISTERED, toy_network.NETWORK])
    impar_sim.train(3, out=tmp_path / "toy.npz", games=4000, field="random", rules=SMALL, seed=1)
    return tmp_path / "toy.npz"


@pytest.mark.slow
def test_it_trains_plays_searches_and_reviews(toy):
    stored = np.load(toy)
    about = json.loads(str(stored["about"]))
    weights = stored["weights"][HEADER:]
    assert (about["architecture"], about["features"]) == ("toy", 7)
    assert len(weights) == 3 and weights[1] > 0.1  # it has learned that winning a dispute brings points

    player = impar_sim.get_strategy(f"master:model={toy}")
    options = {"seed": 2, "rules": SMALL}
    rates = impar_sim.match([player, f"master:model={FIRST}", "random"], 3000, **options).table
    assert rates.win_rate_low[1] > rates.win_rate_high[0] and rates.win_rate_low[0] > rates.win_rate_high[2]
    games = [
        [each["rounds"] for each in impar_sim.record([strategy, "random", "random"], 12, **options)]
        for strategy in (player, player.interpreted(), player.with_params(think=1))
    ]
    assert games[0] == games[1] != games[2]

    record = next(impar_sim.record([player, "random", "random"], fixed_seats=True, **options))
    by_toy, by_first = (impar_sim.review(record, model=model).decisions for model in (toy, FIRST))
    assert by_toy.cost[by_toy.seat == 0].max() == 0 < by_toy.cost.max() and not by_toy.cost.equals(by_first.cost)


@pytest.mark.slow
def test_a_model_of_a_network_that_this_version_lacks_is_refused_by_name(toy, monkeypatch):
    monkeypatch.undo()
    with pytest.raises(InputError, match="the network 'toy' with features 7, which this version does not have"):
        impar_sim.get_strategy(f"master:model={toy}")


def test_a_file_of_release_2_is_read_as_the_first_network(tmp_path):
    found = dict(np.load(FIRST))
    about = json.loads(str(found["about"]))
    assert "architecture" not in about

    def model_with(**more):
        np.savez(tmp_path / "named.npz", **found | {"about": json.dumps(about | more)})
        return impar_sim.get_strategy(f"master:model={tmp_path / 'named.npz'}").params["model"]

    assert np.array_equal(model_with(), model_with(architecture="v1", features=1))
    with pytest.raises(InputError, match="features 2"):
        model_with(architecture="v1", features=2)
