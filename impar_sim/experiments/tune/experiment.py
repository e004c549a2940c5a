"""Checking and playing a request for `tune`."""

import math
import warnings
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd

from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, needs_extra, unknown
from impar_sim.experiments.base import Experiment, Shared, as_function, deals_for, read_games
from impar_sim.experiments.roster import Field, StrategyLike, read_list
from impar_sim.experiments.tune.result import TuneResult
from impar_sim.inputs import Count, fold, switch, whole_number
from impar_sim.running.runner import Runner
from impar_sim.stats.tables import entry_row, paired_difference, paired_rows
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.parameters import Parameter

MAX_GENERATIONS = 1000
WIDEST_BOUNDS = 200  # in usual steps: wider ones are a limit, and no hint of where to look


class Tune(Experiment[TuneResult]):
    """Search for the parameters that win most against a field, then measure the gain on deals not used so far.

    Args:
        strategy: the one to tune. The search starts from its values, and keeps within its `bounds`.
        params: the parameters to vary; every numeric one by default.
        generations: steps of the search. Each tries at least 8 candidates.
        trial_games: for each candidate.
        games: for the final test, counting the tuned strategy's and the original's.
        recombine: mix the rounds of different deals into more games, which narrows the intervals of win rates.
            It is refused if a strategy or a rule carries anything from one round to the next.
    """

    kind = "tune"

    def __init__(
        self,
        strategy: StrategyLike,
        field: Field = "builtin.random",
        *,
        params: Sequence[str] | None = None,
        players: Count | None = None,
        generations: Count = 20,
        trial_games: Count = 20_000,
        games: Count = 400_000,
        recombine: bool = False,
        **shared: Unpack[Shared],
    ) -> None:
        super().__init__(**shared)
        self.recombine = switch("recombine", recombine)
        self.start, self.field = self.roster.add(strategy), self.roster.field(field, players)
        self.tuned = _read_parameters(self.start, params)
        self.generations = whole_number("generations", generations, 1, MAX_GENERATIONS)
        self.candidates = max(8, 4 + int(3 * math.log(len(self.tuned))))
        seats = len(self.field) + 1
        self.trial_deals = deals_for(read_games(trial_games, "trial_games"), seats)
        self.test_deals = deals_for(read_games(games), 2 * seats)
        _import_cma()
        self.plan(
            seats * (self.generations * self.candidates * self.trial_deals + 2 * self.test_deals),
            [Setup(seats, self.rules)],
            "ask for fewer generations or trial_games",
            strategy=self.start.label,
            field=[player.label for player in self.field],
            params=[parameter.name for parameter in self.tuned],
            generations=self.generations,
            trial_games=self.trial_deals * seats,
            games=self.test_deals * 2 * seats,
        )

    def play(self, runner: Runner) -> TuneResult:
        initial = self.start.strategy.params
        origin = np.array([initial[parameter.name] for parameter in self.tuned], float)
        low, high = np.array([(parameter.low, parameter.high) for parameter in self.tuned]).T
        whole = np.array([parameter.kind is int for parameter in self.tuned])
        usual = np.maximum(np.abs(origin), 1 + 3 * whole) / 2
        steps = np.maximum(np.where(high - low <= WIDEST_BOUNDS * usual, (high - low) / 4, usual), 1e-12)

        def variant(point: np.ndarray) -> Player:
            values = origin + steps * point[: len(origin)]
            rounded = np.clip(np.where(whole, values.round(), [float(f"{value:.4g}") for value in values]), low, high)
            return Player(self.start.strategy.with_params(**dict(zip(self.arguments["params"], rounded, strict=True))))

        search, history = self._search((low - origin) / steps, (high - origin) / steps), []
        for generation in range(1, self.generations + 1):
            points = search.ask()
            # A generation's candidates share their deals, and no two generations do.
            matchups = [
                self.against(variant(point), self.field, self.trial_deals, stream=generation) for point in points
            ]
            tallies = runner.play(matchups)
            rows = [entry_row(matchup, tally) for matchup, tally in zip(matchups, tallies, strict=True)]
            # cma sorts with NumPy's default, which orders ties differently on different processors.
            ranks = np.argsort(np.argsort([-row["win_rate"] for row in rows], kind="stable"))
            with warnings.catch_warnings(action="ignore"):
                search.tell(points, ranks.astype(float).tolist())
            history += [
                {"generation": generation, "strategy": matchup.entries[0].label, **row, "cheats": self.start.cheats}
                for matchup, row in zip(matchups, rows, strict=True)
            ]

        found = self.roster.add(variant(search.result.xfavorite).strategy)
        test = self.against(found, self.field, self.test_deals, rival=self.start)
        (tally,) = runner.play([test])
        gain, names = paired_difference(test, tally), self.arguments["params"]
        best = self.start if gain.high < 0 else found
        return TuneResult(
            **self.common_fields(runner, self.games, self.generations * self.trial_deals + self.test_deals),
            field=self.arguments["field"],
            best=best.label,
            params={name: best.strategy.params[name] for name in names},
            table=pd.DataFrame(
                [
                    {
                        "tuned": found.label,
                        "start": self.start.label,
                        "games": tally.deals * test.games_per_deal,
                        **gain.columns("gain"),
                    }
                ]
            ),
            parameters=pd.DataFrame(
                [{"parameter": name, "start": initial[name], "tuned": found.strategy.params[name]} for name in names]
            ),
            rates=pd.DataFrame(paired_rows(test, tally)),
            history=pd.DataFrame(history),
        )

    def _search(self, low: np.ndarray, high: np.ndarray) -> Any:
        """CMA-ES from the origin. It needs two dimensions, so a lone parameter gets an idle companion."""
        generator, idle = np.random.default_rng(self.seed), [None] if len(low) == 1 else []
        options = {
            "bounds": [[bound if abs(bound) < 1e80 else None for bound in side] + idle for side in (low, high)],
            "popsize": self.candidates,
            "randn": lambda *shape: generator.standard_normal(shape),
            "seed": math.nan,  # leaves NumPy's global generator alone
            "verbose": -9,
        }
        return _import_cma().CMAEvolutionStrategy(np.zeros(len(low) + len(idle)), 1.0, options)


def _import_cma() -> Any:
    with needs_extra("tune", "tune"):
        import cma
    return cma


def _read_parameters(player: Player, params: Any) -> list[Parameter]:
    numeric = {fold(name): each for name, each in player.strategy._parameters.items() if each.kind in (int, float)}
    numeric = {name: each for name, each in numeric.items() if each.low < each.high}
    names = list(numeric) if params is None else [params] if isinstance(params, str) else read_list("params", params)
    if not numeric or not names:
        raise InputError(f"{player.label} has no numeric parameters to tune; use sweep for switches")
    for name in names:
        if fold(name) not in numeric:
            raise unknown(f"numeric parameter of {player.strategy.name}:", name, numeric)
    return [numeric[name] for name in dict.fromkeys(map(fold, names))]


tune = as_function(Tune)
