"""Cuts matchups into chunks, keeps a bounded number in flight, and adds up what comes back."""

from __future__ import annotations

import copy
import functools
import pickle
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from dataclasses import dataclass, field
from typing import Any, TypeVar

from impar_sim.engine.driver.table import LANES
from impar_sim.engine.external.slots import GAMES_AT_ONCE
from impar_sim.errors import InputError, RunError
from impar_sim.running.audit import Audit, Disagreement
from impar_sim.running.checkpoint import Checkpoint
from impar_sim.running.chunks import MAX_CHUNK, load, play_chunk
from impar_sim.running.clusters import Watch
from impar_sim.running.executors import as_executor, count_workers
from impar_sim.running.matchups import Matchup, Tally
from impar_sim.running.progress import Bar
from impar_sim.running.remote import Task
from impar_sim.running.threads import Threads

# Short chunks keep the bar lively and the workers level; a cluster's scheduler needs longer ones to keep up.
LOCAL_CHUNK_SECONDS, REMOTE_CHUNK_SECONDS = 0.1, 1.0
CHUNKS_PER_WORKER = 2
T = TypeVar("T")


@dataclass
class _Work:
    """A matchup under way. Chunks may finish in any order, but join the tally in order, so it has no gaps."""

    matchup: Matchup
    tally: Tally
    early: dict[int, Tally] = field(default_factory=dict)

    @property
    def reached(self) -> int:
        return self.matchup.start + self.tally.deals

    def add(self, start: int, tally: Tally, checkpoint: Checkpoint | None) -> None:
        self.early[start] = tally
        while self.reached in self.early:
            self.tally += self.early.pop(self.reached)
            if self.matchup.reader:
                self.matchup.reader.check(self.tally)
            if checkpoint:
                checkpoint.note(self.matchup, self.tally)


