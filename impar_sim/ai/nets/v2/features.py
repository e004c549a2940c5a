"""The network's features. Most are binary, and are given as *lists* of the rows of its first layer that apply.

A list's first number is its length. Players are counted by *turn*: 0 is the leader of the dispute in hand.
"""

import numpy as np

from impar_sim.ai.chances import play_left
from impar_sim.engine.information.lookahead import Lookahead
from impar_sim.engine.information.outlook import add_outlook, leader_of, own_values, values_held
from impar_sim.engine.information.sets import values_below
from impar_sim.engine.information.view import View
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.simulator.rulebook import places_left, round_the_table
from impar_sim.engine.tiles import MAX_COLOURS, MAX_TILES, MAX_VALUE, NONE
from impar_sim.native.bits import bit_count, highest_bit, lowest_bit, without_lowest
from impar_sim.native.jit import compiled, inlined, never_inline

# How many rows a feature has, by what it tells apart.
_VALUES = MAX_VALUE + 1
_FEW = 4
_MANY = 8
_STAKES = 32
_GAPS = 16
_NEGATIVE_STAKES = 8
LIST = 64  # the longest, with its length
ROWS = 0


def _rows(count: int = 1, by_turn: bool = False) -> int:
    """Give a feature `count` rows, or so many for each turn, and return the first."""
    global ROWS
    first = ROWS
    ROWS += count * MAX_PLAYERS if by_turn else count
    return first


# Of a colour.
HOLDS = _rows(_FEW * _VALUES, by_turn=True)  # a value, among so many of the colour
PROBABLY = _rows(_VALUES, by_turn=True)  # the owner holds it more likely than not
PERHAPS = _rows(_VALUES, by_turn=True)  # the owner may hold it
RANK = _rows(_FEW * _MANY, by_turn=True)  # of a tile: how many of its holder's are lower, and how many of the others'
LOWEST = _rows(_VALUES, by_turn=True)  # which is 0 for a player with none of the colour
HIGHEST = _rows(_VALUES, by_turn=True)
OWNER = _rows(_MANY, by_turn=True)  # the turn of the player whose information state it is, and how many they hold
CANNOT_DUCK = _rows(by_turn=True)  # whose lowest tile is the highest
DISPUTES_LEFT = _rows(MAX_TILES + 1)

# Of the dispute.
WINNING = _rows(MAX_PLAYERS, by_turn=True)  # by the turn to play
TO_BEAT = _rows(_VALUES)
STAKE = _rows(_STAKES)
NAMING = _rows()
THREAT = _rows(_FEW * _FEW, by_turn=True)  # of a player who is yet to follow: the tiles under, and the tiles over
OFF_COLOUR = _rows(_VALUES, by_turn=True)  # of one who cannot: the lowest tile
GAP = _rows(_GAPS, by_turn=True)  # to the lowest total, in the last round
LEADING = _rows(MAX_TILES + 1)
AMONG_EQUALS = _rows()
OUTLOOK_ROWS = _rows(2, by_turn=True)  # these count as much as their dense features say

# Of other rules than the usual. They start at 0, so a model that never met a rule is not misled by it.
UNUSUAL = ROWS
KEEPS_COLOUR = _rows()
LEFT_LEADS = _rows()
NEVER_NAMES = _rows()
IS_LED = _rows()
COLOUR = _rows(MAX_COLOURS)
HOLDS_TILE = _rows(MAX_COLOURS * _VALUES, by_turn=True)
PLAYED_TILE = _rows(MAX_COLOURS * _VALUES)
PLAYED_VALUE = _rows(_VALUES, by_turn=True)
WINNING_COLOUR = _rows(MAX_COLOURS)
TAKEN = _rows(MAX_TILES + 1, by_turn=True)
WOULD_WIN = _rows(by_turn=True)
LEADING_SEAT = _rows(MAX_PLAYERS)
ROUND = _rows(_MANY)

