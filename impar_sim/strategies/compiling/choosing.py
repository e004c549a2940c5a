"""From a strategy's or a heuristic's function to one that makes a move, in the form that the engine calls."""

import types

from impar_sim.compiler.library.intrinsics import new_shared, sharing, with_seeded_draws
from impar_sim.engine.information.deciding import Choose, ParameterValues, cheapest, spare_key
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import Move
from impar_sim.strategies.defining.answers import as_move, as_price
from impar_sim.strategies.defining.parameterised import Function


def chooser(function: Function, prices: bool, is_method: bool = False) -> Choose:
    """The move that a strategy or a heuristic makes. It runs both compiled and as plain Python.

    A method is given its object as the one value.
    """
    function = positional(function)

    def chosen(view: View, values: ParameterValues) -> Move:
        return as_move(function(values[0], view) if is_method else function(view, *values))

    # `shared` lets compiled code work out only once what does not depend on the move.
    def price_of(view: View, move: Move, given: ParameterValues) -> float:
        shared, values = given
        if is_method:
            return as_price(sharing(shared, 2, function, values[0], view, move))
        return as_price(sharing(shared, 1, function, view, move, *values))

    cheapest_move = cheapest(price_of)

    def priced(view: View, values: ParameterValues) -> Move:
        return cheapest_move(view, (new_shared(), values))

    return priced if prices else chosen


def drawing(choose: Choose) -> Choose:
    """The same choice for compiled code, in which `random` and `np.random` draw from the decision's stream."""

    def choose_seeded(view: View, values: ParameterValues) -> Move:
        return with_seeded_draws(spare_key(view), choose, view, values)

    return choose_seeded


def positional(function: Function) -> Function:
    """A copy of a function in which keyword-only arguments may be given by position."""
    code = function.__code__
    code = code.replace(
        co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0, co_posonlyargcount=0
    )
    return types.FunctionType(code, function.__globals__, function.__name__, None, function.__closure__)
