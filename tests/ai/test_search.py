"""master's search and its temperature."""

import numpy as np
import pytest

import impar_sim
from impar_sim import Game, match
from impar_sim.ai.evaluator import context_for, values_of
from impar_sim.ai.models import SHIPPED
from impar_sim.ai.search.glance import pick
from impar_sim.ai.search.solver import Solver
from impar_sim.ai.search.tree import Tree
from impar_sim.engine.setups import Setup
from tests.support import naive
from tests.support.project import ROOT, slow

SORTED = {"rack_order": "sorted"}
TINY = {"colours": 2, "top_value": 4, "tiles_each": 4, "rounds": 1}
OLD = ROOT / "tests" / "fixtures" / "release-2" / "4-shuffled.npz"


def context_of(view):
    rules = impar_sim.Rules(rack_order="sorted" if view.sorted_racks else "shuffled")
    return context_for(view, SHIPPED.weights_for(Setup(view.players, rules)), False)


def games_of(lineup, games, **rules):
    return [each["rounds"] for each in impar_sim.record(lineup, games, seed=1, rules=rules)]


def test_a_solved_endgame_agrees_with_the_oracle():
    """With two players and every tile known, the best play of both is a plain minimax."""

    def minimax(racks, leader, table, current, scores):
        if len(table) == 2:
            turn, points = naive.outcome(table, rules)
            leader = (leader + turn) % 2
            table = []
            current = None
            scores = [score + points * (seat == leader) for seat, score in enumerate(scores)]
            if not racks[0]:
                return (0 in naive.winners([scores])) / len(naive.winners([scores]))
        mover = (leader + len(table)) % 2
        return (min if mover else max)(
            minimax([[each for each in rack if each != tile] for rack in racks], leader, [*table, tile], colour, scores)
            for tile in naive.playable(racks[mover], current)
            for colour in naive.next_colours([*table, tile], current, rules)
        )

    rules = naive.settled(2, TINY | SORTED)
    results = set()
    for deal in range(8):
        view = Game(2, TINY | SORTED, deal=deal).view()
        best = minimax([list(view.unseen), list(view.tiles(1))], 0, [], None, [0, 0])
        assert Solver(context_of(view), 1000).values_of(view.lookahead)[0] == best
        results.add(best)
    assert len(results) > 1


def expectimax(context, ahead):
    """Seat 0's chance in a game of two, with nothing remembered and nothing skipped."""
    if ahead.over:
        return values_of(context, ahead)[0]
    return (min if ahead.mover else max)(chance_after(context, ahead, move) for move in ahead.moves)


def chance_after(context, ahead, move):
    if ahead.naming:
        return expectimax(context, ahead.after(move))
    odds = ahead.odds(move)
    return sum(odds[tile.value] * expectimax(context, ahead.after(move, tile.value)) for tile in odds.tiles)


@pytest.mark.parametrize("more", [{}, SORTED, {"points": "sum"}, {"round_scores": "moon:needs=2"}], ids=str)
def test_what_the_solver_remembers_and_skips_changes_nothing(more):
    impar_sim.load_plugin(ROOT / "examples" / "house.py")
    found = []
    for deal in range(4):
        view = Game(2, TINY | {"tiles_each": 3} | more, seed=1, deal=deal).view()
        found.append(expectimax(context_of(view), view.lookahead))
        assert Solver(context_of(view), 1000).values_of(view.lookahead)[0] == pytest.approx(found[-1], abs=1e-5)
    assert len(set(found)) > 1


def test_the_solver_gives_up_when_its_work_is_spent():
    view = Game(seed=1).view()
    solver = Solver(context_of(view), 4)
    solver.values_of(view.lookahead)
    assert solver.gave_up


@pytest.mark.slow
def test_roll_outs_come_nearer_to_the_truth_with_more_work():
    errors = np.zeros(2)
    for deal in range(3):
        view = Game(2, TINY | {"tiles_each": 3}, seed=1, deal=deal).view()
        context = context_of(view)
        ahead = view.lookahead
        truth, best = max((chance_after(context, ahead, move), move) for move in ahead.moves)
        errors += [abs(Tree(context, ahead, work).values_after(best)[0] - truth) / 3 for work in (1, 5000)]
    assert errors[1] < min(0.04, errors[0] / 3)


@pytest.mark.parametrize("order", [slow("shuffled"), "sorted"])
def test_thinking_is_the_same_in_python_and_changes_the_play(order):
    thinker = impar_sim.get_strategy("master:think=1")

    def played(player, games):
        return games_of([player, "random", "random"], games, rack_order=order, rounds=1)

    assert played(thinker, 2) == played(thinker.interpreted(), 2)
    assert played(thinker, 30) != played("master", 30)


@pytest.mark.slow
def test_thinking_beats_a_glance():
    assert match(["master:think=4", *["master"] * 3], 800, seed=1, rules=SORTED).table.win_rate_low[0] > 0.28


def test_each_temperature_under_the_best_makes_a_move_e_times_less_likely():
    utilities = np.array([0.48, 0.5, -np.inf, 0.49])
    uniforms = (np.arange(2000) + 0.5) / 2000
    shares = np.bincount([pick(utilities, 0.01, each) for each in uniforms]) / 2000
    wanted = np.exp([-2, 0, -99, -1])
    assert shares == pytest.approx(wanted / wanted.sum(), abs=0.002) and shares[2] == 0
    assert {pick(utilities, 0, each) for each in uniforms} == {1}


def test_a_model_carries_its_temperature_and_release_2s_is_0():
    def games(written, **rules):
        return games_of([written, *["duck"] * 3], 8, **rules)

    assert games("master", **SORTED) == games("master", **SORTED) != games("master:temperature=0", **SORTED)
    old = f"master:model={OLD}"
    assert games(old) == games(f"{old},temperature=0") != games(f"{old},temperature=0.01")


def test_a_higher_temperature_is_weaker():
    lineup = [f"master:temperature={each}" for each in (0, 0.03, 0.2)]
    table = match(lineup, 900, seed=1, rules=SORTED).table
    assert table.win_rate_low[0] > table.win_rate_high[1] and table.win_rate_low[1] > table.win_rate_high[2]
