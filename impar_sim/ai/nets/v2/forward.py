"""The network's layers and its forward pass. Model files pin the layout of its weights.

The first layer is shared by the colours, and the dispute is added to the current one's. The second takes that, the sum
of the other colours, and the standings. It is linear in each of those, so what they add to it is cached. A seat's
chance follows mostly from its expected total, as sharply as the network says, and an output for each seat corrects it.
"""

import itertools
from typing import NamedTuple

import numpy as np

from impar_sim.ai.chances import scale_and_shift, softmax
from impar_sim.ai.nets.v2 import features
from impar_sim.ai.nets.v2.features import DENSE, LIST, Listed
from impar_sim.ai.network import CALIBRATION, HEADER, MEAN, OUTPUTS, PLAYERS, POINTS, SPREAD, Context, Features
from impar_sim.engine.information.lookahead import Lookahead
from impar_sim.engine.information.outlook import leader_of, opponents_key, standings_key
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.simulator.rulebook import places_left, round_the_table
from impar_sim.engine.tiles import MAX_COLOURS, NONE
from impar_sim.native.bits import first_bits, lowest_bit, without_lowest
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.vectors import SimdVector, positive_bits, rectified, vectors, write

FIRST_WIDTH = 128
SECOND_WIDTH = 64
THIRD_WIDTH = 32
read_first, first_filled = vectors(np.float32, FIRST_WIDTH)
read_second, second_filled = vectors(np.float32, SECOND_WIDTH)
read_third, _ = vectors(np.float32, THIRD_WIDTH)
read_outputs, outputs_filled = vectors(np.float32, OUTPUTS)
read_dense, _ = vectors(np.float32, DENSE)
SPAN = 64  # units are searched for those that are not 0, so many at a time
_read_span, _span_filled = vectors(np.float32, SPAN)
_read_standings, _standings_filled = vectors(np.float32, features.OUTLOOK)

# Where each layer's weights start. The last row of the third and fourth is their bias. PARTNERSHIPS says by seat how
# much each other seat's total counts against its chance, under a house rule for the winners, as a partner's does.
_LAYERS = (
    HEADER,
    features.ROWS * FIRST_WIDTH,
    (2 * FIRST_WIDTH + features.OUTLOOK) * SECOND_WIDTH,
    (SECOND_WIDTH + 1) * THIRD_WIDTH,
    (THIRD_WIDTH + 1) * OUTPUTS,
    MAX_PLAYERS * MAX_PLAYERS,
    1,
)
FIRST, SECOND, THIRD, FOURTH, PARTNERSHIPS, OUTLOOK_WEIGHT, WEIGHTS = itertools.accumulate(_LAYERS)

# Where a pass leaves each layer's `units`, after the outputs. The second layer's rows are in the order of its inputs.
_UNITS = (OUTPUTS, FIRST_WIDTH, FIRST_WIDTH, DENSE, SECOND_WIDTH, THIRD_WIDTH, OUTPUTS)
OTHERS, CURRENT, STANDINGS, SECOND_UNITS, THIRD_UNITS, RAW, UNITS = itertools.accumulate(_UNITS)

# After the units come three caches: what colours that are not current add to the second layer, what the standings add
# to it, and what the opponents' tiles of each colour add to the first. In training, that memory holds each unit's error
# and then each colour's units.
_SLOTS_A_COLOUR = 7  # with more, a short search would outgrow its first arena, and be run twice
_NOT_NEGATIVE = (1 << 62) - 1  # a remainder is quicker if LLVM can see that
_COLOUR_SLOTS = MAX_COLOURS * _SLOTS_A_COLOUR
_CACHES = (UNITS, _COLOUR_SLOTS * SECOND_WIDTH, SECOND_WIDTH, MAX_COLOURS * FIRST_WIDTH)
_FROM_COLOURS, _FROM_STANDINGS, _FROM_OPPONENTS, _END_OF_CACHES = itertools.accumulate(_CACHES)
_STANDINGS_KEY, _OPPONENTS_KEYS, KEYS = itertools.accumulate((_COLOUR_SLOTS, 3, MAX_COLOURS))
BY_COLOUR = 2 * UNITS
FLOATS = max(_END_OF_CACHES, BY_COLOUR + MAX_COLOURS * FIRST_WIDTH)

