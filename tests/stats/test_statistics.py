"""The methods, against published values and by simulation. benchmarks/calibration.py has the full-size simulations."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import impar_sim
from impar_sim.experiments.compare.experiment import next_analysis
from impar_sim.stats.evolution import fixation, replicator, stationary
from impar_sim.stats.intervals import difference_interval, mean_interval, rate_interval, wilson
from impar_sim.stats.ranking import holm
from impar_sim.stats.sequential import confidence_sequence
from impar_sim.stats.stopping import Look, unbiased_mean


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
    wins, times = np.array([[[1, 0], [0.7, 0.3], [0, 1]]]), np.arange(6.0)
    path = replicator([(0, 0), (0, 1), (1, 1)], wins, np.array([0.5, 0.5]), times)
    assert path[0, 0] == pytest.approx(1 / (1 + np.exp(-0.4 * times)), abs=1e-5)


def test_equal_results_claim_no_certainty():
    assert rate_interval(0, 0, 3, 240).high > 0.5 and rate_interval(720, 3 * 240**2, 3, 240).low < 0.5
    assert rate_interval(180, 3 * 3600, 3, 240).high > 0.5 and mean_interval(60, 1200, 3, 0, 360).high > 100
    for interval in (difference_interval([0, 3, 0]), confidence_sequence([0, 0, 3])):
        assert interval.low < 0 < interval.high


def test_intervals_cover_a_known_truth():
    twin = impar_sim.get_strategy("random")._but(name="twin")
    rows = [impar_sim.match([twin] + ["random"] * 3, 800, seed=seed, workers=1).table.iloc[0] for seed in range(1000)]
    low, high = binom.interval(0.999, 1000, 0.95)
    assert low <= sum(row.win_rate_low <= 0.25 <= row.win_rate_high for row in rows) <= high
    assert low <= sum(row.mean_score_low <= 21.31 <= row.mean_score_high for row in rows) <= high


@pytest.mark.slow
def test_a_confidence_sequence_covers_at_every_look():
    generator, misses = np.random.default_rng(1), 0
    for _ in range(100):
        looks = generator.multinomial(100, [0.05, 0.1, 0.55, 0.25, 0.05], size=12).cumsum(axis=0)
        intervals = [confidence_sequence(counts.tolist()) for counts in looks]
        misses += any(not each.low <= 0.075 <= each.high for each in intervals)
    assert misses <= 5 and intervals[-1].high - intervals[-1].low < 0.12


@pytest.mark.slow
def test_compare_seldom_names_a_winner_among_equals():
    @impar_sim.strategy
    def other_stream(view):
        view.random()
        return random(view)

    random = impar_sim.get_strategy("random")
    results = [impar_sim.compare(other_stream, random, games=8000, seed=seed, workers=1) for seed in range(60)]
    assert sum("better" in each.verdict for each in results) <= 3 and any(each.table.difference[0] for each in results)


def stopped_walks(truth, margin, count):
    """The plain and the corrected mean of normal random walks, which stop as `compare` does."""
    generator = np.random.default_rng(1)
    for _ in range(count):
        deals, total, looks = 0, 0.0, []
        while not looks or looks[-1].least <= abs(total / deals) <= looks[-1].most:
            more = next_analysis(deals) - deals
            deals += more
            total += generator.normal(truth * more, 0.25 * more**0.5)
            arm = 3.5 * 0.25 / deals**0.5
            looks.append(Look(deals, max(0, margin - arm), arm))
        yield total / deals, unbiased_mean(looks[:-1], deals, total / deals, 0.25**2)


@pytest.mark.parametrize(("truth", "margin"), [(0.05, 0.002), (-0.1, 0.002), (0.05, 0.1)])
def test_the_size_of_a_difference_allows_for_the_stop(truth, margin):
    plain, corrected = np.mean(list(stopped_walks(truth, margin, 400)), axis=0) / truth
    assert corrected == pytest.approx(1, abs=0.05) and (plain > 1.08 or margin > truth)


def test_compare_reports_the_right_size():
    """`duck` wins 4.7 more games in 100 than `longest` does, by a match of millions."""
    results = [impar_sim.compare("duck", "longest", seed=seed, workers=1) for seed in range(100)]
    assert np.mean([each.table.difference[0] for each in results]) == pytest.approx(0.047, rel=0.05)


@pytest.mark.slow
def test_a_tournament_s_population_intervals_cover_the_truth():
    pool = ["random", "longest", "duck"]
    truth = impar_sim.tournament(pool, games="6M", seed=10**6)
    results = [impar_sim.tournament(pool, games=6000, seed=seed, workers=1) for seed in range(100)]
    for name, keys, column in (("alpha_rank", "strategy", "share"), ("fixation", ["strategy", "field"], "probability")):
        rows = pd.concat(getattr(each, name) for each in results).merge(getattr(truth, name), on=keys)
        assert 0.93 < rows[f"{column}_y"].between(rows[f"{column}_low_x"], rows[f"{column}_high_x"]).mean() < 0.98
