"""Saying where an author's code went wrong, with a hint for the usual mistakes with the view."""

import difflib
import linecache
import traceback
from collections.abc import Collection

from impar_sim.engine.information.odds import Odds
from impar_sim.engine.tiles import Move


def with_source(text: str, file: str, line: int) -> str:
    """The text, and under it that line of that file."""
    return f"{text}\n    {linecache.getline(file, line).strip()}".rstrip()


def raised_at(error: BaseException, files: Collection[str]) -> str | None:
    """The error, at the last line of these files that it passed through, or None if it passed through none."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    if not frames:
        return None
    file = frames[-1].filename
    line = frames[-1].lineno or 0
    told = "; ".join(part for part in (str(error), _hint_for(error)) if part)
    return with_source(f"it raised {type(error).__name__} at {file}, line {line}: {told}", file, line)


def _hint_for(error: BaseException) -> str:
    """What to add to Python's own message, or "" if there is nothing."""
    if isinstance(error, AttributeError) and error.name:
        if isinstance(error.obj, Move) and error.name == "value":
            return "you cannot see your own values; view.odds(move) gives their chances"
        if isinstance(error.obj, Odds) and hasattr(dict, error.name):
            return "use odds[tile.value] for each of odds.tiles"
        public = [name for name in dir(error.obj) if not name.startswith("_")]
        near = difflib.get_close_matches(error.name, public, n=1)
        return f"did you mean {near[0]!r}?" if near else ""
    last_frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    is_raised_by_us = last_frame.f_globals.get("__name__", "").startswith("impar_sim.")
    if not (isinstance(error, TypeError) and is_raised_by_us):
        return ""
    if last_frame.f_code.co_name == "__contains__":
        return "ask with a whole Tile(colour, value) or Move(colour, position)"
    return "colours and seats are numbers, from 0" if "'str' object" in str(error) else ""
