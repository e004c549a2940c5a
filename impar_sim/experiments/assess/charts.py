"""The charts of `assess`."""

import itertools
from collections.abc import Collection, Iterable, Mapping

import pandas as pd
from matplotlib.axes import Axes

from impar_sim.experiments.assess.changes import comparisons, rows_to_show
from impar_sim.experiments.assess.measures import MEASURES
from impar_sim.experiments.assess.result import AssessResult
from impar_sim.experiments.assess.wording import MOST_VARIANTS, UNITS, player_of
from impar_sim.reporting.drawing import dress, guide, note
from impar_sim.reporting.fitting import can_grow, lines_down, room
from impar_sim.reporting.lettering import literal, shortened
from impar_sim.reporting.phrases import decimals_for, some_of
from impar_sim.reporting.style import PALETTE, faint_of, in_house_style, ink_of, next_colour
from impar_sim.stats.comparisons import estimates

_HEADING, _LINE = 0.3, 0.16  # inches
_MOST_BARS = 70


def measures(result: AssessResult, ax: Axes) -> float:
    table, found = rows_to_show(result), comparisons(result)
    changes = {each.label: list(each.sizes) for each in found}
    left_out = [each.label for each in found[MOST_VARIANTS:]]
    rows = table[~table.variant.isin(left_out)]
    names = [name for name in MEASURES if name in rows and rows[name].notna().all()]
    room_for = _MOST_BARS // len(rows) if can_grow(ax) else int(lines_down(ax) / (len(rows) + 1.5))
    wishes = result.arguments.get("want", {})
    chosen = _most_changed(names, wishes, changes, room_for)
    height = _bars_by_measure(ax, rows, chosen, changes, wishes)
    if can_grow(ax):
        size = f"{rows.players.iloc[0]} players, " * (rows.players.nunique() == 1)
        dress(ax, f"{size}played by {player_of(result)}; {ax.get_xlabel()}")
    left_out += [MEASURES[name].name for name in names if name not in chosen]
    if left_out:
        told = f"left out: {some_of(left_out, 10)}" if can_grow(ax) else "only the greatest changes are shown"
        dress(ax, f"{ax.get_xlabel()}; {told}")
    return height + (0.7 if left_out else 0.35)


def _most_changed(
    names: list[str], wished: Iterable[str], changes: Mapping[str, Collection[str]], count: int
) -> list[str]:
    """So many measures, and at least one: those wished for, then each variant's greatest change, and so on."""
    by_rank = itertools.chain.from_iterable(itertools.zip_longest(*changes.values()))
    ranked = list(dict.fromkeys([*wished, *by_rank, *names]))
    return [name for name in names if name in [each for each in ranked if each in names][: max(1, count)]]


def _bars_by_measure(
    ax: Axes,
    rows: pd.DataFrame,
    names: Iterable[str],
    changes: Mapping[str, Collection[str]],
    wishes: Mapping[str, str],
) -> float:
    """A group of bars for each measure, on a scale of its own from 0. Each table size starts with the rulebook's game.

    `changes` has the measures in which each variant differs from that. Its other bars are hollow.
    """
    labels, top, ticks, headings = shortened(rows.variant, 48), 0.0, dict[float, str](), []
    colour = PALETTE[1] if in_house_style() else next_colour(ax)
    for name in names:
        unit, values = UNITS[name], estimates(rows, name)
        reach, start = max(each.high for each in values) or 1.0, top + _HEADING
        places = decimals_for(unit.scale * max(each.high - each.low for each in values))
        spans: dict[int, tuple[float, list[float]]] = {}  # by table size, the line at the rulebook's value
        headings.append(len(ticks))
        if name in wishes:
            note(ax, f"wish: {wishes[name].replace('_', ' ')}", (0, top + 0.19), ax.get_yaxis_transform())
        ticks[top + 0.19], top = literal(MEASURES[name].name, 30), start
        for variant, players, (value, low, high) in zip(rows.variant, rows.players, values, strict=True):
            is_rulebook = variant.startswith("rulebook")
            text = literal(labels[variant], room(ax, 30))
            height = 0.04 + _LINE * (text.count("\n") + 1)
            middle, top = top + height / 2, top + height
            shade = faint_of(ax) if is_rulebook else colour
            solid = is_rulebook or name in changes[variant]
            fill = (shade, 0.4 if is_rulebook else 0.6) if solid else "none"
            ax.barh(middle, value / reach, 0.14, facecolor=fill, edgecolor=shade, linewidth=0 if solid else 0.8)
            ax.plot([low / reach, high / reach], [middle] * 2, "-", color=ink_of(ax))
            note(ax, unit.number(value, places) + unit.symbol, (1, middle), ax.get_yaxis_transform())
            ticks[middle] = text
            if is_rulebook:
                spans[players] = value / reach, [top - height, top]
            elif players in spans:
                spans[players][1][1] = top
        for level, span in spans.values():
            ax.plot([level] * 2, span, **guide(ax))
    ax.set_yticks(list(ticks), list(ticks.values()))
    for heading in headings:
        ax.get_yticklabels()[heading].set_fontweight("bold")
    dress(ax, "bars start at 0; lines are 95% intervals; hollow: no change that matters is shown")
    ax.update_datalim([(0, 0), (1, 0)])
    ax.set(xlim=(min(0, ax.dataLim.x0), 1.02), ylim=(top + 0.05, 0), xticks=[])
    if in_house_style():
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
    return top + 0.6


CHARTS = {"measures": measures}