# The dense features. Those before OUTLOOK are the standings. By turn: how far behind the lowest total, in standard
# deviations of the points that are still to fall; how near to a target; and for a house rule, the total and this
# round's points. UNIT is a round's spread in the same units. EQUALS_TO_COME grows with the play that is left, and is 0
# unless the opponents are equals.
BEHIND = 0
LAST_ROUND = 6
UNIT = 7
NEARNESS = 8
EQUALS_TO_COME = 14
ONE = 15
TOTAL = 16
ROUND_POINTS = 24
# The outlook is each turn's chance of taking the dispute, and then its points from it. The rest are no inputs: they say
# how turns, places and seats line up, and whether a house rule decides who wins.
OUTLOOK = 32
OUTLOOK_POINTS = 38
OWNERS_TURN = 44
LEADER = 45
HOUSE_WINNERS = 46
DENSE = 48
FAR_BEHIND = 12.0
TIE_BREAK = 0.75  # points: in the last round, the worth of winning every tie over losing every tie

# A training example keeps a list for each colour, and then the dispute's. The spare end of that holds two numbers.
DISPUTE_LIST = MAX_COLOURS * LIST
SPARSE = (MAX_COLOURS + 1) * LIST
COLOUR_COUNT, CURRENT_COLOUR = range(SPARSE - 2, SPARSE)


@inlined
def _add(lists: np.ndarray, last: int, row: int, applies: bool) -> int:
    """Append a row if it applies, and return the index of the list's last. Always writing saves a branch."""
    lists[last + 1] = row
    return last + int(applies)


@inlined
def seat_at(view: View, ahead: Lookahead, turn: int) -> int:
    return round_the_table(leader_of(ahead) + turn, view.players)


@inlined
def _turn_of(view: View, ahead: Lookahead, seat: int) -> int:
    return places_left(leader_of(ahead), seat, view.players)


@inlined
def _tiles_matter(view: View) -> bool:
    """Whether a house rule looks at a dispute's tiles."""
    return view.house_taker or view.house_points


@inlined
def _rounds_matter(view: View) -> bool:
    """Whether a house rule looks at whole rounds."""
    return view.house_round_scores or view.house_next_round or view.house_winners


@inlined
def current_colour(ahead: Lookahead) -> int:
    return NONE if ahead.naming else ahead.current_colour


@inlined
def is_led(view: View, ahead: Lookahead, colour: int) -> bool:
    """Whether this colour was led, under rules that may care."""
    return (view.only_led_colour_wins or view.house_taker) and colour == ahead.led_colour


