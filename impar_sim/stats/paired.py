"""Means over deals, and their differences paired by deal, where the players too may be a sample.

Several players are trained in the same way, and each plays deals of its own. Whatever spread their means have beyond
what the deals explain is the luck of training. It widens the interval, by Student's t for so few players.
"""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from impar_sim.stats.comparisons import pairs_among, widened_for
from impar_sim.stats.intervals import LEVEL, Estimate, around, chance_missed, normal_quantile, student_half_width
from impar_sim.stats.quantiles import stdtrit

_ALIKE = 0.001  # values are alike that differ by less than this share of their measure's width
_FEW = 20  # values, under which their range says little
_DRAWS = 2000  # of a simulation, which is seeded
Terms = Sequence[np.ndarray]


class Sample(NamedTuple):
    """What was seen of one measure, whose true mean lies from `least` to `most`.

    The estimate is the sum of the means of the `terms`. Each is [trained player, deal], with NaN for a deal on which
    it was not measured.
    """

    terms: Terms
    least: float
    most: float

    @property
    def width(self) -> float:
        return self.most - self.least

    @property
    def mean(self) -> float:
        total = sum(float(np.nanmean(term)) for term in self.terms)
        return min(max(total, self.least), self.most)


def _reach(term: np.ndarray, width: float) -> float:
    """How far off a result that was not seen may lie.

    It is as far as any two that were seen, or if those were few or all alike, the whole `width`.
    """
    values = term[~np.isnan(term)]
    seen = float(np.ptp(values))
    return min(seen, width) if len(values) >= _FEW and seen > _ALIKE * width else width


def _from_deals(terms: Terms, width: float) -> float:
    """The half-width that is due to the deals, by Student's t. It is no less than a rare result could add, unseen."""
    halves = []
    for term in terms:
        values = term[~np.isnan(term)]
        spread = float(values.var()) * len(values)
        students = student_half_width(spread, len(values), LEVEL) if spread else 0.0
        halves.append(max(students, _reach(term, width) * chance_missed(len(values), LEVEL)))
    return math.hypot(*halves)


def _unexplained(terms: Terms) -> float:
    """How much more the mean varies, by the spread between the trained players, than the deals explain."""
    means = np.sum([np.nanmean(term, axis=1) for term in terms], axis=0)
    explained = sum(np.nanvar(term) / np.count_nonzero(~np.isnan(term)) for term in terms)
    return float(means.var(ddof=1) / len(means) - explained)


def _from_training(alike: Sequence[Terms], independent: int = 1) -> float:
    """The half-width that is due to the luck of training.

    It is pooled over measures that are `alike`, of which so many are `independent`.
    """
    players = len(alike[0][0])
    unexplained = float(np.mean([_unexplained(terms) for terms in alike])) if players > 1 else 0.0
    if unexplained <= 0:
        return 0.0
    return stdtrit(independent * (players - 1), (1 + LEVEL) / 2) * math.sqrt(unexplained)


def _half_width(terms: Terms, width: float) -> float:
    return math.hypot(_from_deals(terms, width), _from_training([terms]))


def estimate_of(sample: Sample) -> Estimate:
    return around(sample.mean, _half_width(sample.terms, sample.width), sample.least, sample.most)


def difference_between(one: Sample, other: Sample) -> Estimate:
    """`one` less `other`. Samples of as many deals are paired, which gains most where those are the same deals."""
    if one.terms[0].shape == other.terms[0].shape:
        gaps = [ours - theirs for ours, theirs in zip(one.terms, other.terms, strict=True)]
        # Where no pair was seen to differ, one that does may differ as much as any two deals.
        reaches = [_reach(term, each.width) for each in (one, other) for term in each.terms]
        seen = [float(np.nanmax(gap) - np.nanmin(gap)) for gap in gaps]
        half = _half_width(gaps, min(max(reaches + seen), max(one.width, other.width)))
    else:
        half = math.hypot(_half_width(one.terms, one.width), _half_width(other.terms, other.width))
    return around(one.mean - other.mean, half, one.least - other.most, one.most - other.least)


class Gap:
    """How far the highest of several rates is above the lowest. `values` is [trained player, deal, rate].

    Chance alone sets some rate above the others, so the gap that is seen tends to be too large. Both intervals allow
    for that.
    """

    def __init__(self, values: np.ndarray) -> None:
        self._values = values
        self._means = values.mean(axis=(0, 1))
        self.highest = int(self._means.argmax())
        self._value = min(1.0, float(np.ptp(self._means)))
        self._by_deal = values[..., self.highest] - values[..., self._means.argmin()]
        self._half = _half_width_of_gap(self._by_deal, values)

    def estimate(self) -> Estimate:
        """The lower end holds for every pair of rates at once, by Bonferroni's correction."""
        of_one_pair = Estimate(self._value, self._value - self._half, self._value + self._half)
        low = widened_for(of_one_pair, pairs_among(len(self._means))).low
        return Estimate(self._value, max(0.0, low), min(1.0, of_one_pair.high))

    def less(self, other: "Gap") -> Estimate:
        """The difference, paired if it can be. Where chance adds more to one gap, the interval reaches further."""
        if self._values.shape == other._values.shape:
            half = _half_width_of_gap(self._by_deal - other._by_deal, self._values - other._values)
        else:
            half = math.hypot(self._half, other._half)
        value = self._value - other._value
        bias = self._inflation() - other._inflation()
        return Estimate(value, max(-1.0, value - half - max(bias, 0)), min(1.0, value + half - min(bias, 0)))

    def _inflation(self) -> float:
        """How much chance may have added to the gap on average.

        It is twice what chance would add to the rates that were seen. Those are further apart than the true ones, so
        where the true ones are equal they show only about half of it.
        """
        error_of_a_rate = self._half / normal_quantile() / math.sqrt(2)
        errors = np.random.default_rng(0).normal(0, error_of_a_rate, (_DRAWS, len(self._means)))
        return 2 * float(np.ptp(self._means + errors, axis=1).mean() - np.ptp(self._means))


def _half_width_of_gap(by_deal: np.ndarray, values: np.ndarray) -> float:
    """The half-width for one pair of rates. Every pair shows the luck of training, so that is judged from them all."""
    rates = values.shape[-1]
    pairs = [[values[..., one] - values[..., other]] for one, other in itertools.combinations(range(rates), 2)]
    return math.hypot(_from_deals([by_deal], 1), _from_training(pairs, independent=rates - 1))
