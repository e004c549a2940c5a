"""A table as Python sees it: its memory, set up for a game, and readable by name."""

import weakref
from collections.abc import Sequence

import numpy as np

from impar_sim.engine import layout as at
from impar_sim.engine.cache import kernel
from impar_sim.engine.layout import LANES, ROW, WORD
from impar_sim.engine.memory import call
from impar_sim.engine.rollout import roll_out
from impar_sim.engine.rules import COLOURS_IN_PLAY, RACK_SIZE, Rules
from impar_sim.engine.stepping import step

# Memory is used again and never freed, so a view that a strategy keeps past its decision cannot crash Python.
_spare: list[np.ndarray] = []


def _blank_memory() -> np.ndarray:
    try:
        memory = _spare.pop()
    except IndexError:
        memory = np.empty(at.SIZE + ROW, np.int8)
    memory.fill(0)
    return memory


def new_stop_flag() -> np.ndarray:
    """Set its one element to make the kernels that share it return early."""
    return np.zeros(1, np.int64)


def roll_out_kernel() -> int:
    return kernel(roll_out, "roll-outs")


class Table:
    """Memory for 64 games. `table[at.ROUND]` is a word, and `table.rows(at.HELD, 5)` is an array of rows."""

    def __init__(self, players: int, rules: Rules, depth: int = 0, stop: np.ndarray | None = None) -> None:
        """`depth` is how many levels of roll-outs the strategies need."""
        memory = _blank_memory()
        weakref.finalize(self, _spare.append, memory)
        self._bytes = memory[-memory.ctypes.data % ROW :][: at.SIZE]
        self._words = self._bytes.view(np.int64)
        self.address: int = self._bytes.ctypes.data
        self.players, self.rules = players, rules
        self.stop = new_stop_flag() if stop is None else stop
        self[at.STOP] = self.stop.ctypes.data
        self[at.PLAYERS] = players
        self[at.COLOURS_USED] = COLOURS_IN_PLAY[players]
        self[at.RACK_TILES] = RACK_SIZE[players]
        self[at.ROUNDS] = rules.rounds
        self[at.SORTED] = rules.rack_order == "sorted"
        self[at.OFF_COLOUR_CHANGES] = rules.off_colour == "changes"
        self[at.WINNER_LEADS] = rules.next_leader == "winner"
        self[at.LAST_WINNER_OPENS] = rules.next_round == "last_winner"
        self[at.TEN_NAMES] = rules.ten_names_colour
        self[at.ACTIVE] = 1
        if depth:
            self.scratch = Table(players, rules, depth - 1, self.stop)
            self[at.SCRATCH] = self.scratch.address
            self[at.ROLL_OUT] = roll_out_kernel()

    def __getitem__(self, offset: int) -> int:
        return int(self._words[offset // WORD])

    def __setitem__(self, offset: int, value: int) -> None:
        self._words[offset // WORD] = value

    def rows(self, start: int, count: int, step: int = ROW) -> np.ndarray:
        """`count` rows that lie `step` bytes apart, as a writable array of [row, lane]."""
        return self._bytes.reshape(-1, LANES)[start // ROW :: step // ROW][:count]

    def row(self, start: int) -> np.ndarray:
        return self._bytes[start : start + LANES]

    def seat(self, policies: Sequence[int], lineup: Sequence[int]) -> None:
        """Give the address of each entry's policy, and the entry at each place."""
        self[at.ENTRIES] = len(policies)
        for entry, policy in enumerate(policies):
            self[at.POLICIES + entry * WORD] = policy
        for place, entry in enumerate(lineup):
            self[at.LINEUP + place * WORD] = entry

    def entry_to_move(self) -> int:
        """In the lane of the decision in hand."""
        return int(self.row(at.RACKS + self[at.TURN] * at.RACK)[self[at.LANE]]) % at.SEES_OWN

    def step(self, action: int, round_: int = 0) -> bool:
        """Take one step of the rules. False if the move was illegal."""
        return call(kernel(step, "the referee"), self.address, action, round_) == at.DONE
