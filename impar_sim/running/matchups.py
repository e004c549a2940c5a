"""A matchup is one line-up on a range of deals. Playing it gives a tally, to which each of its collectors adds."""

from __future__ import annotations

import functools
import hashlib
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

from impar_sim.compiler.kernels import Kernel
from impar_sim.engine.driver.starting import StartingPoint
from impar_sim.engine.driver.table import Table
from impar_sim.engine.rules import Rules, fingerprints_in
from impar_sim.engine.setups import Setup
from impar_sim.own_code import deciding_code
from impar_sim.running.sittings import Chunk
from impar_sim.running.tallies import Subtally
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.house_rule import rulers_of

_STREAM_STEP = 0x2545F4914F6CDD1D


def stream_seed(seed: int, stream: int) -> int:
    """The seed under which `match` and `record` play a stream's deals. Stream 0 is the seed itself."""
    return (seed + stream * _STREAM_STEP) % 2**63


class Collector:
    """One kind of measurement. It looks at a chunk's games on the worker that plays them, and gives a subtally.

    A subclass names its `subtally` class and has a `watch`. It must pickle. collectors.py has examples, and two
    subclasses that are simpler to start from: `Reader` and `Examiner`.
    """

    subtally: ClassVar[type[Subtally]]
    kernels: ClassVar[tuple[Kernel, ...]] = ()  # those of the hooks that it asks for
    trusts_compiler: ClassVar[bool] = False  # whether it was chosen for what the players' compiled code reads

    @property
    def key(self) -> str:
        """Text that is equal only for collectors that find the same. One with settings must put them in it."""
        return type(self).__name__

    def prepare(self, setup: Setup) -> None:
        """Compile or load whatever it needs besides its `kernels`."""

    def watch(self, matchup: Matchup, chunk: Chunk) -> Callable[[], Subtally]:
        """Ask to see what it needs of a chunk's games. The function that it returns is called once they are played."""
        raise NotImplementedError

    def block(self, matchup: Matchup) -> int:
        """How many deals it must see together. Chunks are cut at multiples of this."""
        return 1

    def most_deals(self, matchup: Matchup) -> int | None:
        """How many deals it can be shown at once, if there is a limit. It is a whole number of the matchup's blocks."""
        return None

    def check(self, so_far: Any) -> None:
        """Raise an error if the run should not go on, given its subtally of all the deals so far."""


class Substitute(NamedTuple):
    """A player who makes the first entry's decisions in some situations, which are indexes into SITUATIONS."""

    player: Player
    situations: tuple[int, ...]


