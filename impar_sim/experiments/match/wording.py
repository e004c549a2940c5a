"""The result of `match` in words and tables."""

import math
from typing import Any

import pandas as pd

from impar_sim.engine.rules import RULEBOOK
from impar_sim.experiments.match.result import MatchResult
from impar_sim.experiments.results.wording import Wording, setting_with
from impar_sim.reporting.findings import STANDING, Finding, Findings, against_fair_share, standings, with_standings
from impar_sim.reporting.phrases import amount, company, counted, more_games, named, percent
from impar_sim.reporting.tables import COUNT, RATE, RESULTS, STRATEGY, TEXT, CaptionedTable
from impar_sim.stats.comparisons import best_row, clear_best, estimate_in, estimates, sign_of
from impar_sim.stats.intervals import Estimate, difference_of

TURNS = ("leader", *(f"{each} player" for each in ("second", "third", "fourth", "fifth", "sixth")))
SLIGHT = 0.01  # a gap between seats that is surely under this hardly matters

_STATISTICS = {
    "tie_break": "games tied on total points",
    "shared_win": "games with a shared win",
    "real_choice": "plays with a real choice",
}


def standings_in(result: MatchResult, table: pd.DataFrame) -> list[int]:
    """Of strategies or seats, which share all the wins, so that two make one comparison."""
    return standings(estimates(table), len(result.lineup), _comparisons(table))


def _comparisons(table: pd.DataFrame) -> int:
    return len(table) if len(table) > 2 else 1


def leaders_before_the_end(result: MatchResult) -> pd.DataFrame:
    """Whoever leads after the last round has won, but for ties."""
    table: Any = result.leaders
    return table[table.rounds_played < result.rules.rounds]


def lowest_wins(result: MatchResult) -> bool:
    """Under a house rule for the winners it may not, and the statistics still go by the lowest total."""
    return result.rules.winners == RULEBOOK


def leader_in(result: MatchResult) -> str:
    return "leader" if lowest_wins(result) else "lowest total"


def median_margin(margins: pd.DataFrame) -> int:
    return int(margins.margin[margins.share.cumsum() >= 0.5].iloc[0])


def _verdicts(result: MatchResult) -> Findings:
    found = {"win_rates": _strategies(result), "seats": _seats(result)}
    if result.margins is None or result.leaders is None or result.by_turn is None:
        return found
    return found | {
        "scores": _scores(result),
        "margins": _margins(result.margins, lowest_wins(result)),
        "leaders": _leaders(result),
        "turns": _turns(result.by_turn),
    }


def _strategies(result: MatchResult) -> Finding:
    players, best = len(result.lineup), best_row(result.table)
    name, others = named(best.strategy, result.cheaters), [label for label in result.lineup if label != best.strategy]
    if not others:
        score = f"a player scores {amount(estimate_in(best, 'mean_score'), ' points')}"
        return Finding(f"{name} plays in every seat", score)
    among, rate = _comparisons(result.table), estimate_in(best)
    table = f"of games at a table with {company(others, result.cheaters)}"
    if standings_in(result, result.table)[result.table.win_rate.argmax()] <= 0:
        who = f"each copy of {name}" if best.copies > 1 else name
        evidence = f"{who} wins {percent(rate)} {table}; {against_fair_share(rate, players, among)}"
        return Finding("No strategy clearly beats the fair share", evidence)
    claim = "most" if among == 1 or clear_best(result.table) is not None else "more than its share"
    each = " for each copy," if best.copies > 1 else ""
    evidence = f"{each} {percent(rate)} {table}, above the fair share of {1 / players:.1%}".lstrip()
    return Finding(f"{name} wins {claim}", evidence, best.strategy)


