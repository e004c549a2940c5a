"""One game, lifted out of its table: a few kilobytes that never change."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

from impar_sim.engine.information.deciding import open_decision
from impar_sim.engine.information.plays import Plays
from impar_sim.engine.information.view import View
from impar_sim.engine.setups import Setup
from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.clock import clock_of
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
    """Stands in for a table's cells, and answers for lane 0 of each row from one game's bytes alone."""

    def __init__(self, cells: bytes) -> None:
        self._cells = memoryview(cells).cast("b")

    def __getitem__(self, offset: int) -> int:
        return self._cells[(offset - at.GAME_ROWS) // ROW]


@dataclass(frozen=True, slots=True)
class State:
    """One game at one moment. `words` are its words and its lane's block, and `cells` are its byte of each row."""

    setup: Setup
    words: bytes
    cells: bytes

    def _memory(self) -> Memory:
        memory = Memory.over(bytearray(at.GAME_WORDS[0]) + self.words, _Column(self.cells))
        link_house_rules(memory, self.setup, in_python=True)
        memory.source = self
        return memory

    def _word(self, offset: int) -> int:
        return memoryview(self.words).cast("q")[(offset - at.GAME_WORDS[0]) // WORD]

    def _rows(self, start: int, count: int, step: int = ROW) -> bytes:
        """The game's byte of `count` rows, which lie `step` apart in a table from the offset `start`."""
        first = (start - at.GAME_ROWS) // ROW
        return self.cells[first :: step // ROW][:count]

    def view(self) -> View:
        """The view of the player to move. It has memory of its own, so it lasts."""
        return open_decision(self._memory(), 0)

    @property
    def over(self) -> bool:
        return not self._word(at.PLAYING)

    @property
    def clock(self) -> int:
        """A number that rises with each play and each naming."""
        return clock_of(self._memory())

    @property
    def rounds(self) -> int:
        """How many rounds have begun."""
        return self._rows(at.LAST_ROUND, 1)[0] + 1

    @property
    def scores(self) -> list[list[int]]:
        """The scores, by round so far and then by seat."""
        memory = self._memory()
        seats = range(self.setup.players)
        return [[round_score(memory, 0, round_, seat) for seat in seats] for round_ in range(self.rounds)]

    @property
    def winners(self) -> list[int]:
        """The seats that share the win. There are none until the game is over."""
        if not self.over:
            return []
        return [seat for seat, share in enumerate(self._rows(at.SHARES, self.setup.players)) if share]

    @property
    def real_choices(self) -> int:
        """How many plays had more than one move on offer."""
        return sum(self._rows(at.REAL_CHOICES, self.rounds, at.ROUND_ROWS))

    @property
    def entries(self) -> list[int]:
        """The entry of the line-up that sits in each seat."""
        return [owner % at.SEES_OWN for owner in self._rows(at.SEATED, self.setup.players)]

    def bags(self) -> list[list[Tile]]:
        """The bag of each round that has been dealt: the tiles seat by seat, and then the undealt ones."""
        memory = self._memory()
        rounds = range(word(memory, at.ROUNDS_DEALT))
        return [_tiles(self._rows(at.bag_rows(memory, round_), self.setup.bag_size)) for round_ in rounds]

    def rack_to_move(self) -> list[Tile]:
        """The rack of the player to move, with its values, in the order that positions count."""
        left = self._word(at.TILES_LEFT) - self._word(at.NAMING)
        return _tiles(self._rows(at.rack_rows(self._word(at.TURN)), left))

    def _played(self) -> int:
        """How many tiles the game has had. The table's own count runs on while any of its other games does."""
        return min(self._word(at.PLAYED), self.rounds * self.setup.tiles_each * self.setup.players)

    def plays(self) -> list[Play]:
        """All the plays that are known."""
        return list(Plays(self._memory(), 0, self._word(at.FORGOTTEN), self._played()))

    def outcomes(self) -> list[tuple[int, int]]:
        """The winner and the points of each dispute of the rounds begun. It is far quicker than `disputes`."""
        start = self._word(at.DISPUTES)
        count = self.rounds * self.setup.tiles_each
        leaders = self._rows(start + at.DISPUTE_LEADER, count, at.DISPUTE)
        turns = self._rows(start + at.DISPUTE_WINNING, count, at.DISPUTE)
        points = memoryview(self._rows(start + at.DISPUTE_POINTS, count, at.DISPUTE)).cast("b")  # they may be negative
        winners = [(leader + turn) % self.setup.players for leader, turn in zip(leaders, turns, strict=True)]
        return list(zip(winners, points, strict=True))

    def disputes(self, last: int | None = None) -> list[FinishedDispute]:
        """The disputes that are finished and known, or only the `last` few of them."""
        memory = self._memory()
        players = self.setup.players
        numbers = range(self._word(at.FORGOTTEN) // players, self._played() // players)
        if last:
            numbers = numbers[-last:]
        disputes = []
        for number in numbers:
            plays = list(Plays(memory, 0, number * players, (number + 1) * players))
            rows = at.dispute_rows(memory, number)
            turn = byte(memory, rows + at.DISPUTE_WINNING)
            disputes.append(FinishedDispute(plays, plays[turn].seat, byte(memory, rows + at.DISPUTE_POINTS)))
        return disputes


_tile_of = functools.cache(tile_of)


def _tiles(codes: bytes) -> list[Tile]:
    return list(map(_tile_of, codes))
