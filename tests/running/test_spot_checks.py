"""What plays no run of games ends in Python's answer too, when a fault is planted in the compiler."""

import time

import pytest

import impar_sim
from impar_sim import Game
from impar_sim.ai.model_file import as_file, read_model
from impar_sim.ai.models import FOLDER
from impar_sim.engine.setups import Setup
from impar_sim.running import spot_checks
from impar_sim.web.bots import Bots
from tests.support.planted_faults import (
    FALLS_BACK,
    SUBTRACTS,
    USES_SIGN,
    hide_sign_from_fingerprints,
    load_mine,
    make_subtraction_add,
)

SPREAD = """
    @impar_sim.rule
    def spread(dispute):
        return max(tile.value for tile in dispute.tiles) - min(tile.value for tile in dispute.tiles)
"""


@pytest.fixture
def mine(write, monkeypatch):
    make_subtraction_add(monkeypatch)
    return load_mine(write, SUBTRACTS)


@pytest.fixture
def spread(write, monkeypatch):
    make_subtraction_add(monkeypatch)
    load_mine(write, SPREAD)
    return impar_sim.Rules(points="spread").points


def test_decide_gives_pythons_answer_and_says_so_once(mine, caplog):
    expected = impar_sim.decide(mine.interpreted(), Game())
    for _ in range(2):
        decision = impar_sim.decide(mine, Game())
        assert (decision.move, decision.prices) == (expected.move, expected.prices)
    assert caplog.text.count(FALLS_BACK) == 1 and "mine.py, line 6, left is" in caplog.text


def test_decide_asks_python_when_only_compiled_code_makes_an_illegal_move(write, monkeypatch, caplog):
    make_subtraction_add(monkeypatch)
    source = "@impar_sim.strategy\ndef mine(view):\n    return impar_sim.Move(view.moves[0].colour, view.players - 4)"
    assert impar_sim.decide(load_mine(write, source), Game()).move == Game().view().moves[0]
    assert "illegal when compiled" in caplog.text


def test_decide_finds_stale_code_and_replaces_it(write, monkeypatch, caplog):
    hide_sign_from_fingerprints(monkeypatch)
    before = impar_sim.decide(load_mine(write, "SIGN = 1\n" + USES_SIGN), Game()).prices
    edited = load_mine(write, "SIGN = -1\n" + USES_SIGN)
    for _ in range(2):
        assert impar_sim.decide(edited, Game()).prices == {move: -price for move, price in before.items()}
    assert caplog.text.count("its fingerprint missed a change") == 1


def test_many_calls_of_decide_share_one_allowance(write, monkeypatch):
    examined = []
    usual = spot_checks.examine

    def examine(*given, **options):
        examined.append(given)
        return usual(*given, **options)

    monkeypatch.setattr(spot_checks, "examine", examine)
    monkeypatch.setattr(spot_checks, "FLOOR", 1)
    sound = load_mine(write, SUBTRACTS)
    for _ in range(100):
        impar_sim.decide(sound, Game())
    assert 1 < len(examined) < 10


def test_a_bot_of_play_makes_pythons_move(mine, caplog):
    bots = Bots([mine], None)
    state = Game()._state
    while (move := bots.move_of("mine", state)) is None:
        time.sleep(0.05)  # it is being compiled
    assert move == impar_sim.decide(mine.interpreted(), Game()).move and FALLS_BACK in caplog.text


def test_advise_plays_out_with_python(mine, caplog):
    game = Game(rules={"rounds": 1, "tiles_each": 4})
    one, other = (impar_sim.advise(game, each, me="random", samples=16, seed=1) for each in (mine, mine.interpreted()))
    assert one.table.equals(other.table) and caplog.text.count(FALLS_BACK) == 1


def test_a_game_that_is_stepped_is_scored_by_python(spread):
    game = Game(rules={"points": spread})
    while not game.over:
        game.play(game.view().moves[0])
    first_move = impar_sim.strategy(lambda view: view.moves[0], name="first_move", interpreted=True)
    (record,) = impar_sim.record([first_move] * 4, seed=1, fixed_seats=True, rules={"points": spread.interpreted()})
    assert game.totals == record["totals"]


@pytest.mark.slow
def test_a_review_imagines_its_games_under_pythons_house_rules(spread, tmp_path, caplog):
    weights, _ = read_model(FOLDER / "4-shuffled.npz")
    reviews = []
    for rule in (spread, spread.interpreted()):
        game = Game(rules={"points": rule, "rounds": 1, "tiles_each": 4}, seed=1)
        while not game.over:
            game.play(game.view().moves[0])
        (tmp_path / "model.npz").write_bytes(as_file(weights, Setup(4, game.rules)))
        reviews.append(impar_sim.review(game, model=tmp_path / "model.npz", samples=32))
    assert reviews[0].moves.equals(reviews[1].moves) and f"the rule spread {FALLS_BACK}" in caplog.text


def test_decide_checks_the_house_rules(spread, caplog):
    one, other = (impar_sim.decide("counter", Game(rules={"points": each})) for each in (spread, spread.interpreted()))
    assert one.prices == other.prices and f"the rule spread {FALLS_BACK}" in caplog.text
