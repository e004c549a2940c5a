"""The network's layers and its forward pass. Model files pin the layout of its weights.

One layer of 128 units is shared by the colours. Their sum and the current colour's own go on, with the standings, to 64
units, then 32, then 16 raw outputs. A seat's chance follows mostly from its expected total, as sharply as the network
says. That needs few games to learn, and an output for each seat corrects it.
"""

import itertools

import numpy as np

from impar_sim.ai.chances import scale_and_shift, softmax
from impar_sim.ai.nets.v1 import features
from impar_sim.ai.nets.v1.features import DENSE, LIST
from impar_sim.ai.network import CALIBRATION, HEADER, MEAN, OUTPUTS, PLAYERS, POINTS, SPREAD, Context
from impar_sim.engine.information.lookahead import Lookahead
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.tiles import MAX_COLOURS
from impar_sim.native.bits import lowest_bit, without_lowest
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.vectors import SimdVector, positive_bits, rectified, vectors, write

FIRST_WIDTH = 128
SECOND_WIDTH = 64
THIRD_WIDTH = 32
read_first, first_filled = vectors(np.float32, FIRST_WIDTH)
read_second, second_filled = vectors(np.float32, SECOND_WIDTH)
read_third, _ = vectors(np.float32, THIRD_WIDTH)
read_outputs, outputs_filled = vectors(np.float32, OUTPUTS)

# Where each layer's weights start. The last row of the third and fourth layers is their bias.
_LAYERS = (
    HEADER,
    features.ROWS * FIRST_WIDTH,
    (2 * FIRST_WIDTH + DENSE) * SECOND_WIDTH,
    (SECOND_WIDTH + 1) * THIRD_WIDTH,
    (THIRD_WIDTH + 1) * OUTPUTS,
)
FIRST, SECOND, THIRD, FOURTH, WEIGHTS = itertools.accumulate(_LAYERS)

# Where a pass leaves each layer's `units`, after the outputs. The second layer reads from OTHERS_SUM to SECOND_UNITS.
_UNITS = (OUTPUTS, MAX_COLOURS * FIRST_WIDTH, FIRST_WIDTH, FIRST_WIDTH, DENSE, SECOND_WIDTH, THIRD_WIDTH, OUTPUTS)
BY_COLOUR, OTHERS_SUM, CURRENT_SUM, STANDINGS, SECOND_UNITS, THIRD_UNITS, RAW, UNITS = itertools.accumulate(_UNITS)

# A move changes one colour, so each colour's lists and their sums are cached, in a few slots. The sums follow the units
# in a Context's floats. The lists are in its shorts, with the dispute's after them.
_SLOTS_A_COLOUR = 7
CACHE_SLOTS = MAX_COLOURS * _SLOTS_A_COLOUR
_DISPUTE_LIST = CACHE_SLOTS * LIST
FLOATS = UNITS + CACHE_SLOTS * FIRST_WIDTH
SHORTS = _DISPUTE_LIST + LIST

# The raw outputs are by place a correction to the logit, then the sharpness, and from POINTS on the points to come.
SHARPNESS = MAX_PLAYERS
USUAL_SHARPNESS = 1.5
CORRECTION = 0.5


@inlined
def sum_of_rows(weights: np.ndarray, lists: np.ndarray, start: int) -> SimdVector:
    """The sum of the first layer's rows that the list at `start` names."""
    sums = first_filled(0.0)
    for index in range(int(lists[start])):
        sums = sums + read_first(weights, FIRST + int(lists[start + 1 + index]) * FIRST_WIDTH)
    return sums


@inlined
def add_colour(weights: np.ndarray, units: np.ndarray, colour: int, sums: SimdVector, current: int, led: int) -> None:
    """Add a colour's units to the second layer's inputs.

    Call it for each colour in order, with the sums of its list and of the dispute's.
    """
    if colour == 0:
        write(units, OTHERS_SUM, first_filled(0.0))
        write(units, CURRENT_SUM, first_filled(0.0))
    if colour == led:
        sums = sums + read_first(weights, FIRST + features.IS_LED * FIRST_WIDTH)
    if colour == current:
        sums = sums + read_first(weights, FIRST + features.IS_CURRENT * FIRST_WIDTH)
    write(units, BY_COLOUR + colour * FIRST_WIDTH, rectified(sums))
    total = CURRENT_SUM if colour == current else OTHERS_SUM
    write(units, total, read_first(units, total) + rectified(sums))


