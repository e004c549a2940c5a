"""Many finished games as arrays, which is how they reach pandas and records, and the game hook that fills them in."""

import functools
import math

import numpy as np

from impar_sim.compiler.kernels import Kernel, kernel
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.setups import Setup
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import DONE, ROW, WORD
from impar_sim.engine.simulator.scores import joined_score
from impar_sim.native.arrays import aligned_zeros
from impar_sim.native.lanes import LANES, load, store
from impar_sim.native.memory import Block, word

# A history's memory starts with two words: how many rows of the table it copies, and their length. Its first rows are
# each game's last round, and then by seat the owner and the share of the win. The table's rows from SCORES on follow.
_HEADER = ROW
_LAST_ROUND, _OWNER, _SHARE = range(3)
_OUTCOME_ROWS = 1 + 2 * MAX_PLAYERS


@kernel("the games' histories")
def copy_history(table: Block, out: int, offset: int) -> int:
    """The game hook that copies the games which have just ended into a History's memory."""
    count = word(out, 0)
    width = word(out, WORD)
    start = _HEADER + word(table, at.ROTATION) * width + offset
    step = word(table, at.ROTATIONS) * width
    store(out, start + _LAST_ROUND * step, load(table, at.LAST_ROUND))
    for seat in range(word(table, at.PLAYERS)):
        store(out, start + (_OWNER + 2 * seat) * step, load(table, at.SEATED + seat * ROW))
        store(out, start + (_SHARE + 2 * seat) * step, load(table, at.SHARES + seat * ROW))
    for row in range(count):
        store(out, start + (_OUTCOME_ROWS + row) * step, load(table, at.SCORES + row * ROW))
    return DONE


class History:
    """The games of a range of deals. The last two axes of each array are a deal's games and the deals.

    Each array's docstring names the axes before those. What a game never reached is rubbish. Unless the history is
    `whole`, it has only who sat where, and how they did.
    """

    kernel = copy_history

    def __init__(self, setup: Setup, deals: range, rotations: int, whole: bool = True) -> None:
        self.setup = setup
        self.deals = range(deals.start, deals.stop)
        self.rotations = rotations
        self._layout = at.history_of(setup)
        end = self._layout.end if whole else self._layout.bags
        count = (end - at.SCORES) // ROW
        width = len(self.deals) + LANES  # the hook writes whole rows, however few of their lanes are in use
        self._shape = (_OUTCOME_ROWS + count, rotations, width)
        self.memory = aligned_zeros(_HEADER + math.prod(self._shape)).view(np.int8)
        self.memory[:_HEADER].view(np.int64)[:2] = count, width

    @property
    def hook(self) -> tuple[Kernel, int]:
        """The game hook and its output, to be given to `Table.play`, which then fills the history in."""
        return self.kernel, self.memory.ctypes.data

    @property
    def _all(self) -> np.ndarray:
        return self.memory[_HEADER:].reshape(self._shape)[:, :, : len(self.deals)]

    def _rows(self, start: int, *shape: int) -> np.ndarray:
        """The table's rows from the offset `start` on, in this shape."""
        first = _OUTCOME_ROWS + (start - at.SCORES) // ROW
        rows = self._all[first : first + math.prod(shape)]
        return rows.reshape(*shape, *rows.shape[1:])

    def _by_seat(self, first: int) -> np.ndarray:
        return self._all[first : first + 2 * self.setup.players : 2]

    @property
    def last_round(self) -> np.ndarray:
        return self._all[_LAST_ROUND]

    @property
    def entries(self) -> np.ndarray:
        """[seat]: the entry that sat there."""
        return self._by_seat(_OWNER) & (at.SEES_OWN - 1)

    @property
    def has_sorted_rack(self) -> np.ndarray:
        """[seat]: whether its rack was sorted, as a cheater's is whatever the rules."""
        least_sorted_owner = 0 if self.setup.rules.rack_order == "sorted" else at.SEES_OWN
        return self._by_seat(_OWNER) >= least_sorted_owner

    @property
    def shares(self) -> np.ndarray:
        """[seat]: its share of the win, in units of 1 / WIN."""
        return self._by_seat(_SHARE)

    @property
    def reached(self) -> np.ndarray:
        """[round]: whether the game had that round."""
        return np.arange(self.setup.rules.rounds, dtype=np.int8)[:, None, None] <= self.last_round

    @functools.cached_property
    def scores(self) -> np.ndarray:
        """[round, seat]: its score, which is 0 in a round that was not reached."""
        rows = self._rows(at.SCORES, self.setup.rules.rounds, at.ROUND_ROWS // ROW)[:, : 2 * self.setup.players]
        units = rows[:, ::2]
        carries = rows[:, 1::2].astype(np.int16)
        return joined_score(units, carries) * self.reached[:, None]

    @property
    def bags(self) -> np.ndarray:
        """[round, place]: the tiles' codes, seat by seat and then the undealt ones."""
        return self._rows(self._layout.bags, self.setup.rules.rounds, self.setup.bag_size)

    def _of_disputes(self, row: int) -> np.ndarray:
        shape = self.setup.rules.rounds, self.setup.tiles_each, at.DISPUTE // ROW
        return self._rows(self._layout.disputes, *shape)[:, :, row // ROW]

    def _of_plays(self, row: int) -> np.ndarray:
        shape = self.setup.rules.rounds, self.setup.tiles_each, self.setup.players, at.PLAY // ROW
        return self._rows(self._layout.plays, *shape)[:, :, :, row // ROW]

    def round_the_table(self, seats: np.ndarray) -> np.ndarray:
        """`seats % players`, for seats under twice that. It is far quicker than a division."""
        return seats - (seats >= self.setup.players) * np.int8(self.setup.players)

    @property
    def leaders(self) -> np.ndarray:
        """[round, dispute]: the seat that led it."""
        return self._of_disputes(at.DISPUTE_LEADER)

    @functools.cached_property
    def winners(self) -> np.ndarray:
        """[round, dispute]: the seat that took it."""
        return self.round_the_table(self.leaders + self._of_disputes(at.DISPUTE_WINNING))

    @property
    def points(self) -> np.ndarray:
        """[round, dispute]: the points that it gave."""
        return self._of_disputes(at.DISPUTE_POINTS)

    @property
    def tiles(self) -> np.ndarray:
        """[round, dispute, turn]: the code of the tile that was played."""
        return self._of_plays(at.PLAY_TILE)

    @property
    def namings(self) -> np.ndarray:
        """[round, dispute, turn]: the colour that was named, or -1."""
        return self._of_plays(at.PLAY_NAMES)

    def games_of_first_deal(self) -> list[bytes]:
        """The games of the first deal, in a form that is equal only for the same plays by the same strategies."""
        games = []
        for rotation in range(self.rotations):
            entries = self.entries[:, rotation, 0]
            tiles = self.tiles[..., rotation, 0][self.reached[:, rotation, 0]]
            games.append(entries.tobytes() + tiles.tobytes())
        return games


def by_game(array: np.ndarray) -> np.ndarray:
    """One of a History's arrays, with the games first and in order."""
    moved = np.moveaxis(array, (-1, -2), (0, 1))
    return moved.reshape(-1, *moved.shape[2:])
