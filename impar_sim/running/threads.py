"""This machine's threads. Compiled work runs on them, so that the main thread is free to hear Ctrl-C."""

import collections
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

import numpy as np

from impar_sim.engine.driver.table import new_stop_flag
from impar_sim.running.executors import count_workers

T = TypeVar("T")


class _InlineExecutor(Executor):
    """Runs each task at once, in the caller's thread, where a debugger and Ctrl-C can reach it."""

    def submit(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **keywords))
        return future


def result_of(future: Future[T]) -> T:
    """Wait for a future's result, in such a way that Ctrl-C is heard."""
    while wait([future], timeout=0.25).not_done:
        pass
    return future.result()


class Threads:
    """A pool of threads, as a context manager.

    An error inside it sets `stop`, which makes kernels return early. Leaving it waits for nothing.
    """

    def __init__(self, count: int, inline: bool = False, stop: np.ndarray | None = None) -> None:
        """`inline` keeps the work on the caller's thread, as plain Python needs."""
        self.executor = _InlineExecutor() if inline else ThreadPoolExecutor(count)
        self.stop = new_stop_flag() if stop is None else stop

    def __enter__(self) -> "Threads":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            self.stop[0] = 1
        self.executor.shutdown(wait=False, cancel_futures=True)

    def in_order(self, tasks: Iterable[Callable[[], T]], ahead: int) -> Iterator[T]:
        """Yield the tasks' results in order. At most `ahead` are under way or unread, counting the last yielded."""
        flying: collections.deque[Future[T]] = collections.deque()
        for task in tasks:
            if len(flying) == ahead:
                yield result_of(flying.popleft())
            flying.append(self.executor.submit(task))
        yield from map(result_of, flying)


def run_all(tasks: Sequence[Callable[[], T]], stop: np.ndarray, inline: bool, workers: object = 1) -> list[T]:
    """The results of some tasks that watch the flag `stop`, which is set if one fails or Ctrl-C is pressed."""
    with Threads(count_workers(workers, None), inline, stop) as threads:
        return list(threads.in_order(tasks, len(tasks)))
