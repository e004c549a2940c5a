"""A matchup is one line-up on a range of deals. Playing it gives a tally."""

from __future__ import annotations

import functools
import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations, zip_longest
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from impar_sim.engine.driver.history import History
from impar_sim.engine.driver.state import State
from impar_sim.engine.driver.table import LANES, Table
from impar_sim.engine.rules import Rules, fingerprints_in
from impar_sim.engine.setups import Setup
from impar_sim.own_code import deciding_code
from impar_sim.running.picks import Pick, spread
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.house_rule import rulers_of

_DEALS_FOR_EACH_ORDER = 8  # in a block, on average: more would cut the variance by only a tenth
_STREAM_STEP = 0x2545F4914F6CDD1D


def stream_seed(seed: int, stream: int) -> int:
    """The seed under which `match` and `record` play a stream's deals. Stream 0 is the seed itself."""
    return (seed + stream * _STREAM_STEP) % 2**63


class Examiner(Protocol):
    """Looks at whole games once they are played, on the worker that played them."""

    @property
    def key(self) -> str:
        """Equal for those that find the same."""

    def prepare(self, setup: Setup) -> None: ...

    def examine(self, deals: Sequence[Sequence[FinishedGame]], stop: np.ndarray | None) -> Tally:
        """For each deal its games, then any rival's. It gives `moments`, `picks` and `rows`."""


class Reader(Protocol):
    """The same for games as arrays, which is far quicker."""

    @property
    def key(self) -> str: ...

    def read(self, history: History) -> Tally:
        """It gives `moments`, `ranges` and `traits`."""

    def check(self, so_far: Tally) -> None:
        """Refuse to go on, if the tally has grown too large."""


class Substitute(NamedTuple):
    """A player who makes the first entry's decisions in some situations, which are indexes into SITUATIONS."""

    player: Player
    situations: tuple[int, ...]


class FinishedGame(NamedTuple):
    number: int
    state: State
    by_rival: bool = False


