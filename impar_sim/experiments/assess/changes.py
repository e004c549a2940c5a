"""What each variant of an assessment changes: only what is clear and large enough to matter, the greatest first."""

import functools
import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.experiments.assess.measures import (
    BY_LOWEST_TOTAL,
    MEASURES,
    OF_A_LEVEL,
    Measure,
    is_from_release_3,
    measures_in,
)
from impar_sim.stats.comparisons import estimate_in, sign_of
from impar_sim.stats.intervals import Estimate, difference_of

# What the quick player makes of a change that the user's players showed.
AGREES = "agrees"
DISAGREES = "disagrees"
UNSURE = "too unsure"
UNCHECKED = "not checked"


class Pair(NamedTuple):
    """A variant's `row` at one table, and that of the rulebook's game."""

    table: str
    row: Any
    before: Any


class Change(NamedTuple):
    """The difference in one measure at one table."""

    measure: str
    pair: Pair
    difference: Estimate

    @property
    def size(self) -> float:
        """As a multiple of what matters."""
        return abs(self.difference.value) / MEASURES[self.measure].matters

    @property
    def trend(self) -> tuple[str, bool]:
        """The measure, and whether it rose."""
        return self.measure, self.difference.value > 0


def _first_of_each(changes: list[Change], kind_of: Callable[[Change], object]) -> list[Change]:
    """The first change of each kind. They are given by size, from the greatest down."""
    firsts: dict[object, Change] = {}
    for change in changes:
        firsts.setdefault(kind_of(change), change)
    return sorted(firsts.values(), key=lambda change: change.size, reverse=True)


class Comparison(NamedTuple):
    """A variant beside the rulebook's game, with a pair of rows for each table.

    Of all its `differences`, the `changes` are clear and matter. The `doubtful` ones look so too, but may be chance,
    given that they are `among` so many that were compared.
    """

    variant: str
    label: str
    pairs: list[Pair]
    differences: list[Change]
    changes: list[Change]
    doubtful: list[Change]
    among: int

    @property
    def main(self) -> Pair:
        return self.pairs[0]

    @property
    def trends(self) -> list[Change]:
        """The changes, the greatest first. Where several tables show the same trend, the first stands for all."""
        return _first_of_each(self.changes, lambda change: change.trend)

    @property
    def undecided(self) -> list[Change]:
        """For each measure that may have moved in a way that no table shows clearly, the first table's change."""
        shown = {change.trend for change in self.changes}
        unshown = [change for change in self.doubtful if change.trend not in shown]
        return _first_of_each(unshown, lambda change: change.measure)

    def is_clear(self, difference: Estimate) -> bool:
        return sign_of(difference, among=self.among) != 0

    def moves_level(self, row: Any, name: str) -> bool:
        """Whether a level's `win_rate` or `left_behind` passes the same test as the `changes`."""
        difference = estimate_in(row, f"{name}_difference")
        return abs(difference.value) >= OF_A_LEVEL[name].matters and self.is_clear(difference)


def rules_of(row: Any) -> str:
    """The rules that a variant changes, besides the table size, or else "rulebook"."""
    return str(row.variant.removeprefix(f"players={row.players}").removeprefix(", ") or "rulebook")


def difference_in(row: Any, before: Any, name: str) -> Estimate:
    """A measure's difference from the rulebook's game. Release 3 stored none, so there it is worked out, unpaired."""
    if f"{name}_difference" in row:
        return estimate_in(row, f"{name}_difference")
    return difference_of(estimate_in(row, name), estimate_in(before, name))


