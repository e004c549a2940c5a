"""The keys of a position, and the ways in which people write tiles and plays."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from impar_sim.engine.rules import (
    MAX_PLAYERS,
    MAX_ROUNDS,
    MIN_PLAYERS,
    RULE_NAMES,
    Rules,
    as_rules,
    named_options,
    option_key,
)
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import MAX_BAG, MAX_COLOURS, MAX_TILES, MAX_VALUE, Tile, parse_colour, parse_tile
from impar_sim.errors import InputError, brief, located, notice, unknown
from impar_sim.game.names import check_names, one_seat, ways_to_split
from impar_sim.game.typed.words import COLOUR, NAMES
from impar_sim.inputs import fold, switch, whole_number
from impar_sim.io.schemas import folded_keys, validate
from impar_sim.io.writing import check_format

_PLAY = (
    r"(?P<tile>[^\W\d]+[ -]*\d+|\d+[ -]*[^\W\d]+)"
    r"(?:\s+(?:at|em)\s+(?P<at>\d{1,2}))?"
    rf"(?:(?:[\s(]+{NAMES}\s+|\s*(?:-?>|→)\s*)(?P<names>[^\W\d]+(?:/[^\W\d]+)*)(?P<inferred> \(inferred\))?\)?)?"
    r"[\s,;]*"
)
_BARE_PLAY = re.compile(rf"[\s,;]*{_PLAY}")
_SEATED_PLAY = re.compile(rf"[\s,;]*(?:(?:seat |lugar )?(?P<seat>\d)(?:\s*:\s*|\s+)(?=[^\W\d]+ ?\d|\d))?{_PLAY}")
_OTHER_KEYS = dict.fromkeys(["names", "jogadores", "jogadoras", "nomes"], "players") | {"totals": "scores"}
SCORES_EXAMPLE = "[[6, 5, 4, 9], [0, 0, 2, 5]]"
_HOW_TO_WRITE = {
    "scores": ": the running totals, as in scores = [6, 5, 6, 14], or those of each round, "
    f"as in scores = {SCORES_EXAMPLE}",
    "taken": ", as in taken = [2, 0, 1, 3]",
}


class TypedPlay(NamedTuple):
    tile: Tile
    position: int | None
    names: int | None
    inferred: tuple[int, ...] = ()  # if the naming is a guess, the colours that it could have been


class TypedDispute(NamedTuple):
    leader: int
    plays: list[TypedPlay]


Dispute = TypedDispute  # its name in the pickles of positions from releases 1 and 2


@dataclass(frozen=True)
class Seen:
    """A position as read. `round` counts from 0, and the last of `disputes` is the current one."""

    setup: Setup
    seat: int
    round: int
    opener: int
    naming: bool
    held: list[int]
    racks: dict[int, list[Tile]]
    disputes: list[TypedDispute]
    discards: list[Tile]
    scores: list[list[int]]
    totals: list[int] | None = None  # running totals, given in place of `scores`
    taken: list[int] | None = None
    round_is_given: bool = field(default=True, compare=False)

    def plays(self) -> Iterator[tuple[int, TypedPlay]]:
        """Each remembered play, with its seat."""
        for dispute in self.disputes:
            for turn, play in enumerate(dispute.plays):
                yield (dispute.leader + turn) % self.setup.players, play

    def placed(self) -> list[tuple[Tile, str]]:
        """Each tile that it mentions, with where."""
        racks = [(tile, f"the rack of seat {seat}") for seat, rack in self.racks.items() for tile in rack]
        plays = [(play.tile, "the plays") for _, play in self.plays()]
        return racks + plays + [(tile, "discards") for tile in self.discards]

    def unseen(self) -> list[Tile]:
        return sorted(set(self.setup.bag) - {tile for tile, _ in self.placed()})


class KeyFault(InputError):
    """It is about the last of `keys`, which lead to it from the top of a position file."""

    keys: tuple[str, ...] = ()


@contextlib.contextmanager
def about(*keys: str) -> Iterator[None]:
    """Note which key any InputError from inside is about, so that a file can give its line."""
    try:
        yield
    except InputError as error:
        fault = KeyFault(str(error))
        fault.keys = (*keys, *getattr(error, "keys", ()))
        raise fault from error.__cause__


class _Earlier(BaseModel):
    model_config = ConfigDict(extra="forbid")
    leader: Any
    plays: Any


class _PositionFile(BaseModel):
    model_config = ConfigDict(extra="forbid")
    seat: Any
    held: dict[str, Any] = Field(examples=["{ red = 3, blue = 2 }"])
    racks: dict[Any, Any] = Field(examples=['{ 0 = "R9 Y3", 2 = "G2 B1" }'])
    format: Any = 1
    players: Any = None
    rules: Any = None
    round: Any = 1
    opener: Any = None
    scores: Any = ()
    taken: Any = None
    dispute: Any = ()
    naming: Any = False
    earlier: list[dict[str, Any]] = Field(
        [], max_length=MAX_TILES - 1, examples=['[{ leader = 0, plays = "R1 R7 R3" }]']
    )
    discards: Any = ()


def player_names(keys: Mapping[str, Any]) -> list[str]:
    """By seat. There are none if the position does not list them."""
    keys = _usual_keys(keys)
    given, racks = keys.get("players"), keys.get("racks")
    if given is None or not isinstance(racks, Mapping):
        return []
    players = len(racks) + 1
    if isinstance(given, list | tuple):
        ways = [[str(name).strip() for name in given]]
    elif fold(given) == str(players):
        return []
    else:
        ways = ways_to_split(str(given))
    for names in ways:
        if len(names) == players:
            check_names(names)
            return names
    raise InputError(f"racks has {len(racks)} opponents, so players needs {players} names; got {brief(given)}")


def _usual_keys(keys: Mapping[str, Any]) -> dict[str, Any]:
    usual = folded_keys(keys)
    for other, key in _OTHER_KEYS.items():
        if other in usual:
            if key in usual:
                raise InputError(f"keys {key!r} and {other!r} mean the same; keep one")
            usual[key] = usual.pop(other)
    return usual


class _Seats(NamedTuple):
    """Reads a seat from its number, or from its player's name if the position lists them."""

    players: int
    names: list[str]

    def called(self, seat: int) -> str:
        return self.names[seat] if self.names else f"seat {seat}"

    def read(self, what: str, given: Any) -> int:
        if self.names:
            return one_seat(given, self.names, what)
        if isinstance(given, str) and any(map(str.isalpha, given)):
            raise InputError(
                f"{what} is the name {brief(given)}, so say where each sits: list them all from the game's first "
                'leader to the left, as in players = ["Norte", "Leste", "Sul"]'
            )
        return whole_number(what, given, 0, self.players - 1)

    def plays(self, key: str, written: Any, top: int) -> tuple[list[TypedPlay], list[int | None]]:
        """With each, the seat whose name or number stands before it, if one does. A last name may have no play yet."""
        names = "|".join(re.escape(fold(name)) for name in sorted(self.names, key=len, reverse=True))
        # A name that is also a tile or a colour is left to be one.
        unclear = [name for name in self.names if re.fullmatch(rf"{COLOUR} ?\d*|\d+ ?(?:{COLOUR})?", fold(name))]
        if not names or unclear:
            try:
                return self._numbered_plays(key, written, top)
            except InputError as error:
                cause = (
                    f". The name {unclear[0]!r} could be a colour or a tile, so write no names here" if unclear else ""
                )
                raise InputError(f"{error}{cause}") from None
        plays: list[TypedPlay] = []
        seats: list[int | None] = []
        for item in written if isinstance(written, list | tuple) else [written]:
            parts = ["", *re.split(rf"(?<!\w)({names})(?!\w)[\s:]*", fold(item))]
            for name, text in zip(parts[::2], parts[1::2], strict=True):
                if name and len(seats) > len(plays):
                    raise InputError(f"{key}: the tile of {self.called(seats[-1] or 0)} is missing")
                seats += [self.read(key, name)] if name else []
                own, numbered = self._numbered_plays(key, text.strip(" ,;"), top)
                seats += numbered[len(seats) - len(plays) :]
                plays += own
        return plays, seats

    def _numbered_plays(self, key: str, written: Any, top: int) -> tuple[list[TypedPlay], list[int | None]]:
        """The 2 of "2 G8" is a seat only where the text cannot be read as tiles alone, as "2 G 8 R" can."""
        with contextlib.suppress(InputError):
            plays = read_plays(key, written, top)
            return plays, [None] * len(plays)
        for word in re.findall(r"(?:^|[,;'\[])\s*([^\W\d]{2,})[\s:]+(?:[^\W\d]+ ?\d|\d+[^\W\d])", fold(written)):
            if not re.fullmatch(f"{COLOUR}|{NAMES}|seat|lugar", word):
                self.read(f"a player in {key}", word)
        found = _matches(key, written, _SEATED_PLAY)
        seats = [self.read(f"a seat in {key}", each["seat"]) if each["seat"] else None for each in found]
        with located(key):
            return [_play_of(each, top) for each in found], seats

    def check_turns(self, key: str, leader: int, seats: list[int | None]) -> None:
        for turn, seat in enumerate(seats):
            due = (leader + turn) % self.players
            if seat is not None and seat != due:
                raise InputError(
                    f"{key}: play {turn + 1} is {self.called(due)}'s, not {self.called(seat)}'s; play goes in the "
                    "order of players"
                )

    def numbers(self, key: str, given: Any, least: int, most: int) -> list[int]:
        """One for each seat, from a list, a table by seat or name, or one string."""
        if isinstance(given, Mapping):
            by_seat = {self.read(f"a seat in {key}", seat): value for seat, value in given.items()}
            given = [by_seat[seat] for seat in sorted(by_seat)] if len(by_seat) == len(given) else []
        elif isinstance(given, str):
            given = re.findall(r"[^\s,;]+", given)
        if not isinstance(given, list | tuple) or len(given) != self.players:
            raise InputError(f"{key} needs {self.players} numbers, one for each seat{_HOW_TO_WRITE[key]}")
        return [
            whole_number("a score" if key == "scores" else f"a count in {key}", each, least, most) for each in given
        ]


