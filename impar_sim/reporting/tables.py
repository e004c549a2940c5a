"""Tables for reading: every cell is text, and each estimate stands beside its interval.

Whoever shows a table declares what each of its columns is. A column's name decides nothing, since users name some.
"""

import itertools
from collections.abc import Collection, Iterable, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.reporting.phrases import common_decimals, named, with_sign, written
from impar_sim.stats.intervals import Estimate

INTERVAL = "95% interval"


class Unit(NamedTuple):
    """How a measured number is shown, in a table and in a chart."""

    scale: int
    symbol: str
    signed: bool = False

    def number(self, value: float, places: int) -> str:
        """The scaled value, without the symbol."""
        scaled = value * self.scale
        return with_sign(scaled, places) if self.signed else f"{scaled:z.{places}f}"

    def places_for(self, estimates: Iterable[Estimate]) -> int:
        """The decimal places that these estimates share, so that a table and its chart give the same figures."""
        return common_decimals([each.scaled(self.scale) for each in estimates], self.signed)


RATE = Unit(100, "%")  # a share of games, or a chance
WINS = Unit(100, " in 100")  # a gap between win rates that cannot be negative
DIFFERENCE = Unit(100, " in 100", signed=True)
AMOUNT = Unit(1, "")  # such as points, or times in a game
CHANGE = Unit(1, "", signed=True)  # a difference of amounts


class Plain(Enum):
    """What a column is, if it is not measured."""

    TEXT = auto()
    STRATEGY = auto()  # a label, which is marked if it cheats
    SETTING = auto()  # a parameter's or a rule's value, as it is typed; so is the column's name
    COUNT = auto()
    NUMBER = auto()  # of no known unit
    YES_NO = auto()
    P_VALUE = auto()


TEXT, STRATEGY, SETTING, COUNT, NUMBER, YES_NO, P_VALUE = Plain
Columns = Mapping[str, Unit | Plain]


class CaptionedTable(NamedTuple):
    """A table to be shown. Of `columns` it shows those that it has, in their order, and no others."""

    caption: str
    table: pd.DataFrame
    columns: Columns
    headings: Mapping[str, str] = {}  # where a column's name will not do


class TextTable(NamedTuple):
    """A table as a terminal or a page shows it."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    keys: int = 1  # how many of the first columns it takes to tell the rows apart

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds only numbers and blanks, and so is set to the right."""
        return [all(_is_number_or_blank(row[column]) for row in self.rows) for column in range(len(self.header))]

    @property
    def intervals(self) -> list[int]:
        """The columns that hold intervals. Each is that of the figure in the column before it."""
        return [column for column, heading in enumerate(self.header) if column and heading == INTERVAL]


def _is_number_or_blank(cell: str) -> bool:
    return not cell or cell[0] in "0123456789+-"


def columns_by_type(table: pd.DataFrame) -> dict[str, Unit | Plain]:
    """A way to show every column of a table about which nothing is declared."""
    measured = [name for name in table if f"{name}_low" in table and f"{name}_high" in table]
    ends = {f"{name}_{end}" for name in measured for end in ("low", "high")}
    by_dtype = {"b": YES_NO, "i": COUNT, "f": NUMBER}
    columns: dict[str, Unit | Plain] = {}
    for name in table:
        if name in measured:
            columns[name] = AMOUNT
        elif name not in ends:
            columns[name] = by_dtype.get(table[name].dtype.kind, TEXT)
    return columns


def text_table(shown: CaptionedTable, cheaters: Collection[str] = ()) -> TextTable:
    """Write out the cells. A measured column `x` is followed by its interval, from `x_low` and `x_high`."""
    table = shown.table
    header = []
    cells_by_column = []
    for name, kind in shown.columns.items():
        if name not in table:
            continue
        usual_heading = name if kind is SETTING else name.replace("_", " ")
        header.append(shown.headings.get(name, usual_heading))
        if isinstance(kind, Plain):
            cells_by_column.append([_plain(kind, value, cheaters) for value in table[name].tolist()])
        elif _has_interval(shown, name):
            header.append(INTERVAL)
            cells_by_column += _values_and_intervals(kind, table, name)
        else:
            cells_by_column.append([_measured(kind, value, 1) for value in table[name]])
    rows = [list(row) for row in zip(*cells_by_column, strict=True)]
    leading_settings = list(itertools.takewhile(lambda kind: kind is SETTING, shown.columns.values()))
    return TextTable(shown.caption, header, rows, keys=max(1, len(leading_settings)))


def _has_interval(shown: CaptionedTable, name: str) -> bool:
    """A column that is shown in its own right is no end of an interval, whatever its name."""
    return all(end in shown.table and end not in shown.columns for end in (f"{name}_low", f"{name}_high"))


def _values_and_intervals(unit: Unit, table: pd.DataFrame, name: str) -> list[list[str]]:
    columns = table[[name, f"{name}_low", f"{name}_high"]].astype(float)
    estimates = [Estimate(*row) for row in columns.to_numpy().tolist()]
    places = unit.places_for(estimates)
    values = [_measured(unit, each.value, places) for each in estimates]
    return [values, [_interval(unit, each.low, each.high, places) for each in estimates]]


def _measured(unit: Unit, value: float, places: int) -> str:
    return "" if pd.isna(value) else unit.number(value, places) + unit.symbol


def _interval(unit: Unit, low: float, high: float, places: int) -> str:
    return "" if pd.isna(low) else f"{unit.number(low, places)} to {unit.number(high, places)}"


def _plain(kind: Plain, value: Any, cheaters: Collection[str]) -> str:
    if pd.isna(value):
        return ""
    match kind:
        case Plain.STRATEGY:
            return named(value, cheaters)
        case Plain.SETTING:
            return written(value)
        case Plain.COUNT:
            return f"{int(value):,}"
        case Plain.NUMBER:
            return f"{value:,.6g}"
        case Plain.YES_NO:
            return "yes" if value else "no"
        case Plain.P_VALUE:
            return "0.001 or less" if value <= 0.001 else f"{value:.3f}"
        case _:
            return str(value)
