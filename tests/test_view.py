"""What a strategy is shown: that it is right, and that it hides what it should."""

import itertools
from collections import Counter
from fractions import Fraction

import naive
import pytest
from impar_sim.engine.memory import call, word
from impar_sim.strategies.compiling import open_decision
from impar_sim.strategies.forecast import forecast
from scipy.stats import chisquare

import impar_sim
from impar_sim import Move, View
from impar_sim.authoring.player import Player
from impar_sim.authoring.registry import BUILT_IN
from impar_sim.engine import layout as at
from impar_sim.engine.table import Table

SETTINGS = [(players, order) for players in (3, 4, 5, 6) for order in ("shuffled", "sorted")]
PROPERTIES = [name for name, member in vars(View).items() if isinstance(member, property)]


def spy_on(look, players, order, games=2, **rules):
    """Call `look(view)` at each decision of a random player in seat 0, and return the games."""

    @impar_sim.strategy(interpreted=True)
    def spy(view):
        look(view)
        return view.moves[view.random_below(len(view.moves))]

    lineup = [spy] + ["random"] * (players - 1)
    return list(impar_sim.record(lineup, games, seed=players, rules={"rack_order": order, **rules}, fixed_seats=True))


def everything(view):
    """All that a view offers."""
    seats, held = (
        range(view.players),
        [Move(colour, place) for colour in range(5) for place in range(view.held(colour))],
    )
    return {name: repr(getattr(view, name)) for name in PROPERTIES} | {
        "held": held,
        "tiles": [list(view.tiles(seat)) for seat in seats if seat != view.seat],
        "score": [view.score(seat) for seat in seats],
        "round_score": [view.round_score(seat, round_) for seat in seats for round_ in range(view.rounds)],
        "seat_after": view.seat_after(1),
        "odds": [
            [view.odds(move, memory)[value] for value in range(1, 11)] for move in held for memory in (True, False)
        ],
        "random": view.random(),
        "random_below": view.random_below(1000),
        "redraw": list(view.redraw()),
    }


@pytest.mark.parametrize(("players", "order"), SETTINGS)
def test_the_view_tells_the_truth(players, order):
    seen = []

    def look(view):
        tiles = {name: set(getattr(view, name)) for name in ("unseen", "out_of_sight", "discards")}
        tiles |= {seat: set(view.tiles(seat)) for seat in range(1, players)}
        numbers = view.highest, view.lowest, view.leader, view.opener, view.turn, view.tiles_left, view.winning_seat
        scores = [view.score(seat) for seat in range(players)]
        seen.append(
            (
                list(view.plays),
                list(view.dispute),
                view.naming,
                view.current_colour,
                list(view.moves),
                tiles,
                numbers,
                scores,
            )
        )

    (record,) = spy_on(look, players, order, 1)
    disputes = [dispute for round_ in record["rounds"] for dispute in round_["disputes"]]
    script = [play for dispute in disputes for play in dispute["plays"]]
    assert len(seen) > 5
    for plays, dispute, naming, current, moves, tiles, numbers, scores in seen:
        done, turn = divmod(len(plays), players)
        round_, earlier = divmod(done, naive.RACK[players])
        dealt, played = record["rounds"][round_], [(play.colour, play.value) for play in plays if play.round == round_]
        racks = [set(map(naive.tile, rack)) - set(played) for rack in dealt["racks"]]
        assert [(play.seat, naive.written((play.colour, play.value))) for play in plays] == [
            (each["seat"], each["tile"]) for each in script[: len(plays)]
        ]
        assert dispute == plays[done * players :]
        unseen, discards = racks[0] | set(map(naive.tile, dealt["undealt"])), set(played[: earlier * players])
        assert tiles == {"unseen": unseen, "discards": discards, "out_of_sight": unseen | discards} | {
            seat: racks[seat] for seat in range(1, players)
        }
        values, leader = [play.value for play in dispute], disputes[done]["plays"][0]["seat"]
        winning = dispute[naive.outcome(values)[0]].seat if values else -1
        opener = dealt["disputes"][0]["plays"][0]["seat"]
        assert numbers == (
            max(values, default=0),
            min(values, default=10),
            leader,
            opener,
            turn - naming,
            len(racks[0]),
            winning,
        )
        assert scores == [
            sum(each["points"] for each in disputes[:done] if each["winner"] == seat) for seat in range(players)
        ]
        legal = Counter(
            naive.colours(players) if naming else [colour for colour, _ in naive.playable(racks[0], current)]
        )
        assert moves == [
            (colour, place) for colour in sorted(legal) for place in range(legal[colour] if order == "sorted" else 1)
        ]


def own_history(view, colour):
    return [
        (play.value, play.position)
        for play in view.plays
        if (play.round, play.seat, play.colour) == (view.round, view.seat, colour)
    ]


def racks_that_fit(view, colour, memory=True):
    pool = [tile.value for tile in (view.unseen if memory else view.out_of_sight).of(colour)]
    if not view.sorted_racks:
        return list(itertools.permutations(pool, min(view.held(colour), 2)))
    return list(naive.possible_racks(pool, view.held(colour), own_history(view, colour) if memory else []))


