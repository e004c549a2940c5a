"""What each variant of an assessment changes: only what is clear and large enough to matter, the greatest first."""

from typing import Any, NamedTuple

import pandas as pd

from impar_sim.experiments.assess.measures import MEASURES
from impar_sim.experiments.assess.result import AssessResult
from impar_sim.stats.comparisons import estimate_in, sign_of
from impar_sim.stats.intervals import difference_of

_BY_LOWEST_TOTAL = ("luck", "lead_changes", "comebacks", "tied_games")  # a rule for the winners may make them idle


class Compared(NamedTuple):
    """`sizes` has each measure that changed, by how many times what matters.

    The `doubtful` ones look as if they did too, but may not have, given how many were compared.
    """

    label: str
    row: Any
    before: Any
    sizes: dict[str, float]
    doubtful: list[str]


def rules_of(row: Any) -> str:
    """What it changes, besides the table size."""
    return str(row.variant.removeprefix(f"players={row.players}").removeprefix(", ") or "rulebook")


def label_of(result: AssessResult, row: Any) -> str:
    has_sizes = len({*result.table.players, *result.rulebook.players}) > 1
    return f"{rules_of(row)} ({row.players} players)" if has_sizes else rules_of(row)


def _before(result: AssessResult, row: Any) -> Any:
    """The rulebook's game at the same table size. That game itself is set beside the size that was asked for."""
    same_size = result.rulebook[result.rulebook.players == row.players]
    return same_size.iloc[0] if len(same_size) and rules_of(row) != "rulebook" else result.rulebook.iloc[0]


def _compared(result: AssessResult, row: Any) -> Compared:
    before, measured = _before(result, row), [name for name in MEASURES if not pd.isna(row.get(name))]
    measured = [name for name in measured if "winners=" not in row.variant or name not in _BY_LOWEST_TOTAL]
    gaps = {name: difference_of(estimate_in(row, name), estimate_in(before, name)) for name in measured}
    clear = [name for name in measured if sign_of(gaps[name], among=len(measured) * len(result.table))]
    sizes = {name: abs(gaps[name].value) / MEASURES[name].matters for name in measured if sign_of(gaps[name])}
    large = sorted((name for name in sizes if sizes[name] >= 1), key=lambda name: -sizes[name])
    changed = {name: sizes[name] for name in large if name in clear}
    return Compared(label_of(result, row), row, before, changed, [name for name in large if name not in clear])


def comparisons(result: AssessResult) -> list[Compared]:
    """Those that change most come first."""
    found = [_compared(result, row) for _, row in result.table.iterrows() if row.variant != "rulebook"]
    return sorted(found, key=lambda each: -max(each.sizes.values(), default=0))


def rows_to_show(result: AssessResult) -> pd.DataFrame:
    """By table size, each with the rulebook's game first. `variant` is as a reader sees it."""
    rows = pd.concat([result.rulebook, result.table]).drop_duplicates("variant")
    rows = rows.sort_values("players", kind="stable", ignore_index=True)
    return rows.assign(variant=[label_of(result, row) for _, row in rows.iterrows()])


def measured_in(rows: pd.DataFrame) -> list[str]:
    """A quick look has no judge, and older results have fewer measures."""
    return [name for name in MEASURES if name in rows and rows[name].notna().any()]
