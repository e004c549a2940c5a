"""Many finished games as arrays, which is how they reach pandas and records."""

import functools

import numpy as np

from impar_sim.compiler.kernels import Kernel
from impar_sim.engine.setups import Setup
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.game_hooks import HISTORY_HEADER, OUTCOME_ROWS, copy_history
from impar_sim.engine.simulator.layout import ROW
from impar_sim.engine.simulator.scores import joined_score
from impar_sim.native.arrays import aligned_zeros
from impar_sim.native.lanes import LANES


class History:
    """The last two axes of each array are a deal's games and the deals. What a game never reached is rubbish.

    Unless it is `whole`, it has only who sat where, and how they did.
    """

    kernel = copy_history

    def __init__(self, setup: Setup, deals: range, rotations: int, whole: bool = True) -> None:
        self.setup, self.deals, self.rotations = setup, range(deals.start, deals.stop), rotations
        bags, *_, end = at.history_of(setup)
        count, width = ((end if whole else bags) - at.SCORES) // ROW, len(self.deals) + LANES
        self._shape = (OUTCOME_ROWS + count, rotations, width)
        self.memory = aligned_zeros(HISTORY_HEADER + int(np.prod(self._shape))).view(np.int8)
        self.memory[:HISTORY_HEADER].view(np.int64)[:2] = count, width

    @property
    def hook(self) -> tuple[Kernel, int]:
        """For `Table.play`, which fills it in."""
        return self.kernel, self.memory.ctypes.data

    @property
    def _all(self) -> np.ndarray:
        return self.memory[HISTORY_HEADER:].reshape(self._shape)[:, :, : len(self.deals)]

    def _rows(self, start: int, *shape: int) -> np.ndarray:
        rows = self._all[OUTCOME_ROWS + (start - at.SCORES) // ROW :][: int(np.prod(shape))]
        return rows.reshape(*shape, *rows.shape[1:])

    @property
    def last_round(self) -> np.ndarray:
        return self._all[0]

    @property
    def _owners(self) -> np.ndarray:
        return self._all[1:][: 2 * self.setup.players : 2]

    @property
    def entries(self) -> np.ndarray:
        """[seat]"""
        return self._owners & at.SEES_OWN - 1

    @property
    def has_sorted_rack(self) -> np.ndarray:
        """[seat]. A cheater's is sorted whatever the rules."""
        return self._owners >= (0 if self.setup.rules.rack_order == "sorted" else at.SEES_OWN)

    @property
    def shares(self) -> np.ndarray:
        """[seat], in units of 1 / WIN."""
        return self._all[2:][: 2 * self.setup.players : 2]

    @property
    def reached(self) -> np.ndarray:
        """[round]"""
        return np.arange(self.setup.rules.rounds, dtype=np.int8)[:, None, None] <= self.last_round

    @functools.cached_property
    def scores(self) -> np.ndarray:
        """[round, seat], and 0 in a round that was not reached."""
        rows = self._rows(at.SCORES, self.setup.rules.rounds, at.ROUND_ROWS // ROW)[:, : 2 * self.setup.players]
        return joined_score(rows[:, ::2], rows[:, 1::2].astype(np.int16)) * self.reached[:, None]

    @property
    def bags(self) -> np.ndarray:
        """[round, place]: the tiles' codes, seat by seat and then the undealt ones."""
        return self._rows(at.history_of(self.setup)[0], self.setup.rules.rounds, self.setup.bag_size)

    def _of_disputes(self, row: int) -> np.ndarray:
        shape = self.setup.rules.rounds, self.setup.tiles_each, at.DISPUTE // ROW
        return self._rows(at.history_of(self.setup)[1], *shape)[:, :, row // ROW]

    def _of_plays(self, row: int) -> np.ndarray:
        shape = self.setup.rules.rounds, self.setup.tiles_each, self.setup.players, at.PLAY // ROW
        return self._rows(at.history_of(self.setup)[2], *shape)[:, :, :, row // ROW]

    def round_the_table(self, seats: np.ndarray) -> np.ndarray:
        return seats - (seats >= self.setup.players) * np.int8(self.setup.players)

    @property
    def leaders(self) -> np.ndarray:
        """[round, dispute]"""
        return self._of_disputes(at.DISPUTE_LEADER)

    @functools.cached_property
    def winners(self) -> np.ndarray:
        """[round, dispute]"""
        return self.round_the_table(self.leaders + self._of_disputes(at.DISPUTE_WINNING))

    @property
    def points(self) -> np.ndarray:
        """[round, dispute]"""
        return self._of_disputes(at.DISPUTE_POINTS)

    @property
    def tiles(self) -> np.ndarray:
        """[round, dispute, turn]: their codes."""
        return self._of_plays(at.PLAY_TILE)

    @property
    def namings(self) -> np.ndarray:
        """[round, dispute, turn]: the colour that was named, or -1."""
        return self._of_plays(at.PLAY_NAMES)

    def games_of_first_deal(self) -> list[bytes]:
        """Each in a form that is equal only for the same plays by the same strategies."""
        games = [
            (self.entries[:, each, 0], self.tiles[..., each, 0][self.reached[:, each, 0]])
            for each in range(self.rotations)
        ]
        return [entries.tobytes() + tiles.tobytes() for entries, tiles in games]


def by_game(array: np.ndarray) -> np.ndarray:
    """One of a History's arrays, with the games first and in order."""
    moved = np.moveaxis(array, (-1, -2), (0, 1))
    return moved.reshape(-1, *moved.shape[2:])
