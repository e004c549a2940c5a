"""The training loop: iterations of self-play and fitting, the learning curve, and the checkpoint."""

import contextlib
import io
import json
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from impar_sim.ai import nets
from impar_sim.ai.dispatch import network_of
from impar_sim.ai.model_file import for_game
from impar_sim.ai.train.opponents import OpponentSampler
from impar_sim.ai.train.optimiser import OptimiserState, first_state
from impar_sim.ai.train.pipeline import Iteration, Pipeline
from impar_sim.ai.train.scale import scale_of
from impar_sim.ai.train.self_play import BATCHES_AN_ITERATION, games_in_a_batch, plays_in_a_game
from impar_sim.engine.rules import stored_options
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, notice
from impar_sim.native.cache import machine
from impar_sim.own_code import deciding_code
from impar_sim.running.identity import OWN_CODE, STRATEGIES_CODE, why_not_the_same
from impar_sim.running.runner import Runner
from impar_sim.running.threads import result_of
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.arrays import read_arrays
from impar_sim.strategies.inspecting.digests import digest_of
from impar_sim.version import VERSION

RATE, RATE_FROM_A_MODEL = 2e-3, 1e-3  # at its highest; it falls evenly to nothing
USUAL_PLAYS, SLOW = 15_000_000, 100
WARM_UP = 3  # iterations over which the rate rises
CURVE_POINTS = 10  # points of the learning curve, before the last
SECONDS_BETWEEN_SAVES = 5.0
Rows = list[dict[str, Any]]


def is_slow(player: Player) -> bool:
    return bool(player.interpreted or player.depth or player.strategy.params.get("think"))


def usual_games(setup: Setup, field: Sequence[Player], start: np.ndarray | None) -> int:
    """The default effort: about the same time under any rules, but less from a model or against a slow field."""
    # A play costs more under a house rule, and where there are more tiles that one's own may be.
    cost = plays_in_a_game(setup) * (0.9 + 0.05 * (setup.bag_size - setup.players * setup.tiles_each))
    plays = (
        USUAL_PLAYS / (1 if start is None and not setup.house_rules else 2) / (SLOW if any(map(is_slow, field)) else 1)
    )
    return int(float(f"{plays / cost:.2g}"))


@dataclass
class _Progress:
    """All that is needed to go on. The last iteration's examples are yet to be fitted, and came from `played_with`."""

    iterations: int
    optimiser: OptimiserState
    played_with: np.ndarray
    earlier: np.ndarray
    curve: Rows


class TrainingFile(NamedTuple):
    """Where a training keeps its progress, and how. `force` lets it replace that of another training."""

    path: Path
    force: bool
    write: Callable[[bytes], None]


