"""One game, lifted out of its table: a few kilobytes that never change."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

from impar_sim.engine.information.deciding import open_decision
from impar_sim.engine.information.plays import Plays
from impar_sim.engine.information.view import View
from impar_sim.engine.setups import Setup
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import ROW, WORD
from impar_sim.engine.simulator.scores import round_score
from impar_sim.engine.tiles import Play, Tile, tile_of
from impar_sim.native.memory import Memory, byte, set_word, word


class FinishedDispute(NamedTuple):
    plays: list[Play]
    winner: int
    points: int


def link_house_rules(memory: Memory, setup: Setup, in_python: bool = False) -> None:
    """Write the addresses of a game's house rules. They are this process's own, so no State holds them.

    Only a run is audited, so a game that is moved or viewed by hand asks its rules `in_python`.
    """
    for option, rule in setup.house_rules.items():
        set_word(memory, at.HOUSE_RULES[option], rule._address(option, setup.sizes, in_python))
    memory.keeps = setup


class _Column:
    """Answers for the rows of lane 0, from that lane's bytes alone."""

    def __init__(self, cells: bytes) -> None:
        self._cells = memoryview(cells).cast("b")

    def __getitem__(self, offset: int) -> int:
        return self._cells[(offset - at.GAME_ROWS) // ROW]

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return _Column, (self._cells.tobytes(),)


@dataclass(frozen=True, slots=True)
class State:
    """`words` are the game's words and its lane's block, and `cells` its byte of each row."""

    setup: Setup
    words: bytes
    cells: bytes

    def _memory(self) -> Memory:
        memory = Memory.over(bytearray(at.GAME_WORDS[0]) + self.words, _Column(self.cells))
        link_house_rules(memory, self.setup, in_python=True)
        return memory

    def _word(self, offset: int) -> int:
        return memoryview(self.words).cast("q")[(offset - at.GAME_WORDS[0]) // WORD]

    def _rows(self, start: int, count: int, step: int = ROW) -> bytes:
        return self.cells[(start - at.GAME_ROWS) // ROW :: step // ROW][:count]

    def view(self) -> View:
        """It has memory of its own, so it lasts."""
        return open_decision(self._memory(), 0)

    @property
    def over(self) -> bool:
        return not self._word(at.PLAYING)

    @property
    def rounds(self) -> int:
        """How many have begun."""
        return self._rows(at.LAST_ROUND, 1)[0] + 1

    @property
    def scores(self) -> list[list[int]]:
        """By round so far, then by seat."""
        memory, seats = self._memory(), range(self.setup.players)
        return [[round_score(memory, 0, round_, seat) for seat in seats] for round_ in range(self.rounds)]

    @property
    def winners(self) -> list[int]:
        return [seat for seat, shares in enumerate(self._rows(at.SHARES, self.setup.players)) if shares and self.over]

    @property
    def real_choices(self) -> int:
        """How many plays had more than one move on offer."""
        return sum(self._rows(at.REAL_CHOICES, self.rounds, at.ROUND_ROWS))

    @property
    def entries(self) -> list[int]:
        """By seat."""
        return [owner % at.SEES_OWN for owner in self._rows(at.SEATED, self.setup.players)]

    def bags(self) -> list[list[Tile]]:
        """For each round that has been dealt: the tiles seat by seat, then the undealt ones."""
        memory, size = self._memory(), self.setup.bag_size
        return [_tiles(self._rows(at.bag_rows(memory, each), size)) for each in range(word(memory, at.ROUNDS_DEALT))]

    def rack_to_move(self) -> list[Tile]:
        """With its values, in the order that positions count."""
        left = self._word(at.TILES_LEFT) - self._word(at.NAMING)
        return _tiles(self._rows(at.rack_rows(self._word(at.TURN)), left))

    def plays(self) -> list[Play]:
        """All that are known."""
        memory, most = self._memory(), self.rounds * self.setup.tiles_each * self.setup.players
        return list(Plays(memory, 0, word(memory, at.FORGOTTEN), min(word(memory, at.PLAYED), most)))

    def outcomes(self) -> list[tuple[int, int]]:
        """The winner and the points of each dispute of the rounds begun. It is far quicker than `disputes`."""
        start, count = self._word(at.DISPUTES), self.rounds * self.setup.tiles_each
        rows = (at.DISPUTE_LEADER, at.DISPUTE_WINNING, at.DISPUTE_POINTS)
        columns = zip(*(self._rows(start + row, count, at.DISPUTE) for row in rows), strict=True)
        return [((leader + turn) % self.setup.players, points) for leader, turn, points in columns]

    def disputes(self, last: int | None = None) -> list[FinishedDispute]:
        """Those that are finished and known, or only the `last` few of them."""
        memory, players = self._memory(), self.setup.players
        stop = min(word(memory, at.PLAYED) // players, self.rounds * self.setup.tiles_each)
        found = []
        for number in range(word(memory, at.FORGOTTEN) // players, stop)[-(last or stop) :]:
            plays = list(Plays(memory, 0, number * players, (number + 1) * players))
            rows = at.dispute_rows(memory, number)
            turn, points = byte(memory, rows + at.DISPUTE_WINNING), byte(memory, rows + at.DISPUTE_POINTS)
            found.append(FinishedDispute(plays, plays[turn].seat, points))
        return found


_tile_of = functools.cache(tile_of)


def _tiles(codes: bytes) -> list[Tile]:
    return list(map(_tile_of, codes))
