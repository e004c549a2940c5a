"""Fresh games between copies of a trained model, on which its network may calibrate its chances."""

import numpy as np

from impar_sim.ai.dispatch import network_of
from impar_sim.ai.train.examples import some_of
from impar_sim.ai.train.pipeline import Pipeline
from impar_sim.ai.train.self_play import BATCHES_AN_ITERATION, games_in_a_batch, games_of_equals
from impar_sim.engine.setups import Setup
from impar_sim.running.runner import Runner

STREAM = 2  # of deals, which neither training nor measuring uses
THINNING = 11  # one position in so many is kept, since neighbours say much the same


def calibrated(weights: np.ndarray, setup: Setup, seed: int, games: int, runner: Runner) -> np.ndarray:
    """A copy of some weights, which have no calibration yet, that is calibrated on about so many games."""
    network = network_of(weights)
    if network.calibrate is None:
        return weights
    weights = weights.copy()
    size = games_in_a_batch(setup, games // setup.players)
    batches = [range(start, start + size) for start in range(0, max(games, 1), size)]
    kept = []
    with Pipeline(network, runner) as pipeline:
        for first in range(0, len(batches), BATCHES_AN_ITERATION):
            some = batches[first : first + BATCHES_AN_ITERATION]
            played = pipeline.play([games_of_equals(weights, setup, seed, deals, STREAM) for deals in some])
            kept.append(some_of(played.room, played.used()[::THINNING]))
    dense = np.concatenate([examples.dense for examples in kept], dtype=float)
    chances = np.concatenate([examples.values[:, : setup.players] for examples in kept], dtype=float)
    wins = np.concatenate([examples.known[:, : setup.players] for examples in kept], dtype=float)
    network.calibrate(weights, dense, chances, wins)
    return weights
