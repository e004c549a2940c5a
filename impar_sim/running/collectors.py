"""The plain collectors, each with its subtally. blocks.py has the one that recombines rounds."""

import base64
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from impar_sim.engine.driver.history import History, by_game
from impar_sim.engine.driver.state import State
from impar_sim.engine.driver.table import LANES
from impar_sim.engine.rules import WIN
from impar_sim.engine.simulator.game_statistics import collect_statistics, room_for_statistics
from impar_sim.running.matchups import Collector, Matchup
from impar_sim.running.sittings import Chunk
from impar_sim.running.tallies import Counts, Subtally, added

_MOVES_READ_AT_ONCE = 1_200_000  # enough that pandas' own overhead is small


class Reader(Collector):
    """A collector that is given the games as arrays."""

    kernels = (History.kernel,)

    def read(self, history: History) -> Subtally:
        raise NotImplementedError

    def most_deals(self, matchup: Matchup) -> int:
        moves_in_a_deal = matchup.setup.most_moves * matchup.rotations
        return matchup.whole_blocks(max(1, _MOVES_READ_AT_ONCE // (moves_in_a_deal * LANES)) * LANES)

    def watch(self, matchup: Matchup, chunk: Chunk) -> Callable[[], Subtally]:
        history = chunk.own.history(whole=True)
        return lambda: self.read(history)


class FinishedGame(NamedTuple):
    number: int
    state: State
    by_rival: bool = False


class Examiner(Collector):
    """A collector that is given each game as a State, which it can replay. That is far slower than reading arrays."""

    def examine(self, deals: Sequence[Sequence[FinishedGame]], stop: np.ndarray | None) -> Subtally:
        """`deals` has each deal's games, followed by any rival's."""
        raise NotImplementedError

    def watch(self, matchup: Matchup, chunk: Chunk) -> Callable[[], Subtally]:
        own = chunk.own.states()
        rivals = chunk.rivals.states() if chunk.rivals else {}

        def gather() -> Subtally:
            deals: list[list[FinishedGame]] = [[] for _ in chunk.deals]
            for states, by_rival in ((own, False), (rivals, True)):
                for number, state in sorted(states.items()):
                    deal = number // matchup.rotations
                    deals[deal - chunk.deals.start].append(FinishedGame(number, state, by_rival))
            return self.examine(deals, chunk.stop)

        return gather


class Statistics(Counts):
    """The game's own statistics, as engine/simulator/game_statistics.py lays them out."""


class StatisticsCollector(Collector):
    """Counts ties, real choices, scores, margins, and how often leaders and each turn win."""

    subtally = Statistics
    kernels = (collect_statistics,)

    def watch(self, matchup: Matchup, chunk: Chunk) -> Callable[[], Statistics]:
        room = room_for_statistics(matchup.setup, len(matchup.entries))
        chunk.own.add_hook(collect_statistics, room.ctypes.data, room)
        return lambda: Statistics(room.tolist())


@dataclass
class SeatRows(Subtally):
    """A row for each seat of each game: the entry, its shares of the win, the rounds played, and each round's score."""

    pieces: list[bytes]  # they are joined only when they are read, so that adding is quick

    def __add__(self, later: Self) -> Self:
        return type(self)(self.pieces + later.pieces)

    def as_array(self, rounds: int) -> np.ndarray:
        """The rows, as [game and seat, column], of games that have at most so many rounds."""
        return np.frombuffer(b"".join(self.pieces), "<i2").reshape(-1, 3 + rounds)

    def stored(self) -> dict[str, Any]:
        return {"rows": base64.b64encode(zlib.compress(b"".join(self.pieces), 1)).decode()}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls([zlib.decompress(base64.b64decode(stored["rows"]))])


class SeatCollector(Collector):
    """Keeps how every seat did in every game, so its subtally grows with the games."""

    subtally = SeatRows
    kernels = (History.kernel,)

    def watch(self, matchup: Matchup, chunk: Chunk) -> Callable[[], SeatRows]:
        history = chunk.own.history(whole=False)

        def gather() -> SeatRows:
            rounds = np.broadcast_to(history.last_round + 1, history.entries.shape)
            columns = np.stack([history.entries, history.shares, rounds, *history.scores], axis=1)
            return SeatRows([by_game(columns).astype("<i2").tobytes()])

        return gather


@dataclass
class Paired(Subtally):
    """How a rival did on the same deals.

    `rival_sums` is laid out as a tally's `sums`. `differences` counts the deals by the first entry's shares of the win
    less the rival's, as `count_gaps` does.
    """

    rival_sums: list[int]
    differences: list[int]

    def __add__(self, later: Self) -> Self:
        return type(self)(added(self.rival_sums, later.rival_sums), added(self.differences, later.differences))


class _RivalCollector(Collector):
    """Sets the first entry against its rival, deal by deal."""

    subtally = Paired
    kernels = (History.kernel,)

    def watch(self, matchup: Matchup, chunk: Chunk) -> Callable[[], Paired]:
        rivals = chunk.rivals
        assert rivals is not None
        own_history = chunk.own.history(whole=False)
        rivals_history = rivals.history(whole=False)

        def gather() -> Paired:
            gaps = _first_entrys_shares(own_history) - _first_entrys_shares(rivals_history)
            return Paired(rivals.sums, count_gaps(gaps, WIN * matchup.rotations))

        return gather


def _first_entrys_shares(history: History) -> np.ndarray:
    """The first entry's shares of the win, summed over each deal's games."""
    return (history.shares * (history.entries == 0)).sum((0, 1), dtype=np.int16)


def count_gaps(gaps: np.ndarray, most: int) -> list[int]:
    """How many of these paired differences have each value from -most to most."""
    counts: list[int] = np.bincount(gaps + most, minlength=2 * most + 1).tolist()
    return counts


def collectors_of(matchup: Matchup) -> tuple[Collector, ...]:
    """The matchup's collectors, and the one that every matchup with a rival has."""
    return (*matchup.collectors, _RivalCollector()) if matchup.rival else matchup.collectors
