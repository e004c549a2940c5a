"""Whether `compare` reports the right size of a difference, over many seeds. docs/methods.md quotes it.

    python benchmarks/stopping.py [--seeds 800] [--recombine]

Each strategy meets three `random`s, and is compared with `random`. The truth is from a recombined match of 20M games.
"""

import argparse

import numpy as np
import pandas as pd

import impar_sim

simple = impar_sim.get_strategy("simple")
random = impar_sim.get_strategy("random")


@impar_sim.strategy
def sometimes(view: impar_sim.View, care: float = 1.0) -> impar_sim.Move:
    """Makes that share of its moves as `simple` would, and the others at random."""
    return simple(view) if view.random() < care else random(view)


def row_for(care: float, seeds: int, recombine: bool) -> str:
    player = sometimes.with_params(care=care)
    truth = impar_sim.match([player, "random", "random", "random"], "20M", seed=10**9, recombine=True).table.iloc[0]
    gap = truth.win_rate - 0.25
    options = {"workers": 1, "progress": False, "recombine": recombine}
    results = [impar_sim.compare(player, "random", seed=seed, **options) for seed in range(seeds)]
    tables = pd.concat([each.table for each in results])
    own = pd.concat([each.rates[:1] for each in results])
    ratios = tables.difference / gap
    covered = [
        ((table[f"{name}_low"] <= value) & (value <= table[f"{name}_high"])).mean()
        for table, name, value in (
            (tables, "difference", gap),
            (own, "win_rate", truth.win_rate),
            (own, "mean_score", truth.mean_score),
        )
    ]
    cells = [
        f"{100 * gap:.1f}",
        f"{ratios.mean():.3f} ± {1.96 * ratios.std() / np.sqrt(seeds):.3f}",
        f"{ratios.std():.2f}",
        f"{tables.games.mean():,.0f}",
        ", ".join(f"{each:.1%}" for each in covered),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=800)
    parser.add_argument("--recombine", action="store_true")
    options = parser.parse_args()
    print("| True gap | Mean over the truth | Its spread | Games | Covered: gap, A's rate, A's score |")
    print("|--:|--:|--:|--:|--:|")
    for care in (0.13, 0.3, 0.6, 1.0):
        print(row_for(care, options.seeds, options.recombine), flush=True)


if __name__ == "__main__":
    main()
