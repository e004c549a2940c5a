"""One game's round so far: each seat's points, and the disputes that it has taken."""

from __future__ import annotations

from impar_sim.engine.simulator import layout as at
from impar_sim.engine.simulator.layout import WORD
from impar_sim.engine.simulator.rulebook import round_the_table
from impar_sim.engine.simulator.scores import round_score
from impar_sim.native.jit import inlined
from impar_sim.native.memory import Block, byte, word
from impar_sim.native.value_classes import ValueClass, value_type

# A seat has 20 bits: the disputes in the lowest 4, and above them its points, counted from _ZERO.
_SEATS_IN_A_WORD = 3
_SEAT_BITS = 20
_TAKEN_BITS = 4
_ZERO = 1 << 15
_SEAT_MASK = (1 << _SEAT_BITS) - 1
_TAKEN_MASK = (1 << _TAKEN_BITS) - 1
_EMPTY_SEAT = _ZERO << _TAKEN_BITS
_EMPTY = sum(_EMPTY_SEAT << (_SEAT_BITS * seat) for seat in range(_SEATS_IN_A_WORD))


@value_type
class Scoreboard(ValueClass):
    """Every seat's points and disputes taken, packed into two words so that a lookahead can copy it at every step."""

    _first: int
    _second: int

    def _cell(self, seat: int) -> int:
        if seat < _SEATS_IN_A_WORD:
            seats = self._first
            place = seat
        else:
            seats = self._second
            place = seat - _SEATS_IN_A_WORD
        return (seats >> (_SEAT_BITS * place)) & _SEAT_MASK

    def points(self, seat: int) -> int:
        return (self._cell(seat) >> _TAKEN_BITS) - _ZERO

    def taken(self, seat: int) -> int:
        return self._cell(seat) & _TAKEN_MASK

    def plus(self, seat: int, points: int, taken: int) -> Scoreboard:
        """A scoreboard on which a seat has so many more points and disputes."""
        step = (points << _TAKEN_BITS) + taken
        if seat < _SEATS_IN_A_WORD:
            return Scoreboard(self._first + (step << (_SEAT_BITS * seat)), self._second)
        place = seat - _SEATS_IN_A_WORD
        return Scoreboard(self._first, self._second + (step << (_SEAT_BITS * place)))


@inlined
def empty_scoreboard() -> Scoreboard:
    return Scoreboard(_EMPTY, _EMPTY)


@inlined
def scoreboard_of(table: Block, lane: int) -> Scoreboard:
    """One lane's scoreboard for the round that is being played, or has just ended."""
    players = word(table, at.PLAYERS)
    size = word(table, at.TILES_EACH)
    round_ = word(table, at.ROUND)
    forgotten = word(table, at.FORGOTTEN)
    first = round_ * size
    board = empty_scoreboard()
    is_partly_known = forgotten > first * players
    for seat in range(players):
        taken = word(table, at.FORGOTTEN_TAKEN + seat * WORD) if is_partly_known else 0
        board = board.plus(seat, round_score(table, lane, round_, seat), taken)
    first_known = forgotten // players if is_partly_known else first
    for number in range(first_known, first + size - word(table, at.TILES_LEFT)):
        rows = at.dispute_rows(table, number) + lane
        winner = byte(table, rows + at.DISPUTE_LEADER) + byte(table, rows + at.DISPUTE_WINNING)
        board = board.plus(round_the_table(winner, players), 0, 1)
    return board
