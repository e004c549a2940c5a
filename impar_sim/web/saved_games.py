"""The games of a person's folder. Each move is on disk before it is answered. docs/formats.md has the layout."""

from __future__ import annotations

import contextlib
import datetime
import functools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from impar_sim.engine.rules import as_rules
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import Move
from impar_sim.errors import InputError, notice, notice_once
from impar_sim.game.game import Game
from impar_sim.game.record_checks import RecordedGame, checked
from impar_sim.io.writing import check_format, write_atomically
from impar_sim.version import FORMAT

YOU = "you"
UNREADABLE = OSError, ValueError, LookupError, TypeError, RecursionError  # what reading a damaged record may raise


class SavedGame(BaseModel):
    """One game. `revision` rises with every change, so that a request can say which moment it answers.

    A `practice` game does not count in the person's record, because of what they had `seen`: a "tile" that they took
    back, a "hint", or the "deal" in an earlier game.
    """

    model_config = ConfigDict(frozen=True)
    format: int = FORMAT
    number: int
    revision: int = 0
    seed: int
    rules: dict[str, Any]
    bots: list[str] = Field(min_length=1, max_length=5)  # from your left
    seat: int
    moves: tuple[tuple[int, int], ...] = ()
    practice: bool = False
    seen: tuple[str, ...] = ()
    asked: list[str] | None = None  # the bots that were asked for, if one has a stand-in

    @property
    def setup(self) -> Setup:
        return Setup(len(self.bots) + 1, as_rules(self.rules))

    @property
    def names(self) -> list[str]:
        """Who sits in each seat."""
        around = [YOU, *self.bots]
        return [around[(seat - self.seat) % len(around)] for seat in range(len(around))]

    @property
    def games(self) -> list[Game]:
        """The game at its start, and after each move."""
        return _games(self.setup, self.seed, self.moves)

    @property
    def turn(self) -> str:
        """The name of this moment of this game."""
        return f"{self.number}.{self.revision}"

    @property
    def last_choice(self) -> int | None:
        """How many moves came before the person's last real choice, or None if they have made none."""
        games = self.games
        for moves_before in reversed(range(len(self.moves))):
            game = games[moves_before]
            if game.seat == self.seat and len(game.view().moves) > 1:
                return moves_before
        return None

    def follows_the_rules(self) -> bool:
        """Whether its moves can be played. Those of a file that was edited may not."""
        try:
            return bool(self.games)
        except InputError:
            return False

    def changed(self, **changes: Any) -> SavedGame:
        """Its next revision."""
        return self.model_copy(update=changes | {"revision": self.revision + 1})

    def having_seen(self, what: str) -> SavedGame:
        """The same game as practice. Nothing on the table has changed, so the revision stays."""
        return self.model_copy(update={"practice": True, "seen": tuple(dict.fromkeys([*self.seen, what]))})

    def record(self) -> dict[str, Any]:
        """The record of the game, once it is over, with what concerns the `person`."""
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        person = {"seat": self.seat, "practice": self.practice, "seen": self.seen, "finished": now}
        return self.games[-1].record() | {"game": self.number, "seats": self.names, "person": person}


@functools.lru_cache(4)
def _games(setup: Setup, seed: int, moves: tuple[tuple[int, int], ...]) -> list[Game]:
    games = [Game(setup.players, setup.rules, seed)]
    for move in moves:
        games.append(games[-1].copy())
        games[-1].play(Move(*move))
    return games


