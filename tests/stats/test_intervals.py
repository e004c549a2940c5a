"""Intervals and tests, against published values and at their edges."""

import pytest
from scipy.stats import binom

import impar_sim
from impar_sim.stats.intervals import difference_interval, mean_interval, rate_interval, wilson
from impar_sim.stats.ranking import holm
from impar_sim.stats.sequential import confidence_sequence


@pytest.mark.parametrize(
    ("wins", "games", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
        (29, 29, 0.8830, 1),
    ],
)
def test_wilson_gives_newcombes_values(wins, games, low, high):
    for interval in (wilson(wins / games, games), rate_interval(60 * wins, 3600 * wins, games, 60)):
        assert interval[1:] == pytest.approx((low, high), abs=5e-5)


def test_holm():
    assert [p < 0.05 for p in holm([0.01, 0.03, 0.04, 0.005])] == [True, False, False, True]


def test_equal_results_claim_no_certainty():
    assert rate_interval(0, 0, 3, 240).high > 0.5 and rate_interval(720, 3 * 240**2, 3, 240).low < 0.5
    assert rate_interval(180, 3 * 3600, 3, 240).high > 0.5 and mean_interval(60, 1200, 3, 0, 360).high > 100
    for interval in (difference_interval([0, 3, 0]), confidence_sequence([0, 0, 3])):
        assert interval.low < 0 < interval.high


@pytest.mark.slow
def test_the_intervals_of_real_matches_cover_a_known_truth():
    twin = impar_sim.get_strategy("random")._but(name="twin")
    rows = [impar_sim.match([twin] + ["random"] * 3, 800, seed=seed, workers=1).table.iloc[0] for seed in range(1000)]
    low, high = binom.interval(0.999, 1000, 0.95)
    assert low <= sum(row.win_rate_low <= 0.25 <= row.win_rate_high for row in rows) <= high
    assert low <= sum(row.mean_score_low <= 21.31 <= row.mean_score_high for row in rows) <= high
