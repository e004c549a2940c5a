"""Batched strategies, the observation, decision data and the environments."""

import pickle
import re
import runpy
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from hypothesis import given, settings

import impar_sim
from impar_sim import Batch, Tile
from tests.support.project import ROOT
from tests.support.tables import EXTREMES, any_table

NAMES, LETTERS = list(Batch.names), "RYGBPO"


def first_action(batch):
    return np.zeros(batch.legal.shape)


def first_move(view):
    return view.moves[0]


def twins():
    return impar_sim.batched(first_action, name="first"), impar_sim.strategy(first_move, name="twin")


@settings(max_examples=15)
@given(any_table(most_rounds=4))
@pytest.mark.slow
def test_a_batched_strategy_plays_the_games_of_its_compiled_twin(table):
    players, rules = table
    lineups = [[each, *["random", "simple", each, "random", "random"][: players - 1]] for each in twins()]
    one, other = (impar_sim.match(each, 300, seed=1, rules=rules, statistics=True, per_game=True) for each in lineups)
    for name in ("table", "by_seat", "statistics", "leaders", "by_turn", "per_game"):
        assert getattr(one, name).select_dtypes("number").equals(getattr(other, name).select_dtypes("number"))
    records = [[each["rounds"] for each in impar_sim.record(lineup, seed=1, rules=rules, game=7)] for lineup in lineups]
    assert records[0] == records[1] != []


@pytest.mark.slow
def test_it_plays_in_every_experiment():
    def tables(one):
        yield impar_sim.compare(one, "simple", games=400, seed=1, recombine=False).path
        yield impar_sim.sweep(one, {"players": [3, 4]}, games=60, seed=1).table
        yield impar_sim.tournament([one, "random"], players=3, games=200, seed=1).table
        yield impar_sim.review(strategy=one, games=8, seed=1).table
        yield impar_sim.advise(impar_sim.Game(), one, me=one, samples=70, seed=1).table
        yield impar_sim.decisions([one, "random", "random"], 9, seed=1)
        yield impar_sim.assess(strategy=one, games=20, seed=1).table

    for one, other in zip(*map(tables, twins()), strict=True):
        assert one.select_dtypes("number").equals(other.select_dtypes("number"))
    assert impar_sim.check(twins()[0], games=8).passed


class Linear:
    def __init__(self, seed):
        self.weights = np.random.default_rng(seed).integers(-9, 9, (len(NAMES), len(Batch.actions))).astype(float)

    def __call__(self, batch):
        return np.round(batch.observations * 64) @ self.weights + batch.random[:, None] * self.weights[0]


def test_a_callable_object_gets_large_batches_and_travels():
    sizes, model = [], impar_sim.batched(Linear(1))
    counting = impar_sim.batched(lambda batch: sizes.append(len(batch)) or model(batch))
    here = impar_sim.match([counting, "random", "random", "random"], 8192, seed=1).table
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        there = impar_sim.match([model, "random", "random", "random"], 8192, seed=1, executor=pool, workers=2)
    assert np.mean(sizes) > 1000 and here.win_rate.equals(there.table.win_rate)
    other = impar_sim.match([impar_sim.batched(Linear(2)), "random"], 1, seed=1)
    assert other.fingerprints["Linear"] != there.fingerprints["Linear"]
    assert impar_sim.decide(pickle.loads(pickle.dumps(model)), impar_sim.Game()) == impar_sim.decide(
        model, impar_sim.Game()
    )


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (lambda batch: np.zeros(len(batch)), r"shape \(\d+,\); return a price for each action"),
        (lambda batch: np.full(batch.legal.shape, np.nan), "at nan"),
        (lambda batch: None, "returned None"),
        (lambda batch: 1 / 0, r"ZeroDivisionError at .*test_models.py"),
    ],
)
def test_a_bad_answer_names_the_strategy_and_the_game(answer, complaint):
    bad = impar_sim.batched(answer, name="bad")
    with pytest.raises(
        impar_sim.StrategyError, match=rf"(?s)'bad' failed in game \d+: .*{complaint}.*impar-sim record"
    ):
        impar_sim.match([bad, "random", "random"], 30, seed=1)
    with pytest.raises(impar_sim.StrategyError, match=complaint):
        impar_sim.decide(bad, impar_sim.Game())


