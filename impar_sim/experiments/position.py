"""What a player at a real table can see, as they type it. docs/advice.md has the format."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from impar_sim.engine import layout as at
from impar_sim.engine.referee import Referee
from impar_sim.engine.rules import COLOURS_IN_PLAY, RACK_SIZE
from impar_sim.engine.table import Table
from impar_sim.engine.tiles import COLOUR_NAMES, TEN, Tile, bag_of
from impar_sim.errors import InputError, located
from impar_sim.experiments.position_file import Dispute, Seen, read_seen
from impar_sim.files import read_toml


class Position:
    """One decision, from what the player can see. The keywords are those of a position file.

    Making one checks it: an impossible position raises InputError with the reason.
    """

    def __init__(self, **keys: Any) -> None:
        self._seen = seen = read_seen(keys)
        _check_tiles(seen)
        _check_counts(seen)
        self._own = _possible_rack(seen)
        self._table(0)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Position:
        """Read a position file."""
        content = read_toml(Path(path))
        with located(str(path)):
            return cls(**content)

    def __repr__(self) -> str:
        seen = self._seen
        return f"<Position: seat {seen.seat} of {seen.players}, round {seen.round + 1}, {len(self._own)} tiles left>"

    def _table(self, depth: int, stop: Any = None) -> Table:
        """A table at this decision, reached by making the remembered plays under the engine's rules."""
        seen = self._seen
        racks = [list(seen.racks.get(seat, self._own)) for seat in range(seen.players)]
        for seat, play in seen.plays():
            racks[seat].append(play.tile)
        referee = Referee(Table(seen.players, seen.rules, depth, stop))
        hidden = [tile for tile in _unseen(seen) if tile not in self._own]
        first, forgotten = seen.disputes[0].leader, RACK_SIZE[seen.players] - len(racks[0])
        if (not forgotten or seen.rules.next_leader == "left") and first != (seen.opener + forgotten) % seen.players:
            raise InputError(
                f"by these plays seat {first} led dispute {forgotten + 1}, but with seat {seen.opener} opening the "
                f"round, seat {(seen.opener + forgotten) % seen.players} did; check seat, opener and dispute"
            )
        referee.join(seen.round, seen.opener, first, racks, hidden)
        for number, dispute in enumerate(seen.disputes, 1):
            current = dispute is seen.disputes[-1]
            _make_plays(
                referee, dispute, "dispute" if current else f"earlier dispute {number}", current and seen.naming
            )
        if seen.naming and not referee.table[at.NAMING]:
            raise InputError("naming is true, but the dispute does not end with a 10 of yours that names a colour")
        _enter_scores(referee, seen, forgotten, first)
        return referee.table


PositionLike = Position | Mapping[str, Any] | str | PathLike[str]


def as_position(position: PositionLike) -> Position:
    if isinstance(position, Position):
        return position
    if isinstance(position, Mapping):
        return Position(**position)
    if not isinstance(position, str | PathLike):
        raise InputError("a position must be a Position, a mapping of its keys, or the path of a position file")
    return Position.load(position)


def _make_plays(referee: Referee, dispute: Dispute, where: str, naming: bool) -> None:
    for turn, play in enumerate(dispute.plays):
        with located(f"{where}, play {turn + 1} ({play.tile})"):
            referee.play((dispute.leader + turn) % referee.table.players, play.tile)
            if not (naming and play is dispute.plays[-1] and play.names is None):
                referee.name(play.names)


def _placed(seen: Seen) -> list[tuple[Tile, str]]:
    racks = [(tile, f"the rack of seat {seat}") for seat, rack in seen.racks.items() for tile in rack]
    return (
        racks + [(play.tile, "the plays") for _, play in seen.plays()] + [(tile, "discards") for tile in seen.discards]
    )


def _unseen(seen: Seen) -> list[Tile]:
    return sorted(set(bag_of(COLOURS_IN_PLAY[seen.players])) - {tile for tile, _ in _placed(seen)})


