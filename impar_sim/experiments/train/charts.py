"""The chart of `train`, which is also that of `exploit`."""

from collections.abc import Collection

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator

from impar_sim.experiments.results.rate_charts import WIN_RATE
from impar_sim.reporting.drawing import LineEnd, as_percent, band, label_axes, label_ends, level_line
from impar_sim.reporting.panels import room_for
from impar_sim.reporting.phrases import named
from impar_sim.reporting.style import colours_for
from impar_sim.stats.comparisons import estimates


def learning_curves(
    ax: Axes, curve: pd.DataFrame, final_tests: pd.DataFrame, cheaters: Collection[str], test_name: str
) -> float:
    """A line for each field, and beyond its end a diamond for the final test, on which the finding rests."""
    fields = list(curve.field.unique())
    beyond = 1.08 * curve.trained_games.max()
    label_axes(ax, f"games of training (diamond: {test_name})", WIN_RATE)
    ends = []
    for field, final, colour in zip(fields, estimates(final_tests), colours_for(ax, fields), strict=True):
        rows = curve[curve.field == field]
        band(ax, rows.trained_games, estimates(rows), colour)
        ax.vlines(beyond, final.low, final.high, color=colour)
        ax.plot(beyond, final.value, "D", color=colour)
        ends.append(LineEnd(final.value, f"against {named(field, cheaters)}", colour))
    ends.append(level_line(ax, final_tests.fair_share.iloc[0], "fair share"))
    ax.xaxis.set_major_locator(MaxNLocator(room_for(ax, 5), integer=True))
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    as_percent(ax.yaxis)
    return label_ends(ax, ends) + 1.3
