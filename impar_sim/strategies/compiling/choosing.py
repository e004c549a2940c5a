"""From a strategy's or a heuristic's function to one that makes a move, in the form that the engine calls."""

import types

from impar_sim.compiler.library.intrinsics import new_shared, sharing
from impar_sim.engine.information.deciding import Choose, ParameterValues, cheapest
from impar_sim.engine.information.view import View
from impar_sim.engine.tiles import Move
from impar_sim.strategies.defining.answers import as_move, as_price
from impar_sim.strategies.defining.parameterised import Function


def chooser(function: Function, prices: bool) -> Choose:
    """The move that a strategy or a heuristic makes. It runs both compiled and as plain Python."""
    function = positional(function)

    def chosen(view: View, values: ParameterValues) -> Move:
        return as_move(function(view, *values))

    # `shared` lets compiled code work out only once what does not depend on the move.
    def price_of(view: View, move: Move, given: ParameterValues) -> float:
        shared, values = given
        return as_price(sharing(shared, function, view, move, *values))

    cheapest_move = cheapest(price_of)

    def priced(view: View, values: ParameterValues) -> Move:
        return cheapest_move(view, (new_shared(), values))

    return priced if prices else chosen


def positional(function: Function) -> Function:
    """A copy of a function in which keyword-only arguments may be given by position."""
    code = function.__code__
    code = code.replace(
        co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0, co_posonlyargcount=0
    )
    return types.FunctionType(code, function.__globals__, function.__name__, None, function.__closure__)
