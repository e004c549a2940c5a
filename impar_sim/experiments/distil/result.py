"""What `distil` returns."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from impar_sim.errors import InputError
from impar_sim.experiments import catalogue
from impar_sim.experiments.results.base import Result

if TYPE_CHECKING:
    from impar_sim.ai.distil.clauses import Clauses
    from impar_sim.strategies.defining.strategy import Strategy

COLUMNS = ["step", "rule", "worth", "worth_low", "worth_high", "better", "worse"]
PLUGIN, SHEETS = "distilled.py", {"en": "sheet.html", "pt": "sheet-pt.html"}


@dataclass(kw_only=True, repr=False, eq=False)
class DistilResult(Result):
    """`table` has a row for each rule: its `step` in the order of trying, the `rule` in words, and its `worth` in wins.

    `gain` is that of all the rules together, and `rates` has the win rates with and without them. If the gain is not
    clearly above 0, there are no rules. `source` is a plug-in that plays as `strategy` does. `examples` has, by step, a
    `position` in which the rule makes the `move` that the table calls `better`, in place of the `worse`.
    """

    kind = "distil"
    players: int
    field: list[str]
    name: str
    gain: pd.DataFrame
    rates: pd.DataFrame
    clauses: list[list[Any]]
    source: str
    examples: list[dict[str, Any] | None]
    start: str | None = None
    start_with_arrays: dict[str, Any] | None = None

    _original = None  # type: Strategy | None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.table = self.table.reindex(columns=COLUMNS)  # one with no rows is stored without them

    def _clauses(self) -> Clauses:
        from impar_sim.ai.distil.clauses import clause_from  # loading a result needs no engine

        return tuple(map(clause_from, self.clauses))

    def _start(self) -> Strategy | None:
        from impar_sim.ai.distil.original import from_stored
        from impar_sim.strategies.defining.strategy import resolve

        if self._original or self.start is None:
            return self._original
        try:
            return from_stored(self.start_with_arrays) if self.start_with_arrays else resolve(self.start)
        except InputError as error:
            raise InputError(
                f"these rules improve {self.start}, and loading a result runs no code; "
                f"first give the {PLUGIN} in its folder to impar_sim.load_plugin ({error})"
            ) from None

    @functools.cached_property
    def strategy(self) -> Strategy:
        """Ready for `match`. If no rule helps, it is the one that was given. Stored source is never run."""
        from impar_sim.ai.distil.source import strategy_of
        from impar_sim.engine.setups import Setup

        start = self._start()
        if start and not self.clauses:
            return start
        return strategy_of(self._clauses(), Setup(self.players, self.rules), start, self.name)

    def to_html(self, language: str = "en") -> str:
        """The rules as a sheet that prints on one page, in "en" or "pt"."""
        return str(catalogue.part_of(self.kind, "page").page_of(self, language))

    def _files(self, folder: Path) -> dict[str, bytes]:
        from impar_sim.ai.distil.original import for_folder
        from impar_sim.game.position import as_toml

        plugin, copies = for_folder(self.source, folder, self._original)
        texts = {PLUGIN: plugin} | {name: self.to_html(language) for language, name in SHEETS.items()}
        for step, example in enumerate(self.examples, 1):
            if example:
                texts[f"positions/{step}.toml"] = as_toml(example["position"])
        return super()._files(folder) | {name: text.encode() for name, text in texts.items()} | copies
