"""How the current dispute will end for whoever is winning it, exactly, if the later players play at random.

They keep it only if every later tile is harmless. The points are then a sum of *terms*, each the expectation of a
product with one factor for each later tile, so that one walk back round the table gives a term:

- Term 0 is the chance itself.
- Under `points=lowest`, term t is the chance that the tiles are also all above t, and the points are the terms' sum.
- Under `highest`, it is the chance that they are also all at least t under the top value, which saves a point.
- Under `sum`, it is the mean value of the tile played t places later.

A walk works out eight terms at once, for every colour that could be current, and hardly branches.
"""

from typing import NamedTuple

import numpy as np

from impar_sim.engine.information.knowledge import rack_of, seat_at
from impar_sim.engine.information.sets import MEMBERS, VALUES, Tiles, colour_values, in_colour, values_below
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator import rulebook
from impar_sim.engine.simulator.layout import colour_rows, top_value, variant
from impar_sim.engine.simulator.rulebook import Contest
from impar_sim.engine.tiles import MAX_COLOURS, MAX_TILES, MAX_VALUE, NONE
from impar_sim.native.bits import bit_count
from impar_sim.native.bitsets import size
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.memory import Block, word
from impar_sim.native.symbols import lookup, row_lookup
from impar_sim.native.vectors import SimdVector, VectorType, element, sum_of_first, vectors, write

WIDTH = 8  # terms in a vector
_TERMS = VectorType(float, WIDTH)
_read, all_eight = vectors(float, WIDTH)

# By a set of values >> 1, and then by t: how many of them are above t, and how many are at most MAX_VALUE - t.
_ABOVE = np.fliplr(np.fliplr(MEMBERS).cumsum(axis=1))
_BELOW = np.fliplr(MEMBERS.cumsum(axis=1))
_counts_above = row_lookup("above", _ABOVE[:, :WIDTH], _TERMS)
_counts_below = row_lookup("below", _BELOW[:, :WIDTH], _TERMS)
_only_term = row_lookup("terms", np.eye(WIDTH), _TERMS)  # 1 for one term, and 0 for the others
# By a number of tiles: 1 / count, or 0 for none; and 1 for none, or else 0.
_one_in = lookup("shares", np.array([0.0] + [1 / count for count in range(1, MAX_TILES + 1)]))
_is_none = lookup("none", np.eye(MAX_TILES + 1)[0])  # a test would become a branch, and be mispredicted


class Forecast(NamedTuple):
    """Your chance of taking the current dispute, and the points that you can expect from it."""

    chance: float
    points: float


@inlined
def row_of(rows: np.ndarray, row: int) -> SimdVector:
    return _read(rows, row * WIDTH)


@inlined
def set_row(rows: np.ndarray, row: int, terms: SimdVector) -> None:
    write(rows, row * WIDTH, terms)


@inlined
def forecast(table: Block, lane: int, contest: Contest, colour: int) -> Forecast:
    """The forecast of the player to move, who is winning `contest`.

    `colour` is current for the next player, or NONE for whichever colour costs the mover least.
    """
    by_colour = np.empty((MAX_COLOURS, WIDTH))
    _walk(table, lane, contest, 0, by_colour)
    best = _ending(table, lane, contest, by_colour, max(colour, 0))
    if colour == NONE:
        for named in range(1, word(table, at.COLOURS)):
            other = _ending(table, lane, contest, by_colour, named)
            if other.points < best.points:
                best = other
    return best


@inlined
def _ending(table: Block, lane: int, contest: Contest, by_colour: np.ndarray, colour: int) -> Forecast:
    """The forecast if this colour is current, from the first terms that `_walk` has left in `by_colour`."""
    points = variant(table, at.POINTS)
    top = top_value(table)
    terms = row_of(by_colour, colour)
    if points == at.LOWEST_VALUE:
        count = contest.stake
    elif points == at.HIGHEST_VALUE:
        count = 1 + top - contest.stake
    elif points == at.SUM_OF_VALUES:
        count = word(table, at.PLAYERS) - word(table, at.TURN)
    else:
        count = 1
    chance = element(terms, 0)
    total = sum_of_first(terms, count)
    if (count > WIDTH) & (element(terms, WIDTH - 1) > 0):  # with `&` it is one branch, which is seldom taken
        total += _further_terms(table, lane, contest, colour, count - WIDTH)
    if points == at.LOWEST_VALUE:
        return Forecast(chance, total)
    later_terms = total - chance
    if points == at.HIGHEST_VALUE:
        return Forecast(chance, chance * top - later_terms)
    return Forecast(chance, chance * contest.stake + later_terms)


