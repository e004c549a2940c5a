"""Where chunks run: this machine's threads, the calling thread, or an executor that the user brings."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

import numpy as np

from impar_sim.errors import InputError, brief
from impar_sim.inputs import whole_number

T = TypeVar("T")
MAX_WORKERS = 100_000
MAX_THREADS = 1024


class InlineExecutor(Executor):
    """Runs each task at once, in the caller's thread, where a debugger and Ctrl-C can reach it."""

    def submit(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **keywords))
        return future


def result_of(future: Future[T]) -> T:
    """Wait in such a way that Ctrl-C is heard."""
    while wait([future], timeout=0.25).not_done:
        pass
    return future.result()


def run_all(tasks: Sequence[Callable[[], T]], stop: np.ndarray, interpreted: bool, workers: object = 1) -> list[T]:
    """Run compiled tasks on other threads, so that Ctrl-C reaches this one, which then sets `stop`."""
    if interpreted:
        return [task() for task in tasks]
    pool = ThreadPoolExecutor(count_workers(workers, None))
    try:
        return list(map(result_of, [pool.submit(task) for task in tasks]))
    except BaseException:
        stop[0] = 1
        raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def as_executor(executor: Any) -> Executor | None:
    """A concurrent.futures executor, from one or from a Dask client."""
    if hasattr(executor, "get_executor"):
        return executor.get_executor(pure=False)
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"executor must be a Dask Client or a concurrent.futures.Executor; got {brief(executor)}")
    return executor


def count_workers(workers: object, executor: Executor | None) -> int:
    """As given, or else a cluster's threads, or else the cores that this process may use."""
    if workers is not None:
        return whole_number("workers", workers, 1, MAX_WORKERS if executor else MAX_THREADS)
    if client := getattr(executor, "_client", None):
        return max(1, sum(client.nthreads().values()))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
