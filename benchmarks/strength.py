"""The win rate of each built-in strategy at four players, against three fields. docs/strategies.md quotes it.

    python benchmarks/strength.py [NAME ...] [--scale 1.0]

The seed is not one that any strategy was fitted or tuned on. It takes about 12 minutes on two cores.
"""

import argparse

import impar_sim
from impar_sim.reporting.phrases import named, percent
from impar_sim.stats.comparisons import estimate_in
from impar_sim.strategies.defining.registry import BUILT_IN

SEED = 424_242
FIELDS = ("random", "counter", "expert")
GAMES = {
    "search": (6000, 1000, 2000),
    "cheater": (400, 400, 400),
    "master": (16_000,) * 3,
    "master:think=2": (4000,) * 3,
}
USUAL_GAMES = (200_000, 20_000, 20_000)  # against each field


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", default=[*BUILT_IN, "master:think=2"])
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of games")
    options = parser.parse_args()
    print("| Strategy | Racks | " + " | ".join(f"Against `{field}`" for field in FIELDS) + " |\n|---|---|--:|--:|--:|")
    for order in ("shuffled", "sorted"):
        for name in options.names:
            cells = []
            for field, games in zip(FIELDS, GAMES.get(name, USUAL_GAMES), strict=True):
                if field == name:
                    cells.append("25% by symmetry")
                    continue
                result = impar_sim.match(
                    [name] + [field] * 3, round(games * options.scale), seed=SEED, rules={"rack_order": order}
                )
                cells.append(percent(estimate_in(result.table.iloc[0])))
            print(f"| {named(f'`{name}`', ['`cheater`'])} | {order} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
