"""The charts of `sweep`."""

from collections import defaultdict

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from impar_sim.experiments.results.rate_charts import WIN_RATE
from impar_sim.experiments.sweep.result import SweepResult
from impar_sim.experiments.sweep.wording import contenders, measured, points_of, sizes_differ
from impar_sim.reporting.drawing import End, as_percent, band, dots, dress, hollow_means, label_ends, level_line
from impar_sim.reporting.fitting import is_cramped, room
from impar_sim.reporting.phrases import written
from impar_sim.reporting.style import DASHES, colours_for, ink_of, next_colour
from impar_sim.reporting.tables import DIFFERENCE, RATE

MOST_LINES, MOST_ROWS = 8, 30


def curves(result: SweepResult, ax: Axes) -> float:
    """Lines along the numeric axis with the most values, or rows if there is none or too many lines."""
    table = result.table
    numeric = [axis for axis in result.axes if table[axis].dtype.kind in "if" and table[axis].nunique() > 1]
    along = max(numeric, key=lambda axis: table[axis].nunique(), default=None)
    if along is None or len(table) > MOST_LINES * table[along].nunique():
        return _rows(result, ax)
    return _lines(result, ax, along)


def _scale_of(result: SweepResult) -> tuple[str, float]:
    """Its name, and where the fair share lies on it."""
    if sizes_differ(result):
        return "wins in 100 over the fair share, with 95% interval", 0.0
    return WIN_RATE, result.table.fair_share.iloc[0]


def _rows(result: SweepResult, ax: Axes) -> float:
    values, names, (scale, fair) = measured(result), points_of(result), _scale_of(result)
    shown, close = list(range(len(values))), contenders(values)
    if len(values) > MOST_ROWS:
        shown = sorted(shown, key=values.__getitem__, reverse=True)[:MOST_ROWS]
        scale += f", for the best {MOST_ROWS} of {len(values):,} points"
    solid = [close[row] for row in shown]
    scale += hollow_means("clearly not the best", solid)
    dress(ax, scale)
    if is_cramped(ax):  # the settings' names are given once, beside their values
        names = [", ".join(map(written, row.values())) for row in result.table[result.axes].to_dict("records")]
        dress(ax, scale, ", ".join(result.axes))
    labels, colours = [names[row] for row in shown], colours_for(ax, [result.strategy] * len(shown))
    unit = DIFFERENCE if sizes_differ(result) else RATE
    return dots(ax, labels, [values[row] for row in shown], colours, fair, solid=solid, unit=unit) + 0.3


def _lines(result: SweepResult, ax: Axes, along: str) -> float:
    values, x, (scale, fair) = measured(result), result.table[along].tolist(), _scale_of(result)
    others, lines, ends = [axis for axis in result.axes if axis != along], defaultdict(list), []
    for row, point in enumerate(result.table[result.axes].to_dict("records")):
        lines[", ".join(f"{axis}={written(point[axis])}" for axis in others)].append(row)
    colours = [next_colour(ax) for _ in lines] if others else colours_for(ax, [result.strategy])
    for number, (label, rows) in enumerate(lines.items()):
        rows.sort(key=x.__getitem__)
        dashes = DASHES[colours[:number].count(colours[number]) % len(DASHES)]  # a user's style may have few colours
        band(ax, [x[row] for row in rows], [values[row] for row in rows], colours[number], dashes)
        if others:
            ends.append(End(values[rows[-1]].value, label, colours[number]))
    ringed, key = [row for row, close in enumerate(contenders(values)) if close], ""
    if len(ringed) < len(values):
        ring = {"markersize": 2 * rcParams["lines.markersize"], "markeredgecolor": ink_of(ax), "markeredgewidth": 0.8}
        heights = [values[row].value for row in ringed]
        ax.plot([x[row] for row in ringed], heights, "o", color=ink_of(ax), fillstyle="none", **ring)
        key = " (ringed: the best)" if len(ringed) == 1 else " (ringed: may be the best)"
    ends.append(level_line(ax, fair, "fair share"))
    ax.xaxis.set_major_locator(MaxNLocator(room(ax, 6), integer=result.table[along].dtype.kind == "i"))
    dress(ax, along + key, scale)
    as_percent(ax.yaxis, "" if sizes_differ(result) else "%")
    return label_ends(ax, ends) + 1.6


CHARTS = {"curves": curves}
