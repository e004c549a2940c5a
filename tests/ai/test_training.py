"""Training a model by self-play."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import impar_sim
from impar_sim import Game, InputError, match
from impar_sim.ai import nets
from impar_sim.ai.model_file import for_game, read_model
from impar_sim.ai.models import SHIPPED, Model
from impar_sim.ai.train import loop, optimiser, pipeline
from impar_sim.ai.train.scale import scale_of
from impar_sim.engine.setups import Setup
from tests.support.training import SMALL


def test_a_brief_training_from_scratch_beats_the_weights_that_it_started_from(tmp_path):
    setup = Setup(3, impar_sim.Rules(**SMALL))
    network = nets.newest()
    start = for_game(network, network.initial_weights(np.random.default_rng(1)), setup, scale_of(setup))
    untrained = impar_sim.get_strategy("master").with_params(model=Model([start], [setup]))

    impar_sim.train(3, out=tmp_path / "m.npz", games=3000, rules=SMALL, seed=1)

    result = match([f"master:model={tmp_path / 'm.npz'}", untrained, untrained], 3000, seed=2, rules=SMALL)
    assert result.table.win_rate_low[0] > 0.35  # it wins about 0.39, and 0.28 if the gradient's sign is flipped


@pytest.mark.slow
def test_training_learns_a_variant(tmp_path, cli):
    rules = [word for name, value in SMALL.items() for word in ("--rule", f"{name}={value}")]
    words = ["train", "--players", 3, *rules, "--games", "40k", "--seed", 1, "--out", "new/m.npz"]
    result = json.loads(cli(*words, "--format", "json").stdout)
    assert [row["field"] for row in result["table"]] == ["random", "counter"] and result[
        "strategy"
    ] == "master:model=new/m.npz"
    assert result["curve"][1]["win_rate_high"] < 1 / 3 < result["table"][1]["win_rate"]
    assert [file.name for file in (tmp_path / "new").iterdir()] == ["m.npz"] and "--force" in cli(
        *words, status=2
    ).stderr
    player = f"master:model={tmp_path / 'new' / 'm.npz'}"
    assert match([player, "counter", "counter"], 3000, seed=2, rules=SMALL).table.win_rate_low[0] > 1 / 3
    assert "opinion" in impar_sim.advise(Game(3, SMALL), samples=9, seed=1, model=tmp_path / "new" / "m.npz").table
    with pytest.raises(InputError, match=r"was trained for players=3, .*target=20, and this game has players=4"):
        match([player] * 4)


@pytest.mark.slow
@pytest.mark.parametrize(("option", "name"), [("winners", "most_points"), ("points", "dear_red")])
def test_training_learns_a_house_rule_that_turns_good_play_round(option, name, tmp_path):
    @impar_sim.rule
    def most_points(round):
        return [seat for seat in range(round.players) if round.points[seat] == max(round.points)]

    @impar_sim.rule
    def dear_red(dispute):
        return sum(40 if tile.colour == 0 else -20 for tile in dispute.tiles) // 2

    usual = {"rack_order": "sorted", "rounds": 1}
    rules = impar_sim.Rules(**usual, **{option: name})
    impar_sim.train(3, out=tmp_path / "m.npz", games=30_000, seed=1, rules=rules)
    unaware = Model([SHIPPED.weights_for(Setup(3, impar_sim.Rules(**usual)))], [Setup(3, rules)])
    for field in ("counter", impar_sim.get_strategy("master").with_params(model=unaware)):
        result = match([f"master:model={tmp_path / 'm.npz'}", field, field], 1500, seed=2, rules=rules)
        assert result.table.win_rate_low[0] > 0.4


def test_the_scale_of_a_house_rules_scores_is_measured():
    @impar_sim.rule
    def by_seat(round):
        return [100 + 200 * seat for seat in range(round.players)]

    assert scale_of(Setup(2, impar_sim.Rules(round_scores=by_seat))) == (100, 200)


def test_one_seed_gives_one_model_whatever_the_workers_and_interruptions(tmp_path, monkeypatch, caplog):
    def trained(name, **options):
        return impar_sim.train(3, out=tmp_path / name, games=400, rules=SMALL, **options)

    def fails_once(*arguments):
        if next(calls) == 4:
            raise KeyboardInterrupt
        return optimiser.fitted(*arguments)

    calls = iter(range(99))
    monkeypatch.setattr(pipeline, "fitted", fails_once)
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_SAVES", 0)
    with pytest.raises(KeyboardInterrupt):
        trained("a.npz", workers=1)
    resumed = trained("a.npz", workers=3)
    with ThreadPoolExecutor(2) as executor:
        whole = trained("b.npz", seed=resumed.seed, executor=executor)
    assert "going on from" in caplog.text and resumed.curve.equals(whole.curve) and resumed.table.equals(whole.table)
    assert np.array_equal(*(read_model(tmp_path / name)[0] for name in ("a.npz", "b.npz")))
    whole.save(tmp_path / "saved")
    assert repr(impar_sim.load(tmp_path / "saved")) == repr(whole) and impar_sim.report(tmp_path / "saved").exists()
