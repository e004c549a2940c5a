"""Planning and playing a request for `assess`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.ai.judging.character import Character, Upsets, character_row
from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.master import master
from impar_sim.engine.rules import RULE_NAMES, Rules, changed_rules, option_of, overridden
from impar_sim.engine.setups import Setup, read_players
from impar_sim.errors import InputError, Overruled, notice
from impar_sim.experiments.assess.arguments import USUAL_FINALISTS, AssessArguments
from impar_sim.experiments.assess.kept_models import KeptModels
from impar_sim.experiments.assess.measures import OF_THE_ENDGAME
from impar_sim.experiments.assess.result import AssessResult
from impar_sim.experiments.assess.wishes import most_promising, read_wishes, unbeaten
from impar_sim.experiments.shared.experiment import Experiment, Plan, as_function, deals_for
from impar_sim.experiments.shared.grids import check_rules_are_swept, combinations_in, read_grid
from impar_sim.native.cache import cache_folder
from impar_sim.running.chunks import stream_seed
from impar_sim.running.matchups import Matchup, entries_of
from impar_sim.running.runner import Runner
from impar_sim.stats.tables import Row, entry_row
from impar_sim.strategies.compiling.player import Player

CONFIRMING = 4  # the best variants of a search are confirmed on so many times the games
_SCREENING_STREAM, _TRYING_STREAM, _CONFIRMING_STREAM = range(3)


class _Stage(NamedTuple):
    """One measuring of some variants."""

    player: Player | None  # None for a master with each variant's own model
    games: int
    stream: int = 0  # each has its own deals
    has_endgames: bool = True


class Assess(Experiment[AssessResult]):
    """Each variant is played at a table of equals and against `random`, beside the rulebook's game."""

    declared = AssessArguments

    def plan(self) -> Plan:
        asked = self.asked
        asked.players = read_players(4 if asked.players is None else asked.players)
        self.rulebook = Setup(asked.players, Rules())
        self._read_variants()
        if asked.strategy is not None:
            asked.strategy = self.roster.add(asked.strategy)
        self.player: Player | None = asked.strategy
        self.random = self.roster.add("builtin.random")
        self._read_wishes()

        sizes = [asked.players]
        if not self.wishes:
            sizes += [variant.players for variant in self.variants]
        self.rulebooks = [Setup(size, Rules()) for size in dict.fromkeys(sizes)]
        setups = list(dict.fromkeys([*self.variants, *self.rulebooks]))
        self._plan_training(setups)
        if any("winners" in setup.house_rules for setup in setups):
            notice("luck, lead changes, comebacks and ties go by who has the fewest points, whoever the rule says wins")

        games = sum(asked.games + deals_for(asked.games, setup.players) * setup.players for setup in setups)
        if self.wishes:  # the finalists and the rulebook's game are tried, and then confirmed, at both tables
            games += 2 * (1 + CONFIRMING) * (1 + asked.finalists) * asked.games
        return Plan(games, setups)

    def _read_variants(self) -> None:
        asked = self.asked
        grid = {}
        if asked.over is not None:
            grid = read_grid(asked.over, {name: name for name in ("players", *RULE_NAMES)}, self.rules)
        self.axes = list(grid)
        self.variants = []
        for options in combinations_in(grid):
            players = read_players(options.pop("players", asked.players))
            self.variants.append(Setup(players, overridden(self.rules, options)))
        if len(set(self.variants)) < len(self.variants):
            raise InputError("over gives the same value twice; keep one")
        check_rules_are_swept(asked.rules, grid, [variant.rules for variant in self.variants])
        if grid:
            points = [self._point(variant) for variant in self.variants]
            asked.over = {axis: list(dict.fromkeys(point[axis] for point in points)) for axis in grid}

    def _read_wishes(self) -> None:
        asked = self.asked
        self.wishes = [] if asked.want is None else read_wishes(asked.want)
        asked.want = dict(self.wishes) or None
        if not self.wishes:
            if asked.finalists is not None:
                raise Overruled("finalists is for a search, so say what you want, as in skill=more", "finalists")
            return
        if self.variants == [self.rulebook]:
            raise InputError("want needs variants to choose from; give over, as in ties=last,first")
        if self.player and any(wish.measure == "key_choices" for wish in self.wishes):
            raise InputError("key_choices needs a trained player; leave strategy out, or that wish")
        if asked.finalists is None:
            asked.finalists = USUAL_FINALISTS
        self.screener = self.player or self.roster.add("builtin.counter")

    def _plan_training(self, setups: list[Setup]) -> None:
        """Find where each variant's player is kept, and take those that are there into the identity."""
        asked = self.asked
        for name in ("train_games", "models"):
            if self.player and getattr(asked, name) is not None:
                advice = f"{name} is for training a player, and with strategy none is trained; leave one out"
                raise Overruled(advice, name)
        folder = cache_folder() / "models" if asked.models is None else Path(asked.models).expanduser()
        self.models = KeptModels(folder, asked.train_games)
        if self.player:
            return
        files = [file for file in map(self.models.file_for, setups) if file is not None]
        if asked.train_games is not None and not files:
            notice("train_games has no effect, as a shipped model suits every variant")
        self.other_code["master"] = Player(master).fingerprint
        for file in files:
            if file.exists():
                self._judge_from(file)

    def _point(self, setup: Setup) -> Row:
        """A variant's value on each axis."""
        return {name: setup.players if name == "players" else option_of(setup.rules, name) for name in self.axes}

    def play(self, runner: Runner) -> AssessResult:
        self._games_played = 0
        self._deals_played = 0
        if self.wishes:
            tables = self._search(runner)
        else:
            rows = self._measured(self.setups, _Stage(self.player, self.asked.games), runner)
            tables = {"table": self._table_with_axes(rows, self.variants), "rulebook": _table(rows, self.rulebooks)}
        fields = self.common_fields(runner, self._games_played, self._deals_played)
        return AssessResult(**fields, axes=self.axes, **tables)

    def _search(self, runner: Runner) -> dict[str, Any]:
        """Screen every variant, try the promising ones with strong play, and confirm those that none of them beats."""
        rulebook = self.rulebook
        games = self.asked.games
        has_endgames = any(wish.measure in OF_THE_ENDGAME for wish in self.wishes)

        variants = [each for each in self.variants if each != rulebook]
        screening = _Stage(self.screener, games, _SCREENING_STREAM, has_endgames)
        screened = self._measured([rulebook, *variants], screening, runner)
        wishes = [wish for wish in self.wishes if wish.measure != "key_choices"]  # that one needs a trained player
        best = most_promising([screened[each] for each in variants], screened[rulebook], wishes, self.asked.finalists)

        finalists = [variants[index] for index in best]
        trying = _Stage(self.player, games, _TRYING_STREAM, has_endgames)
        tried = self._measured([rulebook, *finalists], trying, runner)

        front = [finalists[index] for index in unbeaten([tried[each] for each in finalists], self.wishes)]
        confirming = _Stage(self.player, CONFIRMING * games, _CONFIRMING_STREAM)
        confirmed = self._measured([rulebook, *front], confirming, runner)
        return {
            "table": self._table_with_axes(confirmed, front),
            "rulebook": _table(confirmed, [rulebook]),
            "screened": _table(screened, [rulebook, *variants]),
            "finalists": _table(tried, [rulebook, *finalists]),
        }

    def _table_with_axes(self, rows: Mapping[Setup, Row], setups: Sequence[Setup]) -> pd.DataFrame:
        return pd.DataFrame([rows[setup] | self._point(setup) for setup in setups])

    def _measured(self, setups: Sequence[Setup], stage: _Stage, runner: Runner) -> dict[Setup, Row]:
        return {setup: self._measure(setup, stage, runner) for setup in setups}

    def _measure(self, setup: Setup, stage: _Stage, runner: Runner) -> Row:
        """One variant's row, from a table of equals and from one player among random ones."""
        if stage.player:
            judge = None
            player = stage.player
        else:
            judge = self._judge_from(self.models.trained_for(setup, runner))
            player = Player(master.with_params(model=judge.model))
        character = Character(judge, player if stage.has_endgames else None, stream_seed(self.seed, stage.stream))
        equals = Matchup(
            *entries_of([player] * setup.players),
            setup.rules,
            self.seed,
            stage.games,
            stream=stage.stream,
            fixed_seats=True,
            collectors=(character,),
        )
        deals = deals_for(stage.games, setup.players)
        others = [self.random] * (setup.players - 1)
        unequal = self.against(player, others, deals, rules=setup.rules, stream=stage.stream, collectors=(Upsets(),))
        among_equals, against_random = runner.play([equals, unequal])
        self._games_played += stage.games + deals * setup.players
        self._deals_played += stage.games + deals
        wins = entry_row(unequal, against_random)
        about = {"variant": self._label(setup), "players": setup.players, "games": stage.games}
        return about | character_row(setup, among_equals, against_random, wins, judge is not None)

    def _label(self, setup: Setup) -> str:
        """How a variant differs from the rulebook. A house rule's varied parameter is stated even at its default."""
        changes = list(changed_rules(setup.rules, stating=self.axes))
        if setup.players != self.rulebook.players:
            changes.insert(0, f"players={setup.players}")
        return ", ".join(changes) or "rulebook"

    def _judge_from(self, file: Path | None) -> Judge:
        """The judge with a kept model, which then counts in the identity; or with a shipped one for None."""
        if file is None:
            return Judge()
        judge = Judge(file.absolute())
        self.other_code[f"the model {file.name}"] = judge.key
        return judge


def _table(rows: Mapping[Setup, Row], setups: Sequence[Setup]) -> pd.DataFrame:
    return pd.DataFrame([rows[setup] for setup in setups])


EXPERIMENT = Assess
assess = as_function(AssessArguments, Assess)
