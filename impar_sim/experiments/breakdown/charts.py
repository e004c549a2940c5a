"""The charts of `breakdown`: a curve for one ordered column, a heat map for two columns, and otherwise bars."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from impar_sim.experiments.breakdown.result import BreakdownResult
from impar_sim.experiments.breakdown.wording import chart_name, label_of, unit_of
from impar_sim.reporting.drawing import as_percent, band, dress, fitted
from impar_sim.reporting.fitting import is_cramped, room
from impar_sim.reporting.lettering import literal
from impar_sim.reporting.phrases import decimals_for
from impar_sim.reporting.style import ink_of, ink_on, main_colour, text_size
from impar_sim.stats.comparisons import estimates

MOST_BARS, MOST_LEVELS = 24, 40
# A group whose interval is this many times the usual width, and wide beside the gaps between groups, would
# bleach a heat map.
_VAGUE = 8


def means(result: BreakdownResult, name: str, ax: Axes) -> float:
    table = result.table.dropna(subset=name)
    if len(result.by) == 1 and result.ordered and len(table) > 2 and table[result.by[0]].notna().all():
        return _curve(result, table, name, ax)
    if len(result.by) == 2 and all(1 < table[each].nunique(dropna=False) <= MOST_LEVELS for each in result.by):
        return _heat_map(result, table, name, ax)
    return _bars(result, table, name, ax)


def _scale(result: BreakdownResult, name: str, axis: Any) -> str:
    if name in result.shares:
        as_percent(axis)
    return f"mean {literal(name, 30)}, with 95% interval"


def _curve(result: BreakdownResult, table: pd.DataFrame, name: str, ax: Axes) -> float:
    along = table[result.by[0]]
    is_numeric = pd.api.types.is_numeric_dtype(along)
    band(ax, list(along) if is_numeric else range(len(along)), estimates(table, name), main_colour(ax))
    if is_numeric:
        ax.xaxis.set_major_locator(MaxNLocator(room(ax, 12), integer=along.dtype.kind == "i"))
    else:
        _label(ax.xaxis, [label_of(result, result.by[0], each) for each in along], room(ax, 6))
    dress(ax, literal(result.by[0], 40), _scale(result, name, ax.yaxis))
    return 3.6


def _label(axis: Any, labels: list[str], most: int) -> None:
    step = -(-len(labels) // most)
    axis.set_ticks(range(0, len(labels), step), [literal(each, 14) for each in labels[::step]])


def _levels(result: BreakdownResult, table: pd.DataFrame, column: str) -> tuple[np.ndarray, list[str]]:
    """Each row's place along an axis, and the places' labels."""
    ranked = result.levels[result.by.index(column)]
    labels = [label_of(result, column, each) for each in ranked]
    return np.array([labels.index(label_of(result, column, each)) for each in table[column]]), labels


def _heat_map(result: BreakdownResult, table: pd.DataFrame, name: str, ax: Axes) -> float:
    sides = sorted(result.by, key=lambda column: column in result.ordered)  # names need the room of the upright axis
    (rows, down), (columns, across) = (_levels(result, table, each) for each in sides)
    middles, lows, highs = (table[name + end].to_numpy() for end in ("", "_low", "_high"))
    unit, widths = unit_of(result, name), 2 * np.maximum(highs - middles, middles - lows)  # by the longer side
    usual = np.quantile(widths, 0.25, method="lower")
    is_sure = np.isfinite(widths) & (widths <= max(_VAGUE * usual, (lows.max() - highs.min()) / 3))
    if not is_sure.any():
        return _bars(result, table, name, ax)
    grid = np.full((len(down), len(across)), np.nan)
    grid[rows[is_sure], columns[is_sure]] = middles[is_sure]
    image = ax.imshow(grid, cmap="viridis", aspect="auto", origin="upper", interpolation="none")
    image.set_clim(lows[is_sure].min(), highs[is_sure].max())  # so that chance alone does not span the colours
    numbered = len(across) <= room(ax, 9) and len(down) <= 12 and not is_cramped(ax)
    if numbered:
        places = min(2, decimals_for(5 * unit.scale * np.median(widths[is_sure])))
        for row, column, value, width, sure in zip(rows, columns, table[name], widths, is_sure, strict=True):
            text = f"{unit.number(value, places)}{unit.symbol}\n±{unit.number(width / 2, places)}"
            colour = ink_on(image.cmap(image.norm(value))) if sure else ink_of(ax)
            ax.text(column, row, text, ha="center", va="center", color=colour, fontsize=text_size(ax), in_layout=False)
    else:
        bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.04, 0, 0.04, 1)))
        _scale(result, name, bar.ax.yaxis)
        bar.ax.grid(False)
        bar.ax.tick_params(labelsize=text_size(ax), colors=ax.title.get_color())
    _label(ax.xaxis, across, room(ax, 12 if max(map(len, across)) < 4 else 6))
    _label(ax.yaxis, down, 16)
    key = "± 95% interval" if numbered else f"intervals up to ±{unit.scale * widths[is_sure].max() / 2:.2g}"
    key += "" if is_sure.all() else "; uncoloured: too uncertain"
    dress(ax, f"{literal(sides[1], 30)} ({key})", literal(sides[0], 30))
    return 1.6 + max(1.8, min(len(down), 16) * (0.42 if numbered else 0.25))


def _bars(result: BreakdownResult, table: pd.DataFrame, name: str, ax: Axes) -> float:
    shown = table.nlargest(MOST_BARS, "rows").sort_index()
    rows = shown[result.by].to_dict("records") if result.by else [{}] * len(shown)
    labels = [", ".join(label_of(result, *pair) for pair in row.items()) or "all" for row in rows]
    texts, places = fitted(ax, labels, 26, 90), np.arange(len(shown))
    ax.barh(places, shown[name], 0.6, color=main_colour(ax), alpha=0.6)
    ax.hlines(places, shown[f"{name}_low"], shown[f"{name}_high"], color=ink_of(ax))
    ax.set_yticks(places, texts)
    ax.set_ylim(max(len(shown), 1) - 0.5, -0.5)
    some = f", for the largest {MOST_BARS} of {len(table):,} groups" if len(table) > MOST_BARS else ""
    dress(ax, _scale(result, name, ax.xaxis) + some, literal(", ".join(result.by), 40))
    return 1.5 + len(shown) * (0.13 + 0.17 * max((text.count("\n") + 1 for text in texts), default=1))


class _Charts(dict[str, Callable[[BreakdownResult, Axes], float]]):
    def __missing__(self, chart: str) -> Callable[[BreakdownResult, Axes], float]:
        """There is one for each column of `of`."""
        return lambda result, ax: means(
            result, next(each for each in result.of if chart_name(result, each) == chart), ax
        )


CHARTS = _Charts()
