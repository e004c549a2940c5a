"""Ranking a pool, from every line-up or from a sample."""

import math

import pytest

import impar_sim
from impar_sim import InputError, match, tournament
from tests.support.comparing import same

POOL = ["random", "longest", "shortest", "duck", "simple", "play_low"]


def test_six_strategies_at_three_seats():
    result = tournament(POOL, players=3, games=200_000, seed=1)
    table = result.table.set_index("strategy")
    assert result.exhaustive and result.possible_lineups == math.comb(8, 3) and "all 56 line-ups" in repr(result)
    assert table.index[0] == "simple" and table.beats_next.iloc[0] and table.win_rate.mean() == pytest.approx(1 / 3)
    assert (table.games == result.games * 20 // 50).all() and (table.against == "the pool").all()
    direct = [match(["simple", a, b], 6000, seed=2).table.win_rate[0] for a in POOL for b in POOL]
    assert table.win_rate["simple"] == pytest.approx(sum(direct) / 36, abs=0.006)
    invader = result.invasion.set_index(["strategy", "field"]).loc["simple", "random"]
    assert invader.win_rate_low < direct[0] < invader.win_rate_high
    assert (len(result.invasion), len(result.mixes), result.alpha_rank.strategy[0]) == (30, 60, "simple")
    assert result.trajectories.groupby(["start", "time"]).share.sum().to_numpy() == pytest.approx(1)


def test_a_sampled_tournament_agrees_with_the_full_one():
    full, sample = (tournament(POOL, players=4, games=50_000, seed=1, max_lineups=most) for most in (5000, 60))
    assert not sample.exhaustive and "balanced sample of 60" in repr(sample) and len(sample.mixes) == 90
    both = sample.table.merge(full.table, on="strategy", suffixes=("", "_full"))
    assert (abs(both.win_rate - both.win_rate_full) < both.win_rate_high - both.win_rate_low).all()
    assert same(sample, tournament(POOL, players=4, games=50_000, seed=1, max_lineups=60, workers=5))


def test_equal_neighbours_are_not_told_apart():
    twin = impar_sim.get_strategy("random")._but(name="twin")
    assert tournament(["simple", "random", twin], games=60_000, seed=1).table.beats_next.tolist() == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda: tournament([f"tips:high_weight={each}" for each in range(31)]), "2 to 30 strategies, and this has 31"),
        (lambda: tournament(["random", "RANDOM"]), "twice"),
    ],
)
def test_a_bad_request_is_refused(request_, message):
    with pytest.raises(InputError, match=message):
        request_()
