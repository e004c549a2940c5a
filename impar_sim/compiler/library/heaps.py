"""`heapq` and `bisect`. A heap's items move as they do in Python's, so that ties come out in the same order."""

from __future__ import annotations

import bisect
import heapq
from typing import Any

from impar_sim.compiler.library.rewriting import expanded, rewrites


def _raise(heap: Any, item: Any, place: int, top: int) -> None:
    """Put an item at a place or above it, but not above `top`."""
    while place > top:
        parent = (place - 1) >> 1
        if not item < heap[parent]:
            break
        heap[place] = heap[parent]
        place = parent
    heap[place] = item


def _replace(heap: Any, item: Any, top: int) -> None:
    """Replace the item at `top`. Its hole sinks to a leaf by the smaller children, and the new item rises from it."""
    place = top
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[place] = heap[child]
        place = child
    _raise(heap, item, place, top)


@rewrites(heapq.heappush)
def _heappush(heap: Any, item: Any, /) -> None:
    heap.append(item)
    _raise(heap, item, len(heap) - 1, 0)


@rewrites(heapq.heapreplace)
def _heapreplace(heap: Any, item: Any, /) -> Any:
    smallest = heap[0]
    _replace(heap, item, 0)
    return smallest


@rewrites(heapq.heappop)
def _heappop(heap: Any, /) -> Any:
    last = heap.pop()
    return _heapreplace(heap, last) if heap else last


@rewrites(heapq.heappushpop)
def _heappushpop(heap: Any, item: Any, /) -> Any:
    return _heapreplace(heap, item) if heap and heap[0] < item else item


@rewrites(heapq.heapify)
def _heapify(heap: Any, /) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _replace(heap, heap[top], top)


@rewrites(heapq.nsmallest)
@expanded
def _nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[: max(n, 0)]


@rewrites(heapq.nlargest)
@expanded
def _nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


@rewrites(heapq.merge)
def _merge(*iterables: Any, key: Any = None, reverse: Any = False) -> Any:
    def rank_of_next(queue: Any) -> Any:
        return queue[-1] if key is None else key(queue[-1])

    best_of = max if reverse else min
    queues = [list(items)[::-1] for items in iterables]
    while queues := [queue for queue in queues if queue]:
        yield best_of(queues, key=rank_of_next).pop()


def _bisection(after_equals: bool) -> Any:
    def search(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
        if lo < 0:
            raise ValueError
        high = len(a) if hi is None else hi
        while lo < high:
            middle = (lo + high) // 2
            rank = a[middle] if key is None else key(a[middle])
            goes_after = not x < rank if after_equals else rank < x
            if goes_after:
                lo = middle + 1
            else:
                high = middle
        return lo

    return search


rewrites(bisect.bisect_left)(_bisection(after_equals=False))
rewrites(bisect.bisect_right)(_bisection(after_equals=True))


@rewrites(bisect.insort_right)
def _insort(a: Any, x: Any, *, key: Any = None) -> None:
    a.insert(bisect.bisect_right(a, x if key is None else key(x), key=key), x)
