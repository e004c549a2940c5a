"""The keys of a position, and the ways in which people write tiles and plays."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from impar_sim.engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules, as_rules
from impar_sim.engine.tiles import COLOURS, TEN, Tile, parse_colour, parse_tile
from impar_sim.errors import InputError, brief, located
from impar_sim.experiments.schemas import folded_keys, validate
from impar_sim.inputs import fold, whole_number

_PLAY = re.compile(
    r"[\s,;]*(?P<tile>[a-z]+[ -]*\d+|\d+[ -]*[a-z]+)"
    r"(?:\s+at\s+(?P<at>\d{1,2}))?(?:\s+names\s+(?P<names>[a-z]+))?[\s,;]*"
)


class TypedPlay(NamedTuple):
    tile: Tile
    position: int | None
    names: int | None


class Dispute(NamedTuple):
    leader: int
    plays: list[TypedPlay]


@dataclass(frozen=True)
class Seen:
    """A position as read. `round` counts from 0, and the last of `disputes` is the current one."""

    rules: Rules
    players: int
    seat: int
    round: int
    opener: int
    naming: bool
    held: list[int]
    racks: dict[int, list[Tile]]
    disputes: list[Dispute]
    discards: list[Tile]
    scores: list[list[int]]

    def plays(self) -> Iterator[tuple[int, TypedPlay]]:
        """Each remembered play, with its seat."""
        for dispute in self.disputes:
            for turn, play in enumerate(dispute.plays):
                yield (dispute.leader + turn) % self.players, play


class _Earlier(BaseModel):
    model_config = ConfigDict(extra="forbid")
    leader: Any
    plays: Any


class _PositionFile(BaseModel):
    model_config = ConfigDict(extra="forbid")
    seat: Any
    held: dict[str, Any]
    racks: dict[Any, Any]
    rules: Any = None
    round: Any = 1
    opener: Any = None
    scores: list[list[Any]] = Field([], max_length=30)
    dispute: Any = ()
    naming: bool = False
    earlier: list[dict[str, Any]] = Field([], max_length=11)
    discards: Any = ()


def read_seen(keys: Mapping[str, Any]) -> Seen:
    file = validate(_PositionFile, folded_keys(keys))
    rules, players = as_rules(file.rules), len(file.racks) + 1
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise InputError(f"racks must give each opponent's tiles, for 2 to 5 opponents; got {len(file.racks)}")

    def seat_number(what: str, value: Any) -> int:
        return whole_number(what, value, 0, players - 1)

    seat, round_ = seat_number("seat", file.seat), whole_number("round", file.round, 1, rules.rounds) - 1
    racks = {seat_number("a seat in racks", key): _tiles(f"racks.{key}", tiles) for key, tiles in file.racks.items()}
    if sorted([*racks, seat]) != list(range(players)):
        raise InputError(f"racks must have each seat but yours ({seat}); it has {', '.join(map(str, file.racks))}")
    disputes = []
    for number, table in enumerate(file.earlier, 1):
        with located(f"earlier dispute {number}"):
            earlier = validate(_Earlier, folded_keys(table))
            disputes.append(Dispute(seat_number("leader", earlier.leader), _plays("plays", earlier.plays)))
            if len(disputes[-1].plays) != players:
                raise InputError(f"it needs {players} plays; put tiles from half-remembered disputes in discards")
    plays = _plays("dispute", file.dispute)
    if len(plays) >= players:
        raise InputError(f"dispute has {len(plays)} plays, so there is no move left to make in it")
    disputes.append(Dispute((seat - len(plays) + file.naming) % players, plays))
    if file.naming and not plays:
        raise InputError("naming is true, so dispute must end with the 10 that you have just played")
    if any(len(row) != players for row in file.scores):
        raise InputError(f"each round in scores needs {players} numbers, one for each seat")
    scores = [[whole_number("a score", points, 0, 120) for points in row] for row in file.scores]
    opener = _opener(None if file.opener is None else seat_number("opener", file.opener), round_, players, rules)
    return Seen(
        rules,
        players,
        seat,
        round_,
        opener,
        file.naming,
        _held(file.held),
        racks,
        disputes,
        _tiles("discards", file.discards),
        scores,
    )


def _opener(given: int | None, round_: int, players: int, rules: Rules) -> int:
    if round_ and rules.next_round == "last_winner":
        if given is None:
            raise InputError("key 'opener' is missing; under next_round=last_winner it cannot be worked out")
        return given
    if given not in (None, round_ % players):
        raise InputError(
            f"seat {round_ % players} opens round {round_ + 1}, not seat {given}: seat 0 is the game's first leader"
        )
    return round_ % players


def _held(counts: Mapping[str, Any]) -> list[int]:
    with located("held"):
        held = {parse_colour(colour): whole_number(colour, count, 0, TEN) for colour, count in counts.items()}
        if len(held) < len(counts):
            raise InputError("a colour is given twice; keep one")
    return [held.get(colour, 0) for colour in range(COLOURS)]


def _plays(key: str, written: Any) -> list[TypedPlay]:
    """From a list, or from one string. A play is a tile, then `at POSITION` and `names COLOUR` if need be."""
    items = written if isinstance(written, list | tuple) else [written]
    if len(items) > 100 or any(len(str(item)) > 2000 for item in items):
        raise InputError(f"{key} is far longer than the 50 tiles of the game")
    plays = []
    with located(key):
        for text in map(fold, items):
            start = 0
            while start < len(text):
                found = _PLAY.match(text, start)
                if not found:
                    raise InputError(
                        f"cannot read {brief(text[start:])}; "
                        'write tiles as R7, red 7 or 7R, and a naming as "G10 names Y"'
                    )
                names = parse_colour(found["names"]) if found["names"] else None
                plays.append(TypedPlay(parse_tile(found["tile"]), int(found["at"]) if found["at"] else None, names))
                start = found.end()
    return plays


def _tiles(key: str, written: Any) -> list[Tile]:
    return [play.tile for play in _plays(key, written)]
