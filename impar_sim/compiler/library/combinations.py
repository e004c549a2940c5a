"""`product`, `combinations` and `permutations`. Tuples whose length is written out allocate nothing."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from impar_sim.compiler.library.intrinsics import each_of, is_fixed, is_static
from impar_sim.compiler.library.rewriting import rewrites

_LONGEST_FIXED = 6


def _places(count: int) -> Any:
    """`tuple(range(count))`, with a length that is known when compiling."""
    return (*_places(count - 1), count - 1) if count else ()


def _from_pool(place: int, pool: Any, indexes: Any) -> Any:
    return pool[indexes[place]]


def _from_own_pool(place: int, pools: Any, indexes: Any) -> Any:
    return pools[place][indexes[place]]


def _picked(pick: Any, count: int, pools: Any, indexes: Any) -> Any:
    """The tuple of the items that the first `count` indexes pick."""
    if is_static(count) and 0 <= count <= _LONGEST_FIXED:
        return each_of(pick, _places(count), pools, indexes)
    return tuple(pick(place, pools, indexes) for place in range(count))


def _repeated(items: Any, times: int) -> Any:
    return (*items, *_repeated(items, times - 1)) if times else ()


@rewrites(itertools.product)
def _product(*iterables: Any, repeat: int = 1) -> Any:
    if repeat < 0:
        raise ValueError
    if is_fixed(iterables) and is_static(repeat) and len(iterables) * repeat <= _LONGEST_FIXED:
        return _every_pick(_repeated(each_of(list, iterables), repeat))
    return _every_pick([list(items) for items in iterables] * repeat)


def _every_pick(pools: Any) -> Iterator[Any]:
    """The product of some lists. `place` is that of the index which last moved, and -1 once none can."""
    indexes = [0] * len(pools)
    place = 0 if all(pools) else -1
    while place >= 0:
        yield _picked(_from_own_pool, len(pools), pools, indexes)
        place = len(pools) - 1
        while place >= 0 and indexes[place] == len(pools[place]) - 1:
            indexes[place] = 0
            place -= 1
        if place >= 0:
            indexes[place] += 1


def _rising(pool: Any, count: int, gap: int) -> Iterator[Any]:
    """Every choice of `count` items in which each index is at least `gap` above the one before."""
    indexes = [gap * place for place in range(count)]
    place = 0 if not count or indexes[-1] < len(pool) else -1
    while place >= 0:
        yield _picked(_from_pool, count, pool, indexes)
        place = count - 1
        while place >= 0 and indexes[place] == len(pool) - 1 - gap * (count - 1 - place):
            place -= 1
        if place >= 0:
            indexes[place] += 1
            for later in range(place + 1, count):
                indexes[later] = indexes[later - 1] + gap


@rewrites(itertools.combinations)
def _combinations(iterable: Any, r: int) -> Any:
    if r < 0:
        raise ValueError
    return _rising(list(iterable), r, 1)


@rewrites(itertools.combinations_with_replacement)
def _with_replacement(iterable: Any, r: int) -> Any:
    if r < 0:
        raise ValueError
    return _rising(list(iterable), r, 0)


@rewrites(itertools.permutations)
def _permutations(iterable: Any, r: Any = None) -> Any:
    pool = list(iterable)
    if r is not None and r < 0:
        raise ValueError
    return _arranged(pool, len(pool) if r is None else r)


def _arranged(pool: Any, count: int) -> Iterator[Any]:
    """Every ordered choice of `count` items. The indexes that are not picked are reversed, to skip their orders."""
    size = len(pool)
    indexes = list(range(size))
    place = 0 if count <= size else -1
    while place >= 0:
        yield _picked(_from_pool, count, pool, indexes)
        _reverse_from(indexes, count)
        place = size - 2
        while place >= 0 and indexes[place] > indexes[place + 1]:
            place -= 1
        if place >= 0:
            larger = size - 1
            while indexes[larger] < indexes[place]:
                larger -= 1
            indexes[place], indexes[larger] = indexes[larger], indexes[place]
            _reverse_from(indexes, place + 1)


def _reverse_from(items: Any, start: int) -> None:
    for step in range((len(items) - start) // 2):
        items[start + step], items[-1 - step] = items[-1 - step], items[start + step]
