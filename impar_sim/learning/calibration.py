"""Making the chances true at a table of equals, by Platt's scaling on the results of fresh games.

The network learns mostly among weaker players and from its own best guesses, so by itself it overrates its owner.
"""

import contextlib

import numpy as np

from impar_sim.engine.setups import Setup
from impar_sim.evaluation import inputs
from impar_sim.evaluation.network import CALIBRATION, calibration_term
from impar_sim.learning import examples
from impar_sim.learning.classroom import Classroom
from impar_sim.learning.fitting import for_game
from impar_sim.learning.lessons import games_of_equals
from impar_sim.learning.training import LESSON_PLAYS, LESSONS, plays_in_a_game

STREAM = 2
EVERY = 11  # positions: neighbours say much the same
DOUBT = 20  # positions' worth of belief that no calibration is needed


def calibrated(weights: np.ndarray, setup: Setup, seed: int, games: int, workers: int) -> np.ndarray:
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    weights = for_game(weights, setup)
    numbers, places = _positions(weights, setup, seed, games, workers), np.arange(setup.players)
    logits, won = np.log(numbers[:, examples.OPINION + places] + 1e-12), numbers[:, examples.SCORED + places]
    standings = [numbers[:, examples.STANDINGS + each, None] for each in (inputs.LAST_ROUND, inputs.UNIT)]

    def loss(terms: np.ndarray) -> float:
        stretch, shift = 1 + calibration_term(terms[:3], *standings), calibration_term(terms[3:], *standings)
        surprise = -(won * log_softmax(stretch * logits - shift * (places == 0), axis=1)).sum()
        return float(surprise + DOUBT * terms @ terms) / len(won)

    weights[CALIBRATION : CALIBRATION + 6] = minimize(loss, np.zeros(6)).x
    return weights


def _positions(weights: np.ndarray, setup: Setup, seed: int, games: int, workers: int) -> np.ndarray:
    size, found = max(1, min(games // setup.players, round(LESSON_PLAYS / plays_in_a_game(setup)))), []
    deals = [range(start, start + size) for start in range(0, max(games, 1), size)]
    with contextlib.closing(Classroom(workers)) as classroom:
        for first in range(0, len(deals), LESSONS):
            term = classroom.play(
                [games_of_equals(weights, setup, seed, each, STREAM) for each in deals[first:][:LESSONS]]
            )
            found.append(term.room.numbers[term.used()[::EVERY]])
    return np.concatenate(found).astype(float)
