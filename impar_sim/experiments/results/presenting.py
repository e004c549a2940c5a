"""The one seam through which a result reaches the code that words and draws it.

That code reads results, so it lies above them and cannot be imported from here. It is found by name on first use.
"""

import importlib
from typing import Any

_PRESENTERS = {
    "as_text": "impar_sim.experiments.results.text",
    "as_html": "impar_sim.experiments.results.text",
    "plot": "impar_sim.experiments.results.charts",
}


def present(how: str, *arguments: Any) -> Any:
    return getattr(importlib.import_module(_PRESENTERS[how]), how)(*arguments)


class Presentable:
    """Prints itself in a terminal and in a notebook."""

    def __repr__(self) -> str:
        return str(present("as_text", self))

    def _repr_html_(self) -> str:
        return str(present("as_html", self))
