"""Means by group, with the deal as the unit. A group's size is itself random, so each mean is a ratio estimator.

As in moments.py, values are summed in fixed point, so that neither order nor chunks change a digit.

Only deals in which a group occurs count. An event or a share of the win gets Wilson's interval, at the number of
independent games that its spread is worth, and any other mean Student's. A rare group may have seen none of the large
values, so one row's worth of spread over the column's whole range is added.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.errors import InputError
from impar_sim.running.tallies import Subtally, added_by_name
from impar_sim.stats.intervals import LEVEL, Estimate, around, chance_missed, rate_from_spread, student_half_width
from impar_sim.stats.levels import Label, as_shown, check_count, in_order, is_ordered, labels_in, trait
from impar_sim.stats.moments import UNIT, mean_and_spread

_LEAST = 0.001  # a measure whose values are all smaller would lose too many digits in fixed point
_SUMS = 6  # for each measure: the moments of one, over the deals in which the group has a value of it
# A large number is cut into limbs of so many bits. The products of so many pairs of limbs add up within 64 bits.
_LIMB = 21
_CELLS_AT_ONCE = 1 << 20
_FEW_GROUPS = 256  # up to so many, it is quicker to keep the groups that have no rows than to find them
_NUMBERS = ("boolean", "integer", "floating", "mixed-integer-float", "decimal", "empty")  # as pandas infers them


@dataclass
class Groups(Subtally):
    """The sums of a breakdown.

    `moments` has, under each group's labels, the group's deals and rows and then each measure's sums. `ranges` has the
    lowest and the highest value seen of each measure, and `traits` what else was seen: levels.py explains those.
    """

    moments: dict[str, list[int]] = field(default_factory=dict)
    ranges: dict[str, list[float]] = field(default_factory=dict)
    traits: list[str] = field(default_factory=list)

    def __add__(self, later: Self) -> Self:
        ranges = dict(self.ranges)
        for name, ends in later.ranges.items():
            seen = ranges.get(name, []) + ends
            ranges[name] = [min(seen), max(seen)]
        return type(self)(added_by_name(self.moments, later.moments), ranges, sorted({*self.traits, *later.traits}))


def check_sizes(groups: Groups) -> None:
    """Refuse a measure whose values are too small for fixed point."""
    for name, ends in groups.ranges.items():
        if 0 < max(map(abs, ends)) < _LEAST:
            raise InputError(f"{name!r} has only values under {_LEAST}, too small to add up exactly; scale it up")


def _grouped(frame: pd.DataFrame, by: Sequence[str]) -> tuple[np.ndarray, list[list[Label]], set[str]]:
    """Each row's group, each group's labels, and the columns' traits. Some groups may have no rows."""
    groups = np.zeros(len(frame), np.intp)
    keys: list[list[Label]] = [[]]
    traits: set[str] = set()
    for name in by:
        codes, labels, own_traits = labels_in(frame[name], by)
        traits |= own_traits
        groups = groups * len(labels) + codes
        present = np.arange(len(keys) * len(labels))
        if len(present) > _FEW_GROUPS:
            groups, present = pd.factorize(groups)
            check_count(len(present), by)
        pairs = (divmod(group, len(labels)) for group in present.tolist())
        keys = [[*keys[earlier], labels[code]] for earlier, code in pairs]
    return groups, keys, traits


def _numbers_in(column: pd.Series) -> np.ndarray:
    """A column as floats. pandas keeps numbers as objects or categories too, as it does booleans with a gap."""
    if not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_complex_dtype(column):
        column = column.astype(object)
        if pd.api.types.infer_dtype(column.dropna()) not in _NUMBERS:
            raise InputError(f"{column.name!r} is not a column of numbers, so it has no mean; put it in by")
    return column.to_numpy(float, na_value=np.nan)


