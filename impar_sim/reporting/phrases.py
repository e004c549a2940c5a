"""Numbers and names as sentences and tables give them."""

import math
import statistics
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from impar_sim.stats.intervals import Estimate
from impar_sim.strategies.defining.strategy import CHEATS

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")  # one for each seat of the largest table
_STEPS = 5  # of the last digit, that an interval should span
_EXACT = 1e-5  # an interval that is no wider than this is taken to be a point


def decimals_for(width: float) -> int:
    """The decimal places, from 1 to 4, that it takes to tell apart the ends of an interval of this width."""
    if math.isnan(width) or width <= _EXACT:
        return 1
    needed = math.ceil(-math.log10(width / _STEPS))
    return min(4, max(1, needed))


def common_decimals(estimates: Iterable[Estimate], are_differences: bool = False) -> int:
    """The decimal places for estimates that stand together, in a column or in a chart.

    They suit the usual interval, and keep the narrowest one step of the last digit wide, or two if it is a difference.
    Differences get one more place if an interval that misses 0 would seem to touch it.
    """
    inexact = [each for each in estimates if each.high - each.low > _EXACT]
    if not inexact:
        return 1
    widths = [each.high - each.low for each in inexact]
    largest_step = min(widths) / (2 if are_differences else 1)
    places = max(decimals_for(statistics.median(widths)), decimals_for(_STEPS * largest_step))
    clearances = [max(each.low, -each.high) for each in inexact]
    if are_differences and any(each > 0 and round(each, places) == 0 for each in clearances):
        return places + 1
    return places


def with_sign(difference: float, places: int) -> str:
    """A difference with its sign. One that rounds to 0 has none, since it may lie on either side."""
    text = f"{difference:+z.{places}f}"
    return text.removeprefix("+") if float(text) == 0 else text


def percent(rate: Estimate, column: Sequence[Estimate] = ()) -> str:
    """A rate with its interval: `24.1% (23.8 to 24.4)`.

    If a table has it too, give all of its `column`, so that both have the same decimal places. The same goes for the
    functions below.
    """
    value, low, high = rate.scaled(100)
    if low == high:
        return f"{value:.1f}% (exact)"
    places = common_decimals(each.scaled(100) for each in column or [rate])
    return f"{value:.{places}f}% ({low:.{places}f} to {high:.{places}f})"


def amount(estimate: Estimate, unit: str = "", column: Sequence[Estimate] = ()) -> str:
    """A quantity with its interval: `21.5 points (21.4 to 21.6)`."""
    return _with_interval(estimate, unit, common_decimals(column or [estimate]))


def _with_interval(estimate: Estimate, unit: str, places: int) -> str:
    value, low, high = estimate
    return f"{value:z.{places}f}{unit} ({low:z.{places}f} to {high:z.{places}f})"


def signed(difference: Estimate, unit: str = "", column: Sequence[Estimate] = ()) -> str:
    """A difference, with its sign and its interval: `+1.2 points (+0.8 to +1.6)`."""
    places = common_decimals(column or [difference], are_differences=True)
    value, low, high = (with_sign(each, places) for each in difference)
    return f"{value}{unit} ({low} to {high})"


def signed_wins(difference: Estimate, unit: str = " wins in 100 games") -> str:
    """A difference of rates, with its sign: `+1.2 wins in 100 games (+0.8 to +1.6)`."""
    return signed(difference.scaled(100), unit)


def more_games(difference: Estimate, column: Sequence[Estimate] = ()) -> str:
    """A difference of rates, with its sign as a word: `2.7 fewer games in 100 (1.9 to 3.5)`."""
    places = common_decimals((each.scaled(100) for each in column or [difference]), are_differences=True)
    if difference.value < 0:
        return _with_interval(difference.scaled(-100), " fewer games in 100", places)
    return _with_interval(difference.scaled(100), " more games in 100", places)


def marked(label: str, cheats: bool) -> str:
    """A strategy's label, with a warning after it if it cheats."""
    return f"{label} ({CHEATS})" if cheats else label


def named(label: str, cheaters: Collection[str]) -> str:
    """A strategy's label, with a warning after it if it is among the cheaters."""
    return marked(label, label in cheaters)


def listed(items: Iterable[object]) -> str:
    """One or more items as a sentence lists them: `a, b and c`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def some_of(items: Sequence[str], most: int = 3) -> str:
    """A list that is cut short after `most` items: `a, b, c and 4 others`. A single other is named instead."""
    if len(items) <= most + 1:
        return listed(items)
    return listed([*items[:most], f"{len(items) - most:,} others"])


def counted(count: int, noun: str) -> str:
    """A count with its noun, whose plural must be regular: `1 game`, `2,000 games`."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def allowing_for(comparisons: int) -> str:
    """An ending for the words of a test that allows for several comparisons, and so asks more than an interval."""
    return f", allowing for {comparisons:,} comparisons" if comparisons > 1 else ""


def company(labels: Sequence[str], cheaters: Collection[str]) -> str:
    """The strategies at a table, with copies counted: `counter and 2 random`."""
    groups = []
    for label, count in Counter(labels).items():
        name = named(label, cheaters)
        groups.append(name if count == 1 else f"{count} {name}")
    return listed(groups)


def written(value: object) -> str:
    """The value of a parameter or a rule, as it is typed on the command line."""
    if str(value) in ("True", "False"):  # NumPy's booleans too
        return str(value).lower()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def written_settings(settings: Iterable[tuple[str, object]]) -> str:
    """Names with their values, as they are typed: `rounds=2, rack_order=sorted`."""
    return ", ".join(f"{name}={written(value)}" for name, value in settings)
