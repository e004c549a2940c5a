"""The chart of `compare`."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, LogLocator

from impar_sim.reporting.drawing import LineEnd, as_percent, band, label_axes, label_ends, level_line
from impar_sim.reporting.lettering import shortened
from impar_sim.reporting.panels import room_for
from impar_sim.reporting.style import colours_for, faint_of
from impar_sim.stats.intervals import Estimate


def path(
    ax: Axes, games: pd.Series, leads: Sequence[Estimate], final: Estimate, margin: float, ahead: str, behind: str
) -> float:
    """The lead of the one that ends ahead, at each interim analysis, over a band for the margin."""
    (colour,) = colours_for(ax, [ahead])
    label_axes(ax, "games played", "lead, in wins in 100, with 95% interval")
    band(ax, games, leads, colour)
    level = level_line(ax, 0, "no difference")
    ax.axhspan(-margin, margin, color=faint_of(ax), alpha=0.3, linewidth=0, zorder=0)

    reach = min(1.05, 4 * max(abs(final.low), abs(final.high), margin))  # the first intervals would dwarf the last
    ax.set(xscale="log", ylim=(-reach, reach), xlim=(games.min() / 1.5, games.max() * 1.5))
    ax.xaxis.set_major_locator(LogLocator(numticks=room_for(ax, 6)))
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    ax.tick_params(axis="x", which="minor", labelbottom=False)
    as_percent(ax.yaxis, "")

    names = shortened([ahead, behind], 24)
    above = LineEnd(0.7 * reach, f"{names[ahead]} ahead", colour)
    below = LineEnd(-0.7 * reach, f"{names[behind]} ahead")
    return label_ends(ax, [level, above, below]) + 1.3