# The raw outputs are by turn a correction to the logit, then the sharpness, and from POINTS on the points to come.
SHARPNESS = MAX_PLAYERS
USUAL_SHARPNESS = 1.5
CORRECTION = 0.5


class Summed(NamedTuple):
    """The sum of some of the first layer's rows."""

    weights: np.ndarray
    sums: SimdVector

    def plus(self, row: int) -> "Summed":
        return Summed(self.weights, self.sums + read_first(self.weights, FIRST + row * FIRST_WIDTH))


@inlined
def plus_rows(sums: SimdVector, weights: np.ndarray, lists: np.ndarray, start: int) -> SimdVector:
    """`sums`, plus the first layer's rows that the list at `start` names."""
    for index in range(int(lists[start])):
        sums = sums + read_first(weights, FIRST + int(lists[start + 1 + index]) * FIRST_WIDTH)
    return sums


@inlined
def outlook_sums(weights: np.ndarray, units: np.ndarray) -> SimdVector:
    """What the outlook adds to the first layer: each of its rows, times its dense feature.

    It goes a span at a time, through the current colour's units, since a whole row would fill all of AVX2's registers.
    """
    for start in range(0, FIRST_WIDTH, SPAN):
        sums = _span_filled(0.0)
        active = outlook_in_use(units)
        while active:
            index = lowest_bit(active)
            active = without_lowest(active)
            row = _read_span(weights, FIRST + (features.OUTLOOK_ROWS + index) * FIRST_WIDTH + start)
            sums = sums + row * units[STANDINGS + features.OUTLOOK + index]
        write(units, CURRENT + start, sums)
    return read_first(units, CURRENT)


@inlined
def outlook_in_use(units: np.ndarray) -> int:
    """The outlook's numbers that are not 0, as bits."""
    outlook = read_outputs(units, STANDINGS + features.OUTLOOK)
    return positive_bits(outlook * outlook) & first_bits(2 * MAX_PLAYERS)


@inlined
def active_from(units: np.ndarray, start: int) -> int:
    """The units that are not 0, as bits, among a span of them from `start`."""
    if start == STANDINGS:  # they are fewer than a span, and may be negative
        standings = _read_standings(units, start)
        return positive_bits(standings * standings)
    return positive_bits(_read_span(units, start))


@inlined
def plus_inputs(sums: SimdVector, weights: np.ndarray, units: np.ndarray, first: int, stop: int) -> SimdVector:
    """`sums`, plus what the units from `first` up to `stop` give the second layer."""
    for start in range(first, stop, SPAN):
        active = active_from(units, start)
        while active:
            unit = start + lowest_bit(active)
            active = without_lowest(active)
            sums = sums + read_second(weights, SECOND + (unit - OTHERS) * SECOND_WIDTH) * units[unit]
    return sums


@inlined
def finish(weights: np.ndarray, units: np.ndarray, from_others: SimdVector) -> None:
    """Finish the forward pass, given what all but the current colour adds to the second layer.

    The outputs go in `units`.
    """
    second = plus_inputs(from_others, weights, units, CURRENT, STANDINGS)
    write(units, SECOND_UNITS, rectified(second))
    third = read_third(weights, THIRD + SECOND_WIDTH * THIRD_WIDTH)
    for start in range(0, SECOND_WIDTH, SPAN):
        active = active_from(units, SECOND_UNITS + start)
        while active:
            unit = start + lowest_bit(active)
            active = without_lowest(active)
            third = third + read_third(weights, THIRD + unit * THIRD_WIDTH) * units[SECOND_UNITS + unit]
    write(units, THIRD_UNITS, rectified(third))
    # With two sums, each addition need not wait for the one before.
    from_even = read_outputs(weights, FOURTH + THIRD_WIDTH * OUTPUTS)
    from_odd = outputs_filled(0.0)
    for unit in range(0, THIRD_WIDTH, 2):
        from_even = from_even + read_outputs(weights, FOURTH + unit * OUTPUTS) * units[THIRD_UNITS + unit]
        from_odd = from_odd + read_outputs(weights, FOURTH + (unit + 1) * OUTPUTS) * units[THIRD_UNITS + unit + 1]
    write(units, RAW, from_even + from_odd)
    for turn in range(int(weights[PLAYERS])):
        foreseen = np.float64(weights[OUTLOOK_WEIGHT]) * np.float64(units[STANDINGS + features.OUTLOOK_POINTS + turn])
        units[RAW + POINTS + turn] = np.float64(units[RAW + POINTS + turn]) + foreseen
    put_outputs(weights, units)


