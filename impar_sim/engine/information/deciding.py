"""The strategy's side of the call: a view for each lane, the choice of a move, and the record that makes a policy."""

import functools
import math
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from impar_sim.compiler.kernels import Flags
from impar_sim.engine.information.imagined import games  # noqa: F401  # it has what `view.imagine` compiles to
from impar_sim.engine.information.knowledge import first_draw, focus, game_draw, needs_survey, survey
from impar_sim.engine.information.policies import Policy
from impar_sim.engine.information.quick_view import QuickView, server
from impar_sim.engine.information.view import View
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import WORD
from impar_sim.engine.tiles import MAX_TILES, MAX_VALUE, Move
from impar_sim.native.bits import lowest_bit, without_lowest
from impar_sim.native.bitsets import placed, set_bits
from impar_sim.native.jit import inlined
from impar_sim.native.memory import (
    Block,
    Callback,
    Memory,
    atomic_word,
    set_byte,
    set_real,
    set_word,
    word,
)
from impar_sim.native.requests import tuple_reader, words_of
from impar_sim.native.signatures import ConstantType

ParameterValues = tuple[Any, ...]  # of a strategy, in the order of its signature
Choose = Callable[[View, ParameterValues], Move]
_OVER = "this view's decision is over; copy what you need from a view before you return"


class _InHand(threading.local):
    """`table` is the address of the table at which this thread is making a decision in plain Python, or 0."""

    table = 0


in_hand = _InHand()


@inlined
def _enter_lane(table: Block, lane: int) -> None:
    set_word(table, at.LANE, lane)
    set_word(table, at.DRAWS, first_draw(table))
    set_word(table, at.SAMPLED_MOVES, 0)
    set_bits(table, at.FORECAST_TILES, placed(0, 0))


@inlined
def open_decision(table: Block, lane: int) -> View:
    """Make a lane's decision the one in hand, and return its view. The table must have been surveyed."""
    _enter_lane(table, lane)
    if needs_survey():
        focus(table, lane)
    return View(table, lane)


@inlined
def leave_price(view: View, index: int, price: float) -> None:
    """Leave a heuristic's price for `Table.decide` to read. `index` is the move's place in `view.moves`."""
    # Masking proves that the write stays within PRICES, so LLVM can keep the rest of the table in registers.
    set_real(view._table, at.PRICES + (index & MAX_TILES) * WORD, price)


def spare_key(view: View) -> int:
    """A random number of this decision, which is none of those that the view or its roll-outs draw."""
    return game_draw(view._table, view._lane, first_draw(view._table) - 2)


def cheapest(price_of: Callable[[View, Move, ParameterValues], float]) -> Choose:
    """Turn a heuristic into the choice of its cheapest move, the first of equals. That runs compiled and in Python."""

    def choose(view: View, values: ParameterValues) -> Move:
        moves = view.moves
        best = moves._first()
        best_price = math.inf
        for index, move in enumerate(moves):
            price = price_of(view, move, values)
            leave_price(view, index, price)
            if price < best_price:
                best = move
                best_price = price
        return best

    return choose


@inlined
def leave_move(table: Block, lane: int, move: Move) -> None:
    set_byte(table, at.MOVE_COLOUR + lane, move.colour)
    set_byte(table, at.MOVE_POSITION + lane, move.position)


def in_compiled_code(choose: Choose, kinds: Sequence[Any]) -> Callable[[Block, int, int], int]:
    """A policy's code, ready to be compiled, which makes a move in each lane that it is given.

    `kinds` are the types of the strategy's parameters.
    """
    read_values = tuple_reader(kinds)

    def decide_all(table: Block, lanes: int, policy: int) -> int:
        if atomic_word(word(table, at.STOP)):  # once a call is enough: a slow strategy is given few lanes at a time
            return at.STOPPED
        values = read_values(policy + at.POLICY_PARAMETERS)
        if needs_survey():
            survey(table)
        while lanes:
            lane = lowest_bit(lanes)
            lanes = without_lowest(lanes)
            move = choose(open_decision(table, lane), values)
            if not (0 <= move.colour < at.colour_rows() and 0 <= move.position < MAX_VALUE):
                raise ValueError  # the engine checks the rest
            leave_move(table, lane, move)
        return at.DONE

    return decide_all


def in_python(choose: Callable[[View, int], Move], flags: Flags) -> Callback:
    """A policy's Python, as a callback.

    `choose` gets the view, and the status with which compiled code gave up, or 0.
    """
    serve = functools.cache(lambda: server(flags))  # most compiled strategies never need it

    def decide_all(address: int, lanes: int, status: int) -> int:
        size = word(Memory.at(address, WORD), at.SIZE)
        lanes %= 2**64  # lane 63 arrives as the sign
        while lanes:
            lane = lowest_bit(lanes)
            lanes = without_lowest(lanes)
            table = Memory.at(address, size)  # a new one each time, since closing a view closes its memory
            if atomic_word(word(table, at.STOP)):
                return at.STOPPED
            _enter_lane(table, lane)
            view = QuickView(table, lane, serve())
            outer = in_hand.table
            in_hand.table = address
            try:
                leave_move(table, lane, choose(view, min(status, 0)))
            finally:
                in_hand.table = outer
                view._close(_OVER)
        return at.DONE

    return Callback(decide_all, at.FAILED)


def kind_of(value: Any) -> Any:
    """The type by which compiled code takes a parameter. What has no numbers is compiled in."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim
    if isinstance(value, tuple):
        return list(map(kind_of, value))
    return type(value) if type(value) in (bool, int, float, Policy) else ConstantType(value)


def policy_record(
    code: int, python: int, values: ParameterValues, directory: np.ndarray, cheats: bool, remembers: bool
) -> np.ndarray:
    """Lay a strategy and its parameters out in memory. The engine knows the policy by this array's address.

    The caller must keep the `directory`, and any array among the values.
    """
    passed = [each for each in values if not isinstance(kind_of(each), ConstantType)]
    numbers = [each._address if isinstance(each, Policy) else each for each in passed]
    return words_of([code, python, cheats, remembers, directory, *numbers])
