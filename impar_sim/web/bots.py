"""The strategies that a page may seat, the tutor's judge, and compiling them while the page waits."""

import re
import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future, wait
from typing import Any

from impar_sim.ai.judging.judge import USUAL_SAMPLES, Judge, ModelLike
from impar_sim.engine.driver import stepping
from impar_sim.engine.driver.state import State
from impar_sim.engine.driver.table import flags_of, prepare_kernels
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import Move
from impar_sim.errors import InputError, RunError, notice, unknown
from impar_sim.experiments.decide import decision_of
from impar_sim.experiments.roster import StrategyLike
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining import registry
from impar_sim.strategies.defining.strategy import resolve

STAND_IN = "builtin.counter"
# The opponents that the page names, weakest first. benchmarks/levels.py measures each against the one before.
LEVELS = ("random", "simple", "counter", "expert", "master", "master:think=10")
LEVEL_NAMES = {
    "en": ("Beginner", "Casual", "Regular", "Expert", "Master", "Champion"),
    "pt": ("Iniciante", "Amador", "Veterano", "Perito", "Mestre", "Campeão"),
}
_YOU = {"en": "You", "pt": "Você"}
PATIENCE = 0.05  # seconds: loading from the cache is not worth a word


class Failed(Exception):
    """A bot could not move. The message is safe to show before the game is over."""


class Bots:
    def __init__(self, given: Sequence[StrategyLike], model: ModelLike) -> None:
        chosen = list(map(resolve, given))
        for cheater in (each for each in chosen if each._cheats):
            raise InputError(f"{cheater} sees its own tiles, so it cannot sit at this table; use search")
        self.given, self._judges = list(map(str, chosen)), [Judge(each, USUAL_SAMPLES) for each in (model, None)]
        levels = [resolve(f"builtin.{name}") for name in LEVELS]
        self.levels, self._strategies = list(map(str, levels)), {str(each): each for each in [*chosen, *levels]}
        for name in registry.names():
            try:
                self._strategies.setdefault(str(found := registry.find(name)), found)
            except InputError as error:  # one broken package must not hide the rest
                notice(str(error))
        self.names = [name for name, each in self._strategies.items() if not each._cheats]
        self.master, self.stand_in = str(resolve("builtin.master")), str(resolve(STAND_IN))
        self._masters = [str(each) for each in levels if each.name == "master"]
        self._players: dict[tuple[str, Setup], Player] = {}
        self._compiled: dict[Hashable, Future[Any]] = {}

    def seats_called(self, seats: Sequence[str], you: int) -> dict[str, list[str]]:
        """What the page calls each seat, by language. Copies are numbered from your left."""
        others = [bot for seat, bot in enumerate(seats) if seat != you]
        called: dict[str, list[str]] = {language: [] for language in LEVEL_NAMES}
        for language, names in called.items():
            for seat, bot in enumerate(seats):
                name = dict(zip(self.levels, LEVEL_NAMES[language], strict=True)).get(bot, bot)
                names.append(f"{name} {(seat - you) % len(seats)}" if others.count(bot) > 1 else name)
            names[you] = _YOU[language]
        return called

    def judge_for(self, setup: Setup) -> Judge | None:
        return next((each for each in self._judges if each.suits(setup)), None)

    def _player(self, name: str, setup: Setup) -> Player:
        if name not in self.names:
            raise unknown("opponent", name, self.names)
        if (name, setup) not in self._players:
            strategy, judge = self._strategies[name], self.judge_for(setup)
            own_model = strategy.with_params(model=judge.model) if name in self._masters and judge else strategy
            self._players[name, setup] = Player(own_model, quiet=True)
        return self._players[name, setup]

    def seated(self, name: str, setup: Setup) -> str:
        """The name itself, or the stand-in's if it cannot play this variant."""
        return name if self._player(name, setup).suits(setup) else self.stand_in

    def _ready(self, key: Hashable, work: Callable[[], object]) -> Future[Any] | None:
        """Starts the work if need be. The thread is a daemon, so that Ctrl-C need not wait for a compiler."""

        def run(future: Future[Any]) -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        if key not in self._compiled:
            self._compiled[key] = Future()
            threading.Thread(target=run, args=[self._compiled[key]], daemon=True).start()
            wait([self._compiled[key]], PATIENCE)
        return self._compiled[key] if self._compiled[key].done() else None

    def referee_ready(self, setup: Setup) -> bool:
        return bool(self._ready(flags_of(setup), lambda: stepping.step.address(flags_of(setup))))

    def judge_ready(self, setup: Setup) -> Judge | None:
        judge = self.judge_for(setup)
        return judge if judge and self._ready((judge.key, setup), lambda: judge.prepare(setup)) else None

    def bot_ready(self, name: str, setup: Setup) -> Future[Any] | None:
        def prepare() -> None:
            player = self._player(name, setup)
            prepare_kernels(flags_of(setup), player.depth)
            player.policy(setup)

        return self._ready((name, setup), prepare)

    def move_of(self, name: str, state: State) -> Move | None:
        """None while it is being compiled."""
        try:
            if not (ready := self.bot_ready(name, state.setup)):
                return None
            ready.result()
            return decision_of(self._player(name, state.setup), state).move
        except (InputError, RunError) as error:
            notice(f"error: {error}")
            # A bot sees the person's tiles, and its complaint may quote them.
            where, found, complaint = str(error).partition(": ")
            located = re.match(r"it raised .*?, line \d+", complaint)
            kept = located[0] if located else ""
            raise Failed(where + found + kept + re.sub(r"\d+", "#", complaint[len(kept) :])) from None
