"""What playing some deals adds up to. Tallies add exactly, so neither the chunks nor the workers change a digit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Self, TypeVar, cast


class Subtally:
    """One collector's part of a tally.

    A subclass is a dataclass that says how two are added. If JSON can hold its fields, that is all that it needs.
    """

    def __add__(self, later: Self) -> Self:
        """The subtally of these deals and of the later ones together."""
        raise NotImplementedError

    def stored(self) -> dict[str, Any]:
        """The subtally as JSON can hold it, for a checkpoint."""
        return vars(self)

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls(**stored)


S = TypeVar("S", bound=Subtally)


@dataclass
class Counts(Subtally):
    """A list of whole numbers, which are added place by place."""

    counts: list[int]

    def __add__(self, later: Self) -> Self:
        return type(self)(added(self.counts, later.counts))


@dataclass
class Tally:
    """The engine's own sums over some deals, and a subtally from each collector.

    engine/simulator/tallying.py lays out `sums`. They are Python's integers, so they cannot overflow.
    A subtally is looked up by its class, as in `tally[Blocks]` and `Blocks in tally`.
    """

    deals: int = 0
    sums: list[int] = field(default_factory=list)
    subtallies: dict[type[Subtally], Subtally] = field(default_factory=dict)

    def __getitem__(self, kind: type[S]) -> S:
        return cast(S, self.subtallies[kind])

    def __contains__(self, kind: type[Subtally]) -> bool:
        return kind in self.subtallies

    def including(self, *subtallies: Subtally) -> "Tally":
        """This tally with more subtallies. One of a class that it already has is added to that one."""
        together = dict(self.subtallies)
        for subtally in subtallies:
            kind = type(subtally)
            together[kind] = together[kind] + subtally if kind in together else subtally
        return Tally(self.deals, self.sums, together)

    def __add__(self, later: "Tally") -> "Tally":
        total = Tally(self.deals + later.deals, added(self.sums, later.sums), self.subtallies)
        return total.including(*later.subtallies.values())

    def stored(self) -> dict[str, Any]:
        """The tally as JSON can hold it, for a checkpoint."""
        subtallies = {kind.__name__: subtally.stored() for kind, subtally in self.subtallies.items()}
        return {"deals": self.deals, "sums": self.sums, "subtallies": subtallies}

    @classmethod
    def from_stored(cls, stored: dict[str, Any], kinds: Iterable[type[Subtally]]) -> "Tally":
        """The tally that `stored` gave. `kinds` are the classes of its subtallies."""
        subtallies = {kind: kind.from_stored(stored["subtallies"][kind.__name__]) for kind in kinds}
        return cls(stored["deals"], stored["sums"], subtallies)


def added(one: list[int], other: list[int]) -> list[int]:
    """The sums, place by place. An empty list counts as all zeros."""
    return [a + b for a, b in zip_longest(one, other, fillvalue=0)]


def added_by_name(one: Mapping[str, list[int]], other: Mapping[str, list[int]]) -> dict[str, list[int]]:
    """Every list of either mapping, with those of one name added place by place."""
    return {**one, **{name: added(one.get(name, []), sums) for name, sums in other.items()}}
