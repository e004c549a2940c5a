"""The forecasts that compiled code keeps for a decision, and the memos of house rules, against the oracle."""

import random

import pytest

import impar_sim
from impar_sim import Tile
from tests.support import naive


@impar_sim.rule
def poisoned(dispute):
    return min(tile.value for tile in dispute.tiles) - 15 * (Tile(0, 7) in dispute.tiles)


@impar_sim.rule
def blue_wins(dispute):
    tiles = dispute.tiles
    return max(range(len(tiles)), key=lambda turn: (tiles[turn].colour == 3, tiles[turn].value, turn))


@impar_sim.rule
def scrambled(dispute):
    """It has more different rows than a memo has room for."""
    total = 0
    for tile in dispute.tiles:
        total = (total * (tile.value + 7) + tile.colour) % 997
    return total % 100


@impar_sim.rule
def rising(dispute):
    return dispute.tiles[-1].value + dispute.number


@impar_sim.rule
def real_disputes_only(dispute):
    if any(tile == dispute.tiles[0] for tile in dispute.tiles[1:]):
        raise ValueError("there is only one of each tile")
    return dispute.tiles[0].value


def later_racks(view):
    return [list(view.tiles(view.seat_after(place))) for place in range(1, view.players - view.turn)]


def check_forecasts(view, rules, generator):
    """Ask in any order about tiles that the player may hold, and about one that has been played."""
    now = rules | {"moment": {"round": 0, "number": view.tiles_each - view.tiles_left - view.naming}}
    table = [Tile(play.colour, play.value) for play in view.dispute]
    racks = later_racks(view)
    if view.naming:
        for move in view.moves:
            assert view.forecast_naming(move.colour) == pytest.approx(naive.forecast(now, table, move.colour, racks))
        return
    tiles = [tile for tile in (*view.unseen, *view.discards[:1]) if view.leading or not view.following]
    for tile in generator.sample(tiles, min(len(tiles), 5)):
        colours = naive.next_colours([*table, tile], view.current_colour, now)
        exact = {colour: naive.forecast(now, [*table, tile], colour, racks) for colour in colours}
        assert view.forecast(tile).points == pytest.approx(min(points for _, points in exact.values()))
        for colour, (chance, points) in exact.items():
            found = view.forecast(tile, colour)
            assert found == pytest.approx((chance, points))
            assert (found.chance == 0, found.chance == 1) == (chance == 0, chance == 1)


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (4, {}),
        (3, {"off_colour": "keeps", "rack_order": "sorted"}),
        (4, {"tiles_each": 6, "contest": "led_colour", "ties": "first", "points": "highest"}),
        (4, {"tiles_each": 7, "points": poisoned}),
        (4, {"tiles_each": 5, "taker": blue_wins}),
        (3, {"tiles_each": 9, "taker": blue_wins, "points": "sum", "off_colour": "keeps", "colours": 6}),
        (3, {"taker": blue_wins, "points": scrambled}),
        (3, {"points": rising, "contest": "led_colour"}),
        (3, {"points": real_disputes_only}),
        (6, {"tiles_each": 3, "taker": blue_wins, "top_value": 4}),  # whose endings overflow a level
    ],
)
def test_forecasts_in_a_run_are_exact_in_whatever_order_they_are_asked_for(players, rules):
    rules = rules | {"rounds": 1}
    settled = naive.settled(players, rules)
    generator = random.Random(1)
    checked = []

    @impar_sim.strategy
    def checker(view):
        check_forecasts(view, settled, generator)
        checked.append(view.turn)
        return view.moves[view.random_below(len(view.moves))]

    lineup = [checker.interpreted()] + ["counter"] * (players - 1)
    list(impar_sim.record(lineup, 2 * players, seed=1, rules=rules))
    assert len(set(checked)) > 1


@pytest.mark.parametrize("rules", [{"taker": blue_wins}, {"points": poisoned}, {"points": scrambled}])
def test_a_memo_changes_no_game(rules):
    """A rule in plain Python has no memo. Two threads fill that of the compiled one."""
    in_python = {option: rule.interpreted() for option, rule in rules.items()}
    options = {"lineup": ["counter"] * 3, "games": 200, "seed": 1, "per_game": True, "fixed_seats": True}
    sizes = {"tiles_each": 6, "rounds": 1}
    with_memo = impar_sim.match(rules=rules | sizes, workers=2, **options)
    without = impar_sim.match(rules=in_python | sizes, **options)
    assert with_memo.per_game.filter(like="score").equals(without.per_game.filter(like="score"))
    assert with_memo.table.equals(without.table)
