"""The study's second witness on the rulebook's tips: `master`, with one thing taken away or forced on it."""

import numpy as np

from impar_sim import strategy
from impar_sim.ai.evaluator import greedy_move
from impar_sim.ai.judging.facts import expected_forecast
from impar_sim.ai.models import SHIPPED
from impar_sim.ai.players import context_with
from impar_sim.ai.search.glance import utilities_of
from impar_sim.engine.information.lookahead import Lookahead, own_tiles
from impar_sim.engine.information.sets import in_colour

EARLY = 4  # disputes
SAME = 0.05  # points, or chance, within which two moves risk the same
GUESSES = 6
CHANCE = 0  # the place in a forecast of the chance of taking the dispute
POINTS = 1  # and that of the points to be expected from it


def risks_of(view, part):
    """For each move, one part of its forecast for this dispute: CHANCE or POINTS."""
    risks = np.zeros(len(view.moves))
    for index, move in enumerate(view.moves):
        risks[index] = expected_forecast(view, move)[part]
    return risks


@strategy
def must_duck_early(view, model=SHIPPED):
    """In a round's first four disputes, it may play only the tiles least likely to take the dispute."""
    utilities = utilities_of(context_with(view, model), view.lookahead)
    if not view.naming and view.tiles_left > view.tiles_each - EARLY:
        risks = risks_of(view, CHANCE)
        utilities -= np.where(risks > risks.min() + SAME, 10.0, 0.0)
    return view.moves[utilities.argmax()]


@strategy
def may_not_plan(view, model=SHIPPED):
    """It picks at random among the tiles that risk as many points in this dispute as its own choice."""
    best = utilities_of(context_with(view, model), view.lookahead).argmax()
    if view.naming:
        return view.moves[best]
    risks = risks_of(view, POINTS)
    alike = np.flatnonzero(np.abs(risks - risks[best]) <= SAME)
    return view.moves[alike[view.random_below(len(alike))]]


@strategy
def may_not_name(view, model=SHIPPED):
    """It names a colour at random."""
    if view.naming:
        return view.moves[view.random_below(view.colours)]
    return greedy_move(context_with(view, model), view.lookahead)[0]


@strategy
def guessing(view, least=1, model=SHIPPED):
    """It judges each move over a few guesses at its own rack, and remembers only the values from `least` up.

    Under that, a guess may hold discarded tiles. It guesses even when it remembers everything, so that memory is all
    that differs: the evaluator has never seen a player who forgets.
    """
    context = context_with(view, model)
    ahead = view.lookahead
    utilities = np.zeros(len(view.moves))
    for _ in range(GUESSES):
        remembered = view.redraw().above(least - 1)
        rack = remembered._bits
        for colour in range(view.colours):
            pool = view.out_of_sight.of(colour).below(least)
            for _ in range(view.held(colour) - len(remembered.of(colour))):
                value = pool[view.random_below(len(pool))].value
                rack |= in_colour(1 << value, colour)
                pool = pool.below(value) | pool.above(value)
        own = own_tiles(rack, rack, in_colour(0, 0))
        utilities += utilities_of(
            context, Lookahead(ahead._perspective, own, ahead._dispute, ahead._gone, ahead._board, ahead._left)
        )
    return view.moves[utilities.argmax()]
