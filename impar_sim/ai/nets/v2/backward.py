"""The network's first weights, its loss, and the gradient of that by back-propagation."""

import numpy as np

from impar_sim.ai.nets.v2 import features, forward
from impar_sim.ai.nets.v2.features import LIST
from impar_sim.ai.nets.v2.forward import (
    BY_COLOUR,
    CURRENT,
    FIRST,
    FIRST_WIDTH,
    FOURTH,
    OTHERS,
    RAW,
    SECOND,
    SECOND_UNITS,
    SECOND_WIDTH,
    SPAN,
    STANDINGS,
    THIRD,
    THIRD_UNITS,
    THIRD_WIDTH,
    read_first,
    read_outputs,
    read_second,
    read_third,
)
from impar_sim.ai.network import OUTPUTS, PLAYERS, POINTS, Features
from impar_sim.native.bits import lowest_bit, without_lowest
from impar_sim.native.jit import compiled, inlined
from impar_sim.native.vectors import SimdVector, rectified, sum_of_first, where_positive, write

CHANCE_WEIGHT = 1.0  # of the cross-entropy of the chances, against half the squared error of the points


def initial_weights(generator: np.random.Generator) -> np.ndarray:
    """Small random weights. Those for unusual rules, and those that correct the chances, start at 0."""
    weights = np.zeros(forward.WEIGHTS, np.float32)

    def randomise(start: int, stop: int, size: float) -> None:
        weights[start:stop] = generator.uniform(-size, size, stop - start)

    randomise(FIRST, FIRST + features.UNUSUAL * FIRST_WIDTH, 0.08)
    randomise(SECOND, SECOND + (STANDINGS + features.TOTAL - OTHERS) * SECOND_WIDTH, 0.08)
    randomise(THIRD, FOURTH, 0.25)
    randomise(FOURTH, forward.PARTNERSHIPS, 0.1)
    weights[FOURTH : forward.PARTNERSHIPS].reshape(-1, OUTPUTS)[:, :POINTS] = 0
    weights[forward.OUTLOOK_WEIGHT] = 0.5
    return weights


@compiled
def add_gradient(
    weights: np.ndarray, found: Features, target: np.ndarray, units: np.ndarray, gradients: np.ndarray
) -> None:
    """Add the gradient of one example's loss to `gradients`."""
    lists = found.sparse
    errors = units[forward.UNITS :]  # the gradient of each unit
    _pass_forward(weights, found, units)
    _put_output_errors(weights, target, units, errors, gradients)
    _back_to_first(weights, units, errors, gradients)
    from_current = where_positive(read_first(units, CURRENT), read_first(errors, CURRENT))
    _add_to_rows(gradients, lists, features.DISPUTE_LIST, from_current)
    active = forward.outlook_in_use(units)
    while active:
        index = lowest_bit(active)
        active = without_lowest(active)
        _add_to_row(gradients, features.OUTLOOK_ROWS + index, from_current * found.dense[features.OUTLOOK + index])
    for colour in range(int(lists[features.COLOUR_COUNT])):
        from_other = where_positive(read_first(units, BY_COLOUR + colour * FIRST_WIDTH), read_first(errors, OTHERS))
        is_current = colour == lists[features.CURRENT_COLOUR]
        _add_to_rows(gradients, lists, colour * LIST, from_current if is_current else from_other)


@inlined
def _pass_forward(weights: np.ndarray, found: Features, units: np.ndarray) -> None:
    """Run the network on an example.

    Nothing is cached here, so the other colours are added up before the second layer and not after it.
    """
    lists = found.sparse
    write(units, STANDINGS, forward.read_dense(found.dense, 0))
    from_outlook = forward.outlook_sums(weights, units)
    write(units, CURRENT, forward.plus_rows(from_outlook, weights, lists, features.DISPUTE_LIST))
    write(units, OTHERS, forward.first_filled(0.0))
    for colour in range(int(lists[features.COLOUR_COUNT])):
        sums = forward.plus_rows(forward.first_filled(0.0), weights, lists, colour * LIST)
        if colour == lists[features.CURRENT_COLOUR]:
            write(units, CURRENT, read_first(units, CURRENT) + sums)
        else:
            write(units, BY_COLOUR + colour * FIRST_WIDTH, sums)
            write(units, OTHERS, read_first(units, OTHERS) + rectified(sums))
    write(units, CURRENT, rectified(read_first(units, CURRENT)))
    from_others = forward.plus_inputs(forward.second_filled(0.0), weights, units, OTHERS, CURRENT)
    forward.finish(weights, units, forward.plus_inputs(from_others, weights, units, STANDINGS, SECOND_UNITS))


