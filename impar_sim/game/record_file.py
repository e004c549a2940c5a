"""Finding a game in a file of records."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from impar_sim.errors import InputError, located, notice
from impar_sim.files import encoding_of, opened
from impar_sim.game.record_checks import RecordedGame, checked

MAX_LINE = 1 << 20
_START = '{"format"'


def read_game(path: Path, number: int | None) -> RecordedGame:
    """The game with that number, or the file's first. It has been checked. Damaged lines are passed over."""
    seen: list[object] = []
    damaged = None
    for line, content in _lines(path):
        if content is None:
            damaged = damaged or line
        elif number is None or content.get("game", line - 1) == number:
            if damaged:
                notice(f"{path}, line {damaged} is not a game record, and was passed over")
            with located(f"{path}, line {line}"):
                return checked(content)
        else:
            seen = [*seen[:1], content.get("game", line - 1)]
    broken = f"line {damaged}: not a game record; each line must be one game in JSON"
    if damaged and not seen:
        raise InputError(f"{path}, {broken}")
    holds = f"; it holds games {seen[0]} to {seen[-1]}" if seen else "; write some with `impar-sim record`"
    raise InputError(
        f"{path} has no game{'s' if number is None else f' {number}'}{holds}" + f", and {broken}" * bool(damaged)
    )


def _lines(path: Path) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """It is opened once, as it may be a pipe."""
    with opened(path) as raw:
        file = io.TextIOWrapper(raw, encoding_of(raw.peek(4)), errors="replace")
        for line, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
            if text.strip():
                yield line, (whole := _parsed(text))
                if whole is None and text.rfind(_START) > 0:  # a game that was added after a cut one
                    yield line, _parsed(text[text.rfind(_START) :])


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return {**json.loads(text)}
    except (ValueError, TypeError, RecursionError):
        return None
