"""Kernels that write down decisions as rows, for a model to answer or to learn from."""

from typing import NamedTuple

import numpy as np

from impar_sim.compiler.kernels import kernel
from impar_sim.engine.information.knowledge import survey
from impar_sim.engine.information.observation import ACTIONS, SIZE, action_of, mark_legal, observe
from impar_sim.engine.information.watching import game_number, honest_view, move_made
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.clock import clock_of
from impar_sim.engine.tiles import NONE
from impar_sim.native.bits import lowest_bit, without_lowest
from impar_sim.native.jit import compiled, never_inline
from impar_sim.native.memory import Block, byte, word
from impar_sim.native.requests import BoolRows, FloatRows, Packed, WordRows, Words, reader

# The columns of a row's labels, and how many there are. RANDOM is 64 random bits.
GAME, ROUND, DISPUTE, SEAT, ENTRY, CLOCK, ACTION, RANDOM, LABELS = range(9)


class _Request(NamedTuple):
    observations: FloatRows
    legal: BoolRows
    labels: WordRows
    added: Words  # one number: how many rows `add_rows` has written


_request_at = reader(_Request)


class Rows:
    """Room for decisions, each an observation, its legal actions and its labels. A kernel is given its `address`."""

    def __init__(self, size: int) -> None:
        self.observations = np.zeros((size, SIZE), np.float32)
        self.legal = np.zeros((size, ACTIONS), np.bool_)
        self.labels = np.zeros((size, LABELS), np.int64)
        self._added = np.zeros(1, np.int64)
        self._request = Packed(_Request(self.observations, self.legal, self.labels, self._added))
        self.address = self._request.address

    def take(self) -> int:
        """Return how many rows the kernel has added, and let it start again from the first."""
        count = int(self._added[0])
        self._added[0] = 0
        return count


@compiled
def write_row(table: Block, lane: int, rows: int, index: int) -> None:
    """Write a lane's decision, as an honest player would see it, at this index. The table must have been surveyed."""
    never_inline()
    view = honest_view(table, lane)
    request = _request_at(rows)
    observe(view, request.observations[index])
    mark_legal(view, request.legal[index])
    labels = request.labels[index]
    labels[GAME] = game_number(table, lane)
    labels[ROUND] = view.round
    labels[SEAT] = view.seat
    labels[DISPUTE] = view.tiles_each - word(table, at.TILES_LEFT)
    labels[ENTRY] = byte(table, at.owner_row(view.turn) + lane) % at.SEES_OWN
    labels[CLOCK] = clock_of(table)
    labels[RANDOM] = view._draw()
    move = move_made(table, lane)
    labels[ACTION] = action_of(move, view.naming) if move.colour != NONE else NONE


@kernel("observations")
def add_rows(table: Block, rows: int, lanes: int) -> int:
    """Add a row for each of the lanes.

    With 0, as when it is a decision hook, those are the lanes that have a choice.
    """
    if not lanes:
        lanes = word(table, at.ASKED)
    added = _request_at(rows).added
    survey(table)
    while lanes:
        write_row(table, lowest_bit(lanes), rows, added[0])
        added[0] += 1
        lanes = without_lowest(lanes)
    return at.DONE
