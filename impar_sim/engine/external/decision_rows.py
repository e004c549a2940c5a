"""Kernels that write down decisions as rows, for a model to answer or to learn from."""

from typing import NamedTuple

import numpy as np

from impar_sim.compiler.kernels import kernel
from impar_sim.engine.information.knowledge import survey
from impar_sim.engine.information.observation import ACTIONS, SIZE, action_of, mark_legal, observe
from impar_sim.engine.information.watching import clock_of, game_number, honest_view, move_made
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.tiles import NONE
from impar_sim.native.bits import lowest_bit, without_lowest
from impar_sim.native.jit import compiled, never_inline
from impar_sim.native.memory import Block, byte, word
from impar_sim.native.requests import BoolRows, FloatRows, Packed, WordRows, Words, reader

GAME, ROUND, DISPUTE, SEAT, ENTRY, CLOCK, ACTION, RANDOM, LABELS = range(9)  # a row's labels; RANDOM is 64 bits


class _Request(NamedTuple):
    observations: FloatRows
    legal: BoolRows
    labels: WordRows
    added: Words  # one number: how many rows `add_rows` has written


_request_at = reader(_Request)


class Rows:
    """Room for decisions. A kernel is given `address`."""

    def __init__(self, size: int) -> None:
        self.observations, self.legal = np.zeros((size, SIZE), np.float32), np.zeros((size, ACTIONS), np.bool_)
        self.labels, self._added = np.zeros((size, LABELS), np.int64), np.zeros(1, np.int64)
        self._request = Packed(_Request(self.observations, self.legal, self.labels, self._added))
        self.address = self._request.address

    def take(self) -> int:
        """How many rows a kernel has added. The next start again from the first."""
        count, self._added[0] = int(self._added[0]), 0
        return count


@compiled
def write_row(table: Block, lane: int, rows: int, index: int) -> None:
    """As an honest player would see it. The table must be surveyed."""
    never_inline()
    view, request = honest_view(table, lane), _request_at(rows)
    observe(view, request.observations[index])
    mark_legal(view, request.legal[index])
    labels = request.labels[index]
    labels[GAME], labels[ROUND], labels[SEAT] = game_number(table, lane), view.round, view.seat
    labels[DISPUTE] = view.tiles_each - word(table, at.TILES_LEFT)
    labels[ENTRY] = byte(table, at.owner_row(view.turn) + lane) % at.SEES_OWN
    labels[CLOCK], labels[RANDOM] = clock_of(view), view._draw()
    move = move_made(table, lane)
    labels[ACTION] = action_of(move, view.naming) if move.colour != NONE else NONE


@kernel("observations")
def add_rows(table: Block, rows: int, lanes: int) -> int:
    """Add a row for each of the lanes, or with 0 for each that has a choice. So it can be a decision hook."""
    lanes, added = lanes or word(table, at.ASKED), _request_at(rows).added
    survey(table)
    while lanes:
        write_row(table, lowest_bit(lanes), rows, added[0])
        added[0] += 1
        lanes = without_lowest(lanes)
    return at.DONE
