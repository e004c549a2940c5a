"""What a line of a typed game can say.

    dispute = number* [leader] play{players} note*
    play    = [name] tile ["at" position] [naming]  |  tile [naming] name
    tile    = colour value  |  value ["of"] colour
    naming  = ("names" | ">") colour  |  "(" colour ")"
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

from impar_sim.engine.tiles import Tile, parse_colour, parse_tile
from impar_sim.errors import InputError, brief
from impar_sim.game.names import without_accents
from impar_sim.game.typed import words
from impar_sim.game.typed.words import COLOUR, plain

_TILE = rf"{COLOUR}[ ,]?\d+(?!\d)|(?<!\d)\d+ ?(?:de |of )?{COLOUR}"
_GAP = "[ ,>]"
_NUMBERS = rf"(?:(?:(?:{words.DISPUTE}|{words.ROUND}) ?)?\d{{1,3}}°?{_GAP}){{0,3}}"
_FILLERS = rf"(?:{words.TAKES}|{words.POINTS}|{words.FILLER}|{words.AND}|{words.DISPUTE})"
_IN_SCORES = rf"{words.SCORES}|{words.AGAINST}"
_DATE = r"\W*(?:\d\d?([/.-])\d\d?\1\d{4}|\d{4}-\d\d-\d\d)\W*"
_TILE_FORMS = 'write tiles as R7, red 7 or 7R, a naming as G10>Y or "G10 names Y", and any remark after a #'


class Play(NamedTuple):
    tile: Tile
    names: int | None
    player: int | None  # here and below, an index into the names as they were listed


class Notes(NamedTuple):
    leader: int | None = None
    taker: int | None = None
    points: int | None = None
    namings: tuple[int, ...] = ()  # colours that were written apart from the tiles that named them

    def joined(self, more: "Notes") -> "Notes":
        for what, one, other in zip(("leaders", "takers", "numbers of points"), self, more, strict=False):
            if None not in (one, other) and one != other:
                raise InputError(f"this dispute is given two different {what}; keep one")
        leader, taker, points = (other if one is None else one for one, other in zip(self[:3], more[:3], strict=True))
        return Notes(leader, taker, points, self.namings + more.namings)  # type: ignore[arg-type]


def tiles_in(text: str) -> int:
    """About how many tiles a line has, for use before its players are known."""
    return len(re.findall(_TILE.replace("[ ,]?", " ?"), plain(text)))


def heading(word: str, text: str) -> tuple[int, str] | None:
    """The number in "round 2", "2ª rodada" or "second round", and what follows it."""
    for number, ordinal in enumerate(words.ORDINALS, 1):
        if found := re.match(rf"{ordinal} {word}", plain(text)):
            return number, plain(text)[found.end() :]
    if re.match(r"\W*\w+\W*\d+[/.-]\d", text):  # a date
        return None
    found = re.match(
        rf"[* ]*(?:{word}[ ,]?(?:n°? ?)?(\d{{1,9}})|(\d{{1,2}})(?:°|[ao]|st|nd|rd|th) {word})", plain(text)
    )
    return (int(found[1] or found[2]), plain(text)[found.end() :]) if found else None


@functools.lru_cache(64)
def grammar_for(names: tuple[str, ...]) -> "Grammar":
    return Grammar(names)


class Grammar:
    """For one table. Its players go by their names, or where that is clear by first names or without accents."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names, written = names, [plain(name) or name for name in names]
        others = [{re.split("[ ,]", name)[0], without_accents(name)} - {""} for name in written]
        uses = Counter(alias for aliases in others for alias in aliases)
        self._players = {alias: player for player, each in enumerate(others) for alias in each if uses[alias] == 1}
        self._players |= {name: player for player, name in enumerate(written)}
        self._name = rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(self._players, key=len, reverse=True)))})(?!\w)"
        self._note = re.compile(
            rf"{_GAP}*(?:(?P<leads>{self._name}) {words.LEADS}|{words.LEADS}{_GAP}(?P<led>{self._name})"
            rf"|{words.NAMES}{_GAP}(?:[ao] )?(?P<named>{COLOUR})|(?P<taker>{self._name})"
            rf"|(?<=[ ,>])(?P<points>\d{{1,3}})(?!\d)(?![ ,]?{COLOUR})|{_FILLERS})"
        )
        self._patterns: dict[tuple[int, bool], re.Pattern[str]] = {}

    def _pattern(self, plays: int, names_follow: bool) -> re.Pattern[str]:
        """Of a dispute. Its notes are whatever follows its plays, and are read apart."""

        def play(turn: int) -> str:
            player = rf"(?P<player{turn}>{self._name})"
            naming = rf"(?:{_GAP}(?:{words.AND} )?{words.NAMES}{_GAP}(?:[ao] )?|>)(?P<named{turn}>{COLOUR})"
            bracketed = rf",(?P<bracketed{turn}>{COLOUR})(?![ ]?\d)"
            tile = rf"(?P<tile{turn}>{_TILE})(?: {words.AT} \d{{1,2}})?(?:{naming})?(?:{bracketed})??"
            if names_follow:
                return rf"{tile}{_GAP}{player}"
            return rf"(?:{player}(?: {words.PLAYS}| {words.LEADS})?{_GAP})??{tile}"

        if (plays, names_follow) not in self._patterns:
            leader = rf"(?:(?:{words.LEADS}{_GAP})?(?P<leader>{self._name})(?: {words.LEADS})?{_GAP})?"
            if names_follow:  # a name at the start shows that they do not
                leader = ""
            between = rf"{_GAP}?(?:{words.AND} )?"
            notes = re.sub(r"\(\?P<\w+>", "(?:", self._note.pattern)
            self._patterns[plays, names_follow] = re.compile(
                rf"[*• ]*{_NUMBERS}{leader}{between.join(map(play, range(plays)))}(?P<notes>(?>{notes})*){_GAP}*"
            )
        return self._patterns[plays, names_follow]

    def _match(self, text: str, plays: int) -> re.Match[str] | None:
        return self._pattern(plays, True).fullmatch(text) or self._pattern(plays, False).fullmatch(text)

    def _without_remarks(self, text: str) -> str:
        """Words in brackets are a remark, unless they could be about a tile, a colour or a player."""

        def kept(found: re.Match[str]) -> str:
            return found[0] if re.search(rf"\d|{COLOUR}|{self._name}|{words.NAMES}", plain(found[0])) else " "

        return plain(re.sub(r"\([^()]*\)|\[[^][]*\]", kept, text))

    def fits(self, text: str) -> bool:
        """Whether it is a dispute of this table."""
        return bool(self._match(self._without_remarks(text), len(self.names)))

    def dispute(self, text: str, top: int) -> tuple[list[Play], Notes]:
        text = self._without_remarks(text)
        found = self._match(text, len(self.names))
        if not found:
            raise self.fault_in(text)
        plays = []
        for turn in range(len(self.names)):
            named = found[f"named{turn}"] or found[f"bracketed{turn}"]
            tile = parse_tile(re.sub(r",|(?<![a-z])(?:cor de|de|of) ", " ", found[f"tile{turn}"]), top)
            plays.append(Play(tile, _colour(named) if named else None, self._players.get(found[f"player{turn}"])))
        leader = self._players.get(found.groupdict().get("leader", ""))
        if plays[0].player is None and all(play.player is not None for play in plays[1:]):
            plays[0], leader = plays[0]._replace(player=leader), None  # it was the first tile's name
        notes = Notes(leader).joined(self._notes(found["notes"]))
        last, unnamed = plays[-1], any(play.tile.value == top and play.names is None for play in plays)
        if last.names is not None and last.tile.value != top and unnamed:
            # It stands at the end of the line, and belongs to an earlier tile.
            plays[-1], notes = last._replace(names=None), Notes(namings=(last.names,)).joined(notes)
        return plays, notes

    def _notes(self, text: str) -> Notes:
        notes = Notes()
        for found in self._note.finditer(text):
            leader, taker = self._players.get(found["leads"] or found["led"]), self._players.get(found["taker"])
            points = int(found["points"]) if found["points"] else None
            notes = notes.joined(Notes(leader, taker, points, (_colour(found["named"]),) if found["named"] else ()))
        return notes

    def notes(self, text: str) -> Notes | None:
        """Of a line that has nothing else."""
        text = " " + plain(text)
        return None if self._note.sub("", text).strip(" ,>") else self._notes(text)

    def player(self, text: str) -> int:
        if plain(text) not in self._players:
            raise InputError(f"{brief(text)} is not one of the players, who are {', '.join(self.names)}")
        return self._players[plain(text)]

    def players_in(self, text: str) -> list[int]:
        return [self._players[name] for name in re.findall(self._name, plain(text))]

    def without_names(self, text: str) -> str:
        return re.sub(self._name, ",", plain(text))

    def own_words(self, text: str) -> list[str]:
        """Those that are neither names nor words of the game."""
        return re.findall(r"[^\W\d]+", re.sub(f"{words.IN_A_DISPUTE}|{_IN_SCORES}", ",", self.without_names(text)))

    def winners(self, text: str) -> list[int]:
        """The players of a line that only says who won."""
        rest = re.sub(rf"{self._name}|{_FILLERS}|{words.GAME}|{words.ROUND}|[ ,>*\d]", "", plain(text))
        return self.players_in(text) if re.search(words.TAKES, plain(text)) and not rest else []

    def scores(self, text: str) -> list[int] | None:
        """By player, if the line is nothing but a number for each, with or without names."""
        if re.search(r"(?<!\w)[av]\d", self.without_names(text)):  # tiles, with Portuguese initials
            return None
        parts = re.findall(rf"({self._name})|(\d{{1,4}})|{_FILLERS}|{_IN_SCORES}|([^ ,>*]+)", plain(text))
        players = [self._players[name] for name, _, _ in parts if name]
        numbers = [int(number) for _, number, _ in parts if number]
        if any(other for _, _, other in parts) or len(numbers) != len(self.names) or re.fullmatch(_DATE, text):
            return None
        if not players:
            return numbers
        if sorted(players) != list(range(len(self.names))):
            return None
        return [numbers[players.index(player)] for player in range(len(self.names))]

    def fault_in(self, text: str) -> InputError:
        """Why some `plain` text is no dispute of this table."""
        unknown = re.sub(f"{self._name}|{words.IN_A_DISPUTE}", ",", text)
        for word, valued in re.findall(r"(\d?[^\W\d]+|[^\w ,>°])( ?\d)?", unknown):
            if valued or word[0].isdigit():
                try:
                    parse_colour(word.lstrip("0123456789"))
                except InputError as error:
                    return error
            return InputError(
                f"{brief(word)} is not a colour, nor one of the players, who are {', '.join(self.names)}; {_TILE_FORMS}"
            )
        tiles = tiles_in(re.sub(rf"(?:{words.NAMES}{_GAP}|>){COLOUR}(?!\d)", ",", text))
        if tiles != len(self.names):
            return InputError(f"a dispute is one tile from each of the {len(self.names)} players (rule 2); got {tiles}")
        return InputError(f"cannot read {brief(text)}; {_TILE_FORMS}")


def _colour(word: str) -> int:
    return parse_colour(word.replace(" ", "-"))