class Folder:
    """A finished game is a record in the folder itself. One that is on the table, or was left, is in `tables/`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._tables = path / "tables"
        self._tables.mkdir(parents=True, exist_ok=True)
        self._current_file = self._tables / "current"  # it holds the number of the game in use

    def record_file(self, number: int) -> Path:
        return self.path / f"game-{number:04}.jsonl"

    def _table_file(self, number: int) -> Path:
        return self._tables / f"{number}.json"

    def finished(self) -> list[int]:
        """The games whose records were written here. Somebody's own game-7.jsonl does not end the table's game 7."""
        return [number for number, file in self.records().items() if file == self.record_file(number)]

    def records(self) -> dict[int, Path]:
        """The records by number, also those that a person named or renamed, as game-7.jsonl."""
        found: dict[int, Path] = {}
        for number, file in _numbered(self.path, "game-*.jsonl"):
            if number not in found:
                found[number] = file
                continue
            passed_over = file
            if file == self.record_file(number):
                passed_over = found[number]
                found[number] = file
            notice_once(f"{passed_over} has the number of {found[number].name}, and was passed over; rename it")
        return found

    def _on_tables(self) -> list[int]:
        return [number for number, file in _numbered(self._tables, "*.json") if file == self._table_file(number)]

    def _in_use(self) -> str:
        """The number of the game in use, as it is written. It is empty if there is none."""
        return self._current_file.read_text("ascii", "replace") if self._current_file.exists() else ""

    def next_number(self) -> int:
        return 1 + max([0, *self.records(), *self._on_tables()])

    def has_dealt_before(self, game: SavedGame) -> bool:
        """Whether another game of its seed has been played here, in whole or in part."""
        seeds = {saved.number: saved.seed for saved in self.saved_games() if saved.moves}
        for number, file in self.records().items():
            with contextlib.suppress(*UNREADABLE):
                seeds[number] = _seed_in(file)
        return any(seed == game.seed for number, seed in seeds.items() if number != game.number)

    def saved_games(self) -> Iterator[SavedGame]:
        """The game in use first, then those that were left unfinished, latest first."""
        in_use = self._in_use()
        for number in sorted(self._on_tables(), key=lambda number: (str(number) != in_use, -number)):
            file = self._table_file(number)
            try:
                saved = SavedGame.model_validate_json(file.read_bytes())
                check_format(saved.format, file)
                if 0 <= saved.seat < saved.setup.players and saved.number == number:
                    yield saved
            except ValueError as error:
                pass_over(file, error)

    def make_way(self) -> None:
        """Renumber each game on a table whose number another game's record has taken, as one copied from elsewhere can.

        Otherwise it would count as finished and be deleted, or its own record would be written over the other.
        """
        for saved in list(self.saved_games()):
            record = self.record_file(saved.number)
            try:
                if _seed_in(record) == saved.seed:
                    continue
            except UNREADABLE:  # most often there is no such record
                continue
            moved = saved.changed(number=self.next_number())
            self.keep(moved, over=moved.follows_the_rules() and moved.games[-1].over)
            if self._in_use() == str(saved.number):
                write_atomically(self._current_file, str(moved.number))
            self._table_file(saved.number).unlink()
            notice(f"{record} is another game, so game {saved.number} is now {moved.number}")

    def keep(self, saved: SavedGame, over: bool = False) -> None:
        """Write a game down, and also its record if it is `over`."""
        if over:
            write_atomically(self.record_file(saved.number), json.dumps(saved.record()) + "\n")
        write_atomically(self._table_file(saved.number), saved.model_dump_json())

    def use(self, saved: SavedGame) -> None:
        """Put a game on the table. Any other that is finished then needs only its record."""
        self.keep(saved)
        write_atomically(self._current_file, str(saved.number))
        finished = self.finished()
        for number in self._on_tables():
            if number in finished and number != saved.number:
                self._table_file(number).unlink()


class FinishedGame(NamedTuple):
    """A person's game, their seat, and what else its record says of them."""

    game: RecordedGame
    seat: int
    person: dict[str, Any]


def finished_game(file: Path) -> FinishedGame:
    """Read a record of the folder. If it is damaged or is not a person's, this raises one of UNREADABLE."""
    content = json.loads(file.read_bytes())
    game = checked(content)
    seats = range(len(game.seats))
    return FinishedGame(game, seats[content["person"]["seat"]], content["person"])  # the indexing checks the seat


def _seed_in(record: Path) -> Any:
    return json.loads(record.read_bytes())["seed"]


def pass_over(file: Path, error: Exception) -> None:
    """Tell the person, once, that a file is not used."""
    cause = f": {error}" if isinstance(error, InputError) else ""
    notice_once(f"{file} cannot be read, and was passed over{cause}")


def _numbered(folder: Path, pattern: str) -> list[tuple[int, Path]]:
    """The files that match and are named by a number, as game-7.jsonl or 7.json, in the order of those."""
    found = []
    for file in folder.glob(pattern):
        digits = file.stem.removeprefix("game-")
        if file.is_file() and re.fullmatch("[0-9]{1,15}", digits):
            found.append((int(digits), file))
    return sorted(found)
