"""Does a head start in points even out a mixed table? It is set from some games, and tried on others."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from evidence import LEVELS

import impar_sim
from impar_sim.stats.comparisons import estimate_in

GAMES = 40_000
SEED = 20261225
LABELS = {level: str(impar_sim.get_strategy("master").with_params(slips=slips)) for level, slips in LEVELS.items()}


def last_rounds(lineup: list[str], games: int, seed: int) -> pd.DataFrame:
    """A row for each player and game, with their `total`, and their `points` in the last round."""
    racks = impar_sim.simulate(lineup, games, rows="racks", seed=seed)
    last = racks[racks["round"] == racks["round"].max()]
    return last.assign(total=last.score_before + last.points)


def wins_with(last: pd.DataFrame, head_starts: Mapping[str, int]) -> pd.Series:
    """Each row's share of the win, if its strategy's head start is taken off its total. The last round breaks a tie."""
    totals = last.total - last.strategy.map(head_starts).astype(int)
    has_lowest_total = totals == totals.groupby(last.game).transform("min")
    points = last.points.where(has_lowest_total)
    wins = points == points.groupby(last.game).transform("min")
    return wins / wins.groupby(last.game).transform("sum")


def head_starts_tried() -> dict[str, dict]:
    """Each level's head start, which is how far it ends behind the best on average, and its win rate with it."""
    lineup = list(LABELS.values())
    means = last_rounds(lineup, GAMES, SEED).groupby("strategy", observed=True).total.mean()
    head_starts = {label: round(mean - means.min()) for label, mean in means.items()}
    fresh = last_rounds(lineup, GAMES, SEED + 1)
    table = impar_sim.breakdown(fresh.assign(win=wins_with(fresh, head_starts)), by="strategy", of="win").table
    rows = table.set_index("strategy")
    return {
        level: {"points": head_starts[label], "win_rate": estimate_in(rows.loc[label], "win")}
        for level, label in LABELS.items()
    }


if __name__ == "__main__":
    found = {"games": GAMES, "seed": SEED, "levels": head_starts_tried()}
    Path(sys.argv[1]).write_text(json.dumps(found, indent=1) + "\n")
