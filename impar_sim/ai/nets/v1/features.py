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

# How many rows a feature has, by what it tells apart.
_VALUES = MAX_VALUE + 1
_COUNTS = 8
_FEW = 4
_STAKES = 32
_THREATS = 10
_SHARES = 12
_NEGATIVE_STAKES = 8
LIST = 64  # the longest, with its length
ROWS = 0


def _rows(count: int = 1, by_place: bool = False) -> int:
    """Give a feature `count` rows, or so many for each place, and return the first."""
    global ROWS
    first = ROWS
    ROWS += count * MAX_PLAYERS if by_place else count
    return first


# Of a colour.
HOLDS = _rows(_VALUES, by_place=True)  # for place 0: surely
PROBABLY = _rows(_VALUES)  # place 0 holds it more likely than not
PERHAPS = _rows(_VALUES)  # place 0 may hold it
RANK = _rows(_VALUES, by_place=True)  # of each tile among all that are still held
LOWEST = _rows(_VALUES, by_place=True)
HIGHEST = _rows(_VALUES, by_place=True)
MEAN = _rows(_VALUES, by_place=True)
COUNT = _rows(_COUNTS, by_place=True)
UNDER = _rows(_FEW, by_place=True)  # how many of place 0's tiles are under all of theirs
OVER = _rows(_FEW, by_place=True)  # and how many are over
HAS_HIGHEST = _rows(by_place=True)
CANNOT_DUCK = _rows(by_place=True)  # whose lowest tile is the highest
IS_CURRENT = _rows()
IS_LED = _rows()

# Of the dispute.
TURN = _rows(MAX_PLAYERS)
MOVER = _rows(by_place=True)
WINNING = _rows(by_place=True)
TO_BEAT = _rows(_VALUES)
STAKE = _rows(_STAKES)
DISPUTES_LEFT = _rows(MAX_TILES + 1)
NAMING = _rows()
THREAT = _rows(_THREATS, by_place=True)  # of each player yet to play: whether they follow, and how likely to go over
LOWEST_PLAYABLE = _rows(_VALUES, by_place=True)
LAST_FORCED = _rows(by_place=True)  # who must go over, if all stay under while they can
ALL_UNDER = _rows(_SHARES)  # the chance of that, if they played at random
KEEPS_COLOUR = _rows()
LEFT_LEADS = _rows()
NEVER_NAMES = _rows()
AMONG_EQUALS = _rows()

# The dense features are the standings. By place: how far behind the leader, in standard deviations of the points that
# are still to fall, and how near to a target. UNIT is a round's spread in the same units. EQUALS_TO_COME grows with the
# play that is left, and is 0 unless the opponents are equals.
BEHIND = 0
LAST_ROUND = 6
UNIT = 7
NEARNESS = 8
EQUALS_TO_COME = 14
ONE = 15
DENSE = 16
FAR_BEHIND = 12.0


@inlined
def _add(lists: np.ndarray, start: int, count: int, row: int, applies: bool) -> int:
    """Append a row to the list at `start` if it applies, and return the new length. Always writing saves a branch."""
    lists[start + count + 1] = row
    return count + int(applies)


@inlined
def current_and_led(view: View, ahead: Lookahead) -> tuple[int, int]:
    """The current colour and the colour led, each only if the network is to tell it from the rest, and else NONE."""
    current = NONE if ahead.naming else ahead.current_colour
    led = ahead.led_colour if view.only_led_colour_wins else NONE
    return current, led


