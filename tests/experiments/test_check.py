"""`check`, of strategies and of house rules."""

import itertools

import pytest

import impar_sim
from tests.support.house import HOUSE, load_rule


@pytest.fixture
def house(write):
    path = write("house.py", HOUSE)
    assert impar_sim.load_plugin(path) == []
    return path


def test_check_finds_an_illegal_move_and_hidden_state():
    @impar_sim.strategy
    def purple(view):
        return impar_sim.Move(4, 0) if view.naming else view.moves[0]

    @impar_sim.strategy(interpreted=True)
    def stateful(view):
        return view.moves[next(count) % len(view.moves)]

    count, result = itertools.count(), impar_sim.check(purple, games=30)
    assert set(result.table.players[~result.table.legal]) == {3} and "illegal" in repr(result)
    assert not result.to_dict()["passed"]
    assert "two results" in impar_sim.check(stateful, games=3).problems[0]


def test_check_takes_a_rule(house, write):
    passed = impar_sim.check("points=poison:cost=3", games=24)
    assert passed.passed and len(passed.table) == 28 and "points=poison:cost=3 passed" in str(passed)
    assert impar_sim.check("moon", games=12).strategy == "round_scores=moon"
    assert impar_sim.check("counter", games=4, rules={"round_scores": "moon"}).passed
    load_rule(write, "return 5 // dispute.tiles[1].value")  # a whole dispute always has a second tile
    assert "IndexError at" in impar_sim.check(rules={"points": "mine"}, games=12).problems[0]
    assert "failed under every option" in str(impar_sim.check("mine"))
    load_rule(write, "import random; return random.randrange(9)")
    assert "keep no state" in impar_sim.check("points=mine", games=12).problems[0]


def test_check_says_when_a_rule_changes_nothing(house):
    assert "changed nothing" in impar_sim.check("points=poison:cost=0", games=4).remarks[0]
    assert impar_sim.check("points=poison:cost=1", games=4).remarks == []
