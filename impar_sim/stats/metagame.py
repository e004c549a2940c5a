"""A tournament's tables about invasion and populations, with intervals by parametric bootstrap."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from impar_sim.stats.evolution import fixation, replicator, stationary
from impar_sim.stats.intervals import LEVEL, PRIOR_DEALS, Estimate
from impar_sim.stats.ranking import Lineup, LineupResult
from impar_sim.stats.tables import Row

DRAWS = 200  # of the bootstrap
_TIMES = np.arange(0.0, 41.0)  # at which a trajectory is reported
Known = Mapping[Lineup, LineupResult]


def _mix(one: int, other: int, copies: int, players: int) -> Lineup:
    """The line-up with so many copies of one strategy, and the other in every other seat."""
    return tuple(sorted([one] * copies + [other] * (players - copies)))


def mix_rows(known: Known, labels: Sequence[str], players: int) -> list[Row]:
    """The win rate per copy of `strategy`, when the rest of the table plays `field`."""
    rows = []
    for one, other in itertools.permutations(range(len(labels)), 2):
        for copies in range(1, players):
            played = known[_mix(one, other, copies, players)]
            about = {"strategy": labels[one], "field": labels[other], "copies": copies, "games": played.deals * players}
            rows.append(about | played.rate(one).columns("win_rate"))
    return rows


def _redrawn(played: LineupResult, generator: np.random.Generator) -> np.ndarray:
    """A line-up's shares of the wins, as [draw, member]: first as measured, then as they might have come out."""
    count = len(played.members)
    if count == 1:
        return np.ones((DRAWS + 1, 1))
    prior = PRIOR_DEALS / (4 * played.deals**2) * np.eye(count)
    covariance = played.covariance + prior + 1e-20 * np.eye(count)  # Cholesky's method needs it not to be singular
    noise = generator.standard_normal((DRAWS, count)) @ np.linalg.cholesky(covariance).T
    shares = np.clip(played.shares + noise - noise.mean(axis=1, keepdims=True), 1e-9, None)
    return np.vstack([played.shares, shares / shares.sum(axis=1, keepdims=True)])


def _estimate(draws: np.ndarray) -> Estimate:
    """The first value, which is the one that was measured, with the percentile interval of the others."""
    measured = float(draws[0])
    low, high = np.quantile(draws[1:], [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist()
    return Estimate(measured, min(low, measured), max(high, measured))


def takeover_tables(
    known: Known, labels: Sequence[str], players: int, population: int, selection: float, seed: int
) -> dict[str, pd.DataFrame]:
    """The tables `fixation`, of each strategy's chance to take over from each other, and `alpha_rank`."""
    generator = np.random.default_rng(seed)
    pool = range(len(labels))
    payoffs = np.ones((DRAWS + 1, len(pool), len(pool), players))
    for one, other in itertools.combinations(pool, 2):
        for copies in range(1, players):
            shares = _redrawn(known[_mix(one, other, copies, players)], generator)
            payoffs[:, one, other, copies - 1] = players * shares[:, 0] / copies
            payoffs[:, other, one, players - copies - 1] = players * shares[:, 1] / (players - copies)
    chances = fixation(payoffs, population, selection)
    pairs = [
        {"strategy": labels[one], "field": labels[other], **_estimate(chances[:, one, other]).columns("probability")}
        for one, other in itertools.permutations(pool, 2)
    ]
    time_shares = stationary(chances)
    order = np.argsort(-time_shares[0], kind="stable")
    ranks = [{"strategy": labels[member], **_estimate(time_shares[:, member]).columns("share")} for member in order]
    return {"fixation": pd.DataFrame(pairs), "alpha_rank": pd.DataFrame(ranks)}


def trajectories(known: Known, labels: Sequence[str], lineups: Sequence[Lineup], seed: int) -> pd.DataFrame:
    """Replicator dynamics among a shortlist: from an even start, and from each strategy holding 90%."""
    generator = np.random.default_rng(seed)
    members = sorted(set(itertools.chain(*lineups)))
    count = len(members)
    wins = np.zeros((DRAWS + 1, len(lineups), count))
    for index, lineup in enumerate(lineups):
        places = [members.index(member) for member in known[lineup].members]
        wins[:, index, places] = _redrawn(known[lineup], generator)
    by_places = [tuple(map(members.index, lineup)) for lineup in lineups]
    starts = {"even": np.full(count, 1 / count)}
    for place, member in enumerate(members):
        starts[f"mostly {labels[member]}"] = np.where(np.arange(count) == place, 0.9, 0.1 / (count - 1))
    rows = []
    for name, start in starts.items():
        path = replicator(by_places, wins, start, _TIMES)
        for place, member in enumerate(members):
            for step, time in enumerate(_TIMES):
                about = {"start": name, "strategy": labels[member], "time": float(time)}
                rows.append(about | _estimate(path[:, place, step]).columns("share"))
    return pd.DataFrame(rows)
