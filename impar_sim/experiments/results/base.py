"""What all experiments return. Every interval is 95%, and every rate is a fraction from 0 to 1."""

from __future__ import annotations

from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from impar_sim.engine.rules import Rules, stored_options
from impar_sim.experiments.results import folders
from impar_sim.experiments.results.presenting import Presentable, present
from impar_sim.io.locks import claim_folder
from impar_sim.io.tables import packed, rows_of
from impar_sim.io.writing import check_writable
from impar_sim.stats.column_types import widened
from impar_sim.version import ENGINE, HOUSE_FORMAT, PACKED_FORMAT, PLAIN_FORMAT, VERSION

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(kw_only=True, repr=False, eq=False)
class Result(Presentable):
    """What every experiment returns.

    `arguments`, with `seed` and `rules`, repeat the experiment. `seconds` is the time spent playing.
    `fingerprints` identify each strategy's code and parameters, and `cheaters` are those that see their own tiles.
    `house_rules` describes each that was played: its `option`, `rule`, `params`, `fingerprint` and `doc`.
    """

    kind: ClassVar[str]
    engine: int = ENGINE
    version: str = VERSION
    arguments: dict[str, Any]
    rules: Rules
    seed: int
    games: int
    deals: int
    seconds: float
    fingerprints: dict[str, str]
    cheaters: list[str]
    table: pd.DataFrame
    house_rules: list[dict[str, Any]] | None = None

    def __post_init__(self) -> None:
        for name, given in self._tables().items():
            table = widened(given)
            if "strategy" in table and "cheats" not in table:
                table["cheats"] = table["strategy"].isin(self.cheaters)
            setattr(self, name, table)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `--format json` prints it."""
        return self._content(pack=False)

    def _content(self, pack: bool) -> dict[str, Any]:
        content: dict[str, Any] = {"format": HOUSE_FORMAT if self.house_rules else PLAIN_FORMAT, "kind": self.kind}
        for field in fields(self):
            value = getattr(self, field.name)
            if pack and field.name == "per_game" and value is not None:
                content |= {"format": max(content["format"], PACKED_FORMAT), field.name: packed(value)}
            elif value is not None:
                content[field.name] = rows_of(value) if isinstance(value, pd.DataFrame) else value
        return content | {"rules": stored_options(self.rules)}

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {name: value for name, value in vars(self).items() if isinstance(value, pd.DataFrame)}

    def save(self, folder: str | PathLike[str], *, force: bool = False) -> None:
        """Write JSON and CSV files that `impar_sim.load` reads. A different result is replaced only with `force`."""
        check_writable(Path(folder))
        with claim_folder(Path(folder)):
            folders.save(self._content(pack=True), self._files(Path(folder)), Path(folder), force)

    def _files(self, folder: Path) -> dict[str, bytes]:
        """The files that go beside `result.json`, by their paths in that folder. `load` needs none of them."""
        return folders.files_of(self._tables())

    def plot(self, chart: str | None = None, *, ax: Axes | None = None) -> Axes:
        """Draw the main chart, or the one named, on `ax` or a new figure."""
        return present("plot", self, chart, ax)
