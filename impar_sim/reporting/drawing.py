"""The marks that charts are made of. They take their colours and sizes from the axes, so that a user's style wins."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from impar_sim.reporting.lettering import as_label, escaped, line_count, shortened
from impar_sim.reporting.panels import can_grow, is_cramped, lines_down, room_for
from impar_sim.reporting.style import faint_of, ground_of, in_house_style, text_size
from impar_sim.reporting.tables import RATE, Unit
from impar_sim.stats.intervals import Estimate

_LEAST_HEIGHT = 2.6  # inches, of the axes of a chart of lines
_FEW_POINTS = 12
_FEWEST_LETTERS = 12  # to which a name can be shortened and still be told from its like


class LineEnd(NamedTuple):
    """The name of a line, to stand at its right-hand end."""

    height: float
    text: str
    colour: Any = None  # by default, that of the axes' labels


def label_axes(ax: Axes, x: str = "", y: str = "", aside: str = "") -> None:
    """Label both axes. An `aside` explains some mark, and is left out of a small panel."""
    if is_cramped(ax):
        x = _abbreviated(x)
        y = _abbreviated(y)
    elif aside:
        x += f" ({aside})"
    letters_down = 40 if can_grow(ax) else max(16, round(2.2 * lines_down(ax)))
    ax.set_xlabel(escaped(x))
    ax.set_ylabel(as_label(y, letters_down))


def _abbreviated(label: str) -> str:
    return re.sub(r"with 95% (interval|band)", "95% CI", label)


def hollow_means(meaning: str, solid: Sequence[bool]) -> str:
    """An ending for an axis's label that explains hollow dots, if there are any."""
    return "" if all(solid) else f" (hollow: {meaning})"


def left_out(count: int, why: str) -> str:
    """An ending for an axis's label that says what is not drawn, if anything: `; not drawn: 3 more, too small`."""
    return f"; not drawn: {count:,} more, {why}" if count else ""


def stacked_labels(ax: Axes, labels: Sequence[str], width: int = 26, most_letters: int = 90) -> list[str]:
    """Labels to stand one above another, in lines of about `width` letters.

    Each is shortened to `most_letters`, and further if a user's axes are not high enough for them.
    """
    width = room_for(ax, width if can_grow(ax) else max(width, 32))
    lines_each = max(1, lines_down(ax) / max(1, len(labels)))
    if is_cramped(ax):
        lines_each = min(lines_each, 2)
    while True:
        short = shortened(labels, most_letters)
        texts = [as_label(short[label], width) for label in labels]
        tallest = max(map(line_count, texts), default=1)
        if can_grow(ax) or tallest <= lines_each or most_letters <= _FEWEST_LETTERS:
            return texts
        longest = min(most_letters, max(map(len, labels)))
        most_letters = max(_FEWEST_LETTERS, longest - 2)


def annotate(ax: Axes, text: str, at: tuple[float, float], coordinates: Any, **options: Any) -> None:
    """Add text that is set like the axes' own, a little to the right of a point unless `xytext` says otherwise."""
    usual: dict[str, Any] = {"xytext": (4, 0), "va": "center", "fontsize": text_size(ax), "color": ax.title.get_color()}
    ax.annotate(text, at, xycoords=coordinates, textcoords="offset points", annotation_clip=False, **(usual | options))


