"""Tables as text: CSV, JSON with a row to a line, and JSON with packed columns for a table too long for that."""

import base64
import json
import zlib
from typing import Any

import numpy as np
import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_WHOLE_TYPES = ("<i1", "<i2", "<i4", "<i8")


def as_csv(table: pd.DataFrame) -> str:
    """Writes a table as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    text_columns = table.select_dtypes(exclude=["number", "bool"])
    harmless = table.assign(**{name: table[name].map(_harmless) for name in text_columns})
    return harmless.rename(columns=_harmless).to_csv(index=False, lineterminator="\n")


def _harmless(cell: Any) -> Any:
    is_like_a_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return "'" + cell if is_like_a_formula else cell


def as_json(content: dict[str, Any]) -> str:
    """Writes JSON with a line for each key, and for each row of a table."""

    def written(value: Any) -> str:
        is_a_table = isinstance(value, list) and value and isinstance(value[0], dict)
        if not is_a_table:
            return json.dumps(value, allow_nan=False)
        rows = ["  " + json.dumps(row, allow_nan=False) for row in value]
        return "[\n" + ",\n".join(rows) + "]"

    entries = [f"{json.dumps(key)}: {written(value)}" for key, value in content.items()]
    return "{" + ",\n ".join(entries) + "}\n"


def rows_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Returns a table's rows as JSON can hold them, with None for an empty cell."""
    if table.isna().any(axis=None):
        table = table.astype(object).where(table.notna(), None)
    return table.to_dict("records")


def packed(table: pd.DataFrame) -> dict[str, Any]:
    """Returns a table as compressed columns, in the form that docs/formats.md gives for `per_game`."""
    columns = []
    for name in table:
        if table[name].dtype.kind == "i":
            columns.append(_packed_numbers(name, table[name].to_numpy()))
        else:
            codes, values = pd.factorize(table[name], use_na_sentinel=False)
            columns.append(_packed_numbers(name, codes) | {"values": values.tolist()})
    return {"rows": len(table), "columns": columns}


def _packed_numbers(name: str, numbers: np.ndarray) -> dict[str, Any]:
    largest = np.abs(numbers).max(initial=0)
    narrowest = next(kind for kind in _WHOLE_TYPES if largest <= np.iinfo(kind).max)
    compressed = zlib.compress(numbers.astype(narrowest).tobytes(), 1)
    return {"name": name, "type": narrowest, "data": base64.b64encode(compressed).decode()}


def table_from(stored: Any) -> pd.DataFrame:
    """Reads back a table from what `rows_of` or `packed` made of it."""
    if isinstance(stored, list):
        table = pd.DataFrame(stored)
        return table.astype({name: float for name in table if table[name].isna().all()})
    columns = {column["name"]: _unpacked(column, stored["rows"]) for column in stored["columns"]}
    return pd.DataFrame(columns, copy=False)


def _unpacked(column: dict[str, Any], rows: int) -> Any:
    size = rows * np.dtype(column["type"]).itemsize
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(base64.b64decode(column["data"]), size + 1)  # a damaged file must not fill the memory
    if len(data) != size or not unpacker.eof:
        raise ValueError(f"column {column['name']!r} does not have {rows} rows")
    numbers = np.frombuffer(data, column["type"]).astype(np.int64)
    if "values" in column:
        return pd.Series(column["values"]).array.take(numbers)
    return numbers
