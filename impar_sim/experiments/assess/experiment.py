"""Planning and playing a request for `assess`."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.master import master
from impar_sim.engine.rules import RULE_NAMES, Rules, changed_rules, option_of, overridden
from impar_sim.engine.setups import Setup, read_players
from impar_sim.errors import InputError, Overruled, RuleError, notice
from impar_sim.experiments.assess.arguments import USUAL_FINALISTS, AssessArguments
from impar_sim.experiments.assess.changes import Variants
from impar_sim.experiments.assess.facts import FactCollector
from impar_sim.experiments.assess.kept_models import FULL_PLAYS, QUICK_PLAYS, KeptModels, need_training
from impar_sim.experiments.assess.levels import EXPERTS, LINEUP, USUAL_TABLES
from impar_sim.experiments.assess.measures import MEASURES, OF_THE_ENDGAME, OF_THE_JUDGE
from impar_sim.experiments.assess.result import AssessResult
from impar_sim.experiments.assess.rows import level_rows, table_row
from impar_sim.experiments.assess.samples import Observed, observed
from impar_sim.experiments.assess.tables import learns, named_seating, usual_seating
from impar_sim.experiments.assess.wishes import most_promising, read_wishes, unbeaten
from impar_sim.experiments.shared.experiment import Experiment, Plan, as_function, deals_for
from impar_sim.experiments.shared.grids import check_rules_are_swept, combinations_in, read_grid
from impar_sim.experiments.shared.roster import Roster, StrategyLike
from impar_sim.native.cache import cache_folder
from impar_sim.running.matchups import Matchup, deals_in
from impar_sim.running.runner import Runner
from impar_sim.stats.tables import Row
from impar_sim.strategies.compiling.player import Player

CONFIRMING = 4  # the best variants of a search are confirmed on so many times the games
# Each stage of a search has its own deals, and within a stage so has each trained player.
_SCREENING_STREAM, _TRYING_STREAM, _CONFIRMING_STREAM, _STREAMS = range(4)


class _Stage(NamedTuple):
    """One measuring of some variants."""

    tables: Sequence[str]  # the main one first
    lineup: Sequence[Player] | None  # None for the usual players. One alone fills a table of any size.
    models: KeptModels
    games: int
    stream: int = 0
    wanted: Collection[str] = tuple(MEASURES)  # the costly measures are left out unless they are here

    @property
    def learners(self) -> list[bool]:
        """For each player that it names, whether that one is given each variant's model."""
        return [learns(player.strategy) for player in self.lineup] if self.lineup else [True]

    def most_games(self, variants: int) -> int:
        """About how many games it plays for so many variants. Every table but the mixed one may have a challenge."""
        return variants * self.games * (len(self.tables) + min(2, len(self.tables)))


class _Measured(NamedTuple):
    """What a stage found, by variant."""

    by_table: dict[Setup, list[Row]]
    by_level: dict[Setup, list[Row]]

    def main_row(self, setup: Setup) -> Row:
        """A variant's row at the stage's main table."""
        return {name: value for name, value in self.by_table[setup][0].items() if name != "table"}

    def main_table(self, setups: Sequence[Setup]) -> pd.DataFrame:
        return pd.DataFrame([self.main_row(setup) for setup in setups])


