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
from impar_sim.experiments.distil.arguments import MOST_RULES, DistilArguments  # noqa: F401
from impar_sim.experiments.distil.effort import usual_games
from impar_sim.experiments.distil.result import COLUMNS, DistilResult
from impar_sim.experiments.shared.experiment import Experiment, Plan, as_function, deals_for
from impar_sim.experiments.shared.recombining import why_not_to_recombine
from impar_sim.game.position import keys_of
from impar_sim.game.scenes import scene_of
from impar_sim.inputs import fold
from impar_sim.reporting.languages import all_languages
from impar_sim.reporting.phrases import company, more_games
from impar_sim.running.matchups import Matchup, deals_in
from impar_sim.running.runner import Runner
from impar_sim.stats.comparisons import estimate_in
from impar_sim.stats.intervals import Estimate
from impar_sim.stats.tables import Row, entry_row, paired_difference, paired_rows
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.strategy import CHEATS

# The shares of the games that go to the search, to testing the rules together, and to testing each.
SEARCH_SHARE = 0.72
GAIN_SHARE = 0.12
WORTH_SHARE = 0.16
SAMPLED_PLAYS = 90_000  # of one seat, at most, for the evaluator to look at
MASTERS_GAMES = 12_000  # at most, for the yardstick
# Stream 0 is left fresh, for measuring.
SAMPLE_STREAM = 1
FIRST_SEARCH_STREAM = 2
# Names of rows in the result's `rates`.
AT_RANDOM = "any move at random"
REJECTED = "the best rules that were found"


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
        start = self._original
        self._played: list[Matchup] = []
        self._any_rules = Player(
            source.any_clauses(start), quiet=True
        )  # the rules are a parameter, so it compiles once
        is_allowed = why_not_to_recombine([self._any_rules, *self.field], [self.setup]) is None
        self.recombine = is_allowed and not runner.audit.faults
        sampled = self._sampled()
        proposer = self._proposer(sampled, runner)
        clauses = self._search(proposer, runner)
        gain, rates_table = self._whole_gain(runner, clauses)
        if gain.low <= 0:
            clauses = ()
        examples = [self._example(proposer, sampled, clauses, place) for place in range(len(clauses))]
        table = self._table(clauses, self._worths(runner, clauses), examples)
        games = sum(matchup.stop * matchup.games_per_deal for matchup in self._played)
        result = DistilResult(
            **self.common_fields(runner, games, deals_in(self._played)),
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

    def _proposer(self, sampled: Matchup, runner: Runner) -> Proposer:
        """What proposes rules, from the evaluator's opinion of each choice in the sampled games."""
        self.judge.model.prepare(flags_of(self.setup))
        scopes = scopes_for(self.setup)
        preferences = preferences_for(self.setup, self.asked.reach)
        sample = sample_of(sampled, self.judge.weights_for(self.setup), scopes, preferences, runner.threads)
        return Proposer(sample, self.start is not None)

    def _search(self, proposer: Proposer, runner: Runner) -> Clauses:
        """The best rules that can be found by playing the proposals."""

        def win_rates(candidates: Sequence[Clauses], games: int, stream: int) -> list[Estimate]:
            stream += FIRST_SEARCH_STREAM
            matchups = [self._match(self._player(each), games, stream=stream) for each in candidates]
            return [estimate_in(row) for row in map(entry_row, matchups, runner.play(matchups))]

        seconds_before = runner.seconds
        began = time.perf_counter()
        search = Search(proposer, win_rates, self.asked.most, round(SEARCH_SHARE * self.games))
        clauses = search.improved(() if self.start else search.first_guess())
        runner.seconds = seconds_before + time.perf_counter() - began  # choosing is part of the work
        return clauses

    def _table(self, clauses: Clauses, worths: list[Estimate], examples: list[Any]) -> pd.DataFrame:
        """A row for each rule. Those that improve a strategy are listed by their worth, and others in their order."""
        rows = []
        for place, clause in enumerate(clauses):
            row: Row = {"step": place + 1, "rule": clause.sentence(self.setup), **worths[place].columns("worth")}
            for key in ("better", "worse"):
                row[key] = examples[place][key]["en"] if examples[place] else None
            rows.append(row)
        if self.start:
            rows.sort(key=lambda row: -row["worth"])
        return pd.DataFrame(rows, columns=COLUMNS)

    def _about(self, gain: Estimate) -> str:
        """What the plug-in says of where its rules come from."""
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
        return Player(
            self._any_rules.strategy.with_params(clauses=source.as_rows(clauses)), references=self._any_rules.references
        )

    def _match(self, player: Player, games: float, **options: Any) -> Matchup:
        """A matchup against the field, which is counted among the games that were played."""
        deals = max(2, deals_for(int(games), self.setup.players))
        self._played.append(self.against(player, self.field, deals, **options))
        return self._played[-1]

    def _whole_gain(self, runner: Runner, clauses: Clauses) -> tuple[Estimate, pd.DataFrame]:
        """What the plug-in's own code gains over the start, and the table `rates`.

        With nothing to start from, `master` plays too, as a yardstick.
        """
        start = self._original
        written = Player(source.strategy_of(clauses, self.setup, start, self.name), quiet=True)
        test = self._match(written, GAIN_SHARE * self.games / 2, rival=self.start or self._player(()))
        (tally,) = runner.play([test])
        gain = paired_difference(test, tally)
        with_rules, without_rules = paired_rows(test, tally)
        with_rules["strategy"] = self.name if gain.low > 0 else REJECTED
        rows = [with_rules, without_rules]
        if not start:
            without_rules["strategy"] = AT_RANDOM
            best = self._match(self._master(), min(MASTERS_GAMES, self.games / 20), collectors=())
            rows.insert(0, {"strategy": "master", **entry_row(best, runner.play([best])[0])})
        return gain, pd.DataFrame([row for row in rows if clauses or row["strategy"] != REJECTED])

    def _worths(self, runner: Runner, clauses: Clauses) -> list[Estimate]:
        """What is lost without each rule, when the others stay."""
        if not clauses:
            return []
        whole = self._player(clauses)
        games = WORTH_SHARE * self.games / (2 * len(clauses))
        matchups = [
            self._match(whole, games, rival=self._player(clauses[:at] + clauses[at + 1 :]))
            for at in range(len(clauses))
        ]
        return list(map(paired_difference, matchups, runner.play(matchups)))

    def _example(self, proposer: Proposer, sampled: Matchup, clauses: Clauses, place: int) -> dict[str, Any] | None:
        """A sampled position in which one of the rules makes the better move, if there is any."""
        found = proposer.example(clauses, place)
        if found is None:
            return None
        state = state_at(sampled, proposer.sample.labels[:, found.choice])
        view = state.view()
        better = view.moves[found.better]
        worse = view.moves[found.worse]
        return {
            "move": list(better),
            "position": keys_of(view, self.rules),
            "unseen": [list(tile) for tile in view.unseen],
            "better": {language.code: move_in_words(view, better, language) for language in all_languages()},
            "worse": {language.code: move_in_words(view, worse, language) for language in all_languages()},
            "scene": scene_of(state, view.seat),
        }


def _improvable(player: Player) -> Player:
    """Refuse a player that the rules could not fall back on, since a strategy cannot call it."""
    if player.cheats:
        reason = CHEATS
    elif player.batched:
        reason = "is batched"
    elif player.depth:
        reason = "makes roll-outs"
    else:
        return player
    raise InputError(
        f"{player.label} {reason}, so no rule can be tried before it; `review --strategy` shows its faults"
    )


def _free_name(name: Any, taken: list[str]) -> str:
    """The name for the new strategy, made longer if one that plays already has it."""
    source.check_name(name)
    while fold(name) in map(fold, taken):
        name += "_again"
    return str(name)


EXPERIMENT = Distil
distil = as_function(DistilArguments, Distil)
