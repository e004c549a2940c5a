"""The marks with which several kinds of result draw win rates. Each function returns the chart's height, in inches."""

from collections.abc import Collection, Sequence

import pandas as pd
from matplotlib.axes import Axes

from impar_sim.experiments.results.gaps import Gaps
from impar_sim.reporting.drawing import dots, guide_style, hollow_means, label_axes, left_out
from impar_sim.reporting.phrases import named
from impar_sim.reporting.style import colours_for, main_colour
from impar_sim.stats.comparisons import estimates

WIN_RATE = "win rate, with 95% interval"


def strategy_dots(
    ax: Axes,
    table: pd.DataFrame,
    cheaters: Collection[str],
    fair_share: float | None,
    column: str = "win_rate",
    solid: Sequence[bool] | None = None,
) -> float:
    """A dot for each row of a table of strategies, in the strategy's colour."""
    labels = [named(label, cheaters) for label in table.strategy]
    return dots(ax, labels, estimates(table, column), colours_for(ax, table.strategy), fair_share, solid=solid)


def paired_rates(ax: Axes, rates: pd.DataFrame, cheaters: Collection[str], fair_share: float) -> float:
    """The win rates of two strategies that met the same field on the same deals."""
    label_axes(ax, WIN_RATE, aside="the verdict rests on the difference, deal by deal")
    return strategy_dots(ax, rates, cheaters, fair_share) + 0.3


def scale_of_gaps(gaps: Gaps, scale: str) -> str:
    """The label of an axis of differences. `scale` says what they are of."""
    return f"{scale}{',' if gaps.unit.symbol else ''}{gaps.unit.symbol}, with 95% interval"


def key_to_gaps(gaps: Gaps) -> str:
    """An ending for a label, which explains any hollow dots and says what is not drawn."""
    solid = [gaps.signs[place] != 0 for place in gaps.drawn]
    reasons = sorted({gaps.why_not_drawn(place) for place in range(len(gaps.values))} - {""})
    missing = left_out(len(gaps.values) - len(gaps.drawn), " or ".join(reasons))
    return hollow_means(f"may be chance{gaps.correction}", solid) + missing


def gap_dots(ax: Axes, gaps: Gaps, scale: str) -> float:
    """A dot for each difference, beside a line at 0."""
    shown = gaps.drawn
    solid = [gaps.signs[place] != 0 for place in shown]
    label_axes(ax, scale_of_gaps(gaps, scale) + key_to_gaps(gaps))
    labels = [gaps.labels[place] for place in shown]
    values = [gaps.values[place] for place in shown]
    height = dots(
        ax, labels, values, [main_colour(ax)] * len(shown), None, solid=solid, unit=gaps.unit, column=gaps.values
    )
    ax.axvline(0, **guide_style(ax))
    return height + 0.3
