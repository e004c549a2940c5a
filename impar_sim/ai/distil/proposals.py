"""What the evaluator makes of some clauses, over a sample of choices, and which it would add. No game is played."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from impar_sim.ai.distil.clauses import Clause, Clauses, Preference, Scope
from impar_sim.ai.distil.features import MEASURES
from impar_sim.ai.distil.sample import MADE, MOVES, TILES_LEFT, SampledChoices

PRICE_OF_EFFORT = 0.0002  # in chances of winning: what a clause must gain for each unit of its effort
_FOR_ONE_PREFERENCE = 2  # the most proposals, so that they differ
_FEW_TILES = 5  # an example is easier to read with no more


def price_of(clauses: Clauses) -> float:
    """What clauses must gain, in chances of winning, to be worth remembering."""
    return PRICE_OF_EFFORT * sum(each.effort for each in clauses)


class Example(NamedTuple):
    """A choice in which a clause decides. The moves are indexes."""

    choice: int
    better: int
    worse: int


class Proposer:
    """Weighs clauses by the moves that they leave in each choice. Such a set of moves is a mask of [move, choice]."""

    def __init__(self, sample: SampledChoices, has_start: bool) -> None:
        """With `has_start`, the sample's own move is made wherever the clauses leave it."""
        self.sample = sample
        moves = np.arange(len(sample.costs))[:, None]
        self._all_moves = moves < sample.labels[MOVES]
        self._own_moves = (moves == sample.labels[MADE]) & has_start
        self._scopes = list(sample.applies)
        # Choices to which the same scopes apply are of one kind, and can be summed together.
        applies = np.array(list(sample.applies.values()))
        _, first_of_kind, kinds = np.unique(
            np.packbits(applies, axis=0), axis=1, return_index=True, return_inverse=True
        )
        self._kind_of_choice = kinds.ravel()
        self._applies_to_kind = applies[:, first_of_kind].astype(float)  # [scope, kind]
        self._additions: dict[Clauses, list[Clauses]] = {}
        self._values: dict[Clauses, float] = {}

    def _narrowed(self, left: np.ndarray, preference: Preference, applies: np.ndarray | bool) -> np.ndarray:
        """The moves, of those that are left, that a preference likes best. Where it does not apply, they all stay."""
        # Arithmetic on bytes is much faster here than np.where. A move that is gone gets the worst rank of all.
        ranks = self.sample.ranks[preference] * applies
        ranks |= ~left * np.uint8(255)
        return np.asarray(ranks == ranks.min(axis=0))

    def _left_by(self, clauses: Clauses, left: np.ndarray | None = None) -> np.ndarray:
        """The moves that clauses leave, of those that were `left` before or else of all."""
        if left is None:
            left = self._all_moves
        for scope, preference in clauses:
            left = self._narrowed(left, preference, self.sample.applies[scope])
        return left

    def _losses(self, left: np.ndarray) -> np.ndarray:
        """What each choice costs: that of the start's own move if it is left, or else the mean of those that are."""
        is_own_left = (left & self._own_moves).any(axis=0)
        made = left & (self._own_moves | ~is_own_left)
        counts = made.view(np.uint8).sum(axis=0, dtype=np.uint8)
        return np.asarray((self.sample.costs * made).sum(axis=0) / counts)

    def value(self, clauses: Clauses) -> float:
        """Their worth in chances of winning a game, against the evaluator's own play. It is never above 0."""
        if clauses not in self._values:
            losses = self._losses(self._left_by(clauses))
            self._values[clauses] = -float(losses.sum(dtype=float)) / self.sample.games
        return self._values[clauses]

    def additions(self, clauses: Clauses) -> list[Clauses]:
        """The clauses with one more somewhere among them, in many ways. The most promising come first."""
        if clauses not in self._additions:
            additions = []
            proposed: dict[tuple[Preference, bool], list[Clause]] = {}
            for _, place, clause in sorted(self._gains(clauses), key=lambda found: -found[0]):
                alike = proposed.setdefault((clause.preference, clause.is_for_naming), [])
                if clause not in clauses and clause not in alike and len(alike) < _FOR_ONE_PREFERENCE:
                    alike.append(clause)
                    additions.append((*clauses[:place], clause, *clauses[place:]))
            self._additions[clauses] = additions
        return self._additions[clauses]

    def _gains(self, clauses: Clauses) -> Iterator[tuple[float, int, Clause]]:
        """For each clause that would gain at some place among these: its gain less its price, the place, and itself.

        A clause changes only the choices in its scope, so one trial everywhere gives its gain in every scope.
        """
        losses = self._losses(self._left_by(clauses))
        kinds = self._applies_to_kind.shape[1]
        for place in reversed(range(len(clauses) + 1)):
            before = self._left_by(clauses[:place])
            for preference in self.sample.ranks:
                after = self._left_by(clauses[place:], self._narrowed(before, preference, True))
                by_kind = np.bincount(self._kind_of_choice, losses - self._losses(after), kinds)
                by_scope = (self._applies_to_kind * by_kind).sum(axis=1) / self.sample.games
                for index in np.flatnonzero(by_scope > 0):
                    clause = Clause(self._scopes[index], preference)
                    if MEASURES[preference.measure].suits(clause.is_for_naming):
                        yield by_scope[index] - price_of((clause,)), place, clause

    def simpler(self, clauses: Clauses) -> Iterator[Clauses]:
        """The clauses without one of them, or with one that applies more widely, in every way."""
        for place, (scope, _) in enumerate(clauses):
            yield clauses[:place] + clauses[place + 1 :]
            wider_scopes = [scope._replace(condition="always", limit=0)]
            if scope.situation != "naming":
                wider_scopes.append(scope._replace(situation="playing"))
            for wider in wider_scopes:
                if wider != scope and wider in self.sample.applies:
                    yield _rescoped(clauses, place, wider)

    def reordered(self, clauses: Clauses) -> Iterator[Clauses]:
        """The clauses with two neighbours swapped, or with one under another condition, in every way."""
        for place, (scope, _) in enumerate(clauses):
            if place > 0:
                yield (*clauses[: place - 1], clauses[place], clauses[place - 1], *clauses[place + 1 :])
            for other in self._scopes:
                if other.situation == scope.situation and other != scope:
                    yield _rescoped(clauses, place, other)

    def example(self, clauses: Clauses, place: int) -> Example | None:
        """A choice in which the clause at `place` rules out a move that would be made without it, and gains much."""
        before = self._left_by(clauses[:place])
        after = self._left_by(clauses[: place + 1])
        made_without = self._left_by(clauses[:place] + clauses[place + 1 :])
        if self._own_moves.any():
            made_without = made_without & self._own_moves
        ruled_out = made_without & before & ~after
        if not ruled_out.any():
            return None
        worse_costs = np.where(ruled_out, self.sample.costs, -1)
        better_costs = np.where(self._left_by(clauses), self.sample.costs, np.inf)
        gains = worse_costs.max(axis=0) - better_costs.min(axis=0)
        # What counts most is that it gains at all, then that the clause alone decides, then that the racks are short.
        decides_alone = after.sum(axis=0) == 1
        is_short = self.sample.labels[TILES_LEFT] <= _FEW_TILES
        merits = np.where(gains > 0, 4, 0) + np.where(decides_alone, 2, 0) + np.where(is_short, 1, 0) + gains
        choice = int(np.where(ruled_out.any(axis=0), merits, -np.inf).argmax())
        return Example(choice, int(better_costs[:, choice].argmin()), int(worse_costs[:, choice].argmax()))


def _rescoped(clauses: Clauses, place: int, scope: Scope) -> Clauses:
    """The clauses, with another scope for the one at `place`."""
    return (*clauses[:place], Clause(scope, clauses[place].preference), *clauses[place + 1 :])
