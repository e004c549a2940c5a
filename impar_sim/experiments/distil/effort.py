"""How many games `distil` plays by default: about as long a wait, whoever plays. Work is counted, never timed."""

from collections.abc import Sequence

from impar_sim.ai.distil.features import COMPUTER
from impar_sim.ai.train.loop import is_slow
from impar_sim.ai.train.self_play import plays_in_a_game
from impar_sim.engine.house_rules import DISPUTE_OPTIONS
from impar_sim.engine.setups import Setup
from impar_sim.strategies.compiling.player import Player

# What one seat costs for one game of the rulebook, roughly, where a `random` costs 1.
USUAL_WORK = 7e8
_SEAT = dict.fromkeys(["random", "longest", "shortest"], 1) | {"counter": 40, "tips": 40, "expert": 100, "master": 900}
_SIMPLE, _OWN, _SLOW, _CLAUSES, _FORECASTS = 10, 50, 20_000, 20, 100
_SORTED, _ENUMERATING = 2, 15  # times as much
_USUAL_PLAYS = 36


def _cost_of(player: Player) -> float:
    if is_slow(player) or player.batched:
        return _SLOW
    return _SEAT.get(player.strategy.name, _SIMPLE) if player.strategy._builtin else _OWN


def usual_games(setup: Setup, others: Sequence[Player], reach: str) -> int:
    """`others` are the field, and the strategy to improve if there is one."""
    costs = [_FORECASTS if reach == COMPUTER else _CLAUSES, *map(_cost_of, others)]
    if setup.house_rules.keys() & DISPUTE_OPTIONS:
        costs = [cost * (_ENUMERATING if _SEAT["counter"] <= cost <= _FORECASTS else 2) for cost in costs]
    elif setup.variants:
        costs = [2 * cost for cost in costs]
    length = plays_in_a_game(setup) / setup.players / _USUAL_PLAYS
    cost = sum(costs) * length * (_SORTED if setup.rules.rack_order == "sorted" else 1)
    return int(float(f"{min(USUAL_WORK / cost, 3e7):.2g}"))
