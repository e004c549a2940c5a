"""What a line of a typed game can say. `notation` says how one play is written.

    dispute = number* [leader] turn{players} note*
    turn    = [name] play  |  play name
    note    = name "leads"  |  ["takes"] name ["takes"]  |  points  |  naming
    scores  = [label] ([name] number){players}
    heading = ("round" | "game") number

A table's names and size are part of its patterns. That is what tells a player P1 from the purple 1, and a line's number
from the value of its first tile.
"""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from impar_sim.engine.tiles import Tile
from impar_sim.errors import InputError, brief
from impar_sim.game.names import without_accents
from impar_sim.game.notation import (
    AND,
    COLOUR,
    GAP,
    NAMES,
    TILE,
    parse_colour,
    parse_plain_colour,
    plain,
    play_in,
    play_pattern,
)
from impar_sim.game.typed import words

_TILE_WITHOUT_A_COMMA = TILE.replace("[ ,]?", " ?")
_LINE_NUMBERS = rf"(?:(?:(?:{words.DISPUTE}|{words.ROUND}) ?)?\d{{1,3}}°?{GAP}){{0,3}}"
_FILLERS = rf"(?:{words.TAKES}|{words.POINTS}|{words.FILLER}|{AND}|{words.DISPUTE})"
_IN_SCORES = rf"{words.SCORES}|{words.AGAINST}"
_DATE = r"\W*(?:\d\d?([/.-])\d\d?\1\d{4}|\d{4}-\d\d-\d\d)\W*"
_TILE_FORMS = 'write tiles as R7, red 7 or 7R, a naming as G10>Y or "G10 names Y", and any remark after a #'


class TypedPlay(NamedTuple):
    """A play on a line. Here and below, a player is an index into the names as they were listed, and not a seat."""

    tile: Tile
    names: int | None
    player: int | None


class Notes(NamedTuple):
    """What is written of a dispute besides its plays."""

    leader: int | None = None
    taker: int | None = None
    points: int | None = None
    namings: tuple[int, ...] = ()  # colours that were written apart from the tiles that named them

    def joined(self, more: "Notes") -> "Notes":
        return Notes(
            _agreed("leaders", self.leader, more.leader),
            _agreed("takers", self.taker, more.taker),
            _agreed("numbers of points", self.points, more.points),
            self.namings + more.namings,
        )


def _agreed(what: str, one: int | None, other: int | None) -> int | None:
    if one is None:
        return other
    if other not in (None, one):
        raise InputError(f"this dispute is given two different {what}; keep one")
    return one


class Heading(NamedTuple):
    """The number of a round or a game, and the `plain` text that follows it on its line."""

    number: int
    rest: str


def tiles_in(text: str) -> int:
    """Returns about how many tiles a line has, for use before its players are known."""
    return len(re.findall(_TILE_WITHOUT_A_COMMA, plain(text)))


def heading(word: str, written: str) -> Heading | None:
    """Reads the start of a line such as "round 2", "2ª rodada" or "second round". `word` is the pattern of "round"."""
    text = plain(written)
    for number, ordinal in enumerate(words.ORDINALS, 1):
        if found := re.match(rf"{ordinal} {word}", text):
            return Heading(number, text[found.end() :])
    if re.match(r"\W*\w+\W*\d+[/.-]\d", written):  # a date
        return None
    found = re.match(rf"[* ]*(?:{word}[ ,]?(?:n°? ?)?(\d{{1,9}})|(\d{{1,2}})(?:°|[ao]|st|nd|rd|th) {word})", text)
    return Heading(int(found[1] or found[2]), text[found.end() :]) if found else None


@functools.lru_cache(64)
def grammar_for(names: tuple[str, ...]) -> "Grammar":
    return Grammar(names)


