"""Positions: reading them, one strategy's decision, and advice."""

import itertools
import json

import numpy as np
import pytest

import impar_sim
from impar_sim import InputError, Move, Position
from tests.support import naive
from tests.support.project import ROOT

OPENING = {
    "seat": 1,
    "held": {"Y": 4, "G": 4, "B": 4},
    "racks": {0: "R1 R2 R3 R4 R5 Y1 Y2 G1 G2 B1 B2", 2: "R6 R7 R8 R9 Y3 Y4 Y5 G3 G4 B3 B4 B5"},
    "dispute": ["R10 names R"],
}


def position_at(record, number, seat):
    """What `seat` saw before play `number` of the last round, with everything remembered, and the real racks."""
    players, round_ = len(record["seats"]), record["rounds"][-1]
    racks, typed = [list(rack) for rack in round_["racks"]], []
    script = [play for dispute in round_["disputes"] for play in dispute["plays"]]
    for play in script[:number]:
        place = [tile for tile in racks[play["seat"]] if tile[0] == play["tile"][0]].index(play["tile"])
        typed.append(f"{play['tile']} at {place}" + f" names {play.get('names')}" * ("names" in play))
        racks[play["seat"]].remove(play["tile"])
    done = number // players
    return {
        "seat": seat,
        "rules": record["rules"],
        "round": len(record["rounds"]),
        "opener": script[0]["seat"],
        "scores": [each["scores"] for each in record["rounds"][:-1]],
        "held": {letter: sum(tile[0] == letter for tile in racks[seat]) for letter in "RYGBP"},
        "racks": {other: rack for other, rack in enumerate(racks) if other != seat},
        "earlier": [
            {"leader": script[start]["seat"], "plays": typed[start : start + players]}
            for start in range(0, done * players, players)
        ],
        "dispute": typed[done * players :],
    }, racks


def script_of(record):
    return [play for dispute in record["rounds"][-1]["disputes"] for play in dispute["plays"]]


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (3, {"rack_order": "sorted"}),
        (4, {}),
        (6, {"rack_order": "sorted", "off_colour": "keeps", "next_round": "last_winner"}),
    ],
)
def test_a_typed_position_gets_the_move_made_in_the_game(players, rules):
    (record,) = impar_sim.record(["expert"] * players, seed=1, rules=rules, game=0)
    for number, play in enumerate(script_of(record)):
        position, racks = position_at(record, number, play["seat"])
        colour, place = impar_sim.decide("expert", position).move
        assert [tile for tile in racks[play["seat"]] if tile[0] == "RYGBP"[colour]][place] == play["tile"]


def test_a_heuristics_prices_are_given():
    decision = impar_sim.decide("shed_high", OPENING)
    assert decision.prices == pytest.approx({Move(1, 0): -8, Move(2, 0): -7.5, Move(3, 0): -8}) and decision.move == (
        1,
        0,
    )
    assert impar_sim.decide("random", OPENING).prices is None
    with pytest.raises(InputError, match="sees its own tiles"):
        impar_sim.decide("cheater", OPENING)


