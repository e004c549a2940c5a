"""The charts of a match."""

from typing import Any

from matplotlib.axes import Axes

from impar_sim.reporting import findings
from impar_sim.reporting.charts.win_rates import RATE, strategy_dots
from impar_sim.reporting.drawing import (
    DASHES,
    INK,
    as_percent,
    band,
    colour_of,
    dots,
    dress,
    short,
)
from impar_sim.reporting.phrases import estimate_in, estimates, named, sign_of
from impar_sim.results.kinds import MatchResult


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
    return strategy_dots(result, result.table.sort_values("win_rate", ascending=False), ax, players)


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
