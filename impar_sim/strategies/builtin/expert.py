"""The strongest fast strategy: a small neural network over the features of each move.

tools/fit_expert.py fits the weights by simulation.
"""

from pathlib import Path

import numpy as np

from impar_sim import Move, View, strategy
from impar_sim.strategies.builtin.expert_features import ROWS, describe
from impar_sim.strategies.builtin.expert_network import INPUTS, evaluate

WEIGHTS_FILE = Path(__file__).with_name("expert.npy")
WEIGHTS = np.load(WEIGHTS_FILE)  # one network for each [players - 3, sorted racks]


def network_for(view: View) -> np.ndarray:
    """The weights for this table size and rack order."""
    if view.top_value != 10 or view.colours > 5 or view.players < 3 or view.tiles_each > 12:
        raise ValueError("expert was fitted to the rulebook's game; counter and tips play every variant")
    return WEIGHTS[view.players - 3, int(view.sorted_racks)]


def cost_of(rows: np.ndarray, row: int, move: Move, network: np.ndarray) -> float:
    """A move's cost over the round, in points relative to the opponents', up to a constant. Ask for them in order."""
    # After the first move the table's inputs are unchanged, and after a colour's first so are the colour's.
    unchanged_groups = int(row > 0) + int(move.position > 0)
    return evaluate(rows, row, network, unchanged_groups)


def best_move(view: View, network: np.ndarray, memory: bool) -> Move:
    """The move that the network thinks cheapest, the first of equals."""
    rows = np.zeros((ROWS, INPUTS), np.float32)
    describe(view, memory, rows)
    best = 0
    best_cost = np.inf
    for row, move in enumerate(view.moves):
        cost = cost_of(rows, row, move, network)
        # This sets `best` to `row` if it is cheaper. A branch would be a coin toss, and stall the next evaluation.
        best += (row - best) * (cost < best_cost)
        best_cost = min(cost, best_cost)
    return view.moves[best]


@strategy
def expert(view: View, memory: bool = True) -> Move:
    """Weighs what a move costs now against what it leaves for later, with weights fitted by simulation.

    With `memory=false` it forgets the discards.
    """
    return best_move(view, network_for(view), memory)


expert._rulebook_only = True
