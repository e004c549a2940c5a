"""The findings of `match`, each from one of its tables."""

from collections.abc import Collection, Sequence

import pandas as pd

from impar_sim.experiments.results import starts
from impar_sim.experiments.results.rate_wording import against_fair_share, standings
from impar_sim.reporting.findings import Finding
from impar_sim.reporting.phrases import ORDINALS, allowing_for, amount, company, counted, more_games, named, percent
from impar_sim.stats.comparisons import best_row, clear_best, estimate_in, estimates, may_be_best, sign_of
from impar_sim.stats.intervals import difference_of

TURNS = ("leader", *(f"{ordinal} player" for ordinal in ORDINALS[1:]))
_SLIGHT = 0.01  # a gap between seats that is surely under this hardly matters


def standings_in(table: pd.DataFrame, players: int) -> list[int]:
    """For each strategy or seat, 1 if it is clearly above the fair share, -1 if clearly below, and otherwise 0."""
    return standings(estimates(table), players, comparisons_in(table))


def comparisons_in(table: pd.DataFrame) -> int:
    """The rows share all the wins, so two of them make a single comparison."""
    return len(table) if len(table) > 2 else 1


def name_for_leader(lowest_wins: bool) -> str:
    return "leader" if lowest_wins else "lowest total"


def median_margin(margins: pd.DataFrame) -> int:
    return int(margins.margin[margins.share.cumsum() >= 0.5].iloc[0])


def best_strategy(table: pd.DataFrame, lineup: Sequence[str], cheaters: Collection[str]) -> Finding:
    best = best_row(table)
    name = named(best.strategy, cheaters)
    others = [label for label in lineup if label != best.strategy]
    if not others:
        score = amount(estimate_in(best, "mean_score"), " points")
        return Finding(f"{name} plays in every seat", f"a player scores {score}")

    players = len(lineup)
    among = comparisons_in(table)
    rate = estimate_in(best)
    wins = f"{percent(rate, estimates(table))} of games at a table with {company(others, cheaters)}"
    if standings_in(table, players)[table.win_rate.argmax()] <= 0:
        who = f"each copy of {name}" if best.copies > 1 else name
        evidence = f"{who} wins {wins}; {against_fair_share(rate, players, among)}"
        return Finding("No strategy clearly beats the fair share", evidence)

    how_much = "most" if among == 1 or clear_best(table) is not None else "more than its share"
    evidence = f"{wins}, above the fair share of {1 / players:.1%}"
    if best.copies > 1:
        evidence = f"for each copy, {evidence}"
    return Finding(f"{name} wins {how_much}", evidence, best.strategy)


def best_seat(by_seat: pd.DataFrame, is_mixed_with_strategies: bool) -> Finding:
    players = len(by_seat)
    if not any(standings_in(by_seat, players)):
        evidence = f"each may win the fair share of {1 / players:.1%}{allowing_for(comparisons_in(by_seat))}"
        return Finding("No seat is clearly favoured", evidence)
    best = best_row(by_seat)
    worst = by_seat.iloc[by_seat.win_rate.argmin()]
    seat = int(best.seat)
    correlation = -1 / (players - 1)  # what one seat wins, the others lose
    gap = difference_of(estimate_in(best), estimate_in(worst), correlation)
    lead = f"{more_games(gap)} than the worst, seat {int(worst.seat)}"
    if is_mixed_with_strategies:
        lead += "; with fixed seats, that mixes the seat's effect with its strategy's"
    if gap.high < _SLIGHT:
        return Finding("Seats hardly matter", f"the best, seat {seat}, wins {lead}")
    if clear_best(by_seat) is None:
        return Finding("The seats are not equal", f"seat {seat} wins {lead}")
    return Finding(f"Seat {seat} wins most", lead, seat)


def may_win_most(by_seat: pd.DataFrame) -> list[bool]:
    """For each seat of games from a start, whether it is not clearly behind the best.

    Two seats may share all the wins, so that what one gains by chance the other loses. The test allows for that.
    """
    return may_be_best(estimates(by_seat), correlation=-1)


def likeliest_winner(
    by_seat: pd.DataFrame, lineup: Sequence[str], cheaters: Collection[str], start: starts.Start
) -> Finding:
    """Which seat wins most from a start, and how the seat to move does."""
    rates = estimates(by_seat)
    best = int(by_seat.win_rate.argmax())
    mover = start["seat"]

    seats = list(dict.fromkeys([best, mover]))
    names = [starts.seat_with_turn(start, seat) for seat in seats]
    wins = [f"{percent(rates[seat], rates)} of games as {named(lineup[seat], cheaters)}" for seat in seats]
    clauses = [f"{name} wins {share}" for name, share in zip(names, wins, strict=True)]
    from_here = f"From this {starts.noun_for(start)}"
    if may_win_most(by_seat).count(True) > 1:
        return Finding(f"{from_here}, no seat clearly wins most", "; ".join(clauses))
    return Finding(f"{from_here}, {names[0]} wins most", "; ".join([wins[0], *clauses[1:]]), best)


def fewest_points(table: pd.DataFrame, cheaters: Collection[str], is_from_start: bool) -> Finding:
    if len(table) == 1 or is_from_start:  # from a start, a score says more of the seat than of the strategy
        return Finding("How the scores spread")
    fewest = clear_best(table, "mean_score", sign=-1)
    if fewest is None:
        return Finding("No strategy clearly scores fewest")
    return Finding(f"{named(fewest.strategy, cheaters)} scores the fewest points", subject=fewest.strategy)


def usual_margin(margins: pd.DataFrame, lowest_wins: bool) -> Finding:
    median = median_margin(margins)
    if median == 0:
        return Finding("At least half of these games were level on points")
    at_most = "1 point" if median == 1 else f"{counted(median, 'point')} or fewer"
    if lowest_wins:
        return Finding(f"At least half of these games were won by {at_most}")
    return Finding(f"In at least half of these games the two lowest totals differed by {at_most}")


def early_lead(early_leaders: pd.DataFrame, players: int, lowest_wins: bool, is_from_start: bool) -> Finding:
    if early_leaders.empty:
        return Finding("With one round to play, there is no early leader")
    rate = estimate_in(early_leaders.iloc[0])
    rounds = int(early_leaders.rounds_played.iloc[0])
    when = "after the first round" if rounds == 1 else f"after round {rounds}"
    if not lowest_wins:
        lead = f"The lowest total {when}"
    elif is_from_start:
        lead = f"The lead {when}"
    else:
        lead = "An early lead"
    claim = f"{lead} helps" if sign_of(rate, 1 / players) > 0 else f"{lead} is not shown to help"
    leader = name_for_leader(lowest_wins)
    return Finding(claim, f"the {leader} {when} goes on to win {percent(rate, estimates(early_leaders))} of games")


def busiest_turn(by_turn: pd.DataFrame) -> Finding:
    most = clear_best(by_turn, "share")
    if most is None:
        return Finding("No turn clearly takes most disputes")
    share = percent(estimate_in(most, "share"), estimates(by_turn, "share"))
    return Finding(f"The {TURNS[int(most.turn)]} takes the most disputes", share)
