"""The built-in functions that loop, and those of `itertools` that take items one at a time."""

from __future__ import annotations

import itertools
import math
import operator
import sys
import types
from collections.abc import Iterator
from typing import Any

from impar_sim.compiler.library.arithmetic import two_sum
from impar_sim.compiler.library.intrinsics import ABSENT, DONE, advance, each_of, is_fixed, select, start, variable
from impar_sim.compiler.library.rewriting import expanded, methods_of, rewrites
from impar_sim.compiler.library.sequences import same

# Whether `sum` adds back what was lost in rounding as it added floats, and as it added whole numbers to a float.
_COMPENSATES = sys.version_info >= (3, 12)
_COMPENSATES_WHOLE = sys.version_info >= (3, 14)
_MAP_CAN_BE_STRICT = sys.version_info >= (3, 14)
_BATCHED_CAN_BE_STRICT = sys.version_info >= (3, 13)


@rewrites(iter)
@expanded
def _iter(items: Any, /) -> Any:
    return items if isinstance(items, types.GeneratorType) else _each(items)


def _each(items: Any) -> Iterator[Any]:
    for item in items:  # noqa: UP028
        yield item


@rewrites(next)
def _next(iterator: Any, default: Any = ABSENT, /) -> Any:
    if not isinstance(iterator, types.GeneratorType):
        raise TypeError
    for item in iterator:
        return item
    if default is ABSENT:
        raise StopIteration
    return default


