"""The rows of a match's tables, from its tally."""

from typing import Any

import numpy as np
import pandas as pd

from impar_sim.analysis.intervals import LEVEL, Estimate, mean_interval, rate_interval, wilson
from impar_sim.engine import deals as measures
from impar_sim.engine import observers
from impar_sim.engine.rules import RACK_SIZE, WIN
from impar_sim.running.batch import Batch, Tally

Row = dict[str, Any]


def sum_and_squares(sums: list[int], measure: int) -> tuple[int, int]:
    return sums[2 * measure], sums[2 * measure + 1]


def share_of_wins(batch: Batch, sums: list[int], deals: int, measure: int, level: float = LEVEL) -> Estimate:
    return rate_interval(*sum_and_squares(sums, measure), deals, WIN * batch.rotations, level)


def _mean_score(batch: Batch, sums: list[int], deals: int, measure: int, copies: int, level: float) -> Row:
    seats = copies * batch.rotations
    most = 10 * RACK_SIZE[len(batch.lineup)] * batch.rules.rounds * batch.rotations
    return mean_interval(*sum_and_squares(sums, measure), deals, 0, most, level).scaled(1 / seats).columns("mean_score")


def entry_row(batch: Batch, sums: list[int], deals: int, entry: int, level: float = LEVEL) -> Row:
    """One entry's win rate and mean score, per copy."""
    copies = batch.lineup.count(entry)
    rate = share_of_wins(batch, sums, deals, measures.ENTRY_SHARES + entry, level).scaled(1 / copies)
    return rate.columns("win_rate") | _mean_score(batch, sums, deals, measures.ENTRY_POINTS + entry, copies, level)


def strategy_rows(batch: Batch, tally: Tally, level: float = LEVEL) -> list[Row]:
    return [
        {
            "strategy": player.label,
            "copies": batch.lineup.count(entry),
            **entry_row(batch, tally.sums, tally.deals, entry, level),
        }
        for entry, player in enumerate(batch.entries)
    ]


def paired_rows(batch: Batch, tally: Tally) -> list[Row]:
    """The first entry's results, then its rival's."""
    return [
        {"strategy": player.label, **entry_row(batch, sums, tally.deals, 0)}
        for player, sums in ((batch.players[0], tally.sums), (batch.players[-1], tally.rival_sums))
    ]


def seat_rows(batch: Batch, tally: Tally, level: float = LEVEL) -> list[Row]:
    return [
        {
            "seat": seat,
            **share_of_wins(batch, tally.sums, tally.deals, measures.SEAT_SHARES + seat, level).columns("win_rate"),
            **_mean_score(batch, tally.sums, tally.deals, measures.SEAT_POINTS + seat, 1, level),
        }
        for seat in range(len(batch.lineup))
    ]


def statistics_tables(batch: Batch, tally: Tally) -> dict[str, pd.DataFrame]:
    """The game's own statistics."""
    players, rounds = len(batch.lineup), batch.rules.rounds
    disputes, bins = rounds * RACK_SIZE[players], observers.MOST_PER_ROUND * rounds + 1

    def rate(measure: int, per_game: int, name: str = "share") -> Row:
        return rate_interval(
            *sum_and_squares(tally.statistics, measure), tally.deals, per_game * batch.rotations
        ).columns(name)

    def histogram(index: int, name: str) -> list[Row]:
        """Each bar's interval counts a whole deal as one trial, which is never too narrow."""
        counts = tally.statistics[observers.HISTOGRAMS + index * bins :][:bins]
        seen, total = np.flatnonzero([count > 0 for count in counts]), sum(counts)
        return [
            {name: value, "count": counts[value], **wilson(counts[value] / total, tally.deals).columns("share")}
            for value in range(seen[0], seen[-1] + 1)
        ]

    rows = {
        "statistics": [
            {"statistic": "tie_break", **rate(observers.TIE_BREAK, 1)},
            {"statistic": "shared_win", **rate(observers.SHARED_WIN, 1)},
            {"statistic": "real_choice", **rate(observers.REAL_CHOICE, disputes * players)},
        ],
        "scores": [
            {"strategy": player.label, **row}
            for entry, player in enumerate(batch.entries)
            for row in histogram(1 + entry, "score")
        ],
        "margins": histogram(0, "margin"),
        "leaders": [
            {"rounds_played": done + 1, **rate(observers.LEADER_WINS + done, observers.LEADER_UNIT, "win_rate")}
            for done in range(rounds)
        ],
        "by_turn": [{"turn": turn, **rate(observers.TURN_WINS + turn, disputes)} for turn in range(players)],
    }
    return {name: pd.DataFrame(table) for name, table in rows.items()}


def per_game_table(batch: Batch, tally: Tally) -> pd.DataFrame:
    """One row for each seat of each game."""
    players = len(batch.lineup)
    cells = np.frombuffer(b"".join(tally.seats), np.int8).reshape(-1, 2 + batch.rules.rounds)
    game, seat = np.divmod(np.arange(len(cells)), players)
    return pd.DataFrame(
        {
            "game": game,
            "deal": game // batch.rotations,
            "seat": seat,
            "strategy": np.array([player.label for player in batch.entries], object)[cells[:, 0]],
            "win": cells[:, 1] / WIN,
            "score": cells[:, 2:].sum(axis=1, dtype=np.int64),
            **{f"round_{round_}": cells[:, 2 + round_].astype(np.int64) for round_ in range(batch.rules.rounds)},
        }
    )
