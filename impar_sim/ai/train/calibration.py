"""Fresh games between copies of a trained model, on which its network may calibrate its chances."""

import numpy as np

from impar_sim.ai.dispatch import network_of
from impar_sim.ai.train.examples import some_of
from impar_sim.ai.train.pipeline import Pipeline
from impar_sim.ai.train.self_play import BATCHES_AN_ITERATION, games_in_a_batch, games_of_equals
from impar_sim.engine.setups import Setup
from impar_sim.running.runner import Runner

STREAM = 2
THINNING = 11  # one position in so many is kept, since neighbours say much the same


def calibrated(weights: np.ndarray, setup: Setup, seed: int, games: int, runner: Runner) -> np.ndarray:
    """Of weights that have no calibration yet."""
    network = network_of(weights)
    if network.calibrate is None:
        return weights
    weights, size = weights.copy(), games_in_a_batch(setup, games // setup.players)
    deals, kept = [range(start, start + size) for start in range(0, max(games, 1), size)], []
    with Pipeline(network, runner) as pipeline:
        for first in range(0, len(deals), BATCHES_AN_ITERATION):
            some = deals[first : first + BATCHES_AN_ITERATION]
            played = pipeline.play([games_of_equals(weights, setup, seed, each, STREAM) for each in some])
            found = some_of(played.room, played.used()[::THINNING])
            kept.append((found.dense, found.values[:, : setup.players], found.known[:, : setup.players]))
    network.calibrate(weights, *(np.concatenate(parts).astype(float) for parts in zip(*kept, strict=True)))
    return weights
