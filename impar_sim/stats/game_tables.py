"""The tables of `simulate`: a row for each seat, rack, dispute or play. docs/tables.md defines their columns.

A column is worked out for all games at once, with the games along its last axes, and only then laid out in rows.
That work is done in the narrowest types that hold the values. Users get int64, so that their arithmetic cannot wrap.
"""

import dataclasses
import functools
import math
import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from impar_sim.engine.driver.history import History
from impar_sim.engine.rules import WIN
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import COLOUR_NAMES, NONE, STRIDE
from impar_sim.stats.origins import ORIGIN_COLUMNS, origin_columns

KINDS_OF_PLAY = ("leading", "following", "off colour")
Column = Callable[[], np.ndarray]
_COUNTS = (
    *("deal", "game", "round", "rounds", "dispute", "turn", "seat", "leader", "winner", "standing", "seed"),
    *("score", "score_before", "points", "value", "held", "top_tiles", "voids", "longest", "total_value"),
)


def _numbers(count: int, later_axes: int) -> np.ndarray:
    """0 to count - 1, along an axis that has so many after it, besides those of the games."""
    return np.arange(count, dtype=np.int8).reshape(count, *[1] * (later_axes + 2))


def _colours(codes: np.ndarray) -> np.ndarray:
    return (codes - 1) // STRIDE


def _values(codes: np.ndarray) -> np.ndarray:
    return codes - _colours(codes) * STRIDE


def _total_type(setup: Setup) -> type:
    return np.int16 if setup.most_in_a_game < 2**15 else np.int32


def _count(flags: np.ndarray, axis: int) -> np.ndarray:
    return flags.view(np.int8).sum(axis, dtype=np.int8)


def _picked(options: Sequence[np.ndarray], index: np.ndarray) -> np.ndarray:
    """`options[index]`, for each game. Masks are several times quicker than a gather."""
    return functools.reduce(np.add, ((index == at) * option for at, option in enumerate(options)))


class GameTable:
    """`sides` are how many of each of its keys a game has."""

    sides: tuple[int, ...]

    def __init__(self, history: History) -> None:
        self.history, self.setup = history, history.setup

    def columns(self) -> dict[str, Column]:
        raise NotImplementedError


class Seats(GameTable):
    @property
    def sides(self) -> tuple[int, ...]:  # type: ignore[override]
        return (self.setup.players,)

    def columns(self) -> dict[str, Column]:
        history = self.history
        return {
            "seat": lambda: _numbers(self.setup.players, 0),
            "strategy": lambda: history.entries,
            "rounds": lambda: history.last_round + 1,
            "score": lambda: history.scores.sum(0, dtype=_total_type(self.setup)),
            "win": lambda: history.shares,
        }


class Racks(GameTable):
    @property
    def sides(self) -> tuple[int, ...]:  # type: ignore[override]
        return self.setup.rules.rounds, self.setup.players

    @functools.cached_property
    def _tiles(self) -> np.ndarray:
        """[round, seat, place]"""
        dealt = self.history.bags[:, : self.setup.players * self.setup.tiles_each]
        return dealt.reshape(*self.sides, self.setup.tiles_each, *dealt.shape[2:])

    @functools.cached_property
    def _values(self) -> np.ndarray:
        return _values(self._tiles)

    @functools.cached_property
    def _by_colour(self) -> np.ndarray:
        colours = _colours(self._tiles)
        return np.stack([_count(colours == colour, 2) for colour in range(self.setup.colours)])

    @functools.cached_property
    def _before(self) -> np.ndarray:
        return self.history.scores.cumsum(0, dtype=_total_type(self.setup)) - self.history.scores

    def _of_value(self, value: int) -> np.ndarray:
        return _count(self._values == value, 2)

    def columns(self) -> dict[str, Column]:
        history, setup = self.history, self.setup
        names = COLOUR_NAMES[: setup.colours]
        return {
            "round": lambda: _numbers(setup.rules.rounds, 1),
            "seat": lambda: _numbers(setup.players, 0),
            "strategy": lambda: history.entries,
            "opens": lambda: history.leaders[:, :1] == _numbers(setup.players, 0),
            "top_tiles": lambda: self._of_value(setup.top_value),
            "voids": lambda: _count(self._by_colour == 0, 0),
            "longest": lambda: self._by_colour.max(0),
            "total_value": lambda: self._values.sum(2, dtype=np.int16),
            **{name: lambda at=at: self._by_colour[at] for at, name in enumerate(names)},  # type: ignore[misc]
            **{f"value_{each}": functools.partial(self._of_value, each) for each in range(1, setup.top_value + 1)},
            "score_before": lambda: self._before,
            "standing": lambda: _count(self._before[:, None] < self._before[:, :, None], 2),
            "points": lambda: history.scores,
            "win": lambda: history.shares,
        }


