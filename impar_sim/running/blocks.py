"""The tally of recombined games: the sums over blocks of every product of two of a block's numbers."""

import numpy as np

from impar_sim.engine.house_rules import DISPUTE_OPTIONS
from impar_sim.engine.simulator.recombining import COLUMNS, ENTRY_COLUMNS, Mixing, new_mixing
from impar_sim.running.matchups import Matchup
from impar_sim.strategies.compiling.independence import plays_every_round_alike
from impar_sim.strategies.house_rule import rulers_of

# After the engine's columns, a block has the rival's shares, its number of deals, and a 1.
RIVAL_COLUMN, DEALS_COLUMN, ONE_COLUMN, _WIDTH = range(COLUMNS, COLUMNS + 4)


def turns_rounds(matchup: Matchup) -> bool:
    """Whether any round can stand for another. That takes the game in which everyone sits one seat further on."""
    has_every_seating = not matchup.fixed_seats or len(matchup.entries) == 1
    rulers = [ruler for setup in matchup.setups for ruler in rulers_of(setup)]
    if any(ruler.option not in DISPUTE_OPTIONS or ruler.may_read("Dispute.round") for ruler in rulers):
        return False
    return has_every_seating and all(map(plays_every_round_alike, matchup.players))


def mixing_for(matchup: Matchup, deals: int, turned: bool) -> Mixing:
    return new_mixing(matchup.setup, deals, matchup.rotations, matchup.block, turned)


def sums_of(own: Mixing, rivals: Mixing | None = None) -> list[int]:
    rows = np.ones((len(own.shares), _WIDTH), np.int64)
    rows[:, :COLUMNS] = own.shares
    rows[:, RIVAL_COLUMN] = rivals.shares[:, ENTRY_COLUMNS] if rivals else 0
    rows[:, DEALS_COLUMN] = np.minimum(own.block, own.deals - own.block * np.arange(len(rows)))
    return (rows.T @ rows).ravel().tolist()


def products_in(sums: list[int]) -> np.ndarray:
    """[column, column], as Python's integers."""
    return np.array(sums, object).reshape(_WIDTH, _WIDTH)
