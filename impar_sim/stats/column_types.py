"""The types of the columns that users compute with."""

import pandas as pd

_NARROW = {
    "int64": ("int8", "int16", "int32", "uint8", "uint16", "uint32"),
    "Int64": ("Int8", "Int16", "Int32", "UInt8", "UInt16", "UInt32"),
    "float64": ("float16", "float32"),
}
_WIDER = {narrow: wide for wide, names in _NARROW.items() for narrow in names}


def widened(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its numbers in 64 bits. NumPy lets narrower whole numbers wrap without a word."""
    wider = {name: _WIDER[kind.name] for name, kind in table.dtypes.items() if kind.name in _WIDER}
    return table.astype(wider) if wider else table
