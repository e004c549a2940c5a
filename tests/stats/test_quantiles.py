"""The quantiles that spare a match from importing SciPy are SciPy's."""

import pytest
from scipy import special

from impar_sim.stats.quantiles import ndtri, stdtrit


@pytest.mark.parametrize(("chance", "tolerance"), [(0.6, 1e-10), (0.975, 1e-10), (0.9995, 1e-9), (1 - 1e-7, 1e-7)])
def test_they_are_scipys(chance, tolerance):
    assert ndtri(chance) == pytest.approx(special.ndtri(chance), rel=1e-13)
    for freedom in (1, 30, 199, 200, 249, 10**4, 10**12):
        assert stdtrit(freedom, chance) == pytest.approx(special.stdtrit(freedom, chance), rel=tolerance)
