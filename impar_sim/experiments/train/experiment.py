"""Checking and playing a request for `train`."""

import functools
import time
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from impar_sim.ai.master import master
from impar_sim.ai.model_file import as_file, as_stored
from impar_sim.ai.models import SHIPPED, Model
from impar_sim.ai.network import TEMPERATURE, usual_temperature
from impar_sim.ai.train.calibration import calibrated
from impar_sim.ai.train.loop import CURVE_POINTS, Training, TrainingFile, is_slow, seed_in, usual_games
from impar_sim.ai.train.opponents import OpponentSampler
from impar_sim.ai.train.self_play import player_with
from impar_sim.engine.rules import Rules, overridden
from impar_sim.engine.setups import Setup, read_players
from impar_sim.errors import InputError
from impar_sim.experiments.base import Experiment, R, Shared, as_function, deals_for, read_games
from impar_sim.experiments.roster import Field
from impar_sim.experiments.train.result import TrainResult
from impar_sim.inputs import Count, switch
from impar_sim.io.locks import claim_file
from impar_sim.io.writing import check_replaceable, write_atomically
from impar_sim.running.runner import Runner
from impar_sim.stats.tables import Row, entry_row
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.strategy import resolve
from impar_sim.strategies.inspecting.digests import digest_of

YARDSTICKS = ("builtin.random", "builtin.counter", "builtin.expert")
CURVE_SHARE, TEST_SHARE = 200, 20  # one game in so many, for each field at each point of the curve, and at the end
LEAST_EFFORT = 40_000  # a shorter training is measured as if it were this long
CALIBRATION_SHARE = 15
CURVE_STREAM = 1


class Learning(Experiment[R]):
    """What `train` and `exploit` share: a training, and measuring its player on deals that it never saw."""

    setup: Setup
    every_reading = False  # whether some games are under the rulebook's other readings

    def set_course(self, field: list[Player] | None, games: Count | None, from_nothing: bool = False) -> None:
        """Against a field, or under house rules, it starts from the shipped model of the game without them, if any."""
        usual = {option: getattr(Rules(), option) for option in self.setup.house_rules}
        start = SHIPPED.weights_for(Setup(self.setup.players, overridden(self.setup.rules, usual)))
        self.field, self.start = field, start if (field or usual) and not from_nothing else None
        if self.start is not None:
            self.other_code["the starting weights"] = digest_of(self.start.tobytes())[:16]
        self.fields = [field] if field else self._yardsticks()
        self.train_games = usual_games(self.setup, field or [], self.start) if games is None else read_games(games)
        self.curve_deals = self.deals_to_measure(CURVE_SHARE)

    def _yardsticks(self) -> list[list[Player]]:
        known = [player for player in map(Player, map(resolve, YARDSTICKS)) if player.suits(self.setup)]
        return [[self.roster.add(each.strategy)] * (self.setup.players - 1) for each in known]

    def deals_to_measure(self, share: int) -> int:
        """One game for so many of training."""
        effort = self.train_games if any(map(is_slow, self.field or ())) else max(self.train_games, LEAST_EFFORT)
        return deals_for(effort, share * self.setup.players)

    def games_with(self, test_deals: int) -> int:
        curve_deals = (CURVE_POINTS + 1) * self.curve_deals  # the last point is at the finished weights
        return self.train_games + len(self.fields) * self.setup.players * (curve_deals + test_deals)

    def learn(self, runner: Runner, checkpoint: TrainingFile | None) -> tuple[np.ndarray, list[Row]]:
        """The weights, and the learning curve."""

        def curve_point(weights: np.ndarray, games: int) -> list[Row]:
            rows = self.measure(runner.unsaved(), player_with(weights, self.setup), self.curve_deals, CURVE_STREAM)
            return [{"trained_games": games} | row for row in rows]

        sampler = OpponentSampler(self.setup, self.field, self.seed, self.every_reading)
        training, began = Training(sampler, self.train_games, self.start, checkpoint), time.perf_counter()
        weights, curve = training.run(runner, curve_point)
        weights = as_stored(weights)  # what is measured is what a file keeps
        runner.seconds += time.perf_counter() - began
        return weights, curve + curve_point(weights, self.train_games)

    def measure(self, runner: Runner, player: Player, deals: int, stream: int = 0) -> list[Row]:
        matchups = [self.against(player, field, deals, stream=stream) for field in self.fields]
        return [
            {"field": ", ".join(dict.fromkeys(each.label for each in field)), "games": deals * matchup.rotations}
            | {"fair_share": 1 / matchup.rotations, **entry_row(matchup, tally)}
            for field, matchup, tally in zip(self.fields, matchups, runner.play(matchups), strict=True)
        ]