@dataclass(frozen=True)
class Matchup:
    """The deals from `start` up to `stop`, played by one line-up. `start` is a whole number of blocks.

    `entries` are the distinct players, and `lineup` has the entry at each place. Matchups with the same seed and
    `stream` share their deals. With a `rival`, each deal is played again with the rival in the first entry's place,
    under any `rival_rules`. Whatever is measured besides the engine's own sums is one of the `collectors`.
    With a `starting_point`, which needs fixed seats, each game opens there and not at the first deal.
    """

    entries: tuple[Player, ...]
    lineup: tuple[int, ...]
    rules: Rules
    seed: int
    stop: int
    start: int = 0
    stream: int = 0
    fixed_seats: bool = False
    rival: Player | None = None
    rival_rules: Rules | None = None
    substitute: Substitute | None = None
    collectors: tuple[Collector, ...] = ()
    starting_point: StartingPoint | None = None

    def collecting(self, *collectors: Collector | None) -> Matchup:
        """This matchup with more collectors. A None among them is left out."""
        return replace(self, collectors=(*self.collectors, *filter(None, collectors)))

    @functools.cached_property
    def setup(self) -> Setup:
        return Setup(len(self.lineup), self.rules)

    @functools.cached_property
    def of_rival(self) -> Matchup:
        """The rival's own games."""
        assert self.rival is not None
        return replace(self, entries=(self.rival, *self.entries[1:]), rules=self.rival_rules or self.rules)

    @property
    def rotations(self) -> int:
        """How many games the line-up plays on each deal."""
        return 1 if self.fixed_seats else len(self.lineup)

    @functools.cached_property
    def block(self) -> int:
        """How many deals must be played together."""
        return math.lcm(*(collector.block(self) for collector in self.collectors))

    def whole_blocks(self, deals: int) -> int:
        """A number of deals, rounded up to whole blocks."""
        return rounded_up(deals, self.block)

    @property
    def games_per_deal(self) -> int:
        """How many games are played on each deal, counting a rival's."""
        return self.rotations * (2 if self.rival else 1)

    @property
    def players(self) -> tuple[Player, ...]:
        """The entries, and then any rival."""
        return (*self.entries, self.rival) if self.rival else self.entries

    @property
    def batched(self) -> bool:
        """Whether a batched strategy plays in it."""
        return any(player.batched for player in self.players)

    @property
    def interpreted(self) -> bool:
        """Whether plain Python plays in it, which stays on the caller's thread."""
        rulers = (ruler for setup in self.setups for ruler in rulers_of(setup))
        return any(player.interpreted for player in self.players) or any(ruler.in_python for ruler in rulers)

    @property
    def setups(self) -> list[Setup]:
        """The matchup's own setup, and then any rival's."""
        return [self.setup, self.of_rival.setup] if self.rival else [self.setup]

    @property
    def stepwise(self) -> bool:
        """Whether to play one deal at a time, which keeps what an interpreted strategy prints in the order of play."""
        return not self.batched and any(player.in_python for player in self.players)

    def seated(self, table: Table, entries: tuple[Player, ...]) -> Table:
        """Seat these entries at the table in this line-up, give it these deals, and return it."""
        policies = [player.policy(self.setup) for player in entries]
        table.seat(policies, self.lineup, stream_seed(self.seed, self.stream), self.rotations)
        if self.starting_point:
            table.start_from(self.starting_point)
        return table

    @property
    def _request(self) -> str:
        """All that is asked for, but where to stop."""
        players = [player.fingerprint for player in self.players]
        substitute = self.substitute and (self.substitute.player.fingerprint, self.substitute.situations)
        rules = [(each, fingerprints_in(each)) for each in (self.rules, self.rival_rules) if each]
        deals = self.seed, self.stream, self.start, self.starting_point
        collectors = [collector.key for collector in self.collectors]
        return repr((players, substitute, self.lineup, self.fixed_seats, rules, deals, collectors))

    @property
    def key(self) -> str:
        """Text that is equal for matchups that differ only in where they stop, so that one can continue the other.

        It changes when the audit finds compiled code wrong, so that the games which that code played are not used.
        """
        rulers = [ruler for setup in self.setups for ruler in rulers_of(setup)]
        members = [member for player in self.players for member in player.family]
        distrusted = [each.title for each in (*members, *rulers) if each.is_distrusted]
        return hashlib.sha256(repr((deciding_code(), self._request, distrusted)).encode()).hexdigest()[:24]


def rounded_up(number: int, step: int) -> int:
    """The least multiple of `step` that is not below the number."""
    return (number + step - 1) // step * step


def cut_up(deals: range, size: int) -> Iterator[range]:
    """The deals in ranges of this size, of which the last may be shorter."""
    for start in range(deals.start, deals.stop, size):
        yield range(start, min(start + size, deals.stop))


def entries_of(lineup: Sequence[Player]) -> tuple[tuple[Player, ...], tuple[int, ...]]:
    """The distinct players of a line-up, and the entry at each place."""
    labels = list(dict.fromkeys(player.label for player in lineup))
    by_label = {player.label: player for player in lineup}
    return tuple(by_label[label] for label in labels), tuple(labels.index(player.label) for player in lineup)


def one_against(player: Player, field: Sequence[Player]) -> tuple[tuple[Player, ...], tuple[int, ...]]:
    """The entries and the line-up of one player against a field.

    `player` is the first entry and has the first place alone, even if the field plays as it does.
    """
    entries, lineup = entries_of(field)
    return (player, *entries), (0, *(entry + 1 for entry in lineup))


def deals_in(matchups: Iterable[Matchup]) -> int:
    """How many different deals some matchups of one seed play. Those of one stream and table size share theirs."""
    longest: dict[tuple[int, int], int] = {}
    for matchup in matchups:
        shared = matchup.stream, len(matchup.lineup)
        longest[shared] = max(matchup.stop, longest.get(shared, 0))
    return sum(longest.values())
