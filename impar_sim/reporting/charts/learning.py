"""The learning curve of train and exploit."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from impar_sim.reporting.charts.win_rates import RATE
from impar_sim.reporting.drawing import INK, as_percent, band, colour_of, dress, label_ends, level_line, room
from impar_sim.reporting.phrases import estimate_in, estimates
from impar_sim.results.kinds import ExploitResult, TrainResult


def curve(result: TrainResult | ExploitResult, ax: Axes) -> float:
    row = result.table.iloc[result.table.win_rate.argmin()]
    dress(ax, "games of training", RATE)
    ends = [level_line(ax, row.fair_share, "fair share")]
    for field, rows in result.curve.groupby("field", sort=False):
        band(ax, rows.trained_games, estimates(rows), colour_of(field))
        ends.append((rows.win_rate.iloc[-1], f"against {field}", colour_of(field)))
    if isinstance(result, ExploitResult):
        band(ax, [result.arguments["games"]], [estimate_in(row)], INK)
        ends.append((row.win_rate, f"with {row.method}", INK))
    ax.xaxis.set_major_locator(MaxNLocator(room(ax, 4), integer=True))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    as_percent(ax.yaxis)
    return label_ends(ax, ends) + 1.3
