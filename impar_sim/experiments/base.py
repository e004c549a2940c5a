"""What every experiment shares: its common arguments, checking them, and running it."""

from __future__ import annotations

import contextlib
import inspect
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, ClassVar, Generic, ParamSpec, Self, TypedDict, TypeVar, Unpack

from impar_sim.engine.rules import RulesLike, as_rules, described_house_rules, option_of, stored_options
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, Overruled
from impar_sim.experiments.recombining import check_recombining, suggest_recombining
from impar_sim.experiments.results.base import Result
from impar_sim.experiments.roster import ModelFile, Roster
from impar_sim.inputs import MAX_GAMES, Count, read_seed, switch, whole_number
from impar_sim.own_code import deciding_code
from impar_sim.running.checkpoint import Checkpoint
from impar_sim.running.identity import INPUT_FILES, OWN_CODE, STRATEGIES_CODE, Identity
from impar_sim.running.matchups import Examiner, Matchup, one_against
from impar_sim.running.progress import Bar
from impar_sim.running.runner import Runner
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.arrays import noting_files
from impar_sim.strategies.house_rule import renewed
from impar_sim.strategies.inspecting.digests import digest_of
from impar_sim.version import ENGINE

R = TypeVar("R", bound=Result)
P = ParamSpec("P")


class Shared(TypedDict, total=False):
    """Every experiment also takes these, each None by default:

    seed: fixes every game. Without one, one is drawn and reported.
    rules: a Rules, or a mapping of its options.
    workers: threads to use; every core by default. It changes no result.
    executor: a Dask Client or a concurrent.futures executor to play on instead.
    progress: show a bar. By default it appears in a terminal or a notebook.
    """

    seed: Count | None
    rules: RulesLike
    workers: int | None
    executor: Any
    progress: bool | None


def read_games(games: Count, what: str = "games") -> int:
    return whole_number(what, games, 1, MAX_GAMES)


