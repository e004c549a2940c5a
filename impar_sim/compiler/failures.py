"""How a compiled strategy says why it gave up. A status holds three numbers: the exception, the reason and the place.

Exception 0 is a *bail-out*, which no handler can catch: compiled code could not be sure of Python's answer.
"""

from typing import Any, NamedTuple

from llvmlite import ir

from impar_sim.native.memory import I32

EXCEPTIONS = 32  # so that a word can hold any set of them
_REASONS = 1 << 11
PLACE = EXCEPTIONS * _REASONS
ARENA_IS_FULL = "it needs too much memory"


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class Failures:
    """The tables that give a program's statuses their meaning."""

    def __init__(self) -> None:
        self.exceptions: list[Any] = [None]
        self.reasons = ["", ARENA_IS_FULL]
        self.places: list[Place | None] = [None]

    def status(self, exception: type | None, reason: str) -> int:
        which = _number_in(self.exceptions, exception, EXCEPTIONS)
        return which + EXCEPTIONS * (_number_in(self.reasons, reason, _REASONS) or 1)

    def number_of(self, place: Place) -> int:
        return _number_in(self.places, place, 2**31 // PLACE)

    def __getstate__(self) -> dict[str, Any]:
        """An author's exception may not be importable, and only the compiler needs the classes."""
        return vars(self) | {"exceptions": []}

    def explain(self, status: int) -> str:
        place, reason = self.places[status // PLACE], self.reasons[status % PLACE // EXCEPTIONS]
        return f"{place}: {reason}" if place else reason


def _number_in(table: list[Any], item: Any, most: int) -> int:
    """0 if the table is full."""
    if item not in table and len(table) < most:
        table.append(item)
    return table.index(item) if item in table else 0


def with_place(builder: Any, status: Any, place: int) -> Any:
    """A status keeps the first place that it is given, which is the innermost."""
    if isinstance(status, ir.Constant):
        return I32(status.constant + place * PLACE) if status.constant < PLACE else status
    placed = builder.or_(status, I32(place * PLACE))
    return builder.select(builder.icmp_unsigned("<", status, I32(PLACE)), placed, status)
