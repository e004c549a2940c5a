"""What a strategy would gain against its field if master made one kind of its decisions, found by playing just that."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from impar_sim.ai.judging.tables import costliest_first
from impar_sim.ai.train.loop import is_slow
from impar_sim.engine.information.situations import KINDS, SITUATIONS
from impar_sim.engine.rules import WIN
from impar_sim.running.collectors import SeatCollector, SeatRows, count_gaps
from impar_sim.running.matchups import Matchup, Substitute
from impar_sim.running.runner import Runner
from impar_sim.running.tallies import Tally
from impar_sim.stats.intervals import difference_interval
from impar_sim.strategies.compiling.player import Player

MOST_TRIALS = 1 + len(SITUATIONS) + len(KINDS)
# A gain is far noisier than the evaluator's costs, so quick strategies play more games for it, up to a point.
_TIMES, _PLENTY, _MOST_GAMES = 10, 10_000, 100_000


def trial_for(reviewed: Matchup) -> Matchup:
    """The strategy's games with no substitute. Each substitute plays the same deals."""
    is_quick = not any(is_slow(each) or "model" in each.strategy.params for each in reviewed.entries)
    more = min(_TIMES * reviewed.stop, _PLENTY // reviewed.rotations) if is_quick else 0
    deals = min(max(reviewed.stop, more), _MOST_GAMES // reviewed.rotations)
    return replace(reviewed, stop=deals, collectors=(SeatCollector(),))


def _shares_by_deal(tally: Tally, trial: Matchup) -> np.ndarray:
    rows = tally[SeatRows].as_array(trial.rules.rounds).reshape(trial.stop, trial.rotations * trial.setup.players, -1)
    return (rows[..., 1] * (rows[..., 0] == 0)).sum(axis=1)


def mended(situations: pd.DataFrame, trial: Matchup, master: Player, runner: Runner) -> dict[str, Any]:
    """`situations` and `kinds`, whose `cost` is the gain. The evaluator's becomes `own_cost`."""
    arose = [SITUATIONS.index(each) for each in zip(situations.kind, situations.stage, strict=True)]
    by_kind = {kind: tuple(each for each in sorted(arose) if SITUATIONS[each][0] == kind) for kind in situations.kind}
    wanted = list(dict.fromkeys([*((each,) for each in arose), *by_kind.values()]))
    tallies = runner.play([trial, *(replace(trial, substitute=Substitute(master, each)) for each in wanted)])
    alone, *helped = (_shares_by_deal(each, trial) for each in tallies)
    gains = {
        each: difference_interval(count_gaps(shares - alone, WIN * trial.rotations)).columns("cost")
        for each, shares in zip(wanted, helped, strict=True)
    }
    table = situations.rename(columns=lambda name: name.replace("cost", "own_cost"))
    about = {"strategy": trial.entries[0].label, "games": trial.stop * trial.rotations}
    kinds = pd.DataFrame([about | {"kind": kind} | gains[each] for kind, each in by_kind.items()])
    return {
        "situations": costliest_first(table.join(pd.DataFrame([gains[(each,)] for each in arose]))),
        "kinds": kinds.sort_values("cost", ascending=False, kind="stable", ignore_index=True),
    }
