"""Means by group, with the deal as the unit. A group's size is itself random, so each mean is a ratio estimator.

As in moments.py, values are summed in fixed point, so that neither order nor chunks change a digit.

Only deals in which a group occurs count. A share gets Wilson's interval, at the number of independent games that its
spread is worth, and any other mean Student's. A rare group may have seen none of the large values, so one row's worth
of spread over the column's whole range is added.
"""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from impar_sim.analysis.intervals import LEVEL, Estimate, rate_from_spread, student_half_width
from impar_sim.analysis.moments import UNIT, mean_and_spread
from impar_sim.errors import InputError

MOST_GROUPS, _LEAST = 2000, 0.001
_SUMS = 6  # for each measure: the moments of one, over the deals in which the group has a value of it
_LIMB, _CELLS_AT_ONCE = 21, 1 << 20  # so that a sum of products of limbs fits 64 bits


class Groups(NamedTuple):
    """`sums` has, by each group's key, its deals and rows and then each measure's sums. `ranges` is by measure."""

    sums: dict[str, list[int]]
    ranges: dict[str, list[float]]


def check_count(groups: int, by: Sequence[str]) -> None:
    if groups > MOST_GROUPS:
        raise InputError(
            f"{', '.join(by)} would make over {MOST_GROUPS:,} groups; group by fewer columns, or put the values in "
            "bins first, as with derive=lambda rows: rows.assign(band=pd.cut(rows.points, [0, 5, 10, 99]))"
        )


def check_sizes(groups: Groups) -> None:
    for name, ends in groups.ranges.items():
        if 0 < max(map(abs, ends)) < _LEAST:
            raise InputError(f"{name!r} has only values under {_LEAST}, too small to add up exactly; scale it up")


