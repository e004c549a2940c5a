"""Train the models that ship with the package.

    python tools/train_models.py FOLDER

For each rack order it learns the game of four from nothing, and each other table size goes on from its neighbour. Some
games are under the rulebook's other readings. What is already in FOLDER is not trained again. Once all are there, they
are copied into the package.
"""

import shutil
import sys
from pathlib import Path

from impar_sim.ai.model_file import read_model
from impar_sim.ai.models import FOLDER
from impar_sim.experiments.train.experiment import Train

SEED = 14
# The players, the games, and the table size whose model it starts from.
COURSES = [(4, 600_000, None), (3, 100_000, 4), (2, 70_000, 3), (5, 110_000, 4), (6, 90_000, 5)]


def main(folder: Path) -> None:
    for players, games, earlier in COURSES:
        for order in ("sorted", "shuffled"):
            if not (file := folder / f"{players}-{order}.npz").exists():
                training = Train(players, out=file, games=games, seed=SEED, rules={"rack_order": order})
                training.start = read_model(folder / f"{earlier}-{order}.npz")[0] if earlier else None
                training.every_reading = True
                print(training.run(), end="\n\n", flush=True)
    for file in folder.glob("*.npz"):
        shutil.copy(file, FOLDER)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
