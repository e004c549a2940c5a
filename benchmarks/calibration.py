"""How often the intervals cover a known truth, over many seeds. docs/methods.md quotes it.

    python benchmarks/calibration.py [--seeds 5000] [--recombine]

A truth is exact by symmetry, or else comes from a run thousands of times as long as those tested.
"""

import argparse
import functools
import itertools
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

import numpy as np

import impar_sim
from impar_sim.reporting.phrases import percent
from impar_sim.stats.intervals import wilson

LINEUP = ["longest", "random", "random", "random"]
DIFFERENT = ["longest", "random", "shortest", "play_low", "shed_high", "duck"]
DEALS = (20, 130, 500, 4000)
random = impar_sim.get_strategy("random")


@impar_sim.strategy
def twin(view: impar_sim.View) -> impar_sim.Move:
    """As strong as `random`, but with other random numbers, so that their games differ."""
    view.random()
    return random(view)


def covers(row: Any, name: str, truth: float) -> bool:
    return bool(row[f"{name}_low"] <= truth <= row[f"{name}_high"])


def trial(truth: Any, seed: int) -> dict[str, bool]:
    options = {"seed": seed, "workers": 1, "progress": False, "recombine": False}
    known = truth.table.iloc[0]
    found = {}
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


def recombined_trial(truths: list[Any], seed: int) -> dict[Any, Any]:
    """The truths are of the line-ups of different strategies, and last of LINEUP."""
    options = {"seed": seed, "workers": 1, "progress": False, "recombine": True}
    found = {}
    for truth, deals in itertools.product(truths[:-1], DEALS):
        result = impar_sim.match(truth.lineup, deals * len(truth.lineup), **options)
        for name in ("table", "by_seat"):
            own = getattr(result, name)
            known = getattr(truth, name).win_rate
            found[len(truth.lineup), deals, name] = known.between(own.win_rate_low, own.win_rate_high).mean()
            found[len(truth.lineup), deals, name, "error"] = (own.win_rate - known).to_numpy()
    known = truths[-1].table.win_rate[0]
    for precision in (0.05, 0.015, 0.005):
        row = impar_sim.match(LINEUP, precision=precision, **options).table.iloc[0]
        found[f"`match --precision {precision}`: win rate covered"] = covers(row, "win_rate", known)
    path = impar_sim.compare("longest", "random", games=40_000, **options).path
    found["`compare`, up to 40,000 games: difference covered at every look"] = all(
        covers(look, "difference", known - 0.25) for _, look in path.iterrows()
    )
    verdict = impar_sim.compare(twin, "random", games=40_000, **options).verdict
    found["`compare` of equals, up to 40,000 games: a winner is named"] = "better" in verdict
    table = impar_sim.tournament([twin, "random"], games=12_000, **options).table.set_index("strategy")
    found["`tournament`, 12,000 games: win rate covered"] = covers(table.loc["twin"], "win_rate", 0.25)
    found["`tournament` of equals, 12,000 games: neighbours are said to differ"] = bool(table.beats_next.any())
    return found


def print_by_size(trials: list[Any]) -> None:
    print("| Players | " + " | ".join(f"{deals:,} deals" for deals in DEALS) + " |\n|--:|" + "--:|" * len(DEALS))
    for players in range(2, 7):
        shares = [
            " and ".join(
                f"{np.mean([each[players, deals, name] for each in trials]):.1%}" for name in ("table", "by_seat")
            )
            for deals in DEALS
        ]
        print(f"| {players} | {' | '.join(shares)} |")
    errors = [np.array([each[case] for each in trials]) for case in trials[0] if case[-1] == "error"]
    biases = np.concatenate([each.mean(0) / each.std(0) for each in errors])
    print(f"\nThe largest of {len(biases)} biases is {abs(biases).max():.2f} of one run's standard error.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=5000)
    parser.add_argument("--recombine", action="store_true")
    options = parser.parse_args()
    seeds = options.seeds
    truth = impar_sim.match(LINEUP, "100M", seed=10**9)
    one_trial = functools.partial(trial, truth)
    if options.recombine:
        truths = [impar_sim.match(DIFFERENT[:players], "50M", seed=10**9) for players in range(2, 7)]
        one_trial = functools.partial(recombined_trial, [*truths, truth])
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        trials = list(pool.map(one_trial, range(seeds), chunksize=50))
    if options.recombine:
        print_by_size(trials)
    print(f"| Case | Share of {seeds:,} seeds |\n|---|--:|")
    for case in (case for case in trials[0] if isinstance(case, str)):
        print(f"| {case} | {percent(wilson(sum(each[case] for each in trials) / seeds, seeds))} |")


if __name__ == "__main__":
    main()
