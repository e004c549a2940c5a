"""The charts of `tune`."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from impar_sim.experiments.results.rate_charts import WIN_RATE, paired_rates
from impar_sim.experiments.tune.result import TuneResult
from impar_sim.reporting.drawing import End, as_percent, dress, label_ends, level_line
from impar_sim.reporting.fitting import room
from impar_sim.reporting.style import faint_of, ink_of, next_colour
from impar_sim.stats.comparisons import estimate_in


def history(result: TuneResult, ax: Axes) -> float:
    """The band is the gain's interval, so it clears the starting values' line just when the verdict says so."""
    table, start, colour = result.history, result.rates.win_rate.iloc[1], next_colour(ax)
    tuned = estimate_in(result.table.iloc[0], "gain").less(-start)
    dress(ax, "generation", WIN_RATE, "dots: candidates, on the tuning deals; band: the gain's interval")
    ax.vlines(table.generation, table.win_rate_low, table.win_rate_high, color=faint_of(ax), alpha=0.35)
    ax.plot(table.generation, table.win_rate, ".", color=faint_of(ax))
    ax.axhspan(tuned.low, tuned.high, color=colour, alpha=0.25, linewidth=0)
    ax.axhline(tuned.value, color=colour, marker="")
    ax.axhline(start, color=ink_of(ax), marker="")
    ends = [
        level_line(ax, 1 / (len(result.field) + 1), "fair share"),
        End(tuned.value, "tuned, fresh deals", colour),
        End(start, "start, fresh deals", ax.title.get_color()),
    ]
    ax.xaxis.set_major_locator(MaxNLocator(room(ax, 8), integer=True, min_n_ticks=1))
    as_percent(ax.yaxis)
    return label_ends(ax, ends) + 1.3


CHARTS = {"history": history, "win_rates": paired_rates}
