"""The study's tables and charts: both show some named estimates for every player count and rack order."""

import itertools
from collections.abc import Callable, Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from impar_sim.analysis.intervals import Estimate
from impar_sim.reporting.drawing import (
    PALETTE,
    as_percent,
    band,
    colour_of,
    dots,
    dress,
    label_ends,
    level_line,
    literal,
    picture_of,
)
from impar_sim.reporting.pages import Picture
from impar_sim.reporting.phrases import points
from impar_sim.reporting.sheets import Sheet
from impar_sim.reporting.study.evidence import COUNTS, ORDERS, USUAL, BySetting, Setting

Series = Mapping[str, BySetting]


def bare_points(difference: Estimate) -> str:
    return points(difference, "")


def greatest(series: Series) -> str:
    """Which is greatest over the player counts, as in "a adds the most with shuffled racks, and b with sorted"."""
    shuffled, ordered = (
        max(series, key=lambda name: sum(series[name][Setting(each, order)].value for each in COUNTS))
        for order in ORDERS
    )
    return f"{shuffled} adds the most" + f" with shuffled racks, and {ordered} with sorted" * (shuffled != ordered)


def grid(caption: str, heading: str, series: Series, form: Callable[[Estimate], str] = bare_points) -> Sheet:
    rows = [
        [name, order, *(form(estimates[Setting(players, order)]) for players in COUNTS)]
        for order in ORDERS
        for name, estimates in series.items()
    ]
    return Sheet(caption, [heading, "racks", *(f"{players} players" for players in COUNTS)], rows)


def panels(name: str, title: str, draw: Callable[[Axes, str], float]) -> Picture:
    """A chart with a panel for each rack order, drawn by `draw(ax, order)`."""

    def both(figure: Figure) -> float:
        figure.suptitle(literal(title, 62), fontsize=12, fontweight="bold")
        heights = []
        for ax, order in zip(figure.subplots(2, gridspec_kw={"hspace": 0.06}), ORDERS, strict=True):
            heights.append(draw(ax, order))
            ax.set_title(f"{order} racks", fontsize=10, fontweight="normal")
        return 2 * max(heights) + 0.4

    return picture_of(f"{name}.png", both)


def ladder(name: str, title: str, series: Series) -> Picture:
    """Strategies' win rates at four players."""

    def draw(ax: Axes, order: str) -> float:
        setting = USUAL[ORDERS.index(order)]
        labels = sorted(series, key=lambda label: -series[label][setting].value)
        dress(ax, "", "win rate, with 95% interval")
        height = dots(ax, labels, [series[label][setting] for label in labels], list(map(colour_of, labels)), 0.25)
        ax.set_xlim(0, 1)
        return height - 1.2

    return panels(name, title, draw)


def lines(
    name: str, title: str, series: Series, axis: str, level: str = "no effect", strategies: bool = False
) -> Picture:
    """Differences of win rates along the number of players."""

    def draw(ax: Axes, order: str) -> float:
        ends = [level_line(ax, 0, level)]
        for (label, estimates), other in zip(series.items(), itertools.cycle(PALETTE), strict=False):
            colour = colour_of(label) if strategies else other
            along = [estimates[Setting(each, order)] for each in COUNTS]
            band(ax, COUNTS, along, colour)
            ends.append((along[-1].value, label, colour))
        dress(ax, "", "players (bars: 95% intervals)", axis)
        ax.set_xticks(COUNTS)
        as_percent(ax.yaxis, "")
        return label_ends(ax, ends, 2.1) + 0.9

    return panels(name, title, draw)
