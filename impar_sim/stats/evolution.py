"""What a population of players would settle on.

Arrays may have leading axes, over which everything is done at once: that is how the intervals are bootstrapped.

A payoff is a win rate in fair shares. *Fixation* is that of a Moran process with Fermi's rule, in which tables are
drawn from the whole population without replacement. *Alpha-rank* (Omidshafiei and others, 2019) is the stationary
distribution of those takeovers when mutants are rare. *Replicator* trajectories assume an endless, well-mixed
population.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.integrate import solve_ivp
from scipy.special import logsumexp, softmax

from impar_sim.stats.ranking import Lineup, orderings

_NUMBERS_AT_ONCE = 100_000  # in an array of fitnesses, so that a large pool does not fill the memory


def fixation(payoffs: np.ndarray, population: int, selection: float) -> np.ndarray:
    """The chance that one `a` takes over a population of `b`, as [..., a, b], in a Moran process with Fermi's rule.

    `payoffs[..., a, b, k]` is what an `a` gets at a table where `k` of the others are `a` and the rest `b`.
    Tables are drawn from the whole population, without replacement.
    """
    others = payoffs.shape[-1] - 1

    def company(alike: int) -> list[float]:
        """The chance of each `k`, when `alike` others in the population play as you do."""
        ways = [math.comb(alike, k) * math.comb(population - 1 - alike, others - k) for k in range(others + 1)]
        return [count / sum(ways) for count in ways]

    mixes = np.array([company(mutants - 1) for mutants in range(1, population)])
    games = payoffs.reshape(-1, *payoffs.shape[-3:])
    step = max(1, _NUMBERS_AT_ONCE // (games.shape[1] ** 2 * population))
    chances = []
    for start in range(0, len(games), step):
        # The payoff of an `a` among `b`s, by the number of other `a`s in the population.
        fitness = np.einsum("gabk,mk->gabm", games[start : start + step], mixes)
        advantage = fitness - fitness.swapaxes(1, 2)[..., ::-1]
        log_odds_against = logsumexp(-selection * advantage.cumsum(axis=-1), axis=-1)
        chances.append(np.exp(-np.logaddexp(0, log_odds_against)))  # 1 / (1 + odds), without overflow
    return np.concatenate(chances).reshape(payoffs.shape[:-1])


def stationary(fixations: np.ndarray) -> np.ndarray:
    """The share of time that the population spends playing `a`, as [..., a], when mutants are rare (alpha-rank).

    Grassmann, Taksar and Heyman's elimination has no subtractions, so it stays right when fixation is very rare.
    """
    moves = np.maximum(fixations.swapaxes(-1, -2), 1e-150)  # [from, to]
    count = moves.shape[-1]
    for last in range(count - 1, 0, -1):
        moves[..., :last, last] /= moves[..., last, :last].sum(axis=-1, keepdims=True)
        moves[..., :last, :last] += moves[..., :last, last, None] * moves[..., last, None, :last]
    shares = np.zeros(moves.shape[:-1])
    shares[..., 0] = 1
    for state in range(1, count):
        shares[..., state] = (shares[..., :state] * moves[..., :state, state]).sum(axis=-1)
        shares /= shares.sum(axis=-1, keepdims=True)
    return shares


def replicator(lineups: Sequence[Lineup], wins: np.ndarray, start: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The shares of an endless population in which each strategy grows with its payoff, as [draw, strategy, time].

    `wins[draw, lineup, strategy]` is the share of wins that all its copies take. A fair win rate is a payoff of 1.
    """
    draws, _, count = wins.shape
    copies = np.array([[lineup.count(member) for member in range(count)] for lineup in lineups])
    ways = np.array([orderings(lineup) for lineup in lineups])
    company = np.maximum(copies[:, None, :] - np.eye(count, dtype=int), 0)  # [lineup, strategy, of the others]

    def growth(_: float, logs: np.ndarray) -> np.ndarray:
        """How fast the log of each share grows, which is that strategy's payoff."""
        shares = softmax(logs.reshape(draws, count), axis=1)
        chances = (shares[:, None, None, :] ** company).prod(axis=-1)
        return np.einsum("l,dls,dls->ds", ways, chances, wins).ravel()

    path = solve_ivp(growth, (0, times[-1]), np.tile(np.log(start), draws), t_eval=times, rtol=1e-7, atol=1e-7)
    return softmax(path.y.reshape(draws, count, -1), axis=1)
