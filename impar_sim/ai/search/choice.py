"""Spending some work on a decision: on the solver if that fits, and otherwise on roll-outs."""

import numpy as np

from impar_sim.ai.evaluator import utility
from impar_sim.ai.network import Context
from impar_sim.ai.search.glance import best_few, utilities_of
from impar_sim.ai.search.solver import SURE, Solver, may_fit
from impar_sim.ai.search.tree import Tree
from impar_sim.engine.information.lookahead import Lookahead
from impar_sim.native.vectors import element

WORK_A_THINK = 100.0
# The solver takes everyone to play perfectly, so it finds many moves equal. The evaluator's glance then decides, which
# allows for slips. It counts as this much work.
WORK_OF_A_GLANCE = 20.0


def searched_utilities(context: Context, ahead: Lookahead, work: float) -> np.ndarray:
    """By move, to choose by."""
    if may_fit(ahead, work):
        solver, glance = Solver(context, work), utilities_of(context, ahead)
        solved = _solved_utilities(solver, ahead, glance)
        if not solver.gave_up:
            return glance + solved * (work / WORK_OF_A_GLANCE)
    tree = Tree(context, ahead, work)
    return np.array([utility(context, ahead, tree.values_after(move)) for move in ahead.moves])


def searched_chances(context: Context, ahead: Lookahead, work: float) -> list[float]:
    """By move, the chance of winning afterwards."""
    if may_fit(ahead, work):
        solver = Solver(context, work)
        chances = [element(solver.values_after(ahead, move), 0) for move in ahead.moves]
        if not solver.gave_up:
            return chances
    tree = Tree(context, ahead, work)
    return [element(tree.values_after(move), 0) for move in ahead.moves]


def _solved_utilities(solver: Solver, ahead: Lookahead, glance: np.ndarray) -> np.ndarray:
    """The likeliest moves go first, and one that is sure to win ends the search."""
    utilities = np.full(len(glance), -np.inf)
    for index in best_few(glance, len(glance), np.inf):
        values = solver.values_after(ahead, ahead.moves[index])
        if element(values, 0) > SURE:
            return np.where(np.arange(len(glance)) == index, 1.0, -np.inf)
        utilities[index] = solver.utility(ahead, values)
    return utilities
