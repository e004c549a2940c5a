"""Each seat's chance before the deal, at a table of masters.

The evaluator knows who opens this round, but not who will open the later ones. So it is asked about a game of one
round, and what each place round the opener is worth there is added up, as a logarithm, over the rounds of the game.
"""

import numpy as np

from impar_sim.ai.judging.judge import Judge
from impar_sim.engine.setups import Setup

SAMPLES = 128  # of a few deals each, which leaves an error of about 1 in 1,000
# The last round counts for more than another, since it breaks ties and is played knowing the standings. This was fitted
# to matches of masters, and `benchmarks/review.py starts` holds it against them.
LAST_ROUND_WEIGHT = 1.4
START_ERROR = 0.012  # the largest gap that the benchmark finds, rounded up
_PACE_OF_THE_HIGHEST = 1.3  # about how much faster than the mean the highest total nears a target
_known: dict[tuple[str, Setup], np.ndarray] = {}


def starts_of(judge: Judge, setup: Setup) -> np.ndarray:
    """Each seat's chance before the deal. They add up to 1."""
    key = judge.model.digest, setup
    if key not in _known:
        worth = np.log(judge.one_round_chances(setup, SAMPLES))
        weights = _weights_of_rounds(setup)
        if setup.rules.next_round != "left":  # play decides who opens the later rounds, and each is about as likely to
            weights = weights[:1]
        odds = np.exp(sum(weight * np.roll(worth, round_) for round_, weight in enumerate(weights)))
        _known[key] = odds / odds.sum()
    return _known[key]


def _weights_of_rounds(setup: Setup) -> np.ndarray:
    """How much an edge in each round counts.

    It is less as the spread of the whole game grows, so their squares add up to 1.
    """
    rounds = setup.rules.rounds
    if setup.rules.target:
        rounds = min(rounds, 1 + int(setup.rules.target / (_PACE_OF_THE_HIGHEST * setup.round_mean)))
    weights = np.ones(rounds)
    weights[-1] = LAST_ROUND_WEIGHT
    return weights / np.linalg.norm(weights)
