"""Cuts matchups into chunks, keeps a bounded number in flight, and adds up what comes back."""

from __future__ import annotations

import contextlib
import copy
import functools
import math
import pickle
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from typing import Any, TypeVar

from impar_sim.engine.driver.table import LANES
from impar_sim.engine.external.slots import GAMES_AT_ONCE
from impar_sim.errors import InputError, RunError
from impar_sim.running.audit import Audit, Disagreement
from impar_sim.running.checkpoint import Checkpoint
from impar_sim.running.chunks import MAX_CHUNK, load, play_chunk
from impar_sim.running.clusters import Watch
from impar_sim.running.collectors import collectors_of
from impar_sim.running.executors import ExecutorLike, as_executor, count_workers, dask_client_of
from impar_sim.running.matchups import Matchup, rounded_up
from impar_sim.running.progress import Bar
from impar_sim.running.remote import Task
from impar_sim.running.tallies import Tally
from impar_sim.running.threads import Threads

# Short chunks keep the bar lively and the workers level; a cluster's scheduler needs longer ones to keep up.
LOCAL_CHUNK_SECONDS = 0.1
REMOTE_CHUNK_SECONDS = 1.0
CHUNKS_PER_WORKER = 2
_MOST_WAITING = 8  # times the chunks in flight: how many may wait behind a slow one, unsaved
T = TypeVar("T")


class _Work:
    """A matchup under way. Chunks may finish in any order, but join the tally in order, so it has no gaps."""

    def __init__(self, matchup: Matchup, checkpoint: Checkpoint | None) -> None:
        self.matchup = matchup
        self.early: dict[int, Tally] = {}  # the chunks that wait for an earlier one, by their first deal
        self._checkpoint = checkpoint
        self.tally = self._recalled(checkpoint) if checkpoint else Tally()

    @property
    def reached(self) -> int:
        """The first deal that is not yet in the tally."""
        return self.matchup.start + self.tally.deals

    @property
    def deals_left(self) -> int:
        return self.matchup.stop - self.reached

    def add(self, start: int, tally: Tally) -> None:
        """Take the tally of the chunk that began at the deal `start`."""
        self.early[start] = tally
        while self.reached in self.early:
            self.tally += self.early.pop(self.reached)
            for collector in self.matchup.collectors:
                collector.check(self.tally[collector.subtally])
            if self._checkpoint:
                self._checkpoint.note(self._key_for(self.tally.deals), self.tally)

    def _key_for(self, deals: int) -> str:
        """A tally that ends within a block is of use only to a run that ends there, so it has a key of its own."""
        return f"{self.matchup.key} {deals}" if deals % self.matchup.block else self.matchup.key

    def _recalled(self, checkpoint: Checkpoint) -> Tally:
        """The tally of as many of the matchup's first deals as the checkpoint has."""
        wanted = self.matchup.stop - self.matchup.start
        kinds = [collector.subtally for collector in collectors_of(self.matchup)]
        checkpoint.begin_with(self.matchup.key)
        for key in (self._key_for(wanted), self.matchup.key):
            tally = checkpoint.recall(key, kinds)
            if 0 < tally.deals <= wanted:
                return tally
        return Tally()


