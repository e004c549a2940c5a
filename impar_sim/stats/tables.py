"""The rows of a match's tables, from its tally."""

from typing import Any

import numpy as np
import pandas as pd

from impar_sim.engine.rules import WIN
from impar_sim.engine.simulator import game_hooks
from impar_sim.engine.simulator import tallying as measures
from impar_sim.engine.simulator.recombining import ENTRY_COLUMNS, SEAT_COLUMNS
from impar_sim.engine.simulator.tallying import sum_and_squares
from impar_sim.running.blocks import RIVAL_COLUMN
from impar_sim.running.matchups import Matchup, Tally
from impar_sim.stats.intervals import (
    LEVEL,
    Estimate,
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
from impar_sim.stats.moments import mean_in
from impar_sim.stats.recombined import measured_spread, rate_and_spread

Row = dict[str, Any]


def _share_of_wins(matchup: Matchup, tally: Tally, played: tuple[int, int], column: int, level: float) -> Estimate:
    """`played` is a measure's sum and squares, and `column` the same measure among recombined blocks."""
    whole = WIN * matchup.rotations
    if not tally.blocks:
        return rate_interval(*played, tally.deals, whole, level)
    as_played = spread_of(*played, tally.deals) / whole**2
    rate, spread = rate_and_spread(tally, matchup.rotations, {column: 1}, as_played, level)
    return rate_from_spread(rate, spread, tally.deals, level)


def recombined_difference(matchup: Matchup, tally: Tally) -> tuple[float, float]:
    """The first entry's win rate less its rival's, and the spread of that."""
    total, squares, most = difference_sums(tally.differences)
    as_played = spread_of(total, squares, tally.deals) / most**2
    return rate_and_spread(tally, matchup.rotations, {ENTRY_COLUMNS: 1, RIVAL_COLUMN: -1}, as_played)


def measured_difference_spread(matchup: Matchup, tally: Tally) -> float:
    """The same spread as the blocks show it, without the widening that an interval needs."""
    _, spread, _ = measured_spread(tally, matchup.rotations, [ENTRY_COLUMNS, RIVAL_COLUMN], np.array([[1, -1]]))
    return 0.0 if spread is None else spread.item()


def paired_difference(matchup: Matchup, tally: Tally) -> Estimate:
    """The difference with its interval, however the games were played."""
    if tally.blocks:
        mean, spread = recombined_difference(matchup, tally)
        if spread and tally.deals > 1:
            half = student_half_width(spread, tally.deals, LEVEL)
            return Estimate(mean, max(-1.0, mean - half), min(1.0, mean + half))
    return difference_interval(tally.differences)


def _mean_score(matchup: Matchup, sums: list[int], deals: int, measure: int, copies: int, level: float) -> Row:
    seats = copies * matchup.rotations
    setup = matchup.setup
    most = setup.most_in_a_game * (seats if setup.has_house_scores else matchup.rotations)
    mean = mean_interval(*sum_and_squares(sums, measure), deals, setup.least_in_a_game * seats, most, level)
    return mean.scaled(1 / seats).columns("mean_score")


def entry_row(matchup: Matchup, tally: Tally, entry: int = 0, level: float = LEVEL, of_rival: bool = False) -> Row:
    """One entry's win rate and mean score, per copy."""
    copies, deals = matchup.lineup.count(entry), tally.deals
    sums, column = (tally.rival_sums, RIVAL_COLUMN) if of_rival else (tally.sums, ENTRY_COLUMNS + entry)
    share = _share_of_wins(matchup, tally, sum_and_squares(sums, measures.ENTRY_SHARES + entry), column, level)
    rate = (Estimate(1.0, 1.0, 1.0) if copies == len(matchup.lineup) else share).scaled(1 / copies)  # one must win
    return rate.columns("win_rate") | _mean_score(matchup, sums, deals, measures.ENTRY_POINTS + entry, copies, level)


def _without_luck(matchup: Matchup, tally: Tally, name: str, level: float, must_win: bool = False) -> Row:
    """The columns to replace, if the luck was taken out."""
    if name not in tally.moments:
        return {}
    rate = mean_in(tally.moments[name], 0, 0, 1, level).columns("win_rate")
    span = matchup.setup.least_in_a_game, matchup.setup.most_in_a_game
    score = mean_in(tally.moments[name], 1, *span, level).columns("mean_score")
    return score if must_win else rate | score


def strategy_rows(matchup: Matchup, tally: Tally, level: float = LEVEL) -> list[Row]:
    return [
        {
            "strategy": player.label,
            "copies": matchup.lineup.count(entry),
            **entry_row(matchup, tally, entry, level),
            **_without_luck(matchup, tally, f"entry {entry}", level, len(matchup.entries) == 1),
        }
        for entry, player in enumerate(matchup.entries)
    ]


def paired_rows(matchup: Matchup, tally: Tally, level: float = LEVEL) -> list[Row]:
    """The first entry's results, then its rival's."""
    return [
        {
            "strategy": player.label,
            **entry_row(matchup, tally, level=level, of_rival=name == "rival"),
            **_without_luck(matchup, tally, name, level),
        }
        for player, name in ((matchup.players[0], "entry 0"), (matchup.players[-1], "rival"))
    ]


def seat_rows(matchup: Matchup, tally: Tally, level: float = LEVEL) -> list[Row]:
    def share_of(seat: int) -> Estimate:
        played = sum_and_squares(tally.sums, measures.SEAT_SHARES + seat)
        return _share_of_wins(matchup, tally, played, SEAT_COLUMNS + seat, level)

    return [
        {
            "seat": seat,
            **share_of(seat).columns("win_rate"),
            **_mean_score(matchup, tally.sums, tally.deals, measures.SEAT_POINTS + seat, 1, level),
            **_without_luck(matchup, tally, f"seat {seat}", level),
        }
        for seat in range(len(matchup.lineup))
    ]


def statistics_tables(matchup: Matchup, tally: Tally) -> dict[str, pd.DataFrame]:
    """The game's own statistics."""
    players, size = len(matchup.lineup), matchup.setup.tiles_each
    rounds = [
        each
        for each in range(matchup.rules.rounds)
        if game_hooks.ratio_sums(tally.statistics, game_hooks.LEADER_WINS + each)[2]
    ]

    def rate(statistic: int, whole: int, name: str = "share") -> Row:
        return ratio_interval(game_hooks.ratio_sums(tally.statistics, statistic), tally.deals, whole).columns(name)

    def histogram(entry: int | None, name: str) -> list[Row]:
        """Each bar's interval counts a whole deal as one trial, which is never too narrow."""
        counts = game_hooks.histogram(tally.statistics, matchup.setup, entry)
        seen, total = [value for value, count in counts.items() if count], sum(counts.values())
        return [
            {name: value, "count": counts[value], **wilson(counts[value] / total, tally.deals).columns("share")}
            for value in range(seen[0], seen[-1] + 1)
        ]

    rows = {
        "statistics": [
            {"statistic": "tie_break", **rate(game_hooks.TIE_BREAK, 1)},
            {"statistic": "shared_win", **rate(game_hooks.SHARED_WIN, 1)},
            {"statistic": "real_choice", **rate(game_hooks.REAL_CHOICE, size * players)},
        ],
        "scores": [
            {"strategy": player.label, **row}
            for entry, player in enumerate(matchup.entries)
            for row in histogram(entry, "score")
        ],
        "margins": histogram(None, "margin"),
        "leaders": [
            {"rounds_played": done + 1, **rate(game_hooks.LEADER_WINS + done, game_hooks.LEADER_UNIT, "win_rate")}
            for done in rounds
        ],
        "by_turn": [{"turn": turn, **rate(game_hooks.TURN_WINS + turn, size)} for turn in range(players)],
    }
    return {name: pd.DataFrame(table) for name, table in rows.items()}


def per_game_table(matchup: Matchup, tally: Tally) -> pd.DataFrame:
    """One row for each seat of each game. A round that a game did not reach scores 0."""
    players = len(matchup.lineup)
    cells = np.frombuffer(b"".join(tally.seats), "<i2").reshape(-1, 3 + matchup.rules.rounds)
    game, seat = np.divmod(np.arange(len(cells)), players)
    return pd.DataFrame(
        {
            "game": game,
            "deal": game // matchup.rotations,
            "seat": seat,
            "strategy": np.array([player.label for player in matchup.entries], object)[cells[:, 0]],
            "win": cells[:, 1] / WIN,
            "score": cells[:, 3:].sum(axis=1, dtype=np.int64),
            **({"rounds": cells[:, 2].astype(np.int64)} if matchup.rules.target else {}),
            **{f"round_{round_}": cells[:, 3 + round_].astype(np.int64) for round_ in range(matchup.rules.rounds)},
        }
    )