def deals_for(games: int, per_deal: int) -> int:
    return -(-games // per_deal)


class Experiment(Generic[R]):
    """A checked request. Making one plays nothing and compiles nothing.

    `games` is the most that it will play. `arguments`, with the seed and the rules, ask for it again.
    """

    kind: ClassVar[str]
    in_jobs: ClassVar[bool] = True
    games: int
    arguments: dict[str, Any]
    recombine: bool | None = None  # None if its kind cannot

    def __init__(self, **shared: Unpack[Shared]) -> None:
        self.rules = renewed(as_rules(shared.get("rules")))
        self.roster = Roster()
        self.other_code: dict[str, str] = {}  # fingerprints of what it rests on, besides its strategies
        self.setups: list[Setup] = []
        self._shared = shared
        self._input_files: dict[str, str] = {}

    @classmethod
    def identified(cls, **arguments: Any) -> Self:
        """One whose `identity` is wanted. Every file of arrays that is read to check it becomes part of that."""
        with noting_files() as files:
            experiment = cls(**arguments)
        experiment._input_files = files
        return experiment

    @property
    def identity(self) -> Identity:
        """All that decides its result, but for the number of games.

        No kind of experiment adds to it. Strategies come in through the roster and files through `identified`, and all
        the rest is in this package.
        """
        settings = {name: value for name, value in self.arguments.items() if name != "file"}  # its content counts
        return {
            "engine version": ENGINE,
            "seed": self.seed,
            "rules": {name: option_of(self.rules, name) for name in stored_options(self.rules)},
            "strategies or settings": digest_of(json.dumps([self.kind, settings | {"games": None}]).encode())[:16],
            **({"house rules": played} if (played := self._house_rules(with_docs=False)) else {}),
            STRATEGIES_CODE: self.fingerprints,
            INPUT_FILES: self._input_files,
            OWN_CODE: deciding_code(),
        }

    def _house_rules(self, with_docs: bool = True) -> list[dict[str, Any]] | None:
        played = described_house_rules([self.rules, *(setup.rules for setup in self.setups)])
        return played and [each if with_docs else each | {"doc": ""} for each in played]

    def plan(
        self, games: int, setups: Iterable[Setup], advice: str = "ask for fewer games", /, **arguments: Any
    ) -> None:
        """The last step of checking, so that no seed is drawn and announced for a request that is refused."""
        if games > MAX_GAMES + 12:  # rounding up to whole deals is not held against anyone
            raise InputError(f"this {self.kind} would play {games:,} games, and the limit is {MAX_GAMES:,}; {advice}")
        self.setups = list(dict.fromkeys(setups))
        for player in self.roster.players.values():
            for setup in self.setups:
                player.check_suits(setup)
        if self.recombine:
            if "adjust_luck" in arguments:
                raise Overruled("recombine and adjust_luck cannot be used together; drop one", "recombine")
            check_recombining(
                self.roster.players.values(), self.setups, "adjust_luck" in signature_of(type(self)).parameters
            )
            arguments["recombine"] = True
        self.games, self.arguments, self.seed = games, arguments, read_seed(self._shared.get("seed"))

    @property
    def fingerprints(self) -> dict[str, str]:
        return {label: player.fingerprint for label, player in self.roster.players.items()} | self.other_code

    def luck_remover(self, adjust_luck: bool, model: ModelFile, setup: Setup) -> tuple[Examiner | None, dict[str, Any]]:
        """The examiner, if any, and the arguments that ask for it again."""
        if not switch("adjust_luck", adjust_luck):
            if model is not None:
                advice = "model is for adjust_luck, so give that too; a master's own is master:model=FILE.npz"
                raise Overruled(advice, "model")
            return None, {}
        from impar_sim.ai.judging.judge import Judge  # it loads the models, which a plain match can do without
        from impar_sim.ai.judging.luck import LuckRemover

        judge = Judge(model)
        judge.weights_for(setup)
        self.other_code["the model for luck"] = judge.key
        return LuckRemover(judge), {"adjust_luck": True} | ({} if model is None else {"model": str(judge.model)})

    def against(self, player: Player, field: Sequence[Player], stop: int, **options: Any) -> Matchup:
        """A matchup in which `player` is the first entry and has one seat, even if the field plays as it does."""
        options = {"rules": self.rules, "seed": self.seed, "recombine": bool(self.recombine), **options}
        return Matchup(*one_against(player, field), stop=stop, **options)

    def play(self, runner: Runner) -> R:
        raise NotImplementedError

    def common_fields(self, runner: Runner, games: int, deals: int) -> dict[str, Any]:
        """The fields that every result has."""
        return {
            "arguments": self.arguments,
            "rules": self.rules,
            "house_rules": self._house_rules(),
            "seed": self.seed,
            "games": games,
            "deals": deals,
            "seconds": runner.seconds + (runner.checkpoint.earlier_seconds if runner.checkpoint else 0),
            "fingerprints": self.fingerprints,
            "cheaters": [label for label, player in self.roster.players.items() if player.cheats],
        }

    @contextlib.contextmanager
    def running(self, checkpoint: Checkpoint | None = None) -> Iterator[Runner]:
        bar = Bar(self.games, self._shared.get("progress"))
        try:
            with bar.part(self.kind, self.games):
                yield Runner(bar, self._shared.get("workers"), self._shared.get("executor"), checkpoint)
        finally:
            bar.close()
            if checkpoint:
                checkpoint.save()

    def run(self, checkpoint: Checkpoint | None = None) -> R:
        with self.running(checkpoint) as runner:
            result = runner.whole(self.play)
        if self.recombine is False and "adjust_luck" not in self.arguments:
            suggest_recombining(self.roster.players.values(), self.setups, runner.seconds)
        return result


def signature_of(experiment: Callable[..., Experiment[Any]]) -> inspect.Signature:
    """Its own arguments, then the shared ones."""
    *own, _ = inspect.signature(experiment).parameters.values()
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind.__forward_arg__)
        for name, kind in Shared.__annotations__.items()
    ]
    return inspect.Signature(own + shared)


def as_function(experiment: Callable[P, Experiment[R]]) -> Callable[P, R]:
    """The library's function for an experiment: it has the class's arguments and docstring, and plays at once."""
    signature = signature_of(experiment)

    def play(*arguments: P.args, **keywords: P.kwargs) -> R:
        signature.bind(*arguments, **keywords)  # refuses an unknown keyword
        return experiment(*arguments, **keywords).run()

    play.__name__ = play.__qualname__ = experiment.kind  # type: ignore[attr-defined]
    play.__module__, play.__doc__ = experiment.__module__, f"{inspect.getdoc(experiment)}\n\n{inspect.getdoc(Shared)}"
    play.__signature__ = signature  # type: ignore[attr-defined]
    return play