class Runner:
    """Plays matchups. `seconds` is the time spent playing, without compiling."""

    def __init__(
        self,
        bar: Bar,
        workers: object,
        executor: ExecutorLike,
        checkpoint: Checkpoint | None = None,
        audits: bool = True,
    ) -> None:
        """`audits` is False for whoever examines each matchup themselves."""
        self._audits = audits
        self.seconds = 0.0
        self.bar = bar
        self.checkpoint = checkpoint
        self.audit = Audit()
        self._executor = as_executor(executor)
        self._workers = count_workers(workers, self._executor)
        self._watch = Watch(self._executor)
        self._pace: dict[tuple[object, ...], float] = {}  # the seconds of the fastest deal seen, by `_pace_keys`

    @property
    def threads(self) -> int:
        """How many threads to use for work that stays on this machine."""
        return count_workers(None, None) if self._executor else self._workers

    def unsaved(self) -> Runner:
        """A twin whose games are not checkpointed, and whose time is not counted."""
        twin = copy.copy(self)
        twin.checkpoint = None
        return twin

    def uncounted(self) -> Runner:
        """A twin like that of `unsaved`, whose games do not move the bar either."""
        twin = self.unsaved()
        twin.bar = Bar(0, False)
        return twin

    @property
    def remote_workers(self) -> int:
        """How many workers the executor has, or 0 without one."""
        return self._workers if self._executor else 0

    def result_of(self, task: Callable[[Any], T], stop: Any) -> T:
        """Run a task, on the executor if there is one. The task is called with the flag that tells it to stop."""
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

    def in_order(
        self, tasks: Iterable[Callable[[Any], T]], interpreted: bool = False, per_worker: int = CHUNKS_PER_WORKER
    ) -> Generator[T, None, None]:
        """Run tasks such as `result_of` takes on all the workers, and yield their results in order.

        So many are under way `per_worker`. Tasks in which plain Python plays are `interpreted`.
        """
        inline = self._begin_playing(interpreted)
        with Threads(self._workers, inline) as threads:
            calls = (functools.partial(self.result_of, task, threads.stop) for task in tasks)
            yield from threads.in_order(calls, ahead=1 if inline else per_worker * self._workers + 1)

    def _begin_playing(self, interpreted: bool) -> bool:
        """Start the bar, and return whether the work must stay on the caller's thread, in a debugger's reach."""
        inline = interpreted and not self._executor
        if not inline:  # a live bar would draw over a debugger
            self.bar.start()
        return inline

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
        """Each matchup's tally. Deals that the checkpoint has are not played again."""
        for matchup in matchups:
            load(matchup)
        self.audit.begin(matchups if self._audits else [])
        works = [_Work(matchup, self.checkpoint) for matchup in matchups]
        self.bar.advance(sum(work.tally.deals * work.matchup.games_per_deal for work in works))
        unfinished = [work for work in works if work.deals_left]
        if dask_client_of(self._executor):
            for work in unfinished:
                pickle.dumps(work.matchup.players)  # Dask would bury the reason why one cannot be sent
        began = time.perf_counter()
        inline = self._begin_playing(any(matchup.interpreted for matchup in matchups))
        room = 1 if inline else CHUNKS_PER_WORKER * self._workers
        try:
            if self._executor:
                self._drive(unfinished, self._executor, room, None)
            else:
                with Threads(self._workers, inline) as threads:
                    self._drive(unfinished, threads.executor, room, threads.stop)
        finally:
            self.seconds += time.perf_counter() - began
        return [work.tally for work in works]

    def _drive(self, works: list[_Work], executor: Executor, room: int, stop: Any) -> None:
        """Play the works to their ends, with at most `room` chunks in flight."""
        chunks = self._chunks(works)
        flying: dict[Future[tuple[Tally, float]], tuple[_Work, int]] = {}
        try:
            while True:
                under_way = {work for work, _ in flying.values()}
                may_send = sum(len(work.early) for work in under_way) < _MOST_WAITING * room
                while may_send and len(flying) < room and (chunk := next(chunks, None)):
                    work, start, end = chunk
                    task = Task(self.audit.run, play_chunk, work.matchup, start, end, stop)
                    flying[self._submit(executor, task)] = work, start
                is_auditing = self.audit.go_on()  # while the workers play
                if not flying and not is_auditing:
                    return
                done = wait(flying, timeout=0 if is_auditing else 0.25, return_when=FIRST_COMPLETED).done
                for future in done:
                    work, start = flying.pop(future)
                    self._collect(work, start, future)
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
            who = "a worker" if self._executor else "playing"
            raise RunError(f"{who} failed: {_described(error)}") from error

    def _collect(self, work: _Work, start: int, future: Future[tuple[Tally, float]]) -> None:
        tally, seconds = self._outcome_of(future)
        work.add(start, tally)
        self.bar.advance(tally.deals * work.matchup.games_per_deal)
        pace = max(seconds, 1e-6) / tally.deals
        for key in _pace_keys(work.matchup):
            self._pace[key] = min(self._pace.get(key, pace), pace)

    def _chunks(self, works: list[_Work]) -> Iterator[tuple[_Work, int, int]]:
        """Each chunk's work, first deal and end. A chunk is sized only when it is asked for, by the pace until then."""
        deals_left = sum(work.deals_left for work in works)
        for work in works:
            start = work.reached
            while start < work.matchup.stop:
                size = self._chunk_size(work.matchup, start, deals_left)
                yield work, start, start + size
                start += size
                deals_left -= size

    def _chunk_size(self, matchup: Matchup, start: int, deals_left: int) -> int:
        """How many deals to play from `start` on. Near the end of all the work, each worker gets an even share."""
        size = min(self._affordable(matchup), math.ceil(deals_left / self._workers))
        if matchup.batched:
            size = max(size, math.ceil(GAMES_AT_ONCE / matchup.rotations))
        if size >= LANES:
            size = rounded_up(size, LANES)
        rest = matchup.stop - start
        if rest >= matchup.block:
            rest -= rest % matchup.block  # a last, short block is played alone, since a longer run cannot use it
        return min(matchup.whole_blocks(size), rest)

    def _affordable(self, matchup: Matchup) -> int:
        """How many deals fit in a chunk's time. A strategy that has not been timed may be very slow, so it gets one."""
        keys = _pace_keys(matchup)
        if not all(key in self._pace for key in keys):
            return 1
        seconds = REMOTE_CHUNK_SECONDS if self._executor else LOCAL_CHUNK_SECONDS
        slowest = max(self._pace[key] for key in keys)
        return max(1, min(MAX_CHUNK, int(seconds / slowest)))


@contextlib.contextmanager
def open_runner(
    name: str,
    games: int,
    workers: object = None,
    executor: ExecutorLike = None,
    progress: bool | None = None,
    checkpoint: Checkpoint | None = None,
) -> Iterator[Runner]:
    """A runner with a bar of this name, for a run of so many games. However it ends, its checkpoint is saved."""
    bar = Bar(games, progress)
    try:
        with bar.part(name, games):
            yield Runner(bar, workers, executor, checkpoint)
    finally:
        bar.close()
        if checkpoint:
            checkpoint.save()


def _pace_keys(matchup: Matchup) -> list[tuple[object, ...]]:
    """A key for each player. The fastest deal seen with so many copies of a strategy bounds what those copies cost."""
    asked = matchup.rules, *(collector.key for collector in matchup.collectors)
    return [(player.fingerprint, matchup.lineup.count(entry), asked) for entry, player in enumerate(matchup.players)]


def _described(error: BaseException) -> str:
    """An error from a worker, in words. One with another version says so itself, unless it cannot import its task."""
    if isinstance(error, ImportError | pickle.UnpicklingError):
        return f"{error!r}; does every worker have this version of impar-sim, and what your strategies import?"
    return repr(error)
