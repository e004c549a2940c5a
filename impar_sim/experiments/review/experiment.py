"""Checking and playing a request for `review`."""

import functools
import itertools
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from typing import Any, Self, Unpack

import numpy as np

from impar_sim.ai.judging.judge import USUAL_SAMPLES, Judge, ModelLike
from impar_sim.ai.judging.reviewer import Reviewer
from impar_sim.ai.master import master
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, keeping_notices, notice, unknown
from impar_sim.experiments.base import Experiment, Shared, as_function, deals_for, read_games
from impar_sim.experiments.review import mending
from impar_sim.experiments.review.guesses import Guesses
from impar_sim.experiments.review.judging import tables_of_many, tables_of_one
from impar_sim.experiments.review.progress import Progress
from impar_sim.experiments.review.result import ReviewResult
from impar_sim.experiments.review.settings import Setting, fields_of
from impar_sim.experiments.review.sources import Given, Source, Sources
from impar_sim.experiments.review.subjects import subjects_of
from impar_sim.experiments.review.wording import guesses_in_words
from impar_sim.experiments.roster import Field, StrategyLike
from impar_sim.game.names import read_seat
from impar_sim.game.record_checks import RecordedGame
from impar_sim.inputs import Count, read_seed, whole_number
from impar_sim.running.matchups import Matchup, Tally
from impar_sim.running.picks import Subject
from impar_sim.running.runner import Runner
from impar_sim.strategies.compiling.player import Player

USUAL_GAMES, DEALS_AT_ONCE = 2000, 16
KEEP, MOST_KEPT = ("examples", "all"), 50_000  # games: about a million decisions, or a gigabyte
_GAMES = "the games"  # among the input files


