"""The charts of `compare`."""

from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, LogLocator

from impar_sim.experiments.compare.result import CompareResult
from impar_sim.experiments.compare.wording import order_of
from impar_sim.experiments.results.rate_charts import paired_rates
from impar_sim.reporting.drawing import End, as_percent, band, dress, label_ends, level_line
from impar_sim.reporting.fitting import room
from impar_sim.reporting.lettering import shortened
from impar_sim.reporting.style import colours_for, faint_of
from impar_sim.stats.comparisons import estimates


def path(result: CompareResult, ax: Axes) -> float:
    """Upward is in favour of the one that ends ahead."""
    row, (ahead, behind, sign) = result.table.iloc[0], order_of(result)
    (colour,), names = colours_for(ax, [ahead]), shortened([ahead, behind], 24)
    dress(ax, "games played", "lead, in wins in 100, with 95% interval")
    band(ax, result.path.games, [each.scaled(sign) for each in estimates(result.path, "difference")], colour)
    level = level_line(ax, 0, "no difference")
    ax.axhspan(-result.margin, result.margin, color=faint_of(ax), alpha=0.3, linewidth=0, zorder=0)
    reach = min(1.05, 4 * max(abs(row.difference_low), abs(row.difference_high), result.margin))
    ax.set(xscale="log", ylim=(-reach, reach), xlim=(result.path.games.min() / 1.5, result.path.games.max() * 1.5))
    ax.xaxis.set_major_locator(LogLocator(numticks=room(ax, 6)))
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    ax.tick_params(axis="x", which="minor", labelbottom=False)
    as_percent(ax.yaxis, "")
    sides = [End(0.7 * reach, f"{names[ahead]} ahead", colour), End(-0.7 * reach, f"{names[behind]} ahead")]
    return label_ends(ax, [level, *sides]) + 1.3


def win_rates(result: CompareResult, ax: Axes) -> float:
    return paired_rates(result, ax, order_of(result)[2])


CHARTS = {"path": path, "win_rates": win_rates}
