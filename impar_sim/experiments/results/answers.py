"""What `decide`, `advise` and `check` return."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import pandas as pd

from impar_sim.engine.tiles import Move
from impar_sim.experiments.results.presenting import Presentable
from impar_sim.io.tables import rows_of
from impar_sim.version import PLAIN_FORMAT


@dataclass(frozen=True)
class Decision:
    """A strategy's move. `prices` has a heuristic's price for every legal move, and is None for other strategies."""

    move: Move
    prices: dict[Move, float] | None


@dataclass(repr=False, eq=False)
class Advice(Presentable):
    """`table` ranks the legal moves, best first. `samples` is the most for a move, and `field` runs from your left.

    The judge's advice also has `why`, and the columns `method` and `worse`.
    """

    table: pd.DataFrame
    field: list[str]
    me: str
    samples: int
    seed: int
    note: str = "The intervals cover sampling error only, not the chance that your opponents play differently."
    why: str = ""

    @property
    def move(self) -> Move:
        """The best move."""
        return Move(int(self.table.colour[0]), int(self.table.position[0]))

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `--format json` prints it."""
        return {"format": PLAIN_FORMAT, **vars(self), "table": rows_of(self.table)}


@dataclass(repr=False, eq=False)
class Check(Presentable):
    """`table` has a row per number of players and set of rules. `problems` is empty if the strategy passed.

    `slow_lines` are the places in its code that are known to be slow. `remarks` tell of rules that change nothing.
    """

    strategy: str
    seed: int
    games_per_second: float
    problems: list[str]
    table: pd.DataFrame
    seconds_per_decision: float | None = None
    slow_lines: list[str] = dataclasses.field(default_factory=list)
    remarks: list[str] = dataclasses.field(default_factory=list)

    @property
    def passed(self) -> bool:
        return not self.problems

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `--format json` prints it."""
        return {"format": PLAIN_FORMAT, "passed": self.passed, **vars(self), "table": rows_of(self.table)}
