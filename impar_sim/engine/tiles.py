"""Tiles, moves and plays, and how they are written.

Inside the engine a tile is one byte, its code: STRIDE * colour + value. Codes order tiles by colour and then
value, and double as bit numbers in a set of tiles.
"""

import re
from typing import NamedTuple

from impar_sim.errors import InputError, brief
from impar_sim.inputs import fold

LETTERS = "RYGBPO"
COLOUR_NAMES = ("red", "yellow", "green", "blue", "purple", "orange")
IN_PORTUGUESE = (
    ("vermelho", "vermelha"),
    ("amarelo", "amarela"),
    ("verde",),
    ("azul", "azuis"),
    ("roxo", "roxa", "púrpura", "purpura"),
    ("laranja", "cor-de-laranja"),
)
MAX_COLOURS = len(LETTERS)
USUAL_COLOURS = 5
MAX_VALUE = 12
USUAL_TOP = 10  # the rulebook's highest value
MAX_BAG = MAX_COLOURS * MAX_VALUE
MAX_TILES = 15  # in a rack
STRIDE = MAX_VALUE  # between the codes of one value in two neighbouring colours
NONE = -1  # no colour, or no seat

_COLOUR_FIRST = re.compile(r"(?P<colour>[^\W\d]+)[\s-]*(?P<value>\d{1,2})")
_VALUE_FIRST = re.compile(r"(?P<value>\d{1,2})[\s-]*(?P<colour>[^\W\d]+)")


class Tile(NamedTuple):
    """A colour (0 to 5 for R, Y, G, B, P, O) and a value (from 1)."""

    colour: int
    value: int

    def __str__(self) -> str:
        return f"{LETTERS[self.colour]}{self.value}"


class Move(NamedTuple):
    """A colour, and a position among your tiles of that colour (0 is the lowest on a sorted rack)."""

    colour: int
    position: int


class Play(NamedTuple):
    """One tile played. `round` and `dispute` count from 0. `names` is the colour that a 10 named, else -1."""

    round: int
    dispute: int
    seat: int
    colour: int
    value: int
    position: int
    names: int


def code_of(tile: Tile) -> int:
    return STRIDE * tile.colour + tile.value


def tile_of(code: int) -> Tile:
    colour, under = divmod(int(code) - 1, STRIDE)
    return Tile(colour, under + 1)


def parse_colour(text: object) -> int:
    """Read `R`, `r`, `red` or `vermelho`. An initial is always the English one."""
    word = fold(text)
    for colour, (name, others) in enumerate(zip(COLOUR_NAMES, IN_PORTUGUESE, strict=True)):
        if word in (name, name[0]) or word in others or word.removesuffix("s") in others:
            return colour
    if word in ("v", "a"):
        meanings = "vermelho or verde" if word == "v" else "amarelo or azul"
        raise InputError(f"{brief(text)} could be {meanings}; write the colour in full")
    raise InputError(f"{brief(text)} is not a colour; use {', '.join(LETTERS)}, or {', '.join(COLOUR_NAMES)}")


def parse_tile(text: object, top: int = MAX_VALUE) -> Tile:
    """Read `R7`, `r7`, `red 7`, `7R` or `7 vermelho`."""
    written = fold(text)
    found = _COLOUR_FIRST.fullmatch(written) or _VALUE_FIRST.fullmatch(written)
    if not found or not 1 <= int(found["value"]) <= top:
        raise InputError(f"{brief(text)} is not a tile; write a colour and a value from 1 to {top}, as R7, red 7 or 7R")
    return Tile(parse_colour(found["colour"]), int(found["value"]))
