"""`statistics`, `math.fsum` and `math.hypot`, which Python works out exactly and then rounds once.

Here a number is held as the sum of two floats, which have 106 bits between them. If even that leaves the last digit in
doubt, Python decides.
"""

from __future__ import annotations

import collections
import math
import operator
import statistics
from typing import Any

import numpy as np

from impar_sim.compiler.library.arithmetic import finite, fused, real, two_sum
from impar_sim.compiler.library.intrinsics import BailOut, Record, variable
from impar_sim.compiler.library.rewriting import rewrites

_LOST = 2.0**-96  # at most this share of a result is lost in a product or a quotient


class _Precise(Record):
    """A number as the sum of two floats."""

    high: float
    low: float
    doubt: float  # how far it may be from the truth

    def plus(self, number: float) -> _Precise:
        high, rest = two_sum(self.high, number)
        low, lost = two_sum(self.low, rest)
        return _Precise(high, low, self.doubt + abs(lost))

    def plus_product(self, one: float, other: float) -> _Precise:
        return self.plus(one * other).plus(fused(one, other, -(one * other)))

    def plus_square(self, high: float, low: float, sign: float = 1.0) -> _Precise:
        return self.plus_product(sign * high, high).plus_product(2 * sign * high, low).plus_product(sign * low, low)

    def over(self, divisor: float) -> _Precise:
        high, low = two_sum(self.high, self.low)
        quotient = high / divisor
        rest, lost = two_sum(fused(-quotient, divisor, high), low)
        correction = rest / divisor
        doubt = self.doubt + abs(lost) + abs(fused(-correction, divisor, rest))
        return _Precise(quotient, correction, doubt / divisor)

    def root(self) -> _Precise:
        root = math.sqrt(self.high + self.low)
        if not root:
            return self
        rest = self.plus_product(-root, root)
        return _Precise(root, (rest.high + rest.low) / (2 * root), rest.doubt / root + root * _LOST)

    def rounded(self) -> float:
        margin = 4 * self.doubt + abs(self.low) * 2.0**-51 if self.doubt else 0.0
        if self.high + (self.low - margin) != self.high + (self.low + margin):
            raise BailOut("an exact sum is too close to call, or is not finite")
        return finite(self.high + self.low)


def _zero() -> _Precise:
    return _Precise(variable(0.0), variable(0.0), variable(0.0))


def _exactly(number: Any) -> float:
    if not isinstance(number, int | float) or (not isinstance(number, float) and float(number) != number):
        raise BailOut("statistics is given a number of NumPy's, or a huge one; use int(...) or np.mean")
    return float(number)


def _typed(exact: _Precise, whole: bool, sample: Any) -> Any:
    """A result in the type that Python gives it. One from whole numbers is whole too, if it can be."""
    result = exact.rounded()
    if isinstance(sample, np.float64):
        return np.float64(result)
    if not (isinstance(sample, int) and whole and result.is_integer()):
        return result
    if exact.low or exact.doubt:
        raise BailOut("a statistic of whole numbers has more digits than a float")
    return int(result)


@rewrites(math.fsum)
def _fsum(numbers: Any, /) -> float:
    total = _zero()
    for number in numbers:
        total = total.plus(real(number))
    return total.rounded()


@rewrites(math.hypot)
def _hypot(*sides: Any) -> float:
    total = _zero()
    for side in sides:
        total = total.plus_product(real(side), real(side))
    return total.root().rounded()


@rewrites(statistics.mean)
def _mean(data: Any) -> Any:
    total = _zero()
    count = 0
    whole = True
    for number in data:
        total = total.plus(_exactly(number))
        count += 1
        whole = whole and isinstance(number, int)
    if not count:
        raise statistics.StatisticsError
    return _typed(total.over(float(count)), whole, number)


@rewrites(statistics.fmean)
def _fmean(data: Any, weights: Any = None) -> float:
    numbers = list(data)
    if weights is not None:
        return _weighted_mean(numbers, list(weights))
    if not numbers:
        raise statistics.StatisticsError
    return math.fsum(numbers) / len(numbers)


def _weighted_mean(numbers: Any, weights: Any) -> float:
    if len(numbers) != len(weights) or not math.fsum(weights):
        raise statistics.StatisticsError
    if _HAS_SUMPROD:
        return _sumprod(numbers, weights) / math.fsum(weights)
    return math.fsum(map(operator.mul, numbers, weights)) / math.fsum(weights)


