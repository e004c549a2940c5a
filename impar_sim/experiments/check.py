"""The conformance suite: does a strategy play legally and reproducibly under every rule?"""

import contextlib
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from impar_sim.analysis.tables import entry_row
from impar_sim.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules, changed_rules
from impar_sim.errors import StrategyError
from impar_sim.experiments.base import Count, Experiment, StrategyLike, deals_for, read_games
from impar_sim.running.batch import Batch, Tally
from impar_sim.running.progress import Bar
from impar_sim.running.runner import Runner
from impar_sim.strategies.player import Player
from impar_sim.version import FORMAT

# Any two options meet in every combination of their values.
SETTINGS = [
    Rules(),
    Rules(rack_order="sorted"),
    Rules(off_colour="keeps", next_leader="left", rounds=1),
    Rules(next_round="last_winner", ten_names_colour=False, off_colour="keeps"),
    Rules(rack_order="sorted", off_colour="keeps", next_round="last_winner", rounds=4),
    Rules(rack_order="sorted", next_leader="left", ten_names_colour=False),
    Rules(next_leader="left", next_round="last_winner", rounds=2),
]


@dataclass(repr=False, eq=False)
class Check:
    """`table` has a row per number of players and set of rules. `problems` is empty if the strategy passed."""

    strategy: str
    seed: int
    games_per_second: float
    problems: list[str]
    table: pd.DataFrame

    @property
    def passed(self) -> bool:
        return not self.problems

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `--format json` prints it."""
        rows = self.table.astype(object).where(self.table.notna(), None).to_dict("records")
        return {"format": FORMAT, "passed": self.passed, **vars(self), "table": rows}

    def __repr__(self) -> str:
        from impar_sim.reporting.text import as_text

        return as_text(self)


def check(
    strategy: StrategyLike,
    *,
    games: Count | None = None,
    seed: Count = 0,
    workers: int | None = None,
    progress: bool | None = None,
) -> Check:
    """Play a strategy against `random` with every number of players and a spread of rule options.

    Args:
        strategy: the one to test.
        games: for each setting; 2,000 by default, or 12 for a strategy that searches or is interpreted.

    Each setting is played twice, cut up differently, and must give the same tallies. The other arguments are as
    for `match`.
    """
    experiment: Experiment[Any] = Experiment(seed, None)
    player, random = experiment.cast.add(strategy), experiment.cast.add("builtin.random")
    each = read_games(games if games is not None else 12 if player.depth or player.interpreted else 2000)
    experiment.plan(0)
    batches = [
        experiment.against(player, [random] * (players - 1), deals_for(each, players), rules=rules)
        for players in range(MIN_PLAYERS, MAX_PLAYERS + 1)
        for rules in SETTINGS
    ]
    rows, problems = [], []
    with contextlib.closing(Bar(sum(2 * batch.stop * batch.rotations for batch in batches), progress)) as bar:
        alone, together = Runner(bar, 1, None), Runner(bar, workers, None)
        for batch in batches:
            row, problem = _try(batch, player, alone, together)
            rows.append(row)
            problems += [problem] if problem else []
    speed = sum(row["games"] for row in rows if row["legal"]) / max(alone.seconds, 1e-9)
    return Check(player.label, experiment.seed, speed, problems, pd.DataFrame(rows))


def _try(batch: Batch, player: Player, alone: Runner, together: Runner) -> tuple[dict[str, Any], str | None]:
    players, rules = batch.rotations, ", ".join(changed_rules(batch.rules)) or "default"
    row = {"players": players, "rules": rules, "games": batch.stop * players, "fair_share": 1 / players}
    row |= {"cheats": player.cheats}
    try:
        (whole,) = alone.play([batch])
        halves = together.play([replace(batch, start=batch.stop // 2), replace(batch, stop=batch.stop // 2)])
    except StrategyError as error:
        return row | {"legal": False, "reproducible": False}, str(error)
    same = sum(halves, Tally()) == whole
    problem = (
        f"with {players} players and {rules} rules, one seed gave two results; "
        "draw with view.random() or view.random_below(), and keep no state between decisions"
    )
    return row | {"legal": True, "reproducible": same} | entry_row(
        batch, whole.sums, whole.deals, 0
    ), None if same else problem
