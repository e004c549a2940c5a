"""Reading the games of one file: records, one to a line, or games typed at a real table."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from impar_sim.engine.rules import RULE_NAMES, Rules, RulesLike, changed_options, named_options, overridden
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, located, notice
from impar_sim.game.record_checks import RecordedGame, checked
from impar_sim.game.typed.reader import read_columns, typed_games
from impar_sim.game.typed.text_rows import lines_called
from impar_sim.inputs import visible
from impar_sim.io.reading import Sampled, opened, text_in

MAX_LINE = 1 << 20
NO_COLUMNS = "columns is for typed games, and a record already says whose each tile is; leave it out"
_START = '{"format"'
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
        self._number, self._rules, self._by_player = number, rules, read_columns(columns)
        self._options = changed_options(rules) if isinstance(rules, Rules) else named_options(rules or {})
        self.typed = False  # whether the latest file was

    def games_in(self, path: Path, forgiving: bool = False) -> Iterator[RecordedGame]:
        """All, or the one with the number. Each has been checked. The file is opened once, as it may be a pipe.

        If `forgiving`, a record that breaks the rules is left out with a notice, and does not cost those after it.
        """
        with opened(path) as raw:
            file = Sampled(raw, path)
            self.typed = not (path.suffix == ".jsonl" or _RECORDS.search(visible(file.start)) or not file.start)
            if not self.typed:
                yield from _records(path, file.as_lines(), self._number, forgiving)
                return
            text = text_in(file.as_bytes(), path, MAX_LINE)
        try:
            games = typed_games(text, str(path), self._options, self._by_player)
        except InputError:
            if _POSITION.search(text):
                raise InputError(f"{path} is one position, and not a game; give it to advise") from None
            raise
        numbers = [game.game for game in games]
        if self._number not in (None, *numbers):
            held = f"game {numbers[0]}" if len(games) == 1 else f"games {numbers[0]} to {numbers[-1]}"
            raise NoSuchGame(f"{path} has no game {self._number}; it holds {held}")
        yield from (game for game in games if self._number in (None, game.game))

    def check_rules(self, game: RecordedGame, source: str) -> None:
        """Refuse rules that a record was not played under. A Rules states every option, and a mapping only its own."""
        if self._rules is None:
            return
        played, stated = game.setup, RULE_NAMES if isinstance(self._rules, Rules) else self._options
        asked = self._rules if isinstance(self._rules, Rules) else overridden(played.rules, self._options)
        for name in stated:
            given, own = getattr(asked, name), getattr(played, name, getattr(played.rules, name))
            if given == "auto":
                given = getattr(Setup(played.players, overridden(played.rules, {name: given})), name)
            if given != own:
                raise InputError(
                    f"{source} was played with {name}={str(own).lower()}, not {name}={str(given).lower()}; "
                    "a record has its own rules, so leave that rule out"
                )


def read_game(path: Path, number: int | None, rules: RulesLike = None, columns: object = None) -> RecordedGame:
    """The game with that number, or the file's first."""
    reader = GameReader(number, rules, columns)
    games = reader.games_in(path)
    game = next(games)
    if not reader.typed:
        reader.check_rules(game, f"{path}, game {game.game}")
        if columns is not None:
            raise InputError(NO_COLUMNS)
    elif others := [str(each.game) for each in games]:
        notice(f"{path} holds several games, and this is game {game.game}; --game chooses {', '.join(others[:20])}")
    return game


def _records(path: Path, file: io.TextIOWrapper, number: int | None, forgiving: bool) -> Iterator[RecordedGame]:
    """Damaged lines are passed over, and each is named."""
    seen: list[object] = []
    damaged: list[int] = []
    found = False
    for line, content in _lines(file):
        if content is None:
            damaged.append(line)
        elif number is None or number in (content.get("game", line - 1), _number_of(content, path, line)):
            _tell_of_damage(path, damaged)
            damaged = []
            found = True
            try:
                with located(f"{path}, line {line}"):
                    game = checked(content | {"game": _number_of(content, path, line)})
            except InputError as error:
                if not forgiving or number is not None:
                    raise
                notice(f"{error}. So that game is left out")
                continue
            yield game
            if number is not None:
                return
        else:
            seen = [*seen[:1], _number_of(content, path, line)]
    if found:
        _tell_of_damage(path, damaged)
        return
    broken = f"line {damaged[0]}: not a game record; each line must be one game in JSON" if damaged else ""
    if damaged and not seen:
        raise InputError(f"{path}, {broken}")
    holds = f"; it holds games {seen[0]} to {seen[-1]}" if seen else "; write some with `impar-sim record`"
    raise NoSuchGame(
        f"{path} has no game{'s' if number is None else f' {number}'}{holds}" + (f", and {broken}" if damaged else "")
    )


def _tell_of_damage(path: Path, lines: list[int]) -> None:
    if lines:
        fate = "is not a game record, and was" if len(set(lines)) == 1 else "are not game records, and were"
        notice(f"{path}, {lines_called(lines)} {fate} passed over")


def _number_of(content: dict[str, Any], path: Path, line: int) -> Any:
    """Release 2's `play` gave every game the number 0, and kept its own in the file's name."""
    named = re.fullmatch(r"game-([0-9]{1,18})", path.stem)
    if named and "person" in content and content.get("game") == 0:
        return int(named[1])
    return content.get("game", line - 1)


def _lines(file: io.TextIOWrapper) -> Iterator[tuple[int, dict[str, Any] | None]]:
    for line, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
        if text := visible(text).strip():
            yield line, (whole := _parsed(text))
            if whole is None and text.rfind(_START) > 0:  # a game that was added after a cut one
                yield line, _parsed(text[text.rfind(_START) :])


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return {**json.loads(text)}
    except (ValueError, TypeError, RecursionError):
        return None