class _Products(Record):
    """A sum of products in three floats, as Ogita, Rump and Oishi (2005) give it, and as Python rounds it."""

    high: float
    low: float
    tiny: float

    def plus(self, one: float, other: float) -> _Products:
        product = one * other
        high, carried = two_sum(self.high, product)
        middle, first_rest = two_sum(self.low, fused(one, other, -product))
        low, second_rest = two_sum(middle, carried)
        return _Products(finite(high), low, self.tiny + first_rest + second_rest)

    def rounded(self) -> float:
        high, low = two_sum(self.low, self.high)
        return self.tiny + low + high


def _is_own(number: Any) -> bool:
    return type(number) is float or type(number) is int or type(number) is bool


def _sumprod(p: Any, q: Any, /) -> Any:
    """A sum of products as Python's: exact for whole numbers, then precise for its own floats, and then plain."""
    total = 0
    products = _Products(variable(0.0), variable(0.0), variable(0.0))
    is_gathering = False
    is_plain = False
    for one, other in zip(p, q, strict=True):
        if not is_plain and _is_own(one) and _is_own(other) and (type(one) is float or type(other) is float):
            products = products.plus(float(one), float(other))
            is_gathering = True
            continue
        is_plain = is_plain or is_gathering or type(one) is not int or type(other) is not int
        if is_gathering:
            total = total + products.rounded()  # type: ignore[assignment]
            is_gathering = False
        total = total + one * other
    return total + products.rounded() if is_gathering else total


_HAS_SUMPROD = hasattr(math, "sumprod")  # from Python 3.12
if _HAS_SUMPROD:
    rewrites(vars(math)["sumprod"])(_sumprod)


def _spread(data: Any, fewer: int) -> tuple[_Precise, bool, Any]:
    """The variance over `fewer` than the count, whether the numbers were all whole, and one of them."""
    numbers = list(data)
    if len(numbers) <= fewer:
        raise statistics.StatisticsError
    count = float(len(numbers))
    total = _zero()
    squares = _zero()
    whole = True
    for number in numbers:
        high, low = two_sum(_exactly(number), -_exactly(numbers[0]))  # measured from the first, to keep the sums small
        total = total.plus(high).plus(low)
        squares = squares.plus_square(high, low)
        whole = whole and isinstance(number, int)
    doubt = count * squares.doubt + 4 * total.doubt * (abs(total.high) + abs(total.low) + total.doubt)
    scaled = _Precise(0.0, 0.0, doubt).plus_product(count, squares.high).plus_product(count, squares.low)
    variance = scaled.plus_square(total.high, total.low, -1.0).over(count * (count - fewer))
    return variance, whole, numbers[0]


@rewrites(statistics.pvariance)
def _pvariance(data: Any) -> Any:
    return _typed(*_spread(data, 0))


@rewrites(statistics.variance)
def _variance(data: Any) -> Any:
    return _typed(*_spread(data, 1))


@rewrites(statistics.pstdev)
def _pstdev(data: Any) -> float:
    return _spread(data, 0)[0].root().rounded()


@rewrites(statistics.stdev)
def _stdev(data: Any) -> float:
    return _spread(data, 1)[0].root().rounded()


def _in_order(data: Any) -> Any:
    ranked = sorted(data)
    if not ranked:
        raise statistics.StatisticsError
    return ranked


@rewrites(statistics.median)
def _median(data: Any) -> Any:
    ranked = _in_order(data)
    middle = len(ranked) // 2
    return ranked[middle] if len(ranked) % 2 else (ranked[middle - 1] + ranked[middle]) / 2


@rewrites(statistics.median_low)
def _median_low(data: Any) -> Any:
    ranked = _in_order(data)
    return ranked[(len(ranked) - 1) // 2]


@rewrites(statistics.median_high)
def _median_high(data: Any) -> Any:
    ranked = _in_order(data)
    return ranked[len(ranked) // 2]


@rewrites(statistics.multimode)
def _multimode(data: Any) -> Any:
    counts = collections.Counter(iter(data))
    most = max(counts.values(), default=0)
    return [item for item, count in counts.items() if count == most]


@rewrites(statistics.mode)
def _mode(data: Any) -> Any:
    commonest = _multimode(data)
    if not commonest:
        raise statistics.StatisticsError
    return commonest[0]
