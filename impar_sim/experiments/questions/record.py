"""Game records, from the engine that plays matches."""

import contextlib
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from impar_sim.engine.driver.history import History
from impar_sim.engine.driver.table import LANES
from impar_sim.engine.rules import MAX_PLAYERS
from impar_sim.errors import InputError
from impar_sim.experiments.match.experiment import Match
from impar_sim.experiments.questions.declarations import RecordArguments
from impar_sim.experiments.shared.data_files import resumable_file
from impar_sim.experiments.shared.declaration import declared_by
from impar_sim.experiments.shared.repeats import RepeatWatch
from impar_sim.game.records import Record, records_in
from impar_sim.inputs import MAX_GAMES, Count, whole_number
from impar_sim.io.locks import claim_file
from impar_sim.io.writing import check_replaceable, write_atomically
from impar_sim.running.chunks import play_history, prepare
from impar_sim.running.executors import count_workers
from impar_sim.running.matchups import Matchup
from impar_sim.running.parts import Histories, PartMaker, deals_at_once, parts_of
from impar_sim.running.runner import open_runner

_DEALS_IN_A_PART = LANES  # few, as a game takes far more memory as a record than as arrays


@dataclass(frozen=True)
class _Games(Histories):
    """The games to make records of. With a `rotation`, only that game of each deal is played."""

    rotation: int | None = None

    @property
    def deals_in_a_part(self) -> int:
        return deals_at_once(self.matchup, _DEALS_IN_A_PART)

    def play(self, deals: range, stop: np.ndarray | None) -> History:
        return play_history(self.matchup, deals, stop, self.rotation)


class _Text(NamedTuple):
    """Some lines of a file of records, and their first deal's games as `RepeatWatch` takes them."""

    lines: bytes
    games_of_first_deal: Sequence[bytes] = ()


class _Lines(PartMaker[_Text]):
    """The games as lines of JSON. Writing those is slow, so a checkpoint keeps the text rather than the games."""

    @property
    def deals_in_a_part(self) -> int:
        return deals_at_once(self.matchup, _DEALS_IN_A_PART)

    def play(self, deals: range, stop: np.ndarray | None) -> _Text:
        history = play_history(self.matchup, deals, stop)
        lines = lines_of(_records_in(history, self.matchup))
        return _Text("".join(lines).encode(), history.games_of_first_deal())

    def to_bytes(self, part: _Text) -> bytes:
        return zlib.compress(part.lines, 1)

    def from_bytes(self, content: bytes, deals: range) -> _Text:
        return _Text(zlib.decompress(content))


@declared_by(RecordArguments)
def record(asked: SimpleNamespace) -> Iterator[Record]:
    workers = count_workers(asked.workers, None)
    match = Match(asked.lineup, asked.games, seed=asked.seed, rules=asked.rules, fixed_seats=asked.fixed_seats)
    matchup = match.matchup()
    if asked.game is None:
        wanted = _Games(matchup)
    else:
        number = whole_number("game", asked.game, 0, MAX_GAMES + MAX_PLAYERS)
        if asked.games > 1 and number >= match.games:
            raise InputError(f"game {number:,} is not among the first {match.games:,} games; leave out games")
        deal, rotation = divmod(number, matchup.rotations)
        wanted = _Games(replace(matchup, start=deal, stop=deal + 1), rotation)
    prepare(matchup, *wanted.kernels)  # so that a strategy is refused by this call, and not by the first `next`
    return _records(wanted, workers, asked.progress)


def _records(wanted: _Games, workers: int, progress: bool | None) -> Iterator[Record]:
    matchup = wanted.matchup
    watch = RepeatWatch()
    games = (matchup.stop - matchup.start) * matchup.rotations
    with (
        open_runner("record", games, workers, progress=progress) as runner,
        contextlib.closing(parts_of(wanted, runner)) as histories,
    ):
        for history in histories:
            if wanted.rotation is None:
                watch.see(history.games_of_first_deal())
            yield from _records_in(history, matchup, wanted.rotation)


def _records_in(history: History, matchup: Matchup, rotation: int | None = None) -> Iterator[Record]:
    labels = [player.label for player in matchup.entries]
    cheaters = {entry for entry, player in enumerate(matchup.entries) if player.cheats}
    return records_in(history, matchup.seed, labels, cheaters, rotation)


def lines_of(records: Iterable[Record]) -> Iterator[str]:
    """Each record as a line of JSON."""
    return (json.dumps(each) + "\n" for each in records)


def write_records(
    path: Path,
    force: bool,
    game: Count | None = None,
    games: Count = 1,
    workers: Any = None,
    progress: bool | None = None,
    **arguments: Any,
) -> None:
    """Write the games of `record` to a file, one to a line. Until it is whole, the same call goes on from them."""
    if game is not None:
        lines = lines_of(record(**arguments, games=games, game=game, workers=workers))
        with claim_file(path):
            check_replaceable(path, force)
            write_atomically(path, lines)
        return
    with (
        resumable_file(path, force, Match, games=games, **arguments) as (match, checkpoint),
        open_runner("record", match.games, workers, progress=progress, checkpoint=checkpoint) as runner,
        contextlib.closing(parts_of(_Lines(match.matchup()), runner)) as parts,
    ):
        write_atomically(path, _watched(parts))


def _watched(parts: Iterable[_Text]) -> Iterator[bytes]:
    """Each part's lines. The user is told if rotating the seats only repeats games."""
    watch = RepeatWatch()
    for part in parts:
        watch.see(part.games_of_first_deal)
        yield part.lines
