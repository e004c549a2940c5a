"""Walks given plays through the engine's own rules, and says which rule a bad one breaks."""

from collections.abc import Sequence

import numpy as np

from impar_sim.engine import layout as at
from impar_sim.engine import stepping
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.engine.table import Table
from impar_sim.engine.tiles import COLOUR_NAMES, STRIDE, Tile, code_of
from impar_sim.errors import InputError


class Referee:
    """One game, in lane 0 of a table."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def deal(self, round_: int, bag: Sequence[Tile]) -> None:
        """Open a round with these tiles: seat by seat, then the undealt ones."""
        self._write(at.DEALT + round_ * at.BAG * at.ROW, bag)
        self.table.step(stepping.OPEN_ROUND, round_)

    def join(
        self, round_: int, opener: int, leader: int, racks: Sequence[Sequence[Tile]], hidden: Sequence[Tile]
    ) -> None:
        """Open a dispute part of the way through a round, with all earlier plays forgotten."""
        table, players = self.table, self.table.players
        for turn in range(players):
            self._write(at.RACKS + turn * at.RACK + at.ROW, sorted(racks[(leader + turn) % players]))
        self._write(at.UNDEALT, hidden)
        table[at.UNDEALT_COUNT], table[at.ROUND], table[at.TILES_LEFT] = len(hidden), round_, len(racks[0])
        table[at.PLAYED] = table[at.FORGOTTEN] = ((round_ + 1) * table[at.RACK_TILES] - len(racks[0])) * players
        table.row(at.OPENER)[:], table.row(at.LEADER)[:] = opener, leader
        table.step(stepping.OPEN_DISPUTE)

    @property
    def seat(self) -> int:
        """Whose move it is."""
        return (int(self.table.row(at.LEADER)[0]) + self.table[at.TURN]) % self.table.players

    def play(self, seat: int, tile: Tile) -> None:
        table = self.table
        if seat != self.seat:
            raise InputError(f"it is the turn of seat {self.seat}, not of seat {seat}")
        rack = table.rows(at.RACKS + table[at.TURN] * at.RACK + at.ROW, table[at.TILES_LEFT])[:, 0]
        alike = rack[rack // STRIDE == tile.colour].tolist()
        if code_of(tile) not in alike:
            raise InputError(f"seat {seat} does not hold {tile}")
        if not self._move(tile.colour, alike.index(code_of(tile))):
            raise InputError(
                f"seat {seat} holds {COLOUR_NAMES[table.row(at.CURRENT)[0]]}, and must play it, not {tile}"
            )

    def name(self, colour: int | None) -> None:
        """After a play, name a colour if, and only if, the rules ask for one."""
        if self.table[at.NAMING] and colour is None:
            raise InputError("this 10 must name a colour")
        if colour is not None and not self.table[at.NAMING]:
            raise InputError("only a 10 that is not played last names a colour, and only under ten_names_colour")
        if colour is not None and not self._move(colour, 0):
            raise InputError(f"{COLOUR_NAMES[colour]} is not in play, so it cannot be named")

    def last_dispute(self) -> tuple[int, int]:
        """The winner and the points."""
        dispute = self.table[at.PLAYED] // self.table.players - 1
        return int(self.table.row(at.LAST_WINNER)[0]), int(self.table.row(at.DISPUTE_POINTS + dispute * at.DISPUTE)[0])

    def scores(self, round_: int) -> np.ndarray:
        """By seat; writable."""
        return self.table.rows(at.SCORES + round_ * MAX_PLAYERS * at.ROW, self.table.players)[:, 0]

    def winners(self) -> list[int]:
        self.table.step(stepping.SHARE_WIN, self.table[at.ROUND])
        return np.flatnonzero(self.table.rows(at.SHARES, self.table.players)[:, 0]).tolist()

    def _move(self, colour: int, position: int) -> bool:
        self.table.row(at.MOVE_COLOUR)[0], self.table.row(at.MOVE_POSITION)[0] = colour, position
        return self.table.step(stepping.ADVANCE)

    def _write(self, start: int, tiles: Sequence[Tile]) -> None:
        self.table.rows(start, len(tiles))[:, 0] = [code_of(tile) for tile in tiles]
