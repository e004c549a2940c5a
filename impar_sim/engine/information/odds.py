"""The odds of the value of one's own tile."""

from __future__ import annotations

import math
from typing import NoReturn

import numpy as np

from impar_sim.engine.information.knowledge import stretch
from impar_sim.engine.information.sets import MEMBERS, Tiles, in_colour
from impar_sim.engine.tiles import MAX_VALUE
from impar_sim.native.bits import bit_count, lowest_bit, without_lowest
from impar_sim.native.jit import inlined, whole
from impar_sim.native.symbols import lookup
from impar_sim.native.value_classes import ValueClass, value_type

_SIDE = MAX_VALUE + 1


def _order_statistics() -> np.ndarray:
    """[under, over, candidates, i]: the chance that a tile is the i-th of the values that it can be.

    It has `under` lower tiles and `over` higher ones, all drawn evenly from one group.
    """
    chances = np.zeros((MAX_VALUE, MAX_VALUE, _SIDE, MAX_VALUE))
    for under in range(MAX_VALUE):
        for over in range(MAX_VALUE - under):
            for count in range(1, _SIDE - under - over):
                ways = [math.comb(under + i, under) * math.comb(over + count - 1 - i, over) for i in range(count)]
                chances[under, over, count, :count] = [each / sum(ways) for each in ways]
    return chances


def _even_means() -> np.ndarray:
    """[values >> 1]: their mean, added up in the same order as any other, so that it has the same last digit."""
    chances = 1 / np.maximum(MEMBERS.sum(axis=1, keepdims=True), 1)
    return (MEMBERS * np.arange(1, _SIDE) * chances).cumsum(axis=1)[:, -1]


_chance = lookup("chances", _order_statistics())
_even_mean = lookup("means", _even_means())
_nth_value = lookup("values", (1 + np.argsort(MEMBERS == 0, axis=1, kind="stable")).astype(np.uint8))
_EVEN_ROWS = _SIDE * MAX_VALUE  # those with no tile under or over come first


@inlined
def nth_value(values: int, index: int) -> int:
    return _nth_value((values >> 1) * MAX_VALUE + index)


@inlined
def evenly(group: int) -> tuple[int, int]:
    """The values that a tile from `group` can be, and where their chances start."""
    return group, bit_count(group) * MAX_VALUE


@inlined
def by_rank(group: int, under: int, over: int) -> tuple[int, int]:
    """The same for a tile that is known to have so many lower and higher ones from its group."""
    count = bit_count(group) - under - over
    values = group & (2 << nth_value(group, under + count - 1)) - (1 << nth_value(group, under))
    return values, ((under * MAX_VALUE + over) * _SIDE * (count > 1) + count) * MAX_VALUE


@inlined
def by_position(group: int, own: int, played: int, position: int) -> tuple[int, int]:
    """The same on a sorted rack. It reads the true rack `own`, but only for counts that the player could deduce."""
    value = nth_value(own, position)
    if group == own:
        return evenly(1 << value)
    near = stretch(played, value)
    return by_rank(group & near, bit_count(own & near & (1 << value) - 1), bit_count((own & near) >> value + 1))


@value_type
class Odds(ValueClass):
    """What one of your tiles may be. `odds[value]` is the chance of that value, from 0.0 to 1.0."""

    _values: int
    _row: int
    _colour: int
    _colours: int
    _top: int

    @property
    def tiles(self) -> Tiles:
        """The tiles that it can be."""
        return Tiles(in_colour(self._values, self._colour), self._colours, self._top)

    @property
    def mean(self) -> float:
        """Its expected value."""
        if self._row < _EVEN_ROWS:
            return _even_mean(self._values >> 1)
        mean, values, place = 0.0, self._values, self._row
        while values:
            mean += lowest_bit(values) * _chance(place)
            values, place = without_lowest(values), place + 1
        return mean

    def __getitem__(self, value: int) -> float:
        value = whole(value)
        if not 0 < value <= MAX_VALUE or not self._values >> value & 1:
            return 0.0
        return _chance(self._row + bit_count(self._values & (1 << value) - 1))

    def __iter__(self) -> NoReturn:
        raise TypeError("odds cannot be looped over; loop over odds.tiles, and take odds[tile.value]")

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{tile}: {self[tile.value]:.3f}" for tile in self.tiles) + "}"
