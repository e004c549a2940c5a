"""Tiles, moves and plays, and how they are written.

Inside the engine a tile is one byte, its code: STRIDE * colour + value. Codes order tiles by colour and then
value, and double as bit numbers in a set of tiles.
"""

import re
from typing import NamedTuple

from impar_sim.errors import InputError, brief
from impar_sim.inputs import fold

LETTERS = "RYGBP"
COLOUR_NAMES = ("red", "yellow", "green", "blue", "purple")
COLOURS = 5
TEN = 10
STRIDE = 12
NONE = -1  # no colour, or no seat


class Tile(NamedTuple):
    """A colour (0 to 4 for R, Y, G, B, P) and a value (1 to 10)."""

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
    return Tile(*divmod(int(code), STRIDE))


def bag_of(colours: int) -> list[Tile]:
    return [Tile(colour, value) for colour in range(colours) for value in range(1, TEN + 1)]


def parse_colour(text: object) -> int:
    """Read `R`, `r` or `red`."""
    for colour, name in enumerate(COLOUR_NAMES):
        if fold(text) in (name, name[0]):
            return colour
    raise InputError(f"{brief(text)} is not a colour; use R, Y, G, B or P, or {', '.join(COLOUR_NAMES)}")


def parse_tile(text: object) -> Tile:
    """Read `R7`, `r7`, `red 7` or `7R`."""
    found = re.fullmatch(r"([a-z]+)[\s-]*(\d{1,2})|(\d{1,2})[\s-]*([a-z]+)", fold(text))
    if not found or not 1 <= int(found[2] or found[3]) <= TEN:
        raise InputError(f"{brief(text)} is not a tile; write a colour and a value from 1 to 10, as R7, red 7 or 7R")
    return Tile(parse_colour(found[1] or found[4]), int(found[2] or found[3]))
