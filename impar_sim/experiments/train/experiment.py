"""Planning and playing a request for `train`."""

from pathlib import Path

import numpy as np
import pandas as pd

from impar_sim.ai.master import master
from impar_sim.ai.model_file import as_file, as_stored
from impar_sim.ai.models import Model
from impar_sim.ai.network import TEMPERATURE, usual_temperature
from impar_sim.ai.train.calibration import calibrated
from impar_sim.ai.train.self_play import player_with
from impar_sim.engine.setups import Setup, read_players
from impar_sim.errors import InputError, notice
from impar_sim.experiments.shared.experiment import Plan, as_function
from impar_sim.experiments.train.arguments import TrainArguments
from impar_sim.experiments.train.learning import Learning
from impar_sim.experiments.train.result import TrainResult
from impar_sim.io.locks import claim_file
from impar_sim.io.writing import check_replaceable, write_atomically
from impar_sim.running.resuming import earlier_seed, keeping_progress, progress_beside
from impar_sim.running.runner import Runner

# For the final test against each field, and for the calibration, one game is played for so many of training.
TEST_SHARE = 20
CALIBRATION_SHARE = 15


class Train(Learning[TrainResult]):
    """A training whose model is written to a file, with its progress beside that file until then."""

    declared = TrainArguments

    def plan(self) -> Plan:
        asked = self.asked
        self.out = Path(asked.out).expanduser()
        if self.out.suffix != ".npz":
            raise InputError(f"a model's file ends in .npz; got {self.out}")
        check_replaceable(self.out, asked.force)
        if asked.seed is None:
            asked.seed = earlier_seed(progress_beside(self.out))
        if asked.field is None:
            asked.players = read_players(4 if asked.players is None else asked.players)
        else:
            asked.field = self.roster.field(asked.field, asked.players)
            asked.players = len(asked.field) + 1
        self.plan_training(Setup(asked.players, self.rules), asked.field)
        self.test_deals = self.deals_to_measure(TEST_SHARE)
        return Plan(self.games_with(self.test_deals), [self.setup])

    def play(self, runner: Runner) -> TrainResult:
        force = self.asked.force
        with claim_file(self.out):
            check_replaceable(self.out, force)  # another run may have ended since the first check
            if (old := Path(f"{self.out}.checkpoint")).exists():
                notice(f"{old} is from another version of impar-sim, so it is not used, and may be deleted")
            with keeping_progress(progress_beside(self.out), self.training.request, force) as checkpoint:
                weights, curve = self.learn(runner, checkpoint)
                weights = self._finished(weights, runner)
                player = player_with(weights, self.setup, float(weights[TEMPERATURE]))
                table = self.measure(runner, player, self.test_deals)
                # Written last, so that a run which is stopped at any earlier moment goes on from its checkpoint.
                check_replaceable(self.out, force)
                write_atomically(self.out, as_file(weights, self.setup))
        trained = self.roster.add(master.with_params(model=Model([weights], [self.setup], self.arguments["out"])))
        return TrainResult(
            **self.common_fields(runner, self.games, self.train_games + self.curve_deals + self.test_deals),
            players=self.setup.players,
            strategy=trained.label,
            table=pd.DataFrame(table),
            curve=pd.DataFrame(curve),
        )

    def _finished(self, weights: np.ndarray, runner: Runner) -> np.ndarray:
        """The learned weights as the file keeps them: calibrated, and with the usual temperature."""
        weights = calibrated(weights, self.setup, self.seed, self.train_games // CALIBRATION_SHARE, runner)
        weights[TEMPERATURE] = usual_temperature(self.setup)
        return as_stored(weights)


EXPERIMENT = Train
train = as_function(TrainArguments, Train)
