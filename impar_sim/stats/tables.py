"""The rows of a match's tables, from its tally."""

from typing import Any

import numpy as np
import pandas as pd

from impar_sim.engine.rules import WIN
from impar_sim.engine.simulator import game_statistics
from impar_sim.engine.simulator import tallying as measures
from impar_sim.engine.simulator.recombining import ENTRY_COLUMNS, SEAT_COLUMNS
from impar_sim.engine.simulator.tallying import sum_and_squares
from impar_sim.running.blocks import RIVAL_COLUMN, Blocks
from impar_sim.running.collectors import Paired, SeatRows, Statistics
from impar_sim.running.matchups import Matchup
from impar_sim.running.tallies import Tally
from impar_sim.stats.intervals import (
    LEVEL,
    Estimate,
    around,
    difference_interval,
    difference_sums,
    mean_interval,
    rate_from_spread,
    rate_interval,
    ratio_interval,
    spread_of,
    student_half_width,
    wilson,
)
from impar_sim.stats.moments import Moments, mean_in
from impar_sim.stats.recombined import measured_spread, rate_and_spread

Row = dict[str, Any]


def _share_of_wins(matchup: Matchup, tally: Tally, played: tuple[int, int], column: int, level: float) -> Estimate:
    """An entry's or a seat's share of the wins.

    `played` is that measure's sum and squares, and `column` is where recombined blocks have it.
    """
    whole = WIN * matchup.rotations
    if Blocks not in tally:
        return rate_interval(*played, tally.deals, whole, level)
    as_played = spread_of(*played, tally.deals) / whole**2
    rate, spread = rate_and_spread(tally, matchup.rotations, {column: 1}, as_played, level)
    return rate_from_spread(rate, spread, tally.deals, level)


def recombined_difference(matchup: Matchup, tally: Tally) -> tuple[float, float]:
    """The first entry's win rate less its rival's in recombined games, and the spread for its interval."""
    total, squares, most = difference_sums(tally[Paired].differences)
    as_played = spread_of(total, squares, tally.deals) / most**2
    return rate_and_spread(tally, matchup.rotations, {ENTRY_COLUMNS: 1, RIVAL_COLUMN: -1}, as_played)


def measured_difference_spread(matchup: Matchup, tally: Tally) -> float:
    """The spread of the recombined difference as the blocks show it, without the widening that an interval needs."""
    _, spread, _ = measured_spread(tally, matchup.rotations, [ENTRY_COLUMNS, RIVAL_COLUMN], np.array([[1, -1]]))
    return 0.0 if spread is None else spread.item()


def paired_difference(matchup: Matchup, tally: Tally) -> Estimate:
    """The first entry's win rate less its rival's, whether or not the games were recombined."""
    if Blocks in tally:
        mean, spread = recombined_difference(matchup, tally)
        if spread and tally.deals > 1:
            return around(mean, student_half_width(spread, tally.deals, LEVEL), -1.0, 1.0)
    return difference_interval(tally[Paired].differences)


def _mean_score(matchup: Matchup, points: tuple[int, int], deals: int, copies: int, level: float) -> Row:
    """The columns of a mean score. `points` is the sum and the squares, over deals, of what so many copies scored."""
    setup = matchup.setup
    seats = copies * matchup.rotations
    least = setup.least_in_a_game * seats
    # Without a house rule for scores, all the seats of a game together get no more than one could.
    most = setup.most_in_a_game * (seats if setup.has_house_scores else matchup.rotations)
    return mean_interval(*points, deals, least, most, level).scaled(1 / seats).columns("mean_score")


def entry_row(matchup: Matchup, tally: Tally, entry: int = 0, level: float = LEVEL, of_rival: bool = False) -> Row:
    """One entry's win rate and mean score, per copy."""
    copies = matchup.lineup.count(entry)
    sums = tally[Paired].rival_sums if of_rival else tally.sums
    if copies == len(matchup.lineup):
        share = Estimate(1.0, 1.0, 1.0)  # one of them must win
    else:
        column = RIVAL_COLUMN if of_rival else ENTRY_COLUMNS + entry
        share = _share_of_wins(matchup, tally, sum_and_squares(sums, measures.ENTRY_SHARES + entry), column, level)
    points = sum_and_squares(sums, measures.ENTRY_POINTS + entry)
    return share.scaled(1 / copies).columns("win_rate") | _mean_score(matchup, points, tally.deals, copies, level)


def _without_luck(matchup: Matchup, tally: Tally, name: str, level: float, must_win: bool = False) -> Row:
    """The columns that replace those of an entry or a seat, if the luck was taken out. Otherwise there are none."""
    if Moments not in tally or name not in tally[Moments].by_name:
        return {}
    moments = tally[Moments].by_name[name]
    setup = matchup.setup
    score = mean_in(moments, 1, setup.least_in_a_game, setup.most_in_a_game, level).columns("mean_score")
    if must_win:
        return score
    return mean_in(moments, 0, 0, 1, level).columns("win_rate") | score


def strategy_rows(matchup: Matchup, tally: Tally, level: float = LEVEL) -> list[Row]:
    """A row for each entry."""
    return [
        {
            "strategy": player.label,
            "copies": matchup.lineup.count(entry),
            **entry_row(matchup, tally, entry, level),
            **_without_luck(matchup, tally, f"entry {entry}", level, must_win=len(matchup.entries) == 1),
        }
        for entry, player in enumerate(matchup.entries)
    ]