def as_percent(axis: Axis, symbol: str = "%") -> None:
    """Mark an axis of fractions in hundredths."""
    most_ticks = room_for(axis.axes, 5) if isinstance(axis, XAxis) else 6
    axis.set_major_locator(MaxNLocator(most_ticks, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(lambda value, _: f"{round(100 * value, 6):zg}{symbol}")
    if in_house_style():
        axis.grid(True)


def guide_style(ax: Axes) -> dict[str, Any]:
    """The look of a line to read others against."""
    return {"color": faint_of(ax), "linestyle": "--", "linewidth": 2 / 3 * rcParams["lines.linewidth"], "marker": ""}


def dots(
    ax: Axes,
    labels: Sequence[str],
    estimates: Sequence[Estimate],
    colours: Sequence[Any],
    fair_share: float | None,
    *,
    solid: Sequence[bool] | None = None,
    unit: Unit = RATE,
    column: Sequence[Estimate] = (),
    most_letters: int = 90,
) -> float:
    """Draw a row for each estimate: a dot, its interval and its figure. Returns the chart's height, in inches.

    If `solid` is given, a dot is hollow where that is false. If the estimates are only a part of a table's `column`,
    give it whole, so that both have the same decimal places.
    """
    texts = stacked_labels(ax, labels, most_letters=most_letters)
    heights = np.array([0.15 + 0.17 * line_count(text) for text in texts])  # in inches, as the upright axis is
    middles = np.cumsum(heights) - heights / 2
    decimals = unit.places_for(column or estimates)
    symbol = unit.symbol if unit == RATE else ""
    for row, (middle, estimate, colour) in enumerate(zip(middles, estimates, colours, strict=True)):
        _dot(ax, middle, estimate, colour, is_solid=solid is None or solid[row])
        annotate(ax, unit.number(estimate.value, decimals) + symbol, (1, middle), ax.get_yaxis_transform())
    ax.set_yticks(middles, texts)
    headroom = 0.25 if can_grow(ax) else max(0.25, 1.5 * heights.sum() / lines_down(ax))  # for the fair share's name
    ax.set_ylim(max(0.1, heights.sum()), -headroom)
    if in_house_style():
        ax.tick_params(axis="y", length=0)
    if unit.scale == RATE.scale:
        as_percent(ax.xaxis, symbol)
    else:
        ax.xaxis.set_major_locator(MaxNLocator(room_for(ax, 4)))
    if fair_share is not None:
        _mark_fair_share(ax, fair_share)
    return float(heights.sum()) + 1.3


def _dot(ax: Axes, y: float, estimate: Estimate, colour: Any, is_solid: bool) -> None:
    look = {"color": colour, "markeredgecolor": colour}
    cap_size = 1.5 * rcParams["lines.markersize"]  # so that the caps show even where the dot hides the interval
    ax.plot([estimate.low, estimate.high], [y, y], "|-", markersize=cap_size, markeredgewidth=1, **look)
    dot_at(ax, estimate.value, y, colour, is_solid)


def dot_at(ax: Axes, x: float, y: float, colour: Any, is_solid: bool) -> None:
    fill = colour if is_solid else ground_of(ax)
    ax.plot(x, y, "o", color=colour, markeredgecolor=colour, markerfacecolor=fill, markeredgewidth=1.2)


def _mark_fair_share(ax: Axes, share: float) -> None:
    """Draw an upright line, and name it on the side that has more room."""
    ax.axvline(share, **guide_style(ax))
    ax.update_datalim([(share, 0)])
    ax.autoscale_view(scaley=False)
    look: dict[str, Any] = {"va": "top", "color": faint_of(ax), "in_layout": False}
    if share < np.mean(ax.get_xlim()):
        look |= {"xytext": (4, -2), "ha": "left"}
    else:
        look |= {"xytext": (-4, -2), "ha": "right"}
    annotate(ax, "fair share", (share, 1), ax.get_xaxis_transform(), **look)


def band(ax: Axes, x: Sequence[float], estimates: Sequence[Estimate], colour: Any, dashes: Any = "-") -> None:
    """Draw a line with its intervals: as bars where the points are few, and otherwise as a band."""
    values, lows, highs = np.array(estimates).T
    if len(x) <= _FEW_POINTS:
        ax.vlines(x, lows, highs, color=colour)
        marker = "o"
    else:
        ax.fill_between(x, lows, highs, color=colour, alpha=0.25, linewidth=0)
        marker = ""
    ax.plot(x, values, color=colour, linestyle=dashes, marker=marker, markersize=2 / 3 * rcParams["lines.markersize"])


def heat_map(ax: Axes, grid: np.ndarray, **options: Any) -> AxesImage:
    """Draw a grid of coloured cells that fills the axes, with its first row at the top."""
    return ax.imshow(grid, aspect="auto", origin="upper", interpolation="none", **options)


def write_in_cell(ax: Axes, row: int, column: int, text: str, colour: Any) -> None:
    ax.text(column, row, text, ha="center", va="center", color=colour, fontsize=text_size(ax), in_layout=False)


def colour_bar(ax: Axes, image: AxesImage, in_percent: bool) -> None:
    """Add the key to a heat map's colours, at the right of the axes."""
    bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.04, 0, 0.04, 1)))
    if in_percent:
        as_percent(bar.ax.yaxis)
    bar.ax.grid(False)
    bar.ax.tick_params(labelsize=text_size(ax), colors=ax.title.get_color())


def level_line(ax: Axes, height: float, name: str) -> LineEnd:
    """Draw a level line to read others against. Returns its name, for `label_ends`."""
    ax.axhline(height, **guide_style(ax))
    return LineEnd(height, name)


def label_ends(ax: Axes, ends: Sequence[LineEnd]) -> float:
    """Name each line at its right-hand end, moving names apart where they meet. Returns the axes' least height."""
    ends = sorted(ends, key=lambda end: (end.height, end.text))
    texts = stacked_labels(ax, [end.text for end in ends], width=22, most_letters=60)
    lines = np.array([line_count(text) + 0.2 for text in texts])
    inches = max(_LEAST_HEIGHT, 0.165 * lines.sum())
    # Sizes and places are fractions of the axes' height.
    sizes = 0.15 * lines / inches if can_grow(ax) else lines / max(lines_down(ax), lines.sum())
    bottom, top = ax.get_ylim()
    wanted = [(end.height - bottom) / (top - bottom) for end in ends]
    for end, text, start, place in zip(ends, texts, wanted, _spread_out(wanted, sizes), strict=True):
        colour = ax.xaxis.label.get_color() if end.colour is None else end.colour
        ax.plot([0.97, 1.02], [start, place], "-", color=colour, linewidth=0.6, transform=ax.transAxes, clip_on=False)
        annotate(ax, text, (1.02, place), ax.transAxes, xytext=(2, 0), color=colour)
    return inches


def _spread_out(wanted: Sequence[float], sizes: np.ndarray) -> list[float]:
    """Places from 0 to 1, near the wanted ones and in their order, at which things of these sizes do not overlap."""
    places = []
    floor = 0.0
    for place, size in zip(wanted, sizes, strict=True):
        places.append(max(place, floor + size / 2))
        floor = places[-1] + size / 2
    ceiling = 1.0
    for index in reversed(range(len(places))):
        places[index] = min(places[index], ceiling - sizes[index] / 2)
        ceiling = places[index] - sizes[index] / 2
    return places