def test_a_nan_or_infinity_that_decides_nothing_is_allowed():
    lazy = impar_sim.batched(lambda batch: np.where(batch.legal, np.inf, np.nan), name="lazy")
    one, other = (impar_sim.match([each, "random"], 50, seed=1).table for each in (lazy, twins()[0]))
    assert one.mean_score.equals(other.mean_score)


def expected_columns(view):
    """What the manual says, from the view alone."""
    top, found = view.top_value, {}
    for tile in view.unseen:
        odds = (view.odds(impar_sim.Move(tile.colour, place)) for place in range(view.held(tile.colour)))
        found[f"own_{tile}"] = sum(each[tile.value] for each in odds)
    for colour, letter in enumerate(LETTERS[: view.colours]):
        chances = {tile: found[f"own_{tile}"] / (view.held(colour) or 1) for tile in view.unseen.of(colour)}
        found[f"held_{letter}"] = view.held(colour) / 12
        found[f"mean_{letter}"] = sum(tile.value * chance for tile, chance in chances.items()) / top
        found[f"over_{letter}"] = sum(chance for tile, chance in chances.items() if view.would_win(tile))
        found |= {f"current_{letter}": view.current_colour == colour, f"led_{letter}": view.led_colour == colour}
    for place in range(view.players):
        seat = view.seat_after(place)
        found |= {
            f"total_{place}": view.score(seat) / 50,
            f"round_score_{place}": view.round_score(seat, view.round) / 50,
        }
        found[f"winning_{place}"] = view.winning_seat == seat
        found[f"played_{place}"] = sum(play.value for play in view.dispute if play.seat == seat) / top
        for tile in view.tiles(seat) if place else ():
            found[f"holder_{tile}"], found[f"highest_{place}_{LETTERS[tile.colour]}"] = place / 5, tile.value / top
            found.setdefault(f"lowest_{place}_{LETTERS[tile.colour]}", tile.value / top)
    found |= {name: getattr(view, name) for name in NAMES if isinstance(getattr(view, name, None), bool)}
    found |= {"turn": view.turn / (view.players - 1), "to_beat": view.highest / top, "stake": view.stake / top}
    found |= {"tiles_left": view.tiles_left / view.tiles_each, "rounds_left": (view.rounds - 1 - view.round) / 30}
    found |= {"opener": (view.opener - view.seat) % view.players / 5, "target": view.target / 50}
    found |= {
        "players": view.players / 6,
        "colours": view.colours / 6,
        "top_value": top / 12,
        "tiles_each": view.tiles_each / 15,
    }
    return [float(found.get(name, 0)) for name in NAMES]


@pytest.mark.parametrize(("players", "rules"), [(4, {}), (3, {"rack_order": "sorted"}), EXTREMES[4], EXTREMES[6]])
def test_decisions_are_the_real_choices_of_the_records(players, rules):
    lineup = ["simple"] + ["random"] * (players - 1)
    table = impar_sim.decisions(lineup, 700, seed=1, rules=rules, workers=3)
    assert table.equals(impar_sim.decisions(lineup, 700, seed=1, rules=rules, workers=1))
    (record,) = impar_sim.record(lineup, seed=1, rules=rules, game=601)
    game = impar_sim.Game.from_record(record, 0)
    for _, row in table[table.game == 601].iterrows():
        while len(game.view().moves) == 1:
            game.play(game.view().moves[0])
        view = game.view()
        actions = {f"name_{LETTERS[c]}" if view.naming else f"play_{LETTERS[c]}_{p}": (c, p) for c, p in view.moves}
        assert [name for name in Batch.actions if row[f"legal_{name}"]] == list(actions)
        assert list(row[NAMES]) == pytest.approx(expected_columns(view), abs=1e-6)
        assert (row.seat, row.strategy, row.score) == (
            view.seat,
            record["seats"][view.seat],
            record["totals"][view.seat],
        )
        assert row.win == (view.seat in record["winners"]) / len(record["winners"])
        game.play(actions[Batch.actions[row.action]])
    while not game.over:
        (only,) = game.view().moves
        game.play(only)
    assert game.totals == record["totals"]


