"""What each variant of an assessment changes: only what is clear and large enough to matter, the greatest first."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.experiments.assess.measures import MEASURES
from impar_sim.stats.comparisons import estimate_in, sign_of
from impar_sim.stats.intervals import difference_of

_BY_LOWEST_TOTAL = ("luck", "lead_changes", "comebacks", "tied_games")  # a rule for the winners may make them idle


class Comparison(NamedTuple):
    """A variant's `row`, set beside that of the rulebook's game, which is `before`.

    `changes` has each measure that changed, the greatest first, with its size as a multiple of what matters. The
    `doubtful` measures look as if they changed too, but may not have, given how many were compared.
    """

    label: str
    row: Any
    before: Any
    changes: dict[str, float]
    doubtful: list[str]


def rules_of(row: Any) -> str:
    """The rules that a variant changes, besides the table size, or else "rulebook"."""
    return str(row.variant.removeprefix(f"players={row.players}").removeprefix(", ") or "rulebook")


def measured_in(rows: pd.DataFrame) -> list[str]:
    """The measures that these rows have. A quick look has no judge, and older results have fewer measures."""
    return [name for name in MEASURES if name in rows and rows[name].notna().any()]


@dataclass(frozen=True)
class Variants:
    """An assessment's `table` of variants, with the rows of the `rulebook`'s game to set them beside."""

    table: pd.DataFrame
    rulebook: pd.DataFrame

    def label_of(self, row: Any) -> str:
        """A variant's name for a reader. It has the table size if there are several."""
        sizes = {*self.table.players, *self.rulebook.players}
        return f"{rules_of(row)} ({row.players} players)" if len(sizes) > 1 else rules_of(row)

    def rows_to_show(self) -> pd.DataFrame:
        """All rows by table size, each size with the rulebook's game first. `variant` is as a reader sees it."""
        rows = pd.concat([self.rulebook, self.table]).drop_duplicates("variant")
        rows = rows.sort_values("players", kind="stable", ignore_index=True)
        return rows.assign(variant=[self.label_of(row) for _, row in rows.iterrows()])

    def comparisons(self) -> list[Comparison]:
        """Each variant beside the rulebook's game. Those that change most come first."""
        found = [self._compared(row) for _, row in self.table.iterrows() if row.variant != "rulebook"]
        return sorted(found, key=lambda each: max(each.changes.values(), default=0), reverse=True)

    def _before(self, row: Any) -> Any:
        """The rulebook's game at the same table size. That game itself is set beside the size that was asked for."""
        same_size = self.rulebook[self.rulebook.players == row.players]
        if len(same_size) and rules_of(row) != "rulebook":
            return same_size.iloc[0]
        return self.rulebook.iloc[0]

    def _compared(self, row: Any) -> Comparison:
        before = self._before(row)
        measured = [name for name in MEASURES if not pd.isna(row.get(name))]
        if "winners=" in row.variant:
            measured = [name for name in measured if name not in _BY_LOWEST_TOTAL]
        gaps = {name: difference_of(estimate_in(row, name), estimate_in(before, name)) for name in measured}
        sizes = {name: abs(gap.value) / MEASURES[name].matters for name, gap in gaps.items()}
        changes = {}
        doubtful = []
        for name in sorted(measured, key=lambda name: sizes[name], reverse=True):
            if sizes[name] < 1:
                break
            if sign_of(gaps[name], among=len(measured) * len(self.table)):
                changes[name] = sizes[name]
            elif sign_of(gaps[name]):
                doubtful.append(name)
        return Comparison(self.label_of(row), row, before, changes, doubtful)
