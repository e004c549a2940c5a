"""Slow work, such as compiling, that goes on while the page is told to wait."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait

PATIENCE = 0.05  # seconds: loading from the cache is not worth a word


class Background:
    """Does each piece of work once. Its threads are daemons, so that Ctrl-C need not wait for a compiler."""

    def __init__(self) -> None:
        self._futures: dict[Hashable, Future[object]] = {}

    def is_done(self, key: Hashable, work: Callable[[], object]) -> bool:
        """Whether the work of this key has ended, well or badly. The first call with a key starts it."""
        if key not in self._futures:
            future = Future[object]()
            self._futures[key] = future
            threading.Thread(target=_run, args=[work, future], daemon=True).start()
            wait([future], PATIENCE)
        return self._futures[key].done()

    def raise_any_error(self, key: Hashable) -> None:
        """Raise what the finished work of this key raised, if anything."""
        self._futures[key].result()


def _run(work: Callable[[], object], future: Future[object]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)
