"""Tables for reading: every cell is text, and each estimate stands beside its interval.

Whoever shows a table declares what each of its columns is. A column's name decides nothing, since users name some.
"""

import itertools
from collections.abc import Collection, Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.reporting.phrases import decimals_for, named, written

INTERVAL = "95% interval"


class Unit(NamedTuple):
    """How a measured number is shown, in a table and in a chart."""

    scale: int
    symbol: str
    signed: bool = False

    def number(self, value: float, places: int) -> str:
        return f"{value * self.scale:{'+' if self.signed else ''}z.{places}f}"


RATE = Unit(100, "%")  # a share of games, or a chance
WINS = Unit(100, " in 100")  # a gap between win rates that cannot be negative
DIFFERENCE = Unit(100, " in 100", signed=True)
AMOUNT = Unit(1, "")  # such as points, or times in a game


class Plain(Enum):
    """What a column is, if it is not measured."""

    TEXT = auto()
    STRATEGY = auto()  # a label, which is marked if it cheats
    SETTING = auto()  # a parameter's or a rule's value, as it is typed; so is the column's name
    COUNT = auto()
    YES_NO = auto()
    P_VALUE = auto()


TEXT, STRATEGY, SETTING, COUNT, YES_NO, P_VALUE = Plain
Columns = Mapping[str, Unit | Plain]
RESULTS: Columns = {"win_rate": RATE, "mean_score": AMOUNT}  # what the rows of a match have


class CaptionedTable(NamedTuple):
    """A table worth reading. It shows those of `columns` that it has, in their order."""

    caption: str
    table: pd.DataFrame | None
    columns: Columns
    headings: Mapping[str, str] = {}  # where a column's name will not do


class TextTable(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]
    keys: int = 1  # how many of the first columns it takes to tell the rows apart

    @property
    def numeric(self) -> list[bool]:
        """By column, whether it is set to the right."""
        return [all(row[column][:1] in "0123456789+-" for row in self.rows) for column in range(len(self.header))]


def text_table(shown: CaptionedTable, cheaters: Collection[str] = ()) -> TextTable:
    table: Any = shown.table
    header, cells = [], []
    for name, kind in shown.columns.items():
        if name not in table:
            continue
        header.append(shown.headings.get(name, name if kind is SETTING else name.replace("_", " ")))
        ends = [f"{name}_low", f"{name}_high"]
        if isinstance(kind, Plain):
            cells.append([_cell(kind, value, cheaters) for value in table[name].tolist()])
        elif all(end in table and end not in shown.columns for end in ends):
            lows, highs = (table[end].astype(float) for end in ends)
            places = _places_for(kind.scale * (highs - lows))
            header.append(INTERVAL)
            cells.append([_measured(kind, value, places) for value in table[name]])
            cells.append([_interval(kind, low, high, places) for low, high in zip(lows, highs, strict=True)])
        else:
            cells.append([_measured(kind, value, 1) for value in table[name]])
    settings = len(list(itertools.takewhile(lambda kind: kind is SETTING, shown.columns.values())))
    return TextTable(shown.caption, header, [list(row) for row in zip(*cells, strict=True)], max(1, settings))


def _places_for(widths: pd.Series) -> int:
    """The decimal places that suit the widest interval, unless they would round the usual one away."""
    places = decimals_for(widths.max())
    usual = widths.median()
    return decimals_for(usual) if 0 < usual < 10**-places else places


def _measured(unit: Unit, value: float, places: int) -> str:
    return "" if pd.isna(value) else unit.number(value, places) + unit.symbol


def _interval(unit: Unit, low: float, high: float, places: int) -> str:
    return "" if pd.isna(low) else f"{unit.number(low, places)} to {unit.number(high, places)}"


def _cell(kind: Plain, value: Any, cheaters: Collection[str]) -> str:
    if pd.isna(value):
        return ""
    match kind:
        case Plain.STRATEGY:
            return named(value, cheaters)
        case Plain.SETTING:
            return written(value)
        case Plain.COUNT:
            return f"{int(value):,}"
        case Plain.YES_NO:
            return "yes" if value else "no"
        case Plain.P_VALUE:
            return "0.001 or less" if value <= 0.001 else f"{value:.3f}"
        case _:
            return str(value)