class Train(Learning[TrainResult]):
    """Learn a model with which `master` plays these rules, house rules included, by playing them.

    Args:
        players: the table size; 4, or as a list for `field` implies.
        out: the .npz file to write. Until it is whole, a checkpoint beside it lets the same call go on.
        games: the effort. The default takes two to five minutes on two cores.
        field: learn to beat this strategy, or this list of them, instead of itself and the built-ins.
        force: replace `out` if it exists, and a checkpoint of another training.

    With an `executor` the games are played there, and the model is the same.
    """

    kind = "train"
    in_jobs = False

    def __init__(
        self,
        players: Count | None = None,
        *,
        out: str | PathLike[str],
        games: Count | None = None,
        field: Field | None = None,
        force: bool = False,
        **shared: Unpack[Shared],
    ) -> None:
        self.out = Path(out).expanduser()
        self.checkpoint = self.out.with_name(f"{self.out.name}.checkpoint")
        if shared.get("seed") is None and self.checkpoint.exists():
            shared["seed"] = seed_in(self.checkpoint)
        super().__init__(**shared)
        if self.out.suffix != ".npz":
            raise InputError(f"a model's file ends in .npz; got {self.out}")
        self.force = switch("force", force)
        check_replaceable(self.out, self.force)
        opponents = None if field is None else self.roster.field(field, players)
        self.setup = Setup(
            len(opponents) + 1 if opponents else read_players(4 if players is None else players), self.rules
        )
        self.set_course(opponents, games)
        self.test_deals = self.deals_to_measure(TEST_SHARE)
        about: dict[str, Any] = {"players": self.setup.players, "out": str(out), "games": self.train_games}
        about["field"] = opponents and [player.label for player in opponents]
        self.plan(self.games_with(self.test_deals), [self.setup], **about)

    def play(self, runner: Runner) -> TrainResult:
        with claim_file(self.out):
            check_replaceable(self.out, self.force)  # another run may have ended since the first check
            progress = TrainingFile(self.checkpoint, self.force, functools.partial(write_atomically, self.checkpoint))
            weights, curve = self.learn(runner, progress)
            weights = calibrated(weights, self.setup, self.seed, self.train_games // CALIBRATION_SHARE, runner)
            weights[TEMPERATURE] = usual_temperature(self.setup)
            weights = as_stored(weights)
            table = self.measure(runner, player_with(weights, self.setup, float(weights[TEMPERATURE])), self.test_deals)
            # Written last, so that a run which is stopped at any earlier moment goes on from its checkpoint.
            check_replaceable(self.out, self.force)
            write_atomically(self.out, as_file(weights, self.setup))
            self.checkpoint.unlink(missing_ok=True)
        trained = self.roster.add(master.with_params(model=Model([weights], [self.setup], self.arguments["out"])))
        return TrainResult(
            **self.common_fields(runner, self.games, self.train_games + self.curve_deals + self.test_deals),
            players=self.setup.players,
            strategy=trained.label,
            table=pd.DataFrame(table),
            curve=pd.DataFrame(curve),
        )


train = as_function(Train)
