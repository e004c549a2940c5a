"""The charts of `train`."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator

from impar_sim.experiments.results.rate_charts import WIN_RATE
from impar_sim.reporting.drawing import End, as_percent, band, dress, label_ends, level_line
from impar_sim.reporting.fitting import room
from impar_sim.reporting.phrases import named
from impar_sim.reporting.style import colours_for
from impar_sim.stats.comparisons import estimates


def learning_curves(result: Any, ax: Axes, test: str = "the final test") -> float:
    """A line for each field, and after it the row of `table` on which the verdict rests."""
    fields, ends = list(result.curve.field.unique()), []
    beyond = 1.08 * result.curve.trained_games.max()
    dress(ax, f"games of training (diamond: {test})", WIN_RATE)
    for field, final, colour in zip(fields, estimates(result.table), colours_for(ax, fields), strict=True):
        rows = result.curve[result.curve.field == field]
        band(ax, rows.trained_games, estimates(rows), colour)
        ax.vlines(beyond, final.low, final.high, color=colour)
        ax.plot(beyond, final.value, "D", color=colour)
        ends.append(End(final.value, f"against {named(field, result.cheaters)}", colour))
    ends.append(level_line(ax, result.table.fair_share.iloc[0], "fair share"))
    ax.xaxis.set_major_locator(MaxNLocator(room(ax, 5), integer=True))
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    as_percent(ax.yaxis)
    return label_ends(ax, ends) + 1.3


CHARTS = {"curve": learning_curves}