def _seats(result: MatchResult) -> Finding:
    table, players = result.by_seat, len(result.lineup)
    if not any(standings_in(result, table)):
        evidence = f"each may win the fair share of {1 / players:.1%}"
        return Finding("No seat is clearly favoured", evidence)
    first, last = best_row(table), table.iloc[table.win_rate.argmin()]
    gap = _gap_between_seats(estimate_in(first), estimate_in(last), players)
    lead = f"{more_games(gap)} than the worst, seat {last.seat:.0f}"
    if result.fixed_seats and len(result.table) > 1:
        lead += "; with fixed seats, that mixes the seat's effect with its strategy's"
    if gap.high < SLIGHT:
        return Finding("Seats hardly matter", f"the best, seat {first.seat:.0f}, wins {lead}")
    if clear_best(table) is None:
        return Finding("The seats are not equal", f"seat {first.seat:.0f} wins {lead}")
    return Finding(f"Seat {first.seat:.0f} wins most", lead, int(first.seat))


def _gap_between_seats(one: Estimate, other: Estimate, players: int) -> Estimate:
    """What one seat wins the others lose, so two seats' rates have a correlation of about -1 / (players - 1)."""
    value, low, high = difference_of(one, other)
    stretch = math.sqrt(players / (players - 1))
    return Estimate(value, value - stretch * (value - low), min(1.0, value + stretch * (high - value)))


def _scores(result: MatchResult) -> Finding:
    if len(result.table) == 1:
        return Finding("How the scores spread")
    fewest = clear_best(result.table, "mean_score", -1)
    if fewest is None:
        return Finding("No strategy clearly scores fewest")
    return Finding(f"{named(fewest.strategy, result.cheaters)} scores the fewest points", subject=fewest.strategy)


def _margins(margins: pd.DataFrame, decide: bool) -> Finding:
    median = median_margin(margins)
    if median == 0:
        return Finding("At least half of these games were level on points")
    most = counted(median, "point") + (" or fewer" if median > 1 else "")
    if not decide:
        return Finding(f"In at least half of these games the two lowest totals differed by {most}")
    return Finding(f"At least half of these games were won by {most}")


def _leaders(result: MatchResult) -> Finding:
    leaders = leaders_before_the_end(result)
    if not len(leaders):
        return Finding("A game of one round has no early leader")
    rate = estimate_in(leaders.iloc[0])
    lead = "An early lead" if lowest_wins(result) else "The lowest total after one round"
    claim = f"{lead} helps" if sign_of(rate, 1 / len(result.lineup)) > 0 else f"{lead} is not shown to help"
    return Finding(claim, f"the {leader_in(result)} after the first round goes on to win {percent(rate)} of games")


def _turns(by_turn: pd.DataFrame) -> Finding:
    most = clear_best(by_turn, "share")
    if most is None:
        return Finding("No turn clearly takes most disputes")
    return Finding(f"The {TURNS[int(most.turn)]} takes the most disputes", percent(estimate_in(most, "share")))


def _missing_chart(name: str) -> str:
    return f"the {name} chart needs a match played with statistics=True"


def _setting(result: MatchResult) -> str:
    seats = "fixed seats" if result.fixed_seats else "seats rotated"
    return setting_with(result, f"{len(result.lineup)} players, {seats}")


def _tables(result: MatchResult) -> list[CaptionedTable]:
    strategies, seats = (with_standings(each, standings_in(result, each)) for each in (result.table, result.by_seat))
    statistics = None if result.statistics is None else result.statistics.replace({"statistic": _STATISTICS})
    leaders = None if result.leaders is None else leaders_before_the_end(result)
    turns = None if result.by_turn is None else result.by_turn.assign(turn=TURNS[: len(result.by_turn)])
    standing = {STANDING: TEXT} if len(strategies) > 1 else {}
    return [
        CaptionedTable(
            "By strategy, for each copy", strategies, {"strategy": STRATEGY, "copies": COUNT, **RESULTS, **standing}
        ),
        CaptionedTable("By seat", seats, {"seat": COUNT, **RESULTS, STANDING: TEXT}),
        CaptionedTable("The game's statistics", statistics, {"statistic": TEXT, "share": RATE}),
        CaptionedTable(
            f"How often the {leader_in(result)} goes on to win", leaders, {"rounds_played": COUNT, "win_rate": RATE}
        ),
        CaptionedTable("Who takes a dispute", turns, {"turn": TEXT, "share": RATE}),
    ]


WORDING = Wording(_setting, _verdicts, _tables, missing_chart=_missing_chart)
