"""The engine against the rules."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import impar_sim
from impar_sim.engine.driver import by_hand
from impar_sim.engine.driver.history import History, by_game
from impar_sim.engine.driver.table import Table
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import STRIDE
from impar_sim.game.notation import parse_colour, parse_tile
from impar_sim.game.referee import after_naming, after_play
from impar_sim.native.splitmix import draw
from impar_sim.strategies.compiling.player import Player
from tests.support import naive
from tests.support.rule_checks import assert_agrees
from tests.support.tables import EXTREMES, READINGS, any_table

EVERY_RULE = [dict(zip(READINGS, values, strict=True)) for values in itertools.product(*READINGS.values())]


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_every_play_agrees_with_the_plain_referee(players):
    lineup = (["longest", "random"] * 3)[:players]
    for seed, rules in enumerate(EVERY_RULE):
        for record in impar_sim.record(lineup, 20, seed=seed, rules=rules | {"rounds": 1 + seed % 4}):
            assert_agrees(record)


@settings(max_examples=80)
@given(any_table(), st.integers(0, 2**63 - 1), st.integers(0, 10**12))
def test_any_combination_of_rules_agrees_with_it(table, seed, deal):
    assert_sound(*table, seed=seed, game=deal)


@pytest.mark.parametrize(("players", "rules"), EXTREMES)
def test_the_extremes_agree_with_it_in_every_lane(players, rules):
    assert_sound(players, rules, games=66, seed=1, fixed_seats=True)


def assert_sound(players, given, **options):
    rules = naive.settled(players, given)
    for record in impar_sim.record((["random", "longest"] * 3)[:players], rules=given, **options):
        assert naive.settled(players, record["rules"]) == rules
        assert_agrees(record)
        for round_ in record["rounds"]:
            racks = [[naive.tile(each) for each in rack] for rack in round_["racks"]]
            assert sorted([*itertools.chain(*racks), *map(naive.tile, round_["undealt"])]) == naive.bag(rules)
            for rack in racks:
                assert len(rack) == rules["tiles_each"]
                assert rack == sorted(rack, key=None if rules["rack_order"] == "sorted" else lambda tile: tile[0])


@pytest.mark.parametrize(
    ("rules", "plays", "winner", "points"),
    [
        ({}, "R4 R9 B9 B2", 2, 2),
        ({}, "G10:Y Y3 Y10:G G1", 2, 1),
        ({}, "B5 B6 B7 B10", 3, 5),
        ({}, "R10:G Y10:B B10", 2, 10),
        ({"ties": "first"}, "R4 R9 B9 B2", 1, 2),
        ({"contest": "led_colour"}, "R4 R7 B9 B2", 1, 2),
        ({"contest": "led_colour", "points": "highest"}, "R4 R7 B9 B2", 1, 9),
        ({"points": "sum"}, "R4 R7 B9 B2", 2, 22),
    ],
)
def test_worked_disputes(rules, plays, winner, points):
    plays = [play.partition(":") for play in plays.split()]
    tiles = [parse_tile(tile) for tile, _, _ in plays]
    state = by_hand.join(Setup(len(plays), impar_sim.Rules(**rules)), 0, 0, 0, [[tile] for tile in tiles], [])
    for seat, (_, _, names) in enumerate(plays):
        state = after_naming(after_play(state, seat, tiles[seat]), parse_colour(names) if names else None)
    assert state.disputes()[0][1:] == (winner, points) == naive.outcome(tiles, naive.settled(len(plays), rules))


def bags_of(setup, deals):
    """[bag, place]: the codes of the tiles of every round of so many deals, seat by seat and then the undealt ones."""
    player = Player(impar_sim.get_strategy("longest"))
    table = Table(setup)
    table.seat([player.policy(setup)], [0] * setup.players, seed=1, rotations=1)
    history = History(setup, range(deals), rotations=1)
    table.play(range(0, deals, deals), [history.hook])
    return by_game(history.bags).reshape(-1, setup.bag_size)


@pytest.mark.parametrize("size", [12, 5])
def test_the_shuffle_is_uniform(size):
    bags = bags_of(Setup(4, impar_sim.Rules(rounds=10, tiles_each=size)), 700)
    owners = np.minimum(np.argsort(bags, axis=1) // size, 4).T  # [tile, bag]: a seat, or 4 for an undealt tile
    shares = np.array([size] * 4 + [50 - 4 * size]) / 50

    counts = np.array([np.bincount(each, minlength=5) for each in owners])
    assert chisquare(counts.ravel(), np.tile(shares * len(bags), 50), ddof=249 - 49 * 4).pvalue > 0.001

    together = np.array([np.mean(one == other) for one, other in itertools.combinations(owners, 2)])
    chance = sum(shares * (50 * shares - 1)) / 49
    assert np.abs(together - chance).max() < 4.6 * np.sqrt(chance * (1 - chance) / len(bags))

    racks = bags[:, : 4 * size].reshape(-1, size)
    with_three_reds = racks[(racks <= STRIDE).sum(axis=1) == 3]
    reds = with_three_reds[with_three_reds <= STRIDE].reshape(-1, 3)
    _, orders = np.unique(np.argsort(reds), axis=0, return_counts=True)
    assert len(orders) == 6 and chisquare(orders).pvalue > 0.001


def test_splitmix64_published_values():
    assert [draw(1477776061723855037, index) % 2**64 for index in range(3)] == [
        1985237415132408290,
        2979275885539914483,
        13511426838097143398,
    ]


def test_random_players_match_the_c_baseline():
    four = impar_sim.match(["random"] * 4, "400k", seed=1, fixed_seats=True)
    assert four.table.mean_score[0] == pytest.approx(21.31, abs=0.015)
    six = impar_sim.match(["random"] * 6, "600k", seed=1, fixed_seats=True)
    assert six.by_seat.win_rate[[2, 5]].tolist() == pytest.approx([0.174, 0.160], abs=0.002)


@pytest.mark.parametrize("rules", [{}, {"colours": 6, "top_value": 7, "tiles_each": 6, "points": "sum", "target": 60}])
def test_random_players_match_the_plain_version(rules):
    generator = random.Random(1)
    means = [np.mean(naive.random_game(3, generator, rules)["totals"]) for _ in range(1500)]
    engine = impar_sim.match(["random"] * 3, "100k", seed=1, rules=rules).table.mean_score[0]
    assert abs(engine - np.mean(means)) < 4 * np.std(means) / np.sqrt(len(means))


@pytest.mark.parametrize("order", ["shuffled", "sorted"])
def test_random_picks_tiles_and_colours_evenly(order):
    first = Counter()
    names = Counter()
    for record in impar_sim.record(
        ["random"] * 3, 400, seed=2, rules={"rack_order": order, "rounds": 6}, fixed_seats=True
    ):
        for round_ in record["rounds"]:
            lead = round_["disputes"][0]["plays"][0]
            first[sorted(round_["racks"][lead["seat"]]).index(lead["tile"])] += 1
            names.update(play["names"] for each in round_["disputes"] for play in each["plays"] if "names" in play)
    assert (len(first), sorted(names)) == (12, sorted("RYGB"))
    assert min(chisquare(list(each.values())).pvalue for each in (first, names)) > 0.001