def read_seen(keys: Mapping[str, Any]) -> Seen:
    _check_keys(_usual_keys(keys))
    file = validate(_PositionFile, _usual_keys(keys))
    check_format(file.format, "the position")
    with about("naming"):
        naming = switch("naming", file.naming)
    rules = _rules(file.rules)
    players = len(file.racks) + 1
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise InputError(f"racks must give each opponent's tiles, for 1 to 5 opponents; got {len(file.racks)}")
    setup = Setup(players, rules)
    top = rules.top_value
    with about("players"):
        seats = _Seats(players, player_names(keys))
    with about("seat"):
        seat = seats.read("seat", file.seat)
    with about("round"):
        round_ = whole_number("round", file.round, 1, rules.rounds) - 1
    racks = _racks(file.racks, seats, seat, top)
    disputes = []
    for number, table in enumerate(file.earlier, 1):
        with about(*["earlier"] * number), located(f"earlier dispute {number}"):
            disputes.append(_earlier(table, seats, top))
    with about("dispute"):
        disputes.append(_current(file.dispute, seats, seat, naming, top))
    with about("opener"):
        opener = _opener(None if file.opener is None else seats.read("opener", file.opener), round_, players, rules)
    with about("held"):
        held = _held(file.held)
    with about("discards"):
        discards = read_plays("discards", file.discards, top)
    with about("taken"):
        taken = None if file.taken is None else seats.numbers("taken", file.taken, 0, MAX_TILES)
    with about("scores"):
        scores, totals = _scores(file.scores, seats, setup)
    _tell_of_unused_positions(disputes, discards, rules)
    tiles = [play.tile for play in discards]
    is_given = "round" in file.model_fields_set
    return Seen(setup, seat, round_, opener, naming, held, racks, disputes, tiles, scores, totals, taken, is_given)