@compiled
def _further_terms(table: Block, lane: int, contest: Contest, colour: int, count: int) -> float:
    """The sum of `count` more terms, beyond those that fit one vector."""
    never_inline()
    by_colour = np.empty((MAX_COLOURS, WIDTH))
    _walk(table, lane, contest, WIDTH, by_colour)
    return sum_of_first(row_of(by_colour, colour), count)


@inlined
def _harmless(table: Block, contest: Contest, colour: int) -> int:
    """The values of a colour that would not take the dispute."""
    can_win = rulebook.strength(table, colour, 1, contest.led)
    return values_below(rulebook.value_to_win(table, contest.highest)) if can_win else VALUES


@inlined
def _factors(table: Block, values: int, turn: int, first: int) -> SimdVector:
    """For each term from `first` on, the sum of the factors of tiles with these values, played at this turn."""
    points = variant(table, at.POINTS)
    if points == at.HIGHEST_VALUE:
        raised = values << (MAX_VALUE - top_value(table) + first)  # as if the top value were MAX_VALUE
        return _counts_below((raised & VALUES) >> 1)
    if points == at.SUM_OF_VALUES:
        count = float(bit_count(values))
        total = Tiles(in_colour(values, 0), 1, MAX_VALUE).total
        return all_eight(count) + _only_term(turn - word(table, at.TURN)) * (total - count)
    return _counts_above(values >> (first + 1))


@inlined
def _walk(table: Block, lane: int, contest: Contest, first: int, by_colour: np.ndarray) -> None:
    """Fill `by_colour` with the terms from `first` on, for each colour that may be current for the next player.

    It walks from the last player back to that one. At each turn, `by_colour` has the terms of the players after it.
    """
    following = np.empty((MAX_COLOURS, WIDTH))  # the terms if this player follows each colour
    for colour in range(colour_rows()):
        set_row(by_colour, colour, all_eight(1.0))
    for turn in range(word(table, at.PLAYERS) - 1, word(table, at.TURN), -1):
        rack = rack_of(table, lane, seat_at(table, lane, turn))
        changes_colour = rulebook.colour_after(table, turn, 0, 1)  # whether a tile of another colour makes that current
        # In the rulebook's game a tile that names a colour is never harmless, so it needs no term.
        may_name = at.varied() and rulebook.may_name(table, turn)
        naming_value = 1 << top_value(table) if may_name else 0
        # These sums start from -0.0 because LLVM may skip adding that, and not 0.0. If the player cannot follow,
        # `keeping` is for their tiles that leave the current colour as it is, and `leaving` for all the others.
        after_naming = keeping = leaving = all_eight(-0.0)
        if naming_value:
            for colour in range(word(table, at.COLOURS)):
                after_naming = after_naming + row_of(by_colour, colour) * _one_in(word(table, at.COLOURS))
        for colour in range(colour_rows()):
            held = colour_values(rack, colour)
            after = row_of(by_colour, colour)
            harmless = held & _harmless(table, contest, colour)
            plain = _factors(table, harmless & ~naming_value, turn, first)
            named = all_eight(-0.0)
            if harmless & naming_value:
                named = _factors(table, naming_value, turn, first) * after_naming
            played = plain * after + named
            set_row(following, colour, played * _one_in(bit_count(held)))
            if changes_colour:
                leaving = leaving + played
            else:
                keeping = keeping + plain
                leaving = leaving + named
        for colour in range(colour_rows()):
            off_colour = leaving if changes_colour else leaving + keeping * row_of(by_colour, colour)
            cannot_follow = _one_in(size(rack)) * _is_none(bit_count(colour_values(rack, colour)))
            set_row(by_colour, colour, row_of(following, colour) + off_colour * cannot_follow)
