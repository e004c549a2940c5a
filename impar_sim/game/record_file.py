"""Reading the games of one file: records, one to a line, or games typed at a real table."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from impar_sim.engine.rules import RULE_NAMES, Rules, RulesLike, changed_options, named_options, overridden
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, located, notice
from impar_sim.game.record_checks import RecordedGame, checked
from impar_sim.game.typed.reader import read_columns, typed_games
from impar_sim.game.typed.text_rows import lines_called
from impar_sim.inputs import visible
from impar_sim.io.reading import opened, stream_of, text_of

NO_COLUMNS = "columns is for typed games, and a record already says whose each tile is; leave it out"
_MOST_BYTES = 1 << 20  # of a typed file, or of one record
_TELLING_CHARACTERS = 1024  # at the start of a file, which show whether it has records
_MOST_NAMED = 20  # games, in a notice
_START_OF_A_RECORD = '{"format"'
_POSITION = re.compile(r"(?im)^[ \t]*(\[racks\]|racks *=)")
# A line that starts as JSON does, or a record's keys after a damaged start.
_RECORDS = re.compile(
    r"""\A\s*(?:\[\s*)?\{\s*(?:["'}]|\Z)|^[^#\n]*"(?:format|tile|seats?|racks)": ?[\d"\[]""", re.MULTILINE
)


class NoSuchGame(InputError):
    """The file can be read, but lacks the game that was asked for."""


class GameReader:
    """Reads files with one set of options. `rules` go over those of a typed game, and must agree with a record's."""

    def __init__(self, number: int | None = None, rules: RulesLike = None, columns: object = None) -> None:
        self._number = number
        self._rules = rules
        self._by_player = read_columns(columns)
        self._options = changed_options(rules) if isinstance(rules, Rules) else named_options(rules or {})
        self.typed = False  # whether the latest file had typed games

    def games_in(self, path: Path, forgiving: bool = False) -> Iterator[RecordedGame]:
        """Yields a file's games, or the one with the number, each checked. It may be a pipe, so is opened only once.

        If `forgiving`, a record that breaks the rules is left out with a notice, and does not cost those after it.
        """
        with opened(path) as file:
            data = file.read(_MOST_BYTES + 1)
            lines: TextIO
            if len(data) > _MOST_BYTES:
                start, lines = stream_of(data, file, path)
            else:
                start = text_of(data, path, _MOST_BYTES)
                lines = io.StringIO(start)
            has_records = path.suffix == ".jsonl" or not data or _RECORDS.search(visible(start[:_TELLING_CHARACTERS]))
            self.typed = not has_records
            if has_records:
                yield from _records(path, lines, self._number, forgiving)
                return
        yield from self._typed_games(text_of(data, path, _MOST_BYTES), path)

    def _typed_games(self, text: str, path: Path) -> list[RecordedGame]:
        try:
            games = typed_games(text, str(path), self._options, self._by_player)
        except InputError:
            if _POSITION.search(text):
                raise InputError(f"{path} is one position, and not a game; give it to advise") from None
            raise
        wanted = [game for game in games if self._number in (None, game.game)]
        if not wanted:
            held = f"game {games[0].game}" if len(games) == 1 else f"games {games[0].game} to {games[-1].game}"
            raise NoSuchGame(f"{path} has no game {self._number}; it holds {held}")
        return wanted

    def check_rules(self, game: RecordedGame, source: str) -> None:
        """Refuses rules that a record was not played under. A Rules states every option, and a mapping only its own."""
        if self._rules is None:
            return
        played = game.setup
        if isinstance(self._rules, Rules):
            asked = self._rules
            stated = list(RULE_NAMES)
        else:
            asked = overridden(played.rules, self._options)
            stated = list(self._options)
        for name in stated:
            given = getattr(asked, name)
            own = getattr(played, name, getattr(played.rules, name))  # a Setup has the values that "auto" stands for
            if given == "auto":
                given = getattr(Setup(played.players, overridden(played.rules, {name: given})), name)
            if given != own:
                raise InputError(
                    f"{source} was played with {name}={str(own).lower()}, not {name}={str(given).lower()}; "
                    "a record has its own rules, so leave that rule out"
                )


def read_game(path: Path, number: int | None, rules: RulesLike = None, columns: object = None) -> RecordedGame:
    """Reads the game with that number, or the file's first."""
    reader = GameReader(number, rules, columns)
    games = reader.games_in(path)
    game = next(games)
    if not reader.typed:
        reader.check_rules(game, f"{path}, game {game.game}")
        if columns is not None:
            raise InputError(NO_COLUMNS)
    elif others := [str(other.game) for other in games]:
        choices = ", ".join(others[:_MOST_NAMED])
        notice(f"{path} holds several games, and this is game {game.game}; --game chooses {choices}")
    return game


def _records(path: Path, file: TextIO, wanted: int | None, forgiving: bool) -> Iterator[RecordedGame]:
    """Yields every record of a file, or the `wanted` one. Damaged lines are passed over, and each is named."""
    first_and_last: list[object] = []  # of the numbers that were not wanted
    damaged: list[int] = []
    has_found_any = False
    for line, content in _lines(file):
        if content is None:
            damaged.append(line)
            continue
        number = _number_of(content, path, line)
        if wanted not in (None, number, content.get("game", number)):
            first_and_last = [*first_and_last[:1], number]
            continue
        _tell_of_damage(path, damaged)
        damaged = []
        has_found_any = True
        try:
            with located(f"{path}, line {line}"):
                game = checked(content | {"game": number})
        except InputError as error:
            if not forgiving or wanted is not None:
                raise
            notice(f"{error}. So that game is left out")
            continue
        yield game
        if wanted is not None:
            return
    if not has_found_any:
        raise _nothing_found(path, wanted, first_and_last, damaged)
    _tell_of_damage(path, damaged)


def _nothing_found(path: Path, wanted: int | None, numbers: list[object], damaged: list[int]) -> InputError:
    message = f"{path} has no games" if wanted is None else f"{path} has no game {wanted}"
    if numbers:
        message += f"; it holds games {numbers[0]} to {numbers[-1]}"
    else:
        message += "; write some with `impar-sim record`"
    if not damaged:
        return NoSuchGame(message)
    damage = f"line {damaged[0]}: not a game record; each line must be one game in JSON"
    return NoSuchGame(f"{message}, and {damage}") if numbers else InputError(f"{path}, {damage}")


def _tell_of_damage(path: Path, lines: list[int]) -> None:
    if lines:
        fate = "is not a game record, and was" if len(set(lines)) == 1 else "are not game records, and were"
        notice(f"{path}, {lines_called(lines)} {fate} passed over")


def _number_of(content: dict[str, Any], path: Path, line: int) -> Any:
    """Returns a game's number. Release 2's `play` gave every game the number 0, and kept its own in the file's name."""
    named = re.fullmatch(r"game-([0-9]{1,18})", path.stem)
    if named and "person" in content and content.get("game") == 0:
        return int(named[1])
    return content.get("game", line - 1)


def _lines(file: TextIO) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """Yields the number and the content of each line that is not blank. A damaged line's content is None."""
    for line, written in enumerate(iter(lambda: file.readline(_MOST_BYTES), ""), 1):
        text = visible(written).strip()
        if not text:
            continue
        content = _parsed(text)
        yield line, content
        if content is None and (start := text.rfind(_START_OF_A_RECORD)) > 0:  # a game was added after a cut one
            yield line, _parsed(text[start:])


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return content if isinstance(content, dict) else None
