"""Train a new set of models by the recipe of the shipped ones, and measure each against the one that is shipped.

    python tools/train_models.py FOLDER

For each rack order it learns the game of four from nothing, and each other table size goes on from its neighbour. Some
games are under the rulebook's other readings. What is already in FOLDER is not trained again.

Any change to the engine, the training or the libraries gives other weights, so the shipped files are the only source
of `master`'s games, and this never replaces them. docs/architecture.md says how to ship a new set.
"""

import sys
from pathlib import Path

import impar_sim
from impar_sim.ai.model_file import read_model
from impar_sim.experiments.train.experiment import Train
from impar_sim.reporting.phrases import signed_wins
from impar_sim.stats.comparisons import estimate_in

SEED = 14
TEST_GAMES = 20_000
# The players, the games, and the table size whose model it starts from.
COURSES = [(4, 600_000, None), (3, 100_000, 4), (2, 70_000, 3), (5, 110_000, 4), (6, 90_000, 5)]


def train(folder: Path, players: int, order: str, games: int, earlier: int | None) -> Path:
    file = folder / f"{players}-{order}.npz"
    if not file.exists():
        training = Train(players, out=file, games=games, seed=SEED, rules={"rack_order": order})
        training.start = read_model(folder / f"{earlier}-{order}.npz")[0] if earlier else None
        training.every_reading = True
        training.run()
    return file


def gain_over_the_shipped(file: Path, players: int, order: str) -> str:
    """Its win rate at a table of shipped masters, less the fair share."""
    master = impar_sim.get_strategy("master")
    lineup = [master.with_params(model=file), *[master] * (players - 1)]
    result = impar_sim.match(lineup, TEST_GAMES, seed=SEED + 1, rules={"rack_order": order})
    return signed_wins(estimate_in(result.table.iloc[0]).less(1 / players))


def main(folder: Path) -> None:
    for players, games, earlier in COURSES:
        for order in ("sorted", "shuffled"):
            file = train(folder, players, order, games, earlier)
            print(f"{file}: {gain_over_the_shipped(file, players, order)} among the shipped model", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
