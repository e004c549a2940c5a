"""The evaluator: the value of an information state, by any network. Search, analysis and training use only this.

It reads what a plug-in could, a view and its lookahead, so it never sees its owner's tiles. *Values* are a vector that
can be added and scaled: by place the chance of winning, and from POINTS on the points by the end of the round.
"""

import numpy as np

from impar_sim.ai import dispatch
from impar_sim.ai.network import OUTPUTS, POINTS, SPREAD, Context, Features, place_of, seat_of
from impar_sim.engine.information.lookahead import Lookahead, stepped
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import Move
from impar_sim.native.jit import compiled, inlined, never_inline
from impar_sim.native.vectors import SimdVector, element, vectors, write

Values = SimdVector
read_values, values_filled = vectors(np.float32, OUTPUTS)
# In the utility, a spread's worth of points counts as this much chance, so that a game which is all but decided is
# still played well. It was set by hand.
POINTS_WEIGHT = 0.05
ONE_POINT_EACH = (np.arange(OUTPUTS) >= POINTS).astype(np.float32)


@inlined
def context_for(view: View, weights: np.ndarray, among_equals: bool) -> Context:
    """Make a context in which to value positions of the view's game.

    In compiled code, the weights' network must have been linked, which `Model.prepare` does.
    """
    sizes = dispatch.sizes_of(weights)
    floats = np.empty(sizes.floats, np.float32)
    write(floats, 0, no_values())
    return Context(view, weights, among_equals, floats, np.empty(sizes.shorts, np.int16), np.full(sizes.keys, -1))


@inlined
def forget_deal(context: Context) -> None:
    """Empty the context's cache. Call it before the context values positions of another deal."""
    context.keys[:] = -1


@inlined
def no_values() -> Values:
    return values_filled(0.0)


@inlined
def _values_from_outputs(context: Context, ahead: Lookahead) -> Values:
    """Turn the network's points still to come into points by the end of the round, and return the values."""
    view = context.game
    outputs = context.floats
    spread = np.float64(context.weights[SPREAD])
    for place in range(view.players):
        to_come = spread * np.float64(outputs[POINTS + place]) if ahead.disputes_left else 0.0
        outputs[POINTS + place] = ahead.round_score(seat_of(view, ahead, place)) + to_come
    return read_values(outputs, 0)


@compiled
def values_of(context: Context, ahead: Lookahead) -> Values:
    """The values of a position. They are exact once the game is over."""
    never_inline()
    if ahead.over:
        for place in range(context.game.players):
            context.floats[place] = ahead.share(seat_of(context.game, ahead, place))
    else:
        dispatch.run_network(context, ahead)
    return _values_from_outputs(context, ahead)


@inlined
def values_with_features(context: Context, ahead: Lookahead, features: Features) -> Values:
    """The values of a position, for training. Unless the game is over, it also fills in the position's features."""
    if ahead.over:
        return values_of(context, ahead)
    dispatch.run_and_encode(context, ahead, features)
    return _values_from_outputs(context, ahead)


@compiled
def values_after(context: Context, ahead: Lookahead, move: Move) -> Values:
    """The values after one of the position's moves: their mean over the tiles that it may turn up."""
    never_inline()
    if ahead.naming:
        return values_of(context, stepped(ahead, move, 0))
    odds = ahead.odds(move)
    mean = no_values()
    for tile in odds.tiles:
        later = stepped(ahead, move, tile.value)
        if later.disputes_left:  # as in values_of, but inlined, since nearly every position comes this way
            dispatch.run_network(context, later)
            values = _values_from_outputs(context, later)
        else:
            values = values_of(context, later)
        mean = mean + values * odds[tile.value]
    return mean


@inlined
def put_chances(context: Context, ahead: Lookahead, chances: np.ndarray) -> None:
    """Write into `chances` the chance of winning after each move, for the player whose information state this is."""
    for index, move in enumerate(ahead.moves):
        chances[index] = element(values_after(context, ahead, move), 0)


@inlined
def points_lead(context: Context, ahead: Lookahead, values: Values) -> float:
    """How many spreads less than the table's mean the player to move scores. It is 0 if a house rule says who wins."""
    place = place_of(context.game, ahead, ahead.mover)
    players = context.game.players
    everyone = 0.0
    for other in range(players):
        everyone += element(values, POINTS + other)
    lead = (everyone / players - element(values, POINTS + place)) / np.float64(context.weights[SPREAD])
    return 0.0 if context.game.house_winners else lead


@inlined
def utility(context: Context, ahead: Lookahead, values: Values) -> float:
    """What the player to move maximises: their chance of winning, and a little for scoring less than the others."""
    chance = element(values, place_of(context.game, ahead, ahead.mover))
    return chance + POINTS_WEIGHT * points_lead(context, ahead, values)


@compiled
def greedy_move(context: Context, ahead: Lookahead) -> tuple[Move, Values]:
    """The mover's best move, looking one play ahead, and the values after it."""
    best = ahead.moves[0]
    best_values = no_values()
    best_utility = -np.inf
    for move in ahead.moves:
        values = values_after(context, ahead, move)
        move_utility = utility(context, ahead, values)
        if move_utility > best_utility:
            best = move
            best_values = values
            best_utility = move_utility
    return best, best_values
