"""Work for another process, which may have another version of this package, or none."""

import functools
import pickle
import sys
from collections.abc import Callable
from typing import Any

from impar_sim import own_code
from impar_sim.errors import RunError
from impar_sim.running.audit import working_for
from impar_sim.version import VERSION

# A Dask worker that cannot unpickle a task dies, and its client waits for ever. So a task is made of built-in types
# alone, and whatever can go wrong does so inside it.
_CALL = "__import__('impar_sim.running.remote', fromlist=['run']).run(versions, work, run)"


class Task:
    """A call to hand to an executor. Its arguments are pickled only if the executor pickles it."""

    def __init__(self, run: str, function: Callable[..., Any], *arguments: Any) -> None:
        """`run` names the audit that it is part of."""
        self._run = run
        self._call = functools.partial(function, *arguments)

    def __call__(self) -> Any:
        return self._call()

    def __reduce__(self) -> tuple[Any, ...]:
        given = {"versions": versions(), "work": pickle.dumps(self._call), "run": self._run}
        return functools.partial, (eval, _CALL, given)


def run(clients: str, work: bytes, part_of: str) -> Any:
    """Do a task's pickled work on a worker. `clients` is what `versions()` gave on the client."""
    if clients != versions():
        raise RunError(f"a worker has {versions()} and the client has {clients}; install the same on both")
    with working_for(part_of):
        return pickle.loads(work)()


@functools.cache
def versions() -> str:
    """All that a client and its workers must have in common, in words."""
    build = own_code.whole_package()[:8]
    return f"impar-sim {VERSION} (build {build}) on Python {sys.version_info.major}.{sys.version_info.minor}"