def _check_keys(keys: Mapping[str, Any]) -> None:
    """In TOML, a key that is written below [racks] or [[earlier]] belongs to that table, which is seldom meant."""
    known = _PositionFile.model_fields
    for key in (key for key in keys if key not in known):
        with about(key):
            raise _misplaced_rule(key) or unknown("key", key, known)
    earlier = keys.get("earlier")
    tables = [(name, keys.get(name)) for name in ("racks", "held")]
    tables += [("earlier", table) for table in (earlier if isinstance(earlier, list) else ())]
    for name, table in tables:
        for key, value in table.items() if isinstance(table, Mapping) else ():
            is_a_rack = name == "racks" and len(re.findall(rf"{COLOUR} ?\d|\d ?{COLOUR}", fold(value))) > 0
            with about(name, str(key)):
                if fold(key) in known and not (is_a_rack and fold(key) not in ("dispute", "discards")):
                    raise InputError(f"key {key!r} stands below [{name}], so it is part of that; move it above")
                if not is_a_rack and (error := _misplaced_rule(str(key))):
                    raise error


def _misplaced_rule(key: str) -> InputError | None:
    if (name := option_key(key).replace(" ", "_")) not in RULE_NAMES or name in ("points", "taker", "rounds"):
        return None
    return InputError(f'{name} is a rule; write it above any [table], as in rules = {{ rack_order = "sorted" }}')


def _rules(given: Any) -> Rules:
    for name, value in given.items() if isinstance(given, Mapping) else ():
        with about("rules", str(name)):
            if fold(name) in _PositionFile.model_fields:
                raise InputError(f"key {name!r} stands below [rules], so it is part of that; move it above")
            named_options({name: value})
    with about("rules"):
        return as_rules(given)


def _racks(given: Mapping[Any, Any], seats: _Seats, own: int, top: int) -> dict[int, list[Tile]]:
    racks = {}
    for key, written in given.items():
        with about("racks", str(key)):
            plays = read_plays(f"racks.{key}", written, top)
            for play in (play for play in plays if play.names is not None):
                raise InputError(
                    f"racks.{key}: {play.tile} has named a colour, so it was played; move it to its dispute"
                )
            racks[seats.read("a seat in racks", key)] = [play.tile for play in plays]
    if sorted([*racks, own]) != list(range(seats.players)):
        with about("racks"):
            raise InputError(f"racks must have each seat but yours ({own}); it has {', '.join(map(str, given))}")
    return racks


