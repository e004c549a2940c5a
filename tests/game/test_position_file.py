"""Positions as people type them, and as we write them."""

import tomllib

import pytest

import impar_sim
from impar_sim import InputError, Position
from impar_sim.game.position import as_toml, keys_of, with_inferred
from tests.support.typed_games import TYPED, played

POSITION = (TYPED / "three_answers.toml").read_text()
BY_ROUND = tomllib.loads(POSITION)
NAMES = ["Norte", "Leste", "Sul", "Oeste"]


@pytest.mark.parametrize("dispute", ["2 Y7, 3 Y4", "seat 2: yellow 7; seat 3: 4Y", "7 Y 4 Y"])
def test_a_position_takes_seats_before_its_plays(write, dispute):
    text = POSITION.replace("amarelo 7, amarelo 4", dispute)
    assert Position.load(write("a.toml", text))._seen == Position.load(write("b.toml", POSITION))._seen


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("amarelo 7, amarelo 4", "3 Y7, 2 Y4", "line 5: dispute: play 1 is seat 2's, not seat 3's"),
        ("amarelo 7, amarelo 4", "Sul Y7, Oeste Y4", "line 5: .* is the name 'sul', so say where each sits"),
        ("round = 3", 'round = 3\nrack_order = "sorted"', "line 3: rack_order is a rule"),
        ("round = 3", 'round = 3\nrules = { rack_oder = "sorted" }', "line 3: unknown rule 'rack_oder'"),
        ("round = 3", "round = 3\ndiscard = []", "line 3: unknown key 'discard'; did you mean 'discards'"),
        ('P9"', 'P9"\ndiscards = "R1"', r"line 10: key 'discards' stands below \[racks\]"),
        ('P9"', 'P9"\nrack_order = "sorted"', "line 10: rack_order is a rule"),
        ("G10", "G10>Y", "line 7: racks.1: G10 has named a colour"),
        ("B9 P7", "B9 X7", "line 8: racks.2: 'x' is not a colour"),
    ],
)
def test_a_position_is_refused_with_its_line_and_the_true_cause(write, right, wrong, complaint):
    with pytest.raises(InputError, match=complaint):
        Position.load(write("position.toml", POSITION.replace(right, wrong)))


def test_a_place_in_the_rack_that_is_not_used_gets_a_notice(write, caplog):
    Position.load(write("position.toml", POSITION.replace("amarelo 7", "amarelo 7 at 1")))
    assert '"Y7 at 1" is not used: the racks are taken to be shuffled' in caplog.text


@pytest.mark.parametrize("players", [NAMES, "Norte, Leste, Sul e Oeste"])
def test_a_position_takes_names(players):
    named = BY_ROUND | {"players": players, "seat": "norte", "dispute": "Sul amarelo 7, Oeste: amarelo 4"}
    named["racks"] = {NAMES[int(seat)]: tiles for seat, tiles in BY_ROUND["racks"].items()}
    assert Position(**named)._seen == Position(**BY_ROUND)._seen
    for change, complaint in (
        ({"players": None}, "list them all"),
        ({"seat": "Centro"}, "not one of the players"),
        ({"dispute": "Oeste Y7, Sul Y4"}, "play 1 is Sul's, not Oeste's"),
        ({"held": {"R": 1}}, "seat 1 is Leste"),
    ):
        with pytest.raises(InputError, match=complaint):
            Position(**named | change)


def test_a_position_takes_running_totals(caplog):
    for totals in ([21, 18, 25, 30], dict(zip(NAMES[::-1], [30, 25, 18, 21], strict=True)), "21, 18, 25, 30"):
        scores = Position(**BY_ROUND | {"players": NAMES, "scores": totals})._state.scores
        assert len(scores) == 3 and [sum(each) for each in zip(*scores, strict=True)] == [21, 18, 25, 30]
    assert "which points are this round's" in caplog.text
    with pytest.raises(InputError, match="cannot be right"):
        Position(**BY_ROUND | {"scores": [1, 1, 2, 3]})
    game = impar_sim.Game.from_record(played(4), 130)
    remembered = keys_of(game.view(), game.rules) | {"scores": game.totals}
    assert Position(**remembered)._state.scores[-1] == game._state.scores[-1]


def test_a_name_that_could_be_a_colour_is_named_as_the_cause():
    with pytest.raises(InputError, match="The name 'O' could be a colour"):
        impar_sim.Position(**BY_ROUND | {"players": list("NLSO"), "seat": "N", "dispute": "S amarelo 7, O amarelo 4"})


def test_a_position_that_we_write_reads_the_same(write):
    game = impar_sim.Game.from_record(played(4, rack_order="sorted"), 90)
    keys = with_inferred(keys_of(game.view(), game.rules), [(1, 3)] * 36)
    assert "Y/B (inferred)" in as_toml(keys)
    assert tomllib.loads(as_toml(keys)) == {key: value for key, value in keys.items() if value != []}
    keys = keys_of(game.view(), game.rules)
    assert Position.load(write("position.toml", as_toml(keys)))._seen == game.position()._seen
