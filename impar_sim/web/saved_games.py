"""The games of a person's folder. Each move is on disk before it is answered. docs/formats.md has the layout."""

from __future__ import annotations

import contextlib
import datetime
import functools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from impar_sim.engine.rules import as_rules
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import Move
from impar_sim.errors import InputError, notice, notice_once
from impar_sim.game.game import Game
from impar_sim.game.record_checks import RecordedGame, checked
from impar_sim.io.writing import check_format, write_atomically
from impar_sim.version import PLAIN_FORMAT

YOU = "you"
UNREADABLE = OSError, ValueError, LookupError, TypeError, RecursionError  # what reading a damaged record may raise


class SavedGame(BaseModel):
    """One game. `revision` rises with every change, so that a request can say which moment it answers.

    A `practice` game does not count in the person's record, because of what they had `seen`: a "tile" that they took
    back, a "hint", or the "deal" in an earlier game.
    """

    model_config = ConfigDict(frozen=True)
    format: int = PLAIN_FORMAT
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
        around = [YOU, *self.bots]
        return [around[seat - self.seat] for seat in range(len(around))]

    @property
    def games(self) -> list[Game]:
        """At the start, and after each move."""
        return _games(self.setup, self.seed, self.moves)

    def follows_the_rules(self) -> bool:
        try:
            return bool(self.games)
        except InputError:
            return False

    def changed(self, **changes: Any) -> SavedGame:
        return self.model_copy(update=changes | {"revision": self.revision + 1})

    def having_seen(self, what: str) -> SavedGame:
        return self.model_copy(update={"practice": True, "seen": tuple(dict.fromkeys([*self.seen, what]))})

    def record(self) -> dict[str, Any]:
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
    def __init__(self, path: Path) -> None:
        self.path, self._tables = path, path / "tables"
        self._tables.mkdir(parents=True, exist_ok=True)

    def record_file(self, number: int) -> Path:
        return self.path / f"game-{number:04}.jsonl"

    def finished(self) -> list[int]:
        """The games whose records were written here. Somebody's own game-7.jsonl does not end the table's game 7."""
        return [number for number, file in self.records().items() if file == self.record_file(number)]

    def records(self) -> dict[int, Path]:
        """By number, also those that a person named or renamed, as game-7.jsonl."""
        found: dict[int, Path] = {}
        for number, file in _numbered(self.path, "game-*.jsonl"):
            if number in found:
                kept, other = (file, found[number]) if file == self.record_file(number) else (found[number], file)
                notice_once(f"{other} has the number of {kept.name}, and was passed over; rename it")
                file = kept
            found[number] = file
        return found

    def _on_tables(self) -> list[int]:
        return [number for number, file in _numbered(self._tables, "*.json") if file.stem == str(number)]

    def next_number(self) -> int:
        return 1 + max([0, *self.records(), *self._on_tables()])

    def has_dealt_before(self, game: SavedGame) -> bool:
        """Whether another game of its seed has been played here, in whole or in part."""
        seeds = {each.number: each.seed for each in self.saved_games() if each.moves}
        for number, file in self.records().items():
            with contextlib.suppress(*UNREADABLE):
                seeds[number] = json.loads(file.read_bytes())["seed"]
        return any(seed == game.seed for number, seed in seeds.items() if number != game.number)

    def saved_games(self) -> Iterator[SavedGame]:
        """The one in use first, then those that were left unfinished."""
        in_use = self._tables / "current"
        first = in_use.read_text("ascii", "replace") if in_use.exists() else ""
        for number in sorted(self._on_tables(), key=lambda each: (str(each) != first, -each)):
            file = self._tables / f"{number}.json"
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
        in_use = self._tables / "current"
        for saved in [each for each in self.saved_games() if self.record_file(each.number).exists()]:
            try:
                is_another = json.loads(self.record_file(saved.number).read_bytes())["seed"] != saved.seed
            except UNREADABLE:
                continue
            if is_another:
                moved = saved.changed(number=self.next_number())
                self.keep(moved, over=moved.follows_the_rules() and moved.games[-1].over)
                if in_use.exists() and in_use.read_text("ascii", "replace") == str(saved.number):
                    write_atomically(in_use, str(moved.number))
                (self._tables / f"{saved.number}.json").unlink()
                notice(
                    f"{self.record_file(saved.number)} is another game, so game {saved.number} is now {moved.number}"
                )

    def keep(self, saved: SavedGame, over: bool = False) -> None:
        if over:
            write_atomically(self.record_file(saved.number), json.dumps(saved.record()) + "\n")
        write_atomically(self._tables / f"{saved.number}.json", saved.model_dump_json())

    def use(self, saved: SavedGame) -> None:
        """A finished game needs only its record, once it is no longer on the table."""
        self.keep(saved)
        write_atomically(self._tables / "current", str(saved.number))
        for number in {*self._on_tables()} & {*self.finished()} - {saved.number}:
            (self._tables / f"{number}.json").unlink()


def finished_game(file: Path) -> tuple[RecordedGame, int, dict[str, Any]]:
    """A person's game, their seat, and what else its record says of them."""
    content = json.loads(file.read_bytes())
    game, person = checked(content), content["person"]
    return game, range(len(game.seats))[person["seat"]], person


def pass_over(file: Path, error: Exception) -> None:
    cause = f": {error}" if isinstance(error, InputError) else ""
    notice_once(f"{file} cannot be read, and was passed over{cause}")


def _numbered(folder: Path, pattern: str) -> list[tuple[int, Path]]:
    stems = ((file.stem.removeprefix("game-"), file) for file in folder.glob(pattern) if file.is_file())
    return sorted((int(stem), file) for stem, file in stems if re.fullmatch("[0-9]{1,15}", stem))
