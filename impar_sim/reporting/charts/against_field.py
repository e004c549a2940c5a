"""The charts of compare, sweep and tune, which all measure one seat against a field."""

from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator

from impar_sim.reporting.charts.win_rates import RATE, strategy_dots
from impar_sim.reporting.drawing import (
    FAINT,
    PALETTE,
    as_percent,
    band,
    colour_of,
    dots,
    dress,
    label_ends,
    level_line,
    room,
)
from impar_sim.reporting.phrases import estimates, written
from impar_sim.reporting.verdicts import point_of
from impar_sim.results.kinds import CompareResult, SweepResult, TuneResult

MOST_LINES, MOST_ROWS = 8, 30


def path(result: CompareResult, ax: Axes) -> float:
    row = result.table.iloc[0]
    dress(ax, "games played", "A less B, in wins for each 100 games, with 95% interval")
    band(ax, result.path.games, estimates(result.path, "difference"), colour_of(row.a))
    level = level_line(ax, 0, "no difference")
    ax.axhspan(-result.margin, result.margin, color="#888888", alpha=0.3, linewidth=0, zorder=0)
    reach = min(1.05, 4 * max(abs(row.difference_low), abs(row.difference_high), result.margin))
    ax.set(xscale="log", ylim=(-reach, reach), xlim=(result.path.games.min() / 1.5, result.path.games.max() * 1.5))
    ax.xaxis.set_major_locator(LogLocator(numticks=room(ax, 6)))
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    ax.tick_params(axis="x", which="minor", labelbottom=False)
    as_percent(ax.yaxis, "")
    return label_ends(ax, [level]) + 1.3


def paired_rates(result: CompareResult | TuneResult, ax: Axes) -> float:
    dress(ax, RATE)
    return strategy_dots(result, result.rates, ax, len(result.field) + 1) + 0.3


def curves(result: SweepResult, ax: Axes) -> float:
    """Lines along the numeric axis with the most values, or rows if there is none or too many lines."""
    table = result.table
    numeric = [axis for axis in result.axes if table[axis].dtype.kind in "if" and table[axis].nunique() > 1]
    along = max(numeric, key=lambda axis: table[axis].nunique(), default=None)
    sizes = table.fair_share.nunique() > 1
    if along is None or len(table) > MOST_LINES * table[along].nunique():
        rows = table.nlargest(MOST_ROWS, "win_rate") if len(table) > MOST_ROWS else table
        dress(ax, RATE + f" (the best {MOST_ROWS} of {len(table):,} points)" * (len(table) > MOST_ROWS))
        labels = [point_of(result, row) for _, row in rows.iterrows()]
        return (
            dots(
                ax,
                labels,
                estimates(rows),
                [colour_of(result.strategy)] * len(rows),
                None if sizes else table.fair_share[0],
            )
            + 0.3
        )
    others, ends = [axis for axis in result.axes if axis != along], []
    groups = table.groupby(others, sort=False) if others else [((), table)]
    for (values, rows), colour in zip(groups, PALETTE if others else [colour_of(result.strategy)], strict=False):
        rows = rows.sort_values(along)
        band(ax, rows[along], estimates(rows), colour)
        label = ", ".join(f"{axis}={written(value)}" for axis, value in zip(others, values, strict=True))
        ends += [(rows.win_rate.iloc[-1], label, colour)] * bool(others)
    if along == "players":
        ax.plot(
            sorted(set(table.players)),
            [1 / each for each in sorted(set(table.players))],
            "--",
            color=FAINT,
            linewidth=1,
        )
        ends.append((1 / table.players.max(), "fair share", FAINT))
    else:
        for share in sorted(set(table.fair_share)):
            ends.append(level_line(ax, share, "fair share" + f" of {1 / share:.0f}" * sizes))
    ax.xaxis.set_major_locator(MaxNLocator(room(ax, 6), integer=table[along].dtype.kind == "i"))
    dress(ax, along, RATE)
    as_percent(ax.yaxis)
    return label_ends(ax, ends) + 1.6


def history(result: TuneResult, ax: Axes) -> float:
    table = result.history
    dress(ax, "generation (grey: each candidate, on the tuning deals)", RATE)
    ax.vlines(table.generation, table.win_rate_low, table.win_rate_high, color="#DDDDDD")
    ax.plot(table.generation, table.win_rate, ".", color="#999999")
    ends = [level_line(ax, 1 / (len(result.field) + 1), "fair share")]
    for rate, word, colour in zip(estimates(result.rates), ("tuned", "start"), PALETTE[::2], strict=False):
        ax.axhspan(rate.low, rate.high, color=colour, alpha=0.2, linewidth=0)
        ax.axhline(rate.value, color=colour)
        ends.append((rate.value, f"{word}, fresh deals", colour))
    ax.xaxis.set_major_locator(MaxNLocator(room(ax, 8), integer=True, min_n_ticks=1))
    as_percent(ax.yaxis)
    return label_ends(ax, ends) + 1.3