class Review(Experiment[ReviewResult]):
    """Say what each move gave up, judged on what its player knew, and how much of each result was luck.

    Args:
        file: the games: a file of records or of typed games, a folder of such files with its subfolders, a record, a
            finished Game, or several of those. Games that differ in rules or table size are reviewed apart.
        game: only the one of this number.
        seat: only the moves of this seat, given by its number or its player's name.
        columns: whether a typed game has a column for each of its "players", or its "plays" in order.
        strategy: instead of `file`, play games and review this strategy.
        field: its opponents; `random` by default. If it is given, what a kind of decision costs is measured against it.
        players: the table size; 4, or as a list for `field` implies.
        games: how many to play; 2,000 by default.
        keep: of several games' decisions, 100 "examples" or "all".
        samples: the most roll-outs of one move; 512 by default. With 0, the evaluator judges alone.
        think: work the rest of a round out in full wherever `master:think=N` would.
        model: a file from `train`, which a variant needs.
    """

    kind = "review"

    def __init__(
        self,
        file: Source | None = None,
        *,
        game: Count | None = None,
        seat: Count | None = None,
        columns: str | None = None,
        strategy: StrategyLike | None = None,
        field: Field | None = None,
        players: Count | None = None,
        games: Count | None = None,
        keep: str = "examples",
        samples: Count | None = None,
        think: Count = 0,
        model: ModelLike = None,
        **shared: Unpack[Shared],
    ) -> None:
        super().__init__(**shared)
        if (file is None) == (strategy is None):
            raise InputError("review takes either a file of games, or a strategy to play them: give one of the two")
        for_files = {"game": game, "seat": seat, "columns": columns}
        strays = for_files if file is None else {"field": field, "players": players, "games": games}
        for name in (name for name, value in strays.items() if value is not None):
            raise InputError(f"{name} is for reviewing {'a file' if file is None else 'a strategy'}; leave it out")
        if keep not in KEEP:
            raise unknown("keep", keep, KEEP)
        self.file, self.judge = file, Judge(model, USUAL_SAMPLES if samples is None else samples, think)
        judges_all = keep == "all" and samples is not None
        self._reviewer = Reviewer(self.judge if judges_all else Judge(self.judge.model), keeps_all=keep == "all")
        self.other_code["the model"] = self.judge.key
        about: dict[str, Any] = {"think": self.judge.think, "model": None if model is None else str(self.judge.model)}
        about |= {"keep": keep, "samples": None if samples is None else self.judge.samples}
        if file is not None:
            self.game = None if game is None else whole_number("game", game, 0, 2**63)
            self.seat = None if seat is None else read_seat(seat)
            if isinstance(file, list | tuple) and len(file) == 1 and isinstance(file[0], str | PathLike):
                file = file[0]
            self._sources = Sources(file, self.game, shared.get("rules"), columns)
            self.games, self.arguments = 0, {"file": _paths_in(file), "game": self.game, "seat": self.seat} | about
            self.seed = None  # type: ignore[assignment]  # the result gives the first game's
            if columns is not None:
                self.arguments["columns"] = columns
            return
        assert strategy is not None
        self.player = self.roster.add(strategy)
        self.field = self.roster.field("builtin.random" if field is None else field, players)
        setup, games = Setup(1 + len(self.field), self.rules), read_games(USUAL_GAMES if games is None else games)
        self.judge.weights_for(setup)
        self._check_room(games)
        self.deals, self._mends = deals_for(games, setup.players), field is not None and self.judge.samples > 0
        if self._mends and self.player.cheats:
            notice(f"master cannot stand in for {self.player.label}, which cheats, so the costs are the evaluator's")
            self._mends = False
        about |= {"players": setup.players, "field": None if field is None else [each.label for each in self.field]}
        self.plan(self.deals * setup.players, [setup], strategy=self.player.label, games=games, **about)
        if self._mends:
            self.games += mending.MOST_TRIALS * mending.trial_for(self._matchup).stop * setup.players

    def _check_room(self, games: int) -> None:
        if self._reviewer.keeps_all and games > MOST_KEPT:
            raise InputError(
                f"every decision can be kept of at most {MOST_KEPT:,} games; review fewer, or leave keep out"
            )

    @property
    def _matchup(self) -> Matchup:
        return self.against(
            self.player, self.field, self.deals, examiner=replace(self._reviewer, name=self.player.label)
        )

    @classmethod
    def identified(cls, **arguments: Any) -> Self:
        review = super().identified(**arguments)
        if review.file is not None:
            review._input_files[_GAMES] = review._sources.digest()
        return review

    def play(self, runner: Runner) -> ReviewResult:
        fields = self._of_strategy(runner) if self.file is None else self._of_given(runner)
        if not any(fields["decisions"].file):
            del fields["decisions"]["file"]
        return ReviewResult(**self.common_fields(runner, 0, 0) | fields)

    def _of_strategy(self, runner: Runner) -> dict[str, Any]:
        (tally,) = runner.play([self._matchup])
        self.judge.prepare(self._matchup.setup)
        began = time.perf_counter()
        fields = tables_of_many(self.judge, tally, runner)
        runner.seconds += time.perf_counter() - began
        if self._mends:
            mender = Player(master.with_params(model=self.judge.model))
            fields |= mending.mended(fields["situations"], mending.trial_for(self._matchup), mender, runner)
        return fields | {"games": self.deals * self._matchup.rotations, "deals": self.deals}

    def _of_given(self, runner: Runner) -> dict[str, Any]:
        self._cheaters = set[str]()
        guesses = Guesses()
        notices: list[str] = []
        found = subjects_of(
            self._noted(keeping_notices(self._sources, notices)), self.judge, self.seat, guesses, notices
        )
        few = list(itertools.islice(found, 2))
        (first, subject), began = few[0], time.perf_counter()
        if len(few) == 1:
            fields = guesses.marked(tables_of_one(self.judge, subject, runner), first.setup)
            fields |= {"record": first.record(), "games": 1, "deals": 1}
        else:
            settings = self._review_all(itertools.chain(few, found), runner)
            fields = fields_of(
                settings, lambda setup, tally: guesses.marked(tables_of_many(self.judge, tally, runner), setup)
            )
        fields["guesses"] = guesses.summary
        fields["notices"] = notices or None
        if unjudged := guesses_in_words(guesses.summary or {}).get("inferred_namings"):
            notice(unjudged[0].lower() + unjudged[1:-1])
        runner.seconds = time.perf_counter() - began
        return {"rules": first.setup.rules, "seed": first.seed or 0, **fields, "cheaters": sorted(self._cheaters)}

    def _noted(self, games: Iterable[Given]) -> Iterator[Given]:
        """Note who cheats, and hold a seed against the games' own: a report gives the first game's, to repeat it."""
        seed = None if self._shared.get("seed") is None else read_seed(self._shared["seed"])
        for count, given in enumerate(games):
            game = given.game
            self._check_room(count + 1)
            if seed not in (None, game.seed):
                if count == 0 and game.seed is not None:
                    raise InputError(f"{given} was dealt from seed {game.seed}, not {seed}; leave the seed out")
                notice(f"{given} was not dealt from seed {seed}; a seed changes nothing in a review of given games")
                seed = None
            self._cheaters.update(name for seat, name in enumerate(game.seats) if seat in game.cheaters)
            yield given

    def _review_all(self, found: Iterator[tuple[RecordedGame, Subject]], runner: Runner) -> list[Setting]:
        """This thread reads and checks, while others judge."""
        alike = itertools.groupby((subject for _, subject in found), lambda subject: subject.deal)
        deals = (list(games) for _, games in alike)
        progress = Progress(runner.checkpoint if self._input_files.get(_GAMES) else None)

        def still_to_judge() -> Iterator[list[Subject]]:
            for number, deal in enumerate(deals):
                progress.count(deal[0].state.setup, len(deal))
                if number < progress.deals_done:
                    runner.bar.advance(len(deal))
                else:
                    yield deal

        waiting = still_to_judge()
        size = 1 if self._reviewer.judge.searches else DEALS_AT_ONCE
        groups = iter(lambda: list(itertools.islice(waiting, size)), [])
        for tallies, games in runner.in_order(
            functools.partial(_review_deals, self._reviewer, some) for some in groups
        ):
            progress.add(tallies)
            runner.bar.advance(games)
        return progress.settings


def _paths_in(source: Source) -> str | list[str] | None:
    if isinstance(source, str | PathLike):
        return str(source)
    if isinstance(source, list | tuple) and all(isinstance(each, str | PathLike) for each in source):
        return list(map(str, source))
    return None


def _review_deals(
    reviewer: Reviewer, deals: list[list[Subject]], stop: np.ndarray | None
) -> tuple[dict[Setup, Tally], int]:
    """Also gives the number of games."""
    by_setup = defaultdict(list)
    for deal in deals:
        by_setup[deal[0].state.setup].append(deal)
    tallies = {}
    for setup, own in by_setup.items():
        reviewer.prepare(setup)
        tallies[setup] = Tally(len(own)) + reviewer.review(own, stop)
    return tallies, sum(map(len, deals))


review = as_function(Review)
