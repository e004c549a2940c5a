"""`functools.cache` and `lru_cache`. cached_functions.py decides when one that was made earlier needs its memo."""

from __future__ import annotations

import functools
from typing import Any

from impar_sim.compiler.library.intrinsics import memo_of, pairs_of
from impar_sim.compiler.library.rewriting import rewrites

_USUAL_SIZE = 128
_DROPPED = -1  # as an entry's last use


def remembered(function: Any, key: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """Call a function that was given its cache before the program ran, unless its memo has this key."""
    memo = memo_of(function)
    if key not in memo:
        memo[key] = function(*arguments, **keywords)
    return memo[key]


def _key_of(arguments: Any, keywords: Any) -> Any:
    """The key of a call. Python takes 1 and 1.0 for one key, unless the whole number is the only argument."""
    stands_alone = len(arguments) == 1 and not keywords and type(arguments[0]) is int
    return arguments, pairs_of(keywords), stands_alone


@rewrites(functools.cache)
class _Cached:
    def __init__(self, function: Any) -> None:
        self._function = function
        self._memo: Any = {}

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        key = _key_of(arguments, keywords)
        if key not in self._memo:
            self._memo[key] = self._function(*arguments, **keywords)
        return self._memo[key]


class _Bounded:
    """A cache that drops the result which has gone unused for longest, and so makes the calls that Python's does."""

    def __init__(self, size: int, function: Any) -> None:
        self._function = function
        self._room = max(size, 0)
        self._numbers: Any = {}  # of the entry for each key that was ever kept
        self._results: Any = []  # by entry
        self._last_uses: Any = []  # by entry, as a place among the uses
        self._uses: Any = []  # of entries, in order
        self._oldest = 0  # no use before this one is an entry's last

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        key = _key_of(arguments, keywords)
        if self._holds(key):
            self._use(self._numbers[key])
            return self._results[self._numbers[key]]
        result = self._function(*arguments, **keywords)
        if not self._holds(key):  # the call itself may have put it there
            self._keep(key, result)
        return result

    def _holds(self, key: Any) -> bool:
        return key in self._numbers and self._last_uses[self._numbers[key]] != _DROPPED

    def _use(self, number: int) -> None:
        self._last_uses[number] = len(self._uses)
        self._uses.append(number)

    def _keep(self, key: Any, result: Any) -> None:
        self._numbers[key] = len(self._results)
        self._results.append(result)
        self._last_uses.append(_DROPPED)
        self._use(len(self._results) - 1)
        if self._room:
            self._room -= 1
            return
        while self._last_uses[self._uses[self._oldest]] != self._oldest:
            self._oldest += 1
        self._last_uses[self._uses[self._oldest]] = _DROPPED


@rewrites(functools.lru_cache)
def _lru_cache(maxsize: Any = _USUAL_SIZE) -> Any:
    if callable(maxsize):
        return _Bounded(_USUAL_SIZE, maxsize)
    return _Cached if maxsize is None else functools.partial(_Bounded, maxsize)
