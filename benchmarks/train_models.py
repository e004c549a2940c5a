"""Train the models that ship with the package, in place.

    python benchmarks/train_models.py [PLAYERS-ORDER ...] [--scale 1.0]

Unlike `impar-sim train`, it gives some lessons under the rulebook's other readings, which these models also serve.
"""

import argparse

from impar_sim.experiments.train import Train
from impar_sim.strategies.models import FOLDER

SEED = 14
GAMES = {2: 250_000, 3: 250_000, 4: 1_000_000, 5: 250_000, 6: 250_000}


def main() -> None:
    names = [f"{players}-{order}" for players in GAMES for order in ("shuffled", "sorted")]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="PLAYERS-ORDER", default=names)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of games")
    options = parser.parse_args()
    for name in options.names:
        players, order = name.split("-")
        games, rules = round(GAMES[int(players)] * options.scale), {"rack_order": order}
        training = Train(players, out=FOLDER / f"{name}.npz", games=games, force=True, seed=SEED, rules=rules)
        training.every_reading = True
        print(training.run(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
