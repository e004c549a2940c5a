"""What the compiler is told by its *host*, the program that has it compile other people's functions."""

import enum
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any


class Role(enum.Enum):
    """Whose code a function or a class is, which decides how it is compiled."""

    AUTHOR = "the code that was handed in, whose lines are the ones that messages name"
    PACKAGE = "someone else's Python, compiled as the author's is"
    HOST = "the host's own, whose arithmetic and indexes need no checks"
    LIBRARY = "the compiler's own, which stands in for Python's functions and classes"


@dataclass(frozen=True)
class Advice:
    """What an obstacle tells the author, where that depends on what the host offers."""

    on_randomness: str = "random numbers need Python; pass them in"
    on_lasting_change: str = "it changes something that outlasts the call; change a copy"
    on_changed_result: str = "it changes what a cached function returned, which outlasts the call; change a copy"
    on_expired: str = "it reads something that was only valid in an earlier call"
    # What to write in place of a function or a class that cannot be compiled, by its name.
    instead_of: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Host:
    """All that the compiler knows of its host."""

    # The role of a function or a class, or None if its source is not to be compiled. It is never LIBRARY.
    role_of: Callable[[Any], Role | None]
    # Value classes of which Python never has two instances with the same fields during one call of a program.
    # Compiled values have no addresses, so only these can be the keys of a cache.
    unique_classes: Collection[type] = ()
    # Value classes that are only valid during one call of a program. To read one in a later call bails out.
    expiring_classes: Collection[type] = ()
    advice: Advice = field(default_factory=Advice)
    # Whether a function only loads or works out a table, so that it may be called when compiling.
    is_loader: Callable[[Any], bool] = lambda function: False
