"""The marks that every chart is made of. Each chart function returns the height it needs, in inches."""

import io
import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from impar_sim.analysis.intervals import Estimate
from impar_sim.reporting.lettering import fonts_for, literal, shortened
from impar_sim.reporting.pages import Picture
from impar_sim.results.folders import MARK

WIDTH, NARROW = 6.6, 3.9  # inches; at the second, a phone shows 9-point text 11 pixels high
INK, FAINT = "#222222", "#666666"
# From Okabe and Ito's palette and Paul Tol's, both made for colour-blind readers.
_COLOURS = {
    "random": "#777777",
    "longest": "#999933",
    "simple": "#009E73",
    "sheet": "#117733",
    "counter": "#E69F00",
    "tips": "#CC79A7",
    "expert": "#0072B2",
    "search": "#D55E00",
    "master": "#332288",
    "cheater": "#000000",
}
PALETTE = ("#332288", "#56B4E9", "#882255", "#44AA99", "#AA4499", "#117733", "#CC6677", "#997700")
ON_COLOUR = "on colour"  # marks text that lies on a fill of its own, whatever the background
DASHES = ("-", "--", ":", "-.", (0, (6, 1)), (0, (3, 1, 1, 1, 1, 1)))  # for when two strategies get one colour


def colour_of(label: str) -> str:
    """The same in every chart and every run."""
    name = label.removeprefix("builtin.").partition(" ")[0]
    return _COLOURS.get(name) or PALETTE[zlib.crc32(name.encode()) % len(PALETTE)]


def room(ax: Axes, letters: int) -> int:
    """How many letters fit where so many would in a chart of the usual width."""
    return round(letters * min(1.0, ax.figure.bbox.width / ax.figure.dpi / WIDTH))


def entitle(ax: Axes, title: str, names: Iterable[str] = ()) -> float:
    """Finish a chart. `names` are the labels that the title may shorten. Returns the title's height."""
    for label, brief in sorted(shortened(names).items(), key=lambda each: -len(each[0])):
        title = title.replace(label, brief)
    narrow = room(ax, 50) < 50
    ax.set_title(text := literal(title, room(ax, 44)), fontsize=11 - narrow, fontweight="bold", color=INK, pad=10)
    dark = _brightness(ax.figure.get_facecolor()) < 0.4
    for each in ax.findobj(lambda artist: isinstance(artist, Text | Line2D) and artist.get_gid() != ON_COLOUR):
        mark: Any = each
        if isinstance(each, Text) and fonts_for(each.get_text()):
            each.set_fontfamily([*each.get_fontfamily(), *fonts_for(each.get_text())])
        if dark and _brightness(mark.get_color()) < 0.45:
            mark.set_color(0.65 + 0.35 * np.array(to_rgb(mark.get_color())))
    return 0.2 * (text.count("\n") + 1)


def _brightness(colour: Any) -> float:
    return float(np.dot(to_rgb(colour), (0.3, 0.6, 0.1)))


def dress(ax: Axes, x: str = "", y: str = "") -> None:
    ax.set_xlabel(literal(x, room(ax, 54)), color=FAINT, fontsize=9)
    ax.set_ylabel(literal(y, 40), color=FAINT, fontsize=9)
    ax.tick_params(labelsize=9)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color("#BBBBBB")
    ax.set_axisbelow(True)


