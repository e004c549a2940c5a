"""Monte Carlo search over redrawn hidden tiles, and its twin that sees its own."""

import math
from typing import Any

import numpy as np

from impar_sim import Move, View, strategy
from impar_sim.strategies.builtin.expert import cost_of, expert, network_for
from impar_sim.strategies.builtin.expert_features import ROWS, describe
from impar_sim.strategies.builtin.expert_network import INPUTS
from impar_sim.strategies.builtin.reference import random
from impar_sim.strategies.builtin.search_opponents import chance_of_care

BATCH = 64
CAREFUL_PRICE = 3  # a sample with careful opponents takes about this many times as long
# These three were set by hand. Like all of this yardstick, they are frozen.
PRIOR_SAMPLES = 120  # expert's opinion counts as this many samples, with six tiles left
CANDIDATE_MARGIN = 2.0  # a move that expert thinks this many points worse is not tried; twice as many in the last round
ELIMINATION_ERRORS = 1.5  # a move this many standard errors behind is dropped


@strategy(bounds={"budget": (1, 1e9)})
def search(view: View, budget: int = 900, me: Any = expert, careful: Any = expert, careless: Any = random) -> Move:
    """Plays out each promising move over redrawn hidden tiles, and picks the best chance of winning the game.

    `budget` is the samples for a decision with five tiles left. Shorter roll-outs get more and longer ones fewer,
    and a sample with careful opponents counts as three. `me` plays its later moves. The opponents are played as
    `careful` or `careless`, in proportion to how well their plays so far fit a player who thinks.
    """
    moves = view.moves
    final = view.round == view.rounds - 1
    costs = expert_costs(view, 2 * CANDIDATE_MARGIN if final else CANDIDATE_MARGIN)  # infinite once a move is dropped
    wins = np.zeros(len(moves))
    length = (view.tiles_left + 1) / 7  # of a roll-out, where 1 is with six tiles left
    best = 0
    alive = 0
    for row in range(len(moves)):
        if costs[row] < np.inf:
            alive += 1
        if costs[row] < costs[best]:
            best = row
    care = chance_of_care(view)
    left = budget * 6 // (view.tiles_left + 1)
    done = 0  # the samples of each move that is alive
    cared = 0  # how many of those had careful opponents
    while alive > 1:
        with_care = cared + BATCH / 2 <= care * (done + BATCH)
        price = alive * (CAREFUL_PRICE if with_care else 1)
        batch = min(BATCH, left // price)
        if batch == 0:
            break
        for row, move in enumerate(moves):
            if costs[row] < np.inf:
                wins[row] += batch * view.roll_out(move, me, careful if with_care else careless, batch, done).win_chance
        done += batch
        left -= batch * price
        if with_care:
            cared += batch

        chance = wins[best] / done
        per_point = (chance * (1 - chance) + 0.002) / (4 if final else 5)  # what a point is worth in win chance
        prior = PRIOR_SAMPLES * length * per_point
        for row in range(len(moves)):
            if wins[row] - prior * costs[row] > wins[best] - prior * costs[best]:
                best = row
        error = per_point * (8 if final else 4) * math.sqrt(length * (done + PRIOR_SAMPLES * length))
        for row in range(len(moves)):
            if costs[row] < np.inf:
                behind = wins[best] - wins[row] + prior * (costs[row] - costs[best])
                if behind > ELIMINATION_ERRORS * error:
                    costs[row] = np.inf
                    alive -= 1
    return moves[best]


def expert_costs(view: View, margin: float) -> np.ndarray:
    """By move, how many points worse than the best expert thinks it, or infinity if that is beyond `margin`."""
    rows = np.zeros((ROWS, INPUTS), np.float32)
    network = network_for(view)
    moves = view.moves
    describe(view, True, rows)
    costs = np.zeros(len(moves))
    lowest = np.inf
    for row, move in enumerate(moves):
        costs[row] = cost_of(rows, row, move, network)
        lowest = min(lowest, costs[row])
    for row in range(len(moves)):
        worse = costs[row] - lowest
        costs[row] = worse if worse <= margin else np.inf
    return costs


search._rulebook_only = True
cheater = search._but(
    name="cheater",
    _cheats=True,
    __doc__="Sees its own tiles, and picks among all of them with search's method and budget. It is not honest:\n"
    "it marks what the hidden information is worth.",
)
