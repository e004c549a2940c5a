"""Tiles, moves and plays. game/notation.py reads and writes them as text.

Inside the engine a tile is one byte, its code: STRIDE * colour + value. Codes order tiles by colour and then
value, and double as bit numbers in a set of tiles.
"""

from typing import NamedTuple

LETTERS = "RYGBPO"
COLOUR_NAMES = ("red", "yellow", "green", "blue", "purple", "orange")
MAX_COLOURS = len(LETTERS)
USUAL_COLOURS = 5
MAX_VALUE = 12
USUAL_TOP = 10  # the rulebook's highest value
MAX_BAG = MAX_COLOURS * MAX_VALUE
MAX_TILES = 15  # in a rack
STRIDE = MAX_VALUE  # between the codes of one value in two neighbouring colours
NONE = -1  # no colour, or no seat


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