def _check_tiles(seen: Seen) -> None:
    places: dict[Tile, str] = {}
    for tile, place in _placed(seen):
        if tile in places:
            raise InputError(f"{tile} appears twice, in {places[tile]} and in {place}; there is one of each tile")
        if tile.colour >= COLOURS_IN_PLAY[seen.players]:
            raise InputError(f"{tile} is in {place}, but three players play without purple")
        places[tile] = place
    for colour, held in enumerate(seen.held):
        left = sum(tile.colour == colour for tile in _unseen(seen))
        if held > left:
            raise InputError(f"you hold {held} {COLOUR_NAMES[colour]}, but only {left} can be unseen; check held")


def _check_counts(seen: Seen) -> None:
    size, current = RACK_SIZE[seen.players], seen.disputes[-1]
    start = sum(seen.held) + seen.naming
    if not 1 <= start <= size:
        raise InputError(f"you began this dispute with {start} tiles, but a rack has 1 to {size}; check held")
    for seat, rack in seen.racks.items():
        played = (seat - current.leader) % seen.players < len(current.plays)
        if len(rack) != start - played:
            raise InputError(
                f"the counts do not add up: you began this dispute with {start} tiles, so seat {seat}, which has "
                f"{'' if played else 'not '}played in it, should hold {start - played}, not {len(rack)}"
            )
    remembered = len(seen.discards) + seen.players * (len(seen.disputes) - 1)
    if remembered > seen.players * (size - start):
        raise InputError(
            f"the counts do not add up: earlier and discards give {remembered} tiles, but this round's "
            f"{size - start} finished disputes had {seen.players * (size - start)}"
        )


def _possible_rack(seen: Seen) -> list[Tile]:
    """One rack that fits what is known. The engine needs one, and no honest strategy can tell which."""
    own = [play for seat, play in seen.plays() if seat == seen.seat and seen.rules.rack_order == "sorted"]
    for play in own:
        if play.position is None and 1 < play.tile.value < TEN:
            raise InputError(
                f'with sorted racks, give the position of each tile that you played, as in "{play.tile} at 0"'
            )
    rack: list[Tile] = []
    for colour, held in enumerate(seen.held):
        plays = [play for play in own if play.tile.colour == colour]
        for tiles in itertools.combinations([tile for tile in _unseen(seen) if tile.colour == colour], held):
            then = [[*tiles, *(play.tile for play in plays[index:])] for index in range(len(plays))]
            if all(
                play.position in (None, sorted(had).index(play.tile)) for play, had in zip(plays, then, strict=True)
            ):
                rack += tiles
                break
        else:
            raise InputError(f"no sorted rack fits the positions of your {COLOUR_NAMES[colour]} plays; 0 is the lowest")
    return rack


def _enter_scores(referee: Referee, seen: Seen, forgotten: int, first_leader: int) -> None:
    """Scores must be ones that the disputes so far could have given."""
    size, known = RACK_SIZE[seen.players], referee.scores(seen.round).tolist()
    scores = [*seen.scores, known] if len(seen.scores) == seen.round and not forgotten else seen.scores
    if len(scores) != seen.round + 1:
        raise InputError(
            f"scores needs a list for each round so far, this one included: {seen.round + 1}, not {len(scores)}"
        )
    for round_, points in enumerate(scores):
        disputes, floor = (size, [0] * seen.players) if round_ < seen.round else (forgotten, known)
        rest = [got - least for got, least in zip(points, floor, strict=True)]
        if min(rest) < 0 or not sum(-(-each // TEN) for each in rest) <= disputes <= sum(rest):
            remembered = f", and the remembered ones give {known}" if any(floor) else ""
            raise InputError(
                f"the scores {points} of round {round_ + 1} cannot be right: "
                f"{disputes} disputes each give 1 to 10 points to one player{remembered}"
            )
        if round_ == seen.round and forgotten and seen.rules.next_leader == "winner" and not rest[first_leader]:
            raise InputError(
                f"seat {first_leader} leads after winning a dispute, but has no points for it; check scores"
            )
        referee.scores(round_)[:] = points
