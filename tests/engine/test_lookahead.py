"""A lookahead knows what its player would, had the imagined moves been made."""

import pytest
from hypothesis import given, settings

from impar_sim import Game, Move
from tests.support.lookahead_checks import assert_keeps_step
from tests.support.tables import any_table


@settings(max_examples=20)
@given(any_table(most_rounds=2))
def test_it_keeps_step_with_the_game(table):
    assert_keeps_step(Game(*table))


def test_only_what_could_happen_can_be_imagined():
    view = Game().view()
    move = view.moves[0]
    held_by_another = view.tiles(1).of(move.colour)[0].value
    for imagined in ((move, held_by_another), (move, 0), (Move(move.colour, 1), view.odds(move).tiles[0].value)):
        with pytest.raises(ValueError, match="one of the moves"):
            view.lookahead.after(*imagined)