class Runner:
    """Plays matchups. `seconds` is the time spent playing, without compiling."""

    def __init__(
        self, bar: Bar, workers: object, executor: Any, checkpoint: Checkpoint | None = None, audits: bool = True
    ) -> None:
        """`audits` is False for whoever examines each matchup themselves."""
        self._audits = audits
        self.seconds = 0.0
        self.bar, self.checkpoint = bar, checkpoint
        self.audit = Audit()
        self._executor = as_executor(executor)
        self._workers = count_workers(workers, self._executor)
        self._watch = Watch(self._executor)
        self._pace: dict[tuple[object, ...], float] = {}

    @property
    def threads(self) -> int:
        """For work that stays on this machine."""
        return count_workers(None, None) if self._executor else self._workers

    def unsaved(self) -> Runner:
        """A twin whose games are not checkpointed, and whose time is not counted."""
        twin = copy.copy(self)
        twin.checkpoint = None
        return twin

    def uncounted(self) -> Runner:
        """The same, and its games do not move the bar either."""
        twin = self.unsaved()
        twin.bar = Bar(0, False)
        return twin

    @property
    def remote_workers(self) -> int:
        return self._workers if self._executor else 0

    def result_of(self, task: Callable[[Any], T], stop: Any) -> T:
        """Of a task that takes the flag to stop, from the executor if there is one."""
        if not self._executor:
            return task(stop)
        while True:
            future = self._submit(self._executor, Task(self.audit.run, task, None))
            while wait([future], timeout=0.25).not_done:
                if stop[0]:
                    future.cancel()
                    raise CancelledError
                self._watch.look()
            try:
                return self._outcome_of(future)
            except Disagreement as found:  # a worker says so once, and from then on has Python play
                self.audit.accept(found)

    def in_order(self, tasks: Iterable[Callable[[Any], T]], interpreted: bool = False) -> Generator[T, None, None]:
        """The same for many."""
        executor = self._executor
        if not interpreted or executor:
            self.bar.start()
        with Threads(self._workers, inline=interpreted and not executor) as threads:
            ahead = 1 if interpreted and not executor else CHUNKS_PER_WORKER * self._workers + 1
            yield from threads.in_order(
                (functools.partial(self.result_of, task, threads.stop) for task in tasks), ahead
            )

    def whole(self, run: Callable[[Runner], T]) -> T:
        """The outcome of a whole run. It starts again if compiled code that has played in it turns out to be wrong."""
        played = self.bar.played
        while True:
            try:
                outcome = run(self)
                self.audit.end()
                return outcome
            except Disagreement as found:
                self.audit.start_again(found)
                self.bar.advance(played - self.bar.played)

    def play(self, matchups: Sequence[Matchup]) -> list[Tally]:
        for matchup in matchups:
            load(matchup)
        self.audit.begin(matchups if self._audits else [])
        works = [
            _Work(matchup, self.checkpoint.recall(matchup) if self.checkpoint else Tally()) for matchup in matchups
        ]
        self.bar.advance(sum(work.tally.deals * work.matchup.games_per_deal for work in works))
        unfinished = [work for work in works if work.reached < work.matchup.stop]
        for work in unfinished:
            if hasattr(self._executor, "_client"):
                pickle.dumps(work.matchup.players)  # Dask would bury the reason why one cannot be sent
        interpreted = any(matchup.interpreted for matchup in matchups)
        began = time.perf_counter()
        if not interpreted or self._executor:  # a live bar would draw over a debugger
            self.bar.start()
        try:
            if self._executor:
                self._drive(unfinished, self._executor, CHUNKS_PER_WORKER * self._workers, None)
            else:
                with Threads(self._workers, inline=interpreted) as threads:
                    room = 1 if interpreted else CHUNKS_PER_WORKER * self._workers
                    self._drive(unfinished, threads.executor, room, threads.stop)
        finally:
            self.seconds += time.perf_counter() - began
        return [work.tally for work in works]

    def _drive(self, works: list[_Work], executor: Executor, room: int, stop: Any) -> None:
        """`room` is how many chunks may be in flight."""
        chunks = self._chunks(works)
        flying: dict[Future[tuple[Tally, float]], tuple[_Work, int]] = {}
        try:
            while True:
                # Chunks that wait behind a slow one count too, or they would pile up unsaved.
                waiting = sum(len(work.early) for work in {id(work): work for work, _ in flying.values()}.values())
                while len(flying) < room and waiting < 8 * room and (chunk := next(chunks, None)):
                    work, start, end = chunk
                    task = Task(self.audit.run, play_chunk, work.matchup, start, end, stop)
                    flying[self._submit(executor, task)] = work, start
                is_auditing = self.audit.go_on()  # while the workers play
                if not flying and not is_auditing:
                    return
                done = wait(flying, timeout=0 if is_auditing else 0.25, return_when=FIRST_COMPLETED).done
                for future in done:
                    self._collect(*flying.pop(future), future)
                if not done:
                    self._watch.look()
        finally:
            for future in flying:
                future.cancel()

    def _submit(self, executor: Executor, task: Task) -> Future[Any]:
        try:
            return executor.submit(task)
        except Exception:
            self._watch.blame_scheduler()
            raise

    def _outcome_of(self, future: Future[T]) -> T:
        try:
            return future.result()
        except (InputError, RunError):
            raise
        except (Exception, CancelledError) as error:
            self._watch.blame_scheduler()
            raise RunError(f"{'a worker' if self._executor else 'playing'} failed: {_told(error)}") from error

    def _collect(self, work: _Work, start: int, future: Future[tuple[Tally, float]]) -> None:
        tally, seconds = self._outcome_of(future)
        work.add(start, tally, self.checkpoint)
        self.bar.advance(tally.deals * work.matchup.games_per_deal)
        for key in self._pace_keys(work.matchup):
            self._pace[key] = min(self._pace.get(key, seconds), max(seconds, 1e-6) / tally.deals)

    def _chunks(self, works: list[_Work]) -> Iterator[tuple[_Work, int, int]]:
        left = sum(work.matchup.stop - work.reached for work in works)
        for work in works:
            start = work.reached
            while start < work.matchup.stop:
                size = min(self._affordable(work.matchup), -(-left // self._workers))
                size = max(size, -(-GAMES_AT_ONCE // work.matchup.rotations)) if work.matchup.batched else size
                size = work.matchup.whole_blocks(size if size < LANES else -(-size // LANES) * LANES)
                rest = work.matchup.stop - start
                size = min(size, rest - rest % work.matchup.block or rest)  # a longer run cannot use a part block
                yield work, start, start + size
                start, left = start + size, left - size

    def _affordable(self, matchup: Matchup) -> int:
        """How many deals make a chunk. A strategy that has not been timed may be very slow, so it gets one."""
        paces = [self._pace.get(key) for key in self._pace_keys(matchup)]
        if None in paces:
            return 1
        seconds = REMOTE_CHUNK_SECONDS if self._executor else LOCAL_CHUNK_SECONDS
        return max(1, min(MAX_CHUNK, int(seconds / max(filter(None, paces)))))

    @staticmethod
    def _pace_keys(matchup: Matchup) -> list[tuple[object, ...]]:
        """The fastest deal seen with so many copies of a strategy bounds what those copies cost."""
        copies = [matchup.lineup.count(entry) for entry in range(len(matchup.players))]
        asked = matchup.rules, *(each.key for each in (matchup.examiner, matchup.reader) if each)
        return [(player.fingerprint, count, asked) for player, count in zip(matchup.players, copies, strict=True)]


def _told(error: BaseException) -> str:
    """A worker with another version says so itself, unless it cannot even import what it was sent."""
    if isinstance(error, ImportError | pickle.UnpicklingError):
        return f"{error!r}; does every worker have this version of impar-sim, and what your strategies import?"
    return repr(error)
