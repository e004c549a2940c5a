"""Each seat's points in each round. A score can outgrow a byte, so it is two rows: its units, then its 128s."""

from typing import Any

from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import ROW
from impar_sim.native.jit import inlined
from impar_sim.native.lanes import Lanes, load, ones, store, where, widen
from impar_sim.native.memory import Block, byte, set_byte

_UNIT_BITS = 7
_UNITS = 127


@inlined
def _rows(round_: int, seat: int) -> int:
    return at.SCORES + round_ * at.ROUND_ROWS + seat * at.SCORE


@inlined
def clear_scores(table: Block, round_: int, seat: int) -> None:
    store(table, _rows(round_, seat), 0)
    store(table, _rows(round_, seat) + ROW, 0)


@inlined
def add_points(table: Block, round_: int, seat: int, points: Lanes) -> None:
    """Add points that fit a byte to a seat's score. Units under 0 or over 127 are a negative byte, which is a carry."""
    row = _rows(round_, seat)
    units = load(table, row) + points
    carry = ones(units < 0)
    if at.housed():  # only a house rule takes points away. A true mask is -1, so it borrows.
        carry = where(points < 0, units < 0, carry)
    store(table, row, units & _UNITS)
    store(table, row + ROW, load(table, row + ROW) + carry)


@inlined
def round_scores(table: Block, round_: int, seat: int) -> Lanes:
    """A seat's points in one round, in every lane."""
    return (widen(load(table, _rows(round_, seat) + ROW)) << _UNIT_BITS) + load(table, _rows(round_, seat))


@inlined
def total_scores(table: Block, last_round: int, seat: int) -> Lanes:
    """A seat's points up to the end of `last_round`, in every lane."""
    points = widen(0)
    for round_ in range(last_round + 1):
        points += round_scores(table, round_, seat)
    return points


@inlined
def joined_score(units: Any, carries: Any) -> Any:
    """A score from its two bytes, or an array of scores from two arrays."""
    return (carries << _UNIT_BITS) + units


@inlined
def round_score(table: Block, lane: int, round_: int, seat: int) -> int:
    """A seat's points in one round of one lane's game."""
    place = _rows(round_, seat) + lane
    return joined_score(byte(table, place), byte(table, place + ROW))


@inlined
def set_round_score(table: Block, lane: int, round_: int, seat: int, points: int) -> None:
    set_byte(table, _rows(round_, seat) + lane, points & _UNITS)
    set_byte(table, _rows(round_, seat) + ROW + lane, points >> _UNIT_BITS)