@pytest.mark.parametrize(
    ("forgetful", "rules"),
    [(False, {}), (True, {}), (False, {"points": "sum", "ties": "first", "contest": "led_colour", "top_value": 9})],
)
def test_advice_agrees_with_endgames_solved_exactly(forgetful, rules):
    errors, uncertain = [], 0
    for record in impar_sim.record(["random"] * 3, 30, seed=5, rules=rules | {"rounds": 1}, fixed_seats=True):
        seat, done = script_of(record)[30]["seat"], record["rounds"][0]["disputes"][:10]
        position, racks = position_at(record, 30, seat)
        racks = [list(map(naive.tile, rack)) for rack in racks]
        scores = [[sum(each["points"] for each in done if each["winner"] == other) for other in range(3)]]
        unseen = racks[seat] + [naive.tile(tile) for tile in record["rounds"][0]["undealt"]]
        if forgetful:
            position |= {"earlier": [], "scores": scores}
            unseen += [naive.tile(play["tile"]) for each in done for play in each["plays"]]
        hands = [
            hand
            for hand in itertools.permutations(unseen, 2)
            if sorted(c for c, _ in hand) == [c for c, _ in racks[seat]]
        ]
        for row in impar_sim.advise(position, "random", me="random", samples=2000, seed=1).table.itertuples():
            tables = (
                [list(hand) if other == seat else racks[other] for other in range(3)]
                for hand in hands
                if hand[0][0] == row.colour
            )
            points, chance = np.mean(
                [
                    naive.endgame(naive.settled(3, rules), each, seat, [], None, scores, seat, each[seat][0])
                    for each in tables
                ],
                axis=0,
            )
            errors += [
                abs(row.points - points) / (row.points_high - row.points_low),
                abs(row.win_chance - chance) / (row.win_chance_high - row.win_chance_low),
            ]
            uncertain += 0 < chance < 1
    assert (uncertain > 5 or rules) and max(errors) < 1 and np.mean(np.array(errors) > 0.5) < 0.1


def test_advice_on_the_stored_position(cli):
    path = ROOT / "tests" / "fixtures" / "position-1.toml"
    advice = impar_sim.advise(path, samples=200, seed=1, workers=1)
    assert json.loads(cli("advise", path, "--samples", 200, "--seed", 1, "--format", "json").stdout) == advice.to_dict()
    assert advice.table.win_chance.is_monotonic_decreasing and len(advice.table) == 4
    assert "all go on as master" in " ".join(repr(advice).split())


def test_naming_is_a_decision_too():
    position = OPENING | {"seat": 0, "held": {"R": 5, "Y": 2, "G": 2, "B": 2}, "dispute": "R10", "naming": True}
    position["racks"] = {1: "Y6 Y7 Y8 Y9 Y10 G5 G6 G7 G8 G9 G10 B10", 2: OPENING["racks"][2]}
    best = impar_sim.advise(position, "random", samples=3000, seed=1)
    assert impar_sim.decide("counter", position).move == best.move == (3, 0) and best.table.move[0] == "name blue"


@pytest.mark.parametrize(
    "rack",
    [
        "r1 r2 red 3 4R 5r Y1, Y2; green-1 G2 B1 2 blue",
        "vermelho 1, Vermelho 2, 3 vermelha, R4 R5 amarelo 1 AMARELO 2 verde 1, 2 verde; azul 1 azul-2",
        ["R1", "r2", "Red 3", "4R", " R5", "Y1", "Y2", "G1", "G2", "B1", "B2"],
    ],
)
def test_tiles_as_people_type_them(rack):
    assert Position(**OPENING | {"racks": OPENING["racks"] | {0: rack}})._seen == Position(format=1, **OPENING)._seen


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"discards": "R6"}, "R6 appears twice"),
        ({"held": {"Y": 4, "G": 4, "B": 3}}, "do not add up"),
        ({"held": {"Y": 6, "G": 4, "B": 2}}, "only 5 can be unseen"),
        ({"dispute": "R10"}, "must name a colour"),
        ({"dispute": "R10 names P"}, "not in play"),
        ({"dispute": "P3"}, "without purple"),
        ({"dispute": "R11"}, "not a tile"),
        ({"seat": 0}, "each seat but yours"),
        ({"round": 2}, "led dispute 1"),
        ({"scores": [[1, 0, 0]]}, "cannot be right"),
        (
            {"round": 2, "seat": 2, "racks": {1: OPENING["racks"][0], 0: OPENING["racks"][2]}, "scores": [[120, 0, 0]]},
            "cannot be right",
        ),
        ({"scores": "0 0"}, r"needs 3 numbers.* scores = \[\["),
        ({"format": 99}, "upgrade"),
        ({"held": {"V": 4, "G": 4, "B": 4}}, "could be vermelho or verde"),
        ({"hled": 1}, "did you mean 'held'"),
    ],
)
def test_impossible_positions_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        Position(**OPENING | change)
