"""Dask: connecting to a scheduler, and noticing when it or its workers are gone."""

import contextlib
import re
import time
from collections.abc import Iterator
from typing import Any

from impar_sim.errors import InputError, RunError, brief, needs_extra, notice
from impar_sim.running.executors import dask_client_of

SECONDS_BETWEEN_LOOKS = 3.0
_ADDRESS = re.compile(r"((?P<protocol>tcp|tls)://)?[^/\s]+:(?P<port>\d{1,5})")


@contextlib.contextmanager
def connect(scheduler: str | None) -> Iterator[Any]:
    """A Dask client for a scheduler's address, or None for no address."""
    if scheduler is None:
        yield None
        return
    address = _ADDRESS.fullmatch(scheduler.strip())
    if not address or int(address["port"]) > 65535:
        raise InputError(f"{brief(scheduler)} is not a scheduler's address; write it as tcp://HOST:8786")
    with needs_extra("dask", "--scheduler"):
        from distributed import Client
    security = _credentials() if address["protocol"] == "tls" else None
    try:
        client = Client(address[0], timeout=10, set_as_default=False, security=security)
    except OSError as error:
        raise RunError(f"no Dask scheduler answers at {scheduler} ({error}); start one with `dask scheduler`") from None
    except RuntimeError as error:
        raise RunError(f"cannot connect to the Dask scheduler at {scheduler}: {error}") from None
    with client:
        if not client.nthreads():
            notice(f"waiting for a worker; start one with `dask worker {scheduler}`")
            client.wait_for_workers(1)
        yield client


def _credentials() -> Any:
    """The TLS certificates in Dask's configuration."""
    from distributed.security import Security

    security = Security()
    fix = "set distributed.comm.tls.ca-file, .client.cert and .client.key in Dask's configuration"
    try:
        context = security.get_connection_args("client")["ssl_context"]
    except OSError as error:
        raise InputError(f"cannot read Dask's TLS certificates ({error}); {fix}") from None
    if context is None:
        raise InputError(f"a tls:// scheduler needs certificates; {fix}")
    return security


class Watch:
    """Looks at a cluster while nothing comes back from it. For any other executor it does nothing."""

    def __init__(self, executor: Any) -> None:
        self._client = dask_client_of(executor)
        self._looked_at = time.monotonic()
        self._waiting = False

    def look(self) -> None:
        """Tell the user if every worker has gone, and raise RunError if the scheduler has."""
        if self._client and time.monotonic() - self._looked_at > SECONDS_BETWEEN_LOOKS:
            waiting = not self._workers()
            if waiting and not self._waiting:
                notice("every Dask worker is gone; waiting for one to join, or stop with Ctrl-C")
            self._looked_at = time.monotonic()
            self._waiting = waiting

    def blame_scheduler(self) -> None:
        """Raise RunError if the scheduler is lost. After another error, that is the true cause."""
        if self._client:
            self._workers()

    def _workers(self) -> int:
        """How many workers the scheduler has. It raises RunError if the scheduler does not answer."""
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                return len(self._client.nthreads(callback_timeout=30))
        raise RunError("the connection to the Dask scheduler was lost; start it again, and a job will resume")
