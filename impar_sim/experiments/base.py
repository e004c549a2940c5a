"""What every experiment shares: checking its arguments, and running it."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from impar_sim.engine.rules import MAX_PLAYERS, MIN_PLAYERS, RulesLike, as_rules
from impar_sim.errors import InputError, brief, notice
from impar_sim.experiments.results import Result
from impar_sim.inputs import whole_number
from impar_sim.running.batch import Batch, entries_of
from impar_sim.running.progress import Bar
from impar_sim.running.runner import Runner
from impar_sim.strategies import registry
from impar_sim.strategies.definition import Strategy
from impar_sim.strategies.player import Player

MAX_GAMES = 10**12
StrategyLike = Strategy | str
Field = StrategyLike | Sequence[StrategyLike]
Count = int | float | str
R = TypeVar("R", bound=Result)


def read_seed(seed: Count | None) -> int:
    """A seed that we draw stays below 2**53, so that JSON readers keep it whole."""
    if seed is None:
        seed = secrets.randbits(53)
        notice(f"no seed was given, so using seed {seed}")
    return whole_number("seed", seed, 0, 2**63 - 1)


def read_games(games: Count, what: str = "games") -> int:
    return whole_number(what, games, 1, MAX_GAMES)


def read_players(players: Count) -> int:
    return whole_number("players", players, MIN_PLAYERS, MAX_PLAYERS)


def read_list(what: str, items: Any) -> list[Any]:
    if isinstance(items, str | bytes | dict) or not isinstance(items, Iterable):
        raise InputError(f'{what} must be a list, such as ["longest", "random", "random"]; got {brief(items)}')
    return list(items)


def deals_for(games: int, per_deal: int) -> int:
    return -(-games // per_deal)


class Cast:
    """The strategies of one experiment. One label always means one strategy."""

    def __init__(self) -> None:
        self.players: dict[str, Player] = {}

    def add(self, written: StrategyLike) -> Player:
        strategy = registry.resolve(written)
        if str(strategy) in self.players and self.players[str(strategy)].strategy is strategy:
            return self.players[str(strategy)]
        player = Player(strategy)
        known = self.players.setdefault(player.label, player)
        if known.fingerprint != player.fingerprint:
            raise registry.collision(known.strategy, strategy)
        return known

    def lineup(self, lineup: Sequence[StrategyLike]) -> list[Player]:
        given = read_list("lineup", lineup)
        if not MIN_PLAYERS <= len(given) <= MAX_PLAYERS:
            raise InputError(f"a line-up needs 3 to 6 players, one strategy for each; got {len(given)}")
        return [self.add(each) for each in given]

    def field(self, field: Field, players: Count | None) -> list[Player]:
        """The opponents: copies of one strategy, or each one named. Without `players`, one strategy means four."""
        given = [field] if isinstance(field, str | Strategy) else read_list("field", field)
        seats = read_players(players) - 1 if players is not None else 3 if len(given) == 1 else len(given)
        if len(given) not in (1, seats) or not MIN_PLAYERS <= seats + 1 <= MAX_PLAYERS:
            each = f"{seats}" if players is not None else "2 to 5"
            raise InputError(f"field must name one strategy, or one for each of {each} opponents; got {len(given)}")
        return [self.add(each) for each in given] * (seats // len(given))


class Experiment(Generic[R]):
    """A checked request. Making one plays nothing and compiles nothing.

    `games` is the most that it will play. `arguments`, with the seed and the rules, ask for it again.
    """

    kind: ClassVar[str]
    games: int
    arguments: dict[str, Any]

    def __init__(self, seed: Count | None, rules: RulesLike) -> None:
        self.rules = as_rules(rules)
        self.cast = Cast()
        self._seed = seed

    def plan(self, games: int, advice: str = "ask for fewer games", /, **arguments: Any) -> None:
        """The last step of checking, so that no seed is drawn and announced for a request that is refused."""
        if games > MAX_GAMES + 12:  # rounding up to whole deals is not held against anyone
            raise InputError(f"this {self.kind} would play {games:,} games, and the limit is {MAX_GAMES:,}; {advice}")
        self.games, self.arguments, self.seed = games, arguments, read_seed(self._seed)

    def against(self, player: Player, field: Sequence[Player], stop: int, **options: Any) -> Batch:
        """A batch in which `player` is the first entry and has one seat, even if the field plays as it does."""
        entries, lineup = entries_of(field)
        options = {"rules": self.rules, "seed": self.seed, **options}
        return Batch((player, *entries), (0, *(entry + 1 for entry in lineup)), stop=stop, **options)

    def play(self, runner: Runner) -> R:
        raise NotImplementedError

    def facts(self, runner: Runner, games: int, deals: int) -> dict[str, Any]:
        """The fields that every result has."""
        return {
            "arguments": self.arguments,
            "rules": self.rules,
            "seed": self.seed,
            "games": games,
            "deals": deals,
            "seconds": runner.seconds,
            "fingerprints": {label: player.fingerprint for label, player in self.cast.players.items()},
            "cheaters": [label for label, player in self.cast.players.items() if player.cheats],
        }

    def run(self, workers: int | None, executor: Any, progress: bool | None) -> R:
        bar = Bar(self.games, progress)
        try:
            with bar.part(self.kind, self.games):
                return self.play(Runner(bar, workers, executor))
        finally:
            bar.close()