def test_the_manual_has_every_column():
    documented = re.findall(r"`([a-z_]+?)(?:_[A-Z0-9_]+)?`", (ROOT / "docs" / "models.md").read_text("utf-8"))
    assert {re.sub(r"_[A-Z0-9_]+$", "", name) for name in NAMES} <= set(documented)
    assert (Batch.version, len(NAMES), len(Batch.actions), str(Tile(0, 1))) == (1, 282, 78, NAMES[0][4:])


def test_parquet_holds_the_same_rows(cli, tmp_path):
    words = ["decisions", "simple", "random", "random", "--games", 1500, "--seed", 1, "--out", "rows.parquet"]
    cli(*words)
    cli(*words, status=2)
    pd.testing.assert_frame_equal(
        pd.read_parquet(tmp_path / "rows.parquet"), impar_sim.decisions(words[1:4], 1500, seed=1)
    )


def test_the_libraries_own_checks_pass():
    checks = pytest.importorskip("pettingzoo.test")  # it does not allow every Python
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(impar_sim.envs.single("random"))
        check_env(impar_sim.envs.single("simple", 2, {"points": "sum"}, reward="points", render_mode="ansi"))
        # It says these of any dict of an observation and a mask, except in a list of its own games.
        warnings.filterwarnings("ignore", "Observation is not a NumPy array|Observation space for each agent probably")
        checks.api_test(impar_sim.envs.aec(), 300)
        checks.api_test(impar_sim.envs.aec(3, {"rack_order": "sorted"}, reward="points"), 300)
        checks.seed_test(impar_sim.envs.aec)


@pytest.mark.parametrize("reward", ["win", "points"])
def test_rewards_add_up_to_the_recorded_result(reward):
    pytest.importorskip("pettingzoo")
    twin, rules = twins()[1], {"target": 15}

    def due(record, seat):
        return -record["totals"][seat] if reward == "points" else (seat in record["winners"]) / len(record["winners"])

    env, sums = impar_sim.envs.aec(3, rules, reward=reward), {}
    env.reset(seed=5)
    for agent in env.agent_iter():
        seen, earned, over, *_ = env.last()
        sums[agent] = sums.get(agent, 0) + earned
        env.step(None if over else seen["action_mask"].argmax())
    record = next(impar_sim.record([twin] * 3, seed=5, rules=rules, fixed_seats=True))
    assert [sums[agent] for agent in env.possible_agents] == [due(record, seat) for seat in range(3)]

    games, totals, ended = impar_sim.envs.vector(150, "simple", 3, rules, reward=reward), np.zeros(150), {}
    (_, info), before = games.reset(seed=5), np.zeros(150, bool)
    for _ in range(70):
        assert (info["action_mask"].sum(axis=1) > 1).all()
        seen, earned, over, cut, info = games.step(info["action_mask"].argmax(axis=1))
        assert seen in games.observation_space and not (cut | info["illegal"] | before & (over | (earned != 0))).any()
        totals, before = totals + earned, over
        ended |= {info["game"][slot]: (info["seat"][slot], totals[slot]) for slot in np.flatnonzero(over)}
        totals[over] = 0
    assert games.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP and len(ended) > 200
    assert {seat for seat, _ in ended.values()} == {0, 1, 2}
    for number, (seat, total) in list(ended.items())[::12]:
        (record,) = impar_sim.record([twin, "simple", "simple"], seed=5, rules=rules, game=number)
        assert (record["seats"][seat], total) == ("twin", due(record, seat))


def test_an_illegal_action_ends_the_episode_or_raises():
    env = impar_sim.envs.single("random", reward="points")
    env.reset(seed=1)
    _, reward, over, _, info = env.step(env.action_masks().argmin())
    assert (reward, over, info["illegal"]) == (-360, True, True)
    env = pickle.loads(pickle.dumps(impar_sim.envs.single("random", illegal="raise")))
    env.reset(seed=1)
    for action in (-1, 78, env.action_masks().argmin(), 0.5):
        with pytest.raises(impar_sim.InputError):
            env.step(action)
    assert not env.step(env.action_masks().argmax())[2]


@pytest.mark.slow
def test_the_imitator_learns(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["imitate.py", "1500"])
    runpy.run_path(str(ROOT / "examples" / "imitate.py"))
    assert float(re.search(r"imitator +1 +([\d.]+)%", capsys.readouterr().out)[1]) > 29
