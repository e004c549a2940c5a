"""What the network is told. Nearly all of it is *lists* of the rows of its first layer that apply.

A list's first number is its length. Players are counted by *place*, from 0 for the one whose knowledge it is. Every
colour has the same rows, so colours are interchangeable, and there may be any number of them.
"""

import itertools
import math

import numpy as np

from impar_sim.engine.lookahead import Lookahead
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.tiles import MAX_TILES, MAX_VALUE
from impar_sim.engine.view import View
from impar_sim.native.jit import compiled, inlined, never_inline

_VALUES, _COUNTS, _FEW, _STAKES = MAX_VALUE + 1, 8, 4, 32
_SIZES = [
    *[MAX_PLAYERS * _VALUES] * 3,
    *[_VALUES] * 2,
    MAX_PLAYERS * _COUNTS,
    *[MAX_PLAYERS * _FEW] * 2,
    *[MAX_PLAYERS] * 2,
    *[MAX_PLAYERS] * 3,
    *(_VALUES, _STAKES, MAX_TILES + 1),
    *[1] * 7,
]
# fmt: off
(
    HOLDS, LOWEST, HIGHEST,  # by place and value; for place 0, HOLDS means surely
    PROBABLY, PERHAPS,  # holds, at place 0
    COUNT,
    UNDER, OVER,  # how many of place 0's tiles may lie under all of a place's, or over
    HAS_LOWEST, HAS_HIGHEST,
    TURN, MOVER, WINNING,
    TO_BEAT, STAKE, DISPUTES_LEFT,
    NAMING, KEEPS_COLOUR, LEFT_LEADS, NEVER_NAMES, AMONG_EQUALS, IS_CURRENT, IS_LED,
    ROWS,
) = itertools.accumulate(_SIZES, initial=0)
# fmt: on
LIST = 48  # the longest, with its length

# The standings are 16 numbers. By place: how far behind the leader, in units of the luck that is left, and how near
# to a target. UNIT is a round's spread in those units.
BEHIND, LAST_ROUND, UNIT, NEARNESS, ONE, NUMBERS = 0, 6, 7, 8, 15, 16
FAR_BEHIND = 12.0


@inlined
def _add(lists: np.ndarray, start: int, count: int, row: int, applies: bool) -> int:
    lists[start + count + 1] = row
    return count + applies


@inlined
def seat_of(view: View, ahead: Lookahead, place: int) -> int:
    seat = ahead.seat + place
    return seat - view.players if seat >= view.players else seat


@inlined
def place_of(view: View, ahead: Lookahead, seat: int) -> int:
    return seat - ahead.seat + (view.players if seat < ahead.seat else 0)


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
    lowest, highest = _VALUES * MAX_PLAYERS, 0  # each with its place
    for place in range(view.players):
        seat = seat_of(view, ahead, place)
        tiles, held = ahead.tiles(seat).of(colour) if place else mine, ahead.held(seat, colour)
        count = _add(lists, start, count, COUNT + place * _COUNTS + min(held, _COUNTS - 1), True)
        if held:
            low, high = tiles.lowest, tiles.highest
            count = _add(lists, start, count, LOWEST + place * _VALUES + low, True)
            count = _add(lists, start, count, HIGHEST + place * _VALUES + high, True)
            lowest, highest = min(lowest, low * MAX_PLAYERS + place), max(highest, high * MAX_PLAYERS + place)
            if place:
                under, over = min(len(mine.below(low)), _FEW), min(len(mine.above(high)), _FEW)
                count = _add(lists, start, count, UNDER + place * _FEW + under - 1, under > 0)
                count = _add(lists, start, count, OVER + place * _FEW + over - 1, over > 0)
                for tile in tiles:
                    count = _add(lists, start, count, HOLDS + place * _VALUES + tile.value, True)
    count = _add(lists, start, count, HAS_LOWEST + lowest % MAX_PLAYERS, highest > 0)
    lists[start] = _add(lists, start, count, HAS_HIGHEST + highest % MAX_PLAYERS, highest > 0)


@inlined
def list_dispute(view: View, ahead: Lookahead, among_equals: bool, lists: np.ndarray, start: int) -> None:
    """What is added to every colour."""
    begun, most = ahead.highest > 0, view.players * view.top_value if view.scores_sum else 0
    count = _add(lists, start, 0, TURN + ahead.turn, True)
    count = _add(lists, start, count, MOVER + place_of(view, ahead, ahead.mover), True)
    count = _add(lists, start, count, DISPUTES_LEFT + ahead.disputes_left, True)
    count = _add(lists, start, count, WINNING + place_of(view, ahead, max(ahead.winning_seat, 0)), begun)
    count = _add(lists, start, count, TO_BEAT + ahead.highest, begun)
    count = _add(lists, start, count, STAKE + (ahead.stake * _STAKES // most if most > _STAKES else ahead.stake), begun)
    count = _add(lists, start, count, NAMING, ahead.naming)
    count = _add(lists, start, count, KEEPS_COLOUR, not view.off_colour_changes)
    count = _add(lists, start, count, LEFT_LEADS, not view.winner_leads)
    count = _add(lists, start, count, NEVER_NAMES, not view.ten_names_colour)
    lists[start] = _add(lists, start, count, AMONG_EQUALS, among_equals)


@inlined
def put_standings(view: View, ahead: Lookahead, spread: float, mean: float, numbers: np.ndarray, start: int) -> None:
    """`spread` and `mean` are those of a player's points in a round, roughly."""
    least, most, rest = 1 << 30, 0, ahead.disputes_left / view.tiles_each
    for seat in range(view.players):
        least, most = min(least, ahead.score(seat)), max(most, ahead.score(seat))
    to_come = float(view.rounds - 1 - ahead.round)
    if view.target:
        to_come = min(to_come, max(0.0, (view.target - most) / mean - rest + (0.5 if most < view.target else 0.0)))
    unit = 1 / math.sqrt(to_come + rest + 0.02)
    for place in range(view.players):
        score = ahead.score(seat_of(view, ahead, place))
        numbers[start + BEHIND + place] = min((score - least) / spread * unit / FAR_BEHIND, 1.0)
        numbers[start + NEARNESS + place] = (
            min(max(1 - (view.target - score) / (2 * mean), 0.0), 1.5) if view.target else 0.0
        )
    numbers[start + LAST_ROUND], numbers[start + UNIT], numbers[start + ONE] = to_come == 0, unit / 4, 1.0
