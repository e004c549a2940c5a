"""The chart of `tune`."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from impar_sim.experiments.results.rate_charts import WIN_RATE
from impar_sim.reporting.drawing import LineEnd, as_percent, label_axes, label_ends, level_line
from impar_sim.reporting.panels import room_for
from impar_sim.reporting.style import faint_of, ink_of, next_colour
from impar_sim.stats.intervals import Estimate


def history(ax: Axes, candidates: pd.DataFrame, start_rate: float, gain: Estimate, fair_share: float) -> float:
    """Each candidate by its generation, with lines for the tuned and the starting values on fresh deals.

    The band is the gain's interval, so it clears the starting values' line just when the finding says so.
    """
    colour = next_colour(ax)
    tuned = gain.less(-start_rate)
    label_axes(ax, "generation", WIN_RATE, "dots: candidates, on the tuning deals; band: the gain's interval")
    ax.vlines(candidates.generation, candidates.win_rate_low, candidates.win_rate_high, color=faint_of(ax), alpha=0.35)
    ax.plot(candidates.generation, candidates.win_rate, ".", color=faint_of(ax))
    ax.axhspan(tuned.low, tuned.high, color=colour, alpha=0.25, linewidth=0)
    ax.axhline(tuned.value, color=colour, marker="")
    ax.axhline(start_rate, color=ink_of(ax), marker="")
    ends = [
        level_line(ax, fair_share, "fair share"),
        LineEnd(tuned.value, "tuned, fresh deals", colour),
        LineEnd(start_rate, "start, fresh deals", ax.title.get_color()),
    ]
    ax.xaxis.set_major_locator(MaxNLocator(room_for(ax, 8), integer=True, min_n_ticks=1))
    as_percent(ax.yaxis)
    return label_ends(ax, ends) + 1.3
