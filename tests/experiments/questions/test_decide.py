"""One strategy's decision in a position or a game."""

import pytest

import impar_sim
from impar_sim import InputError, Move
from tests.support.positions import OPENING, position_at, script_of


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


def test_a_position_has_the_seed_0_unless_another_is_given():
    moves = [impar_sim.decide("random", OPENING, seed=seed).move for seed in range(8)]
    assert len(set(moves)) > 1
    assert {impar_sim.decide("random", OPENING).move for _ in range(8)} == {moves[0]}
