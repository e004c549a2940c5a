"""The games that are given to `review`, from files, folders and records: each once, and never all in memory."""

import contextlib
import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from impar_sim.engine.rules import RulesLike
from impar_sim.errors import InputError, brief, notice
from impar_sim.experiments.review.folders import files_at
from impar_sim.game.game import Game
from impar_sim.game.names import bare
from impar_sim.game.record_checks import RecordedGame, checked
from impar_sim.game.record_file import NO_COLUMNS, GameReader, NoSuchGame
from impar_sim.game.typed.reader import Ambiguous
from impar_sim.io.reading import opened
from impar_sim.strategies.inspecting.digests import digest_of

OneSource = str | PathLike[str] | Game | Mapping[str, Any]
Source = OneSource | Iterable[OneSource]
_FEW_PLAYS = 24  # games shorter than this can come out alike by chance


class Given(NamedTuple):
    """A game, and where it came from."""

    game: RecordedGame
    file: str  # empty unless there may be several

    def __str__(self) -> str:
        return f"{self.file}, game {self.game.game}" if self.file else f"game {self.game.game}"


class GivenGames:
    """The games of one review, which can be gone through once."""

    def __init__(self, source: Source, number: int | None, rules: RulesLike, columns: object) -> None:
        if isinstance(source, bytes) or not isinstance(source, PathLike | Game | Iterable):
            raise _not_a_source(source)
        self._items: Iterable[Any] = [source] if isinstance(source, str | PathLike | Game | Mapping) else source
        self._is_one_file = isinstance(source, str | PathLike) and not Path(source).expanduser().is_dir()
        self._reader = GameReader(number, rules, columns)
        self._number = number
        self._columns = columns
        self._any_typed = False
        self._failure: InputError | None = None

    def __iter__(self) -> Iterator[Given]:
        """Each game once. A temporary database remembers them, so that memory does not grow with their number."""
        found = False
        practice = 0
        repeats = 0
        first_repeat = None
        with contextlib.closing(sqlite3.connect("", check_same_thread=False)) as seen:
            seen.execute("CREATE TABLE games (digest BLOB PRIMARY KEY) WITHOUT ROWID")
            for given in self._all():
                if seen.execute("INSERT OR IGNORE INTO games VALUES (?)", [_digest(given.game)]).rowcount:
                    found = True
                    if isinstance(given.game.person, dict) and given.game.person.get("practice"):
                        practice += 1
                    yield given
                else:
                    repeats += 1
                    first_repeat = first_repeat or given
        if not found:
            which = "" if self._number is None else f" {self._number}"
            raise self._failure or InputError(f"there is no game{which} among those given")
        if self._columns is not None and not self._any_typed:
            raise InputError(NO_COLUMNS)
        if practice:
            notice(f"practice games, which Your record leaves out, are reviewed too: {practice:,} of those given")
        if repeats:
            others = f", as do {repeats - 1:,} more" if repeats > 1 else ""
            notice(f"{first_repeat} repeats an earlier game{others}; a game that is given twice counts once")

    def digest(self) -> str:
        """A digest of all that the files hold. It is empty unless each can be read twice, as a pipe cannot."""
        if not isinstance(self._items, list | tuple):
            return ""
        digests = []
        for item in self._items:
            if not isinstance(item, str | PathLike) or str(item) == "-":
                return ""
            for path in files_at(Path(item), quietly=True):
                if not (path.expanduser().is_file() and os.access(path.expanduser(), os.R_OK)):
                    return ""
                with opened(path) as file:
                    digests.append((path.name, hashlib.file_digest(file, "sha256").hexdigest()))
        return digest_of(digests)[:16]

    def _all(self) -> Iterator[Given]:
        for item in self._items:
            if isinstance(item, Game | Mapping):
                given = Given(checked(item.record() if isinstance(item, Game) else item), "")
                if self._number in (None, given.game.game):
                    self._reader.check_rules(given.game, str(given))
                    yield given
            elif isinstance(item, str | PathLike):
                for path in files_at(Path(item)):
                    yield from self._in_file(path)
            else:
                raise _not_a_source(item)

    def _in_file(self, path: Path) -> Iterator[Given]:
        games = self._reader.games_in(path) if self._is_one_file else self._readable(path)
        for game in games:
            if self._reader.typed:
                self._any_typed = True
            else:
                if self._is_one_file and self._columns is not None:
                    raise InputError(NO_COLUMNS)
                self._reader.check_rules(game, f"{path}, game {game.game}")
            yield Given(game, "" if self._is_one_file else str(path))

    def _readable(self, path: Path) -> Iterator[RecordedGame]:
        """A file's games as far as it can be read, so that one bad file among several does not cost the others."""
        try:
            yield from self._reader.games_in(path, forgiving=True)
        except Ambiguous:
            raise
        except InputError as error:
            if not (isinstance(error, NoSuchGame) and self._number is not None):
                self._failure = self._failure or error
                notice(f"{error}. So that file is read no further")


def _not_a_source(given: object) -> InputError:
    return InputError(f"review takes a path, a record, a finished Game or a list of them; got {brief(given)}")


def _digest(game: RecordedGame) -> bytes:
    """A digest of who played which tiles under which rules. A game's number, file and spelling are no part of it."""
    names = [bare(name) for name in game.seats]
    parts: list[object] = [game.setup, names, [tuple(play.tile) for play in game.plays]]
    if len(game.plays) < _FEW_PLAYS:
        deal = 0 if game.seed is None else game.game // len(game.seats)
        parts += [game.seed, deal]
    return hashlib.blake2b(repr(parts).encode(errors="replace"), digest_size=16).digest()
