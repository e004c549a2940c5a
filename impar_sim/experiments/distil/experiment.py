"""Planning and playing a request for `distil`."""

import time
from collections.abc import Sequence
from typing import Any

import pandas as pd

from impar_sim.ai.distil import source
from impar_sim.ai.distil.clauses import Clauses, preferences_for, scopes_for
from impar_sim.ai.distil.features import REACHES
from impar_sim.ai.distil.original import stored_arrays
from impar_sim.ai.distil.proposals import Proposer
from impar_sim.ai.distil.sample import sample_of, state_at
from impar_sim.ai.distil.search import Search
from impar_sim.ai.judging.judge import Judge
from impar_sim.ai.judging.reasons import move_in_words
from impar_sim.ai.master import master
from impar_sim.engine.driver.table import flags_of
from impar_sim.engine.rules import rules_in_words
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, unknown
from impar_sim.experiments.base import Experiment, Plan, as_function, deals_for
from impar_sim.experiments.distil.arguments import MOST_RULES, DistilArguments  # noqa: F401
from impar_sim.experiments.distil.effort import usual_games
from impar_sim.experiments.distil.result import COLUMNS, DistilResult
from impar_sim.experiments.recombining import why_not_to_recombine
from impar_sim.game.position import keys_of
from impar_sim.game.scenes import scene_of
from impar_sim.inputs import fold
from impar_sim.reporting.languages import all_languages
from impar_sim.reporting.phrases import company, more_games
from impar_sim.running.matchups import Matchup
from impar_sim.running.runner import Runner
from impar_sim.stats.comparisons import estimate_in
from impar_sim.stats.intervals import Estimate
from impar_sim.stats.tables import Row, entry_row, paired_difference, paired_rows
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.strategy import CHEATS

SEARCH_SHARE, GAIN_SHARE, WORTH_SHARE = 0.72, 0.12, 0.16  # of the games
SAMPLED_PLAYS, MASTERS_GAMES = 90_000, 12_000  # at most; the plays are one seat's
SAMPLE_STREAM, FIRST_SEARCH_STREAM = 1, 2  # stream 0 is left fresh, for measuring
AT_RANDOM, REJECTED = "any move at random", "the best rules that were found"


