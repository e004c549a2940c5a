"""The charts of `assess`. Each is a few dots with their intervals, in which the rulebook's game is grey."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from impar_sim.experiments.assess.changes import Comparison
from impar_sim.experiments.assess.measures import MEASURES
from impar_sim.experiments.assess.wording import Telling
from impar_sim.reporting.drawing import annotate, dots, guide_style, hollow_means, label_axes
from impar_sim.reporting.style import PALETTE, faint_of, in_house_style, next_colour
from impar_sim.reporting.tables import AMOUNT, RATE, Unit
from impar_sim.stats.comparisons import estimate_in

_NO_CHANGE = "not shown to change much"


class _Multiples(Unit):
    def number(self, value: float, places: int) -> str:
        return super().number(value, 1) + _TIMES


_TIMES = "\N{MULTIPLICATION SIGN}"
_MULTIPLES = _Multiples(1, "", signed=True)


def _colour(ax: Axes) -> Any:
    return PALETTE[0] if in_house_style() else next_colour(ax)


def _from_zero(ax: Axes) -> None:
    """Take in 0, with room for a mark that stands on it."""
    left, right = ax.get_xlim()
    right = max(0, right + 0.02 * abs(right))
    ax.set_xlim(-0.03 * right if ax.dataLim.x0 >= 0 else left, right)


def _mark_what_is_too_small(ax: Axes) -> None:
    """Shade the multiples from -1 to 1, and name the band on the side that has more room."""
    ax.axvspan(-1, 1, color=faint_of(ax), alpha=0.15, linewidth=0, zorder=0)
    side = 1 if sum(ax.get_xlim()) > 0 else -1
    is_narrow = max(map(abs, ax.get_xlim())) > 3  # or else its name fits within it
    look = {"xytext": (4 * side, -2), "ha": "left" if side > 0 else "right", "va": "top", "color": faint_of(ax)}
    at = (side if is_narrow else 0, 1)
    annotate(ax, "band: too small to matter", at, ax.get_xaxis_transform(), in_layout=False, **look)


def one_measure(telling: Telling, comparison: Comparison, name: str, ax: Axes) -> float:
    """One measure at each table, by the rulebook and under a variant. Like every chart, it returns its height."""
    measure = telling.variants.measures[name]
    unit = AMOUNT if measure.unit == AMOUNT else RATE._replace(symbol=measure.unit.symbol)
    changed = [change.pair.table for change in comparison.changes if change.measure == name]
    colour = _colour(ax)
    labels = []
    values = []
    solid = []
    for pair in comparison.pairs:
        place = telling.company(pair.table).place_of(name)
        for row in (pair.before, pair.row):
            label = telling.variants.label_of(row)
            labels.append(f"{label}, {place}" if len(comparison.pairs) > 1 else label)
            values.append(estimate_in(row, name).scaled(measure.unit.scale / unit.scale))
        solid += [True, pair.table in changed]
    height = dots(ax, labels, values, [faint_of(ax), colour] * len(comparison.pairs), None, solid=solid, unit=unit)
    _from_zero(ax)
    players = f"{comparison.main.row.players} players; " if "players)" not in comparison.label else ""
    label_axes(ax, measure.meaning, aside=f"{players}lines are 95% intervals" + _hollow(solid))
    return height + 0.2


def _hollow(solid: list[bool]) -> str:
    return "" if all(solid) else f"; hollow: {_NO_CHANGE}"


def overview(telling: Telling, comparison: Comparison, table: str, wanted: Mapping[str, str], ax: Axes) -> float:
    """Every measure's change at one table, on one scale. `wanted` has the wishes of a search, by measure."""
    changed = [change.measure for change in comparison.changes if change.pair.table == table]
    labels = []
    sizes = []
    solid = []
    for change in comparison.differences:
        if change.pair.table == table:
            measure = telling.variants.measures[change.measure]
            wish = f" (wish: {wanted[change.measure].replace('_', ' ')})" if change.measure in wanted else ""
            labels.append(measure.name + wish)
            sizes.append(change.difference.scaled(1 / measure.matters))
            solid.append(change.measure in changed)
    height = dots(ax, labels, sizes, [_colour(ax)] * len(labels), None, solid=solid, unit=_MULTIPLES)
    _mark_what_is_too_small(ax)
    ax.axvline(0, **guide_style(ax))
    ax.xaxis.set_major_formatter(lambda value, _: f"{round(value, 6):zg}{_TIMES}")
    scale = "change from the rulebook, in multiples of the least that matters, with 95% interval"
    label_axes(ax, scale + hollow_means(_NO_CHANGE, solid))
    return height + 0.2


def frequencies(telling: Telling, ax: Axes) -> float:
    """The measures that are frequencies, at the main table of the rulebook's game."""
    row = telling.variants.rows.iloc[0]
    measures = {name: measure for name, measure in telling.variants.measures.items() if measure.unit == RATE}
    labels = [measure.name for measure in measures.values()]
    height = dots(ax, labels, [estimate_in(row, name) for name in measures], [_colour(ax)] * len(labels), None)
    _from_zero(ax)
    label_axes(ax, f"how often, with {row.players} players, with 95% interval")
    return height


def levels(telling: Telling, rows: pd.DataFrame, before: pd.DataFrame | None, name: str, ax: Axes) -> float:
    """Each level's `win_rate` or `left_behind` in one game, under its figure in any game `before` it."""
    colour = _colour(ax)
    labels = []
    values = []
    colours = []
    solid = []
    for _, row in rows.iterrows():
        earlier = [] if before is None else [each for _, each in before[before.level == row.level].iterrows()]
        for each in (*earlier, row):
            labels.append(each.level if before is None else f"{each.level}, {'after' if each is row else 'before'}")
            values.append(estimate_in(each, name))
            colours.append(colour if each is row else faint_of(ax))
            solid.append(before is None or each is not row or telling.comparison_of(row).moves_level(row, name))
    players = rows.players.iloc[0]
    has_one_size = before is None or before.players.iloc[0] == players
    fair_share = 1 / players if name == "win_rate" and has_one_size else None
    height = dots(ax, labels, values, colours, fair_share, solid=solid)
    _from_zero(ax)
    meaning = "share of the wins" if name == "win_rate" else MEASURES[name].meaning
    label_axes(ax, f"{meaning}, at one table of unequal players", aside="lines are 95% intervals" + _hollow(solid))
    return height + 0.2