@dataclass(frozen=True)
class Matchup:
    """The deals from `start` up to `stop`, played by one line-up.

    Matchups with the same seed and `stream` share their deals. `collect` asks for more than the plain sums.
    With a `rival`, each deal is played again with the rival in the first entry's place, under any `rival_rules`.
    Whoever asks to `recombine` must have checked that the rounds are independent, and must `start` at a whole block.
    """

    entries: tuple[Player, ...]
    lineup: tuple[int, ...]
    rules: Rules
    seed: int
    stop: int
    start: int = 0
    stream: int = 0
    fixed_seats: bool = False
    collect: frozenset[Literal["statistics", "seats"]] = frozenset()
    rival: Player | None = None
    rival_rules: Rules | None = None
    examiner: Examiner | None = None
    reader: Reader | None = None
    recombine: bool = False
    substitute: Substitute | None = None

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
        return 1 if self.fixed_seats else len(self.lineup)

    @functools.cached_property
    def block(self) -> int:
        """How many deals must be played together. Only those with the same order round the table are mixed."""
        if not self.recombine:
            return 1
        seatings = 1 if self.fixed_seats else len(set(permutations(self.lineup)))
        return LANES * math.ceil(_DEALS_FOR_EACH_ORDER * seatings / (self.rotations * LANES))

    def whole_blocks(self, deals: int) -> int:
        return -(-deals // self.block) * self.block

    @property
    def games_per_deal(self) -> int:
        return self.rotations * (2 if self.rival else 1)

    @property
    def players(self) -> tuple[Player, ...]:
        return (*self.entries, self.rival) if self.rival else self.entries

    @property
    def batched(self) -> bool:
        return any(player.batched for player in self.players)

    @property
    def interpreted(self) -> bool:
        """Whether plain Python plays in it, which stays on the caller's thread."""
        rulers = (ruler for setup in self.setups for ruler in rulers_of(setup))
        return any(player.interpreted for player in self.players) or any(ruler.in_python for ruler in rulers)

    @property
    def setups(self) -> list[Setup]:
        return [self.setup, self.of_rival.setup] if self.rival else [self.setup]

    @property
    def stepwise(self) -> bool:
        """Whether to play one deal at a time, which keeps what an interpreted strategy prints in the order of play."""
        return not self.batched and any(player.in_python for player in self.players)

    def seated(self, table: Table, entries: tuple[Player, ...]) -> Table:
        """The table, with these entries in its line-up, and its deals."""
        policies = [player.policy(self.setup) for player in entries]
        table.seat(policies, self.lineup, stream_seed(self.seed, self.stream), self.rotations)
        return table

    @property
    def key(self) -> str:
        """Equal for matchups that differ only in where they stop, so that one can continue the other."""
        who = [player.fingerprint for player in self.players], self.lineup, self.fixed_seats
        rules = [(each, fingerprints_in(each)) for each in (self.rules, self.rival_rules) if each]
        identity = deciding_code(), who, rules, self.seed, self.stream, self.start, sorted(self.collect)
        asked = self.recombine, [each.key for each in (self.examiner, self.reader) if each]
        substitute = self.substitute and (self.substitute.player.fingerprint, self.substitute.situations)
        rulers = [ruler for setup in self.setups for ruler in rulers_of(setup)]
        members = [member for player in self.players for member in player.family]
        distrusted = [each.title for each in (*members, *rulers) if each.is_distrusted]
        return hashlib.sha256(repr((identity, asked, substitute, distrusted)).encode()).hexdigest()[:24]


def entries_of(lineup: Sequence[Player]) -> tuple[tuple[Player, ...], tuple[int, ...]]:
    """The distinct players of a line-up, and the entry at each place."""
    labels = list(dict.fromkeys(player.label for player in lineup))
    by_label = {player.label: player for player in lineup}
    return tuple(by_label[label] for label in labels), tuple(labels.index(player.label) for player in lineup)


def one_against(player: Player, field: Sequence[Player]) -> tuple[tuple[Player, ...], tuple[int, ...]]:
    """The same where `player` is the first entry and has the first place alone, even if the field plays as it does."""
    entries, lineup = entries_of(field)
    return (player, *entries), (0, *(entry + 1 for entry in lineup))


@dataclass
class Tally:
    """Sums over deals. They are Python integers, so adding tallies is exact and cannot overflow.

    engine/simulator/tallying.py reads `sums`, and game_hooks.py beside it `statistics`.
    With a rival, `rival_sums` is its `sums`, and `differences` counts the deals by the first entry's shares less the
    rival's, from the lowest.
    An examiner adds `moments`, which stats/moments.py reads, `picks`, of which a few are kept, and
    `rows`, of which all are.
    `ranges` has the lowest and the highest that a reader has seen of each measure, and `traits` what else it has seen.
    Recombining adds `blocks`, which blocks.py lays out.
    """

    deals: int = 0
    sums: list[int] = field(default_factory=list)
    statistics: list[int] = field(default_factory=list)
    rival_sums: list[int] = field(default_factory=list)
    differences: list[int] = field(default_factory=list)
    blocks: list[int] = field(default_factory=list)
    seats: list[bytes] = field(default_factory=list)
    moments: dict[str, list[int]] = field(default_factory=dict)
    picks: list[Pick] = field(default_factory=list)
    rows: list[Sequence[Any]] = field(default_factory=list)
    ranges: dict[str, list[float]] = field(default_factory=dict)
    traits: list[str] = field(default_factory=list)

    def __add__(self, later: Tally) -> Tally:
        added = {
            name: _added(getattr(self, name), getattr(later, name))
            for name in ("sums", "statistics", "rival_sums", "differences", "blocks")
        }
        moments = self.moments | {
            name: _added(self.moments.get(name, []), sums) for name, sums in later.moments.items()
        }
        both = {name: [*self.ranges.get(name, ()), *ends] for name, ends in later.ranges.items()}
        ranges = self.ranges | {name: [min(ends), max(ends)] for name, ends in both.items()}
        return Tally(
            self.deals + later.deals,
            **added,
            seats=self.seats + later.seats,
            moments=moments,
            picks=spread(self.picks + later.picks),
            rows=self.rows + later.rows,
            ranges=ranges,
            traits=sorted({*self.traits, *later.traits}),
        )


def count_gaps(gaps: np.ndarray, most: int) -> list[int]:
    """How many of the paired differences have each value from -most to most, as a tally's `differences` has them."""
    counts: list[int] = np.bincount(gaps + most, minlength=2 * most + 1).tolist()
    return counts


def _added(one: list[int], other: list[int]) -> list[int]:
    return [a + b for a, b in zip_longest(one, other, fillvalue=0)]