@inlined
def _put_output_errors(
    weights: np.ndarray, target: np.ndarray, units: np.ndarray, errors: np.ndarray, gradients: np.ndarray
) -> None:
    """Set the errors of the raw outputs.

    The chances are worked out from the points, but their error does not flow back into those.
    """
    players = int(weights[PLAYERS])
    sharpness = forward.USUAL_SHARPNESS + units[RAW + forward.SHARPNESS]
    errors[RAW + forward.SHARPNESS] = 0
    for turn in range(players):
        place = forward.place_at(units, turn, players)
        missed = units[POINTS + place] - target[POINTS + place]
        errors[RAW + POINTS + turn] = missed
        gradients[forward.OUTLOOK_WEIGHT] += missed * units[STANDINGS + features.OUTLOOK_POINTS + turn]
        excess = CHANCE_WEIGHT * (units[place] - target[place])
        errors[RAW + turn] = forward.CORRECTION * excess
        errors[RAW + forward.SHARPNESS] -= excess * forward.deficit(weights, units, turn)
        if units[STANDINGS + features.HOUSE_WINNERS]:
            for other in range(players):
                partnership = forward.partnership_at(units, turn, other, players)
                gradients[partnership] -= excess * sharpness * forward.own_deficit(units, other)


@inlined
def _back_to_first(weights: np.ndarray, units: np.ndarray, errors: np.ndarray, gradients: np.ndarray) -> None:
    """Carry the errors back through the fourth, third and second layers, and add those layers' gradients.

    A unit that is 0 passes nothing back, so its error is left as it was.
    """
    raw = read_outputs(errors, RAW)
    bias = FOURTH + THIRD_WIDTH * OUTPUTS
    write(gradients, bias, read_outputs(gradients, bias) + raw)
    for unit in range(THIRD_WIDTH):
        row = FOURTH + unit * OUTPUTS
        write(gradients, row, read_outputs(gradients, row) + raw * units[THIRD_UNITS + unit])
        errors[THIRD_UNITS + unit] = sum_of_first(read_outputs(weights, row) * raw, OUTPUTS)
    third = where_positive(read_third(units, THIRD_UNITS), read_third(errors, THIRD_UNITS))
    bias = FOURTH - THIRD_WIDTH
    write(gradients, bias, read_third(gradients, bias) + third)
    for start in range(SECOND_UNITS, THIRD_UNITS, SPAN):
        active = forward.active_from(units, start)
        while active:
            unit = start + lowest_bit(active)
            active = without_lowest(active)
            row = THIRD + (unit - SECOND_UNITS) * THIRD_WIDTH
            write(gradients, row, read_third(gradients, row) + third * units[unit])
            errors[unit] = sum_of_first(read_third(weights, row) * third, THIRD_WIDTH)
    second = where_positive(read_second(units, SECOND_UNITS), read_second(errors, SECOND_UNITS))
    for start in range(OTHERS, SECOND_UNITS, SPAN):
        active = forward.active_from(units, start)
        while active:
            unit = start + lowest_bit(active)
            active = without_lowest(active)
            row = SECOND + (unit - OTHERS) * SECOND_WIDTH
            write(gradients, row, read_second(gradients, row) + second * units[unit])
            errors[unit] = sum_of_first(read_second(weights, row) * second, SECOND_WIDTH)


@inlined
def _add_to_row(gradients: np.ndarray, row: int, error: SimdVector) -> None:
    write(gradients, FIRST + row * FIRST_WIDTH, read_first(gradients, FIRST + row * FIRST_WIDTH) + error)


@inlined
def _add_to_rows(gradients: np.ndarray, lists: np.ndarray, start: int, error: SimdVector) -> None:
    for index in range(int(lists[start])):
        _add_to_row(gradients, int(lists[start + 1 + index]), error)
