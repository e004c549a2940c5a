"""What `distil` finds at its default effort, and how long it takes. docs/distil.md quotes it.

    python benchmarks/distil.py [CASE ...] [--seed 1]

A case is a word of the table's first column, such as `sorted` or `voider`. All of them take about a quarter of an hour.
"""

import argparse
import time
from typing import Any

from measuring import HERE

import impar_sim
from impar_sim.reporting.phrases import percent
from impar_sim.stats.comparisons import estimate_in

DRAFTS = ("ducker", "voider", "ranked", "historian", "phased", "planner")
CASES: dict[str, tuple[dict[str, Any], str]] = {
    "shuffled": ({}, "sheet"),
    "sorted": ({"rules": {"rack_order": "sorted"}}, "sheet"),
    **{f"{players}-player": ({"players": players}, "sheet") for players in (3, 5, 6)},
    "expert": ({"field": "expert", "reach": "computer"}, "tips"),
    **{name: ({"strategy": name, "field": "counter", "reach": "computer"}, name) for name in DRAFTS},
}
GAMES = 200_000  # of the strategy that it is set beside


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.cases) - CASES.keys():
        parser.error(f"unknown case {unknown.pop()!r}; choose from {', '.join(CASES)}")
    impar_sim.load_plugin(HERE / "drafts.py")
    print("| Case | Field | Reach | Rules | Wins | Beside | Wins | Seconds |\n|---|---|---|--:|--:|---|--:|--:|")
    for case in options.cases or CASES:
        (asked, other) = CASES[case]
        start = time.perf_counter()
        found = impar_sim.distil(**asked, seed=options.seed, progress=False)
        seconds = time.perf_counter() - start
        if found.start:
            beside = found.rates.iloc[-1]
        else:
            lineup = [other, *found.field]
            beside = impar_sim.match(lineup, GAMES, seed=options.seed, rules=found.rules, progress=False).table.iloc[0]
        own, theirs = (percent(estimate_in(row)) for row in (found.rates.iloc[-2], beside))
        print(
            f"| {case} | `{found.field[0]}` | {found.arguments['reach']} | {len(found.table)} | {own} | `{other}` | "
            f"{theirs} | {seconds:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
