"""A position's tiles as people type them, and positions that cannot be."""

import pytest

from impar_sim import InputError, Position
from tests.support.positions import OPENING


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
