"""Numbers and names as sentences and tables give them."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from impar_sim.stats.intervals import Estimate
from impar_sim.strategies.defining.strategy import CHEATS


def decimals_for(width: float) -> int:
    """Enough to tell an interval's ends apart, and no more."""
    return 1 if not width > 1e-5 else min(4, max(1, math.ceil(-math.log10(width / 5))))


def percent(rate: Estimate) -> str:
    """`24.1% (23.8 to 24.4)`."""
    value, low, high = rate.scaled(100)
    places = decimals_for(high - low)
    if low == high:
        return f"{value:.1f}% (exact)"
    return f"{value:.{places}f}% ({low:.{places}f} to {high:.{places}f})"


def amount(estimate: Estimate, unit: str = "") -> str:
    """`21.5 points (21.4 to 21.6)`."""
    places = decimals_for(estimate.high - estimate.low)
    return f"{estimate.value:z.{places}f}{unit} ({estimate.low:z.{places}f} to {estimate.high:z.{places}f})"


def points(difference: Estimate, unit: str = " wins in 100 games") -> str:
    """A difference of rates, in percentage points: `+1.2 wins in 100 games (+0.8 to +1.6)`."""
    value, low, high = difference.scaled(100)
    places = decimals_for(high - low)
    return f"{value:+z.{places}f}{unit} ({low:+z.{places}f} to {high:+z.{places}f})"


def more_games(difference: Estimate) -> str:
    """A difference of rates, with its sign as a word: `2.7 fewer games in 100 (1.9 to 3.5)`."""
    if difference.value < 0:
        return amount(difference.scaled(-100), " fewer games in 100")
    return amount(difference.scaled(100), " more games in 100")


def marked(label: str, cheats: bool) -> str:
    return f"{label} ({CHEATS})" if cheats else label


def named(label: str, cheaters: Collection[str]) -> str:
    return marked(label, label in cheaters)


def listed(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def some_of(items: Sequence[str], most: int = 3) -> str:
    """`a, b, c and 4 others`."""
    return listed(items if len(items) <= most + 1 else [*items[:most], f"{len(items) - most:,} others"])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def company(labels: Sequence[str], cheaters: Collection[str]) -> str:
    """`counter and 2 random`."""
    return listed(
        (f"{count} " if count > 1 else "") + named(label, cheaters) for label, count in Counter(labels).items()
    )


def written(value: object) -> str:
    """A setting as it is typed."""
    if str(value) in ("True", "False"):
        return str(value).lower()
    return f"{value:.15g}" if isinstance(value, float) else str(value)
