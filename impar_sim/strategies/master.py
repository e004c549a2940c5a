"""The player that teaches itself. docs/learning.md explains it."""

from typing import Any

import numpy as np

from impar_sim import Move, View, strategy
from impar_sim.evaluation import network
from impar_sim.evaluation.evaluator import best_move, desk_for
from impar_sim.strategies.models import SHIPPED


def weights_for(view: View, model: np.ndarray) -> np.ndarray:
    for row in range(len(model)):
        if model[row, network.PLAYERS] == view.players and model[row, network.SORTED] == view.sorted_racks:
            return model[row]
    raise ValueError("this model was trained for another game")


@strategy(bounds={"think": (0, 1e6)})
def master(view: View, think: int = 0, model: Any = SHIPPED) -> Move:
    """Plays for the best chance of winning the game, by a value of positions that it has learned."""
    return best_move(desk_for(view, weights_for(view, model), False), view.lookahead)[0]


@strategy
def pupil(view: View, strays: float = 0.0, model: Any = SHIPPED) -> Move:
    """master in training, which makes a share of its moves at random so as to see what they lead to."""
    if view.random() < strays:
        return view.moves[view.random_below(len(view.moves))]
    return best_move(desk_for(view, weights_for(view, model), False), view.lookahead)[0]
