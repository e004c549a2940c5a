"""Statements that do not depend on the move are run once for a decision, and no price changes."""

import pytest

from impar_sim import Game, StrategyError, decide
from tests.support.heuristics import assert_prices_as_python, heuristic, obstacles_of


@pytest.mark.parametrize(
    "body",
    [
        "counts = collections.Counter(p.colour for p in view.plays)\nreturn counts[move.colour]",
        "left = [t.value for t in view.unseen]\nleft.append(move.colour)\nreturn sum(left) / len(left)",
        "left = [t.value for t in view.unseen]\nalias = [left]\nalias[0][0] += move.colour\nreturn sum(left)",
        "draws = [view.random() for _ in range(2)]\nreturn draws[0] + move.colour / 9",
        "values = (t.value for t in view.unseen)\nreturn next(values, 0) * move.colour",
        "seen = np.array([view.held(c) for c in range(5)])\nseen[move.colour] -= 2\nreturn seen @ seen",
        "total = sum(t.value for t in view.unseen)\ntotal += move.colour\nparts = [total % n for n in (2, 3)]\nreturn sum(parts)",
        "scale = 1\nif move.colour > 1:\n    scale = sum(range(view.turn + 3))\nfar = [scale * n for n in range(3)]\nreturn sum(far)",
        "scale = sum(range(view.turn))\nweigh = lambda n: n * scale\nscale += move.colour\nreturn weigh(2)",
        "count = 0\ndef bump():\n    nonlocal count\n    count += 1\n[bump() for _ in range(3)]\nbump()\nreturn count * move.colour",
        "best = move.colour\nif view.turn > 1:\n    best = sum(t.value for t in view.unseen)\nreturn best",
        "import itertools\nplaces = itertools.count(sum(range(view.turn)))\nreturn next(places) + move.colour",
        "for seat in range(view.players):\n    if view.score(seat) > 9:\n        best = seat\nreturn best - move.colour if view.score(0) > 9 else 0",
    ],
)
def test_work_that_is_shared_between_moves_changes_no_price(body, write):
    assert_prices_as_python(heuristic(write, body), rounds=2, tiles_each=6)


RUNNING_TOTAL = """def running_total():
    total = 0
    def add(amount):
        nonlocal total
        total += amount
        return total
    return add
"""


@pytest.mark.parametrize(
    "body",
    [
        "add = running_total()\nreturn add(view.held(move.colour))",
        "adders = [running_total() for _ in range(2)]\nadders[0](0)\nreturn sum(map(adders[0], [view.held(move.colour)]))",
    ],
)
def test_a_closure_starts_afresh_for_each_move(body, write):
    mine, game = heuristic(write, body, RUNNING_TOTAL), Game(seed=1)
    assert decide(mine, game).prices == {move: game.view().held(move.colour) for move in game.view().moves}
    assert not obstacles_of(mine)


def test_a_closure_sees_a_shared_value_that_is_assigned_after_it(write, caplog):
    body = "weigh = lambda: sum(values) * move.colour\nvalues = [t.value for t in view.unseen]\nreturn weigh()"
    assert_prices_as_python(heuristic(write, body))
    assert "some decisions" not in caplog.text


def test_a_variable_that_one_move_assigns_is_not_there_for_the_next(write):
    body = "if move == view.moves[0]:\n    values = [t.value for t in view.unseen]\ntotal = sum(values)\nreturn total"
    with pytest.raises(StrategyError, match="UnboundLocalError"):
        decide(heuristic(write, body), Game(seed=1))
