"""The marks with which several kinds of result draw win rates. Each function returns the chart's height, in inches."""

from collections.abc import Collection, Sequence

import pandas as pd
from matplotlib.axes import Axes

from impar_sim.reporting.drawing import dots, label_axes
from impar_sim.reporting.phrases import named
from impar_sim.reporting.style import colours_for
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
    return dots(ax, labels, estimates(table, column), colours_for(ax, labels), fair_share, solid=solid)


def paired_rates(ax: Axes, rates: pd.DataFrame, cheaters: Collection[str], fair_share: float) -> float:
    """The win rates of two strategies that met the same field on the same deals."""
    label_axes(ax, WIN_RATE, aside="the verdict rests on the difference, deal by deal")
    return strategy_dots(ax, rates, cheaters, fair_share) + 0.3
