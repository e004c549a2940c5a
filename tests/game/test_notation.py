"""One notation for a play, in positions and in typed games."""

import pytest

from impar_sim import InputError, Tile
from impar_sim.game.notation import WrittenPlay, read_plays, read_seated_plays
from impar_sim.game.typed.grammar import grammar_for

RED, YELLOW, GREEN, BLUE, PURPLE, ORANGE = range(6)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("G10 R7", None),
        ("green 10, vermelha-7", None),
        ("10G; 7 de vermelho", None),
        ("G10 at 1 names Y R7", YELLOW),
        ("G10>Y 7R", YELLOW),
        ("g10 → amarelo e r7", YELLOW),
        ("G10 (yellow) R7", YELLOW),
        ("verde 10 (pede o azul), R7", BLUE),
        ("G10 names O R7", ORANGE),
        ("G10, calls cor-de-laranja, red 7", ORANGE),
    ],
)
def test_a_position_and_a_typed_game_read_a_spelling_alike(text, named):
    in_a_game, _ = grammar_for(("Norte", "Sul")).dispute(text, 10)
    for plays in (read_plays(text, 10), in_a_game):
        assert [(play.tile, play.names) for play in plays] == [(Tile(GREEN, 10), named), (Tile(RED, 7), None)]


@pytest.mark.parametrize(
    ("play", "text"),
    [
        (WrittenPlay(Tile(PURPLE, 3)), "P3"),
        (WrittenPlay(Tile(RED, 10), 0, ORANGE), "R10 at 0 names O"),
        (WrittenPlay(Tile(BLUE, 10), None, RED, (RED,)), "B10 names R (inferred)"),
        (WrittenPlay(Tile(BLUE, 10), 2, GREEN, (GREEN, RED)), "B10 at 2 names G/R (inferred)"),
    ],
)
def test_what_is_written_is_read_back(play, text):
    assert str(play) == text
    assert read_plays(f"{text} {text}", 10) == [play, play]


def test_a_play_may_follow_its_seat():
    found = read_seated_plays("2 G8, seat 3: 7G, G1", 10)
    assert [(seat, str(play)) for seat, play in found] == [("2", "G8"), ("3", "G7"), (None, "G1")]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("R7 X8", "'x' is not a colour"),
        ("G10 names pink", "'pink' is not a colour"),
        ("R7 V5", "could be vermelho or verde"),
        ("R11", "a value from 1 to 10"),
        ("R7, G", "cannot read"),
        ("R7 8", "cannot read '8'"),
    ],
)
def test_a_slip_is_refused_with_its_cause(text, complaint):
    with pytest.raises(InputError, match=complaint):
        read_plays(text, 10)
