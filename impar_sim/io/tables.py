"""Tables as text: CSV, JSON with a row to a line, and JSON with packed columns for a table too long for that."""

import base64
import json
import zlib
from typing import Any

import numpy as np
import pandas as pd

LONG = 10_000  # rows
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def as_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def harmless(cell: Any) -> Any:
        return "'" + cell if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell

    if len(table) > LONG and len(table.columns) > 1:
        return as_csv(table[:0]) + _long_csv(table)
    words = {name: table[name].map(harmless) for name in table.select_dtypes(exclude=["number", "bool"])}
    return table.assign(**words).rename(columns=harmless).to_csv(index=False, lineterminator="\n")


def _long_csv(table: pd.DataFrame) -> str:
    """The same rows, many times sooner: each distinct cell is written once, padded with zero bytes that then go."""
    columns = []
    for name in table:
        codes, distinct = pd.factorize(table[name], use_na_sentinel=False)
        end = b"\n" if name == table.columns[-1] else b","
        if distinct.dtype.kind == "i" and distinct.min() >= 0:
            powers = 10 ** np.arange(len(str(distinct.max())))[::-1]
            numbers = distinct.to_numpy()[:, None]
            digits = np.where((numbers >= powers) | (powers == 1), numbers // powers % 10 + ord("0"), 0)
            cells = np.column_stack([digits, np.full(len(digits), ord(end))]).astype(np.uint8)
            columns.append(cells.view(f"S{cells.shape[1]}")[:, 0].take(codes))
        else:
            parts = [distinct[start : start + 1] for start in range(len(distinct))]
            texts = [
                as_csv(pd.DataFrame({"a": part, "b": 0})).removeprefix("a,b\n").removesuffix(",0\n") for part in parts
            ]
            columns.append(np.array([text.encode() + end for text in texts]).take(codes))
    return np.rec.fromarrays(columns).tobytes().replace(b"\0", b"").decode()


def as_json(content: dict[str, Any]) -> str:
    """JSON with a line for each key and for each row of a table."""

    def written(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join("  " + json.dumps(row, allow_nan=False) for row in value) + "]"
        return json.dumps(value, allow_nan=False)

    return "{" + ",\n ".join(f"{json.dumps(key)}: {written(value)}" for key, value in content.items()) + "}\n"


def rows_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    """An empty cell is None."""
    return (table.astype(object).where(table.notna(), None) if table.isna().any(axis=None) else table).to_dict(
        "records"
    )


def packed(table: pd.DataFrame) -> dict[str, Any]:
    """docs/formats.md describes it."""
    columns = []
    for name in table:
        whole = table[name].dtype.kind == "i"
        numbers, values = (table[name].to_numpy(), None) if whole else pd.factorize(table[name], use_na_sentinel=False)
        kind = next(
            each for each in ("<i1", "<i2", "<i4", "<i8") if np.abs(numbers).max(initial=0) <= np.iinfo(each).max
        )
        data = base64.b64encode(zlib.compress(numbers.astype(kind).tobytes(), 1)).decode()
        columns.append(
            {"name": name, "type": kind, "data": data} | ({} if values is None else {"values": values.tolist()})
        )
    return {"rows": len(table), "columns": columns}


def table_from(stored: Any) -> pd.DataFrame:
    """From a list of rows, or from packed columns."""
    if isinstance(stored, list):
        table = pd.DataFrame(stored)
        return table.astype({name: float for name in table if table[name].isna().all()})
    columns = {}
    for column in stored["columns"]:
        size, unpacker = stored["rows"] * np.dtype(column["type"]).itemsize, zlib.decompressobj()
        data = unpacker.decompress(base64.b64decode(column["data"]), size + 1)
        if len(data) != size or not unpacker.eof:
            raise ValueError(f"column {column['name']!r} does not have {stored['rows']} rows")
        numbers = np.frombuffer(data, column["type"]).astype(np.int64)
        columns[column["name"]] = pd.Series(column["values"]).array.take(numbers) if "values" in column else numbers
    return pd.DataFrame(columns, copy=False)