class Assess(Experiment[AssessResult]):
    """Each variant is played at each table, on the same deals as the rulebook's game."""

    declared = AssessArguments

    def plan(self) -> Plan:
        asked = self.asked
        lineup = self._read_lineup()
        self.rulebook = Setup(asked.players, Rules())
        self._read_variants()
        if asked.lineup and any(variant.players != asked.players for variant in self.variants):
            raise Overruled("lineup fixes the table size, so over cannot vary players; leave one out", "lineup")
        self._plan_stages(lineup)
        self._read_wishes()

        sizes = [asked.players]
        if not self.wishes:
            sizes += [variant.players for variant in self.variants]
        self.rulebooks = [Setup(size, Rules()) for size in dict.fromkeys(sizes)]
        setups = list(dict.fromkeys([*self.variants, *self.rulebooks]))
        self._identify_models(setups)
        return Plan(self._most_games(len(setups)), setups)

    def _read_lineup(self) -> list[Player] | None:
        """Settle the table size, and give the players that were named, if any."""
        asked = self.asked
        if asked.lineup is None:
            asked.players = read_players(4 if asked.players is None else asked.players)
            if asked.strategy is None:
                return None
            asked.strategy = self._enrolled(asked.strategy)
            return [asked.strategy]
        if asked.strategy is not None:
            raise Overruled("lineup and strategy both name the players; leave one out", "strategy")
        asked.lineup = [self._enrolled(player.strategy) for player in Roster().lineup(asked.lineup)]
        if asked.players is not None and read_players(asked.players) != len(asked.lineup):
            raise Overruled(f"lineup has {len(asked.lineup)} players, and players says {asked.players}", "players")
        asked.players = len(asked.lineup)
        return list(asked.lineup)

    def _enrolled(self, strategy: StrategyLike) -> Player:
        """The player for a strategy. One that learns stays off the roster, which would ask it for a model."""
        player = Roster().add(strategy)
        if not learns(player.strategy):
            return self.roster.add(player.strategy)
        self.other_code[player.label] = player.fingerprint
        return player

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

    def _plan_stages(self, lineup: list[Player] | None) -> None:
        """Set out the `main` stage, and the `quick` one that screens a search and checks the user's own players."""
        asked = self.asked
        folder = cache_folder() / "models" if asked.models is None else Path(asked.models).expanduser()
        tables = [LINEUP] if asked.lineup else [EXPERTS] if lineup else USUAL_TABLES
        models = KeptModels(folder, QUICK_PLAYS if asked.quick else FULL_PLAYS, asked.train_games)
        self.main = _Stage(tables, lineup, models, asked.games)
        quick_models = KeptModels(folder, QUICK_PLAYS, asked.train_games, is_limit=True)
        self.quick = _Stage([EXPERTS], None, quick_models, asked.games)
        self.follows_rules = all(self.main.learners)
        self.roster.add("builtin.random")
        self.other_code["master"] = Player(master).fingerprint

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
        if not self.follows_rules and "key_choices" in asked.want:
            raise InputError("key_choices needs trained players; leave out strategy or lineup, or that wish")
        if asked.finalists is None:
            asked.finalists = USUAL_FINALISTS

    def _identify_models(self, setups: list[Setup]) -> None:
        """Take into the identity any kept model that may play."""
        if not need_training(setups):
            if self.asked.train_games is not None:
                notice("train_games has no effect, as a shipped model suits every variant")
            return
        stages = [self.main] if any(self.main.learners) else []
        if self.wishes or not self.follows_rules:
            stages.append(self.quick)
        for stage in stages:
            for setup in setups:
                for file in filter(Path.exists, stage.models.files_for(setup)):
                    self._judge_from(file)

    def _most_games(self, variants: int) -> int:
        final = [self.main] if self.follows_rules else [self.main, self.quick]
        if not self.wishes:
            return sum(stage.most_games(variants) for stage in final)
        finalists: int = min(variants, 1 + self.asked.finalists)
        screening_and_trying = self.quick.most_games(variants + finalists)
        return screening_and_trying + CONFIRMING * sum(stage.most_games(finalists) for stage in final)

    def _point(self, setup: Setup) -> Row:
        """A variant's value on each axis."""
        return {name: setup.players if name == "players" else option_of(setup.rules, name) for name in self.axes}

    def play(self, runner: Runner) -> AssessResult:
        self._played: list[Matchup] = []
        self._left_out: list[str] = []
        tables = self._search(runner) if self.wishes else self._final_tables(self.variants, self.main, runner)
        games = sum(each.stop * each.rotations for each in self._played)
        return AssessResult(
            **self.common_fields(runner, games, deals_in(self._played)),
            **tables,
            axes=self.axes,
            follows_rules=self.follows_rules,
            left_out=list(dict.fromkeys(self._left_out)) or None,
        )

    def _search(self, runner: Runner) -> dict[str, Any]:
        """Screen every variant, try the promising ones in full, and confirm those that none of them beats."""
        rulebook = self.rulebook
        wanted = list(self.asked.want)

        variants = [each for each in self.variants if each != rulebook]
        screened = self._measured(variants, self.quick._replace(stream=_SCREENING_STREAM, wanted=wanted), runner)
        rows = [screened.main_row(each) for each in variants]
        best = most_promising(rows, screened.main_row(rulebook), self.wishes, self.asked.finalists)

        finalists = [variants[index] for index in best]
        trying = self.main._replace(tables=self.main.tables[:1], stream=_TRYING_STREAM, wanted=wanted)
        tried = self._measured(finalists, trying, runner)

        front = [finalists[index] for index in unbeaten([tried.main_row(each) for each in finalists], self.wishes)]
        confirming = self.main._replace(games=CONFIRMING * self.main.games, stream=_CONFIRMING_STREAM)
        return self._final_tables(front, confirming, runner) | {
            "screened": screened.main_table([rulebook, *variants]),
            "finalists": tried.main_table([rulebook, *finalists]),
        }

    def _final_tables(self, variants: list[Setup], stage: _Stage, runner: Runner) -> dict[str, Any]:
        """The tables of the result that the verdicts rest on."""
        measured = self._measured(variants, stage, runner)
        table = pd.DataFrame([measured.main_row(each) | self._point(each) for each in variants])
        by_table = self._joined(measured.by_table, variants)
        by_level = self._joined(measured.by_level, variants)
        tables = {
            "table": table,
            "rulebook": measured.main_table(self.rulebooks),
            "by_table": by_table,
            "by_level": by_level if len(by_level) else None,
        }
        if not self.follows_rules:
            found = Variants(by_table, list(table.variant), list(map(self._label, self.rulebooks)))
            tables["checked"] = self._checked(variants, found, stage, runner)
        return tables

    def _checked(self, variants: list[Setup], found: Variants, stage: _Stage, runner: Runner) -> pd.DataFrame | None:
        """What the quick player finds of each variant that moved a measure of the user's players, or that is wished."""
        moved = {each.variant: [change.measure for change in each.changes] for each in found.comparisons}
        suspects = [each for each in variants if self.wishes or moved.get(self._label(each))]
        if not suspects:
            return None
        wanted = {name for names in moved.values() for name in names} | set(self.asked.want or ())
        checking = self.quick._replace(games=stage.games, stream=stage.stream, wanted=wanted)
        try:
            return self._joined(self._measured(suspects, checking, runner).by_table, suspects)
        except RuleError as error:  # its evaluator asks who would win in mid-round, which the user's players need not
            self._left_out.append(f"The quick player could not play, since {error}")
            return None

    def _joined(self, rows: dict[Setup, list[Row]], variants: list[Setup]) -> pd.DataFrame:
        """The rows of all the games as one table, in which those of the variants have their place on each axis."""
        points = {variant: self._point(variant) for variant in variants}
        return pd.DataFrame([row | points.get(setup, {}) for setup in rows for row in rows[setup]])

    def _before(self, setup: Setup) -> Setup:
        """The rulebook's game at the same table size. That game itself is set beside the size that was asked for."""
        same_size = Setup(setup.players, Rules())
        return same_size if same_size in self.rulebooks and same_size != setup else self.rulebook

    def _measured(self, variants: Sequence[Setup], stage: _Stage, runner: Runner) -> _Measured:
        """Play these variants at the stage's tables, after the games that they are set beside."""
        setups = list(dict.fromkeys([self.rulebook, *map(self._before, variants), *variants]))
        is_trained = any(stage.learners) and need_training(setups)
        seen = {}
        for setup in setups:
            files = stage.models.trained_for(setup, runner) if is_trained else []
            judges = list(map(self._judge_from, files)) or [Judge()]
            seen[setup] = {table: self._observe(setup, table, judges, stage, runner) for table in stage.tables}

        measured = _Measured({setup: [] for setup in setups}, {setup: [] for setup in setups})
        for setup in setups:
            about = {"variant": self._label(setup), "players": setup.players}
            effort = {"train_games": stage.models.games_for(setup) if is_trained else 0}
            for table, own in seen[setup].items():
                before = seen[self._before(setup)][table]
                row = about | {"table": table, "games": own.games} | table_row(own, before) | effort
                measured.by_table[setup].append(row)
                measured.by_level[setup] += [about | each for each in level_rows(own, before)]
            if failure := next((each.failure for each in seen[setup].values() if each.failure), ""):
                self._left_out.append(
                    f"Under {about['variant']}, changes of lead and comebacks are left out. They need to know who "
                    f"would win in mid-round, and there {failure}"
                )
        return measured

    def _observe(self, setup: Setup, table: str, judges: list[Judge], stage: _Stage, runner: Runner) -> Observed:
        """Play one table. Each judge has the model of one trained player, and those share the games."""
        is_judged = all(stage.learners) and not OF_THE_JUDGE.isdisjoint(stage.wanted)
        plays_endgames = not OF_THE_ENDGAME.isdisjoint(stage.wanted)
        games = deals_for(stage.games, len(judges))
        own = []
        challenges = []
        for number, judge in enumerate(judges):
            if stage.lineup:
                seating = named_seating([*stage.lineup] * (setup.players // len(stage.lineup)), judge.model)
            else:
                seating = usual_seating(table, setup.players, judge.model)
            facts = FactCollector(judge if is_judged else None, plays_endgames)
            first, *others = seating.matchups(setup, games, self.seed, stage.stream + _STREAMS * number, facts)
            own.append(first)
            challenges += others
        matchups = own + challenges
        tallies = runner.play(matchups)
        self._played += matchups
        return observed(setup, tallies[: len(own)], tallies[len(own) :], seating.levels)

    def _label(self, setup: Setup) -> str:
        """How a variant differs from the rulebook. A house rule's varied parameter is stated even at its default."""
        changes = list(changed_rules(setup.rules, stating=self.axes))
        if setup.players != self.rulebook.players:
            changes.insert(0, f"players={setup.players}")
        return ", ".join(changes) or "rulebook"

    def _judge_from(self, file: Path) -> Judge:
        """The judge with a kept model, which then counts in the identity."""
        judge = Judge(file.absolute())
        self.other_code[f"the model {file.name}"] = judge.key
        return judge


EXPERIMENT = Assess
assess = as_function(AssessArguments, Assess)
