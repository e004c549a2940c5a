"""Fitting any network to examples, by AdamW (Loshchilov and Hutter, 2019) on mini-batches.

It is compiled here because the features are sparse, which made PyTorch several times slower. For the same reason it is
lazy: a block of weights that a mini-batch did not use is left as it is.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from impar_sim.ai.dispatch import network_of
from impar_sim.ai.network import HEADER, OUTPUTS, POINTS, SPREAD, Network
from impar_sim.ai.train.examples import Examples, features_at
from impar_sim.compiler.kernels import Kernel
from impar_sim.errors import RunError
from impar_sim.native.arrays import aligned
from impar_sim.native.jit import compiled, inlined, whole
from impar_sim.native.memory import prefetch
from impar_sim.native.requests import Floats, Packed, Words, reader
from impar_sim.native.vectors import positive_bits, vectors

MINI_BATCH = 192
DECAY = 0.005
BLOCK = 64
_read_block, _ = vectors(np.float32, BLOCK)


class OptimiserState(NamedTuple):
    """The weights, and Adam's running means of the gradient and of its square."""

    weights: Floats
    means: Floats
    squares: Floats


class _Request(NamedTuple):
    state: OptimiserState
    gradients: Floats
    scratch: Floats
    examples: Examples
    order: Words
    rate: float


_request_at = reader(_Request)


def first_state(weights: np.ndarray) -> OptimiserState:
    return OptimiserState(weights, np.zeros_like(weights), np.ones_like(weights))


def fitted(state: OptimiserState, examples: Examples, order: np.ndarray, rate: float) -> OptimiserState:
    """After one pass through the examples with these indexes."""
    state, network = OptimiserState(*map(aligned, state)), network_of(state.weights)
    gradients, scratch = (aligned(np.zeros(size, np.float32)) for size in (network.sizes.weights, network.sizes.floats))
    request = Packed(_Request(state, gradients, scratch, examples, order, rate))
    if fitting_kernel(network).run((), request.address):
        raise RunError(f"the network {network.architecture} raised an exception while it was fitted")
    return state


@functools.cache
def fitting_kernel(network: Network) -> Kernel:
    add_gradient = network.add_gradient

    def fit(address: int, _: int, __: int) -> int:
        state, gradients, scratch, examples, order, rate = _request_at(address)
        target, last = np.zeros(OUTPUTS, np.float32), len(order) - 1
        for step, index in enumerate(order):
            _prefetch_example(examples, order[min(step + 1, last)])
            _put_target(examples, index, state.weights[SPREAD], target)
            add_gradient(state.weights, features_at(examples, index), target, scratch, gradients)
            if step % MINI_BATCH == MINI_BATCH - 1 or step == last:
                _descend(state, gradients, rate)
        return 0

    return Kernel(fit, "the optimiser", network.identity)


@inlined
def _put_target(examples: Examples, index: int, spread: float, target: np.ndarray) -> None:
    """In the network's own terms: its points are those still to come, in spreads."""
    for place in range(POINTS):
        points = POINTS + place
        target[place] = examples.targets[index, place]
        target[points] = (examples.targets[index, points] - examples.known[index, points]) / spread


@inlined
def _prefetch_row(rows: np.ndarray, index: int) -> None:
    for offset in range(0, rows.strides[0] + 64, 64):
        prefetch(whole(rows.ctypes.data) + index * rows.strides[0] + offset)


@inlined
def _prefetch_example(examples: Examples, index: int) -> None:
    """Examples come in a random order, so each would otherwise wait for main memory."""
    _prefetch_row(examples.sparse, index)
    _prefetch_row(examples.dense, index)
    _prefetch_row(examples.known, index)
    _prefetch_row(examples.targets, index)


@compiled
def _descend(state: OptimiserState, gradients: np.ndarray, rate: float) -> None:
    for start in range(HEADER, len(gradients), BLOCK):
        stop = start + BLOCK
        if stop > len(gradients) or positive_bits(_read_block(gradients, start) * _read_block(gradients, start)):
            _step(
                state.weights[start:stop],
                state.means[start:stop],
                state.squares[start:stop],
                gradients[start:stop],
                rate,
            )


@inlined
def _step(weights: np.ndarray, means: np.ndarray, squares: np.ndarray, gradients: np.ndarray, rate: float) -> None:
    single = np.float32
    for index in range(len(weights)):
        # The tiny addition keeps the means of unused weights from decaying into subnormal numbers, which are slow.
        gradient = gradients[index] + single(1e-12)
        mean = means[index] + single(0.1) * (gradient - means[index])
        square = squares[index] + single(0.005) * (gradient * gradient - squares[index])
        weights[index] -= single(rate) * (mean / (math.sqrt(square) + single(1e-4)) + single(DECAY) * weights[index])
        means[index], squares[index], gradients[index] = mean, square, 0