class Disputes(GameTable):
    @property
    def sides(self) -> tuple[int, ...]:  # type: ignore[override]
        return self.setup.rules.rounds, self.setup.tiles_each

    def columns(self) -> dict[str, Column]:
        history = self.history
        return {
            "round": lambda: _numbers(self.setup.rules.rounds, 1),
            "dispute": lambda: _numbers(self.setup.tiles_each, 0),
            "leader": lambda: history.leaders,
            "winner": lambda: history.winners,
            "points": lambda: history.points,
            "led_colour": lambda: _colours(history.tiles[:, :, 0]),
            "has_naming": lambda: (history.namings != NONE).any(2),
        }


class Plays(GameTable):
    @property
    def sides(self) -> tuple[int, ...]:  # type: ignore[override]
        return self.setup.rules.rounds, self.setup.tiles_each, self.setup.players

    @functools.cached_property
    def _seats(self) -> np.ndarray:
        return self.history.round_the_table(self.history.leaders[:, :, None] + _numbers(self.setup.players, 0))

    @functools.cached_property
    def _colours(self) -> np.ndarray:
        return _colours(self.history.tiles)

    @functools.cached_property
    def _took(self) -> np.ndarray:
        return self._seats == self.history.winners[:, :, None]

    @functools.cached_property
    def _kinds(self) -> np.ndarray:
        """Whoever holds the current colour must play it, so the tile shows whether they did."""
        kinds, current = np.zeros_like(self._colours), self._colours[:, :, 0]
        for turn in range(1, self.setup.players):
            named = self.history.namings[:, :, turn - 1]
            current = current + (named != NONE) * (named - current)
            kinds[:, :, turn] = np.int8(1) + (self._colours[:, :, turn] != current)
            current = self._colours[:, :, turn] if self.setup.rules.off_colour == "changes" else current
        return kinds

    @functools.cached_property
    def _held(self) -> np.ndarray:
        """A seat holds what it has still to play in the round, so they are counted from its end."""
        held, players = np.zeros_like(self._colours), range(self.setup.players)
        for seat in players:
            is_mine = self._seats == seat
            mine, count = (self._colours * is_mine).sum(2, dtype=np.int8), np.zeros_like(self._colours[:, :, 0])
            for dispute in range(self.setup.tiles_each):
                count[:, dispute] = _count(mine[:, dispute:] == mine[:, dispute, None], 1)
            held += is_mine * count[:, :, None]
        return held

    def _had_choice(self) -> np.ndarray:
        left = self.setup.tiles_each - _numbers(self.setup.tiles_each, 1)
        follows = self._kinds == KINDS_OF_PLAY.index("following")
        if_sorted = (follows & (self._held > 1)) | (~follows & (left > 1))
        is_sorted = _picked(list(self.history.has_sorted_rack), self._seats)
        return (is_sorted & if_sorted) | (~is_sorted & ~follows & (self._held < left))

    def columns(self) -> dict[str, Column]:
        history, setup = self.history, self.setup
        return {
            "round": lambda: _numbers(setup.rules.rounds, 2),
            "dispute": lambda: _numbers(setup.tiles_each, 1),
            "turn": lambda: _numbers(setup.players, 0),
            "seat": lambda: self._seats,
            "strategy": lambda: _picked(list(history.entries), self._seats),
            "colour": lambda: self._colours,
            "value": lambda: history.tiles - self._colours * STRIDE,
            "named": lambda: history.namings,
            "kind": lambda: self._kinds,
            "held": lambda: self._held,
            "real_choice": self._had_choice,
            "took": lambda: self._took,
            "points": lambda: self._took * history.points[:, :, None],
            "win": lambda: _picked(list(history.shares), self._seats),
        }


TABLES: dict[str, type[GameTable]] = {"seats": Seats, "racks": Racks, "disputes": Disputes, "plays": Plays}


def _worked_columns(rows: str, setup: Setup) -> dict[str, np.dtype]:
    """The columns that are worked out from a History, each with the narrowest type that holds it."""
    columns = TABLES[rows](History(setup, range(1), 1)).columns()
    types = {name: np.dtype(float) if name == "win" else make().dtype for name, make in columns.items()}
    return {"deal": np.dtype(np.int64), "game": np.dtype(np.int64)} | types


def column_names(rows: str, setup: Setup) -> list[str]:
    names = list(_worked_columns(rows, setup))
    return [*names, *(["cheats"] if "strategy" in names else []), *ORIGIN_COLUMNS]


def is_a_count(name: str) -> bool:
    """Whether the tables have a column of whole numbers by this name, under any rules."""
    return name in (*_COUNTS, *COLOUR_NAMES) or re.fullmatch(r"(value|round)_\d+", name) is not None


def most_rows_in_a_game(rows: str, setup: Setup) -> int:
    return math.prod(TABLES[rows](History(setup, range(1), 1)).sides)


