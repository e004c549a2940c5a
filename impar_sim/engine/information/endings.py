"""Listing the ways in which the later players may end a dispute, each with its chance.

An *ending*, whole or not, is one word. `|` adds a tile to it. From the lowest bit it has:

- its dispute's place in a memo, less the mover's tile;
- the current colour, and a bit that is set if the last tile is yet to name another;
- its *start*, the colour that was current after the mover's tile;
- the set of the later tiles' strengths, or of their values if a house rule says who takes the dispute.

The listing goes a turn at a time, with a *level* of endings for each turn. When a level is full, the later levels are
worked through before it is filled again, so little memory serves any number of endings.
"""

from typing import NamedTuple

import numpy as np

from impar_sim.engine.information.knowledge import rack_of, seat_at
from impar_sim.engine.information.odds import one_in
from impar_sim.engine.information.sets import colour_values, tile_with
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator import rulebook
from impar_sim.engine.simulator.layout import has_rule, top_value
from impar_sim.engine.simulator.memos import PLACE_BITS, place_of
from impar_sim.engine.tiles import MAX_COLOURS, MAX_TILES
from impar_sim.native.bits import bit_count, lowest_bit, without_lowest
from impar_sim.native.bitsets import any_in, first, without_first
from impar_sim.native.jit import inlined
from impar_sim.native.memory import Block, word

# Where each part of an ending starts.
_CURRENT = PLACE_BITS
_NAMES = _CURRENT + 3
_START = _NAMES + 1
_VALUES = _START + 3
_COLOUR_MASK = 0b111

_BLOCK = 4  # tiles are added so many at a time, since a loop of uneven length is mispredicted
_FULL = 256  # so many endings fill a level
_LEVEL = _FULL + MAX_COLOURS * MAX_TILES + _BLOCK  # the room for one, since an ending's sequels stay together


class Listing(NamedTuple):
    """The later players' tiles, and the levels. A level's endings are those at which its turn is to play."""

    tiles: np.ndarray  # each as what it adds to an ending
    first_legal: np.ndarray  # by turn and current colour, the index of the first tile that may be played
    legal_counts: np.ndarray  # and how many may be
    endings: np.ndarray
    chances: np.ndarray
    followed: np.ndarray  # by turn, the index of the first ending whose sequels are not yet listed
    stops: np.ndarray  # by turn, the index after the level's last ending


@inlined
def from_start(index: int) -> int:
    """The same index into a listing's array, in a form which shows LLVM that it does not count from the end."""
    return index & 0xFFFF


@inlined
def place_in(ending: int) -> int:
    return ending & ((1 << PLACE_BITS) - 1)


@inlined
def start_of(ending: int) -> int:
    return (ending >> _START) & _COLOUR_MASK


@inlined
def values_in(ending: int) -> int:
    return ending >> _VALUES


@inlined
def bound_under(strength: int) -> int:
    """The number that an ending is under if all its tiles are under this strength."""
    return 1 << (_VALUES + strength)


@inlined
def new_listing(table: Block, lane: int, led: int, place: int, starts: int) -> Listing:
    """A listing of the endings that follow the tiles of `place`, from each of a set of colours."""
    turns = MAX_PLAYERS + 1
    listing = Listing(
        np.empty(MAX_PLAYERS * MAX_TILES + _BLOCK, np.int64),
        np.empty(turns * MAX_COLOURS, np.int64),
        np.empty(turns * MAX_COLOURS, np.int64),
        np.empty(turns * _LEVEL, np.int64),
        np.empty(turns * _LEVEL),
        np.empty(turns, np.int64),
        np.empty(turns, np.int64),
    )
    next_turn = word(table, at.TURN) + 1
    count = 0
    for turn in range(next_turn, word(table, at.PLAYERS)):
        count = _add_rack(table, lane, led, turn, listing, count)
        listing.followed[turn + 1] = 0
        listing.stops[turn + 1] = 0
    stop = next_turn * _LEVEL
    listing.followed[next_turn] = stop
    while starts:
        listing.endings[stop] = place | (lowest_bit(starts) << _CURRENT) | (lowest_bit(starts) << _START)
        listing.chances[stop] = 1.0
        starts = without_lowest(starts)
        stop += 1
    listing.stops[next_turn] = stop
    return listing


