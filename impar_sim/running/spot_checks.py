"""The audit of decisions that are asked for one at a time, as `decide`, `advise` and `play` ask for them.

A program may call `decide` a million times, so its calls share one allowance, as the games of a run do: the audit's
floor to begin with, and then a share of each call's work.
"""

import functools
import random
import weakref
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from impar_sim.engine.driver.sampling import NotedDecision
from impar_sim.engine.driver.state import State
from impar_sim.engine.setups import Setup
from impar_sim.running.audit import FLOOR, SHARE, Disagreement
from impar_sim.running.examining import Account, examine
from impar_sim.running.matchups import Matchup
from impar_sim.running.trials import RuleTrial, StrategyTrial, Trial
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.strategy import resolve
from impar_sim.strategies.house_rule import rulers_of

_DEALS = 1000  # from which a house rule's games are drawn
_STEPS_IN_A_CALL = 500  # that take about as long as one call of `decide`


@dataclass
class _Standing:
    """What this process has spent on one piece of compiled code, and found. It holds no strategy alive."""

    calls: int = 0
    steps: float = 0.0
    is_wrong: bool = False

    @property
    def has_allowance(self) -> bool:
        return self.steps < FLOOR + SHARE * self.calls * _STEPS_IN_A_CALL


# By the author's function, and then by what else its compiled code depends on.
_standings = weakref.WeakKeyDictionary[Any, defaultdict[object, _Standing]]()


def check_decision(player: Player, state: State) -> None:
    """Put this very decision to a strategy's Python too. Where compiled code differs, Python plays from then on."""
    check_house_rules(state.setup)
    for member in player.family:
        if not member.strategy._builtin:
            trial = StrategyTrial(member, _table_of(player, state.setup), 0, is_seated=False)
            _check(trial, [NotedDecision(state, None)])


def check_house_rules(setup: Setup) -> None:
    """The same for a game's house rules, which are asked about the disputes and rounds of some random games."""
    for ruler in rulers_of(setup):
        _check(RuleTrial(ruler, _table_of(_random_player(), setup)), None)


@functools.cache
def _random_player() -> Player:
    return Player(resolve("builtin.random"))


def _table_of(player: Player, setup: Setup) -> Matchup:
    """Some games with one strategy at every seat."""
    return Matchup((player,), (0,) * setup.players, setup.rules, 0, _DEALS)


def _check(trial: Trial, questions: list[NotedDecision] | None) -> None:
    subject = trial.subject
    if subject.in_python:
        return
    standings = _standings.setdefault(subject.function, defaultdict(_Standing))
    standing = standings[subject.compilation.key, trial.flags]
    standing.calls += 1
    if standing.is_wrong:
        subject.distrust()
    elif standing.has_allowance:
        account = Account(random.Random(standing.calls), games=standing.calls - 1)
        cause = examine(trial, account, FLOOR, questions=questions)
        standing.steps += account.steps
        if cause:
            Disagreement(subject.title, cause).announce()
            subject.distrust()
            # Stale code has now been replaced, so the next call may be compiled again.
            standing.is_wrong = not account.is_stale
