"""Forecasts under a house rule for `taker` or `points`, of which nothing can be assumed: every ending is tried.

The endings depend only on their *start*, the colour that is current after the mover's tile. So they are listed once for
a decision, and each tile is judged by those of the starts that it may lead to.

A colour that the next player lacks has no endings of its own, if an off-colour tile changes the colour. That player may
then play any tile, so the forecast is a mean of those for the colours that they hold.
"""

from typing import NamedTuple

import numpy as np

from impar_sim.engine.information.endings import (
    Listing,
    bound_under,
    from_start,
    new_listing,
    next_endings,
    start_of,
)
from impar_sim.engine.information.judging_endings import judged, mover_with
from impar_sim.engine.information.kept_forecasts import Forecast, best_naming, keep, kept, naming_slot
from impar_sim.engine.information.knowledge import rack_of, seat_at
from impar_sim.engine.information.sets import (
    VALUES,
    colour_values,
    in_colour,
    in_every_colour,
    tile_with,
    values_present,
)
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator import memos, rulebook, tile_runs
from impar_sim.engine.simulator.layout import colour_rows, has_rule
from impar_sim.engine.tiles import MAX_COLOURS, MAX_VALUE
from impar_sim.native.bits import bit_count, highest_bit, lowest_bit
from impar_sim.native.bitsets import Bits, any_in, first, part, placed, size, without_first
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.memory import Block, byte, word

_CERTAIN = 1 - 1e-11  # a chance above this is 1 but for rounding, since every ending is likelier than 1e-11


class _Wanted(NamedTuple):
    """The tiles whose forecasts are wanted, sorted by the endings that each needs.

    Attributes:
        naming: the top tiles that name a colour. Each has a forecast for every start.
        lacking: the tiles that leave a lacked colour current. Each has the mean of the forecasts for every start.
        plain: the other tiles. Each needs the endings of one start.
        lacked: the set of the colours that have no endings of their own, since the next player lacks them.
        next_rack: the next player's tiles.
    """

    naming: Bits
    lacking: Bits
    plain: Bits
    lacked: int
    next_rack: Bits


@compiled
def work_out(table: Block, lane: int, wanted: Bits, led: int) -> None:
    """Keep the forecasts of some tiles. The table must have a forecast of no chance for each."""
    never_inline()
    tiles = _sorted_out(table, lane, wanted)
    rest = tiles.naming
    while any_in(rest):
        for named in range(colour_rows()):
            keep(table, naming_slot(table, tile_with(first(rest)).colour, named), Forecast(0.0, 0.0))
        rest = without_first(rest)
    # By the rulebook a tile that is beaten stays so, and nothing need follow one that beats all of the mover's.
    too_strong = rulebook.value_to_win(table, highest_bit(values_present(wanted)))
    bound = bound_under(MAX_VALUE + 1 if has_rule(table, at.TAKER_RULE) else too_strong)
    listing = new_listing(table, lane, led, _earlier_place(table, lane), _starts(table, lane, tiles))
    stops = np.empty(MAX_COLOURS, np.int64)  # by start, the index after its last ending
    while True:
        index, stop = next_endings(table, listing, bound)
        if index == stop:
            break
        for each in range(from_start(index), stop):
            stops[start_of(int(listing.endings[each]))] = each + 1
        while index < stop:
            start = start_of(int(listing.endings[index]))
            _add_start(table, lane, tiles, listing, start, index, int(stops[start]))
            index = int(stops[start])
    _finish_namings(table, tiles)


@inlined
def _sorted_out(table: Block, lane: int, wanted: Bits) -> _Wanted:
    turn = word(table, at.TURN)
    next_rack = rack_of(table, lane, seat_at(table, lane, turn + 1))
    lacked = 0
    if word(table, at.OFF_COLOUR_CHANGES) and turn + 1 < word(table, at.PLAYERS):
        for colour in range(colour_rows()):
            lacked |= int((colour_values(next_rack, colour) == 0) & at.is_in_play(table, colour)) << colour
    naming = wanted & in_every_colour(rulebook.naming_values(table, turn))
    lacking = wanted & ~naming & _leading_to(table, lane, lacked)
    return _Wanted(naming, lacking, wanted & ~naming & ~lacking, lacked, next_rack)


@inlined
def _leading_to(table: Block, lane: int, colours: int) -> Bits:
    """The tiles that leave one of these colours current, if they name none."""
    if word(table, at.TURN) and not word(table, at.OFF_COLOUR_CHANGES):
        return in_every_colour(VALUES * ((colours >> byte(table, at.CURRENT + lane)) & 1))
    tiles = placed(0, 0)
    for colour in range(colour_rows()):
        tiles |= in_colour(VALUES * ((colours >> colour) & 1), colour)
    return tiles


@inlined
def _starts(table: Block, lane: int, tiles: _Wanted) -> int:
    """The set of the starts whose endings some tile needs."""
    if any_in(tiles.naming | tiles.lacking):
        return ((1 << word(table, at.COLOURS)) - 1) & ~tiles.lacked
    starts = 0
    for colour in range(colour_rows()):
        starts |= int(any_in(tiles.plain & _leading_to(table, lane, 1 << colour))) << colour
    return starts


@inlined
def _earlier_place(table: Block, lane: int) -> int:
    """What the tiles before the mover's add to the dispute's place in a memo."""
    run = tile_runs.run_of(table, lane)
    place = 0
    for turn in range(word(table, at.TURN)):
        place |= memos.place_of(turn, tile_runs.code_at(run, turn))
    return place


@inlined
def _add_start(table: Block, lane: int, tiles: _Wanted, listing: Listing, start: int, index: int, stop: int) -> None:
    """Add a range of endings, all with this start, to the forecast of each tile that needs them."""
    share = bit_count(colour_values(tiles.next_rack, start)) / max(size(tiles.next_rack), 1)
    rest = tiles.naming | tiles.lacking | (tiles.plain & _leading_to(table, lane, 1 << start))
    while any_in(rest):
        code = first(rest)
        rest = without_first(rest)
        colour = tile_with(code).colour
        found = judged(table, mover_with(table, lane, code), listing, index, stop)
        if part(tiles.naming, code) & 1:
            _add(table, naming_slot(table, colour, start), found, 1.0)
            if tiles.lacked:
                _add(table, naming_slot(table, colour, lowest_bit(tiles.lacked)), found, share)
        else:
            _add(table, code, found, share if part(tiles.lacking, code) & 1 else 1.0)


@inlined
def _add(table: Block, slot: int, found: Forecast, share: float) -> None:
    chance, points = kept(table, slot)
    chance += share * found.chance
    keep(table, slot, Forecast(1.0 if chance > _CERTAIN else chance, points + share * found.points))


@inlined
def _finish_namings(table: Block, tiles: _Wanted) -> None:
    """Give all the lacked colours the forecast that the first of them has, and each top tile its best."""
    rest = tiles.naming
    while any_in(rest):
        colour = tile_with(first(rest)).colour
        for named in range(colour_rows()):
            source = lowest_bit(tiles.lacked) if (tiles.lacked >> named) & 1 else named
            keep(table, naming_slot(table, colour, named), kept(table, naming_slot(table, colour, source)))
        keep(table, first(rest), best_naming(table, colour))
        rest = without_first(rest)
