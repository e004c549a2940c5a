"""master's relatives: the strategies that training and `exploit` use. They are not among the built-ins."""

from typing import Any

import numpy as np

from impar_sim.ai.evaluator import context_for
from impar_sim.ai.models import SHIPPED
from impar_sim.ai.network import PLAYERS, SORTED, Context
from impar_sim.ai.search.glance import best_few, pick, utilities_of
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import Move
from impar_sim.strategies.defining.strategy import strategy

# For each candidate move, and their weight against the evaluator's utility. These were set by hand.
ROLL_OUTS, ROLL_OUT_WEIGHT = 8, 0.6
MOST_CANDIDATES, CANDIDATE_MARGIN = 3, 0.04


def context_with(view: View, model: np.ndarray) -> Context:
    """From the row of a model that suits this game."""
    for row in range(len(model)):
        if model[row, PLAYERS] == view.players and model[row, SORTED] == view.sorted_racks:
            return context_for(view, model[row], False)
    raise ValueError("this model was trained for another game")


@strategy
def actor(view: View, epsilon: float = 0.0, temperature: float = 0.0, model: Any = SHIPPED) -> Move:
    """master in self-play. It is epsilon-greedy: that share of its moves are made at random, to explore."""
    if view.random() < epsilon:
        return view.moves[view.random_below(len(view.moves))]
    return view.moves[pick(utilities_of(context_with(view, model), view.lookahead), temperature, view.random())]


@strategy
def rollout_best_response(view: View, me: Any = actor, field: Any = actor, model: Any = SHIPPED) -> Move:
    """master, when it knows its opponents' strategy. It rolls its best few moves out against that."""
    utilities = utilities_of(context_with(view, model), view.lookahead)
    candidates, means = best_few(utilities, MOST_CANDIDATES, CANDIDATE_MARGIN), np.full(len(utilities), -np.inf)
    for index in candidates:
        chance = view.roll_out(view.moves[index], me, field, ROLL_OUTS).win_chance if len(candidates) > 1 else 0.0
        means[index] = ROLL_OUT_WEIGHT * chance + (1 - ROLL_OUT_WEIGHT) * utilities[index]
    return view.moves[int(means.argmax())]
