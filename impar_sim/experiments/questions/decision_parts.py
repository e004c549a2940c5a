"""Playing games while each real choice is written down as a row. decisions.py makes tables of the rows."""

import contextlib
import io
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from impar_sim.engine.driver.history import History, by_game
from impar_sim.engine.external import decision_rows
from impar_sim.engine.external.decision_rows import Rows
from impar_sim.engine.external.slots import GAMES_AT_ONCE
from impar_sim.experiments.shared.repeats import RepeatWatch
from impar_sim.running.chunks import blaming, in_steps, set_table
from impar_sim.running.matchups import Matchup
from impar_sim.running.parts import PartMaker, parts_of
from impar_sim.running.runner import Runner

WORTH_KEEPING = 5e-6  # seconds of play for each row. Quicker games are played again as soon as they could be read.
_USUAL_MOVES = 150  # in a game


class Choices(NamedTuple):
    """The real choices in the games of some deals.

    `observations` and `legal` are as they were played, and `order` sorts them by game and then by turn. `labels` and
    `outcomes` are already in that order.
    """

    deals: range
    room: Rows | None  # the memory that `observations` and `legal` lie in, if it can be used again
    observations: np.ndarray
    legal: np.ndarray
    order: np.ndarray
    labels: np.ndarray
    outcomes: np.ndarray  # the mover's shares of the win, and points


@dataclass(frozen=True)
class _ChoiceMaker(PartMaker[Choices]):
    """A part takes tens of megabytes, and new memory is slow to touch. So few are held, and their rooms are reused."""

    games_at_once: int  # if they are of the usual length
    free_rooms: list[Rows] = field(default_factory=list)
    kernels = (decision_rows.add_rows, History.kernel)
    parts_per_worker = 1

    @property
    def deals_in_a_part(self) -> int:
        if self.matchup.batched:
            games = GAMES_AT_ONCE
        else:
            games = self.games_at_once * _USUAL_MOVES // self.matchup.setup.most_moves
        return max(1, games // self.matchup.rotations)

    def _room(self) -> Rows:
        try:
            return self.free_rooms.pop()
        except IndexError:
            deals = min(self.deals_in_a_part, self.matchup.stop)
            return Rows(deals * self.matchup.rotations * self.matchup.setup.most_moves)

    def play(self, deals: range, stop: np.ndarray | None) -> Choices:
        matchup = self.matchup
        room = self._room()
        history = History(matchup.setup, deals, matchup.rotations, whole=False)
        table = set_table(matchup, matchup.entries, stop)
        table.set_decision_hook(decision_rows.add_rows, room.address)
        with blaming(matchup, matchup.entries):
            table.play(in_steps(matchup, deals), [history.hook])
        count = room.take()
        labels = room.labels[:count]
        order = np.lexsort((labels[:, decision_rows.CLOCK], labels[:, decision_rows.GAME]))
        labels = labels[order]
        outcomes = _outcomes_for(labels, history)
        return Choices(deals, room, room.observations[:count], room.legal[:count], order, labels, outcomes)

    def is_worth_keeping(self, part: Choices, seconds: float) -> bool:
        return seconds > WORTH_KEEPING * len(part.order)

    def to_bytes(self, part: Choices) -> bytes:
        import pyarrow  # only a run that writes Parquet keeps parts

        compressed = pyarrow.BufferOutputStream()
        with pyarrow.CompressedOutputStream(compressed, "lz4") as stream:
            for array in (part.observations, part.legal, part.order, part.labels, part.outcomes):
                np.save(stream, array)
        return compressed.getvalue().to_pybytes()

    def from_bytes(self, content: bytes, deals: range) -> Choices:
        import pyarrow

        stream = io.BytesIO(pyarrow.input_stream(pyarrow.py_buffer(content), compression="lz4").read())
        observations, legal, order, labels, outcomes = (np.load(stream) for _ in range(5))
        return Choices(deals, None, observations, legal, order, labels, outcomes)


def _outcomes_for(labels: np.ndarray, history: History) -> np.ndarray:
    """For each row, how its game ended for its mover: shares of the win, and points."""
    shares = by_game(history.shares)
    points = by_game(history.scores.sum(0, np.int64))
    games = labels[:, decision_rows.GAME] - history.deals.start * history.rotations
    seats = labels[:, decision_rows.SEAT]
    return np.column_stack([shares[games, seats], points[games, seats]])


def choices_in(matchup: Matchup, games_at_once: int, runner: Runner) -> Generator[Choices, None, None]:
    """Yield a matchup's choices, those of about so many games at a time. A part lasts until the next is asked for."""
    maker = _ChoiceMaker(matchup, games_at_once)
    watch = RepeatWatch()
    with contextlib.closing(parts_of(maker, runner)) as parts:
        for part in parts:
            watch.see(_games_of_first_deal(part.labels, matchup.rotations))
            yield part
            if part.room:
                maker.free_rooms.append(part.room)


def _games_of_first_deal(labels: np.ndarray, rotations: int) -> list[bytes]:
    """The games of the rows' first deal, each as its choices with who made them."""
    if not len(labels):
        return []
    games = labels[:, decision_rows.GAME]
    choices = labels[:, [decision_rows.SEAT, decision_rows.ENTRY, decision_rows.ACTION]]
    is_in_first_deal = games // rotations == games[0] // rotations
    return [choices[games == game].tobytes() for game in np.unique(games[is_in_first_deal])]
