"""A matchup's games themselves, rather than their tally: in parts, in order and in flat memory."""

import contextlib
import functools
import time
import zlib
from collections.abc import Generator
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

import numpy as np

from impar_sim.compiler.kernels import Kernel
from impar_sim.engine.driver.history import History
from impar_sim.engine.driver.table import LANES
from impar_sim.engine.external.slots import GAMES_AT_ONCE
from impar_sim.running.chunks import play_history, prepare
from impar_sim.running.matchups import Matchup, cut_up
from impar_sim.running.runner import CHUNKS_PER_WORKER, Runner

P = TypeVar("P")
_MOVES_IN_A_HISTORY = 300_000  # so that its columns stay in the processor's cache
_SLOW_HISTORY = 0.05  # seconds of play


@dataclass(frozen=True)
class PartMaker(Generic[P]):
    """How a range of a matchup's deals becomes one part of an output, and how a checkpoint holds that part."""

    matchup: Matchup
    kernels: ClassVar[tuple[Kernel, ...]] = (History.kernel,)  # those of the hooks that it uses
    parts_per_worker: ClassVar[int] = CHUNKS_PER_WORKER  # how many may be in memory at once

    @property
    def deals_in_a_part(self) -> int:
        raise NotImplementedError

    def play(self, deals: range, stop: np.ndarray | None) -> P:
        """Make a part. This runs on a worker."""
        raise NotImplementedError

    def is_worth_keeping(self, part: P, seconds: float) -> bool:
        """Whether a part that took so long to make could be read back sooner than it is played again."""
        return True

    def to_bytes(self, part: P) -> bytes:
        raise NotImplementedError

    def from_bytes(self, content: bytes, deals: range) -> P:
        raise NotImplementedError


def parts_of(maker: PartMaker[P], runner: Runner) -> Generator[P, None, None]:
    """Yield all the parts, in order. The runner's workers play those that its checkpoint does not have."""
    matchup = maker.matchup
    prepare(matchup, *maker.kernels)
    checkpoint = runner.checkpoint
    kept = checkpoint.part_keys() if checkpoint else set()
    all_deals = range(matchup.start, matchup.stop)
    prefix = f"{type(maker).__name__}-{matchup.key}" if checkpoint else ""

    def key_of(deals: range) -> str:
        return f"{prefix}-{deals.start}-{deals.stop}"

    missing = (deals for deals in cut_up(all_deals, maker.deals_in_a_part) if key_of(deals) not in kept)
    tasks = (functools.partial(_timed_part, maker, deals) for deals in missing)
    with contextlib.closing(runner.in_order(tasks, matchup.interpreted, maker.parts_per_worker)) as played:
        for deals in cut_up(all_deals, maker.deals_in_a_part):
            if checkpoint and key_of(deals) in kept:
                content = checkpoint.recall_part(key_of(deals))
                part = maker.play(deals, None) if content is None else maker.from_bytes(content, deals)
            else:
                part, seconds = next(played)
                if checkpoint and maker.is_worth_keeping(part, seconds):
                    checkpoint.keep_part(key_of(deals), maker.to_bytes(part))
            runner.bar.advance(len(deals) * matchup.rotations)
            yield part


def _timed_part(maker: PartMaker[P], deals: range, stop: np.ndarray | None) -> tuple[P, float]:
    """A part, and the seconds that making it took."""
    prepare(maker.matchup, *maker.kernels)
    began = time.perf_counter()
    return maker.play(deals, stop), time.perf_counter() - began


def deals_at_once(matchup: Matchup, if_quick: int) -> int:
    """How many deals to play together. Batches need many and slow strategies one, and otherwise it is `if_quick`."""
    if matchup.batched:
        return GAMES_AT_ONCE // matchup.rotations
    if matchup.stepwise or any(player.depth for player in matchup.entries):
        return 1
    return if_quick


class Histories(PartMaker[History]):
    """The games as arrays."""

    @property
    def deals_in_a_part(self) -> int:
        deals = _MOVES_IN_A_HISTORY / self.matchup.setup.most_moves / self.matchup.rotations
        return deals_at_once(self.matchup, max(1, round(deals / LANES)) * LANES)

    def play(self, deals: range, stop: np.ndarray | None) -> History:
        return play_history(self.matchup, deals, stop)

    def is_worth_keeping(self, part: History, seconds: float) -> bool:
        return seconds > _SLOW_HISTORY

    def to_bytes(self, part: History) -> bytes:
        return zlib.compress(part.memory.data, 1)

    def from_bytes(self, content: bytes, deals: range) -> History:
        history = History(self.matchup.setup, deals, self.matchup.rotations)
        history.memory[:] = np.frombuffer(zlib.decompress(content), np.int8)
        return history
