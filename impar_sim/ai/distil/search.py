"""Choosing clauses: a local search, in which the evaluator proposes each change and matches on shared deals decide.

A step races its candidates by successive halving (Karnin, Koren and Somekh, 2013). A candidate's gain is the mean of
the evaluator's opinion and of what was measured, each weighted by its precision. So a search with few games leans on
the opinion, and one with many on the matches.

The rules form a decision list (Rivest, 1987). A change adds, drops, widens or moves one, or puts it under another
condition, and is kept if it pays for its length: about 0.1 wins in 100, and more for what is harder to remember. Last,
matches alone drop any rule that does not.
"""

import math
from collections.abc import Callable, Sequence

from impar_sim.ai.distil.clauses import Clauses
from impar_sim.ai.distil.proposals import Proposer, price_of
from impar_sim.stats.intervals import Estimate, normal_quantile

# From lists of clauses, the games for each and a stream of deals, to their win rates.
Play = Callable[[Sequence[Clauses], int, int], list[Estimate]]
HEATS = (18, 6, 2)  # how many candidates play in each. Every heat has as many games.
PRUNING_SHARE = 0.3  # of the games
PATIENCE = 4  # steps in a row that may change nothing
# The evaluator's opinion of a gain is scaled by TRUST, and taken to be out by about DOUBT and half of itself.
TRUST, DOUBT = 0.7, 0.002


def steps_for(most: int) -> int:
    return most + 7


def _naming_last(clauses: Clauses) -> Clauses:
    """That changes no move, as no choice is both a naming and a play."""
    return tuple(sorted(clauses, key=lambda each: each.is_for_naming))


class Search:
    def __init__(self, proposer: Proposer, play: Play, most: int, games: int) -> None:
        self._proposer, self._play, self._most = proposer, play, most
        self._games_a_heat = (1 - PRUNING_SHARE) * games / (steps_for(most) * len(HEATS))
        self._games_to_prune = PRUNING_SHARE * games

    def first_guess(self) -> Clauses:
        """The evaluator's own choice, for a search from nothing."""
        clauses: Clauses = ()
        for _ in range(self._most + 2):
            best = max([clauses, *self._grown(clauses)[:1], *self._proposer.simpler(clauses)], key=self._merit)
            if best == clauses:
                break
            clauses = _naming_last(best)
        return clauses

    def improved(self, clauses: Clauses) -> Clauses:
        tried, idle = {clauses}, 0
        for step in range(steps_for(self._most)):
            candidates = self._candidates(clauses, tried)
            tried.update(candidates)
            winner = self._race(clauses, candidates, step) if candidates else None
            clauses, idle = (clauses, idle + 1) if winner is None else (winner, 0)
            if idle == PATIENCE:
                break
        return self._pruned(clauses)

    def _pruned(self, clauses: Clauses) -> Clauses:
        """Matches alone decide here: while some rule does not pay for its effort, the least useful goes."""
        stream, games = steps_for(self._most) * len(HEATS), self._games_to_prune / 2
        while clauses:
            shorter = [clauses[:at] + clauses[at + 1 :] for at in range(len(clauses))]
            now, *rates = self._play([clauses, *shorter], math.ceil(games / (len(shorter) + 1)), stream)
            merits = [rate.value - price_of(each) for each, rate in zip(shorter, rates, strict=True)]
            if max(merits) < now.value - price_of(clauses):
                break
            clauses, stream, games = shorter[merits.index(max(merits))], stream + 1, games / 2
        return clauses

    def _merit(self, clauses: Clauses) -> float:
        return self._proposer.value(clauses) - price_of(clauses)

    def _grown(self, clauses: Clauses) -> list[Clauses]:
        """With one more, in the place of the least useful if there is no room."""
        grown = self._proposer.additions(clauses)
        if len(clauses) < self._most:
            return grown
        return [max((each[:at] + each[at + 1 :] for at in range(len(each))), key=self._merit) for each in grown[:40]]

    def _candidates(self, clauses: Clauses, tried: set[Clauses]) -> list[Clauses]:
        def fresh(found: Sequence[Clauses]) -> list[Clauses]:
            return [each for each in dict.fromkeys(map(_naming_last, found)) if each not in tried]

        value = self._proposer.value(clauses)
        simpler = sorted(fresh(list(self._proposer.simpler(clauses))), key=self._merit, reverse=True)
        changed = [
            each for each in fresh(list(self._proposer.reordered(clauses))) if self._proposer.value(each) != value
        ]
        others = simpler[: HEATS[0] // 4] + sorted(changed, key=self._merit, reverse=True)[: HEATS[0] // 4]
        return fresh(others + self._grown(clauses))[: HEATS[0]]

    def _race(self, clauses: Clauses, candidates: list[Clauses], step: int) -> Clauses | None:
        """The best, if its gain pays for its effort."""
        value, weights, sums = self._proposer.value(clauses), {}, {}
        for each in candidates:
            opinion = TRUST * (self._proposer.value(each) - value)
            weights[each] = 1 / (DOUBT + abs(opinion) / 2) ** 2
            sums[each] = weights[each] * opinion

        def merit(candidate: Clauses) -> float:
            return float(sums[candidate] / weights[candidate] - price_of(candidate) + price_of(clauses))

        for heat, size in enumerate(HEATS):
            candidates = sorted(candidates, key=merit, reverse=True)[:size]
            games = math.ceil(self._games_a_heat / (size + 1))
            now, *rates = self._play([clauses, *candidates], games, step * len(HEATS) + heat)
            # On shared deals, a difference varies about as much as one win rate does.
            weight = (2 * normal_quantile() / (now.high - now.low)) ** 2
            for each, rate in zip(candidates, rates, strict=True):
                weights[each], sums[each] = weights[each] + weight, sums[each] + weight * (rate.value - now.value)
        best = max(candidates, key=merit)
        return best if merit(best) > 0 else None