def _fixed_point(column: pd.Series, most_rows: int) -> tuple[np.ndarray, np.ndarray | None, list[float]]:
    """A column in fixed point, which of its values are present (None if all are), and their lowest and highest."""
    values = _numbers_in(column)
    present = ~np.isnan(values) if column.hasnans else None
    known = values if present is None else values[present]
    ends = [float(known.min()), float(known.max())] if len(known) else []
    if any(map(math.isinf, ends)):
        raise InputError(f"{column.name!r} has an infinite value, as from dividing by 0; make those values missing")
    if max(map(abs, ends), default=0) * UNIT * most_rows >= 2**62:
        raise InputError(f"{column.name!r} has a value that is too large to add up exactly; scale it down")
    if present is not None:
        values = np.nan_to_num(values)
    return np.rint(values * UNIT).astype(np.int64), present, ends


def _could_be_wins(values: np.ndarray, ends: Sequence[float]) -> bool:
    """Whether each value in fixed point is 0, 1 or one player's part of a shared win."""
    if ends and (ends[0] < 0 or ends[1] > 1):
        return False
    fractions = values[(values & (UNIT - 1)) != 0]
    sharers = UNIT / fractions
    nearest = np.rint(sharers)
    return bool(np.all(np.abs(sharers - nearest) < 1e-4) and np.all(nearest <= MAX_PLAYERS))


def _limbs(numbers: np.ndarray) -> list[np.ndarray]:
    """The numbers cut into limbs, from the lowest. The highest limb carries the sign."""
    bits = int(np.abs(numbers).max(initial=1)).bit_length()
    limbs = []
    for _ in range(math.ceil(bits / _LIMB) - 1):
        limbs.append(numbers & (2**_LIMB - 1))
        numbers = numbers >> _LIMB
    return [*limbs, numbers]


