"""The two quantiles that every match needs, under SciPy's names. Importing SciPy would take a fifth of a small match.

Student's distribution is a finite series for a whole number of degrees of freedom. Where that is long, the
Cornish-Fisher expansion takes its place.
"""

import functools
import math
import statistics

_MANY = 300  # degrees of freedom, from which the expansion is right to twelve digits for a 95% interval
_HALVINGS = 60  # these narrow a right angle to the last digit of a float


def ndtri(chance: float) -> float:
    """The quantile of the standard normal distribution."""
    return statistics.NormalDist().inv_cdf(chance)


@functools.lru_cache(1024)
def stdtrit(freedom: int, chance: float) -> float:
    """The quantile of Student's t, for a whole number of degrees of freedom and a chance above a half."""
    if freedom >= _MANY:
        return _expansion(freedom, ndtri(chance))
    low = 0.0
    high = math.pi / 2
    for _ in range(_HALVINGS):
        angle = (low + high) / 2
        if _chance_within(freedom, angle) < 2 * chance - 1:
            low = angle
        else:
            high = angle
    return math.sqrt(freedom) * math.tan(angle)


def _chance_within(freedom: int, angle: float) -> float:
    """The chance that Student's t is nearer to 0 than `sqrt(freedom) * tan(angle)`."""
    is_odd = freedom % 2
    cosine = math.cos(angle)
    term = cosine if is_odd else 1.0
    series = 0.0
    for power in range(is_odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if is_odd else series


def _expansion(freedom: int, z: float) -> float:
    """Student's quantile from the normal one, `z`, in powers of `1 / freedom`."""
    terms = [
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    ]
    return sum(term / float(freedom) ** power for power, term in enumerate(terms))