@dataclass(frozen=True)
class Variants:
    """The `rows` of an assessment, one for each game and table, of which the games in `varied` were asked about.

    They are set beside the `rulebooks`, one for each table size. The first of those heads the rows, and within each
    game the main table comes first. If the players may not follow the rules, only the quick player's `check` can make
    a change a verdict on the game.
    """

    rows: pd.DataFrame
    varied: Collection[str]
    rulebooks: Collection[str]
    follows_rules: bool = True
    check: "Variants | None" = None

    @functools.cached_property
    def measures(self) -> dict[str, Measure]:
        return measures_in(self.rows)

    @functools.cached_property
    def _has_several_sizes(self) -> bool:
        return bool(self.rows.players.nunique() > 1)

    def label_of(self, row: Any) -> str:
        """A variant's name for a reader. It has the table size if there are several."""
        return f"{rules_of(row)} ({row.players} players)" if self._has_several_sizes else rules_of(row)

    def labelled(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Some rows by table size, with `variant` as a reader sees it."""
        rows = rows.sort_values("players", kind="stable", ignore_index=True)
        return rows.assign(variant=[self.label_of(row) for row in rows.itertuples()])

    @functools.cached_property
    def comparisons(self) -> list[Comparison]:
        """Each variant beside the rulebook's game. Those that change it most come first."""
        found = [self._compared(variant) for variant in self._changed_games]

        def greatest_changes(comparison: Comparison) -> list[float]:
            kinds = self.verdicts_in(comparison), comparison.trends
            return [max((change.size for change in changes), default=0) for changes in kinds]

        return sorted(found, key=greatest_changes, reverse=True)

    def verdicts_in(self, comparison: Comparison) -> list[Change]:
        """Those of a variant's trends that are the game's, and not only its players'."""
        if self.follows_rules:
            return comparison.trends
        return [change for change in comparison.trends if self.opinion_on(comparison, change) == AGREES]

    def is_verdict(self, comparison: Comparison, change: Change) -> bool:
        return any(each.trend == change.trend for each in self.verdicts_in(comparison))

    def _check_of(self, comparison: Comparison) -> Comparison | None:
        checked = self.check.comparisons if self.check else []
        return next((each for each in checked if each.variant == comparison.variant), None)

    def second_opinion(self, comparison: Comparison, change: Change) -> Change | None:
        """The quick player's difference in the same measure under the same variant, if it has one."""
        check = self._check_of(comparison)
        return next((each for each in check.differences if each.measure == change.measure), None) if check else None

    def opinion_on(self, comparison: Comparison, change: Change) -> str:
        """The quick player disagrees only if its interval rules out any change that matters in the same direction."""
        check = self._check_of(comparison)
        second = self.second_opinion(comparison, change)
        if check is None or second is None:
            return UNCHECKED
        if any(each.trend == change.trend for each in check.changes):
            return AGREES
        same_way = second.difference.scaled(1 if change.difference.value > 0 else -1)
        return DISAGREES if same_way.high < MEASURES[change.measure].matters else UNSURE

    @functools.cached_property
    def _changed_games(self) -> list[str]:
        return [each for each in self.rows.variant.unique() if each in self.varied and each != "rulebook"]

    def _before(self, row: Any) -> Any:
        """The rulebook's game at the same table size. That game itself is set beside the size that was asked for."""
        rows = self.rows[(self.rows.table == row.table) & self.rows.variant.isin(self.rulebooks)]
        same_size = rows[rows.players == row.players]
        if len(same_size) and rules_of(row) != "rulebook":
            return same_size.iloc[0]
        return rows.iloc[0]

    def _compared(self, variant: str) -> Comparison:
        pairs = [
            Pair(row.table, row, self._before(row)) for _, row in self.rows[self.rows.variant == variant].iterrows()
        ]
        names = list(self.measures)
        if "winners=" in variant and is_from_release_3(self.rows):
            names = [name for name in names if name not in BY_LOWEST_TOTAL]
        differences = [
            Change(name, pair, difference_in(pair.row, pair.before, name)) for pair in pairs for name in names
        ]
        differences = [each for each in differences if not math.isnan(each.size)]
        among = len(differences) * len(self._changed_games)
        changes = []
        doubtful = []
        for each in differences:
            if each.size < 1:
                continue
            if sign_of(each.difference, among=among):
                changes.append(each)
            elif sign_of(each.difference):
                doubtful.append(each)
        return Comparison(variant, self.label_of(pairs[0].row), pairs, differences, changes, doubtful, among)
