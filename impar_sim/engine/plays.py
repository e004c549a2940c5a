"""A run of past plays, read from the table as they are asked for."""

from __future__ import annotations

from collections.abc import Iterator

from impar_sim.engine import layout as at
from impar_sim.engine.knowledge import wrap
from impar_sim.engine.memory import byte, word
from impar_sim.engine.sets import check_index, split_code
from impar_sim.engine.tiles import Play
from impar_sim.engine.values import Value, value_type, walk


@value_type
class Plays(Value):
    """Plays in the order made. It has `len`, indexes and loops."""

    __slots__ = ("_lane", "_start", "_stop", "_table")
    _lane: int
    _start: int
    _stop: int
    _table: int
    _item = Play

    def __len__(self) -> int:
        return self._stop - self._start

    def __bool__(self) -> bool:
        return self._stop > self._start

    def __getitem__(self, index: int) -> Play:
        start = self._start + check_index(index, self._stop - self._start)
        return Plays(self._lane, start, self._stop, self._table)._first()

    def _first(self) -> Play:
        table, place = self._table, self._start * at.PLAY + self._lane
        players, size = word(table, at.PLAYERS), word(table, at.RACK_TILES)
        dispute, turn = self._start // players, self._start % players
        seat = wrap(byte(table, at.DISPUTE_LEADER + dispute * at.DISPUTE + self._lane) + turn, players)
        colour, value = split_code(byte(table, at.PLAY_TILE + place))
        position, names = byte(table, at.PLAY_POSITION + place), byte(table, at.PLAY_NAMES + place)
        return Play(dispute // size, dispute % size, seat, colour, value, position, names)

    def _rest(self) -> Plays:
        return Plays(self._lane, self._start + 1, self._stop, self._table)

    def __iter__(self) -> Iterator[Play]:
        return walk(self)

    def __repr__(self) -> str:
        return repr(list(self))
