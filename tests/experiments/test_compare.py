"""Comparing two strategies until the answer is known."""

import pytest

from impar_sim import InputError, compare
from tests.support.comparing import same


@pytest.mark.parametrize(
    ("a", "b", "options", "verdict"),
    [
        ("simple", "longest", {}, "A is better"),
        ("longest", "simple", {"field": ["random", "duck"]}, "B is better"),
        ("longest", "longest", {"margin": 0.01}, "equal within the margin"),
        ("longest", "random", {"games": 400}, "undecided at the game limit"),
    ],
)
def test_compare_stops_at_the_same_point_whatever_the_workers(a, b, options, verdict):
    result = compare(a, b, seed=1, workers=1, **options)
    assert result.verdict == verdict and result.games < 50_000
    assert result.table.difference[0] == pytest.approx(result.rates.win_rate[0] - result.rates.win_rate[1])
    assert same(result, compare(a, b, seed=1, workers=3, **options))


def test_a_field_must_fill_the_table():
    with pytest.raises(InputError, match="one for each of 4"):
        compare("duck", "random", ["random", "duck"], players=5)