@pytest.mark.parametrize(("players", "order"), SETTINGS)
def test_odds_equal_brute_force(players, order):
    checked = []

    def look(view):
        for move, memory in itertools.product([] if view.naming else view.moves, (True, False)):
            values = [rack[move.position] for rack in racks_that_fit(view, move.colour, memory)]
            odds = view.odds(move, memory)
            assert [odds[value] for value in range(12)] == pytest.approx(
                [values.count(value) / len(values) for value in range(12)]
            )
            assert {tile.value for tile in odds.tiles} == set(values)
            assert odds.mean == pytest.approx(sum(values) / len(values))
            checked.append(move)

    spy_on(look, players, order)
    assert len(checked) > 50


def test_redraws_are_even_over_the_racks_that_fit():
    results = []

    def look(view):
        fits = set(itertools.product(*(racks_that_fit(view, colour) for colour in range(5))))
        if 3 < len(fits) < 15 and view.tiles_left < 9 and len(results) < 4:
            racks = (view.redraw() for _ in range(300))
            drawn = Counter(
                tuple(tuple(tile.value for tile in rack.of(colour)) for colour in range(5)) for rack in racks
            )
            assert set(drawn) == fits
            results.append(chisquare(list(drawn.values())).pvalue)

    spy_on(look, 3, "sorted")
    assert len(results) == 4 and min(results) > 0.001


@pytest.mark.parametrize("off_colour", ["changes", "keeps"])
def test_forecast_equals_enumeration(off_colour):
    checked = []

    def exact(racks, current, value, lowest):
        if not racks:
            return Fraction(lowest)
        legal = naive.playable(racks[0], current)
        later = (
            exact(racks[1:], c if off_colour == "changes" else current, value, min(lowest, v))
            for c, v in legal
            if v < value
        )
        return sum(later, Fraction(0)) / len(legal)

    def look(view):
        racks = [list(view.tiles(view.seat_after(place))) for place in range(1, view.players - view.turn)]
        for colour, value in itertools.product((0, 3), (6, 10)):
            expected = exact(racks, colour, value, min(value, view.lowest)) * (value >= view.highest)
            assert forecast(view, colour, value)[1] == pytest.approx(float(expected))
            checked.append(expected)

    spy_on(look, 4, "shuffled", off_colour=off_colour)
    assert sum(map(bool, checked)) > 30


def other_hidden_tiles(view):
    """Yield a copy of the view's game, then the same with other hidden tiles that fit all that the player knows."""
    twin = Table(view.players, impar_sim.Rules(), depth=2)
    own = {offset: twin[offset] for offset in (at.SCRATCH, at.ROLL_OUT, at.STOP)}
    for offset in range(0, at.PLAY_TILE + 150 * at.PLAY, at.WORD):
        twin[offset] = own[offset] if offset in own else word(view._table, offset)
    rack = twin.rows(at.RACKS + view.turn * at.RACK + at.ROW, view.tiles_left)[:, 0]
    pile, before = twin.rows(at.UNDEALT, twin[at.UNDEALT_COUNT])[:, 0], rack.tolist()
    for colour in range(5):
        held = rack // 12 == colour
        pool = (rack[held] % 12).tolist() + (pile[pile // 12 == colour] % 12).tolist()
        fits = racks_that_fit(view, colour) if view.sorted_racks else [pool[::-1][: held.sum()]]
        values = next((each for each in fits if list(each) != pool[: held.sum()]), fits[0])
        rack[held] = [12 * colour + value for value in values]
    for tiles in (before, rack.tolist()) if rack.tolist() != before else ():
        rack[:] = tiles
        pile[:] = [12 * colour + value for colour, value in view.unseen if 12 * colour + value not in tiles]
        yield twin


@pytest.mark.parametrize(("players", "order"), [each for each in SETTINGS if each != (5, "sorted")])
def test_hidden_tiles_change_nothing(players, order):
    assert {name for name in vars(View) if name[0] != "_"} == set(PROPERTIES) | {
        *("held", "tiles", "score", "round_score", "seat_after", "odds", "random", "random_below", "redraw", "roll_out")
    }
    names = [name + ":budget=200" * (name == "search") for name in BUILT_IN if name != "cheater"]
    cast = [Player(impar_sim.get_strategy(name)) for name in names]
    random, compared = impar_sim.Policy(cast[0].policy), []

    def move_of(player, table):
        assert call(word(player.policy, at.POLICY_CODE), table.address, 1, player.policy) == at.DONE
        return table.row(at.MOVE_COLOUR)[0], table.row(at.MOVE_POSITION)[0]

    def answers(table):
        view = open_decision(table.address, 0)
        shown = everything(view), view.roll_out(view.moves[0], random, random, 70)
        return shown, [move_of(player, table) for player in cast]

    def look(view):
        if both := [answers(table) for table in other_hidden_tiles(view)]:
            assert both[0] == both[1]
            compared.append(both)

    spy_on(look, players, order, 2 if order == "sorted" else 1, rounds=2)
    assert len(compared) > 3


@pytest.mark.parametrize(
    "look",
    [lambda view: view.tiles(view.seat), lambda view: view.tiles(view.seat - view.players), lambda view: view.held(5)],
)
def test_ones_own_tiles_cannot_be_asked_for(look):
    with pytest.raises(impar_sim.StrategyError, match="IndexError"):
        spy_on(look, 4, "shuffled")


def test_an_interpreted_strategy_cannot_assign_to_the_view():
    with pytest.raises(impar_sim.StrategyError, match="read-only"):
        spy_on(lambda view: setattr(view, "seat", 1), 4, "shuffled")