def paired_rows(matchup: Matchup, tally: Tally, level: float = LEVEL) -> list[Row]:
    """A row for the first entry, and then one for its rival."""
    assert matchup.rival is not None
    own = entry_row(matchup, tally, level=level) | _without_luck(matchup, tally, "entry 0", level)
    rivals = entry_row(matchup, tally, level=level, of_rival=True) | _without_luck(matchup, tally, "rival", level)
    return [{"strategy": matchup.entries[0].label, **own}, {"strategy": matchup.rival.label, **rivals}]


def seat_rows(matchup: Matchup, tally: Tally, level: float = LEVEL) -> list[Row]:
    """A row for each seat."""
    rows = []
    for seat in range(len(matchup.lineup)):
        shares = sum_and_squares(tally.sums, measures.SEAT_SHARES + seat)
        points = sum_and_squares(tally.sums, measures.SEAT_POINTS + seat)
        rows.append(
            {
                "seat": seat,
                **_share_of_wins(matchup, tally, shares, SEAT_COLUMNS + seat, level).columns("win_rate"),
                **_mean_score(matchup, points, tally.deals, 1, level),
                **_without_luck(matchup, tally, f"seat {seat}", level),
            }
        )
    return rows


def _from_the_start(sums: list[int], deals: int, per_round: int, count_before: int, before: int) -> list[int]:
    """A statistic's five sums, for what was played from a starting point on.

    The engine counts over whole rounds, each of which has `per_round` plays or disputes. In every deal, `before` of
    those came before the start, and added `count_before` to the count. The new base is in plays or disputes.
    """
    count, squares, rounds, squared_rounds, products = sums
    base = per_round * rounds
    return [
        count - deals * count_before,
        squares - 2 * count_before * count + deals * count_before**2,
        base - deals * before,
        per_round**2 * squared_rounds - 2 * before * base + deals * before**2,
        per_round * products - before * count - count_before * base + deals * count_before * before,
    ]


def statistics_tables(matchup: Matchup, tally: Tally) -> dict[str, pd.DataFrame]:
    """The tables of the game's own statistics, by name. They are of what was played from any starting point on."""
    statistics = tally[Statistics].counts
    players = len(matchup.lineup)
    disputes = matchup.setup.tiles_each  # in a round
    start = matchup.starting_point

    def rate(statistic: int, whole: int, name: str = "share") -> Row:
        return ratio_interval(game_statistics.ratio_sums(statistics, statistic), tally.deals, whole).columns(name)

    def rate_in_rounds(statistic: int, per_round: int, count_before: int, before: int) -> Row:
        """The share of the plays or the disputes. The arguments are those of `_from_the_start`."""
        sums = game_statistics.ratio_sums(statistics, statistic)
        sums = _from_the_start(sums, tally.deals, per_round, count_before, before)
        return ratio_interval(sums, tally.deals, 1).columns("share")

    def real_choices() -> Row:
        return rate_in_rounds(game_statistics.REAL_CHOICE, disputes * players, 0, start.plays_before if start else 0)

    def taken_by(turn: int) -> Row:
        taken_before = start.taken_before(turn) if start else 0
        disputes_before = start.disputes_before if start else 0
        return rate_in_rounds(game_statistics.TURN_WINS + turn, disputes, taken_before, disputes_before)

    def histogram(entry: int | None, name: str) -> list[Row]:
        """The bars of an entry's scores, or of the margins. A whole deal counts as one trial, which is safe."""
        counts = game_statistics.histogram(statistics, matchup.setup, entry)
        total = sum(counts.values())
        seen = [value for value, count in counts.items() if count]
        return [
            {name: value, "count": counts[value], **wilson(counts[value] / total, tally.deals).columns("share")}
            for value in range(seen[0], seen[-1] + 1)
        ]

    scores = []
    for entry, player in enumerate(matchup.entries):
        scores += [{"strategy": player.label, **row} for row in histogram(entry, "score")]
    leaders = []
    for round_ in range(start.round if start else 0, matchup.rules.rounds):
        statistic = game_statistics.LEADER_WINS + round_
        _, _, games_that_reached_it, *_ = game_statistics.ratio_sums(statistics, statistic)
        if games_that_reached_it:
            leaders.append({"rounds_played": round_ + 1, **rate(statistic, game_statistics.LEADER_UNIT, "win_rate")})
    rows = {
        "statistics": [
            {"statistic": "tie_break", **rate(game_statistics.TIE_BREAK, 1)},
            {"statistic": "shared_win", **rate(game_statistics.SHARED_WIN, 1)},
            {"statistic": "real_choice", **real_choices()},
        ],
        "scores": scores,
        "margins": histogram(None, "margin"),
        "leaders": leaders,
        "by_turn": [{"turn": turn, **taken_by(turn)} for turn in range(players)],
    }
    return {name: pd.DataFrame(table) for name, table in rows.items()}


def per_game_table(matchup: Matchup, tally: Tally) -> pd.DataFrame:
    """One row for each seat of each game. A round that a game did not reach scores 0."""
    entries, shares, rounds, *scores = tally[SeatRows].as_array(matchup.rules.rounds).T
    game, seat = np.divmod(np.arange(len(entries)), len(matchup.lineup))
    labels = np.array([player.label for player in matchup.entries], object)
    columns = {
        "game": game,
        "deal": game // matchup.rotations,
        "seat": seat,
        "strategy": labels[entries],
        "win": shares / WIN,
        "score": np.sum(scores, axis=0, dtype=np.int64),
    }
    if matchup.rules.target:
        columns["rounds"] = rounds.astype(np.int64)
    for round_, points in enumerate(scores):
        columns[f"round_{round_}"] = points.astype(np.int64)
    return pd.DataFrame(columns)
