"""The charts of `match`."""

from typing import Any

from matplotlib.axes import Axes

from impar_sim.experiments.match.result import MatchResult
from impar_sim.experiments.match.wording import (
    TURNS,
    leader_in,
    leaders_before_the_end,
    lowest_wins,
    median_margin,
    standings_in,
)
from impar_sim.experiments.results.rate_charts import WIN_RATE, strategy_dots
from impar_sim.reporting.drawing import as_percent, band, dots, dress, guide, hollow_means
from impar_sim.reporting.findings import standings
from impar_sim.reporting.fitting import is_cramped, room
from impar_sim.reporting.lettering import literal, shortened
from impar_sim.reporting.phrases import marked
from impar_sim.reporting.style import DASHES, colours_for, main_colour
from impar_sim.stats.comparisons import estimates, may_be_best

_UNCLEAR = "may be the fair share"
_SHARE = "share of games, with 95% band"


def match_rates(result: MatchResult, ax: Axes) -> float:
    table = result.table.sort_values("win_rate", ascending=False)
    solid = [bool(sign) or len(table) == 1 for sign in standings_in(result, table)]
    dress(ax, WIN_RATE + hollow_means(_UNCLEAR, solid))
    return strategy_dots(result, table, ax, len(result.lineup), solid=solid)


def seats(result: MatchResult, ax: Axes) -> float:
    players, solid = len(result.lineup), list(map(bool, standings_in(result, result.by_seat)))
    dress(ax, WIN_RATE + hollow_means(_UNCLEAR, solid))
    labels = [f"seat {each}" for each in range(players)]
    return dots(ax, labels, estimates(result.by_seat), [main_colour(ax)] * players, 1 / players, solid=solid)


def scores(result: MatchResult, ax: Axes) -> float:
    table: Any = result.scores
    labels, means = list(result.table.strategy), estimates(result.table, "mean_score")
    names, lines = shortened(labels, 16 if is_cramped(ax) else room(ax, 56)), []
    dress(
        ax,
        "points in a game" + "; fewer is better" * lowest_wins(result),
        _SHARE,
        "upright lines: the means, with 95% interval",
    )
    for label, mean, colour, dashes in zip(labels, means, colours_for(ax, labels), DASHES, strict=False):
        rows = table[table.strategy == label]
        band(ax, rows.score, estimates(rows, "share"), colour, dashes)
        lines.append(ax.lines[-1])
        ax.axvspan(mean.low, mean.high, ymax=0.2, color=colour, alpha=0.25, linewidth=0)
        ax.axvline(mean.value, ymax=0.2, color=colour, linestyle=dashes, marker="")
    as_percent(ax.yaxis)
    ax.set_ylim(0, ax.get_ylim()[1] * (1 + 0.11 * len(labels)))  # room for the key: these lines end together
    keys = [" " + literal(marked(names[label], label in result.cheaters), room(ax, 60)) for label in labels]
    ax.legend(lines, keys, loc="upper right").set_in_layout(False)
    return 3.6


def margins(result: MatchResult, ax: Axes) -> float:
    table: Any = result.margins
    between = "the winner and the next" if lowest_wins(result) else "the two lowest totals"
    dress(ax, f"points between {between}", _SHARE, "dashed: the median")
    band(ax, table.margin, estimates(table, "share"), main_colour(ax))
    ax.axvline(median_margin(table), **guide(ax))
    as_percent(ax.yaxis)
    ax.set_ylim(bottom=0)
    return 3.2


def leaders(result: MatchResult, ax: Axes) -> float:
    table, players = leaders_before_the_end(result), len(result.lineup)
    solid = list(map(bool, standings(estimates(table), players, 1)))
    dress(ax, WIN_RATE + hollow_means(_UNCLEAR, solid))
    labels = [f"{leader_in(result)} after round {each}" for each in table.rounds_played]
    return dots(ax, labels, estimates(table), [main_colour(ax)] * len(table), 1 / players, solid=solid)


def turns(result: MatchResult, ax: Axes) -> float:
    shares = estimates(result.by_turn, "share")
    solid = may_be_best(shares)
    dress(ax, "share of disputes taken, with 95% interval" + hollow_means("clearly not the most", solid))
    return dots(ax, TURNS[: len(shares)], shares, [main_colour(ax)] * len(shares), 1 / len(shares), solid=solid)


CHARTS = {
    "win_rates": match_rates,
    "seats": seats,
    "scores": scores,
    "margins": margins,
    "leaders": leaders,
    "turns": turns,
}
