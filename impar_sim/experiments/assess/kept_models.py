"""The players that `assess` trains, kept so that each is trained once."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from impar_sim.ai.models import SHIPPED, game_of
from impar_sim.engine.rules import fingerprints_in
from impar_sim.engine.setups import Setup
from impar_sim.errors import notice
from impar_sim.experiments.train.experiment import Train
from impar_sim.io.locks import claim_file
from impar_sim.io.writing import check_writable
from impar_sim.own_code import deciding_code
from impar_sim.running.runner import Runner
from impar_sim.strategies.inspecting.digests import digest_of

TRAINING_SEED = 1  # so that a kept model is the one that any other assessment would have trained


class KeptModels(NamedTuple):
    """A folder of models that are trained with one effort."""

    folder: Path
    train_games: int | None

    def file_for(self, setup: Setup) -> Path | None:
        """Where a variant's model is kept, or None if a shipped one suits. The name covers all that decides it."""
        if SHIPPED.weights_for(setup) is not None:
            return None
        name = "-".join(re.sub(r"\W", "_", each.partition("=")[2])[:24] for each in game_of(setup))
        training = setup, fingerprints_in(setup.rules), self.train_games, TRAINING_SEED, deciding_code()
        return self.folder / f"{name}-{digest_of(training)[:12]}.npz"

    def trained_for(self, setup: Setup, runner: Runner) -> Path | None:
        """The file for a variant's model, which is trained first if it is missing. None if a shipped model suits."""
        file = self.file_for(setup)
        if file and not file.exists():
            check_writable(self.folder)
            with claim_file(file, wait=True):
                if not file.exists():
                    notice(f"training a player for {', '.join(game_of(setup))}; it will be kept as {file}")
                    # Any checkpoint under this name is of the same training, at worst on another processor.
                    options: Any = {"games": self.train_games, "seed": TRAINING_SEED, "force": True}
                    Train(setup.players, out=file, rules=setup.rules, **options).play(runner.unsaved())
        return file
