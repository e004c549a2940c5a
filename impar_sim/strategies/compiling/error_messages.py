"""Saying where an author's code went wrong."""

import linecache
import traceback
from collections.abc import Collection

from impar_sim.strategies.compiling.hints import hint_for


def with_source(text: str, file: str, line: int) -> str:
    return f"{text}\n    {linecache.getline(file, line).strip()}".rstrip()


def raised_at(error: BaseException, files: Collection[str]) -> str | None:
    """The error, at the last line of these files that it passed through, or None if it passed through none."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    if not frames:
        return None
    file, line = frames[-1].filename, frames[-1].lineno or 0
    told = "; ".join(filter(None, [str(error), hint_for(error)]))
    return with_source(f"it raised {type(error).__name__} at {file}, line {line}: {told}", file, line)
