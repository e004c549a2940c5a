"""What a population settles on, against published and exact values."""

import numpy as np
import pandas as pd
import pytest

import impar_sim
from impar_sim.stats.evolution import fixation, replicator, stationary


def test_alpha_rank_gives_open_spiels_values():
    payoffs = np.array(
        [[0.875, 0.75, 0, 2.75, 0.75], [1, 1, -1, -1, -1], [0, 2, 0, 0, 0], [-2, 2, 0, 0, 0], [1, 2, 0, 0, 0]]
    )
    by_company = np.stack([payoffs, np.tile(np.diag(payoffs)[:, None], 5)], axis=-1)
    shares = stationary(fixation(by_company, 20, 0.1))
    assert shares == pytest.approx([0.40966787, 0.07959841, 0.20506998, 0.08505983, 0.2206039], abs=1e-7)


def test_fixation_at_four_players_with_a_constant_advantage():
    payoffs = np.ones((2, 2, 4))
    payoffs[0] = 1.5
    assert fixation(payoffs, 30, 0.2)[0, 1] == pytest.approx((1 - np.exp(-0.1)) / (1 - np.exp(-0.1 * 30)))
    assert fixation(payoffs, 30, 0.0)[1, 0] == pytest.approx(1 / 30)


def test_the_replicator_follows_the_logistic_curve():
    wins = np.array([[[1, 0], [0.7, 0.3], [0, 1]]])
    times = np.arange(6.0)
    path = replicator([(0, 0), (0, 1), (1, 1)], wins, np.array([0.5, 0.5]), times)
    assert path[0, 0] == pytest.approx(1 / (1 + np.exp(-0.4 * times)), abs=1e-5)


@pytest.mark.slow
def test_a_tournament_s_population_intervals_cover_the_truth():
    pool = ["random", "longest", "duck"]
    truth = impar_sim.tournament(pool, games="6M", seed=10**6)
    results = [impar_sim.tournament(pool, games=6000, seed=seed, workers=1) for seed in range(100)]
    for name, keys, column in (("alpha_rank", "strategy", "share"), ("fixation", ["strategy", "field"], "probability")):
        rows = pd.concat(getattr(each, name) for each in results).merge(getattr(truth, name), on=keys)
        assert 0.93 < rows[f"{column}_y"].between(rows[f"{column}_low_x"], rows[f"{column}_high_x"]).mean() < 0.98