@inlined
def place_at(units: np.ndarray, turn: int, players: int) -> int:
    return places_left(int(units[STANDINGS + features.OWNERS_TURN]), turn, players)


@inlined
def partnership_at(units: np.ndarray, turn: int, other: int, players: int) -> int:
    """Where the weight is that says how much the other turn's total counts against this one's chance."""
    leader = int(units[STANDINGS + features.LEADER])
    return (
        PARTNERSHIPS + MAX_PLAYERS * round_the_table(leader + turn, players) + round_the_table(leader + other, players)
    )


@inlined
def own_deficit(units: np.ndarray, turn: int) -> float:
    """How far behind a player can expect to end the round."""
    behind = np.float64(units[STANDINGS + features.BEHIND + turn]) * features.FAR_BEHIND
    return behind + np.float64(units[RAW + POINTS + turn]) * 4 * np.float64(units[STANDINGS + features.UNIT])


@inlined
def deficit(weights: np.ndarray, units: np.ndarray, turn: int) -> float:
    """A player's own deficit, plus a share of each partner's under a house rule for the winners."""
    total = own_deficit(units, turn)
    players = int(weights[PLAYERS])
    if units[STANDINGS + features.HOUSE_WINNERS]:
        for other in range(players):
            total += np.float64(weights[partnership_at(units, turn, other, players)]) * own_deficit(units, other)
    return total


@inlined
def put_outputs(weights: np.ndarray, units: np.ndarray) -> None:
    """Turn the raw outputs, which go by turn, into the chances and the points, which go by place."""
    players = int(weights[PLAYERS])
    scale = 1.0
    shift = 0.0
    if units[STANDINGS + features.EQUALS_TO_COME] > 0:
        last_round = np.float64(units[STANDINGS + features.LAST_ROUND])
        unit = np.float64(units[STANDINGS + features.UNIT])
        scale, shift = scale_and_shift(weights[CALIBRATION:], last_round, unit)
    sharpness = USUAL_SHARPNESS + np.float64(units[RAW + SHARPNESS])
    for turn in range(players):
        place = place_at(units, turn, players)
        logit = CORRECTION * np.float64(units[RAW + turn]) - sharpness * deficit(weights, units, turn)
        units[place] = scale * logit - (shift if place == 0 else 0.0)
        units[POINTS + place] = units[RAW + POINTS + turn]
    softmax(units, players)


@inlined
def _key_of(context: Context, ahead: Lookahead, colour: int, tiles_key: int) -> int:
    """A key for some of a colour's rows: that of the tiles which they depend on, with all else that they do."""
    is_led = int(features.is_led(context.game, ahead, colour))
    return (tiles_key << 8) | (is_led << 7) | (leader_of(ahead) << 4) | ahead.disputes_left


@compiled
def _put_opponents(context: Context, ahead: Lookahead, colour: int, place: int) -> None:
    """Work out what the opponents' tiles of a colour add to the first layer, and put that at a place in the floats."""
    never_inline()
    first = features.with_opponents_part(context.game, ahead, colour, Summed(context.weights, first_filled(0.0)))
    write(context.floats, place, first.sums)


@inlined
def _opponents_place(context: Context, ahead: Lookahead, colour: int) -> int:
    """Where in the floats to find what the opponents' tiles of a colour add to the first layer.

    It is worked out unless it is cached. It is the same whichever tile the owner's move turns up.
    """
    key = _key_of(context, ahead, colour, opponents_key(ahead, colour))
    place = _FROM_OPPONENTS + colour * FIRST_WIDTH
    if context.keys[_OPPONENTS_KEYS + colour] != key:
        context.keys[_OPPONENTS_KEYS + colour] = key
        _put_opponents(context, ahead, colour, place)
    return place