def _earlier(table: Mapping[str, Any], seats: _Seats, top: int) -> TypedDispute:
    earlier = validate(_Earlier, folded_keys(table))
    plays, named = seats.plays("plays", earlier.plays, top)
    leader = seats.read("leader", earlier.leader)
    seats.check_turns("plays", leader, named)
    if len(plays) != seats.players:
        raise InputError(f"it needs {seats.players} plays; put tiles from half-remembered disputes in discards")
    return TypedDispute(leader, plays)


def _current(written: Any, seats: _Seats, own: int, naming: bool, top: int) -> TypedDispute:
    plays, named = seats.plays("dispute", written, top)
    if len(plays) >= seats.players:
        raise InputError(f"dispute has {len(plays)} plays, so there is no move left to make in it")
    leader = (own - len(plays) + naming) % seats.players
    seats.check_turns("dispute", leader, named)
    if naming and not plays:
        raise InputError(f"naming is true, so dispute must end with the {top} that you have just played")
    return TypedDispute(leader, plays)


def _tell_of_unused_positions(disputes: list[TypedDispute], discards: list[TypedPlay], rules: Rules) -> None:
    """A position in the rack is a sign that the racks were sorted, and it helps only if the order of play is known."""
    if rules.rack_order == "sorted":
        placed = [play for play in discards if play.position is not None]
        reason = "discards have no order, so put its whole dispute in earlier if you remember that"
    else:
        placed = [play for plays in (discards, *(each.plays for each in disputes)) for play in plays if play.position]
        reason = 'the racks are taken to be shuffled; if they are sorted, add rules = { rack_order = "sorted" }'
    for play in placed[:1]:
        notice(f'the position in "{play.tile} at {play.position}" is not used: {reason}')


def _scores(given: Any, seats: _Seats, setup: Setup) -> tuple[list[list[int]], list[int] | None]:
    """Those of each round, or else the running totals."""
    if not (isinstance(given, list | tuple) and all(isinstance(row, list | tuple | Mapping) for row in given)):
        return [], seats.numbers("scores", given, setup.least_in_a_game, setup.most_in_a_game)
    if len(given) > MAX_ROUNDS:
        raise InputError(f"scores has {len(given):,} rounds, and a game has at most {MAX_ROUNDS}")
    return [seats.numbers("scores", row, setup.least_in_a_round, setup.most_in_a_round) for row in given], None


def _opener(given: int | None, round_: int, players: int, rules: Rules) -> int:
    if round_ and rules.next_round != "left":
        if given is None:
            raise InputError(f"key 'opener' is missing; under next_round={rules.next_round} it cannot be worked out")
        return given
    if given not in (None, round_ % players):
        raise InputError(
            f"seat {round_ % players} opens round {round_ + 1}, not seat {given}: seat 0 is the game's first leader"
        )
    return round_ % players


def _held(counts: Mapping[str, Any]) -> list[int]:
    with located("held"):
        held = {parse_colour(colour): whole_number(colour, count, 0, MAX_VALUE) for colour, count in counts.items()}
        if len(held) < len(counts):
            raise InputError("a colour is given twice; keep one")
    return [held.get(colour, 0) for colour in range(MAX_COLOURS)]


def read_plays(key: str, written: Any, top: int) -> list[TypedPlay]:
    """From a list, or from one string. A play is a tile, then `at POSITION` and `names COLOUR` if need be."""
    found = _matches(key, written, _BARE_PLAY)
    with located(key):
        return [_play_of(each, top) for each in found]


def _matches(key: str, written: Any, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    items = written if isinstance(written, list | tuple) else [written]
    if len(items) > 100 or any(len(str(item)) > 2000 for item in items):
        raise InputError(f"{key} is far longer than the {MAX_BAG} tiles of the largest bag")
    matches = []
    for text in map(fold, items):
        start = 0
        while start < len(text):
            found = pattern.match(text, start)
            if not found:
                raise InputError(
                    f"{key}: cannot read {brief(text[start:])}; "
                    'write tiles as R7, red 7 or 7R, and a naming as "G10 names Y" or G10>Y'
                )
            matches.append(found)
            start = found.end()
    return matches


def _play_of(found: re.Match[str], top: int) -> TypedPlay:
    """Of several colours that a naming may have been, the first is taken."""
    colours = tuple(map(parse_colour, found["names"].split("/"))) if found["names"] else ()
    inferred = colours if found["inferred"] or len(colours) > 1 else ()
    position = int(found["at"]) if found["at"] else None
    return TypedPlay(parse_tile(found["tile"], top), position, colours[0] if colours else None, inferred)
