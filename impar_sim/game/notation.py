"""How tiles and plays are written, in positions, typed games, records and replays.

    play   = tile ["at" position] [naming]
    tile   = colour value  |  value ["of"] colour
    naming = ("names" | ">") colour  |  "(" colour ")"  |  "names" colour ("/" colour)* "(inferred)"

We write `R7` and `G10 names Y`. We read English and Portuguese, in any letter case and with any punctuation. For that,
text is first made `plain`, and all the patterns here are over plain text.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from impar_sim.engine.tiles import COLOUR_NAMES, LETTERS, MAX_VALUE, NONE, Tile
from impar_sim.errors import InputError, brief
from impar_sim.inputs import fold

# The Portuguese words for each colour. Any of them may also end in an s.
_IN_PORTUGUESE = (
    ("vermelho", "vermelha"),
    ("amarelo", "amarela"),
    ("verde",),
    ("azul", "azuis"),
    ("roxo", "roxa", "púrpura", "purpura"),
    ("laranja", "cor-de-laranja"),
)
_PORTUGUESE_WORDS = [word for words in _IN_PORTUGUESE for word in words]
COLOUR_WORDS = [*COLOUR_NAMES, *_PORTUGUESE_WORDS]
_AMBIGUOUS_INITIALS = {"v": "vermelho or verde", "a": "amarelo or azul"}


def plain(text: str) -> str:
    """Returns text in one letter case, with > for any arrow, a comma for any other punctuation, and single spaces."""
    text = fold(text.replace("º", "°").replace("ª", "°"))
    text = re.sub(r"[-–—=]*>+|[→⇒➔➜]", ">", text)
    text = re.sub(r"[;:=|/.!()\[\]\t]", ",", text)
    text = re.sub(r"[\s\"'“”\u2018\u2019+_–—-]+", " ", text)
    text = re.sub(" ?,[ ,]*", ",", text)
    return re.sub("[ ,]*>[ ,]*", ">", text).strip(" ,")


def any_of(words: str) -> str:
    """Returns a pattern for some whole words, which may touch a digit. Spaces part `words`, and _ is a space in one."""
    choices = "|".join(sorted(words.split(), key=len, reverse=True)).replace("_", " ")
    return rf"(?<![^\W\d])(?:{choices})(?![^\W\d])"


_COLOUR_FORMS = [*COLOUR_NAMES, *LETTERS.lower(), *(f"{word}s?" for word in _PORTUGUESE_WORDS)]
COLOUR = any_of(" ".join(_COLOUR_FORMS).replace("-", "_"))
AND = any_of("and e & then depois")
AT = any_of("at em")
NAMES = any_of(
    "names? named naming calls? called asks? asked asks?_for asked_for chooses chose "
    "pede pediu pedindo nomeia nomeou escolhe escolheu chama chamou"
)
GAP = "[ ,>]"
TILE = rf"{COLOUR}[ ,]?\d+(?!\d)|(?<!\d)\d+ ?(?:de |of )?{COLOUR}"


class WrittenPlay(NamedTuple):
    """A tile that was played, the `position` that it had in its colour, and the colour that it `names`.

    If nobody wrote the naming down, `inferred` has the colours that it could have been, and `names` is the first.
    """

    tile: Tile
    position: int | None = None
    names: int | None = None
    inferred: Sequence[int] = ()

    def __str__(self) -> str:
        text = str(self.tile)
        if self.position is not None:
            text += f" at {self.position}"
        if self.names is None or self.names == NONE:
            return text
        if self.inferred:
            return f"{text} names {'/'.join(LETTERS[colour] for colour in self.inferred)} (inferred)"
        return f"{text} names {LETTERS[self.names]}"


def parse_colour(text: object) -> int:
    """Reads `R`, `r`, `red` or `vermelho`. An initial is always the English one."""
    word = fold(text)
    for colour, name in enumerate(COLOUR_NAMES):
        if word in (name, name[0], *_IN_PORTUGUESE[colour]) or word.removesuffix("s") in _IN_PORTUGUESE[colour]:
            return colour
    if word in _AMBIGUOUS_INITIALS:
        raise InputError(f"{brief(text)} could be {_AMBIGUOUS_INITIALS[word]}; write the colour in full")
    raise InputError(f"{brief(text)} is not a colour; use {', '.join(LETTERS)}, or {', '.join(COLOUR_NAMES)}")


def parse_plain_colour(words: str) -> int:
    """Reads a colour from `plain` text, in which "cor-de-laranja" has lost its hyphens."""
    return parse_colour(words.replace(" ", "-"))


def parse_tile(text: object, top: int = MAX_VALUE) -> Tile:
    """Reads `R7`, `r7`, `red 7`, `7R` or `7 vermelho`. `top` is the highest value in the bag."""
    colour, value = r"(?P<colour>[^\W\d]+)", r"(?P<value>\d{1,2})"
    found = re.fullmatch(rf"{colour}[\s-]*{value}", fold(text)) or re.fullmatch(rf"{value}[\s-]*{colour}", fold(text))
    if not found or not 1 <= int(found["value"]) <= top:
        raise InputError(f"{brief(text)} is not a tile; write a colour and a value from 1 to {top}, as R7, red 7 or 7R")
    return Tile(parse_colour(found["colour"]), int(found["value"]))


def play_pattern(label: str = "", article: str = "[ao] ") -> str:
    """Returns the pattern of one play. `label` ends the names of its groups, so that a pattern can have several.

    `article` is the Portuguese one that may stand before a named colour, as in "pede o azul".
    """
    position = rf"[ ,]{AT}[ ,](?P<at{label}>\d{{1,2}})"
    says_names = rf"{GAP}(?:{AND} )?{NAMES}{GAP}(?:{article})?|>"
    naming = rf"(?:{says_names})(?P<named{label}>{COLOUR}(?:/{COLOUR})*)(?P<inferred{label}>,inferred)?"
    in_brackets = rf",(?P<bracketed{label}>{COLOUR})(?! ?\d)"
    return rf"(?P<tile{label}>{TILE})(?:{position})?(?:{naming})?(?:{in_brackets})??"


def play_in(found: re.Match[str], top: int, label: str = "") -> WrittenPlay:
    """Returns the play that `play_pattern(label)` has matched."""
    tile = parse_tile(re.sub(r",|(?<![a-z])(?:cor de|de|of) ", " ", found[f"tile{label}"]), top)
    position = int(found[f"at{label}"]) if found[f"at{label}"] else None
    named = found[f"named{label}"] or found[f"bracketed{label}"]
    if not named:
        return WrittenPlay(tile, position)
    colours = tuple(map(parse_plain_colour, named.split("/")))
    is_a_guess = found[f"inferred{label}"] or len(colours) > 1
    return WrittenPlay(tile, position, colours[0], colours if is_a_guess else ())


# A list is read a play at a time, so each must be told from what follows it. The o of "G10 names O R7" is orange, and a
# colour without a value can only be the naming of the play before it.
_ARTICLE_IN_A_LIST = rf"[ao] (?!{COLOUR} ?\d)"
_PLAY_IN_A_LIST = rf"{play_pattern(article=_ARTICLE_IN_A_LIST)}(?![ ,]{COLOUR}(?! ?\d))[ ,]?(?:{AND} )?"
_SEAT = r"(?:seat |lugar )?(?P<seat>\d)[ ,](?=[^\W\d]+ ?\d|\d)"


def read_plays(text: str, top: int) -> list[WrittenPlay]:
    """Reads any number of plays, such as "R7, G10 names Y, 2 azul"."""
    return [play_in(found, top) for found in _scan(text, _PLAY_IN_A_LIST, top)]


def read_seated_plays(text: str, top: int) -> list[tuple[str | None, WrittenPlay]]:
    """Reads plays that may each have a seat's number before them, such as "2 G8, seat 3: G7"."""
    return [(found["seat"], play_in(found, top)) for found in _scan(text, f"(?:{_SEAT})?{_PLAY_IN_A_LIST}", top)]


def _scan(text: str, pattern: str, top: int) -> list[re.Match[str]]:
    """Matches a play's pattern again and again, until the text is used up."""
    parts = text.replace("\n", ",").split("/")
    rest = "/".join(map(plain, parts))  # the slashes stay, since they part the colours of a guessed naming
    matches = []
    while rest:
        found = re.match(pattern, rest)
        # A stray colour after any other tile is likelier to be a tile that lacks its value.
        if not found or (found["bracketed"] and (found["named"] or play_in(found, top).tile.value != top)):
            _check_first_colour(re.sub(f"^{_SEAT}", "", rest))
            raise InputError(
                f'cannot read {brief(rest)}; write tiles as R7, red 7 or 7R, and a naming as "G10 names Y" or G10>Y'
            )
        matches.append(found)
        rest = rest[found.end() :]
    return matches


def _check_first_colour(text: str) -> None:
    """If text starts as a tile or a naming does, refuses a word that stands where its colour should."""
    word = r"([^\W\d]+)"
    found = re.match(rf"(?:{NAMES}{GAP}|[>/]|\d+ ?){word}", text) or re.match(rf"{word} ?\d", text)
    if found:
        parse_colour(found[1])
