"""An executor that the user brings, and how many workers there are."""

import os
from concurrent.futures import Executor
from typing import Any, Protocol, TypeAlias

from impar_sim.errors import InputError, brief
from impar_sim.inputs import whole_number

MAX_WORKERS = 100_000
MAX_THREADS = 1024


class DaskClient(Protocol):
    """To a type checker, a Dask Client. That package need not be installed."""

    def get_executor(self, *, pure: bool) -> Executor: ...


ExecutorLike: TypeAlias = Executor | DaskClient | None


def as_executor(executor: ExecutorLike) -> Executor | None:
    """The concurrent.futures executor that the user gave, or the one of their Dask client."""
    if executor is None:
        return None
    if hasattr(executor, "get_executor"):
        return executor.get_executor(pure=False)
    if not hasattr(executor, "submit"):
        raise InputError(f"executor must be a Dask Client or a concurrent.futures.Executor; got {brief(executor)}")
    return executor


def dask_client_of(executor: Executor | None) -> Any:
    """The Dask client behind an executor, or None if it is of another kind."""
    return getattr(executor, "_client", None)


def count_workers(workers: object, executor: Executor | None) -> int:
    """The number of workers: as given, or else a cluster's threads, or else the cores that this process may use."""
    if workers is not None:
        return whole_number("workers", workers, 1, MAX_WORKERS if executor else MAX_THREADS)
    if client := dask_client_of(executor):
        return max(1, sum(client.nthreads().values()))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