@inlined
def active_from(units: np.ndarray, start: int) -> int:
    """The second layer's inputs that are not 0, as bits, among up to 64 from `start`."""
    if start < STANDINGS:
        return positive_bits(read_second(units, start))
    return positive_bits(read_outputs(units, start))


@inlined
def deficit(units: np.ndarray, place: int) -> float:
    """How far behind a place can expect to end the round."""
    behind = np.float64(units[STANDINGS + features.BEHIND + place]) * features.FAR_BEHIND
    return behind + np.float64(units[RAW + POINTS + place]) * 4 * np.float64(units[STANDINGS + features.UNIT])


@compiled
def finish(weights: np.ndarray, units: np.ndarray) -> None:
    """Finish the forward pass: from the colours' sums and the standings to the raw outputs, and then the outputs."""
    never_inline()
    second = second_filled(0.0)
    for start in range(OTHERS_SUM, SECOND_UNITS, SECOND_WIDTH):
        active = active_from(units, start)
        while active:
            unit = start + lowest_bit(active)
            active = without_lowest(active)
            second = second + read_second(weights, SECOND + (unit - OTHERS_SUM) * SECOND_WIDTH) * units[unit]
    write(units, SECOND_UNITS, rectified(second))
    third = read_third(weights, THIRD + SECOND_WIDTH * THIRD_WIDTH)
    active = positive_bits(second)
    while active:
        unit = lowest_bit(active)
        active = without_lowest(active)
        third = third + read_third(weights, THIRD + unit * THIRD_WIDTH) * units[SECOND_UNITS + unit]
    write(units, THIRD_UNITS, rectified(third))
    raw = read_outputs(weights, FOURTH + THIRD_WIDTH * OUTPUTS)
    for unit in range(THIRD_WIDTH):
        raw = raw + read_outputs(weights, FOURTH + unit * OUTPUTS) * units[THIRD_UNITS + unit]
    write(units, RAW, raw)
    _put_chances(weights, units)
    for place in range(int(weights[PLAYERS])):
        units[POINTS + place] = units[RAW + POINTS + place]


@inlined
def _put_chances(weights: np.ndarray, units: np.ndarray) -> None:
    players = int(weights[PLAYERS])
    scale = 1.0
    shift = 0.0
    if units[STANDINGS + features.EQUALS_TO_COME] > 0:
        last_round = units[STANDINGS + features.LAST_ROUND]
        unit = units[STANDINGS + features.UNIT]
        scale, shift = scale_and_shift(weights[CALIBRATION:], np.float64(last_round), np.float64(unit))
    sharpness = USUAL_SHARPNESS + np.float64(units[RAW + SHARPNESS])
    for place in range(players):
        logit = CORRECTION * np.float64(units[RAW + place]) - sharpness * deficit(units, place)
        units[place] = scale * logit - (shift if place == 0 else 0.0)
    softmax(units, players)


@inlined
def _cache_slot(context: Context, ahead: Lookahead, colour: int) -> int:
    """The slot of the cache that holds a colour's list and its sums. They are worked out if it does not yet."""
    key = ahead.colour_key(colour)
    slot = colour * _SLOTS_A_COLOUR + key % _SLOTS_A_COLOUR
    if context.keys[slot] != key:
        context.keys[slot] = key
        features.list_colour(context.game, ahead, colour, context.shorts, slot * LIST)
        write(context.floats, UNITS + slot * FIRST_WIDTH, sum_of_rows(context.weights, context.shorts, slot * LIST))
    return slot


@inlined
def evaluate(context: Context, ahead: Lookahead) -> None:
    view = context.game
    weights = context.weights
    units = context.floats
    features.list_dispute(view, ahead, context.among_equals, context.shorts, _DISPUTE_LIST)
    write(units, STANDINGS, outputs_filled(0.0))
    spread = np.float64(weights[SPREAD])
    mean = np.float64(weights[MEAN])
    features.put_standings(view, ahead, context.among_equals, spread, mean, units[STANDINGS:])
    dispute = sum_of_rows(weights, context.shorts, _DISPUTE_LIST)
    current, led = features.current_and_led(view, ahead)
    for colour in range(view.colours):
        slot = _cache_slot(context, ahead, colour)
        sums = read_first(units, UNITS + slot * FIRST_WIDTH)
        add_colour(weights, units, colour, sums + dispute, current, led)
    finish(weights, units)
