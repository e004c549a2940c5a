"""The odds of the value of one's own tile."""

from __future__ import annotations

import math

import numpy as np

from impar_sim.engine.bits import bit_count, highest_bit, lowest_bit
from impar_sim.engine.sets import Tiles, values_present
from impar_sim.engine.tiles import TEN
from impar_sim.engine.values import Value, value_type


def _order_statistics() -> np.ndarray:
    """[pool, held, rank, i]: the chance that of `held` tiles drawn from `pool`, number `rank` is the pool's i-th."""
    chances = np.zeros((TEN + 1,) * 4)
    for pool in range(1, TEN + 1):
        for held in range(1, pool + 1):
            for rank in range(held):
                for i in range(pool):
                    ways = math.comb(i, rank) * math.comb(pool - 1 - i, held - 1 - rank)
                    chances[pool, held, rank, i] = ways / math.comb(pool, held)
    return chances


_CHANCES = _order_statistics()


@value_type
class Odds(Value):
    """What one of your tiles may be. `odds[value]` is the chance of that value, from 0.0 to 1.0."""

    # The tile is number `_rank`, from the lowest, of `_held` tiles drawn evenly from the set `_pool`.
    __slots__ = ("_held", "_pool", "_rank")
    _held: int
    _pool: int
    _rank: int

    @property
    def tiles(self) -> Tiles:
        """The tiles that it can be."""
        bits = self._pool
        for _ in range(self._rank):
            bits ^= 1 << lowest_bit(bits)
        for _ in range(self._held - 1 - self._rank):
            bits ^= 1 << highest_bit(bits)
        return Tiles(bits)

    @property
    def mean(self) -> float:
        """Its expected value."""
        mean = 0.0
        for tile in self.tiles:
            mean += tile.value * self[tile.value]
        return mean

    def __getitem__(self, value: int) -> float:
        values = values_present(self._pool)
        if not 0 < value <= TEN or not values >> value & 1:
            return 0.0
        return float(_CHANCES[bit_count(values), self._held, self._rank, bit_count(values & (1 << value) - 1)])

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{tile}: {self[tile.value]:.3f}" for tile in self.tiles) + "}"
