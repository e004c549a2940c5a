"""Players' names, as people list them and refer to them."""

import re
import unicodedata
from collections.abc import Sequence

from impar_sim.engine.rules import MAX_PLAYERS, MIN_PLAYERS
from impar_sim.errors import InputError, brief
from impar_sim.inputs import fold, whole_number

MAX_NAME = 200
_AND = "(?:and|e|&)"
_SEPARATOR = "[,;\t]"


def bare(text: object) -> str:
    """Returns text without capitals or accents, which people often leave out."""
    return without_accents(fold(text))


def without_accents(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", text) if not unicodedata.combining(letter))


def ways_to_split(listing: str) -> list[list[str]]:
    """Returns the names that a list may mean, the likeliest first: the "e" of "Leste e Sul" could be part of a name."""
    ways = _split_at_commas(listing) if re.search(_SEPARATOR, listing) else _split_at_spaces(listing)
    return [names for names in ways if MIN_PLAYERS <= len(names) <= MAX_PLAYERS]


def _split_at_spaces(listing: str) -> list[list[str]]:
    link = rf"(?:{_AND}|[-/–])"
    words = listing.split()
    without_links = [word for word in words if not re.fullmatch(link, word)]
    between_links = re.split(rf"\s+{link}\s+|/", listing.strip())
    in_columns = re.split(" {2,}", listing.strip())
    return [without_links, between_links, words, in_columns]


def _split_at_commas(listing: str) -> list[list[str]]:
    """The last two names may be joined by "and". A capital E is likelier to be a player, so that is tried second."""
    *first, last = [name.strip() for name in re.split(_SEPARATOR, listing) if name.strip()] or [""]
    ways = []
    for flags in (re.NOFLAG, re.IGNORECASE):
        last_two = re.split(rf"(?:^|\s+){_AND}\s+", last, maxsplit=1, flags=flags)
        ways.append(first + [name for name in last_two if name])
    return [*ways, [*first, last]]


def check_names(names: Sequence[str]) -> None:
    if len(set(map(fold, names))) < len(names):
        raise InputError("two players have one name; tell them apart")
    if not all(0 < len(name) <= MAX_NAME for name in names):
        raise InputError(f"a player's name must have 1 to {MAX_NAME} characters")


def seats_called(given: object, names: Sequence[str]) -> list[int]:
    """Returns the seats that have this name, in any letter case, and failing that with any accents."""
    exact = [seat for seat, name in enumerate(names) if fold(name) == fold(given)]
    return exact or [seat for seat, name in enumerate(names) if bare(name) == bare(given)]


def read_seat(given: object, what: str = "seat") -> int | str:
    """Reads a seat's number, or else a player's name. Digits are always a number."""
    if isinstance(given, str) and not re.fullmatch(r"[\d\s.,+-]*", given):
        return given.strip()
    return whole_number(what, given, 0, MAX_PLAYERS - 1)


def one_seat(given: object, names: Sequence[str], what: str = "seat") -> int:
    """Returns the seat that a number or a player's name means, at a table of these names."""
    if not isinstance(read_seat(given, what), str):
        return whole_number(what, given, 0, len(names) - 1)
    seats = seats_called(given, names)
    if not seats:
        raise InputError(f"{what} {brief(given)} is not one of the players, who are {', '.join(names)}")
    if len(seats) > 1:
        raise InputError(f"{brief(given)} is the name of seats {', '.join(map(str, seats))}; give one of those numbers")
    return seats[0]
