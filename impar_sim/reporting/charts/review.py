"""The charts of a review and of an assessment."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from impar_sim.reporting.drawing import (
    DASHES,
    FAINT,
    INK,
    PALETTE,
    as_percent,
    colour_of,
    dots,
    dress,
    label_ends,
    level_line,
    room,
)
from impar_sim.reporting.glossary import MEASURES
from impar_sim.reporting.lettering import literal, shortened
from impar_sim.reporting.phrases import estimate_in, estimates
from impar_sim.reporting.sheets import unit_of
from impar_sim.results.kinds import AssessResult, ReviewResult

MOST_ROWS, MOST_VARIANTS = 16, 8


def situations(result: ReviewResult, ax: Axes) -> float:
    rows, several = result.situations[:MOST_ROWS], len(result.table) > 1
    dress(ax, "chance of winning given up in a game, with 95% interval")
    labels = [f"{row.strategy}: " * several + row.situation for _, row in rows.iterrows()]
    return dots(ax, labels, estimates(rows, "cost"), list(map(colour_of, rows.strategy)), None)


def chances(result: ReviewResult, ax: Axes) -> float:
    table: Any = result.chances
    names: Any = result.record and result.record["seats"]
    ends = []
    for (seat, rows), colour, dashes in zip(table.groupby("seat"), PALETTE, DASHES, strict=False):
        ax.plot(rows.step, rows.chance, color=colour, linestyle=dashes)
        ends.append((rows.chance.iloc[-1], f"seat {seat}: {names[seat]}", colour))
        for row in result.decisions.to_dict("records"):
            if row["seat"] == seat and row["grade"]:
                ax.plot(row["step"] - 1, rows.chance.iloc[row["step"] - 1], "o", color=colour, markersize=5)
    starts = table.groupby("round").step.min()
    starts = starts[:: len(starts) // 8 + 1]
    ax.set_xticks(starts, starts.index + 1)
    ax.set_ylim(-0.02, 1.02)
    dress(ax, "round (dots: mistakes)", "chance of winning")
    as_percent(ax.yaxis)
    return label_ends(ax, [*ends, level_line(ax, 1 / len(names), "fair share")]) + 0.9


def measures(result: AssessResult, ax: Axes) -> float:
    return bars_by_measure(ax, pd.concat([result.rulebook, result.table[result.table.variant != "rulebook"]]), MEASURES)


def bars_by_measure(ax: Axes, table: pd.DataFrame, names: Iterable[str]) -> float:
    """A group of bars for each measure, on a scale of its own from 0. The first row is the rulebook's game."""
    rows = table[: 1 + MOST_VARIANTS]
    labels, top, ticks = shortened(rows.variant, 48), 0.0, {}
    for name in (name for name in names if rows[name].notna().all()):
        scale, unit = unit_of(name)
        reach, start = rows[f"{name}_high"].max() or 1.0, top + 0.3
        ticks[top + 0.19], top = literal(MEASURES[name].name, 30), start
        for number, (_, row) in enumerate(rows.iterrows()):
            text, (value, low, high) = literal(labels[row.variant], room(ax, 30)), estimate_in(row, name)
            height = 0.04 + 0.16 * (text.count("\n") + 1)
            middle, top = top + height / 2, top + height
            ax.barh(middle, value / reach, 0.14, color=PALETTE[1] if number else "#BBBBBB")
            ax.plot([low / reach, high / reach], [middle] * 2, color=INK, linewidth=1.2)
            ax.text(1.03, middle, f"{value * scale:.1f}{unit.strip('pts ')}", va="center", fontsize=9, color=INK)
            ticks[middle] = text
        ax.plot([rows[name].iloc[0] / reach] * 2, [start, top], color=FAINT, linestyle="--", linewidth=1)
    ax.set_yticks(list(ticks), list(ticks.values()), fontsize=9)
    for label in ax.get_yticklabels():
        label.set_fontweight("bold" if label.get_text() in [each.name for each in MEASURES.values()] else "normal")
    more = f" (the first {MOST_VARIANTS} variants)" * (len(table) > len(rows))
    dress(ax, f"bars start at 0; lines are 95% intervals{more}")
    ax.set(xlim=(0, 1.25), ylim=(top + 0.05, 0), xticks=[])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return top + 0.6
