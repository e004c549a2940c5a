"""Model files, the shipped models, and `master`, which plays by them."""

import json

import numpy as np
import pytest

import impar_sim
from impar_sim import Game, InputError, match
from impar_sim.ai import network
from impar_sim.ai.evaluator import context_for, values_of
from impar_sim.ai.models import FOLDER, SHIPPED
from tests.support.project import ROOT
from tests.support.training import SMALL


def test_the_shipped_models_are_small_and_pin_their_games():
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) < 10e6
    assert {(each.players, each.rules.rack_order) for each in SHIPPED.setups} == {
        (players, order) for players in range(2, 7) for order in ("shuffled", "sorted")
    }
    stored = json.loads((ROOT / "tests" / "fixtures" / "model-2.json").read_text())
    lineup = [f"master:model={ROOT / 'tests' / 'fixtures' / 'model-2.npz'}"] * 3
    assert [each["totals"] for each in impar_sim.record(lineup, 30, seed=1, rules=SMALL, fixed_seats=True)] == stored


@pytest.mark.parametrize("order", ["shuffled", "sorted"])
def test_master_beats_counters_at_every_table(order):
    for players in range(2, 7):
        result = match(["master"] + ["counter"] * (players - 1), 1500, seed=5, rules={"rack_order": order})
        assert result.table.win_rate_low[0] > 1 / players


def test_a_plugin_can_lean_on_master():
    master = impar_sim.get_strategy("master")

    @impar_sim.strategy
    def follower(view):
        return master(view)

    assert match([follower, "random"], 20, seed=1).by_seat.equals(match([master, "random"], 20, seed=1).by_seat)
    for strategy in (master, follower):
        with pytest.raises(InputError, match="impar-sim train --players 3 --rule points=sum --out"):
            match([strategy, "random", "random"], rules={"points": "sum"})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda found: found.pop("about"), "is not a model"),
        (lambda found: found.update(weights=found["weights"][:-1]), "damaged"),
        (lambda found: found["weights"].put(999, np.nan), "damaged"),
        (lambda found: found["weights"].put(network.PLAYERS, 99), "damaged"),
        (lambda found: found["weights"].put(network.TEMPERATURE, -1), "damaged"),
        (lambda found: found.update(weights=np.array([print])), "plain numbers"),
        (lambda found: found.update(about=str(found["about"]).replace('"format": 2', '"format": 9')), "upgrade"),
    ],
)
def test_a_damaged_model_is_refused(change, message, tmp_path):
    found = dict(np.load(FOLDER / "4-sorted.npz"))
    file = tmp_path / "model.npz"
    change(found)
    np.savez(file, **found)
    with pytest.raises(InputError, match=message):
        impar_sim.get_strategy(f"master:model={file}")
    file.write_bytes(file.read_bytes()[:-99])
    with pytest.raises(InputError, match="damaged"):
        impar_sim.get_strategy(f"master:model={file}")


def test_advice_has_the_judges_opinion_where_a_model_suits():
    game = Game()
    advice = impar_sim.advise(game, "duck", me="duck", samples=9, seed=1)
    view = game.view()
    now = values_of(context_for(view, SHIPPED.weights_for(game._state.setup), True), view.lookahead)[0]
    assert advice.table.opinion.max() == pytest.approx(now, abs=0.03)
    assert "opinion" not in impar_sim.advise(Game(4, {"ties": "first"}), samples=9, seed=1).table
