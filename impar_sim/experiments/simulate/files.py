"""Writing a table that comes in parts."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from impar_sim.errors import needs_extra, unknown
from impar_sim.inputs import fold
from impar_sim.io.tables import as_csv
from impar_sim.io.writing import drafts_of, write_atomically

FORMATS = ("parquet", "csv")
_ROWS_IN_A_GROUP = 1 << 18  # a writer remembers something of each group, so they must be few


def check_format(given: object) -> str:
    """The name of a format that can be written here."""
    if fold(given) not in FORMATS:
        raise unknown("format", given, FORMATS)
    if fold(given) == "parquet":
        with needs_extra("data", "writing Parquet"):
            import pyarrow  # noqa: F401
    return fold(given)


def csv_parts(frames: Iterable[pd.DataFrame]) -> Iterator[str]:
    """The text of each frame. Only the first has the header."""
    for number, frame in enumerate(frames):
        text = as_csv(frame)
        yield text.partition("\n")[2] if number else text


def _gathered(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """The same rows in fewer frames, each large enough for a row group of Parquet."""
    waiting = []
    rows = 0
    for frame in frames:
        waiting.append(frame)
        rows += len(frame)
        if rows >= _ROWS_IN_A_GROUP:
            yield pd.concat(waiting, ignore_index=True)
            waiting = []
            rows = 0
    if waiting:
        yield pd.concat(waiting, ignore_index=True)


def _write_parquet(path: Path, frames: Iterable[pd.DataFrame], attributes: dict[Any, Any]) -> None:
    import pyarrow as arrow
    from pyarrow import parquet

    writer = None
    with drafts_of([path]) as (draft,), contextlib.ExitStack() as stack:
        for frame in _gathered(frames):
            table = arrow.Table.from_pandas(frame, preserve_index=False)
            about = table.schema.metadata | {b"PANDAS_ATTRS": json.dumps(attributes).encode()}
            writer = writer or stack.enter_context(parquet.ParquetWriter(draft, table.schema.with_metadata(about)))
            writer.write_table(table, row_group_size=len(frame))


def write_frames(path: Path, form: str, frames: Iterable[pd.DataFrame], attributes: dict[Any, Any]) -> int:
    """Write frames as one table, and return its number of rows. The file appears only once it is whole."""
    count = 0

    def counted() -> Iterator[pd.DataFrame]:
        nonlocal count
        for frame in frames:
            count += len(frame)
            yield frame

    if form == "csv":
        write_atomically(path, csv_parts(counted()))
    else:
        _write_parquet(path, counted(), attributes)
    return count