def as_percent(axis: Any, symbol: str = "%") -> None:
    axis.set_major_locator(MaxNLocator(room(axis.axes, 4) if axis.axis_name == "x" else 5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda value, _: f"{round(100 * value, 6):zg}{symbol}")
    axis.grid(True, color="#888888", alpha=0.2)


def dots(
    ax: Axes,
    labels: Sequence[str],
    estimates: Sequence[Estimate],
    colours: Sequence[str],
    reference: float | None,
) -> float:
    """A row for each estimate, with its interval, and a line at the reference."""
    brief = shortened(labels, 90)
    texts = [literal(brief[label], room(ax, 26)) for label in labels]
    heights = np.array([0.15 + 0.17 * (text.count("\n") + 1) for text in texts])
    places = np.cumsum(heights) - heights / 2
    for place, (value, low, high), colour in zip(places, estimates, colours, strict=True):
        ax.plot([low, high], [place, place], color=colour, linewidth=2, marker="|", markersize=9)
        ax.plot(value, place, "o", color=colour, markersize=6)
        ax.annotate(
            f"{value:.1%}", (1, place), (4, 0), ax.get_yaxis_transform(), "offset points", va="center", fontsize=9
        )
    ax.set_yticks(places, texts, fontsize=9)
    ax.set_ylim(heights.sum(), -0.25)
    ax.tick_params(axis="y", length=0)
    as_percent(ax.xaxis)
    if reference is not None:
        ax.axvline(reference, color=FAINT, linestyle="--", linewidth=1)
        ax.update_datalim([(reference, 0)])
        ax.autoscale_view(scaley=False)
        side = 1 if reference < np.mean(ax.get_xlim()) else -1
        align = "left" if side > 0 else "right"
        ax.annotate(
            "fair share",
            (reference, -0.14),
            (4 * side, 0),
            "data",
            "offset points",
            ha=align,
            va="center",
            fontsize=9,
            color=FAINT,
        )
    return float(heights.sum()) + 1.3


def band(ax: Axes, x: Sequence[float], estimates: Sequence[Estimate], colour: str, dashes: Any = "-") -> None:
    """A line with its intervals: as bars where the points are few, else as a band."""
    values, lows, highs = np.array(estimates).T
    if len(x) <= 12:
        ax.vlines(x, lows, highs, color=colour, linewidth=1.5)
    else:
        ax.fill_between(x, lows, highs, color=colour, alpha=0.2, linewidth=0)
    ax.plot(x, values, color=colour, linestyle=dashes, marker="o" if len(x) <= 12 else "", markersize=4)


def level_line(ax: Axes, height: float, word: str) -> tuple[float, str, str]:
    """A dashed line to read others against. Returns its entry for `label_ends`."""
    ax.axhline(height, color=FAINT, linestyle="--", linewidth=1)
    return height, word, FAINT


def label_ends(ax: Axes, ends: Sequence[tuple[float, str, str]], inches: float = 2.6) -> float:
    """Name each line at its right-hand end, given as (height, text, colour), moving names apart where they meet.

    `inches` is the least height of the axes. Returns the height that they need.
    """
    low, high = ax.get_ylim()
    brief = shortened((text for _, text, _ in ends), 60)
    ordered = [
        ((end - low) / (high - low), literal(brief[text], room(ax, 22)), colour) for end, text, colour in sorted(ends)
    ]
    needs = np.array([0.15 * (text.count("\n") + 1) + 0.03 for _, text, _ in ordered])
    inches = max(inches, 1.1 * needs.sum())
    sizes, places, floor, ceiling = needs / inches, [], 0.0, 1.0
    for (wanted, _, _), size in zip(ordered, sizes, strict=True):
        places.append(max(wanted, floor + size / 2))
        floor = places[-1] + size / 2
    for (wanted, text, colour), place, size in reversed(list(zip(ordered, places, sizes, strict=True))):
        place = min(place, ceiling - size / 2)
        ceiling = place - size / 2
        ax.plot([0.97, 1.02], [wanted, place], color=colour, linewidth=0.6, transform=ax.transAxes, clip_on=False)
        ax.text(1.03, place, text, color=colour, va="center", fontsize=9, transform=ax.transAxes)
    return inches


def picture_of(path: str, draw: Callable[[Axes], float]) -> Picture:
    """A chart in the default style, whatever the user's settings and with no display, and its twin for phones."""
    (title, wide), (_, narrow) = _drawn(draw, WIDTH, 160), _drawn(draw, NARROW, 190)
    return Picture(path, " ".join(title.replace(r"\$", "$").split()), wide, narrow)


def _drawn(draw: Callable[[Axes], float], width: float, dots_an_inch: int) -> tuple[str, bytes]:
    with matplotlib.style.context("default"):
        figure, full, small = Figure((width, 4), layout="constrained"), io.BytesIO(), io.BytesIO()
        figure.set_figheight(draw(ax := figure.subplots()))
        figure.savefig(full, format="png", dpi=dots_an_inch)
    about = PngInfo()
    about.add_text("Software", MARK)
    Image.open(full).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(small, "png", pnginfo=about)
    return ax.get_title(), small.getvalue()