def _players_by_spelling(names: Sequence[str]) -> dict[str, int]:
    """Players go by their names, or where that is clear by their first names or without accents."""
    written = [plain(name) or name for name in names]
    short_forms = [{re.split("[ ,]", name)[0], without_accents(name)} - {""} for name in written]
    uses = Counter(form for forms in short_forms for form in forms)
    players = {form: player for player, forms in enumerate(short_forms) for form in forms if uses[form] == 1}
    return players | {name: player for player, name in enumerate(written)}


class Grammar:
    """Reads the lines of a game between the players of these names."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._players = _players_by_spelling(names)
        longest_first = sorted(self._players, key=len, reverse=True)
        self._name = rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)"
        notes = [
            rf"(?P<leads>{self._name}) {words.LEADS}",
            rf"{words.LEADS}{GAP}(?P<led>{self._name})",
            rf"{NAMES}{GAP}(?:[ao] )?(?P<named>{COLOUR})",
            rf"(?P<taker>{self._name})",
            rf"(?<={GAP})(?P<points>\d{{1,3}})(?!\d)(?![ ,]?{COLOUR})",
            _FILLERS,
        ]
        self._note = re.compile(rf"{GAP}*(?:{'|'.join(notes)})")

    @functools.cached_property
    def _with_names_after(self) -> re.Pattern[str]:
        """The pattern of a dispute in which each tile is followed by its player's name."""
        turns = [rf"{play_pattern(str(turn))}{GAP}(?P<player{turn}>{self._name})" for turn in range(len(self.names))]
        return self._dispute_pattern("", turns)

    @functools.cached_property
    def _with_names_before(self) -> re.Pattern[str]:
        """The pattern of a dispute in which any names stand before their tiles."""
        leader = rf"(?:(?:{words.LEADS}{GAP})?(?P<leader>{self._name})(?: {words.LEADS})?{GAP})?"
        turns = [
            rf"(?:(?P<player{turn}>{self._name})(?: {words.PLAYS}| {words.LEADS})?{GAP})??{play_pattern(str(turn))}"
            for turn in range(len(self.names))
        ]
        return self._dispute_pattern(leader, turns)

    def _dispute_pattern(self, leader: str, turns: list[str]) -> re.Pattern[str]:
        """The notes are whatever follows the plays. They are read apart, so here their groups have no names."""
        plays = rf"{GAP}?(?:{AND} )?".join(turns)
        note = re.sub(r"\(\?P<\w+>", "(?:", self._note.pattern)
        return re.compile(rf"[*• ]*{_LINE_NUMBERS}{leader}{plays}(?P<notes>(?>{note})*){GAP}*")

    def _match(self, text: str) -> re.Match[str] | None:
        return self._with_names_after.fullmatch(text) or self._with_names_before.fullmatch(text)

    def _without_remarks(self, text: str) -> str:
        """Words in brackets are a remark, unless they could be about a tile, a colour or a player."""

        def kept(found: re.Match[str]) -> str:
            return found[0] if re.search(rf"\d|{COLOUR}|{self._name}|{NAMES}", plain(found[0])) else " "

        return plain(re.sub(r"\([^()]*\)|\[[^][]*\]", kept, text))

    def fits(self, text: str) -> bool:
        """Whether a line is a dispute of this table."""
        return bool(self._match(self._without_remarks(text)))

    def dispute(self, text: str, top: int) -> tuple[list[TypedPlay], Notes]:
        """Reads a line as a dispute. `top` is the highest value in the bag."""
        text = self._without_remarks(text)
        found = self._match(text)
        if not found:
            raise self.fault_in(text)
        plays = []
        for turn in range(len(self.names)):
            play = play_in(found, top, str(turn))
            plays.append(TypedPlay(play.tile, play.names, self._players.get(found[f"player{turn}"])))
        leader = self._players.get(found.groupdict().get("leader", ""))
        if plays[0].player is None and all(play.player is not None for play in plays[1:]):
            # The name at the start of the line is only that of the first tile's player.
            plays[0] = plays[0]._replace(player=leader)
            leader = None
        notes = Notes(leader).joined(self._notes(found["notes"]))
        last = plays[-1]
        lacks_a_naming = any(play.tile.value == top and play.names is None for play in plays)
        if last.names is not None and last.tile.value != top and lacks_a_naming:
            # The naming stands at the end of the line, and belongs to an earlier tile.
            plays[-1] = last._replace(names=None)
            notes = Notes(namings=(last.names,)).joined(notes)
        return plays, notes

    def _notes(self, text: str) -> Notes:
        notes = Notes()
        for found in self._note.finditer(text):
            note = Notes(
                leader=self._players.get(found["leads"] or found["led"]),
                taker=self._players.get(found["taker"]),
                points=int(found["points"]) if found["points"] else None,
                namings=(parse_plain_colour(found["named"]),) if found["named"] else (),
            )
            notes = notes.joined(note)
        return notes

    def notes(self, text: str) -> Notes | None:
        """Reads a line that has nothing but notes, or returns None if it has more."""
        text = " " + plain(text)
        rest = self._note.sub("", text).strip(" ,>")
        return None if rest else self._notes(text)

    def player(self, text: str) -> int:
        if plain(text) not in self._players:
            raise InputError(f"{brief(text)} is not one of the players, who are {', '.join(self.names)}")
        return self._players[plain(text)]

    def players_in(self, text: str) -> list[int]:
        return [self._players[name] for name in re.findall(self._name, plain(text))]

    def without_names(self, text: str) -> str:
        return re.sub(self._name, ",", plain(text))

    def own_words(self, text: str) -> list[str]:
        """Returns the writer's own words: those that are neither names nor words of the game."""
        return re.findall(r"[^\W\d]+", re.sub(f"{words.IN_A_DISPUTE}|{_IN_SCORES}", ",", self.without_names(text)))

    def winners(self, text: str) -> list[int]:
        """Returns the players of a line that only says who won, and nobody for any other line."""
        rest = re.sub(rf"{self._name}|{_FILLERS}|{words.GAME}|{words.ROUND}|[ ,>*\d]", "", plain(text))
        return self.players_in(text) if re.search(words.TAKES, plain(text)) and not rest else []

    def scores(self, text: str) -> list[int] | None:
        """Returns each player's score, if the line is nothing but a number for each, with or without names."""
        if re.search(r"(?<!\w)[av]\d", self.without_names(text)):  # tiles, with Portuguese initials
            return None
        parts = re.findall(rf"({self._name})|(\d{{1,4}})|{_FILLERS}|{_IN_SCORES}|([^ ,>*]+)", plain(text))
        players = [self._players[name] for name, _, _ in parts if name]
        numbers = [int(number) for _, number, _ in parts if number]
        has_other_words = any(other for _, _, other in parts)
        if has_other_words or len(numbers) != len(self.names) or re.fullmatch(_DATE, text):
            return None
        if not players:
            return numbers
        if sorted(players) != list(range(len(self.names))):
            return None
        return [numbers[players.index(player)] for player in range(len(self.names))]

    def fault_in(self, text: str) -> InputError:
        """Returns the error that says why some `plain` text is no dispute of this table."""
        unknown = re.sub(f"{self._name}|{words.IN_A_DISPUTE}", ",", text)
        if found := re.search(r"(\d?[^\W\d]+|[^\w ,>°])( ?\d)?", unknown):
            word, value_after = found.groups()
            if value_after or word[0].isdigit():
                try:
                    parse_colour(word.lstrip("0123456789"))
                except InputError as error:
                    return error
            return InputError(
                f"{brief(word)} is not a colour, nor one of the players, who are {', '.join(self.names)}; {_TILE_FORMS}"
            )
        tiles = tiles_in(re.sub(rf"(?:{NAMES}{GAP}|>){COLOUR}(?!\d)", ",", text))
        if tiles != len(self.names):
            return InputError(f"a dispute is one tile from each of the {len(self.names)} players (rule 2); got {tiles}")
        return InputError(f"cannot read {brief(text)}; {_TILE_FORMS}")