class Training:
    """One seed gives one model on a machine, whatever the workers, the cluster and the interruptions."""

    def __init__(
        self, sampler: OpponentSampler, games: int, start: np.ndarray | None, checkpoint: TrainingFile | None
    ) -> None:
        self._sampler, self._games, self._checkpoint = sampler, games, checkpoint
        self._rate = RATE if start is None else RATE_FROM_A_MODEL
        self._network = nets.newest() if start is None else network_of(start)
        start = self._network.initial_weights(np.random.default_rng(sampler.seed)) if start is None else start
        self._start = for_game(self._network, start, sampler.setup, scale_of(sampler.setup))
        self._batch_games = games_in_a_batch(sampler.setup, games // (BATCHES_AN_ITERATION * CURVE_POINTS))
        self._iterations = math.ceil(games / (BATCHES_AN_ITERATION * self._batch_games))
        self._identity = {
            "seed": sampler.seed,
            "number of games": games,
            "players": sampler.setup.players,
            "rules": stored_options(sampler.setup.rules),
            "field": [sampler.every_reading, *(player.label for player in sampler.field or ())],
            STRATEGIES_CODE: {player.label: player.fingerprint for player in sampler.field or ()},
            OWN_CODE: digest_of((deciding_code(), self._network.identity)),
            "starting weights": digest_of(self._start.tobytes()),
            "processor or libraries": machine(),
        }

    def run(self, runner: Runner, measure: Callable[[np.ndarray, int], Rows]) -> tuple[np.ndarray, Rows]:
        """The weights, and the learning curve. `measure(weights, games)` gives its rows after so many games."""
        state, saved_at, bar = self._recall(), time.monotonic(), runner.bar
        bar.advance(self._games_by(state.iterations))
        measured = {0, *(1 + math.ceil(self._iterations * point / CURVE_POINTS) for point in range(1, CURVE_POINTS))}
        with Pipeline(self._network, runner) as pipeline:

            def play(iteration: int, weights: np.ndarray, earlier: np.ndarray) -> Iteration | None:
                sizes = self._sizes(iteration) if iteration >= 0 else []
                return pipeline.play(self._sampler.batches(iteration, sizes, weights, earlier)) if sizes else None

            unfitted = play(state.iterations - 1, state.played_with, state.earlier)
            for iteration in range(state.iterations, self._iterations + 1):
                weights, earlier, curve = state.optimiser.weights, state.earlier, state.curve
                if iteration in measured:
                    earlier, curve = weights, curve + measure(weights, self._games_by(iteration - 1))
                generator = np.random.default_rng([self._sampler.seed, iteration, 1])
                fitting = unfitted and pipeline.fit(state.optimiser, unfitted, generator, self._rate_in(iteration - 1))
                unfitted = play(iteration, weights, earlier)
                state = _Progress(
                    iteration + 1, result_of(fitting) if fitting else state.optimiser, weights, earlier, curve
                )
                bar.start()
                bar.advance(self._games_by(iteration + 1) - self._games_by(iteration))
                if time.monotonic() - saved_at > SECONDS_BETWEEN_SAVES or iteration == self._iterations:
                    self._save(state)
                    saved_at = time.monotonic()
        return state.optimiser.weights, state.curve

    def _games_by(self, iterations: int) -> int:
        return min(self._games, max(iterations, 0) * BATCHES_AN_ITERATION * self._batch_games)

    def _rate_in(self, iteration: int) -> float:
        return self._rate * min(1, (iteration + 1) / WARM_UP) * max(0.01, 1 - iteration / self._iterations)

    def _sizes(self, iteration: int) -> list[int]:
        games = self._games_by(iteration + 1) - self._games_by(iteration)
        return [min(self._batch_games, games - start) for start in range(0, games, self._batch_games)]

    def _recall(self) -> _Progress:
        if self._checkpoint and self._checkpoint.path.exists() and (stored := _read(self._checkpoint.path)):
            about, (*optimiser, played_with, earlier) = stored
            reason = self._why_not_go_on(about)
            if reason is None:
                notice(f"going on from {self._checkpoint.path}")
                return _Progress(about["iterations"], OptimiserState(*optimiser), played_with, earlier, about["curve"])
            if not self._checkpoint.force:
                raise InputError(
                    f"{self._checkpoint.path} holds the progress of a stopped training, and {reason}; "
                    "ask for the same to go on from it, or use --force to discard it"
                )
        return _Progress(0, first_state(self._start), self._start, self._start, [])

    def _why_not_go_on(self, about: dict[str, Any]) -> str | None:
        if "identity" not in about:
            return "it is from an earlier version of impar-sim"
        games = about["identity"].get("number of games")
        if games != self._games:
            return f"it was for {games:,} games, not {self._games:,}"
        return why_not_the_same(self._identity, about["identity"], about["version"])

    def _save(self, state: _Progress) -> None:
        if self._checkpoint:
            about = {"version": VERSION, "identity": self._identity, "seed": self._sampler.seed}
            about |= {"iterations": state.iterations, "curve": state.curve}
            np.savez(
                file := io.BytesIO(),
                about=json.dumps(about),
                arrays=[*state.optimiser, state.played_with, state.earlier],
            )
            self._checkpoint.write(file.getvalue())


def _read(checkpoint: Path) -> tuple[dict[str, Any], np.ndarray] | None:
    with contextlib.suppress(InputError, KeyError, ValueError):
        found = read_arrays(checkpoint)
        return json.loads(str(found["about"])), found["arrays"]
    notice(f"{checkpoint} is damaged, so the training starts afresh")
    return None


def seed_in(checkpoint: Path) -> int | None:
    """For going on with a training whose seed was drawn."""
    with contextlib.suppress(InputError, KeyError, ValueError):
        return int(json.loads(str(read_arrays(checkpoint)["about"]))["seed"])
    return None
