"""What `decide`, `advise` and `check` return."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import pandas as pd

from impar_sim.engine.tiles import Move
from impar_sim.experiments.results.rate_wording import OUTCOMES
from impar_sim.io.tables import rows_of
from impar_sim.reporting.phrases import company, counted, listed, marked
from impar_sim.reporting.printing import Block, Printable
from impar_sim.reporting.tables import (
    AMOUNT,
    COUNT,
    DIFFERENCE,
    RATE,
    SETTING,
    TEXT,
    YES_NO,
    CaptionedTable,
    Columns,
    text_table,
)
from impar_sim.stats.comparisons import estimates, sign_of
from impar_sim.version import FORMAT

_MOVE_COLUMNS: Columns = {
    "move": TEXT,
    "points": AMOUNT,
    "win_chance": RATE,
    "gap": DIFFERENCE,
    "clearly_worse": YES_NO,
}
_JUDGE_METHODS = {
    "exact": "The rest of the round was worked out in full, with each player making their own best move and knowing "
    "what you know. The points are from games in which all go on as master.",
    "roll-outs": "From up to {games} for each move (seed {seed}), to the end of the round, in which all go on as "
    "master. The intervals allow for picking the best of several.",
    "evaluator": "This is the evaluator's glance alone, if all go on as master. The intervals are its measured error.",
}
_SETTING_COLUMNS: Columns = {
    "players": SETTING,
    "rules": SETTING,
    "games": COUNT,
    "fair_share": RATE,
    "legal": YES_NO,
    "reproducible": YES_NO,
    **OUTCOMES,
}


@dataclass(frozen=True)
class Decision:
    """A strategy's move. `prices` has a heuristic's price for every legal move, and is None for other strategies."""

    move: Move
    prices: dict[Move, float] | None


@dataclass(repr=False, eq=False)
class Advice(Printable):
    """`table` ranks the legal moves, best first. `samples` is the most for a move, and `field` runs from your left.

    The judge's advice also has `why`, and the columns `method` and `worse`.
    Wherever a model suits the rules, the column `opinion` is the judge's figure for your chance of winning after each
    move. It takes everyone to go on as `master`, whatever `field` and `me` are.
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
        return {"format": FORMAT, **vars(self), "table": rows_of(self.table)}

    def _blocks(self) -> list[Block]:
        worse = self._clearly_worse()
        table = self.table.assign(clearly_worse=[None, *worse]).dropna(axis="columns", how="all")
        caption = "Moves, best first (points: yours in the rest of this round; gap: win chance less the best move's)"
        moves = text_table(CaptionedTable(caption, table, _MOVE_COLUMNS))
        return [self._recommendation(worse), moves, f"{self._method()} {self.note}"]

    def _clearly_worse(self) -> list[bool]:
        """For each move after the best, whether it is shown to be worse."""
        others = self.table[1:]
        if "method" in self.table:
            return list(others.worse.tolist())
        return [sign_of(gap, among=len(others)) < 0 for gap in estimates(others, "gap")]

    def _recommendation(self, worse: list[bool]) -> str:
        best, *others = self.table.move
        if not others:
            return f"Your only move: {best}."
        is_exact = "method" in self.table and self.table.method[0] == "exact"
        close = [move for move, is_worse in zip(others, worse, strict=True) if not is_worse]
        if is_exact and close == others:
            return f"Your choice makes no difference: every move wins {self.table.win_chance[0]:.1%} of games."
        sentences = [f"Best: {best}."]
        if close and is_exact:
            sentences.append(f"Just as good: {listed(close)}.")
        elif close:
            sentences.append(f"It is not shown to be better than: {listed(close)}.")
        if self.why and any(worse):
            sentences.append(self.why)
        return " ".join(sentences)

    def _method(self) -> str:
        """How the figures were found, and what that assumes."""
        games = counted(self.samples, "game")
        if "method" in self.table:
            return _JUDGE_METHODS[self.table.method[0]].format(games=games, seed=self.seed)
        return (
            f"From {games} for each move (seed {self.seed}), in which the opponents play "
            f"as {company(self.field, ())} and you go on as {self.me}."
        )


@dataclass(repr=False, eq=False)
class Check(Printable):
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
        """Whether no setting showed a problem."""
        return not self.problems

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `--format json` prints it."""
        return {"format": FORMAT, "passed": self.passed, **vars(self), "table": rows_of(self.table)}

    def _blocks(self) -> list[Block]:
        if self.table.empty:
            return [f"{self.strategy} failed under every option.", *self.problems]
        name = marked(self.strategy, self.table.cheats.any())
        is_house_rule = "=" in self.strategy.partition(":")[0]
        player = f"sheet, under {name}," if is_house_rule else name
        caption = f"{player} against random, seed {self.seed}"
        blocks: list[Block] = [text_table(CaptionedTable(caption, self.table, _SETTING_COLUMNS))]
        if self.passed:
            blocks.append(self._speed())
        if self.slow_lines:
            blocks.append("\n  ".join(["Known to be slow:", *self.slow_lines]))
        if self.passed:
            blocks.append(f"{name} passed: it is legal and reproducible in all {len(self.table)} settings.")
        else:
            blocks.append(f"{name} failed in {len(self.problems)} of {len(self.table)} settings. The first:")
            blocks.append(self.problems[0])
        return [*blocks, *self.remarks]

    def _speed(self) -> str:
        speed = f"Speed: {self.games_per_second:,.0f} games a second on one thread, over these short runs."
        if not self.seconds_per_decision:
            return speed
        microseconds = float(f"{1e6 * self.seconds_per_decision:.2g}")  # to two figures
        return f"{speed} Each decision takes {microseconds:,.10g} microseconds, with four players."
