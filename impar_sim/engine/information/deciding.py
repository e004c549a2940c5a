"""The strategy's side of the call: a view for each lane, the choice of a move, and the record that makes a policy."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from impar_sim.compiler.kernels import Flags
from impar_sim.engine.information.knowledge import first_draw, focus, game_draw, needs_survey, survey
from impar_sim.engine.information.quick_view import QuickView, server
from impar_sim.engine.information.view import Policy, View
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import WORD
from impar_sim.engine.tiles import MAX_TILES, MAX_VALUE, Move
from impar_sim.native.bits import lowest_bit, without_lowest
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

Values = tuple[Any, ...]
Choose = Callable[[View, Values], Move]
_OVER = "this view's decision is over; copy what you need from a view before you return"


@inlined
def _enter_lane(table: Block, lane: int) -> None:
    set_word(table, at.LANE, lane)
    set_word(table, at.DRAWS, first_draw(table))


@inlined
def open_decision(table: Block, lane: int) -> View:
    _enter_lane(table, lane)
    if needs_survey():
        focus(table, lane)
    return View(table, lane)


@inlined
def leave_price(view: View, index: int, price: float) -> None:
    """For `Table.decide` to read. `index` is the move's, in `view.moves`."""
    # Masking proves that the write stays within PRICES, so LLVM can keep the rest of the table in registers.
    set_real(view._table, at.PRICES + (index & MAX_TILES) * WORD, price)


def spare_key(view: View) -> int:
    """A random number of this decision, which is none of those that the view or its roll-outs draw."""
    return game_draw(view._table, view._lane, first_draw(view._table) - 2)


def cheapest(price_of: Callable[[View, Move, Values], float]) -> Choose:
    """The choice of the cheapest move, the first of equals. It runs both compiled and as plain Python."""

    def choose(view: View, values: Values) -> Move:
        moves = view.moves
        best, best_price = moves._first(), math.inf
        for index, move in enumerate(moves):
            price = price_of(view, move, values)
            leave_price(view, index, price)
            if price < best_price:
                best, best_price = move, price
        return best

    return choose


@inlined
def leave_move(table: Block, lane: int, move: Move) -> None:
    set_byte(table, at.MOVE_COLOUR + lane, move.colour)
    set_byte(table, at.MOVE_POSITION + lane, move.position)


def in_compiled_code(choose: Choose, kinds: Sequence[Any]) -> Callable[[Block, int, int], int]:
    """A policy's code, to be compiled: make a move in each of `lanes`. `kinds` are its parameters'."""
    read_values = tuple_reader([Policy if kind is str else kind for kind in kinds])

    def decide_all(table: Block, lanes: int, policy: int) -> int:
        if atomic_word(word(table, at.STOP)):  # once a call is enough: a slow strategy is given few lanes at a time
            return at.STOPPED
        values = read_values(policy + at.POLICY_PARAMETERS)
        if needs_survey():
            survey(table)
        while lanes:
            lane, lanes = lowest_bit(lanes), without_lowest(lanes)
            move = choose(open_decision(table, lane), values)
            if not (0 <= move.colour < at.colour_rows() and 0 <= move.position < MAX_VALUE):
                raise ValueError  # the engine checks the rest
            leave_move(table, lane, move)
        return at.DONE

    return decide_all


def in_python(choose: Callable[[View, int], Move], flags: Flags) -> Callback:
    """A policy's Python. `choose` also gets the status with which compiled code gave up, if it did."""
    serve = functools.cache(lambda: server(flags))  # most compiled strategies never need it

    def decide_all(address: int, lanes: int, status: int) -> int:
        size, lanes = word(Memory.at(address, WORD), at.SIZE), lanes % 2**64
        while lanes:
            table, lane, lanes = Memory.at(address, size), lowest_bit(lanes), without_lowest(lanes)
            if atomic_word(word(table, at.STOP)):
                return at.STOPPED
            _enter_lane(table, lane)
            view = QuickView(table, lane, serve())
            try:
                leave_move(table, lane, choose(view, min(status, 0)))
            finally:
                view._close(_OVER)
        return at.DONE

    return Callback(decide_all, at.FAILED)


def policy_record(code: int, python: int, cheats: bool, values: Values) -> np.ndarray:
    """The memory whose address is a policy."""
    return words_of([code, python, cheats, *(each._address if isinstance(each, Policy) else each for each in values)])