def _plain_sum(items: Any, /, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def _compensated_sum(items: Any, /, start: Any = 0) -> Any:
    """A sum that adds back what rounding lost, from when the total is a float until it meets a foreign number."""
    total = start
    lost = 0.0
    compensates = type(start) is int or type(start) is float
    for item in items:
        is_own = type(item) is float or type(item) is int or type(item) is bool
        if not is_own and not (isinstance(item, int) and type(total) is float):
            total = _restored(total, lost)
            lost = 0.0
            compensates = False
        elif compensates and type(total) is float and (_COMPENSATES_WHOLE or type(item) is float):
            lost += two_sum(float(total), float(item))[1]
        total = total + item
    return _restored(total, lost)


@expanded
def _restored(total: Any, lost: float) -> Any:
    if type(total) is not float:
        return total
    # Taking away 0.0 keeps the sign of a total of -0.0, as adding it would not.
    return total - (0.0 - lost) if math.isfinite(lost) else total


rewrites(sum)(_compensated_sum if _COMPENSATES else _plain_sum)


@rewrites(any)
def _any(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@rewrites(all)
def _all(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def _extreme(items: Any, key: Any, default: Any, beats: Any) -> Any:
    """The item whose rank `beats` all the others, or the first of several that are equal."""
    found = False
    for item in items:
        rank = item if key is None else key(item)
        if not found:
            found = True
            best = item
            best_rank = rank
        else:
            best, best_rank = select(bool(beats(rank, best_rank)), (item, rank), (best, best_rank))
    if found:
        return best
    if default is ABSENT:
        raise ValueError
    return default


def _extreme_of(beats: Any) -> Any:
    @expanded
    def extreme(first: Any, /, *others: Any, key: Any = None, default: Any = ABSENT) -> Any:
        if not others:
            return _extreme(first, key, default, beats)
        if default is not ABSENT:
            raise TypeError
        if key is None and is_fixed(others) and len(others) == 1:
            return others[0] if beats(others[0], first) else first
        return _extreme((first, *others), key, ABSENT, beats)

    return extreme


rewrites(min)(_extreme_of(operator.lt))
rewrites(max)(_extreme_of(operator.gt))


@rewrites(sorted)
@expanded
def _sorted(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    listed = list(items)
    listed.sort(key=key, reverse=reverse)
    return listed


@rewrites(reversed)
@expanded
def _reversed(items: Any, /) -> Any:
    if isinstance(items, list | tuple | range) or not hasattr(items, "__reversed__"):
        return _backwards(items, range(len(items) - 1, -1, -1))
    return items.__reversed__()


def _backwards(items: Any, indexes: Any) -> Iterator[Any]:
    for index in indexes:
        if index >= len(items):
            return
        yield items[index]


@rewrites(enumerate)
@expanded
def _enumerate(iterable: Any, start: Any = 0) -> Any:
    return _numbered(iterable, variable(operator.index(start)))


def _numbered(items: Any, number: int) -> Iterator[Any]:
    for item in items:
        number += 1
        yield number - 1, item


@rewrites(filter)
def _filter(keeps: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        is_kept = item if keeps is None else keeps(item)
        if is_kept:
            yield item


@rewrites(map)
@expanded
def _map(function: Any, items: Any, /, *more: Any, strict: Any = ABSENT) -> Any:
    if strict is not ABSENT and not _MAP_CAN_BE_STRICT:
        raise TypeError
    if not more:
        return _mapped(function, items)
    return _starmap(function, zip(items, *more, strict=strict is not ABSENT and strict))


def _mapped(function: Any, items: Any) -> Iterator[Any]:
    for item in items:
        yield function(item)


@rewrites(itertools.starmap)
def _starmap(function: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        yield function(*item)


@rewrites(zip)
@expanded
def _zip(*iterables: Any, strict: Any = False) -> Any:
    if not is_fixed(iterables):
        return _zip_any_number(list(map(iter, iterables)), strict, ABSENT)
    return _zipped(iterables[0], each_of(start, iterables[1:]), strict) if iterables else iter(())


def _zipped(first: Any, others: Any, strict: Any) -> Iterator[Any]:
    for item in first:
        step = _advance_all(others)
        if step is DONE:
            if strict:
                raise ValueError
            return
        items, others = step
        yield (item, *items)
    if strict and any(each_of(_has_more, others)):
        raise ValueError


def _has_more(iterator: Any) -> bool:
    return advance(iterator) is not DONE


def _advance_all(iterators: Any) -> Any:
    """The next item of each iterator and the iterators that follow, or DONE if any of them has ended."""
    if not iterators:
        return (), ()
    step = advance(iterators[0])
    if step is DONE:
        return DONE
    rest = _advance_all(iterators[1:])
    return DONE if rest is DONE else ((step[0], *rest[0]), (step[1], *rest[1]))


def _zip_any_number(iterators: Any, strict: Any, filler: Any) -> Iterator[Any]:
    """Zip a list of generators. With a `filler`, it goes on until the longest has ended."""
    while iterators:
        items = []
        ended = 0
        for iterator in iterators:
            step = advance(iterator)
            if step is not DONE:
                items.append(step[0])
                continue
            ended += 1
            if filler is not ABSENT:
                items.append(filler)
            elif not strict:
                return
        if ended == len(iterators):
            return
        if ended and strict:
            raise ValueError
        yield tuple(items)


@rewrites(itertools.zip_longest)
def _zip_longest(*iterables: Any, fillvalue: Any = None) -> Any:
    return _zip_any_number(list(map(iter, iterables)), False, fillvalue)


@rewrites(itertools.chain.from_iterable)
def _chained(iterables: Any, /) -> Iterator[Any]:
    for items in iterables:
        yield from items


@rewrites(itertools.chain)
@expanded
def _chain(*iterables: Any) -> Any:
    return _chained(iterables)


@rewrites(itertools.count)
def _count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


@rewrites(itertools.repeat)
def _repeat(object: Any, times: Any = None) -> Iterator[Any]:
    for _ in itertools.count() if times is None else range(times):
        yield object


@rewrites(itertools.cycle)
def _cycle(items: Any, /) -> Iterator[Any]:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


@rewrites(itertools.islice)
def _islice(items: Any, /, *bounds: Any) -> Iterator[Any]:
    part = slice(*bounds)
    wanted = part.start or 0
    step = 1 if part.step is None else part.step
    stop = 2**62 if part.stop is None else part.stop
    if wanted < 0 or stop < 0 or step < 1:
        raise ValueError
    last = max(wanted, stop)
    for index, item in zip(range(last), items):  # noqa: B905
        if index == wanted and wanted < stop:
            wanted += step
            yield item


@rewrites(itertools.accumulate)
def _accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    begun = initial is not None
    if begun:
        total = initial
        yield total
    for item in iterable:
        if not begun:
            total = item
        elif func is None:
            total = total + item
        else:
            total = func(total, item)
        begun = True
        yield total


@rewrites(itertools.pairwise)
def _pairwise(items: Any, /) -> Iterator[Any]:
    iterator = iter(items)
    for earlier in iterator:
        for item in iterator:
            yield earlier, item
            earlier = item


if sys.version_info >= (3, 12):

    @rewrites(itertools.batched)
    def _batched(iterable: Any, n: Any, *, strict: Any = ABSENT) -> Any:
        if strict is not ABSENT and not _BATCHED_CAN_BE_STRICT:
            raise TypeError
        if operator.index(n) < 1:
            raise ValueError
        return _batches(iterable, operator.index(n), strict is not ABSENT and bool(strict))


def _batches(items: Any, size: int, strict: bool) -> Iterator[Any]:
    batch = []
    for item in items:
        batch.append(item)
        if len(batch) == size:
            yield tuple(batch)
            batch.clear()
    if batch:
        if strict:
            raise ValueError
        yield tuple(batch)


@rewrites(itertools.takewhile)
def _takewhile(keeps: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        if not keeps(item):
            return
        yield item


@rewrites(itertools.dropwhile)
def _dropwhile(drops: Any, items: Any, /) -> Iterator[Any]:
    dropping = True
    for item in items:
        dropping = dropping and bool(drops(item))
        if not dropping:
            yield item


@rewrites(itertools.filterfalse)
def _filterfalse(drops: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        is_dropped = item if drops is None else drops(item)
        if not is_dropped:
            yield item


@rewrites(itertools.compress)
def _compress(data: Any, selectors: Any) -> Iterator[Any]:
    for item, chosen in zip(data, selectors):  # noqa: B905
        if chosen:
            yield item


class _Groups:
    """What `groupby` and its groups share. A group ends as soon as the next is asked for."""

    def __init__(self, items: Any, key: Any) -> None:
        self.items = iter(items)
        self.key_of = key
        self.has_item = False  # whether one has been taken, and not yet given to a group
        self.number = 0  # of the current group

    def fetch(self) -> bool:
        """Take the next item unless one is waiting, and say whether there is one."""
        if self.has_item:
            return True
        step = advance(self.items)
        if step is DONE:
            return False
        self.item = step[0]
        self.key = self.item if self.key_of is None else self.key_of(self.item)
        self.has_item = True
        return True

    def members(self, key: Any, number: int) -> Iterator[Any]:
        while self.number == number and self.fetch() and same(key, self.key):
            self.has_item = False
            yield self.item


@rewrites(itertools.groupby)
def _groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    groups = _Groups(iterable, key)
    while groups.fetch():
        current = groups.key
        yield current, groups.members(current, groups.number)
        groups.number += 1
        while groups.fetch() and same(current, groups.key):
            groups.has_item = False


@methods_of(types.GeneratorType)
class _OfGenerators:
    __next__ = _next

    def __contains__(self: Any, wanted: Any) -> bool:
        return any(same(item, wanted) for item in self)