@compiled
def list_colour(view: View, ahead: Lookahead, colour: int, lists: np.ndarray, start: int) -> None:
    """Write the list of one colour's features at `start`."""
    never_inline()
    surely, probably, perhaps = own_values(ahead, colour)
    own = surely | probably | perhaps
    own_count = ahead.held(ahead.seat, colour)
    everyones = own
    for seat in range(view.players):
        if seat != ahead.seat:
            everyones |= values_held(ahead, seat, colour)
    last = start
    highest_lowest = 0  # value * MAX_PLAYERS + turn, so that `max` finds its holder too
    for turn in range(view.players):
        seat = seat_at(view, ahead, turn)
        values = own if seat == ahead.seat else values_held(ahead, seat, colour)
        count = own_count if seat == ahead.seat else bit_count(values)
        lowest = lowest_bit(values) if values else 0
        highest_lowest = max(highest_lowest, lowest * MAX_PLAYERS + turn)
        last = _add(lists, last, LOWEST + turn * _VALUES + lowest, True)
        last = _add(lists, last, HIGHEST + turn * _VALUES + highest_bit(values), count > 1)
        sure_rows = HOLDS + (turn * _FEW + min(count, _FEW) - 1) * _VALUES
        others = everyones & ~values
        own_lower = 0
        while values:
            value = lowest_bit(values)
            values = without_lowest(values)
            unsure_rows = (PROBABLY if (probably >> value) & 1 else PERHAPS) + turn * _VALUES
            others_lower = bit_count(others & ((1 << value) - 1))
            rank = min(own_lower, _FEW - 1) * _MANY + min(others_lower, _MANY - 1)
            is_unsure = ((probably | perhaps) >> value) & 1
            last = _add(lists, last, (unsure_rows if is_unsure else sure_rows) + value, True)
            last = _add(lists, last, RANK + turn * _FEW * _MANY + rank, True)
            if _tiles_matter(view):
                last = _add(lists, last, HOLDS_TILE + (turn * MAX_COLOURS + colour) * _VALUES + value, True)
            own_lower += 1
    last = _add(lists, last, CANNOT_DUCK + highest_lowest % MAX_PLAYERS, everyones != 0)
    last = _add(lists, last, OWNER + _turn_of(view, ahead, ahead.seat) * _MANY + min(own_count, _MANY - 1), True)
    last = _add(lists, last, DISPUTES_LEFT + ahead.disputes_left, True)
    last = _add(lists, last, IS_LED, is_led(view, ahead, colour))
    last = _add(lists, last, COLOUR + colour, _tiles_matter(view))
    lists[start] = last - start


@inlined
def _add_threats(view: View, ahead: Lookahead, lists: np.ndarray, last: int) -> int:
    """Append the features of the players who are yet to play in this dispute."""
    harmless = values_below(ahead.highest + int(view.first_of_equals_wins))
    for turn in range(ahead.turn, view.players):
        seat = seat_at(view, ahead, turn)
        values = values_held(ahead, seat, ahead.current_colour)
        under = min(bit_count(values & harmless), _FEW - 1)
        over = min(bit_count(values & ~harmless), _FEW - 1)
        last = _add(lists, last, THREAT + turn * _FEW * _FEW + under * _FEW + over, True)
        last = _add(lists, last, OFF_COLOUR + turn * _VALUES + ahead.tiles(seat).lowest, values == 0)
    return last


@inlined
def _add_for_house_rules(view: View, ahead: Lookahead, lists: np.ndarray, last: int) -> int:
    """Append the features that only a house rule can care about."""
    if _tiles_matter(view):
        for turn in range(ahead.turn + int(ahead.naming)):
            colour, value = ahead.tile_at(turn)
            last = _add(lists, last, PLAYED_TILE + colour * _VALUES + value, True)
            last = _add(lists, last, PLAYED_VALUE + turn * _VALUES + value, True)
            last = _add(lists, last, WINNING_COLOUR + colour, seat_at(view, ahead, turn) == ahead.winning_seat)
    if _rounds_matter(view):
        for turn in range(view.players):
            seat = seat_at(view, ahead, turn)
            last = _add(lists, last, TAKEN + turn * (MAX_TILES + 1) + ahead.taken(seat), True)
            last = _add(lists, last, WOULD_WIN + turn, view.house_winners and ahead.share(seat) > 0)
        last = _add(lists, last, LEADING_SEAT + leader_of(ahead), True)
    return _add(lists, last, ROUND + min(ahead.round, _MANY - 1), True)


@inlined
def _stake_row(view: View, ahead: Lookahead) -> int:
    """Which of the _STAKES rows stands for the points at stake."""
    largest = view.players * view.top_value if view.scores_sum else 0
    stake = ahead.stake * _STAKES // largest if largest > _STAKES else ahead.stake
    if view.house_points:  # they run from -100 to 100, and the last few rows are for the negative ones
        stake = min(stake, _STAKES - _NEGATIVE_STAKES - 1) if stake >= 0 else _STAKES + max(stake, -_NEGATIVE_STAKES)
    return min(stake, _STAKES - 1)


