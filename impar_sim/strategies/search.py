"""Monte Carlo search over redrawn hidden tiles, and its twin that sees its own."""

import math

import numpy as np

from impar_sim import Move, Policy, View, strategy
from impar_sim.strategies.expert import cost_of, expert, network_for
from impar_sim.strategies.features import describe
from impar_sim.strategies.reference import random

BATCH = 64
BOUNDS = {"budget": (1, 1e9)}


@strategy(bounds=BOUNDS)
def search(view: View, budget: int = 1000, me: Policy = expert, field: Policy = random, trust: float = 200.0, reach: float = 1.0, last: float = 2.0, cut: float = 2.0) -> Move:
    rows, network, moves = describe(view, True), network_for(view), view.moves
    costs = np.zeros(len(moves))
    for row, move in enumerate(moves):
        costs[row] = cost_of(rows, row, move, network)
    final = view.round == view.rounds - 1
    lowest = costs[0]
    for row in range(len(moves)):
        lowest = min(lowest, costs[row])
    alive = 0
    for row in range(len(moves)):
        costs[row] -= lowest
        if costs[row] > reach * (last if final else 1.0):
            costs[row] = np.inf
        else:
            alive += 1
    wins = np.zeros(len(moves))
    left = budget * 6 // (view.tiles_left + 1)
    done, best = 0, 0
    for row in range(len(moves)):
        if costs[row] == 0:
            best = row
    while alive > 1 and left >= alive:
        batch = min(BATCH, left // alive)
        for row, move in enumerate(moves):
            if costs[row] < np.inf:
                wins[row] += batch * view.roll_out(move, me, field, batch, done).win_chance
        done += batch
        left -= batch * alive
        chance = wins[best] / done
        slope = (chance * (1 - chance) + 0.002) / (4.0 if final else 5.0)
        weight = trust * (view.tiles_left + 1) / 7
        for row in range(len(moves)):
            if wins[row] - weight * slope * costs[row] > wins[best] - weight * slope * costs[best]:
                best = row
        noise = slope * (8.0 if final else 4.0) * math.sqrt((view.tiles_left + 1) / 7 * (done + weight))
        for row in range(len(moves)):
            if costs[row] < np.inf and wins[best] - wins[row] + weight * slope * (costs[row] - costs[best]) > cut * noise:
                costs[row] = np.inf
                alive -= 1
    return moves[best]
