"""The marks that every chart is made of. Each chart function returns the height it needs, in inches."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from impar_sim.reporting.fitting import can_grow, is_cramped, lines_down, room
from impar_sim.reporting.lettering import escaped, literal, shortened
from impar_sim.reporting.phrases import decimals_for
from impar_sim.reporting.style import faint_of, ground_of, in_house_style, text_size
from impar_sim.reporting.tables import RATE, Unit
from impar_sim.stats.intervals import Estimate

LEAST_HEIGHT = 2.6  # inches, of the axes of a chart of lines
_FEW_POINTS = 12
_FEWEST_LETTERS = 12  # to which a name can be shortened and still be told from its like


class End(NamedTuple):
    """The name of a line, to stand at its right-hand end."""

    height: float
    text: str
    colour: Any = None  # by default, that of the axes' labels


def dress(ax: Axes, x: str = "", y: str = "", aside: str = "") -> None:
    """Label the axes. An `aside` explains some mark, and is left out of a small panel."""
    if is_cramped(ax):
        x, y = (re.sub(r"with 95% (interval|band)", "95% CI", each) for each in (x, y))
    elif aside:
        x += f" ({aside})"
    ax.set_xlabel(escaped(x))
    ax.set_ylabel(literal(y, 40 if can_grow(ax) else max(16, round(2.2 * lines_down(ax)))))


def fitted(ax: Axes, labels: Sequence[str], letters: int, most: int) -> list[str]:
    """Labels of at `most` so many letters, to stand one above another. They are cut further if they must be."""
    width = room(ax, letters if can_grow(ax) else max(letters, 32))
    lines = max(1, lines_down(ax) / max(1, len(labels)))
    if is_cramped(ax):
        lines = min(lines, 2)
    while True:
        brief = shortened(labels, most)
        texts = [literal(brief[label], width) for label in labels]
        tallest = max((text.count("\n") + 1 for text in texts), default=1)
        if can_grow(ax) or tallest <= lines or most <= _FEWEST_LETTERS:
            return texts
        most = max(_FEWEST_LETTERS, min(most, max(map(len, labels))) - 2)


def note(ax: Axes, text: str, at: tuple[float, float], coordinates: Any, **options: Any) -> None:
    """Text that is set like the axes' own, a little to the right of a point unless `xytext` says otherwise."""
    usual: dict[str, Any] = {"xytext": (4, 0), "va": "center", "fontsize": text_size(ax), "color": ax.title.get_color()}
    ax.annotate(text, at, xycoords=coordinates, textcoords="offset points", annotation_clip=False, **usual | options)


