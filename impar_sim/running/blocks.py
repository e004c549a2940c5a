"""Collecting recombined games: those made by mixing the rounds of a block of deals. stats/recombined.py reads them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from impar_sim.engine.driver.table import LANES
from impar_sim.engine.house_rules import DISPUTE_OPTIONS
from impar_sim.engine.simulator.recombining import COLUMNS, ENTRY_COLUMNS, Mixing, new_mixing, recombine
from impar_sim.native.requests import Packed
from impar_sim.running.matchups import Collector, Matchup
from impar_sim.running.sittings import Chunk, Sitting
from impar_sim.running.tallies import Counts
from impar_sim.strategies.compiling.independence import plays_every_round_alike
from impar_sim.strategies.house_rule import rulers_of

# A block is a row of numbers. After the engine's columns, it has the rival's shares, its number of deals, and a 1.
RIVAL_COLUMN, DEALS_COLUMN, ONE_COLUMN, WIDTH = range(COLUMNS, COLUMNS + 4)
_DEALS_FOR_EACH_ORDER = 8  # in a block, on average: more would cut the variance by only a tenth
_ENOUGH_BLOCKS = 32  # to measure their spread by: fewer would widen the intervals
_SMALLEST_BLOCK = 4  # deals


class Blocks(Counts):
    """The sums over blocks of every product of two of a block's numbers."""

    @classmethod
    def of_rows(cls, rows: np.ndarray) -> "Blocks":
        """The subtally of some blocks, given as [block, column]."""
        return cls((rows.T @ rows).ravel().tolist())

    @property
    def products(self) -> np.ndarray:
        """The sums as [column, column], in Python's integers."""
        return np.array(self.counts, object).reshape(WIDTH, WIDTH)


@dataclass(frozen=True)
class Recombiner(Collector):
    """Mixes the rounds of different deals into more games. Whoever asks for it must know that they are independent.

    Larger blocks mix better, but an interval is wide until there are many. So a run that stops on its interval says
    how many deals it expects, and gets blocks that are small enough for those.
    """

    largest_block: int | None = None

    subtally = Blocks
    kernels = (recombine,)
    trusts_compiler = True

    @classmethod
    def for_run_of(cls, deals: float) -> "Recombiner":
        """One that cuts so many deals into enough blocks."""
        block = _SMALLEST_BLOCK
        while 2 * block * _ENOUGH_BLOCKS <= deals:
            block *= 2
        return cls(block)

    @property
    def key(self) -> str:
        return repr(self)

    def block(self, matchup: Matchup) -> int:
        """Only deals with the same order round the table are mixed, so a line-up with more orders needs more deals."""
        seatings = 1 if matchup.fixed_seats else len(set(permutations(matchup.lineup)))
        full = LANES * math.ceil(_DEALS_FOR_EACH_ORDER * seatings / (matchup.rotations * LANES))
        return min(full, self.largest_block or full)

    def watch(self, matchup: Matchup, chunk: Chunk) -> Callable[[], Blocks]:
        own = _mix(matchup, chunk.own)
        rivals = _mix(matchup, chunk.rivals) if chunk.rivals else None
        return lambda: _blocks_of(own, rivals)


def turns_rounds(matchup: Matchup) -> bool:
    """Whether any round can stand for another. That takes the game in which everyone sits one seat further on."""
    rulers = [ruler for setup in matchup.setups for ruler in rulers_of(setup)]
    if any(ruler.option not in DISPUTE_OPTIONS or ruler.may_read("Dispute.round") for ruler in rulers):
        return False
    has_every_seating = not matchup.fixed_seats or len(matchup.entries) == 1
    return has_every_seating and all(map(plays_every_round_alike, matchup.players))


def _mix(matchup: Matchup, sitting: Sitting) -> Mixing:
    """Have the engine mix a sitting's games as they are played. It fills in the Mixing that is returned."""
    mixing = new_mixing(sitting.setup, len(sitting.deals), matchup.rotations, matchup.block, turns_rounds(matchup))
    request = Packed(mixing)
    sitting.add_hook(recombine, request.address, request)
    return mixing


def _blocks_of(own: Mixing, rivals: Mixing | None) -> Blocks:
    rows = np.zeros((len(own.shares), WIDTH), np.int64)
    rows[:, :COLUMNS] = own.shares
    if rivals:
        rows[:, RIVAL_COLUMN] = rivals.shares[:, ENTRY_COLUMNS]
    deals_left = own.deals - own.block * np.arange(len(rows))
    rows[:, DEALS_COLUMN] = np.minimum(own.block, deals_left)
    rows[:, ONE_COLUMN] = 1
    return Blocks.of_rows(rows)