@inlined
def list_dispute(view: View, ahead: Lookahead, dense: np.ndarray, lists: np.ndarray, start: int) -> None:
    """Write the list of the dispute's features at `start`. They are added to the current colour's.

    `dense` must have been filled in.
    """
    last = start
    if ahead.turn or ahead.naming:
        last = _add(lists, last, WINNING + _turn_of(view, ahead, ahead.winning_seat) * MAX_PLAYERS + ahead.turn, True)
        last = _add(lists, last, TO_BEAT + ahead.highest, True)
        last = _add(lists, last, STAKE + _stake_row(view, ahead), True)
        last = _add(lists, last, NAMING, True) if ahead.naming else _add_threats(view, ahead, lists, last)
    else:
        last = _add(lists, last, LEADING + ahead.disputes_left, True)
    if dense[LAST_ROUND]:
        for turn in range(view.players):
            quarter_spreads = np.float64(dense[BEHIND + turn]) * FAR_BEHIND / np.float64(dense[UNIT])
            last = _add(lists, last, GAP + turn * _GAPS + min(int(quarter_spreads + 0.5), _GAPS - 1), True)
    if _tiles_matter(view) or _rounds_matter(view):
        last = _add_for_house_rules(view, ahead, lists, last)
    last = _add(lists, last, KEEPS_COLOUR, not view.off_colour_changes)
    last = _add(lists, last, LEFT_LEADS, not view.winner_leads)
    last = _add(lists, last, NEVER_NAMES, not view.ten_names_colour)
    last = _add(lists, last, AMONG_EQUALS, dense[EQUALS_TO_COME] > 0)
    lists[start] = last - start


@inlined
def put_dense(view: View, ahead: Lookahead, among_equals: bool, spread: float, mean: float, dense: np.ndarray) -> None:
    """Fill in `dense`, which starts as zeros. `spread` and `mean` are roughly those of a player's points in a round."""
    totals = np.empty(MAX_PLAYERS)
    earlier = np.empty(MAX_PLAYERS)  # the points of the rounds before this one
    players = view.players
    highest = -(1 << 30)
    for turn in range(players):
        seat = seat_at(view, ahead, turn)
        score = ahead.score(seat)
        totals[turn] = score
        earlier[turn] = score - ahead.round_score(seat)
        highest = max(highest, score)
        if view.target:
            dense[NEARNESS + turn] = min(max(1 - (view.target - score) / (2 * mean), 0.0), 1.5)
        if _rounds_matter(view):
            dense[TOTAL + turn] = score / (4 * spread * view.rounds)
            dense[ROUND_POINTS + turn] = (score - earlier[turn]) / (4 * spread)
    to_come, unit = play_left(view, ahead, highest, mean)
    lowest = np.inf
    for turn in range(players):
        if to_come == 0:
            for other in range(players):
                # Of two who end level, the one who scored more in the earlier rounds wins the tie.
                loses_tie = earlier[other] > earlier[turn]
                totals[turn] += TIE_BREAK / (players - 1) if loses_tie else 0.0
        lowest = min(lowest, totals[turn])
    for turn in range(players):
        dense[BEHIND + turn] = min((totals[turn] - lowest) * (unit / (spread * FAR_BEHIND)), 1.0)
    dense[LAST_ROUND] = to_come == 0
    dense[UNIT] = unit / 4
    dense[ONE] = 1.0
    dense[EQUALS_TO_COME] = 2 * min(1 / unit, 3.0) if among_equals else 0.0
    dense[OWNERS_TURN] = _turn_of(view, ahead, ahead.seat)
    dense[LEADER] = leader_of(ahead)
    dense[HOUSE_WINNERS] = view.house_winners
    if ahead.turn or ahead.naming:
        add_outlook(ahead, dense[OUTLOOK:])
        for turn in range(players):
            dense[OUTLOOK_POINTS + turn] = np.float64(dense[OUTLOOK_POINTS + turn]) / spread