@compiled
def _put_colour(context: Context, ahead: Lookahead, colour: int, place: int) -> None:
    """Work out what a colour that is not current adds to the second layer, and put that at a place in the floats."""
    never_inline()
    units = context.floats
    from_opponents = read_first(units, _opponents_place(context, ahead, colour))
    first = features.with_owners_part(context.game, ahead, colour, Summed(context.weights, from_opponents))
    write(units, OTHERS, rectified(first.sums))
    write(units, place, plus_inputs(second_filled(0.0), context.weights, units, OTHERS, CURRENT))


@inlined
def _from_colour(context: Context, ahead: Lookahead, colour: int) -> SimdVector:
    """What a colour that is not current adds to the second layer. It is worked out unless it is cached."""
    key = _key_of(context, ahead, colour, ahead.colour_key(colour))
    slot = colour * _SLOTS_A_COLOUR + (key & _NOT_NEGATIVE) % _SLOTS_A_COLOUR
    place = _FROM_COLOURS + slot * SECOND_WIDTH
    if context.keys[slot] != key:
        context.keys[slot] = key
        _put_colour(context, ahead, colour, place)
    return read_second(context.floats, place)


@inlined
def _from_standings(context: Context, ahead: Lookahead) -> SimdVector:
    """Put the standings among the units, and return what they add to the second layer.

    Both are kept from the last position, unless a dispute has ended differently.
    """
    weights = context.weights
    units = context.floats
    keys = context.keys[_STANDINGS_KEY:]
    key = standings_key(ahead)
    if (keys[0], keys[1], keys[2]) != key:
        keys[0], keys[1], keys[2] = key
        write(units, STANDINGS, _standings_filled(0.0))
        spread = np.float64(weights[SPREAD])
        mean = np.float64(weights[MEAN])
        features.put_standings(context.game, ahead, context.among_equals, spread, mean, units[STANDINGS:])
        write(units, _FROM_STANDINGS, plus_inputs(second_filled(0.0), weights, units, STANDINGS, SECOND_UNITS))
    return read_second(units, _FROM_STANDINGS)


@inlined
def _from_other_colours(context: Context, ahead: Lookahead, current: int) -> SimdVector:
    """What the colours that are not current add to the second layer."""
    sums = second_filled(0.0)
    others = first_bits(context.game.colours)
    if current != NONE:
        others -= 1 << current
    while others:
        sums = sums + _from_colour(context, ahead, lowest_bit(others))
        others = without_lowest(others)
    return sums


@inlined
def evaluate(context: Context, ahead: Lookahead) -> None:
    view = context.game
    weights = context.weights
    units = context.floats
    from_standings = _from_standings(context, ahead)
    write(units, STANDINGS + features.OUTLOOK, outputs_filled(0.0))
    features.put_outlook(view, ahead, np.float64(weights[SPREAD]), units[STANDINGS:])
    current = features.current_colour(ahead)
    # This may be a call, so it comes before the first layer's sums fill the registers.
    opponents_place = _opponents_place(context, ahead, current) if current != NONE else 0
    first = features.with_dispute(view, ahead, units[STANDINGS:], Summed(weights, outlook_sums(weights, units)))
    if current != NONE:
        first = Summed(weights, first.sums + read_first(units, opponents_place))
        first = features.with_owners_part(view, ahead, current, first)
    write(units, CURRENT, rectified(first.sums))
    finish(weights, units, from_standings + _from_other_colours(context, ahead, current))


@compiled
def encode(context: Context, ahead: Lookahead, found: Features) -> None:
    """Keep the features of the position that has just been evaluated, for training."""
    never_inline()
    view = context.game
    lists = found.sparse
    for colour in range(view.colours):
        features.with_colour(view, ahead, colour, Listed(lists, colour * LIST, 0)).close()
    write(found.dense, 0, read_dense(context.floats, STANDINGS))
    features.with_dispute(view, ahead, found.dense, Listed(lists, features.DISPUTE_LIST, 0)).close()
    lists[features.COLOUR_COUNT] = view.colours
    lists[features.CURRENT_COLOUR] = features.current_colour(ahead)
