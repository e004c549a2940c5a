"""The types of the columns that users compute with."""

import pandas as pd

_WIDER = {
    **dict.fromkeys(("int8", "int16", "int32", "uint8", "uint16", "uint32"), "int64"),
    **dict.fromkeys(("Int8", "Int16", "Int32", "UInt8", "UInt16", "UInt32"), "Int64"),
    **dict.fromkeys(("float16", "float32"), "float64"),
}


def widened(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its numbers in 64 bits. NumPy lets narrower whole numbers wrap without a word."""
    wider = {name: _WIDER[kind.name] for name, kind in table.dtypes.items() if kind.name in _WIDER}
    return table.astype(wider) if wider else table
