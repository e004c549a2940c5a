"""Planning and playing a request for `tune`."""

from typing import Any

import pandas as pd

from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, unknown
from impar_sim.experiments.shared.experiment import Experiment, Plan, as_function, deals_for
from impar_sim.experiments.shared.roster import read_list
from impar_sim.experiments.tune.arguments import TuneArguments
from impar_sim.experiments.tune.result import TuneResult
from impar_sim.experiments.tune.search import ParameterSearch, candidates_for, import_cma
from impar_sim.inputs import fold
from impar_sim.running.runner import Runner
from impar_sim.stats.tables import Row, entry_row, paired_difference, paired_rows
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.parameters import Parameter

# The games for each candidate and for the final test, unless they are given. Both pairs measure a gain about as well.
PLAIN_GAMES = 20_000, 400_000
RECOMBINED_GAMES = 9_000, 180_000


class Tune(Experiment[TuneResult]):
    """A search for better parameters, and then a test of them against the original ones on fresh deals."""

    declared = TuneArguments

    def plan(self) -> Plan:
        asked = self.asked
        self.start = asked.strategy = self.roster.add(asked.strategy)
        self.field = asked.field = self.roster.field(asked.field, asked.players)
        self.tuned = _read_parameters(self.start, asked.params)
        asked.params = [parameter.name for parameter in self.tuned]
        import_cma()  # refuses the request if the extra is missing

        seats = len(self.field) + 1
        setup = Setup(seats, self.rules)
        self.recombine_by_default(setup)
        usual_trial, usual_test = RECOMBINED_GAMES if self.recombine else PLAIN_GAMES
        self.trial_deals = deals_for(asked.trial_games or usual_trial, seats)
        self.test_deals = deals_for(asked.games or usual_test, 2 * seats)
        asked.trial_games = self.trial_deals * seats
        asked.games = self.test_deals * 2 * seats
        search_games = asked.generations * candidates_for(len(self.tuned)) * asked.trial_games
        return Plan(search_games + asked.games, [setup], "ask for fewer generations or trial_games")

    def play(self, runner: Runner) -> TuneResult:
        names = self.asked.params
        search = ParameterSearch(self.start.strategy, self.tuned, self.seed)
        history = []
        for generation in range(1, self.asked.generations + 1):
            history += self._play_generation(runner, search, generation)

        found = self.roster.add(search.centre())
        test = self.against(found, self.field, self.test_deals, rival=self.start)
        (tally,) = runner.play([test])
        gain = paired_difference(test, tally)
        best = self.start if gain.high < 0 else found
        row = {"tuned": found.label, "start": self.start.label, "games": tally.deals * test.games_per_deal}
        parameters = [
            {"parameter": name, "start": self.start.strategy.params[name], "tuned": found.strategy.params[name]}
            for name in names
        ]
        return TuneResult(
            **self.common_fields(runner, self.games, self.asked.generations * self.trial_deals + self.test_deals),
            field=self.arguments["field"],
            best=best.label,
            params={name: best.strategy.params[name] for name in names},
            table=pd.DataFrame([row | gain.columns("gain")]),
            parameters=pd.DataFrame(parameters),
            rates=pd.DataFrame(paired_rows(test, tally)),
            history=pd.DataFrame(history),
        )

    def _play_generation(self, runner: Runner, search: ParameterSearch, generation: int) -> list[Row]:
        """Gives a row for each candidate. They share their deals, and no two generations do."""
        candidates = [Player(strategy) for strategy in search.propose()]
        matchups = [self.against(each, self.field, self.trial_deals, stream=generation) for each in candidates]
        rows = list(map(entry_row, matchups, runner.play(matchups)))
        search.learn([row["win_rate"] for row in rows])
        return [
            {"generation": generation, "strategy": candidate.label, **row, "cheats": self.start.cheats}
            for candidate, row in zip(candidates, rows, strict=True)
        ]


def _read_parameters(player: Player, params: Any) -> list[Parameter]:
    """The parameters that are named, or else all the numbers that have room to vary."""
    numeric = {
        fold(name): parameter
        for name, parameter in player.strategy._parameters.items()
        if parameter.kind in (int, float) and parameter.low < parameter.high
    }
    if params is None:
        names = list(numeric)
    elif isinstance(params, str):
        names = [params]
    else:
        names = read_list("params", params)
    if not numeric or not names:
        raise InputError(f"{player.label} has no numeric parameters to tune; use sweep for switches")
    for name in names:
        if fold(name) not in numeric:
            raise unknown(f"numeric parameter of {player.strategy.name}:", name, numeric)
    return [numeric[name] for name in dict.fromkeys(map(fold, names))]


EXPERIMENT = Tune
tune = as_function(TuneArguments, Tune)
