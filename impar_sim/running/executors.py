"""Where chunks run: this machine's threads, the calling thread, or an executor that the user brings."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

import numpy as np

from impar_sim.errors import InputError, RunError, brief, notice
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


def run_all(tasks: Sequence[Callable[[], T]], stop: np.ndarray, interpreted: bool, workers: object = 1) -> list[T]:
    """Run compiled tasks on other threads, so that Ctrl-C reaches this one, which then sets `stop`."""
    if interpreted:
        return [task() for task in tasks]
    pool = ThreadPoolExecutor(count_workers(workers, None))
    try:
        futures = [pool.submit(task) for task in tasks]
        while wait(futures, timeout=0.25).not_done:
            pass
        return [future.result() for future in futures]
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


@contextlib.contextmanager
def connect(scheduler: str | None) -> Iterator[Any]:
    """A Dask client for a scheduler's address, or None for no address."""
    if scheduler is None:
        yield None
        return
    if not re.fullmatch(r"((tcp|tls)://)?[^/\s]+:\d{1,5}", scheduler):
        raise InputError(f"{brief(scheduler)} is not a scheduler's address; write it as tcp://HOST:8786")
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask; install the dask extra, as in pip install ".[dask]"') from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except OSError:
        raise RunError(f"no Dask scheduler answers at {scheduler}; start one with `dask scheduler`") from None
    with client:
        if not client.nthreads():
            notice(f"waiting for a worker; start one with `dask worker {scheduler}`")
            client.wait_for_workers(1)
        yield client
