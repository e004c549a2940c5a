"""Many games whose moves come from outside, as Python sees them. scheduler.py explains how they are played."""

import math
from collections.abc import Callable, Collection, Mapping

import numpy as np

from impar_sim.engine.driver.state import State
from impar_sim.engine.driver.table import Failure, Table, flags_of
from impar_sim.engine.external import decision_rows, scheduler
from impar_sim.engine.external.decision_rows import Rows
from impar_sim.engine.information.deciding import leave_move, leave_price, open_decision
from impar_sim.engine.information.observation import action_of, move_of
from impar_sim.engine.setups import Setup
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import ROW, WORD
from impar_sim.errors import RuleError
from impar_sim.native.lanes import LANES
from impar_sim.native.memory import Callback, Memory, call, set_word, word
from impar_sim.native.requests import Packed

GAMES_AT_ONCE = 2048
# A function from observations, their legal actions and 64 random bits for each, to the actions and their prices.
BatchAnswerer = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
SomeSlots = np.ndarray | slice | int


class BadRow(ValueError):
    """A fault in an agent's answer that lies in one row, so that the game of that row can be named."""

    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row


def _row_to_blame(error: Exception) -> int:
    return error.row if isinstance(error, BadRow) else 0


class GameSlots:
    """Slots for games of a seated table. `rows` has a row for each slot, which is its question while it waits."""

    def __init__(self, table: Table, size: int, external: Collection[int], first_game: int = 0) -> None:
        """`external` are the entries whose moves come from outside. `first_game` is for `scheduler.supply_games`."""
        self.table = table
        table.annex.drop_stores()  # of the slots that it had before
        self.rows = Rows(size)
        setup = table.setup
        self._cells = (table[at.SIZE] - at.GAME_ROWS) // ROW
        slot_words = math.ceil((scheduler.CELLS + self._cells) / WORD)
        self._slots = np.zeros((size, slot_words), np.int64)
        self._lane_slots = np.zeros(LANES, np.int64)
        self._schedule = Packed(
            scheduler.Schedule(
                slots=self._slots.ctypes.data,
                slot_size=self._slots.strides[0],
                slot_count=size,
                rows=self.rows.address,
                external=sum(1 << entry for entry in external),
                first_game=first_game,
                queues=np.zeros(2 * setup.rules.rounds * setup.tiles_each * setup.players + 1, np.int64),
                lane_slots=self._lane_slots,
                stores=np.zeros(size, np.int64),
                news=np.zeros(size, np.int64),
            )
        )
        self.address = self._schedule.address
        self.waiting = np.zeros(size, bool)  # as the last run left them
        self._status = self._slots[:, scheduler.STATUS // WORD]
        self.games = self._slots[:, scheduler.GAME // WORD]
        self.seeds = self._slots[:, scheduler.SEED // WORD]  # from which each slot's next game is dealt
        self.seeds[:] = table[at.SEED]
        self.totals = self._by_seat(scheduler.OUTCOME)
        self.shares = self._by_seat(scheduler.SHARES)

    def _by_seat(self, offset: int) -> np.ndarray:
        first = offset // WORD
        return self._slots[:, first : first + self.table.setup.players]

    def start(self, slots: SomeSlots, games: np.ndarray | int) -> None:
        """Start the games with these numbers, as a match counts them, in these slots."""
        self._status[slots] = scheduler.NEW
        self.games[slots] = games

    def answer(self, slots: SomeSlots, actions: np.ndarray | int) -> None:
        """Give the games that wait in these slots their actions, which must be legal."""
        self._status[slots] = scheduler.READY
        self._slots[slots, scheduler.ACTION // WORD] = actions

    def abandon(self, slots: SomeSlots) -> None:
        self._status[slots] = scheduler.IDLE
        self.waiting[slots] = False

    def run(self) -> None:
        """Play on, until every game waits or is over."""
        if not self.table.run(scheduler.run_scheduler, self.address):
            failure = self.table._failure(self.table)
            if isinstance(failure, Failure | RuleError):
                failure.seed = int(self.seeds[self._lane_slots[self.table[at.LANE]]])
            raise failure
        self.waiting = self._status == scheduler.WAITING

    def memory(self) -> list[np.ndarray]:
        """The arrays that hold all its state between runs.

        Writing them into those of another of this size makes a copy, whose strategies recall their games by replay.
        """
        return [self._slots, self.waiting, self.rows.observations, self.rows.legal, self.rows.labels]

    def state(self, slot: int) -> State:
        """A slot's game. It is fit to look at, but not to play on from."""
        stored = self._slots[slot].tobytes()
        words = stored[scheduler.STATE : scheduler.CELLS]
        cells = stored[scheduler.CELLS : scheduler.CELLS + self._cells]
        return State(self.table.setup, words, cells)


class ScheduledTable(Table):
    """A table at which some entries answer many decisions at once. It gives the same tallies as any other."""

    def __init__(self, setup: Setup, depth: int, stop: np.ndarray | None, answers: Mapping[int, BatchAnswerer]) -> None:
        """`answers` are by entry."""
        super().__init__(setup, depth, stop)
        self.answers = answers

    def _play(self, first: int, stop: int) -> None:
        """Play the deals in slots, a part at a time, and then let the usual kernel tally the finished games."""
        rotations = self[at.ROTATIONS]
        deals = stop - first
        parts = max(1, deals * rotations // GAMES_AT_ONCE)
        for part in range(parts):
            start = first + deals * part // parts
            end = first + deals * (part + 1) // parts
            slots = self._played(np.arange(start * rotations, end * rotations))
            self[at.GAME_SOURCE] = scheduler.supply_games.address(self.flags)
            self[at.GAME_SOURCE_INPUT] = slots.address
            super()._play(start, end)

    def _played(self, games: np.ndarray) -> GameSlots:
        """Slots in which the games with these numbers have been played to the end."""
        slots = GameSlots(self, len(games), self.answers, games[0])
        is_skipped = (self[at.SKIPPED_ROTATIONS] >> (games % self[at.ROTATIONS])) & 1
        wanted = np.flatnonzero(is_skipped == 0)
        slots.start(wanted, games[wanted])
        slots.run()
        while slots.waiting.any():
            for entry in self.answers:
                self._answer_for(entry, slots)
            slots.run()
        return slots

    def _answer_for(self, entry: int, slots: GameSlots) -> None:
        """Ask one entry about all the games that wait for it."""
        rows = slots.rows
        asked = np.flatnonzero(slots.waiting & (rows.labels[:, decision_rows.ENTRY] == entry))
        if not len(asked):
            return
        try:
            actions, _ = self.answers[entry](
                rows.observations.take(asked, 0), rows.legal.take(asked, 0), rows.labels[asked, decision_rows.RANDOM]
            )
            slots.answer(asked, actions)
        except Exception as error:
            slot = asked[_row_to_blame(error)]
            policy = self[at.POLICIES + entry * WORD]
            raise Failure(policy, int(slots.games[slot]), slots.state(slot).view(), error) from None


def at_one_table(answer: BatchAnswerer, setup: Setup) -> Callback:
    """A policy's Python that answers just the lanes which it is asked about: in roll-outs, or for one decision."""
    add_rows = decision_rows.add_rows.address(flags_of(setup))

    def decide_all(address: int, lanes: int, _: int) -> int:
        size = word(Memory.at(address, WORD), at.SIZE)
        table = Memory.at(address, size)
        rows = Rows(LANES)
        asked = [lane for lane in range(LANES) if (lanes >> lane) & 1]
        call(add_rows, table, rows.address, lanes)
        some = slice(len(asked))
        try:
            actions, prices = answer(rows.observations[some], rows.legal[some], rows.labels[some, decision_rows.RANDOM])
        except Exception as error:
            set_word(table, at.LANE, asked[_row_to_blame(error)])
            raise
        for lane, action in zip(asked, actions.tolist(), strict=True):
            leave_move(table, lane, move_of(action))
        view = open_decision(table, asked[0])
        for index, move in enumerate(view.moves):
            leave_price(view, index, float(prices[0, action_of(move, view.naming)]))
        return at.DONE

    return Callback(decide_all, at.FAILED)
