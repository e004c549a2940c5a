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
_TIMES_AS_MANY = 10
_PLENTY = 10_000
_MOST_GAMES = 100_000


def trial_for(reviewed: Matchup) -> Matchup:
    """The strategy's games with no substitute. Each substitute plays the same deals."""
    is_quick = not any(is_slow(each) or "model" in each.strategy.params for each in reviewed.entries)
    more = min(_TIMES_AS_MANY * reviewed.stop, _PLENTY // reviewed.rotations) if is_quick else 0
    deals = min(max(reviewed.stop, more), _MOST_GAMES // reviewed.rotations)
    return replace(reviewed, stop=deals, collectors=(SeatCollector(),))


def _shares_by_deal(tally: Tally, trial: Matchup) -> np.ndarray:
    """For each deal, the reviewed strategy's shares of the wins in all its games."""
    rows = tally[SeatRows].as_array(trial.rules.rounds).reshape(trial.stop, trial.rotations * trial.setup.players, -1)
    entries = rows[..., 0]
    shares = rows[..., 1]
    return np.where(entries == 0, shares, 0).sum(axis=1)


def mended(situations: pd.DataFrame, trial: Matchup, master: Player, runner: Runner) -> dict[str, Any]:
    """The tables `situations` and `kinds`, with the gain as `cost`. The evaluator's estimate becomes `own_cost`."""
    # A mend is the situations in which master decides, by their numbers: a single one, or all those of a kind.
    arose = [SITUATIONS.index(each) for each in zip(situations.kind, situations.stage, strict=True)]
    single_mends = [(number,) for number in arose]
    mend_of_kind = {}
    for kind in situations.kind:
        mend_of_kind[kind] = tuple(number for number in sorted(arose) if SITUATIONS[number][0] == kind)
    mends = list(dict.fromkeys([*single_mends, *mend_of_kind.values()]))

    matchups = [replace(trial, substitute=Substitute(master, mend)) for mend in mends]
    alone, *helped = (_shares_by_deal(tally, trial) for tally in runner.play([trial, *matchups]))
    gains = {}
    for mend, shares in zip(mends, helped, strict=True):
        gains[mend] = difference_interval(count_gaps(shares - alone, WIN * trial.rotations)).columns("cost")

    table = situations.rename(columns=lambda name: name.replace("cost", "own_cost"))
    about = {"strategy": trial.entries[0].label, "games": trial.stop * trial.rotations}
    kinds = pd.DataFrame([about | {"kind": kind} | gains[mend] for kind, mend in mend_of_kind.items()])
    return {
        "situations": costliest_first(table.join(pd.DataFrame([gains[mend] for mend in single_mends]))),
        "kinds": kinds.sort_values("cost", ascending=False, kind="stable", ignore_index=True),
    }