@inlined
def _add_rack(table: Block, lane: int, led: int, turn: int, listing: Listing, count: int) -> int:
    """Add the tiles of the player at this turn to the `count` that are there, and return the new count."""
    rack = rack_of(table, lane, seat_at(table, lane, turn))
    naming_value = top_value(table) if rulebook.may_name(table, turn) else 0
    changes_colour = word(table, at.OFF_COLOUR_CHANGES)
    has_taker = has_rule(table, at.TAKER_RULE)
    rack_start = count
    rest = rack
    while any_in(rest):
        code = first(rest)
        rest = without_first(rest)
        colour, value = tile_with(code)
        strength = value if has_taker else rulebook.strength(table, colour, value, led)
        current = colour if changes_colour else 0
        names = int(value == naming_value)
        listing.tiles[count] = place_of(turn, code) | (current << _CURRENT) | (names << _NAMES) | bound_under(strength)
        count += 1
    start = rack_start
    for colour in range(at.colour_rows()):
        held = bit_count(colour_values(rack, colour))
        listing.first_legal[turn * MAX_COLOURS + colour] = start if held else rack_start
        listing.legal_counts[turn * MAX_COLOURS + colour] = held if held else count - rack_start
        start += held
    return count


@inlined
def next_endings(table: Block, listing: Listing, bound: int) -> tuple[int, int]:
    """List more whole endings, in order of their starts, and return their range of indexes. It is empty at the end.

    An ending that is not under `bound` may be left out.
    """
    players = word(table, at.PLAYERS)
    turn = players
    while turn > word(table, at.TURN):
        start = int(listing.followed[turn])
        stop = int(listing.stops[turn])
        if start == stop:
            turn -= 1
        elif turn < players:
            _fill_next_level(table, listing, turn, bound)
            turn += 1
        else:
            listing.followed[turn] = stop
            return start, stop
    return 0, 0


@inlined
def _fill_next_level(table: Block, listing: Listing, turn: int, bound: int) -> None:
    """Follow this turn's endings with its player's tiles, until none is left or the next level is full."""
    colours = word(table, at.COLOURS)
    stale = _COLOUR_MASK << _CURRENT if word(table, at.OFF_COLOUR_CHANGES) else 0  # what the next tile replaces
    index = int(listing.followed[turn])
    last = int(listing.stops[turn])
    start = (turn + 1) * _LEVEL
    stop = start
    while index < last and stop < start + _FULL:
        ending = int(listing.endings[index])
        chance = float(listing.chances[index])
        index += 1
        is_wanted = int(ending < bound)  # as a number, since a test would be mispredicted
        if (ending >> _NAMES) & is_wanted:
            unnamed = ending & ~((1 << _NAMES) | (_COLOUR_MASK << _CURRENT))
            for named in range(colours):
                stop += _add_sequels(listing, turn, unnamed | (named << _CURRENT), stale, chance / colours, stop)
        else:
            stop += _add_sequels(listing, turn, ending, stale, chance, stop) * is_wanted
    listing.followed[turn] = index
    listing.followed[turn + 1] = start
    listing.stops[turn + 1] = stop


@inlined
def _add_sequels(listing: Listing, turn: int, ending: int, stale: int, chance: float, index: int) -> int:
    """From this index on, write the ending with each tile that may be played next. Return how many there are."""
    choice = from_start(turn * MAX_COLOURS + ((ending >> _CURRENT) & _COLOUR_MASK))
    first_tile = int(listing.first_legal[choice])
    count = int(listing.legal_counts[choice])
    each = chance * one_in(count)
    done = 0
    while True:
        source = from_start(first_tile + done)
        target = from_start(index + done)
        for step in range(_BLOCK):
            listing.endings[target + step] = (ending & ~stale) | int(listing.tiles[source + step])
            listing.chances[target + step] = each
        done += _BLOCK
        if done >= count:
            return count
