"""Many games whose moves come from outside, as Python sees them. waves.py explains how they are played."""

from collections.abc import Callable, Collection, Mapping

import numpy as np

from impar_sim.engine import layout as at
from impar_sim.engine import observing, waves
from impar_sim.engine.deciding import leave_move, leave_price, open_decision
from impar_sim.engine.layout import ROW, WORD
from impar_sim.engine.observation import action_of, move_of
from impar_sim.engine.observing import Rows
from impar_sim.engine.setups import Setup
from impar_sim.engine.state import State
from impar_sim.engine.table import Failure, Table, facts_of, kernel
from impar_sim.native.lanes import LANES
from impar_sim.native.memory import Callback, Memory, call, set_word, word

GAMES_AT_ONCE = 2048
# From observations, their legal actions and 64 random bits for each, to the actions and their prices.
Answer = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
Some = np.ndarray | slice | int  # slots


class BadRow(ValueError):
    """An answer's fault that lies in one row."""

    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row


class Pool:
    """Slots for games of a seated table. `rows` has a row for each slot, which is its question while it waits."""

    def __init__(self, table: Table, size: int, outsiders: Collection[int], first_game: int = 0) -> None:
        """`outsiders` are the entries whose moves come from outside. `first_game` is for `waves.supply_games`."""
        self.table, self.rows, setup = table, Rows(size), table.setup
        self._cells = (table[at.SIZE] - at.GAME_ROWS) // ROW
        self._slots = np.zeros((size, -(-(waves.CELLS + self._cells) // WORD)), np.int64)
        self._queues = np.zeros(2 * setup.rules.rounds * setup.tiles_each * setup.players + 1, np.int64)
        self._words = np.zeros(waves.POOL_WORDS, np.int64)
        for offset, value in {
            waves.SLOTS: self._slots.ctypes.data,
            waves.SLOT_SIZE: self._slots.strides[0],
            waves.SLOT_COUNT: size,
            waves.FIRST_GAME: first_game,
            waves.ROWS: self.rows.request.ctypes.data,
            waves.OUTSIDERS: sum(1 << entry for entry in outsiders),
            waves.QUEUES: self._queues.ctypes.data,
            waves.CLOCKS: len(self._queues),
        }.items():
            self._words[offset // WORD] = value
        self.address = self._words.ctypes.data
        self.waiting = np.zeros(size, bool)  # as the last run left them
        self._status, self.games = self._slots[:, waves.STATUS // WORD], self._slots[:, waves.GAME // WORD]
        self.totals, self.shares = (
            self._slots[:, start // WORD :][:, : setup.players] for start in (waves.OUTCOME, waves.SHARES)
        )

    def start(self, slots: Some, games: np.ndarray | int) -> None:
        """The games of these numbers, as a match counts them."""
        self._status[slots], self.games[slots] = waves.NEW, games

    def answer(self, slots: Some, actions: np.ndarray | int) -> None:
        """They must be legal."""
        self._status[slots], self._slots[slots, waves.ACTION // WORD] = waves.READY, actions

    def abandon(self, slots: Some) -> None:
        self._status[slots], self.waiting[slots] = waves.IDLE, False

    def run(self) -> None:
        """Play on, until every game waits or is over."""
        if not self.table.run(waves.run_waves, self.address):
            raise self.table._failure(self.table)
        self.waiting = self._status == waves.WAITING

    def state(self, slot: int) -> State:
        """To look at, and not to play on from."""
        stored = self._slots[slot].tobytes()
        return State(self.table.setup, stored[waves.STATE : waves.CELLS], stored[waves.CELLS :][: self._cells])


class PooledTable(Table):
    """A table at which some entries answer many decisions at once. It gives the same tallies as any other."""

    def __init__(self, setup: Setup, depth: int, stop: np.ndarray | None, answers: Mapping[int, Answer]) -> None:
        """`answers` are by entry."""
        super().__init__(setup, depth, stop)
        self.answers = answers

    def _play(self, first: int, stop: int) -> None:
        rotations = self[at.ROTATIONS]
        parts = max(1, (stop - first) * rotations // GAMES_AT_ONCE)
        for part in range(parts):
            start, end = (first + (stop - first) * each // parts for each in (part, part + 1))
            pool = self._played(np.arange(start * rotations, end * rotations))
            self[at.STAND_IN], self[at.ELSEWHERE] = kernel(waves.supply_games, self.facts), pool.address
            super()._play(start, end)

    def _played(self, games: np.ndarray) -> Pool:
        pool = Pool(self, len(games), self.answers, games[0])
        wanted = np.flatnonzero(self[at.SKIPPED_ROTATIONS] >> games % self[at.ROTATIONS] & 1 == 0)
        pool.start(wanted, games[wanted])
        pool.run()
        while (waiting := pool.waiting).any():
            rows = pool.rows
            for entry, answer in self.answers.items():
                slots = np.flatnonzero(waiting & (rows.facts[:, observing.ENTRY] == entry))
                if len(slots):
                    try:
                        asked = rows.observations.take(slots, 0), rows.legal.take(slots, 0)
                        pool.answer(slots, answer(*asked, rows.facts[slots, observing.RANDOM])[0])
                    except Exception as error:
                        slot, policy = slots[getattr(error, "row", 0)], self[at.POLICIES + entry * WORD]
                        raise Failure(policy, int(games[slot]), pool.state(slot).view(), error) from None
            pool.run()
        return pool


def at_one_table(answer: Answer, setup: Setup) -> Callback:
    """A policy's Python that answers just the lanes which it is asked about: in roll-outs, or for one decision."""
    add_rows = kernel(observing.add_rows, facts_of(setup))

    def decide_all(address: int, lanes: int, _: int) -> int:
        table, rows = Memory.at(address, word(Memory.at(address, WORD), at.SIZE)), Rows(LANES)
        asked = [lane for lane in range(LANES) if lanes >> lane & 1]
        call(add_rows, table, rows.request.ctypes.data, lanes)
        some = slice(len(asked))
        try:
            actions, prices = answer(rows.observations[some], rows.legal[some], rows.facts[some, observing.RANDOM])
        except Exception as error:
            set_word(table, at.LANE, asked[getattr(error, "row", 0)])
            raise
        for lane, action in zip(asked, actions.tolist(), strict=True):
            leave_move(table, lane, move_of(action))
        view = open_decision(table, asked[0])
        for index, move in enumerate(view.moves):
            leave_price(view, index, float(prices[0, action_of(move, view.naming)]))
        return at.DONE

    return Callback(decide_all, at.FAILED)
