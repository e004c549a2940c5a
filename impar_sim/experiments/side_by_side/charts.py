"""The chart of several results' figures. It returns the height that it needs, in inches."""

from collections import defaultdict

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from impar_sim.experiments.side_by_side.comparison import Comparison
from impar_sim.experiments.side_by_side.figures import Figure
from impar_sim.reporting.drawing import LineEnd, as_percent, band, dots, label_axes, label_ends, left_out, level_line
from impar_sim.reporting.panels import room_for
from impar_sim.reporting.style import DASHES, colours_for, next_colour
from impar_sim.reporting.tables import AMOUNT, DIFFERENCE

_MOST_LINES = 8
_MOST_ROWS = 36


def draw_figures(ax: Axes, comparison: Comparison) -> float:
    """Curves if the figures lie along a column of numbers and make only a few, and otherwise a row for each."""
    sure = [figure for figure in comparison.figures if figure.is_sure]
    lines = defaultdict(list)
    for figure in sorted(sure, key=lambda figure: figure.x):
        lines[figure.source, figure.line].append(figure)
    if comparison.measure.along and len(lines) <= _MOST_LINES:
        return _curves(ax, comparison, lines)
    return _rows(ax, comparison, sure)


def _scale_of(comparison: Comparison) -> str:
    measure = comparison.measure
    return f"{measure.name}{', in 100' if measure.unit == DIFFERENCE else ''}, with 95% interval"


def _curves(ax: Axes, comparison: Comparison, lines: dict[tuple[int, str], list[Figure]]) -> float:
    """A colour for each result, and a kind of dashes for each setting of the other columns."""
    measure = comparison.measure
    colours = [next_colour(ax) for _ in comparison.results]
    settings = list(dict.fromkeys(line for _, line in lines))
    ends = []
    for (source, line), figures in lines.items():
        dashes = DASHES[settings.index(line) % len(DASHES)]
        band(ax, [each.x for each in figures], [each.value for each in figures], colours[source], dashes)
        label = comparison.labels[source]
        ends.append(LineEnd(figures[-1].value.value, f"{line}: {label}" if line else label, colours[source]))
    if measure.fair_share is not None:
        ends.append(level_line(ax, measure.fair_share, "fair share"))
    is_whole = all(float(figure.x).is_integer() for figure in comparison.figures)
    ax.xaxis.set_major_locator(MaxNLocator(room_for(ax, 6), integer=is_whole))
    if measure.unit != AMOUNT:
        as_percent(ax.yaxis, "" if measure.unit == DIFFERENCE else "%")
    unsure = sum(not figure.is_sure for figure in comparison.figures)
    label_axes(ax, f"{measure.along}{left_out(unsure, 'too uncertain')}", _scale_of(comparison))
    return label_ends(ax, ends) + 1.6


def _rows(ax: Axes, comparison: Comparison, sure: list[Figure]) -> float:
    measure = comparison.measure
    shown = sure
    if len(sure) > _MOST_ROWS:  # those with the surest differences stay
        differences = [comparison.differences[place] for place in comparison.gaps.surest_first]
        wanted = dict.fromkeys([*(each for pair in differences for each in (pair.figure, pair.partner)), *sure])
        kept = [figure for figure in wanted if figure.is_sure][:_MOST_ROWS]
        shown = [figure for figure in sure if figure in kept]
    why = "which the table has" if len(sure) > _MOST_ROWS else "too uncertain"
    label_axes(ax, _scale_of(comparison) + left_out(len(comparison.figures) - len(shown), why))
    if all(figure.strategy for figure in shown):
        colours = colours_for(ax, [figure.strategy for figure in shown])
    else:
        by_result = [next_colour(ax) for _ in comparison.results]
        colours = [by_result[figure.source] for figure in shown]
    labels = [comparison.row_label(figure) for figure in shown]
    values = [figure.value for figure in shown]
    column = [figure.value for figure in comparison.figures]
    return dots(ax, labels, values, colours, measure.fair_share, unit=measure.unit, column=column) + 0.3
