"""What `train` and `exploit` share: a training, and measuring its player on deals that it never saw."""

import functools
import time

import numpy as np

from impar_sim.ai.model_file import as_stored
from impar_sim.ai.models import SHIPPED
from impar_sim.ai.train.loop import CURVE_POINTS, Training, is_slow, usual_games
from impar_sim.ai.train.opponents import OpponentSampler
from impar_sim.ai.train.self_play import player_with
from impar_sim.engine.rules import Rules, overridden
from impar_sim.engine.setups import Setup
from impar_sim.experiments.shared.experiment import Experiment, R, deals_for
from impar_sim.running.checkpoint import Checkpoint
from impar_sim.running.runner import Runner
from impar_sim.stats.tables import Row, entry_row
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.strategy import resolve
from impar_sim.strategies.inspecting.digests import digest_of

YARDSTICKS = ("builtin.random", "builtin.counter", "builtin.expert")
CURVE_SHARE = 200  # at each point of the curve, each field plays one game for so many of training
LEAST_EFFORT = 40_000  # a shorter training is measured as if it were this long
CURVE_STREAM = 1


class Learning(Experiment[R]):
    """An experiment that trains a player. Its declaration has `games`, the effort of that training.

    Attributes:
        field: the opponents that it learns to beat, or None for itself and the built-ins.
        start: the weights that it starts from, or None for none.
        fields: the tables of opponents that it is measured against.
    """

    every_reading = False  # whether some games are under the rulebook's other readings

    def plan_training(self, setup: Setup, field: list[Player] | None, from_nothing: bool = False) -> None:
        self.setup = setup
        self.field = field
        self.start = None if from_nothing else self._starting_weights()
        if self.start is not None:
            self.other_code["the starting weights"] = digest_of(self.start.tobytes())[:16]
        self.fields = [field] if field else self._yardsticks()
        if self.asked.games is None:
            self.asked.games = usual_games(setup, field or [], self.start)
        self.train_games: int = self.asked.games
        self.curve_deals = self.deals_to_measure(CURVE_SHARE)

    def _starting_weights(self) -> np.ndarray | None:
        """Against a field, or under house rules, it starts from the shipped model of the game without them, if any."""
        if not self.field and not self.setup.house_rules:
            return None
        usual = {option: getattr(Rules(), option) for option in self.setup.house_rules}
        return SHIPPED.weights_for(Setup(self.setup.players, overridden(self.setup.rules, usual)))

    def _yardsticks(self) -> list[list[Player]]:
        """A table of each built-in yardstick that can play these rules."""
        fields = []
        for name in YARDSTICKS:
            strategy = resolve(name)
            if Player(strategy).suits(self.setup):
                fields.append([self.roster.add(strategy)] * (self.setup.players - 1))
        return fields

    def deals_to_measure(self, share: int) -> int:
        """The deals for a measurement that plays one game for every `share` games of training."""
        has_slow_opponent = any(is_slow(player) for player in self.field or ())
        effort = self.train_games if has_slow_opponent else max(self.train_games, LEAST_EFFORT)
        return deals_for(effort, share * self.setup.players)

    def games_with(self, test_deals: int) -> int:
        """All the games: the training's, the curve's, and those of a test with so many deals against each field."""
        curve_deals = (CURVE_POINTS + 1) * self.curve_deals  # the last point is at the finished weights
        return self.train_games + len(self.fields) * self.setup.players * (curve_deals + test_deals)

    @functools.cached_property
    def training(self) -> Training:
        sampler = OpponentSampler(self.setup, self.field, self.seed, self.every_reading)
        return Training(sampler, self.train_games, self.start)

    def learn(self, runner: Runner, checkpoint: Checkpoint | None) -> tuple[np.ndarray, list[Row]]:
        """Train, and give the weights and the learning curve. The checkpoint is one for `training.request`."""

        def curve_point(weights: np.ndarray, games: int) -> list[Row]:
            rows = self.measure(runner.unsaved(), player_with(weights, self.setup), self.curve_deals, CURVE_STREAM)
            return [{"trained_games": games} | row for row in rows]

        began = time.perf_counter()
        weights, curve = self.training.run(runner, checkpoint, curve_point)
        weights = as_stored(weights)  # what is measured is what a file keeps
        runner.seconds += time.perf_counter() - began
        return weights, curve + curve_point(weights, self.train_games)

    def measure(self, runner: Runner, player: Player, deals: int, stream: int = 0) -> list[Row]:
        """A row of the player's results against each field."""
        matchups = [self.against(player, field, deals, stream=stream) for field in self.fields]
        rows = []
        for field, matchup, tally in zip(self.fields, matchups, runner.play(matchups), strict=True):
            about = {
                "field": ", ".join(dict.fromkeys(each.label for each in field)),
                "games": deals * matchup.rotations,
                "fair_share": 1 / matchup.rotations,
            }
            rows.append(about | entry_row(matchup, tally))
        return rows
