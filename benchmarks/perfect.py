"""What a strategy gives up against perfect play, in a small game that exact.cpp solves. docs/learning.md has the table.

    python benchmarks/perfect.py [STRATEGY ...] [--deals 150] [--models FOLDER] [--plugin FILE]

Each plays both seats, and every choice is set beside the best. It needs a C++ compiler. A strategy that has a `model`
is given one, which is trained unless FOLDER has it.
"""

import argparse
import functools
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from measuring import HERE, SCRATCH
from scipy import stats

import impar_sim
from impar_sim.game.record_checks import checked

COLOURS, TOP, TRAINING, SEED = 3, 6, 300_000, 424_242
STRATEGIES = [f"master:think={think},temperature=0" for think in (0, 30, 300)]


@functools.cache
def solver() -> Path:
    subprocess.run([os.environ.get("CXX", "c++"), "-O3", HERE / "exact.cpp", "-o", SCRATCH / "exact"], check=True)
    return SCRATCH / "exact"


def as_line(record: dict[str, Any]) -> str:
    game = checked(record)
    racks = [sum(1 << tile.colour * TOP + tile.value - 1 for tile in rack) for rack in game.rounds[0].racks]
    plays = [each for play in game.plays for each in (*play.tile, -1 if play.names is None else play.names)]
    return " ".join(map(str, [COLOURS, TOP, int(game.setup.rules.rack_order == "sorted"), *racks, *plays]))


def given_up(records: list[list[dict[str, Any]]]) -> np.ndarray:
    """[strategy, deal]: by one seat, on average. The solver is given each deal's games together."""
    lines = "\n".join(as_line(record) for deal in zip(*records, strict=True) for record in deal)
    choices = np.loadtxt(subprocess.check_output([solver()], input=lines, text=True).splitlines())
    costs = np.bincount(choices[:, 0].astype(int), choices[:, 3] - choices[:, 4], len(records) * len(records[0]))
    return costs.reshape(-1, len(records)).T / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="STRATEGY", default=STRATEGIES)
    parser.add_argument("--deals", type=int, default=150)
    parser.add_argument("--models", type=Path, default=SCRATCH)
    parser.add_argument("--plugin")
    options = parser.parse_args()
    if options.plugin:
        impar_sim.load_plugin(options.plugin)
    print("| Racks | " + " | ".join(f"`{name}`" for name in options.names) + " |\n|---|" + "--:|" * len(options.names))
    for order in ("shuffled", "sorted"):
        rules = {"colours": COLOURS, "top_value": TOP, "rounds": 1, "rack_order": order}
        if not (model := options.models / f"small-{order}.npz").exists():
            impar_sim.train(2, out=model, games=TRAINING, seed=1, rules=rules)
        players = [impar_sim.get_strategy(name) for name in options.names]
        players = [each.with_params(model=model) if "model" in each.params else each for each in players]
        asked = {"seed": SEED, "rules": rules, "fixed_seats": True}
        costs = 100 * given_up([list(impar_sim.record([each] * 2, options.deals, **asked)) for each in players])
        arms = stats.t.ppf(0.975, options.deals - 1) * stats.sem(costs, axis=1)
        cells = (f"{mean:.2f} ± {arm:.2f}" for mean, arm in zip(costs.mean(axis=1), arms, strict=True))
        print(f"| {order} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