@compiled
def list_colour(view: View, ahead: Lookahead, colour: int, lists: np.ndarray, start: int) -> None:
    """Write the list of one colour's features at `start`."""
    never_inline()
    count = 0
    mine = ahead.tiles(ahead.seat).of(colour)
    for tile in mine:
        chance = ahead.chance_held(tile)
        if chance == 1:
            likelihood = HOLDS
        elif chance > 0.5:
            likelihood = PROBABLY
        else:
            likelihood = PERHAPS
        count = _add(lists, start, count, likelihood + tile.value, chance > 0)
        if chance == 0:
            mine = mine - mine.above(tile.value - 1).below(tile.value + 1)
    all_held = mine
    for place in range(1, view.players):
        all_held |= ahead.tiles(seat_of(view, ahead, place))
    highest_lowest = highest = 0  # each is value * MAX_PLAYERS + place, so that `max` finds its holder too
    for place in range(view.players):
        seat = seat_of(view, ahead, place)
        tiles = ahead.tiles(seat).of(colour) if place else mine
        held = ahead.held(seat, colour)
        count = _add(lists, start, count, COUNT + place * _COUNTS + min(held, _COUNTS - 1), True)
        if held:
            low = tiles.lowest
            high = tiles.highest
            under = min(len(mine.below(low)), _FEW)
            over = min(len(mine.above(high)), _FEW)
            count = _add(lists, start, count, LOWEST + place * _VALUES + low, True)
            count = _add(lists, start, count, HIGHEST + place * _VALUES + high, True)
            count = _add(lists, start, count, MEAN + place * _VALUES + int(tiles.mean + 0.5), not view.sorted_racks)
            count = _add(lists, start, count, UNDER + place * _FEW + under - 1, under > 0)
            count = _add(lists, start, count, OVER + place * _FEW + over - 1, over > 0)
            highest_lowest = max(highest_lowest, low * MAX_PLAYERS + place)
            highest = max(highest, high * MAX_PLAYERS + place)
            for tile in tiles:
                rank = len(all_held.of(colour).below(tile.value))
                count = _add(lists, start, count, HOLDS + place * _VALUES + tile.value, place > 0)
                count = _add(lists, start, count, RANK + place * _VALUES + rank, True)
    count = _add(lists, start, count, CANNOT_DUCK + highest_lowest % MAX_PLAYERS, highest > 0)
    lists[start] = _add(lists, start, count, HAS_HIGHEST + highest % MAX_PLAYERS, highest > 0)


@inlined
def _add_threats(view: View, ahead: Lookahead, lists: np.ndarray, start: int, count: int) -> int:
    """Append the features of the players who are yet to play in this dispute, and return the list's new length."""
    to_beat = ahead.highest + int(view.first_of_equals_wins)
    place = place_of(view, ahead, ahead.mover)
    last_forced = NONE
    bar = to_beat  # as it rises, if all play their lowest
    all_under = 1.0
    for _ in range(view.players - ahead.turn):
        seat = seat_of(view, ahead, place)
        follows = ahead.held(seat, ahead.current_colour) > 0
        tiles = ahead.tiles(seat).of(ahead.current_colour) if follows else ahead.tiles(seat)
        low = tiles.lowest
        under = len(tiles.below(to_beat)) / len(tiles)
        all_under *= under
        band = int(under > 0) + int(under > 0.4) + int(under > 0.6) + int(under == 1)  # the marks that it reaches
        threat = band + (5 if follows else 0)
        count = _add(lists, start, count, THREAT + place * _THREATS + threat, True)
        count = _add(lists, start, count, LOWEST_PLAYABLE + place * _VALUES + low, True)
        if low >= bar:
            last_forced = place
            bar = low
        place = round_the_table(place + 1, view.players)
    count = _add(lists, start, count, ALL_UNDER + math.ceil(all_under * (_SHARES - 1)), True)
    return _add(lists, start, count, LAST_FORCED + last_forced, last_forced != NONE)


@inlined
def list_dispute(view: View, ahead: Lookahead, among_equals: bool, lists: np.ndarray, start: int) -> None:
    """Write the list of the dispute's features at `start`. They are added to every colour's."""
    begun = ahead.highest > 0
    largest = view.players * view.top_value if view.scores_sum else 0
    stake = ahead.stake * _STAKES // largest if largest > _STAKES else ahead.stake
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
    """Fill in the dense features. `spread` and `mean` are roughly those of a player's points in a round."""
    least = 1 << 30
    largest = 0
    for seat in range(view.players):
        least = min(least, ahead.score(seat))
        largest = max(largest, ahead.score(seat))
    to_come, unit = play_left(view, ahead, largest, mean)
    for place in range(view.players):
        score = ahead.score(seat_of(view, ahead, place))
        dense[BEHIND + place] = min((score - least) / spread * unit / FAR_BEHIND, 1.0)
        dense[NEARNESS + place] = min(max(1 - (view.target - score) / (2 * mean), 0.0), 1.5) if view.target else 0.0
    dense[LAST_ROUND] = to_come == 0
    dense[UNIT] = unit / 4
    dense[ONE] = 1.0
    dense[EQUALS_TO_COME] = 2 * min(1 / unit, 3.0) if among_equals else 0.0
