"""What the second network sees, and its gradients."""

import itertools
import random

import numpy as np
import pytest

import impar_sim
from impar_sim import Game
from impar_sim.ai import network
from impar_sim.ai.evaluator import context_for, values_of
from impar_sim.ai.model_file import for_game
from impar_sim.ai.models import Model
from impar_sim.ai.nets.v2 import NETWORK, backward, features, forward
from impar_sim.engine.information.outlook import add_outlook
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.setups import Setup
from tests.support.project import ROOT, slow

HOUSE = {"points": "poison", "taker": "trumps", "round_scores": "moon", "winners": "teams"}
LARGEST = {"colours": 6, "top_value": 12, "off_colour": "keeps", "next_leader": "left"}


@pytest.fixture(autouse=True)
def house():
    impar_sim.load_plugin(ROOT / "examples" / "house.py")


def views_of(players, rules):
    game = Game(players, rules | {"rounds": 1}, seed=1)
    generator = random.Random(1)
    while not game.over:
        yield game.view()
        game.play(generator.choice(list(game.view().moves)))


def weights_for(players, rules):
    """None of them is 0, so that every feature counts."""
    generator = np.random.default_rng(1)
    weights = NETWORK.initial_weights(generator) + generator.uniform(-0.03, 0.03, forward.WEIGHTS)
    return for_game(NETWORK, weights, Setup(players, impar_sim.Rules(**rules)), (4.0, 8.0))


def encoded(context, ahead):
    found = network.Features(np.zeros(features.SPARSE, np.int16), np.zeros(features.DENSE, np.float32))
    forward.evaluate(context, ahead)
    forward.encode(context, ahead, found)
    return found


def passed(weights, found, target):
    units = np.zeros(forward.FLOATS, np.float32)
    gradients = np.zeros_like(weights)
    backward.add_gradient(weights, found, target, units, gradients)
    return units, gradients


@pytest.mark.parametrize(("players", "rules"), [(4, {"rack_order": "sorted"}), slow(6, HOUSE | LARGEST)])
def test_it_is_trained_on_the_outputs_that_it_plays_by_whatever_is_cached(players, rules):
    weights = weights_for(players, rules)
    for view in itertools.islice(views_of(players, rules), 0, None, 3):
        context = context_for(view, weights, False)
        ahead = view.lookahead
        for _ in range(players + 1 if ahead.disputes_left > 2 else 1):
            found = encoded(context, ahead)
            units = passed(weights, found, np.zeros(network.OUTPUTS, np.float32))[0]
            assert units[: network.OUTPUTS] == pytest.approx(context.floats[: network.OUTPUTS], abs=1e-4)
            assert found.sparse[:: features.LIST].max() < features.LIST - 3 and found.sparse.max() < features.ROWS
            ahead = ahead.after(ahead.moves[0], 0 if ahead.naming else ahead.odds(ahead.moves[0]).tiles.lowest)


def test_the_gradients_are_those_of_the_loss():
    weights = weights_for(4, HOUSE)
    generator = np.random.default_rng(1)
    view = next(view for view in views_of(4, HOUSE) if view.turn == 2 and view.tiles_left < 9)
    found = encoded(context_for(view, weights, False), view.lookahead)
    target = np.zeros(network.OUTPUTS, np.float32)
    target[2] = 1
    target[network.POINTS :] = 1.5
    (units, gradients) = passed(weights, found, target)
    points = slice(forward.RAW + network.POINTS, forward.UNITS)

    def loss(weights):
        moved = passed(weights, found, target)[0]
        errors = moved[points][:4] - 1.5
        moved[points] = units[points]  # the chances are worked out from the points, but do not train them
        forward.put_outputs(weights, moved)
        return float((errors**2).sum() / 2 - backward.CHANCE_WEIGHT * np.log(moved[2]))

    layers = [
        forward.FIRST,
        forward.SECOND,
        forward.THIRD,
        forward.FOURTH,
        forward.PARTNERSHIPS,
        forward.OUTLOOK_WEIGHT,
    ]
    for start, stop in itertools.pairwise([*layers, forward.WEIGHTS]):
        step = np.zeros_like(weights)
        size = 1e-4 if start < forward.PARTNERSHIPS else 1e-2
        step[start:stop] = size * np.sign(gradients[start:stop]) * generator.uniform(0.5, 1, stop - start)
        assert step.any()
        assert loss(weights + step) - loss(weights - step) == pytest.approx(2 * gradients @ step, rel=0.05)


@pytest.mark.parametrize("rules", [{}, {"points": "poison", "taker": "trumps"}], ids=str)
def test_the_outlook_is_the_forecast_when_everyone_must_follow(rules):
    compared = 0
    for view in views_of(4, rules | {"ten_names_colour": False}):
        move = view.moves[0]
        later = [view.seat_after(1 + each) for each in range(3 - view.turn)]
        if later and all(view.tiles(seat).of(move.colour) for seat in later):
            for tile in view.odds(move).tiles:
                add_outlook(view.lookahead.after(move, tile.value), found := np.zeros(2 * MAX_PLAYERS, np.float32))
                assert found[view.turn :: MAX_PLAYERS].tolist() == pytest.approx(view.forecast(tile), abs=1e-4)
                assert found[:MAX_PLAYERS].sum() == pytest.approx(1, abs=1e-5)
                compared += found[view.turn] > 0
    assert compared > 10


def test_it_tells_colours_apart_only_where_a_rule_can():
    def chance(rules, colours):
        own, other = colours
        racks = {1: f"{own}7 {own}2", 2: f"{other}5 {other}9"}
        given = rules | {"rounds": 1, "tiles_each": 2}
        view = impar_sim.Position(players=3, rules=given, seat=0, held={own: 2}, racks=racks)._state.view()
        return values_of(context_for(view, weights_for(3, rules), False), view.lookahead)[0]

    assert chance({}, "RG") == pytest.approx(chance({}, "GR"), abs=1e-6)
    assert chance({"points": "poison"}, "RG") != pytest.approx(chance({"points": "poison"}, "GR"), abs=1e-4)


@pytest.mark.slow
def test_it_plays_house_rules_the_same_in_python():
    rules = impar_sim.Rules(**HOUSE, rounds=1)
    player = impar_sim.get_strategy("master").with_params(model=Model([weights_for(4, HOUSE)], [Setup(4, rules)]))
    compiled, python = (
        [each["rounds"] for each in impar_sim.record([one] * 4, 2, seed=1, rules=rules, fixed_seats=True)]
        for one in (player, player.interpreted())
    )
    assert compiled == python
