"""`expert`'s network: two layers, small enough to live in vector registers.

Sums are taken in a fixed order, so every processor, and the interpreted mode, gets the same digits.
"""

import numpy as np

from impar_sim.native.jit import inlined
from impar_sim.native.vectors import SimdVector, element, rectified, sum_of_first, vectors, write

# The inputs come in three groups: the same for every move, the same for a colour's moves, and the move's own.
BY_COLOUR = 20  # where the second group starts
BY_MOVE = 48  # and the third
INPUTS = 64
WIDTH = 32
SECOND_WIDTH = 16
# A network is rows of WIDTH weights: the first layer and its bias, the second and its bias, then the output.
# From the second layer on, only SECOND_WIDTH of each row are used.
SECOND = INPUTS + 1
OUTPUT = SECOND + WIDTH + 1
_read_first = vectors(np.float32, WIDTH)[0]
_read_second = vectors(np.float32, SECOND_WIDTH)[0]


@inlined
def _add_inputs(sums: SimdVector, rows: np.ndarray, row: int, network: np.ndarray, start: int, stop: int) -> SimdVector:
    """Add the first layer's terms for the inputs from `start` up to `stop`, two at a time."""
    for index in range(start, stop, 2):
        one = _read_first(network, index * WIDTH)
        other = _read_first(network, (index + 1) * WIDTH)
        sums = sums + (one * rows[row, index] + other * rows[row, index + 1])
    return sums


@inlined
def evaluate(rows: np.ndarray, row: int, network: np.ndarray, unchanged: int) -> float:
    """The output for `rows[row]`. Both arrays are C-ordered float32.

    The first `unchanged` groups of inputs are taken to be as in the last call, whose sums the last row keeps.
    """
    shared = rows.size - INPUTS  # where the sums after each of the first two groups are kept
    by_colour = shared + WIDTH
    if unchanged < 1:
        write(rows, shared, _add_inputs(_read_first(network, INPUTS * WIDTH), rows, row, network, 0, BY_COLOUR))
    if unchanged < 2:
        write(rows, by_colour, _add_inputs(_read_first(rows, shared), rows, row, network, BY_COLOUR, BY_MOVE))
    hidden = rectified(_add_inputs(_read_first(rows, by_colour), rows, row, network, BY_MOVE, INPUTS))
    sums = _read_second(network, (SECOND + WIDTH) * WIDTH)
    for unit in range(0, WIDTH, 2):
        one = _read_second(network, (SECOND + unit) * WIDTH)
        other = _read_second(network, (SECOND + unit + 1) * WIDTH)
        sums = sums + (one * element(hidden, unit) + other * element(hidden, unit + 1))
    return sum_of_first(rectified(sums) * _read_second(network, OUTPUT * WIDTH), SECOND_WIDTH)
