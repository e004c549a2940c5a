"""The network's features. Nearly all are binary, and are given as *lists* of the rows of its first layer that apply.

A list's first number is its length. Every colour has the same rows, so colours are interchangeable, and there may be
any number of them.
"""

import math

import numpy as np

from impar_sim.ai.chances import play_left
from impar_sim.ai.network import place_of, seat_of
from impar_sim.engine.information.lookahead import Lookahead
from impar_sim.engine.information.view import View
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.simulator.rulebook import round_the_table
from impar_sim.engine.tiles import MAX_TILES, MAX_VALUE, NONE
from impar_sim.native.jit import compiled, inlined, never_inline

_VALUES, _COUNTS, _FEW, _STAKES, _THREATS, _SHARES = MAX_VALUE + 1, 8, 4, 32, 10, 12
_NEGATIVE_STAKES = 8
LIST = 64  # the longest, with its length
ROWS = 0


def _rows(count: int = 1, by_place: bool = False) -> int:
    global ROWS
    start, ROWS = ROWS, ROWS + count * (MAX_PLAYERS if by_place else 1)
    return start


# Of a colour.
HOLDS = _rows(_VALUES, by_place=True)  # for place 0: surely
PROBABLY, PERHAPS = _rows(_VALUES), _rows(_VALUES)  # holds, for place 0
RANK = _rows(_VALUES, by_place=True)  # of each tile among all that are still held
LOWEST, HIGHEST, MEAN = (_rows(_VALUES, by_place=True) for _ in range(3))
COUNT = _rows(_COUNTS, by_place=True)
UNDER, OVER = _rows(_FEW, by_place=True), _rows(_FEW, by_place=True)  # place 0's tiles under all of theirs, or over
HAS_HIGHEST = _rows(by_place=True)
CANNOT_DUCK = _rows(by_place=True)  # whose lowest tile is the highest
IS_CURRENT, IS_LED = _rows(), _rows()

# Of the dispute.
TURN, MOVER, WINNING = _rows(MAX_PLAYERS), _rows(by_place=True), _rows(by_place=True)
TO_BEAT, STAKE, DISPUTES_LEFT, NAMING = _rows(_VALUES), _rows(_STAKES), _rows(MAX_TILES + 1), _rows()
THREAT = _rows(_THREATS, by_place=True)  # of each player yet to play: whether they follow, and how likely to go over
LOWEST_PLAYABLE = _rows(_VALUES, by_place=True)
LAST_FORCED = _rows(by_place=True)  # who must go over, if all stay under while they can
ALL_UNDER = _rows(_SHARES)  # the chance of that, if they played at random
KEEPS_COLOUR, LEFT_LEADS, NEVER_NAMES, AMONG_EQUALS = (_rows() for _ in range(4))

# The dense features are the standings. By place: how far behind the leader, in standard deviations of the points that
# are still to fall, and how near to a target. UNIT is a round's spread in the same units. EQUALS_TO_COME grows with the
# play that is left, and is 0 unless the opponents are equals.
BEHIND, LAST_ROUND, UNIT, NEARNESS, EQUALS_TO_COME, ONE, DENSE = 0, 6, 7, 8, 14, 15, 16
FAR_BEHIND = 12.0


@inlined
def _add(lists: np.ndarray, start: int, count: int, row: int, applies: bool) -> int:
    """Append a row if it applies, and return the new length. Writing it either way saves a branch."""
    lists[start + count + 1] = row
    return count + applies


@inlined
def current_and_led(view: View, ahead: Lookahead) -> tuple[int, int]:
    """The colours that the network is to tell from the rest."""
    return NONE if ahead.naming else ahead.current_colour, ahead.led_colour if view.only_led_colour_wins else NONE


@compiled
def list_colour(view: View, ahead: Lookahead, colour: int, lists: np.ndarray, start: int) -> None:
    never_inline()
    count, mine = 0, ahead.tiles(ahead.seat).of(colour)
    for tile in mine:
        chance = ahead.chance_held(tile)
        count = _add(
            lists,
            start,
            count,
            (HOLDS if chance == 1 else PROBABLY if chance > 0.5 else PERHAPS) + tile.value,
            chance > 0,
        )
        mine = mine if chance > 0 else mine - mine.above(tile.value - 1).below(tile.value + 1)
    all_held, highest_lowest, highest = mine, 0, 0  # the last two are each value * MAX_PLAYERS + place
    for place in range(1, view.players):
        all_held |= ahead.tiles(seat_of(view, ahead, place))
    for place in range(view.players):
        seat = seat_of(view, ahead, place)
        tiles, held = ahead.tiles(seat).of(colour) if place else mine, ahead.held(seat, colour)
        count = _add(lists, start, count, COUNT + place * _COUNTS + min(held, _COUNTS - 1), True)
        if held:
            low, high = tiles.lowest, tiles.highest
            under, over = min(len(mine.below(low)), _FEW), min(len(mine.above(high)), _FEW)
            count = _add(lists, start, count, LOWEST + place * _VALUES + low, True)
            count = _add(lists, start, count, HIGHEST + place * _VALUES + high, True)
            count = _add(lists, start, count, MEAN + place * _VALUES + int(tiles.mean + 0.5), not view.sorted_racks)
            count = _add(lists, start, count, UNDER + place * _FEW + under - 1, under > 0)
            count = _add(lists, start, count, OVER + place * _FEW + over - 1, over > 0)
            highest_lowest, highest = (
                max(highest_lowest, low * MAX_PLAYERS + place),
                max(highest, high * MAX_PLAYERS + place),
            )
            for tile in tiles:
                rank = len(all_held.of(colour).below(tile.value))
                count = _add(lists, start, count, HOLDS + place * _VALUES + tile.value, place > 0)
                count = _add(lists, start, count, RANK + place * _VALUES + rank, True)
    count = _add(lists, start, count, CANNOT_DUCK + highest_lowest % MAX_PLAYERS, highest > 0)
    lists[start] = _add(lists, start, count, HAS_HIGHEST + highest % MAX_PLAYERS, highest > 0)


