"""Nothing that a player cannot know reaches their view, or an honest strategy's move."""

import random

import pytest

import impar_sim
from impar_sim import Policy
from impar_sim.engine.driver import by_hand
from impar_sim.engine.driver.table import Table
from impar_sim.engine.external.decision_rows import Rows, add_rows
from impar_sim.engine.information.deciding import open_decision
from impar_sim.engine.information.knowledge import survey
from impar_sim.engine.setups import Setup
from impar_sim.engine.simulator import layout as at
from impar_sim.native.memory import call
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.registry import BUILT_IN
from tests.support import naive
from tests.support.tables import EXTREMES
from tests.support.twins import everything, twin_of
from tests.support.view_checks import RULEBOOK

HONEST = [name + ":budget=200" * (name == "search") for name in BUILT_IN if name != "cheater"] + ["master:think=3"]


def answers(state, roster, lane, neighbour):
    """What is shown and chosen with the game in one lane of a table, and another in all the rest."""
    table = Table(state.setup, depth=2)
    for each, lanes in ((neighbour, set(range(64)) - {lane}), (state, {lane})):
        table.load(each)
        block = table._bytes[at.LANE_BLOCKS :][: at.LANE_BLOCK].copy()
        cells = table._bytes[at.GAME_ROWS :: at.ROW].copy()
        for other in lanes:
            table._bytes[at.LANE_BLOCKS + other * at.LANE_BLOCK :][: at.LANE_BLOCK] = block
            table._bytes[at.GAME_ROWS + other :: at.ROW] = cells
    table[at.ACTIVE] = -1
    table[at.SURVEYED] = at.NOT_SURVEYED
    survey(table.memory)
    policies = [player.policy(state.setup) for player in roster]
    found = [everything(open_decision(table.memory, lane), Policy(policies[0]))]
    rows = Rows(1)
    assert table.run(add_rows, rows.address, 1 << lane)
    found += [rows.observations.tolist(), rows.legal.tolist()]
    for player, policy in zip(roster, policies, strict=True):
        code = player._records[table.flags][0][0]
        assert call(int(code), table.memory, 1 << lane, policy) == at.DONE
        found.append([table.rows(row, 1)[0, lane] for row in (at.MOVE_COLOUR, at.MOVE_POSITION)])
    tried = Table(state.setup, depth=1)
    tried.load(state)
    to_the_end = tried.try_move(state.view().moves[0], [policies[0]] * state.setup.players, 70)
    return [*found, [each.tolist() for each in to_the_end]]


@pytest.mark.parametrize(("players", "rules"), [*RULEBOOK, EXTREMES[3], EXTREMES[4]])
def test_hidden_tiles_and_later_deals_change_nothing(players, rules):
    setup = Setup(players, impar_sim.Rules(**rules | {"rounds": 3}))
    generator = random.Random(1)
    roster = [player for player in map(Player, map(impar_sim.get_strategy, HONEST)) if player.suits(setup)]
    state = by_hand.start(setup, 1, 0)
    redrawn = 0
    while not state.over:
        moves = state.view().moves
        if len(moves) > 1 and generator.random() < 0.12:
            twin = twin_of(state, generator)
            redrawn += twin.rack_to_move() != state.rack_to_move()
            assert answers(state, roster, 0, state) == answers(twin, roster, generator.randrange(1, 63), state)
        state = by_hand.after(state, generator.choice(moves))
    deducible = setup.rules.rack_order == "sorted" and players * setup.tiles_each == len(
        naive.bag(naive.settled(players, rules))
    )
    assert redrawn > 0 or deducible


def test_a_printed_game_and_its_position_hide_them_too():
    game = impar_sim.Game(3)
    generator = random.Random(1)
    while not game.over:
        twin = game.copy()
        twin._state = twin_of(game._state, generator)
        assert (repr(twin), twin._repr_html_(), twin.position()._seen) == (
            repr(game),
            game._repr_html_(),
            game.position()._seen,
        )
        game.play(generator.choice(game.view().moves))


def test_a_strategy_cannot_learn_its_own_tiles_from_a_copy_of_itself():
    shown = {}

    @impar_sim.heuristic(interpreted=True)
    def peeker(view, move):
        shown.update({seat: list(view.tiles(seat)) for seat in range(view.players) if seat != view.seat})
        return min((tile.value for tile in shown.get(view.seat, ()) if tile.colour == move.colour), default=0)

    with pytest.raises(impar_sim.StrategyError, match="keeps state in 'shown', so a choice depends on another seat"):
        impar_sim.match([peeker, peeker, "random", "random"], 200, seed=1)
    assert shown == {}