def _levels(column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """A code for each row, and for each code its place in order and its label, as JSON can hold them."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels = [_plain(each) for each in column.cat.categories]
        places = range(len(labels)) if column.cat.ordered else [0] * len(labels)
        return column.cat.codes.to_numpy() + np.intp(1), [[0, None], *map(list, zip(places, labels, strict=True))]
    if column.dtype in (np.int8, np.int16) and len(column):  # hashing would take longer than all the rest
        low, high = int(column.min()), int(column.max())
        if high - low < MOST_GROUPS:
            return column.to_numpy() - np.intp(low), [[0, each] for each in range(low, high + 1)]
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    return codes, [[0, _plain(each)] for each in distinct[: MOST_GROUPS + 1]]


def _plain(value: Any) -> Any:
    """A whole float is a whole number, since a column is of floats only in the chunks where it has a gap."""
    value = value.item() if isinstance(value, np.generic) else value
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return None
    if isinstance(value, float) and math.isfinite(value):
        return int(value) if value.is_integer() else value
    return value if isinstance(value, bool | int | str) else str(value)


def _grouped(frame: pd.DataFrame, by: Sequence[str]) -> tuple[np.ndarray, list[list[Any]]]:
    """Each row's group, and each group's key. Some may have no rows."""
    groups, keys = np.zeros(len(frame), np.intp), [list[Any]()]
    for name in by:
        codes, levels = _levels(frame[name])
        check_count(len(levels) - 1, by)
        groups, present = groups * len(levels) + codes, np.arange(len(keys) * len(levels))
        if len(present) > 256:
            groups, present = pd.factorize(groups)
            check_count(len(present), by)
        keys = [[*keys[each // len(levels)], levels[each % len(levels)]] for each in present.tolist()]
    return groups, keys


def _fixed_point(column: pd.Series, name: str, most_rows: int) -> tuple[np.ndarray, np.ndarray | None, list[float]]:
    """The values, which of them are present unless all are, and their range."""
    if not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_complex_dtype(column):
        raise InputError(f"{name!r} is not a column of numbers, so it has no mean; put it in by")
    values = column.to_numpy(float, na_value=np.nan)
    present = ~np.isnan(values) if column.hasnans else None
    known = values if present is None else values[present]
    ends = [float(known.min()), float(known.max())] if len(known) else []
    if any(map(math.isinf, ends)):
        raise InputError(f"{name!r} has an infinite value, as from dividing by 0; make those values missing")
    if max(map(abs, ends), default=0) * UNIT * most_rows >= 2**62:
        raise InputError(f"{name!r} has a value that is too large to add up exactly; scale it down")
    return np.rint((values if present is None else np.nan_to_num(values)) * UNIT).astype(np.int64), present, ends


def _limbs(numbers: np.ndarray) -> list[np.ndarray]:
    count = -(-int(np.abs(numbers).max(initial=1)).bit_length() // _LIMB)
    return [*(numbers >> _LIMB * at & (1 << _LIMB) - 1 for at in range(count - 1)), numbers >> _LIMB * (count - 1)]


def _sums_of_products(groups: np.ndarray, count: int, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """By group, as Python's whole numbers."""
    sums = np.zeros(count, object)
    for start in range(0, len(groups), _CELLS_AT_ONCE):
        some = slice(start, start + _CELLS_AT_ONCE)
        others = _limbs(other[some])
        for place, limb in enumerate(_limbs(one[some])):
            for other_place, other_limb in enumerate(others):
                part = np.zeros(count, np.int64)
                np.add.at(part, groups[some], limb * other_limb)
                sums += part.astype(object) << _LIMB * (place + other_place)
    return sums


def _cells(deals: np.ndarray, groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """A *cell* is a group's rows in one deal. This gives each row's cell, and each cell's group."""
    if deals.dtype.kind != "i" or (int(deals.max()) - int(deals.min()) + 1) * count > 2 * len(deals):
        cells, present = pd.factorize(pd.factorize(deals, use_na_sentinel=False)[0] * count + groups)
        return cells, present % count
    return (deals - np.intp(deals.min())) * count + groups, np.tile(np.arange(count), deals.max() - deals.min() + 1)


def groups_in(frame: pd.DataFrame, by: Sequence[str], of: Sequence[str]) -> Groups:
    """It must hold whole deals."""
    if frame.empty:
        return Groups({}, {})
    groups, keys = _grouped(frame, by)
    cells, owners = _cells(frame["deal"].to_numpy(), groups, len(keys))
    sizes = np.bincount(cells, minlength=len(owners))
    filled = np.flatnonzero(sizes)
    owners, sizes = owners[filled], sizes[filled]

    def summed(one: np.ndarray, other: np.ndarray | None = None) -> np.ndarray:
        return _sums_of_products(owners, len(keys), one, np.ones_like(one) if other is None else other)

    counted = [summed(np.sign(sizes)), summed(sizes), summed(sizes, sizes)]
    columns, ranges = counted[:2], {}
    for name in of:
        values, present, ranges[name] = _fixed_point(frame[name], name, int(sizes.max()))
        totals = np.zeros(filled[-1] + 1, np.int64)
        np.add.at(totals, cells, values)
        totals, own = totals[filled], sizes if present is None else np.bincount(cells, present).astype(int)[filled]
        columns += counted if present is None else [summed(np.sign(own)), summed(own), summed(own, own)]
        columns += [summed(totals), summed(totals, totals), summed(totals, own)]
    sums: dict[str, list[int]] = {}
    for key, row in zip(map(json.dumps, keys), np.column_stack(columns).tolist(), strict=True):
        if row[0] and sums.setdefault(key, row) is not row:
            raise InputError(f"two values of {', '.join(by)} are written alike; make each column one type")
    return Groups(sums, {name: ends for name, ends in ranges.items() if ends})


def is_share(ends: Sequence[float]) -> bool:
    return bool(ends) and ends[0] >= 0 and ends[1] <= 1


def _mean(moments: list[int], ends: Sequence[float], share: bool) -> Estimate:
    """A rare group has seen little of what can happen, so one row's worth of spread over the whole range is added."""
    if not moments[0]:
        return Estimate(math.nan, math.nan, math.nan)
    (mean, spread, deals), (low, high) = mean_and_spread(moments, 0), ends
    if share:
        return rate_from_spread(mean, spread, deals)
    unseen = (high - low) ** 2 / 12 * deals / moments[1]
    half = student_half_width(spread + unseen, deals, LEVEL) if deals > 1 else math.inf
    return Estimate(mean, min(mean, max(low, mean - half)), max(mean, min(high, mean + half)))


def _in_order(key: list[Any]) -> list[Any]:
    return [(label is None, place, isinstance(label, str), 0 if label is None else label) for place, label in key]


def table_of(groups: Groups, by: Sequence[str], of: Sequence[str], shares: Sequence[str]) -> pd.DataFrame:
    check_count(len(groups.sums), by)
    check_sizes(groups)
    rows = []
    for text in sorted(groups.sums, key=lambda text: _in_order(json.loads(text))):
        deals, count, *sums = groups.sums[text]
        row = {name: label for name, (_, label) in zip(by, json.loads(text), strict=True)}
        row |= {"rows": count, "deals": deals}
        for at, name in enumerate(of):
            row |= _mean(sums[at * _SUMS :][:_SUMS], groups.ranges.get(name, ()), name in shares).columns(name)
            row[f"{name}_rows"] = sums[at * _SUMS + 1]
        rows.append(row)
    table = pd.DataFrame(rows)
    return table.drop(columns=[f"{name}_rows" for name in of if table[f"{name}_rows"].equals(table["rows"])])


def levels_of(groups: Groups) -> list[list[Any]]:
    """For each column, its values in order."""
    columns = zip(*map(json.loads, groups.sums), strict=True)
    ranked = (sorted(map(list, set(map(tuple, column))), key=lambda level: _in_order([level])) for column in columns)
    return [[label for _, label in column] for column in ranked]


def is_ordered(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return bool(column.cat.ordered)
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
