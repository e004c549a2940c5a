"""The charts of `tournament`."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm

from impar_sim.experiments.results.rate_charts import strategy_dots
from impar_sim.experiments.tournament.result import TournamentResult
from impar_sim.experiments.tournament.wording import invasions, is_doubtful, last_generation
from impar_sim.reporting.drawing import End, as_percent, band, dress, fitted, hollow_means, label_ends
from impar_sim.reporting.fitting import can_grow, is_cramped, lines_down, room
from impar_sim.reporting.lettering import shortened
from impar_sim.reporting.phrases import marked, named
from impar_sim.reporting.style import DASHES, colours_for, ink_on, text_size
from impar_sim.stats.comparisons import estimates

_DOUBT = " (the ranking does not bear this out)"


def ranking(result: TournamentResult, ax: Axes) -> float:
    solid = [*result.table.beats_next[:-1], True]
    dress(ax, "win rate against the pool, with 95% interval" + hollow_means("not shown to beat the next", solid))
    return strategy_dots(result, result.table, ax, result.players, solid=solid)


def invasion(result: TournamentResult, ax: Axes) -> float:
    """Only a cell that clearly differs from the fair share has a colour."""
    order, fair, rows = list(result.table.strategy), 1 / result.players, invasions(result)
    rows = rows.assign(shade=rows.win_rate.where(rows.sign != 0, fair))
    grid = rows.pivot(index="strategy", columns="field", values="shade").loc[order, order].to_numpy()
    numbered = len(order) <= _most_numbered(ax)
    reach = max(0.01, (rows.shade - fair).abs().max())
    norm = TwoSlopeNorm(fair, max(0, fair - reach), min(1, fair + reach))
    image = ax.imshow(grid, cmap="PuOr", norm=norm, aspect="auto", origin="upper", interpolation="none")
    for row in rows.itertuples():
        text = "" if row.sign else "·"
        if numbered:
            half = 50 * (row.win_rate_high - row.win_rate_low)
            text = f"{100 * row.win_rate:.0f}{'' if row.sign else '?'}\n±{half:.{1 if half < 10 else 0}f}"
        look: dict[str, Any] = {
            "color": ink_on(image.cmap(norm(row.shade))),
            "fontsize": text_size(ax),
            "in_layout": False,
        }
        ax.text(order.index(row.field), order.index(row.strategy), text, ha="center", va="center", **look)
    names = shortened(order, 44)
    labels = [f"{number} {marked(names[label], label in result.cheaters)}" for number, label in enumerate(order, 1)]
    labels = fitted(ax, labels, 26, 90)
    ax.set_yticks(range(len(order)), labels)
    step = -(-len(order) // room(ax, 10))
    ax.set_xticks(range(0, len(order), step), [str(number + 1) for number in range(0, len(order), step)])
    if not numbered:
        bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.04, 0, 0.04, 1)))
        as_percent(bar.ax.yaxis)
        bar.ax.grid(False)
        bar.ax.tick_params(labelsize=text_size(ax), colors=ax.title.get_color())
    cells = "% won, ± 95% interval; ?" if numbered else "colour: win rate; a dot"
    key = f"{cells}: may be the fair {fair:.0%}" if (rows.sign == 0).any() else cells.partition(";")[0]
    dress(ax, f"the field, numbered as the rows are ({key})", "the lone invader")
    lines = max(2 if numbered else 1, *(label.count("\n") + 1 for label in labels))
    return max(3.4, 1.7 + len(order) * (0.08 + 0.16 * lines))


def _most_numbered(ax: Axes) -> int:
    """The largest pool whose cells have room for two lines of figures."""
    across = 8 if room(ax, 8) == 8 else 4
    if can_grow(ax):
        return across
    return 3 if is_cramped(ax) else min(across, int(lines_down(ax) / 2))


def alpha_rank(result: TournamentResult, ax: Axes) -> float:
    doubt = _DOUBT if is_doubtful(result, result.alpha_rank.iloc[0]) else ""
    dress(ax, f"share of time, with 95% interval{doubt}")
    return strategy_dots(result, result.alpha_rank, ax, None, "share")


def dynamics(result: TournamentResult, ax: Axes) -> float:
    table, ends = result.trajectories[result.trajectories.start == "even"], []
    labels = list(table.strategy.unique())
    for label, colour, dashes in zip(labels, colours_for(ax, labels), DASHES, strict=False):
        rows = table[table.strategy == label]
        band(ax, rows.time, estimates(rows, "share"), colour, dashes)
        ends.append(End(rows.share.iloc[-1], named(label, result.cheaters), colour))
    doubt = _DOUBT if is_doubtful(result, last_generation(result)) else ""
    dress(ax, f"generations{doubt}", "share of players, with 95% band")
    ax.set_ylim(-0.02, 1.02)
    as_percent(ax.yaxis)
    return label_ends(ax, ends) + 1.3


CHARTS = {"ranking": ranking, "invasion": invasion, "alpha_rank": alpha_rank, "dynamics": dynamics}
