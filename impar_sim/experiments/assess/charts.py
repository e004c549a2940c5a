"""The chart of `assess`: a group of bars for each measure. Its upright axis counts inches, from the top down."""

import itertools
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from impar_sim.experiments.assess.changes import Variants
from impar_sim.experiments.assess.measures import MEASURES
from impar_sim.experiments.assess.wording import MOST_VARIANTS, UNITS
from impar_sim.reporting.drawing import annotate, guide_style, label_axes
from impar_sim.reporting.lettering import as_label, line_count, shortened
from impar_sim.reporting.panels import can_grow, lines_down, room_for
from impar_sim.reporting.phrases import decimals_for, some_of
from impar_sim.reporting.style import PALETTE, faint_of, in_house_style, ink_of, next_colour
from impar_sim.stats.comparisons import estimates

Changes = Mapping[str, Collection[str]]  # by variant, the measures in which it differs, the greatest first
_HEADING_HEIGHT = 0.3
_LINE_HEIGHT = 0.16
_BAR_HEIGHT = 0.14
_MOST_BARS = 70


def measures(ax: Axes, variants: Variants, wanted: Mapping[str, str], player: str) -> float:
    """`wanted` has the wishes of a search, by measure. Returns the chart's height, in inches."""
    comparisons = variants.comparisons()
    changes = {each.label: list(each.changes) for each in comparisons}
    left_out = [each.label for each in comparisons[MOST_VARIANTS:]]
    rows = variants.rows_to_show()
    rows = rows[~rows.variant.isin(left_out)]
    names = [name for name in MEASURES if name in rows and rows[name].notna().all()]
    most_groups = _MOST_BARS // len(rows) if can_grow(ax) else int(lines_down(ax) / (len(rows) + 1.5))
    chosen = _most_changed(names, wanted, changes, max(1, most_groups))
    left_out += [MEASURES[name].name for name in names if name not in chosen]
    height = _draw_groups(ax, rows, chosen, changes, wanted)

    label = "bars start at 0; lines are 95% intervals; hollow: no change that matters is shown"
    if can_grow(ax):
        label = f"played by {player}; {label}"
        if rows.players.nunique() == 1:
            label = f"{rows.players.iloc[0]} players, {label}"
    if left_out:
        label += f"; left out: {some_of(left_out, 10)}" if can_grow(ax) else "; only the greatest changes are shown"
    label_axes(ax, label)
    return height + 0.6 + (0.7 if left_out else 0.35)


def _most_changed(names: list[str], wanted: Iterable[str], changes: Changes, count: int) -> list[str]:
    """So many of the measures, in their own order: those wished for, then each variant's greatest change, and so on."""
    greatest_first = itertools.chain.from_iterable(itertools.zip_longest(*changes.values()))
    ranked = [name for name in dict.fromkeys([*wanted, *greatest_first, *names]) if name in names]
    return [name for name in names if name in ranked[:count]]


def _draw_groups(ax: Axes, rows: pd.DataFrame, names: list[str], changes: Changes, wanted: Mapping[str, str]) -> float:
    """Draw each measure's heading and bars. Returns the height that they take."""
    colour = PALETTE[1] if in_house_style() else next_colour(ax)
    ticks: dict[float, str] = {}
    headings = []  # their places among the ticks
    y = 0.0
    for name in names:
        headings.append(len(ticks))
        ticks[y + 0.19] = as_label(MEASURES[name].name, 30)
        if name in wanted:
            annotate(ax, f"wish: {wanted[name].replace('_', ' ')}", (0, y + 0.19), ax.get_yaxis_transform())
        y, bar_ticks = _draw_bars(ax, rows, name, changes, colour, y + _HEADING_HEIGHT)
        ticks |= bar_ticks
    ax.set_yticks(list(ticks), list(ticks.values()))
    for heading in headings:
        ax.get_yticklabels()[heading].set_fontweight("bold")
    ax.update_datalim([(0, 0), (1, 0)])
    ax.set(xlim=(min(0, ax.dataLim.x0), 1.02), ylim=(y + 0.05, 0), xticks=[])
    if in_house_style():
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
    return y


@dataclass
class _Guide:
    """An upright line at the rulebook's value, which runs past the bars of one table size."""

    x: float
    top: float
    bottom: float


def _draw_bars(
    ax: Axes, rows: pd.DataFrame, name: str, changes: Changes, colour: Any, y: float
) -> tuple[float, dict[float, str]]:
    """Draw one measure's bars from `y` down, on a scale of their own. Returns where they end, and their ticks."""
    unit = UNITS[name]
    values = estimates(rows, name)
    reach = max(each.high for each in values) or 1.0
    places = decimals_for(unit.scale * max(each.high - each.low for each in values))
    labels = shortened(rows.variant, 48)
    ticks = {}
    guides: dict[int, _Guide] = {}  # by table size
    for variant, players, (value, low, high) in zip(rows.variant, rows.players, values, strict=True):
        label = as_label(labels[variant], room_for(ax, 30))
        height = 0.04 + _LINE_HEIGHT * line_count(label)
        middle = y + height / 2
        look: dict[str, Any]
        if variant.startswith("rulebook"):
            look = {"facecolor": (faint_of(ax), 0.4), "edgecolor": faint_of(ax), "linewidth": 0}
            guides[players] = _Guide(value / reach, y, y)
        elif name in changes[variant]:
            look = {"facecolor": (colour, 0.6), "edgecolor": colour, "linewidth": 0}
        else:
            look = {"facecolor": "none", "edgecolor": colour, "linewidth": 0.8}
        ax.barh(middle, value / reach, _BAR_HEIGHT, **look)
        ax.plot([low / reach, high / reach], [middle, middle], "-", color=ink_of(ax))
        annotate(ax, unit.number(value, places) + unit.symbol, (1, middle), ax.get_yaxis_transform())
        ticks[middle] = label
        y += height
        if players in guides:
            guides[players].bottom = y
    for guide in guides.values():
        ax.plot([guide.x, guide.x], [guide.top, guide.bottom], **guide_style(ax))
    return y, ticks