def _sums_of_products(groups: np.ndarray, count: int, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The sum of `one * other` for each of `count` groups, exactly, in Python's integers."""
    sums = np.zeros(count, object)
    for start in range(0, len(groups), _CELLS_AT_ONCE):
        some = slice(start, start + _CELLS_AT_ONCE)
        others = _limbs(other[some])
        for place, limb in enumerate(_limbs(one[some])):
            for other_place, other_limb in enumerate(others):
                part = np.zeros(count, np.int64)
                np.add.at(part, groups[some], limb * other_limb)
                sums += part.astype(object) << (_LIMB * (place + other_place))
    return sums


def _cells(deals: np.ndarray, groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """A *cell* is a group's rows in one deal. This gives each row's cell, and each cell's group."""
    if deals.dtype.kind == "i":
        first = int(deals.min())
        span = int(deals.max()) - first + 1
        if span * count <= 2 * len(deals):  # then a cell for every deal and group is quicker than hashing
            return (deals - np.intp(first)) * count + groups, np.tile(np.arange(count), span)
    deal_codes, _ = pd.factorize(deals)
    cells, present = pd.factorize(deal_codes * count + groups)
    return cells, present % count


def groups_in(frame: pd.DataFrame, by: Sequence[str], of: Sequence[str]) -> Groups:
    """The sums of a table that holds whole deals of one seed."""
    if frame.empty:
        return Groups()
    groups, keys, traits = _grouped(frame, by)
    cells, owners = _cells(frame["deal"].to_numpy(), groups, len(keys))
    sizes = np.bincount(cells, minlength=len(owners))
    filled = np.flatnonzero(sizes)
    owners = owners[filled]
    sizes = sizes[filled]

    def summed(one: np.ndarray, other: np.ndarray | None = None) -> np.ndarray:
        """For each group, the sum over its cells of `one`, or of `one * other`."""
        return _sums_of_products(owners, len(keys), one, np.ones_like(one) if other is None else other)

    def counted(rows: np.ndarray) -> list[np.ndarray]:
        """For each group, from its cells' numbers of rows: the deals, the rows, and the squares of those."""
        return [summed(np.sign(rows)), summed(rows), summed(rows, rows)]

    all_counted = counted(sizes)
    columns = all_counted[:2]
    ranges = {}
    for name in of:
        values, present, ranges[name] = _fixed_point(frame[name], int(sizes.max()))
        if not _could_be_wins(values, ranges[name]):
            traits.add(trait(name, "amounts"))
        totals = np.zeros(filled[-1] + 1, np.int64)
        np.add.at(totals, cells, values)
        totals = totals[filled]
        if present is None:
            with_a_value = sizes
            columns += all_counted
        else:
            with_a_value = np.bincount(cells, present).astype(int)[filled]
            columns += counted(with_a_value)
        columns += [summed(totals), summed(totals, totals), summed(totals, with_a_value)]
    rows = np.column_stack(columns).tolist()
    return Groups(
        moments={json.dumps(key): row for key, row in zip(keys, rows, strict=True) if row[0]},
        ranges={name: ends for name, ends in ranges.items() if ends},
        traits=sorted(traits),
    )


def is_share(groups: Groups, name: str) -> bool:
    """Whether a measure is an event or a share of the win. Its values say so, whatever the column's type."""
    ends = groups.ranges.get(name)
    return ends is not None and ends[1] in (0, 1) and trait(name, "amounts") not in groups.traits


def _mean(moments: list[int], ends: Sequence[float], share: bool) -> Estimate:
    """A group's mean of one measure. `ends` are that measure's lowest and highest value in any group."""
    if not moments[0]:
        return Estimate(math.nan, math.nan, math.nan)
    mean, spread, deals = mean_and_spread(moments, 0)
    if share:
        return rate_from_spread(mean, spread, deals)
    low, high = ends
    if low == high:  # a value one away from it may be rare enough to have been missed
        missed = chance_missed(deals, LEVEL)
        return Estimate(mean, mean - missed, mean + missed)
    rows = moments[1]
    unseen = (high - low) ** 2 / 12 * deals / rows  # the spread of one row that is even over the whole range
    half = student_half_width(spread + unseen, deals, LEVEL) if deals > 1 else math.inf
    return around(mean, half, low, high)


def _labels_by_column(groups: Groups, by: Sequence[str]) -> dict[str, list[Label]]:
    """Each column's labels, in order."""
    keys = [json.loads(key) for key in groups.moments]
    return {name: in_order(name, {key[at] for key in keys}, groups.traits) for at, name in enumerate(by)}


def table_of(groups: Groups, by: Sequence[str], of: Sequence[str]) -> pd.DataFrame:
    """A row for each group, in order. A measure gets a count of its own rows only if it has gaps."""
    check_count(len(groups.moments), by)
    check_sizes(groups)
    traits = set(groups.traits)
    places = []  # for each column, where each of its labels comes
    for labels in _labels_by_column(groups, by).values():
        places.append({label: place for place, label in enumerate(labels)})

    def place_of(key: str) -> list[int]:
        return [own[label] for own, label in zip(places, json.loads(key), strict=True)]

    rows = []
    for key in sorted(groups.moments, key=place_of):
        deals, count, *sums = groups.moments[key]
        row = {name: as_shown(name, label, traits) for name, label in zip(by, json.loads(key), strict=True)}
        row |= {"rows": count, "deals": deals}
        for at, name in enumerate(of):
            moments = sums[at * _SUMS : (at + 1) * _SUMS]
            row |= _mean(moments, groups.ranges.get(name, ()), is_share(groups, name)).columns(name)
            row[f"{name}_rows"] = moments[1]
        rows.append(row)
    table = pd.DataFrame(rows)
    return table.drop(columns=[f"{name}_rows" for name in of if table[f"{name}_rows"].equals(table["rows"])])


def levels_of(groups: Groups, by: Sequence[str]) -> list[list[Any]]:
    """For each column, its values in order."""
    traits = set(groups.traits)
    return [[as_shown(name, each, traits) for each in labels] for name, labels in _labels_by_column(groups, by).items()]


def ordered_columns(groups: Groups, by: Sequence[str]) -> list[str]:
    """The columns through whose values a curve would mean something."""
    return [name for name, labels in _labels_by_column(groups, by).items() if is_ordered(name, labels, groups.traits)]
