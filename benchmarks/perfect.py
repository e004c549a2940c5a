"""What a strategy gives up against perfect play, in a small game that exact.cpp solves. docs/learning.md has the table.

    python benchmarks/perfect.py [STRATEGY ...] [--deals 150] [--models FOLDER] [--plugin FILE]
    python benchmarks/perfect.py --review [--deals 150] [--models FOLDER]    # the judge, as in docs/review.md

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
from impar_sim.ai.judging.judge import USUAL_SAMPLES
from impar_sim.game.record_checks import checked
from impar_sim.reporting.phrases import percent
from impar_sim.stats.intervals import wilson

COLOURS = 3
TOP = 6
TRAINING = 300_000
SEED = 424_242
STRATEGIES = [f"master:think={think},temperature=0" for think in (0, 30, 300)]
REVIEW_HEADS = ["Flagged moves that cost under 1", "Costs of 8 or more not flagged", "Worked out in full"]


@functools.cache
def solver() -> Path:
    subprocess.run([os.environ.get("CXX", "c++"), "-O3", HERE / "exact.cpp", "-o", SCRATCH / "exact"], check=True)
    return SCRATCH / "exact"


def as_line(record: dict[str, Any]) -> str:
    game = checked(record)
    racks = [sum(1 << (tile.colour * TOP + tile.value - 1) for tile in rack) for rack in game.rounds[0].racks]
    plays = [each for play in game.plays for each in (*play.tile, -1 if play.names is None else play.names)]
    return " ".join(map(str, [COLOURS, TOP, int(game.setup.rules.rack_order == "sorted"), *racks, *plays]))


def solved(records: list[dict[str, Any]]) -> np.ndarray:
    """A row for each real choice, as exact.cpp writes it."""
    return np.loadtxt(
        subprocess.check_output([solver()], input="\n".join(map(as_line, records)), text=True).splitlines()
    )


def given_up(records: list[list[dict[str, Any]]]) -> np.ndarray:
    """The chance that one seat gives up in a game, as [strategy, deal].

    The solver is given each deal's games together.
    """
    choices = solved([record for deal in zip(*records, strict=True) for record in deal])
    costs = np.bincount(choices[:, 0].astype(int), choices[:, 3] - choices[:, 4], len(records) * len(records[0]))
    return costs.reshape(-1, len(records)).T / 2


def strategies_row(options: argparse.Namespace, model: Path, asked: dict[str, Any]) -> list[str]:
    players = [impar_sim.get_strategy(name) for name in options.names]
    players = [each.with_params(model=model) if "model" in each.params else each for each in players]
    costs = 100 * given_up([list(impar_sim.record([each] * 2, options.deals, **asked)) for each in players])
    arms = stats.t.ppf(0.975, options.deals - 1) * stats.sem(costs, axis=1)
    return [f"{mean:.2f} ± {arm:.2f}" for mean, arm in zip(costs.mean(axis=1), arms, strict=True)]


def review_row(options: argparse.Namespace, model: Path, asked: dict[str, Any]) -> list[str]:
    """How well the judge agrees with perfect play, on games between `counter` and `simple`."""
    records = list(impar_sim.record(["counter", "simple"], options.deals, **asked))
    found = impar_sim.review(records, model=model, keep="all", samples=USUAL_SAMPLES).decisions
    found = found.sort_values(["game", "step"])
    truth = solved(records)
    assert (found[["game", "dispute", "seat"]].to_numpy() == truth[:, :3]).all()
    costs = truth[:, 3] - truth[:, 4]
    flagged = (found.grade != "").to_numpy()
    shares = costs[flagged] < 0.01, ~flagged[costs >= 0.08], (found.method == "exact").to_numpy()
    return [f"{percent(wilson(each.mean(), len(each)))} of {len(each)}" for each in shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="STRATEGY", default=STRATEGIES)
    parser.add_argument("--deals", type=int, default=150)
    parser.add_argument("--models", type=Path, default=SCRATCH)
    parser.add_argument("--plugin")
    parser.add_argument("--review", action="store_true")
    options = parser.parse_args()
    if options.plugin:
        impar_sim.load_plugin(options.plugin)
    heads = REVIEW_HEADS if options.review else [f"`{name}`" for name in options.names]
    print(f"| Racks | {' | '.join(heads)} |\n|---|" + "--:|" * len(heads))
    for order in ("shuffled", "sorted"):
        rules = {"colours": COLOURS, "top_value": TOP, "rounds": 1, "rack_order": order}
        if not (model := options.models / f"small-{order}.npz").exists():
            impar_sim.train(2, out=model, games=TRAINING, seed=1, rules=rules)
        asked = {"seed": SEED, "rules": rules, "fixed_seats": True}
        cells = (review_row if options.review else strategies_row)(options, model, asked)
        print(f"| {order} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
