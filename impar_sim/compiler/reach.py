"""What a compiled program reaches: the members of some classes that it uses, and where their results go."""

from typing import NamedTuple

from impar_sim.compiler.failures import Place

ELSEWHERE = "anything but a member"


class Use(NamedTuple):
    """A call of a member, or a read of a field, from outside its class."""

    member: str  # as in "Class.method"
    place: Place | None  # the last of the author's lines on the way to it
    sources: frozenset[str] = frozenset()  # the members whose results it is given, unchanged
    sinks: tuple[frozenset[str], ...] = ()  # for each number in its result, the members that are given it, or ELSEWHERE


class Reach(NamedTuple):
    """All that a program can use of what its host watches."""

    uses: list[Use]
    is_whole: bool  # false if a step always hands over to Python, which then runs code that was not compiled
