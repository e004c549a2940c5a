"""How many games `distil` plays by default: about as long a wait, whoever plays. Work is counted, never timed."""

from collections.abc import Sequence

from impar_sim.ai.distil.features import COMPUTER
from impar_sim.ai.train.loop import is_slow
from impar_sim.ai.train.self_play import plays_in_a_game
from impar_sim.engine.house_rules import DISPUTE_OPTIONS
from impar_sim.engine.setups import Setup
from impar_sim.strategies.compiling.player import Player

# The costs are of one seat for one game of the rulebook, roughly, where a `random` costs 1.
USUAL_WORK = 7e8
_BUILT_IN_COSTS = {"random": 1, "longest": 1, "shortest": 1, "counter": 40, "tips": 40, "expert": 100, "master": 900}
_OTHER_BUILT_IN = 10
_PLUGIN = 50
_SLOW = 20_000
_RULES_FOR_A_TABLE = 20
_RULES_FOR_A_COMPUTER = 100
# Other rules multiply the costs by these.
_UNDER_A_VARIANT = 2
_WITH_SORTED_RACKS = 2
_FORECASTING_A_HOUSE_RULE = 15
_USUAL_PLAYS = 36  # of one seat in a game
_MOST_GAMES = 3e7


def _cost_of(player: Player) -> float:
    if is_slow(player) or player.batched:
        return _SLOW
    if player.strategy._builtin:
        return _BUILT_IN_COSTS.get(player.strategy.name, _OTHER_BUILT_IN)
    return _PLUGIN


def _under_rules(cost: float, setup: Setup) -> float:
    """A seat's cost under other rules. A forecast must ask a house rule about every way to end the dispute."""
    if setup.house_rules.keys() & DISPUTE_OPTIONS:
        forecasts = _BUILT_IN_COSTS["counter"] <= cost <= _RULES_FOR_A_COMPUTER
        return cost * (_FORECASTING_A_HOUSE_RULE if forecasts else _UNDER_A_VARIANT)
    return cost * _UNDER_A_VARIANT if setup.variants else cost


def usual_games(setup: Setup, others: Sequence[Player], reach: str) -> int:
    """The default effort, to two digits. `others` are the field, and the strategy to improve if there is one."""
    costs = [_RULES_FOR_A_COMPUTER if reach == COMPUTER else _RULES_FOR_A_TABLE, *map(_cost_of, others)]
    length = plays_in_a_game(setup) / setup.players / _USUAL_PLAYS
    game_cost = sum(_under_rules(cost, setup) for cost in costs) * length
    if setup.rules.rack_order == "sorted":
        game_cost *= _WITH_SORTED_RACKS
    games = min(USUAL_WORK / game_cost, _MOST_GAMES)
    return int(float(f"{games:.2g}"))
