"""Printing an answer in the format that was asked for."""

import enum
from typing import Any

from impar_sim.cli.streams import emit


class Form(enum.StrEnum):
    """The values of --format."""

    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def show(answer: Any, form: Form) -> None:
    """Print anything that has a `table` and a `to_dict`."""
    from impar_sim.io.tables import as_csv, as_json

    if form == Form.JSON:
        emit(as_json(answer.to_dict()))
    elif form == Form.CSV:
        emit(as_csv(answer.table))
    else:
        emit(f"{answer}\n")
