"""A comparison that stops as soon as it knows names few false winners, and does not overstate the gap."""

import numpy as np
import pytest

import impar_sim
from impar_sim.experiments.compare.experiment import next_analysis
from impar_sim.stats.stopping import Look, unbiased_mean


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
        deals = 0
        total = 0.0
        looks = []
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


@pytest.mark.parametrize("recombine", [False, True])
def test_compare_reports_the_right_size(recombine):
    """`duck` wins 4.7 more games in 100 than `longest` does, by a match of millions."""
    results = [impar_sim.compare("duck", "longest", seed=seed, workers=1, recombine=recombine) for seed in range(100)]
    assert np.mean([each.table.difference[0] for each in results]) == pytest.approx(0.047, rel=0.05)
