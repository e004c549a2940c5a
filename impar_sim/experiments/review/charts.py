"""The charts of `review`."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes

from impar_sim.experiments.review.result import ReviewResult
from impar_sim.experiments.review.wording import MOST_ROWS, costs_by_kind
from impar_sim.reporting.drawing import End, as_percent, dots, dress, hollow_means, label_ends, level_line
from impar_sim.reporting.style import DASHES, colours_for, next_colour
from impar_sim.reporting.tables import WINS
from impar_sim.stats.comparisons import estimates


def situations(result: ReviewResult, ax: Axes) -> float:
    rows, several = costs_by_kind(result)[:MOST_ROWS], len(result.table) > 1
    solid = list(rows.may_cost_most)
    measure = "given up" if result.kinds is None else "gained by mending it"
    dress(ax, f"wins in 100 {measure}, with 95% interval" + hollow_means("clearly not its costliest", solid))
    labels = [f"{row.strategy}: {row.kind}" if several else row.kind for row in rows.itertuples()]
    return dots(ax, labels, estimates(rows, "cost"), colours_for(ax, rows.strategy), None, solid=solid, unit=WINS)


def chances(result: ReviewResult, ax: Axes) -> float:
    table: Any = result.chances
    names: Any = result.record and result.record["seats"]
    ends = []
    for (seat, rows), dashes in zip(table.groupby("seat"), DASHES, strict=False):
        colour = next_colour(ax)
        ax.plot(rows.step, rows.chance, color=colour, linestyle=dashes)
        ends.append(End(rows.chance.iloc[-1], f"seat {seat}: {names[seat]}", colour))
        for row in result.decisions.to_dict("records"):
            if row["seat"] == seat and row["grade"]:
                ax.plot(row["step"] - 1, rows.chance.iloc[row["step"] - 1], "o", color=colour)
    starts = table.groupby("round").step.min()
    starts = starts[:: len(starts) // 8 + 1]
    ax.set_xticks(starts, starts.index + 1)
    ax.set_ylim(-0.02, 1.02)
    dress(ax, "round (dots: mistakes)", "chance of winning, as a spectator sees it")
    as_percent(ax.yaxis)
    return label_ends(ax, [*ends, level_line(ax, 1 / len(names), "fair share")]) + 0.9


class _Charts(dict[str, Callable[[ReviewResult, Axes], float]]):
    def __missing__(self, name: str) -> Callable[[ReviewResult, Axes], float]:
        """Games of several settings have a chart for each: situations-1, situations-2 and so on."""
        place = int(name.removeprefix("situations-")) - 1
        return lambda result, ax: situations(result.apart()[place], ax)


CHARTS = _Charts(chances=chances, situations=situations)
