"""The evaluator, master, and training."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import impar_sim
from impar_sim import Game, InputError, match
from impar_sim.ai import network
from impar_sim.ai.evaluator import context_for, values_of
from impar_sim.ai.model_file import read_model
from impar_sim.ai.models import FOLDER, SHIPPED, Model
from impar_sim.ai.nets import v2
from impar_sim.ai.train import examples, loop, optimiser, pipeline
from impar_sim.ai.train.scale import scale_of
from impar_sim.ai.train.self_play import games_of_equals, play_batch
from impar_sim.engine.setups import Setup
from impar_sim.experiments.exploit.experiment import Exploit
from impar_sim.strategies.compiling.player import Player
from tests.support.project import ROOT
from tests.support.training import SMALL


def examples_of(setup, games):
    """From the deals from `games` up to twice that, at a table of masters, as seat 1 knew them. Also their records."""
    room = examples.room_for(games * examples.most_examples(setup), v2.NETWORK.sizes)
    count = play_batch(games_of_equals(SHIPPED.weights_for(setup), setup, 99, range(games, 2 * games)), room)
    records = impar_sim.record(
        ["master:temperature=0"] * setup.players, 2 * games, seed=99, rules=setup.rules, fixed_seats=True
    )
    return examples.some_of(room, slice(count)), list(records)[games:]


@pytest.mark.parametrize("order", ["shuffled", "sorted"])
@pytest.mark.slow
def test_the_evaluator_is_calibrated_at_a_table_of_masters(order):
    setup = Setup(4, impar_sim.Rules(rack_order=order))
    (found, records), won = examples_of(setup, 1500), []
    for record in records:
        plays = [play for round_ in record["rounds"] for dispute in round_["disputes"] for play in dispute["plays"]]
        shares = [((1 + place) % 4 in record["winners"]) / len(record["winners"]) for place in range(4)]
        won += [shares] * (len(plays) + sum("names" in play for play in plays) + 2)
    said, won = found.values[:, :4], np.array(won)
    assert said.shape == won.shape and said.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert found.known[:, :4] == pytest.approx(won)
    for level in (0.1, 0.3, 0.5, 0.7, 0.9):
        near = abs(said - level) < 0.1
        assert won[near].mean() == pytest.approx(said[near].mean(), abs=0.04)


def test_targets_are_for_the_right_seat_and_agree_with_the_records():
    setup = Setup(3, impar_sim.Rules(rack_order="sorted", rounds=1))
    found, records = examples_of(setup, 20)
    starts = np.cumsum(
        [
            sum(1 + ("names" in play) for each in record["rounds"][0]["disputes"] for play in each["plays"])
            for record in records
        ]
    )
    assert starts[-1] == len(found.targets)
    for record, last in zip(records, found.targets[starts - 1], strict=True):
        if record["rounds"][0]["disputes"][-1]["plays"][-1]["seat"] != 1:  # so that the last tile is known
            assert last[:3].tolist() == pytest.approx(
                [(seat in record["winners"]) / len(record["winners"]) for seat in (1, 2, 0)]
            )
            assert last[network.POINTS :][:3].tolist() == [record["totals"][seat] for seat in (1, 2, 0)]


def test_a_target_is_the_lambda_return_up_to_an_exploring_move_or_the_end_of_the_round():
    found = examples.room_for(7, v2.NETWORK.sizes)
    found.values[:, 0] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 1.0]
    found.targets[:, 0] = [0.25, 0.35, 0.45, 0, 0.7, 0.9, 0]  # what was expected of each move
    found.sequels[:6] = [examples.GREEDY, examples.EXPLORING, examples.GREEDY, examples.NEW_DEAL, 0, 0]
    examples._work_back(found, 0, 6, 0.6)
    opening = 0.7 + 0.6 * (0.9 - 0.6)
    wanted = [0.25 + 0.6 * (0.35 - 0.2), 0.35, 0.45, opening, opening, 0.9]
    assert found.targets[:6, 0].tolist() == pytest.approx(wanted) and (found.known[:6, 0] == 1).all()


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
    found, file = dict(np.load(FOLDER / "4-sorted.npz")), tmp_path / "model.npz"
    change(found)
    np.savez(file, **found)
    with pytest.raises(InputError, match=message):
        impar_sim.get_strategy(f"master:model={file}")
    file.write_bytes(file.read_bytes()[:-99])
    with pytest.raises(InputError, match="damaged"):
        impar_sim.get_strategy(f"master:model={file}")


@pytest.mark.slow
def test_exploit_beats_a_plugin_in_a_job_and_calls_it_a_lower_bound(write, tmp_path):
    write("mine.py", "import impar_sim\n@impar_sim.strategy\ndef mine(view):\n    return view.moves[0]\n")
    experiment = 'name = "a"\nkind = "exploit"\nstrategy = "mine"\ngames = 500\ntest_games = 200'
    job = write("job.toml", f'plugins = "mine.py"\nseed = 1\n[[experiment]]\n{experiment}')
    (row,) = impar_sim.run(job, tmp_path / "out")["a"].table.itertuples()
    assert row.gain_low > 0.1 and row.gain == pytest.approx(row.win_rate - 0.25) and row.strategy == "mine"
    assert row.gain_without_code_low > 0.1 and (row.gain == row.gain_without_code) == (row.method == "search")
    page = (tmp_path / "out" / "index.html").read_text("utf-8")
    assert "lower bound" in page and "has only played against it" in page


@pytest.mark.slow
@pytest.mark.parametrize(("way", "method"), [("random", "search"), ("master", "by its code")])
def test_an_opponent_uses_the_code_only_where_that_wins_more(way, method, monkeypatch):
    monkeypatch.setattr(Exploit, "_way_with_code", lambda *_: {"by its code": Player(impar_sim.get_strategy(way))})
    (row,) = impar_sim.exploit("master", games=200, test_games=400, seed=1).table.itertuples()
    assert row.method == method and row.gain == pytest.approx(row.win_rate - 0.25)
    assert row.gain == row.gain_without_code if method == "search" else row.gain > row.gain_without_code


def test_an_opponent_without_a_strategys_code_does_not_start_from_its_model():
    assert Exploit("duck", seed=1).start is not None and Exploit("master", seed=1).start is None


def test_advice_has_the_judges_opinion_where_a_model_suits():
    game = Game()
    advice, view = impar_sim.advise(game, "duck", me="duck", samples=9, seed=1), game.view()
    now = values_of(context_for(view, SHIPPED.weights_for(game._state.setup), True), view.lookahead)[0]
    assert advice.table.opinion.max() == pytest.approx(now, abs=0.03)
    assert "opinion" not in impar_sim.advise(Game(4, {"ties": "first"}), samples=9, seed=1).table