def bytes_in_a_row(rows: str, setup: Setup) -> int:
    return sum(8 if is_a_count(name) or name == "win" else 1 for name in column_names(rows, setup))


@dataclasses.dataclass(frozen=True)
class Layout:
    """One of the tables, for one match: how a History becomes its rows. `lineup` has the strategies' labels."""

    rows: str
    setup: Setup
    lineup: tuple[str, ...]
    cheaters: tuple[str, ...]
    seed: int

    @functools.cached_property
    def names(self) -> list[str]:
        return column_names(self.rows, self.setup)

    @functools.cached_property
    def _narrow_types(self) -> dict[str, np.dtype]:
        return _worked_columns(self.rows, self.setup)

    @functools.cached_property
    def _rows_in_a_game(self) -> int:
        return most_rows_in_a_game(self.rows, self.setup)

    @functools.cached_property
    def _categories(self) -> dict[str, pd.CategoricalDtype]:
        colours = pd.CategoricalDtype(COLOUR_NAMES[: self.setup.colours])
        return {
            "strategy": pd.CategoricalDtype(list(dict.fromkeys(self.lineup))),
            "kind": pd.CategoricalDtype(KINDS_OF_PLAY),
            **dict.fromkeys(("colour", "named", "led_colour"), colours),
        }

    def room_for(self, games: int) -> dict[str, np.ndarray]:
        """Empty columns, in the types that users get."""
        size = games * self._rows_in_a_game
        return {
            name: np.empty(size, np.int64 if narrow.kind == "i" and name not in self._categories else narrow)
            for name, narrow in self._narrow_types.items()
        }

    def write(self, history: History, room: dict[str, np.ndarray], start: int = 0) -> int:
        """Put its rows in the room's columns from `start` on, and return where they end."""
        table, deals = TABLES[self.rows](history), np.arange(history.deals.start, history.deals.stop)
        shape, columns = (len(deals), history.rotations, *table.sides), table.columns()
        columns |= {"deal": lambda: deals[None], "game": lambda: deals * shape[1] + np.arange(shape[1])[:, None]}

        def laid_out(column: np.ndarray) -> np.ndarray:
            return np.moveaxis(column.reshape(*[1] * (len(shape) - column.ndim), *column.shape), (-1, -2), (0, 1))

        size, kept = int(np.prod(shape)), None
        if self.setup.rules.target and self.rows != "seats":
            reached = history.reached.reshape(table.sides[0], *[1] * (len(table.sides) - 1), *history.last_round.shape)
            kept = np.flatnonzero(np.broadcast_to(laid_out(reached), shape))
        for name, cells in room.items():
            rows, column = cells[start : start + size], laid_out(columns[name]())
            if column.shape[:2] == (1, 1):  # the same in every game
                rows.reshape(-1, self._rows_in_a_game)[:] = np.broadcast_to(column[0, 0], table.sides).ravel()
            elif column.shape[2:] == (1,) * len(table.sides):  # the same throughout a game
                rows.reshape(*shape[:2], -1)[:] = column.reshape(*column.shape[:2], 1)
            else:
                rows.reshape(shape)[...] = column
            if name == "win":
                rows /= WIN
            if kept is not None:
                rows[: len(kept)] = rows[kept]
        return start + (size if kept is None else len(kept))

    def frame_in(self, room: dict[str, np.ndarray], rows: int, names: Collection[str] | None = None) -> pd.DataFrame:
        """The room's first rows, with all the table's columns or only the named ones."""
        columns: dict[str, Any] = {name: cells[:rows] for name, cells in room.items()}
        names = self.names if names is None else [name for name in self.names if name in names]
        if "cheats" in names:
            columns["cheats"] = self._categories["strategy"].categories.isin(self.cheaters)[columns["strategy"]]
        if any(name in names for name in ORIGIN_COLUMNS):
            columns |= origin_columns(rows, self.seed, self.lineup, self.setup.rules)
        for name in columns.keys() & self._categories.keys():
            columns[name] = pd.Categorical.from_codes(columns[name], dtype=self._categories[name], validate=False)
        return pd.DataFrame({name: columns[name] for name in names}, copy=False)

    def frame_of(self, history: History) -> pd.DataFrame:
        room = self.room_for(len(history.deals) * history.rotations)
        return self.frame_in(room, self.write(history, room))

    def narrow_frame_of(self, history: History, names: Collection[str]) -> pd.DataFrame:
        """Some columns in their narrowest types, which is quicker. It must never reach a user's code."""
        size = len(history.deals) * history.rotations * self._rows_in_a_game
        needed = {"strategy", *names} if "cheats" in names else names
        room = {name: np.empty(size, narrow) for name, narrow in self._narrow_types.items() if name in needed}
        return self.frame_in(room, self.write(history, room), names)
