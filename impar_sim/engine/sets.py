"""The collections that a view hands out: tiles and moves. Each is one integer, with a bit per member."""

from __future__ import annotations

from collections.abc import Iterator

from impar_sim.engine.bits import bit_count, highest_bit, lowest_bit, nth_bit, without_lowest
from impar_sim.engine.jit import inlined
from impar_sim.engine.tiles import COLOURS, STRIDE, TEN, Move, Tile
from impar_sim.engine.values import Value, value_type, walk

VALUES = (1 << TEN + 1) - 2  # the bits of one colour's tiles
EACH_COLOUR = sum(1 << STRIDE * colour for colour in range(COLOURS))  # multiply by it to repeat bits in every colour
# For each binary digit, the tiles whose value has it: four counts then give the sum of a set's values.
_ONES, _TWOS, _FOURS, _EIGHTS = (
    EACH_COLOUR * sum(1 << value for value in range(TEN + 1) if value & digit) for digit in (1, 2, 4, 8)
)


@inlined
def check_colour(colour: int) -> None:
    if not 0 <= colour < COLOURS:
        raise IndexError("a colour is a number from 0 to 4")


@inlined
def check_index(index: int, length: int) -> int:
    """An index from the start, given one from either end."""
    index = index | 0  # refuses a float, which compiled code would round
    if not -length <= index < length:
        raise IndexError("index out of range")
    return index + length if index < 0 else index


@inlined
def split_code(code: int) -> tuple[int, int]:
    colour = code * 43 >> 9  # code // STRIDE for every code under 64, without a division
    return colour, code - colour * STRIDE


@inlined
def values_present(bits: int) -> int:
    """The values in a set of tiles, whatever their colours."""
    return (bits | bits >> STRIDE | bits >> 2 * STRIDE | bits >> 3 * STRIDE | bits >> 4 * STRIDE) & VALUES


@value_type
class Tiles(Value):
    """A set of tiles, ordered by colour and then value. It has `len`, `in`, indexes, loops, `|`, `&` and `-`."""

    __slots__ = ("_bits",)
    _bits: int
    _item = Tile

    def of(self, colour: int) -> Tiles:
        """Those of one colour."""
        check_colour(colour)
        return Tiles(self._bits & VALUES << STRIDE * colour)

    def below(self, value: int) -> Tiles:
        """Those with a lower value than `value`."""
        return Tiles(self._bits & ((1 << max(0, min(value, TEN + 1))) - 1) * EACH_COLOUR)

    def above(self, value: int) -> Tiles:
        """Those with a higher value than `value`."""
        return Tiles(self._bits & ~self.below(value + 1)._bits)

    @property
    def lowest(self) -> int:
        """The lowest value, or 11 if there are no tiles."""
        return lowest_bit(values_present(self._bits) | 1 << TEN + 1)

    @property
    def highest(self) -> int:
        """The highest value, or 0 if there are no tiles."""
        return highest_bit(values_present(self._bits) | 1)

    @property
    def total(self) -> int:
        """The sum of the values."""
        bits = self._bits
        low_digits = bit_count(bits & _ONES) + 2 * bit_count(bits & _TWOS)
        return low_digits + 4 * bit_count(bits & _FOURS) + 8 * bit_count(bits & _EIGHTS)

    @property
    def mean(self) -> float:
        """The mean value, or 0.0 if there are no tiles."""
        return self.total / max(bit_count(self._bits), 1)

    def __len__(self) -> int:
        return bit_count(self._bits)

    def __bool__(self) -> bool:
        return self._bits != 0

    def __contains__(self, tile: Tile) -> bool:
        return 0 <= tile[0] < COLOURS and 0 < tile[1] <= TEN and self._bits >> STRIDE * tile[0] + tile[1] & 1 == 1

    def __getitem__(self, index: int) -> Tile:
        colour, value = split_code(nth_bit(self._bits, check_index(index, bit_count(self._bits))))
        return Tile(colour, value)

    def __or__(self, other: Tiles) -> Tiles:
        return Tiles(self._bits | other._bits)

    def __and__(self, other: Tiles) -> Tiles:
        return Tiles(self._bits & other._bits)

    def __sub__(self, other: Tiles) -> Tiles:
        return Tiles(self._bits & ~other._bits)

    def __eq__(self, other: Tiles) -> bool:  # type: ignore[override]
        return self._bits == other._bits

    def __ne__(self, other: Tiles) -> bool:  # type: ignore[override]
        return self._bits != other._bits

    def _first(self) -> Tile:
        colour, value = split_code(lowest_bit(self._bits))
        return Tile(colour, value)

    def _rest(self) -> Tiles:
        return Tiles(without_lowest(self._bits))

    def __iter__(self) -> Iterator[Tile]:
        return walk(self)

    def __repr__(self) -> str:
        return "{" + " ".join(map(str, self)) + "}"


@value_type
class Moves(Value):
    """The distinct legal moves, ordered by colour and then position. It has `len`, `in`, indexes and loops."""

    __slots__ = ("_bits",)
    _bits: int
    _item = Move

    def __len__(self) -> int:
        return bit_count(self._bits)

    def __bool__(self) -> bool:
        return self._bits != 0

    def __contains__(self, move: Move) -> bool:
        return 0 <= move[0] < COLOURS and 0 <= move[1] < TEN and self._bits >> STRIDE * move[0] + move[1] & 1 == 1

    def __getitem__(self, index: int) -> Move:
        colour, position = split_code(nth_bit(self._bits, check_index(index, bit_count(self._bits))))
        return Move(colour, position)

    def _first(self) -> Move:
        colour, position = split_code(lowest_bit(self._bits))
        return Move(colour, position)

    def _rest(self) -> Moves:
        return Moves(without_lowest(self._bits))

    def __iter__(self) -> Iterator[Move]:
        return walk(self)

    def __repr__(self) -> str:
        return repr(list(self))
