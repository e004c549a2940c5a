"""The size of a round's scores, in which a network reckons. Under a house rule for them, it is measured."""

import numpy as np

from impar_sim.engine.driver.history import History
from impar_sim.engine.setups import Setup
from impar_sim.running.chunks import play_history, prepare
from impar_sim.running.matchups import Matchup
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.strategy import resolve

GAMES = 2048  # between random players, to measure on
LEAST = 0.5  # of the spread and of the mean, since a network divides by them


def scale_of(setup: Setup) -> tuple[float, float]:
    """Roughly the spread and the mean of a player's score in a round. Both are above 0."""
    if not setup.has_house_scores:
        return setup.round_spread, setup.round_mean
    random = Player(resolve("builtin.random"))
    matchup = Matchup((random,), (0,) * setup.players, setup.rules, 0, GAMES, fixed_seats=True)
    prepare(matchup, History.kernel)
    history = play_history(matchup, range(GAMES), None)
    scores = np.moveaxis(history.scores, 1, -1)[history.reached]
    return max(float(scores.std()), LEAST), max(float(scores.mean()), LEAST)
