"""The chart of `sweep`."""

from collections import defaultdict

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from impar_sim.experiments.results.rate_charts import WIN_RATE
from impar_sim.experiments.sweep.points import Points
from impar_sim.reporting.drawing import (
    LineEnd,
    as_percent,
    band,
    dots,
    hollow_means,
    label_axes,
    label_ends,
    level_line,
)
from impar_sim.reporting.panels import is_cramped, room_for
from impar_sim.reporting.phrases import written, written_settings
from impar_sim.reporting.style import DASHES, colours_for, ink_of, next_colour
from impar_sim.reporting.tables import DIFFERENCE, RATE

_MOST_LINES = 8
_MOST_ROWS = 30


def curves(ax: Axes, points: Points, strategy: str) -> float:
    """Lines along the numeric axis with the most values, or rows if there is none or it would take too many lines."""
    table = points.table
    numeric = [axis for axis in points.axes if table[axis].dtype.kind in "if" and table[axis].nunique() > 1]
    along = max(numeric, key=lambda axis: table[axis].nunique(), default=None)
    if along is None or len(table) > _MOST_LINES * table[along].nunique():
        return _rows(ax, points, strategy)
    return _lines(ax, points, strategy, along)


def _scale_of(points: Points) -> tuple[str, float]:
    """The name of the scale on which the points are compared, and where the fair share lies on it."""
    if points.sizes_differ:
        return "wins in 100 over the fair share, with 95% interval", 0.0
    return WIN_RATE, points.table.fair_share.iloc[0]


def _rows(ax: Axes, points: Points, strategy: str) -> float:
    scale, fair_share = _scale_of(points)
    count = len(points.table)
    shown = list(range(count))
    if count > _MOST_ROWS:
        shown = points.best_first[:_MOST_ROWS]
        scale += f", for the best {_MOST_ROWS} of {count:,} points"
    solid = [points.contenders[row] for row in shown]
    scale += hollow_means("clearly not the best", solid)
    if is_cramped(ax):  # the axes' names are given once, beside their values
        labels = [", ".join(map(written, points.settings[row].values())) for row in shown]
        label_axes(ax, scale, ", ".join(points.axes))
    else:
        labels = [points.names[row] for row in shown]
        label_axes(ax, scale)
    values = [points.values[row] for row in shown]
    colours = colours_for(ax, [strategy] * len(shown))
    unit = DIFFERENCE if points.sizes_differ else RATE
    return dots(ax, labels, values, colours, fair_share, solid=solid, unit=unit, column=points.values) + 0.3


def _lines(ax: Axes, points: Points, strategy: str, along: str) -> float:
    """A line for each setting of the other axes."""
    x = points.table[along].tolist()
    other_axes = [axis for axis in points.axes if axis != along]
    rows_by_line = defaultdict(list)
    for row, point in enumerate(points.settings):
        rows_by_line[written_settings((axis, point[axis]) for axis in other_axes)].append(row)

    colours = [next_colour(ax) for _ in rows_by_line] if other_axes else colours_for(ax, [strategy])
    ends = []
    for number, (label, rows) in enumerate(rows_by_line.items()):
        rows.sort(key=lambda row: x[row])
        colour = colours[number]
        earlier_uses = colours[:number].count(colour)  # a user's style may have few colours
        values = [points.values[row] for row in rows]
        band(ax, [x[row] for row in rows], values, colour, DASHES[earlier_uses % len(DASHES)])
        if other_axes:
            ends.append(LineEnd(values[-1].value, label, colour))
    key = _ring_contenders(ax, points, x)

    scale, fair_share = _scale_of(points)
    ends.append(level_line(ax, fair_share, "fair share"))
    ax.xaxis.set_major_locator(MaxNLocator(room_for(ax, 6), integer=points.table[along].dtype.kind == "i"))
    label_axes(ax, along + key, scale)
    as_percent(ax.yaxis, "" if points.sizes_differ else "%")
    return label_ends(ax, ends) + 1.6


def _ring_contenders(ax: Axes, points: Points, x: list[float]) -> str:
    """Ring the points that may be the best, unless all may. Returns an ending for the axis's label that says so."""
    if all(points.contenders):
        return ""
    rows = [row for row, is_contender in enumerate(points.contenders) if is_contender]
    ax.plot(
        [x[row] for row in rows],
        [points.values[row].value for row in rows],
        "o",
        color=ink_of(ax),
        fillstyle="none",
        markersize=2 * rcParams["lines.markersize"],
        markeredgecolor=ink_of(ax),
        markeredgewidth=0.8,
    )
    return " (ringed: the best)" if len(rows) == 1 else " (ringed: may be the best)"
