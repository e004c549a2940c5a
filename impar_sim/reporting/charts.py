"""The charts of each kind of result. A chart's title states its finding."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.ticker import MaxNLocator

from impar_sim.analysis.intervals import Estimate
from impar_sim.errors import InputError, unknown
from impar_sim.experiments import compare
from impar_sim.experiments.results import CompareResult, MatchResult, Result, SweepResult, TournamentResult, TuneResult
from impar_sim.reporting import findings
from impar_sim.reporting.drawing import (
    DASHES,
    FAINT,
    INK,
    PALETTE,
    WIDTH,
    as_percent,
    band,
    colour_of,
    dots,
    dress,
    label_ends,
    literal,
    short,
)
from impar_sim.reporting.phrases import estimate_in, named, sign_of, written

RATE = "win rate, with 95% interval"
MOST_LINES, MOST_ROWS = 8, 30


def estimates(table: pd.DataFrame, name: str = "win_rate") -> list[Estimate]:
    return [estimate_in(row, name) for _, row in table.iterrows()]


def _strategies(result: Result, table: pd.DataFrame, ax: Axes, players: int | None, name: str = "win_rate") -> float:
    labels = [named(label, result.cheaters) for label in table.strategy]
    return dots(ax, labels, estimates(table, name), [colour_of(label) for label in labels], players and 1 / players)


def _fair_line(ax: Axes, players: int) -> tuple[float, str, str]:
    ax.axhline(1 / players, color=FAINT, linestyle="--", linewidth=1)
    return 1 / players, "fair share", FAINT


def match_rates(result: MatchResult, ax: Axes) -> float:
    best, players = findings.best_row(result.table), len(result.lineup)
    clear = len(result.table) > 1 and sign_of(estimate_in(best), 1 / players, len(result.table)) > 0
    dress(
        ax,
        f"{short(best.strategy)} wins most: {best.win_rate:.1%} of games"
        if clear
        else "No strategy clearly beats the fair share",
        RATE,
    )
    return _strategies(result, result.table.sort_values("win_rate", ascending=False), ax, players)


def seats(result: MatchResult, ax: Axes) -> float:
    seat, players = findings.favoured_seat(result.by_seat), len(result.lineup)
    dress(ax, "No seat is clearly favoured" if seat is None else f"Seat {seat} wins most", RATE)
    return dots(
        ax, [f"seat {each}" for each in range(players)], estimates(result.by_seat), [INK] * players, 1 / players
    )


def scores(result: MatchResult, ax: Axes) -> float:
    table: Any = result.scores
    best = result.table.iloc[result.table.mean_score.argmin()]
    title = f"{short(best.strategy)} averages {best.mean_score:.1f} points a game"
    dress(
        ax,
        title + ", the fewest" * (len(result.table) > 1),
        "points in a game (fewer is better)",
        "share of games, with 95% band",
    )
    for (label, rows), dashes in zip(table.groupby("strategy", sort=False), DASHES, strict=False):
        band(ax, rows.score, estimates(rows, "share"), colour_of(label), dashes)
        ax.lines[-1].set_label(" " + short(named(label, result.cheaters), 40).replace("$", r"\$"))
    as_percent(ax.yaxis)
    ax.set_ylim(0, ax.get_ylim()[1] * (1 + 0.11 * len(result.table)))  # room for the key: these lines end together
    ax.legend(frameon=False, fontsize=9, loc="upper right")
    return 3.8


def margins(result: MatchResult, ax: Axes) -> float:
    table: Any = result.margins
    median = table.margin[table.share.cumsum() >= 0.5].iloc[0]
    dress(
        ax,
        f"Half of games are won by {median} points or fewer",
        "points between the winner and the next",
        "share of games, with 95% band",
    )
    band(ax, table.margin, estimates(table, "share"), INK)
    as_percent(ax.yaxis)
    ax.set_ylim(bottom=0)
    return 3.4


def leaders(result: MatchResult, ax: Axes) -> float:
    table: Any = result.leaders
    dress(ax, f"The leader after one round wins {table.win_rate[0]:.0%} of games", RATE)
    return dots(
        ax,
        [f"leader after round {each}" for each in table.rounds_played],
        estimates(table),
        [INK] * len(table),
        1 / len(result.lineup),
    )


def turns(result: MatchResult, ax: Axes) -> float:
    table: Any = result.by_turn
    places = ["leader", "second", "third", "fourth", "fifth", "sixth"][: len(table)]
    most = findings.best_row(table, "share")
    clear = sign_of(estimate_in(most, "share"), 1 / len(table), len(table)) > 0
    who = places[int(most.turn)] + " player" * bool(most.turn)
    dress(
        ax,
        f"The {who} takes the most disputes" if clear else "No turn clearly takes more disputes",
        "share of disputes taken, with 95% interval",
    )
    return dots(ax, places, estimates(table, "share"), [INK] * len(table), 1 / len(table))


def ranking(result: TournamentResult, ax: Axes) -> float:
    first = result.table.iloc[0]
    title = f"{short(first.strategy)} ranks first" + ", but not clearly" * (not first.beats_next)
    dress(ax, title, "win rate against the pool, with 95% interval")
    return _strategies(result, result.table, ax, result.players)


def invasion(result: TournamentResult, ax: Axes) -> float:
    order, fair = list(result.table.strategy), 1 / result.players
    grid = result.invasion.pivot(index="strategy", columns="field", values="win_rate").loc[order, order].to_numpy()
    reach = max(float(np.nanmax(np.abs(grid - fair))), 0.01)
    norm = TwoSlopeNorm(fair, max(0, fair - reach), min(1, fair + reach))
    image = ax.imshow(grid, cmap="PuOr", norm=norm, aspect="auto")
    for _, row in result.invasion.iterrows():
        unclear, half = sign_of(estimate_in(row), fair) == 0, 50 * (row.win_rate_high - row.win_rate_low)
        text = (
            f"{100 * row.win_rate:.0f}{'?' * unclear}\n±{half:.{int(half < 10)}f}" if len(order) <= 8 else "·" * unclear
        )
        shade = "white" if abs(float(norm(row.win_rate)) - 0.5) > 0.3 else INK
        ax.text(
            order.index(row.field), order.index(row.strategy), text, ha="center", va="center", fontsize=8, color=shade
        )
    labels = [
        literal(f"{number} {short(named(label, result.cheaters), 44)}", 26, 3) for number, label in enumerate(order, 1)
    ]
    ax.set_yticks(range(len(order)), labels, fontsize=8)
    step = 1 if len(order) <= 15 else 3
    ax.set_xticks(range(0, len(order), step), [str(number + 1) for number in range(0, len(order), step)], fontsize=8)
    bar = ax.figure.colorbar(image, ax=ax, aspect=30)
    as_percent(bar.ax.yaxis)
    bar.ax.grid(False)
    bar.set_label(f"win rate (fair share {fair:.0%})", color=FAINT)
    clear, _ = findings.invaders_of(result, order[0])
    title = (
        f"{short(clear[0])} can invade {short(order[0])}" if clear else f"Nothing is shown to invade {short(order[0])}"
    )
    mark = "?" if len(order) <= 8 else "a dot"
    dress(ax, title, f"the field, by number ({mark}: may be the fair share)", "the lone invader")
    return max(
        3.4, 1.7 + len(order) * max(0.08 + 0.14 * max(label.count("\n") + 1, 2 * (len(order) <= 8)) for label in labels)
    )


def alpha_rank(result: TournamentResult, ax: Axes) -> float:
    first = result.alpha_rank.iloc[0]
    dress(
        ax,
        f"A population plays {short(first.strategy)} {first.share:.0%} of the time",
        "share of time, with 95% interval",
    )
    return _strategies(result, result.alpha_rank, ax, None, "share")


def dynamics(result: TournamentResult, ax: Axes) -> float:
    table, ends = result.trajectories[result.trajectories.start == "even"], []
    for (label, rows), dashes in zip(table.groupby("strategy", sort=False), DASHES, strict=False):
        band(ax, rows.time, estimates(rows, "share"), colour_of(label), dashes)
        ends.append((rows.share.iloc[-1], named(label, result.cheaters), colour_of(label)))
    last = findings.best_row(table[table.time == table.time.max()], "share")
    title = (
        f"From an even start, {short(last.strategy)} grows to {last.share:.0%}"
        if last.share_low > 1 / len(ends)
        else "No strategy clearly takes over"
    )
    dress(ax, title, "generations", "share of players, with 95% band")
    ax.set_ylim(-0.02, 1.02)
    as_percent(ax.yaxis)
    return label_ends(ax, ends) + 1.3


def path(result: CompareResult, ax: Axes) -> float:
    row = result.table.iloc[0]
    a, b = short(row.a), short(row.b)
    title = {compare.A_BETTER: f"{a} is better than {b}", compare.B_BETTER: f"{b} is better than {a}"}
    dress(
        ax,
        title.get(result.verdict, f"{a} and {b}: {result.verdict}"),
        "games played",
        "A less B in points, with 95% interval",
    )
    band(ax, result.path.games, estimates(result.path, "difference"), colour_of(row.a))
    ax.axhline(0, color=FAINT, linestyle="--", linewidth=1)
    ax.axhspan(-result.margin, result.margin, color="#DDDDDD", linewidth=0, zorder=0)
    reach = min(1.05, 4 * max(abs(row.difference_low), abs(row.difference_high), result.margin))
    ax.set(xscale="log", ylim=(-reach, reach), xlim=(result.path.games.min() / 1.5, result.path.games.max() * 1.5))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.tick_params(axis="x", which="minor", labelbottom=False)
    as_percent(ax.yaxis, "")
    return label_ends(ax, [(0, "no difference", FAINT)]) + 1.3


def paired_rates(result: CompareResult | TuneResult, ax: Axes) -> float:
    first, second = (f"{short(row.strategy)} wins {row.win_rate:.1%}" for _, row in result.rates.iterrows())
    dress(ax, f"{first}, and {second}", RATE)
    return _strategies(result, result.rates, ax, len(result.field) + 1) + 0.3


def curves(result: SweepResult, ax: Axes) -> float:
    """Lines along the numeric axis with the most values, or rows if there is none or too many lines."""
    table, (best, _, clear) = result.table, findings.sweep_extremes(result)
    name = short(result.strategy) + " (sees its own tiles)" * bool(best.cheats)
    title = (
        f"{name} {findings.does_best(result)} at {short(findings.point_of(result, best), 70)}"
        if clear
        else f"No setting of {name} is clearly best"
    )
    numeric = [axis for axis in result.axes if table[axis].dtype.kind in "if" and table[axis].nunique() > 1]
    along = max(numeric, key=lambda axis: table[axis].nunique(), default=None)
    sizes = table.fair_share.nunique() > 1
    if along is None or len(table) > MOST_LINES * table[along].nunique():
        rows = table.nlargest(MOST_ROWS, "win_rate") if len(table) > MOST_ROWS else table
        dress(ax, title, RATE + f" (the best {MOST_ROWS} of {len(table):,} points)" * (len(table) > MOST_ROWS))
        labels = [findings.point_of(result, row) for _, row in rows.iterrows()]
        return (
            dots(
                ax,
                labels,
                estimates(rows),
                [colour_of(result.strategy)] * len(rows),
                None if sizes else best.fair_share,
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
            ends.append((share, _fair_line(ax, round(1 / share))[1] + f" of {1 / share:.0f}" * sizes, FAINT))
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=table[along].dtype.kind == "i"))
    dress(ax, title, along, RATE)
    as_percent(ax.yaxis)
    return label_ends(ax, ends) + 1.6


def history(result: TuneResult, ax: Axes) -> float:
    table, gain = result.history, estimate_in(result.table.iloc[0], "gain")
    title = (
        f"Tuning changed the win rate by {100 * gain.value:+.1f} points"
        if sign_of(gain)
        else "Tuning made no clear difference"
    )
    dress(ax, title, "generation (grey: each candidate, on the tuning deals)", RATE)
    ax.vlines(table.generation, table.win_rate_low, table.win_rate_high, color="#DDDDDD")
    ax.plot(table.generation, table.win_rate, ".", color="#999999")
    ends = [_fair_line(ax, len(result.field) + 1)]
    for rate, word, colour in zip(estimates(result.rates), ("tuned", "start"), PALETTE[::2], strict=False):
        ax.axhspan(rate.low, rate.high, color=colour, alpha=0.2, linewidth=0)
        ax.axhline(rate.value, color=colour)
        ends.append((rate.value, f"{word}, fresh deals", colour))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    as_percent(ax.yaxis)
    return label_ends(ax, ends) + 1.3


Chart = Callable[[Any, Axes], float]
CHARTS: dict[str, dict[str, Chart]] = {
    "match": {
        "win_rates": match_rates,
        "seats": seats,
        "scores": scores,
        "margins": margins,
        "leaders": leaders,
        "turns": turns,
    },
    "tournament": {"ranking": ranking, "invasion": invasion, "alpha_rank": alpha_rank, "dynamics": dynamics},
    "compare": {"path": path, "win_rates": paired_rates},
    "sweep": {"curves": curves},
    "tune": {"history": history, "win_rates": paired_rates},
}


def charts_of(result: Result) -> dict[str, Chart]:
    """Those that this result has the data for, the main one first."""
    plain = isinstance(result, MatchResult) and result.statistics is None
    return dict(itertools.islice(CHARTS[result.kind].items(), 2 if plain else None))


def plot(result: Result, chart: str | None, ax: Axes | None) -> Axes:
    available = charts_of(result)
    name = next(iter(available)) if chart is None else chart
    if name not in available:
        if name in CHARTS[result.kind]:
            raise InputError(f"the {name} chart needs a match played with statistics=True")
        raise unknown("chart", name, available)
    if ax is not None:
        available[name](result, ax)
        return ax
    from matplotlib import pyplot

    figure, own = pyplot.subplots(layout="constrained")
    figure.set_size_inches(WIDTH, available[name](result, own))
    return own