class Distil(Experiment[DistilResult]):
    """A search for a few rules, and then a test of them all and of each, on fresh deals."""

    declared = DistilArguments

    def plan(self) -> Plan:
        asked = self.asked
        if asked.strategy is not None:
            asked.strategy = _improvable(self.roster.add(asked.strategy))
        self.start: Player | None = asked.strategy
        self._original = self.start.strategy if self.start else None
        self.field = asked.field = self.roster.field(asked.field, asked.players)
        self.setup = Setup(len(self.field) + 1, self.rules)
        if fold(asked.reach) not in REACHES:
            raise unknown("reach", asked.reach, REACHES)
        asked.reach = fold(asked.reach)
        self.name = _free_name(asked.name, [player.strategy.name for player in self.roster.players.values()])
        self.judge = Judge(asked.model)
        self.judge.weights_for(self.setup)
        self.other_code["the model"] = self.judge.key
        if asked.model is not None:
            asked.model = str(self.judge.model)
        if asked.games is None:
            others = [*self.field, self.start] if self.start else self.field
            asked.games = usual_games(self.setup, others, asked.reach)
        return Plan(asked.games, [self.setup])

    def play(self, runner: Runner) -> DistilResult:
        start, self._played = self._original, list[Matchup]()
        self._any = Player(source.any_clauses(start), quiet=True)
        self.recombine = not why_not_to_recombine([self._any, *self.field], [self.setup]) or None
        sampled = self._sampled()
        self.judge.model.prepare(flags_of(self.setup))
        features = scopes_for(self.setup), preferences_for(self.setup, self.asked.reach)
        proposer = Proposer(
            sample_of(sampled, self.judge.weights_for(self.setup), *features, runner.threads), bool(start)
        )

        def rates(candidates: Sequence[Clauses], games: int, stream: int) -> list[Estimate]:
            matchups = [
                self._match(self._player(each), games, stream=FIRST_SEARCH_STREAM + stream) for each in candidates
            ]
            return [estimate_in(row) for row in map(entry_row, matchups, runner.play(matchups))]

        began = time.perf_counter() - runner.seconds
        search = Search(proposer, rates, self.asked.most, round(SEARCH_SHARE * self.games))
        clauses = search.improved(() if start else search.first_guess())
        runner.seconds = time.perf_counter() - began  # choosing is part of the work
        gain, rates_table = self._whole_gain(runner, clauses)
        clauses = clauses if gain.low > 0 else ()
        examples = [self._example(proposer, sampled, clauses, place) for place in range(len(clauses))]
        rows: list[Row] = [
            {"step": place + 1, "rule": clause.sentence(self.setup), **worth.columns("worth")}
            | {key: example and example[key]["en"] for key in ("better", "worse")}
            for place, (clause, worth, example) in enumerate(
                zip(clauses, self._worths(runner, clauses), examples, strict=True)
            )
        ]
        table = pd.DataFrame(sorted(rows, key=lambda row: -row["worth"]) if start else rows, columns=COLUMNS)
        games = sum(each.stop * each.games_per_deal for each in self._played)
        deals = sum({each.stream: each.stop for each in sorted(self._played, key=lambda each: each.stop)}.values())
        result = DistilResult(
            **self.common_fields(runner, games, deals),
            players=self.setup.players,
            field=self.arguments["field"],
            start=self.arguments["strategy"],
            start_with_arrays=stored_arrays(start),
            name=self.name,
            table=table,
            gain=pd.DataFrame([gain.columns("gain")]),
            rates=rates_table,
            clauses=[[*scope, *preference] for scope, preference in clauses],
            source=source.plugin_of(clauses, self.setup, start, self.name, self._about(gain) if clauses else ""),
            examples=examples,
        )
        result._original = start
        return result

    def _about(self, gain: Estimate) -> str:
        field = company([player.label for player in self.field], ())
        return (
            f"It was fitted for {self.setup.players} players and {rules_in_words(self.rules)}, against {field}. There "
            f"it wins {more_games(gain)} than {self.start.label if self.start else AT_RANDOM}."
        )

    def _sampled(self) -> Matchup:
        """The games whose choices the evaluator looks at. With nothing to start from, they are `master`'s."""
        games = min(self.games // 20, SAMPLED_PLAYS // (self.setup.tiles_each * min(self.rules.rounds, 6)))
        return self._match(self.start or self._master(), games, stream=SAMPLE_STREAM, collectors=())

    def _master(self) -> Player:
        return Player(master.with_params(model=self.judge.model))

    def _player(self, clauses: Clauses) -> Player:
        return Player(self._any.strategy.with_params(clauses=source.as_rows(clauses)), references=self._any.references)

    def _match(self, player: Player, games: float, **options: Any) -> Matchup:
        deals = max(2, deals_for(int(games), self.setup.players))
        self._played.append(self.against(player, self.field, deals, **options))
        return self._played[-1]

    def _whole_gain(self, runner: Runner, clauses: Clauses) -> tuple[Estimate, pd.DataFrame]:
        """Of the plug-in's own code, over the start. From nothing, `master` plays too, as a yardstick."""
        start = self._original
        written = Player(source.strategy_of(clauses, self.setup, start, self.name), quiet=True)
        test = self._match(written, GAIN_SHARE * self.games / 2, rival=self.start or self._player(()))
        (tally,) = runner.play([test])
        rows: list[Row] = paired_rows(test, tally)
        if not start:
            best = self._match(self._master(), min(MASTERS_GAMES, self.games / 20), collectors=())
            rows[1]["strategy"] = AT_RANDOM
            rows.insert(0, {"strategy": "master", **entry_row(best, runner.play([best])[0])})
        gain = paired_difference(test, tally)
        rows[-2]["strategy"] = self.name if gain.low > 0 else REJECTED
        return gain, pd.DataFrame([row for row in rows if clauses or row["strategy"] != REJECTED])

    def _worths(self, runner: Runner, clauses: Clauses) -> list[Estimate]:
        """What is lost without each, when the others stay."""
        whole, games = self._player(clauses), WORTH_SHARE * self.games / (2 * len(clauses) or 1)
        matchups = [
            self._match(whole, games, rival=self._player(clauses[:at] + clauses[at + 1 :]))
            for at in range(len(clauses))
        ]
        return list(map(paired_difference, matchups, runner.play(matchups)))

    def _example(self, proposer: Proposer, sampled: Matchup, clauses: Clauses, place: int) -> dict[str, Any] | None:
        if (found := proposer.example(clauses, place)) is None:
            return None
        state = state_at(sampled, proposer.sample.labels[:, found.choice])
        view, moves = state.view(), {"better": found.better, "worse": found.worse}
        words = {
            key: {each.code: move_in_words(view, view.moves[at], each) for each in all_languages()}
            for key, at in moves.items()
        }
        about: dict[str, Any] = {"move": list(view.moves[found.better]), "position": keys_of(view, self.rules)}
        about["unseen"] = [list(tile) for tile in view.unseen]
        return about | words | {"scene": scene_of(state, view.seat)}


def _improvable(player: Player) -> Player:
    """The rules call it, and so it must be one that a strategy can call."""
    if player.cheats or player.depth or player.batched:
        reason = CHEATS if player.cheats else "is batched" if player.batched else "makes roll-outs"
        raise InputError(
            f"{player.label} {reason}, so no rule can be tried before it; `review --strategy` shows its faults"
        )
    return player


def _free_name(name: Any, taken: list[str]) -> str:
    source.check_name(name)
    while fold(name) in map(fold, taken):
        name += "_again"
    return str(name)


EXPERIMENT = Distil
distil = as_function(DistilArguments, Distil)
