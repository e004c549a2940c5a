"""How often the intervals cover a known truth, over many seeds, as the table in docs/methods.md.

    python benchmarks/calibration.py [--seeds 5000]

A truth is exact by symmetry, or else comes from a run thousands of times as long as those tested.
"""

import argparse
import functools
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import impar_sim
from impar_sim.analysis.intervals import wilson
from impar_sim.reporting.phrases import percent

LINEUP = ["longest", "random", "random", "random"]
random = impar_sim.get_strategy("random")


@impar_sim.strategy
def twin(view: impar_sim.View) -> impar_sim.Move:
    """As strong as `random`, but with other random numbers, so that their games differ."""
    view.random()
    return random(view)


def covers(row: Any, name: str, truth: float) -> bool:
    return bool(row[f"{name}_low"] <= truth <= row[f"{name}_high"])


def trial(truth: Any, seed: int) -> dict[str, bool]:
    options, known, found = {"seed": seed, "workers": 1, "progress": False}, truth.table.iloc[0], {}
    for games in (4, 40, 1000, 10_000):
        result = impar_sim.match(LINEUP, games, **options)
        found[f"`match`, {games:,} games: win rate covered"] = covers(result.table.iloc[0], "win_rate", known.win_rate)
        found[f"`match`, {games:,} games: mean score covered"] = covers(
            result.table.iloc[0], "mean_score", known.mean_score
        )
    found["`match`, 10,000 games: a seat's win rate covered"] = covers(
        result.by_seat.iloc[0], "win_rate", truth.by_seat.win_rate[0]
    )
    row = impar_sim.match(LINEUP, precision=0.015, **options).table.iloc[0]
    found["`match --precision 0.015`: win rate covered"] = covers(row, "win_rate", known.win_rate)
    path = impar_sim.compare("longest", "random", games=16_000, **options).path
    found["`compare`, up to 16,000 games: difference covered at every look"] = all(
        covers(look, "difference", known.win_rate - 0.25) for _, look in path.iterrows()
    )
    verdict = impar_sim.compare(twin, "random", games=16_000, **options).verdict
    found["`compare` of equals, up to 16,000 games: a winner is named"] = "better" in verdict
    table = impar_sim.tournament([twin, "random"], games=3000, **options).table.set_index("strategy")
    found["`tournament`, 3,000 games: win rate covered"] = covers(table.loc["twin"], "win_rate", 0.25)
    found["`tournament` of equals, 3,000 games: neighbours are said to differ"] = bool(table.beats_next.any())
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=5000)
    seeds = parser.parse_args().seeds
    truth = impar_sim.match(LINEUP, "100M", seed=10**9)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        trials = list(pool.map(functools.partial(trial, truth), range(seeds), chunksize=50))
    print(f"| Case | Share of {seeds:,} seeds |\n|---|--:|")
    for case in trials[0]:
        print(f"| {case} | {percent(wilson(sum(each[case] for each in trials) / seeds, seeds))} |")


if __name__ == "__main__":
    main()
