"""Two quantiles, under SciPy's names. Every match needs them, and importing SciPy takes a fifth of a small one."""

import statistics

_MANY = 200  # degrees of freedom, from which the expansion is right to ten digits for a 95% interval


def ndtri(chance: float) -> float:
    """The quantile of the standard normal distribution."""
    return statistics.NormalDist().inv_cdf(chance)


def stdtrit(freedom: int, chance: float) -> float:
    """The quantile of Student's t. For many degrees of freedom it is the Cornish-Fisher expansion."""
    if freedom < _MANY:
        from scipy import special

        return float(special.stdtrit(freedom, chance))
    z = ndtri(chance)
    terms = [
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    ]
    return sum(term / float(freedom) ** power for power, term in enumerate(terms))