def as_percent(axis: Any, symbol: str = "%") -> None:
    axis.set_major_locator(MaxNLocator(room(axis.axes, 4) if axis.axis_name == "x" else 6, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(lambda value, _: f"{round(100 * value, 6):zg}{symbol}")
    if in_house_style():
        axis.grid(True)


def guide(ax: Axes) -> dict[str, Any]:
    """The look of a line to read others against."""
    return {"color": faint_of(ax), "linestyle": "--", "linewidth": 2 / 3 * rcParams["lines.linewidth"], "marker": ""}


def dots(
    ax: Axes,
    labels: Sequence[str],
    estimates: Sequence[Estimate],
    colours: Sequence[Any],
    reference: float | None,
    *,
    solid: Sequence[bool] | None = None,
    unit: Unit = RATE,
    most_letters: int = 90,
) -> float:
    """A row for each estimate, with its interval, and a line at the fair share. A dot is hollow unless `solid`."""
    texts = fitted(ax, labels, 26, most_letters)
    heights = np.array([0.15 + 0.17 * (text.count("\n") + 1) for text in texts])
    places = np.cumsum(heights) - heights / 2
    decimals = decimals_for(unit.scale * max((each.high - each.low for each in estimates), default=0))
    symbol = unit.symbol if unit == RATE else ""
    caps = 1.5 * rcParams["lines.markersize"]  # so that they show even where the dot hides the interval
    for row, (place, (value, low, high), colour) in enumerate(zip(places, estimates, colours, strict=True)):
        fill = colour if solid is None or solid[row] else ground_of(ax)
        ax.plot(
            [low, high], [place] * 2, "|-", color=colour, markersize=caps, markeredgewidth=1, markeredgecolor=colour
        )
        ax.plot(value, place, "o", color=colour, markerfacecolor=fill, markeredgewidth=1.2, markeredgecolor=colour)
        note(ax, unit.number(value, decimals) + symbol, (1, place), ax.get_yaxis_transform())
    ax.set_yticks(places, texts)
    ax.set_ylim(max(0.1, heights.sum()), -0.25 if can_grow(ax) else -max(0.25, 1.5 * heights.sum() / lines_down(ax)))
    if in_house_style():
        ax.tick_params(axis="y", length=0)
    as_percent(ax.xaxis, symbol)
    if reference is not None:
        _mark_fair_share(ax, reference)
    return float(heights.sum()) + 1.3


def _mark_fair_share(ax: Axes, share: float) -> None:
    ax.axvline(share, **guide(ax))
    ax.update_datalim([(share, 0)])
    ax.autoscale_view(scaley=False)
    side, align = (1, "left") if share < np.mean(ax.get_xlim()) else (-1, "right")
    look = {"xytext": (4 * side, -2), "ha": align, "va": "top", "color": faint_of(ax), "in_layout": False}
    note(ax, "fair share", (share, 1), ax.get_xaxis_transform(), **look)


def hollow_means(meaning: str, solid: Sequence[bool]) -> str:
    """The end of an axis's label, where any dot is hollow."""
    return "" if all(solid) else f" (hollow: {meaning})"


def band(ax: Axes, x: Sequence[float], estimates: Sequence[Estimate], colour: Any, dashes: Any = "-") -> None:
    """A line with its intervals: as bars where the points are few, else as a band."""
    values, lows, highs = np.array(estimates).T
    if len(x) <= _FEW_POINTS:
        ax.vlines(x, lows, highs, color=colour)
    else:
        ax.fill_between(x, lows, highs, color=colour, alpha=0.25, linewidth=0)
    marker = "o" if len(x) <= _FEW_POINTS else ""
    ax.plot(x, values, color=colour, linestyle=dashes, marker=marker, markersize=2 / 3 * rcParams["lines.markersize"])


def level_line(ax: Axes, height: float, word: str) -> End:
    ax.axhline(height, **guide(ax))
    return End(height, word)


def label_ends(ax: Axes, ends: Sequence[End]) -> float:
    """Name each line at its right-hand end, moving names apart where they meet. Returns the axes' least height."""
    low, high = ax.get_ylim()
    ordered = sorted(ends, key=lambda end: end[:2])
    texts = fitted(ax, [text for _, text, _ in ordered], 22, 60)
    lines = np.array([text.count("\n") + 1.2 for text in texts])
    inches = max(LEAST_HEIGHT, 0.165 * lines.sum())
    sizes = 0.15 * lines / inches if can_grow(ax) else lines / max(lines_down(ax), lines.sum())
    wanted = [(height - low) / (high - low) for height, _, _ in ordered]
    for (_, _, colour), text, start, place in zip(ordered, texts, wanted, _apart(wanted, sizes), strict=True):
        look: dict[str, Any] = {"color": ax.xaxis.label.get_color() if colour is None else colour}
        ax.plot([0.97, 1.02], [start, place], "-", linewidth=0.6, transform=ax.transAxes, clip_on=False, **look)
        note(ax, text, (1.02, place), ax.transAxes, xytext=(2, 0), **look)
    return inches


def _apart(wanted: Sequence[float], sizes: np.ndarray) -> list[float]:
    """Places from 0 to 1, near the wanted ones and in their order, for things of these sizes."""
    places, floor, ceiling = [], 0.0, 1.0
    for place, size in zip(wanted, sizes, strict=True):
        places.append(max(place, floor + size / 2))
        floor = places[-1] + size / 2
    for index in reversed(range(len(places))):
        places[index] = min(places[index], ceiling - sizes[index] / 2)
        ceiling = places[index] - sizes[index] / 2
    return places
