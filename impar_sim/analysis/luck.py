"""How long it takes for skill to show."""

import bisect

import numpy as np
from scipy.stats import binom

MOST_GAMES = 100_000


def chance_ahead(better: float, worse: float, games: int) -> float:
    """That one player has won more games than another, given their win rates. Shared wins, being rare, are ignored."""
    theirs = np.arange(games + 1)  # the games that either of the two wins
    return float(
        binom.pmf(theirs, games, min(1, better + worse)) @ binom.sf(theirs // 2, theirs, better / (better + worse))
    )


def games_to_show(rate: float, players: int, chance: float = 0.95) -> int | None:
    """After how many games a player with this win rate is ahead of any one of their equal opponents with `chance`.

    None if that takes more than MOST_GAMES. An even number of games can tie, so the next must be enough too.
    """
    worse = (1 - rate) / (players - 1)

    def enough(games: int) -> bool:
        return rate > worse and min(chance_ahead(rate, worse, each) for each in (games, games + 1)) >= chance

    limit = 1
    while not enough(limit):
        if limit == MOST_GAMES:
            return None
        limit = min(4 * limit, MOST_GAMES)
    return bisect.bisect_left(range(limit + 1), True, lo=1, key=enough)
