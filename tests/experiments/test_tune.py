"""Searching for a strategy's parameters."""

import pytest

import impar_sim
from impar_sim import InputError, match, tune
from tests.support.aiming import aiming
from tests.support.comparing import same


def test_tune_gains_on_fresh_deals():
    options = {
        "params": ["aim"],
        "generations": 6,
        "trial_games": 2000,
        "games": 20_000,
        "seed": 1,
        "rules": {"rack_order": "sorted"},
    }
    result = tune(aiming.with_params(aim=5), **options)
    assert result.table.gain_low[0] > 0 and 0 <= result.params["aim"] <= 10 and len(result.history) == 48
    assert same(result, tune(aiming.with_params(aim=5), workers=3, **options))
    tried = result.history.iloc[0]
    lineup = [aiming.with_params(aim=tried.strategy.partition("=")[2] or 9)] + ["random"] * 3
    assert match(lineup, 2000, seed=1, rules=options["rules"]).table.mean_score[0] != tried.mean_score
    lineup[0] = aiming.with_params(**result.params)
    assert match(lineup, 10_000, seed=1, rules=options["rules"]).table.mean_score[0] == result.rates.mean_score[0]


def test_a_tuning_that_did_harm_keeps_the_starting_values():
    counter = impar_sim.get_strategy("counter")

    @impar_sim.heuristic
    def fragile(view, move, weight=0.0):
        return counter(view, move) * (1 if weight == 0 else -1)

    result = impar_sim.tune(fragile, generations=1, trial_games=4, games=2000, seed=1)
    assert result.table.gain_high[0] < 0 and result.parameters.tuned[0] != 0 and result.table.tuned[0] != "fragile"
    assert (result.best, result.params) == ("fragile", {"weight": 0.0})


def test_a_strategy_without_numbers_is_refused():
    with pytest.raises(InputError, match="no numeric parameters"):
        tune("random")
