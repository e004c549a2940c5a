"""Checking and playing a request for `assess`."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import pandas as pd

from impar_sim.ai.judging.character import Character, Upsets, character_row
from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.master import master
from impar_sim.engine.rules import RULE_NAMES, Rules, changed_rules, option_of, overridden
from impar_sim.engine.setups import Setup, read_players
from impar_sim.errors import InputError, Overruled, notice
from impar_sim.experiments.assess.kept_models import KeptModels
from impar_sim.experiments.assess.measures import OF_THE_ENDGAME
from impar_sim.experiments.assess.result import AssessResult
from impar_sim.experiments.assess.wishes import most_promising, read_wishes, unbeaten
from impar_sim.experiments.base import Experiment, Shared, as_function, deals_for, read_games
from impar_sim.experiments.grids import check_rules_are_swept, read_grid
from impar_sim.experiments.roster import StrategyLike
from impar_sim.inputs import Count, whole_number
from impar_sim.native.cache import cache_folder
from impar_sim.running.chunks import stream_seed
from impar_sim.running.matchups import Matchup
from impar_sim.running.runner import Runner
from impar_sim.stats.tables import Row, entry_row
from impar_sim.strategies.compiling.player import Player

USUAL_FINALISTS, CONFIRMING = 3, 4  # the last is how many times the games


class _Stage(NamedTuple):
    """Without a `player`, it is a master for each variant. Each stream has its own deals."""

    player: Player | None
    games: int
    stream: int = 0
    has_endgames: bool = True


class Assess(Experiment[AssessResult]):
    """Measure what each variant does to the game, beside the rulebook's. docs/assess.md defines the measures.

    Args:
        over: values for rule options and for "players", as in `sweep`. Without it, `rules` is the one variant.
        want: search the variants for these wishes, each a measure with "more", "less", "no_less" or "no_more".
        finalists: how many variants of that search to train for; 3 by default.
        players: the table size; 4 by default.
        strategy: use this player, train none, and leave out the measure that needs an evaluator.
        games: for each variant, at a table of equals; as many again are played against `random`.
        train_games: the effort of training a player for a variant that has none, as in `train`.
        models: the folder that keeps those players, and a training that was stopped. By default it is in the cache.
    """

    kind = "assess"

    def __init__(
        self,
        over: Mapping[str, Iterable[Any] | str] | None = None,
        *,
        want: Mapping[str, str] | None = None,
        finalists: Count | None = None,
        players: Count | None = None,
        strategy: StrategyLike | None = None,
        games: Count = 8000,
        train_games: Count | None = None,
        models: str | PathLike[str] | None = None,
        **shared: Unpack[Shared],
    ) -> None:
        super().__init__(**shared)
        grid = {} if over is None else read_grid(over, {name: name for name in ("players", *RULE_NAMES)}, self.rules)
        players, self.each = read_players(4 if players is None else players), read_games(games)
        self.variants = []
        for values in itertools.product(*grid.values()):
            given = dict(zip(grid, values, strict=True))
            self.variants.append(Setup(read_players(given.pop("players", players)), overridden(self.rules, given)))
        if len(set(self.variants)) < len(self.variants):
            raise InputError("over gives the same value twice; keep one")
        check_rules_are_swept(shared.get("rules"), grid, [each.rules for each in self.variants])
        self.axes, self.rulebook = list(grid), Setup(players, Rules())
        self.player = None if strategy is None else self.roster.add(strategy)
        self.random = self.roster.add("builtin.random")
        search = self._check_wishes(want, finalists)
        sizes = [players] if self.wishes else [players, *(each.players for each in self.variants)]
        self.rulebooks = [Setup(size, Rules()) for size in dict.fromkeys(sizes)]
        setups = list(dict.fromkeys([*self.variants, *self.rulebooks]))
        self._check_training(train_games, models, setups)
        if any("winners" in setup.house_rules for setup in setups):
            notice("luck, lead changes, comebacks and ties go by who has the fewest points, whoever the rule says wins")
        later = (1 + CONFIRMING) * (1 + self.finalists) if self.wishes else 0
        self.plan(
            sum(self.each + deals_for(self.each, each.players) * each.players for each in setups)
            + 2 * later * self.each,
            setups,
            over={name: list(dict.fromkeys(self._point(each)[name] for each in self.variants)) for name in grid}
            or None,
            **search,
            players=players,
            strategy=self.player and self.player.label,
            games=self.each,
            train_games=self.models.train_games,
        )

    def _check_wishes(self, want: object, finalists: Count | None) -> dict[str, Any]:
        """Returns their arguments."""
        self.wishes = [] if want is None else read_wishes(want)
        if not self.wishes:
            if finalists is not None:
                raise Overruled("finalists is for a search, so say what you want, as in skill=more", "finalists")
            return {}
        if self.variants == [self.rulebook]:
            raise InputError("want needs variants to choose from; give over, as in ties=last,first")
        if self.player and any(wish.measure == "key_choices" for wish in self.wishes):
            raise InputError("key_choices needs a trained player; leave strategy out, or that wish")
        self.finalists = whole_number("finalists", USUAL_FINALISTS if finalists is None else finalists, 1, 100)
        self.screener = self.player or self.roster.add("builtin.counter")
        return {"want": dict(self.wishes), "finalists": self.finalists}

    def _check_training(self, games: Count | None, folder: str | PathLike[str] | None, setups: list[Setup]) -> None:
        for name, value in {"train_games": games, "models": folder}.items():
            if self.player and value is not None:
                advice = f"{name} is for training a player, and with strategy none is trained; leave one out"
                raise Overruled(advice, name)
        self.models = KeptModels(
            cache_folder() / "models" if folder is None else Path(folder).expanduser(),
            None if games is None else read_games(games, "train_games"),
        )
        if not self.player:
            files = list(filter(None, map(self.models.file_for, setups)))
            if games is not None and not files:
                notice("train_games has no effect, as a shipped model suits every variant")
            self.other_code["master"] = Player(master).fingerprint
            for file in filter(Path.exists, files):
                self._judge_from(file)

    def _point(self, setup: Setup) -> Row:
        return {name: setup.players if name == "players" else option_of(setup.rules, name) for name in self.axes}

    def play(self, runner: Runner) -> AssessResult:
        self._played = self._dealt = 0
        if self.wishes:
            tables = self._search(runner)
        else:
            rows = self._measured(self.setups, _Stage(self.player, self.each), runner)
            tables = {"table": self._table(rows, self.variants), "rulebook": self._table(rows, self.rulebooks, False)}
        return AssessResult(**self.common_fields(runner, self._played, self._dealt), axes=self.axes, **tables)

    def _search(self, runner: Runner) -> dict[str, Any]:
        """Screen every variant, try the promising ones with strong play, and confirm those that none of them beats."""
        rulebook, has_endgames = self.rulebook, any(wish.measure in OF_THE_ENDGAME for wish in self.wishes)
        variants = [each for each in self.variants if each != rulebook]
        screened = self._measured([rulebook, *variants], _Stage(self.screener, self.each, 0, has_endgames), runner)
        wishes = [wish for wish in self.wishes if wish.measure != "key_choices"]
        best = most_promising([screened[each] for each in variants], screened[rulebook], wishes, self.finalists)
        finalists = [variants[index] for index in best]
        tried = self._measured([rulebook, *finalists], _Stage(self.player, self.each, 1, has_endgames), runner)
        front = [finalists[index] for index in unbeaten([tried[each] for each in finalists], self.wishes)]
        confirmed = self._measured([rulebook, *front], _Stage(self.player, CONFIRMING * self.each, 2), runner)
        return {
            "table": self._table(confirmed, front),
            "rulebook": self._table(confirmed, [rulebook], False),
            "screened": self._table(screened, [rulebook, *variants], False),
            "finalists": self._table(tried, [rulebook, *finalists], False),
        }

    def _table(self, rows: Mapping[Setup, Row], setups: Sequence[Setup], with_axes: bool = True) -> pd.DataFrame:
        return pd.DataFrame([rows[each] | (self._point(each) if with_axes else {}) for each in setups])

    def _measured(self, setups: Sequence[Setup], stage: _Stage, runner: Runner) -> dict[Setup, Row]:
        return {setup: self._measure(setup, stage, runner) for setup in setups}

    def _measure(self, setup: Setup, stage: _Stage, runner: Runner) -> Row:
        judge = None if stage.player else self._judge_from(self.models.trained_for(setup, runner))
        player = stage.player or Player(master.with_params(model=judge and judge.model))
        character = Character(judge, player if stage.has_endgames else None, stream_seed(self.seed, stage.stream))
        lineup, deals = (0,) * setup.players, deals_for(stage.games, setup.players)
        equals = Matchup(
            (player,), lineup, setup.rules, self.seed, stage.games, 0, stage.stream, True, examiner=character
        )
        others = [self.random] * (setup.players - 1)
        unequal = self.against(player, others, deals, rules=setup.rules, stream=stage.stream, examiner=Upsets())
        among_equals, against_random = runner.play([equals, unequal])
        self._played += stage.games + deals * setup.players
        self._dealt += stage.games + deals
        wins = entry_row(unequal, against_random)
        about = {"variant": self._label(setup), "players": setup.players, "games": stage.games}
        return about | character_row(setup, among_equals, against_random, wins, judge is not None)

    def _label(self, setup: Setup) -> str:
        """It states a house rule's parameter that is varied, even at its default."""
        size = [f"players={setup.players}"] * (setup.players != self.rulebook.players)
        return ", ".join([*size, *changed_rules(setup.rules, stating=self.axes)]) or "rulebook"

    def _judge_from(self, file: Path | None) -> Judge:
        if file is None:
            return Judge()
        judge = Judge(file.absolute())
        self.other_code[f"the model {file.name}"] = judge.key
        return judge


assess = as_function(Assess)
