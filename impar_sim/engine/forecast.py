"""How the current dispute will end for whoever is winning it, exactly, if the later players play at random.

They keep it only if every later tile is harmless. The points are then a sum of *terms*, each the expectation of a
product with one factor for each later tile, so that one walk round the table gives a term:

- Term 0 is the chance itself.
- Under `points=lowest`, term t is the chance that the tiles are also all above t, and the points are the terms' sum.
- Under `highest`, it is the chance that they are also all at least t under the top value, which saves a point.
- Under `sum`, it is the mean value of the tile played t places later.

A walk works out four terms at once, in one vector.
"""

from typing import NamedTuple

import numpy as np

from impar_sim.engine import layout as at
from impar_sim.engine import rulebook
from impar_sim.engine.knowledge import rack_of, seat_at
from impar_sim.engine.layout import colour_rows, top_value, variant
from impar_sim.engine.sets import VALUES, Tiles, in_colour, values_below, values_of
from impar_sim.engine.tiles import MAX_COLOURS, MAX_TILES, MAX_VALUE
from impar_sim.native.bits import bit_count
from impar_sim.native.bitsets import size
from impar_sim.native.jit import compiled, inlined
from impar_sim.native.memory import Block, word
from impar_sim.native.quads import Quad, quad, quad_at, quad_lookup, set_quad, sum_of_first
from impar_sim.native.symbols import lookup

_MEMBERS = np.arange(1 << MAX_VALUE)[:, None] >> np.arange(MAX_VALUE) & 1
# For a set of values >> 1: how many are above 0, above 1, above 2 and above 3.
_counts_above = quad_lookup("counts", _MEMBERS[:, ::-1].cumsum(axis=1)[:, :-5:-1].astype(float))
_one_in = lookup("shares", np.array([0.0] + [1 / count for count in range(1, MAX_TILES + 1)]))


class Forecast(NamedTuple):
    """Your chance of taking the current dispute, and the points that you can expect from it."""

    chance: float
    points: float


class Contest(NamedTuple):
    """The dispute once the player to move is winning it."""

    led: int
    highest: int
    stake: int


@compiled
def forecast(table: Block, lane: int, contest: Contest, colour: int) -> Forecast:
    """`colour` is the current one for the next player."""
    points, top = variant(table, at.POINTS), top_value(table)
    if points == at.LOWEST_VALUE:
        terms = contest.stake
    elif points == at.HIGHEST_VALUE:
        terms = 1 + top - contest.stake
    else:
        terms = word(table, at.PLAYERS) - word(table, at.TURN) if points == at.SUM_OF_VALUES else 1
    chance = total = 0.0
    for first in range(0, terms, 4):
        four = _walk(table, lane, contest, colour, first)
        chance = sum_of_first(four, 1) if first == 0 else chance
        total += sum_of_first(four, terms - first)
        if points == at.LOWEST_VALUE and sum_of_first(four * quad(0.0, 0.0, 0.0, 1.0), 4) == 0.0:
            break
    if points == at.HIGHEST_VALUE:
        return Forecast(chance, chance * top - (total - chance))
    return Forecast(chance, total if points == at.LOWEST_VALUE else chance * contest.stake + (total - chance))


@inlined
def _harmless(table: Block, contest: Contest, colour: int) -> int:
    """The values of a colour that would not take the dispute."""
    can_win = rulebook.strength(table, colour, 1, contest.led)
    return values_below(rulebook.value_to_win(table, contest.highest)) if can_win else VALUES


@inlined
def _naming(table: Block, turn: int) -> int:
    """The values that name a colour. In the rulebook's game those are never harmless."""
    return 1 << top_value(table) if at.varied() and rulebook.may_name(table, turn) else 0


@inlined
def _factors(table: Block, values: int, turn: int, first: int) -> Quad:
    """For four terms, the sum of the factors of tiles with these values."""
    if variant(table, at.POINTS) == at.LOWEST_VALUE:
        return _counts_above(values >> first + 1)
    return quad(
        _factor(table, values, turn, first),
        _factor(table, values, turn, first + 1),
        _factor(table, values, turn, first + 2),
        _factor(table, values, turn, first + 3),
    )


@compiled
def _factor(table: Block, values: int, turn: int, term: int) -> float:
    if variant(table, at.POINTS) == at.HIGHEST_VALUE:
        return float(bit_count(values & values_below(top_value(table) + 1 - term)))
    return float(
        Tiles(in_colour(values, 0), 1, MAX_VALUE).total if term == turn - word(table, at.TURN) else bit_count(values)
    )


@inlined
def _walk(table: Block, lane: int, contest: Contest, colour: int, first: int) -> Quad:
    """While the players follow colour, a term is a plain product."""
    terms, harmless = quad(1.0, 1.0, 1.0, 1.0), _harmless(table, contest, colour)
    for turn in range(word(table, at.TURN) + 1, word(table, at.PLAYERS)):
        held = values_of(rack_of(table, lane, seat_at(table, lane, turn)), colour)
        if not held or held & harmless & _naming(table, turn):
            return terms * _walk_on(table, lane, contest, colour, first, turn)
        terms = terms * (_factors(table, held & harmless, turn, first) * _one_in(bit_count(held)))
    return terms


@inlined
def _walk_on(table: Block, lane: int, contest: Contest, start: int, first: int, first_turn: int) -> Quad:
    """From a player who may change the current colour, the terms are split by what that colour is."""
    nothing, by_colour = quad(0.0, 0.0, 0.0, 0.0), np.zeros((MAX_COLOURS, 4))
    for colour in range(colour_rows()):
        set_quad(by_colour, colour, quad(1.0, 1.0, 1.0, 1.0) * (1.0 if colour == start else 0.0))
    for turn in range(first_turn, word(table, at.PLAYERS)):
        rack, names = rack_of(table, lane, seat_at(table, lane, turn)), _naming(table, turn)
        changes = rulebook.colour_after(table, turn, 0, 1) == 1
        any_tile = off_colour = named = nothing
        for colour in range(colour_rows()):
            held = values_of(rack, colour)
            off_colour = off_colour + quad_at(by_colour, colour) * (0.0 if held else _one_in(size(rack)))
            if not changes:
                any_tile = any_tile + _factors(table, held & _harmless(table, contest, colour) & ~names, turn, first)
        for colour in range(colour_rows()):
            held, before = values_of(rack, colour), quad_at(by_colour, colour)
            harmless, following = held & _harmless(table, contest, colour), before * _one_in(bit_count(held))
            plain = _factors(table, harmless & ~names, turn, first)
            if changes:
                set_quad(by_colour, colour, plain * (following + off_colour))
            else:
                set_quad(by_colour, colour, plain * following if held else any_tile * before * _one_in(size(rack)))
            if harmless & names:
                named = named + _factors(table, harmless & names, turn, first) * (following + off_colour)
        for colour in range(word(table, at.COLOURS) if names else 0):
            set_quad(by_colour, colour, quad_at(by_colour, colour) + named * _one_in(word(table, at.COLOURS)))
    terms = nothing
    for colour in range(colour_rows()):
        terms = terms + quad_at(by_colour, colour)
    return terms