@inlined
def _add_threats(view: View, ahead: Lookahead, lists: np.ndarray, start: int, count: int) -> int:
    to_beat, forced, place = ahead.highest + view.first_of_equals_wins, -1, place_of(view, ahead, ahead.mover)
    bar, all_under = to_beat, 1.0
    for _ in range(view.players - ahead.turn):
        seat = seat_of(view, ahead, place)
        follows = ahead.held(seat, ahead.current_colour) > 0
        tiles = ahead.tiles(seat).of(ahead.current_colour) if follows else ahead.tiles(seat)
        low, under = tiles.lowest, len(tiles.below(to_beat)) / len(tiles)
        threat, all_under = 5 * follows + (under > 0) + (under > 0.4) + (under > 0.6) + (under == 1), all_under * under
        count = _add(lists, start, count, THREAT + place * _THREATS + threat, True)
        count = _add(lists, start, count, LOWEST_PLAYABLE + place * _VALUES + low, True)
        forced, bar = place if low >= bar else forced, max(bar, low)
        place = round_the_table(place + 1, view.players)
    count = _add(lists, start, count, ALL_UNDER + math.ceil(all_under * (_SHARES - 1)), True)
    return _add(lists, start, count, LAST_FORCED + forced, forced >= 0)


@inlined
def list_dispute(view: View, ahead: Lookahead, among_equals: bool, lists: np.ndarray, start: int) -> None:
    """What is added to every colour."""
    begun, most = ahead.highest > 0, view.players * view.top_value if view.scores_sum else 0
    stake = ahead.stake * _STAKES // most if most > _STAKES else ahead.stake
    if view.house_points:  # from -100 to 100
        stake = min(max(stake + _NEGATIVE_STAKES, 0), _STAKES - 1)
    count = _add(lists, start, 0, TURN + ahead.turn, True)
    count = _add(lists, start, count, MOVER + place_of(view, ahead, ahead.mover), True)
    count = _add(lists, start, count, DISPUTES_LEFT + ahead.disputes_left, True)
    count = _add(lists, start, count, WINNING + place_of(view, ahead, max(ahead.winning_seat, 0)), begun)
    count = _add(lists, start, count, TO_BEAT + ahead.highest, begun)
    count = _add(lists, start, count, STAKE + stake, begun)
    if begun and not ahead.naming:
        count = _add_threats(view, ahead, lists, start, count)
    count = _add(lists, start, count, NAMING, ahead.naming)
    count = _add(lists, start, count, KEEPS_COLOUR, not view.off_colour_changes)
    count = _add(lists, start, count, LEFT_LEADS, not view.winner_leads)
    count = _add(lists, start, count, NEVER_NAMES, not view.ten_names_colour)
    lists[start] = _add(lists, start, count, AMONG_EQUALS, among_equals)


@inlined
def put_standings(
    view: View, ahead: Lookahead, among_equals: bool, spread: float, mean: float, dense: np.ndarray
) -> None:
    """`spread` and `mean` are those of a player's points in a round, roughly."""
    least, most = 1 << 30, 0
    for seat in range(view.players):
        least, most = min(least, ahead.score(seat)), max(most, ahead.score(seat))
    to_come, unit = play_left(view, ahead, most, mean)
    for place in range(view.players):
        score = ahead.score(seat_of(view, ahead, place))
        dense[BEHIND + place] = min((score - least) / spread * unit / FAR_BEHIND, 1.0)
        dense[NEARNESS + place] = min(max(1 - (view.target - score) / (2 * mean), 0.0), 1.5) if view.target else 0.0
    dense[LAST_ROUND], dense[UNIT], dense[ONE] = to_come == 0, unit / 4, 1.0
    dense[EQUALS_TO_COME] = 2 * min(1 / unit, 3.0) if among_equals else 0.0
