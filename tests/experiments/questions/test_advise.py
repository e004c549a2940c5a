"""Advice on the moves in a position."""

import itertools

import numpy as np
import pytest

import impar_sim
from tests.support import naive
from tests.support.positions import OPENING, position_at, script_of
from tests.support.project import ROOT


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


def test_advice_on_the_stored_position():
    path = ROOT / "tests" / "fixtures" / "position-1.toml"
    advice = impar_sim.advise(path, samples=200, seed=1, workers=1)
    assert advice.table.win_chance.is_monotonic_decreasing and len(advice.table) == 4
    assert "all go on as master" in " ".join(repr(advice).split())


def test_naming_is_a_decision_too():
    position = OPENING | {"seat": 0, "held": {"R": 5, "Y": 2, "G": 2, "B": 2}, "dispute": "R10", "naming": True}
    position["racks"] = {1: "Y6 Y7 Y8 Y9 Y10 G5 G6 G7 G8 G9 G10 B10", 2: OPENING["racks"][2]}
    best = impar_sim.advise(position, "random", samples=3000, seed=1)
    assert impar_sim.decide("counter", position).move == best.move == (3, 0) and best.table.move[0] == "name blue"


def test_naming_a_field_takes_the_place_of_the_judge():
    advice = impar_sim.advise(OPENING, "expert", samples=8, seed=1)
    assert (advice.me, advice.field) == ("expert", ["expert", "expert"])


LAST_THREE = {
    "players": ["Norte", "Leste", "Sul"],
    "seat": "Sul",
    "round": 3,
    "held": {"red": 1, "green": 1, "blue": 1},
    "unseen": "R2 R9 G3 G8 B2 B7 Y6",
    "racks": {"Norte": "R7 G4 Y5", "Leste": "R3 B8 G6"},
}


def test_no_move_is_called_best_in_a_game_that_is_lost():
    printed = str(impar_sim.advise(LAST_THREE | {"scores": [31, 33, 42]}))
    assert printed.startswith("Your choice makes no difference: every move wins 0.0% of games.")


def test_more_samples_sharpen_the_gap_of_a_move_that_is_clearly_worse():
    position = LAST_THREE | {"scores": [31, 33, 32]}
    usual, more = (impar_sim.advise(position, samples=samples).table.iloc[-1] for samples in (None, 8000))
    assert usual.worse and more.move == usual.move
    assert more.gap_high - more.gap_low < (usual.gap_high - usual.gap_low) / 2
