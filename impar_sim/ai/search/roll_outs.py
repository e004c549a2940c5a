"""Playing one move out to the end of the round, with a `master` at every seat who knows only what that seat would.

A key fixes the hidden tiles and every random choice, so roll-outs of two moves with one key are a pair (common random
numbers). The luck of each tile and choice is noted as a control variate, as in AIVAT (Burch and others, 2018).
"""

import numpy as np

from impar_sim.ai.chances import portable_exp
from impar_sim.ai.evaluator import context_for, forget_deal, utility, values_after, values_of
from impar_sim.ai.network import OUTPUTS, place_of
from impar_sim.engine.information.lookahead import Lookahead, stepped
from impar_sim.engine.information.view import View
from impar_sim.engine.information.worlds import draw_world, seen_by, true_values, value_turned_up
from impar_sim.engine.tiles import MAX_COLOURS, MAX_TILES, MAX_VALUE, Move
from impar_sim.native.bits import bit_count
from impar_sim.native.splitmix import below, draw
from impar_sim.native.vectors import element, write

# A roll-out's row starts with the evaluator's values at the end of the round. The rest is about the player who made the
# move: their luck, whose expectation is 0; whether they took this dispute, and its points; and by tile of theirs, the
# points that they scored with it in a later dispute.
LUCK, TOOK, NOW, BY_TILE = range(OUTPUTS, OUTPUTS + 4)
ROW = BY_TILE + MAX_COLOURS * MAX_VALUE
_CHOICES = 1000  # where in a key's stream the choices start


class RollOuts:
    def __init__(self, view: View, weights: np.ndarray, move: Move, temperature: float) -> None:
        self._context, self._equals = context_for(view, weights, False), context_for(view, weights, True)
        self._root, self._move, self._temperature = view.lookahead, move, temperature
        # By move: the mover's liking for it, and the root's player's chance on average and with the tile that turns up.
        self._liking, self._expected, self._found = np.zeros(MAX_TILES), np.zeros(MAX_TILES), np.zeros(MAX_TILES)
        self._luck, self._at_first = 0.0, element(values_after(self._context, self._root, move), 0)

    def play(self, key: int, row: np.ndarray) -> None:
        root, move = self._root, self._move
        draw_world(root, key)
        forget_deal(self._context)
        row[:], column = 0, NOW
        ahead, later = root, stepped(root, move, value_turned_up(root, move, key))
        self._luck = element(values_of(self._context, later), 0) - self._at_first
        while True:
            if later.disputes_left < ahead.disputes_left:
                row[column] = later.round_score(root.seat) - ahead.round_score(root.seat)
                if column == NOW:
                    row[TOOK] = later.taken(root.seat) - ahead.taken(root.seat)
            if not later.disputes_left:
                break
            ahead = seen_by(later, later.mover)
            move = self._choice(ahead, key)
            value = value_turned_up(ahead, move, key)
            if ahead.mover == root.seat and not ahead.naming:
                column = BY_TILE + move.colour * MAX_VALUE + value - 1
            later = stepped(ahead, move, value)
        forget_deal(self._equals)
        write(row, 0, values_of(self._equals, seen_by(later, root.seat)))
        row[LUCK] = self._luck

    def _choice(self, ahead: Lookahead, key: int) -> Move:
        """It also adds the luck of the choice and of its tile."""
        moves = ahead.moves
        if len(moves) == 1 and bit_count(true_values(ahead, moves[0])) == 1:
            return moves[0]
        forget_deal(self._context)
        best, total, expected = -np.inf, 0.0, 0.0
        for index, move in enumerate(moves):
            self._glance_at(ahead, move, index, key)
            best = max(best, float(self._liking[index]))
        for index in range(len(moves)):
            self._liking[index] = portable_exp(float(self._liking[index] - best) / self._temperature)
            total += self._liking[index]
            expected += self._liking[index] * self._expected[index]
        clock = 2 * (ahead.disputes_left * ahead.players + ahead.mover) + ahead.naming
        chosen, left = 0, total * below(draw(key, _CHOICES + clock), 1 << 53) / (1 << 53) - self._liking[0]
        while left >= 0 and chosen < len(moves) - 1:
            chosen += 1
            left -= self._liking[chosen]
        self._luck += self._found[chosen] - expected / total
        return moves[chosen]

    def _glance_at(self, ahead: Lookahead, move: Move, index: int, key: int) -> None:
        """The mover values it by their own odds. Luck is measured by the true ones, from the same values."""
        context, truly, turned = self._context, true_values(ahead, move), value_turned_up(ahead, move, key)
        place, has_choice = place_of(context.game, ahead, self._root.seat), len(ahead.moves) > 1
        self._liking[index] = self._expected[index] = 0.0
        for value in range(MAX_VALUE + 1):
            odds = float(value == 0) if ahead.naming else ahead.odds(move)[value]
            if truly >> value & 1 or (has_choice and odds > 0):
                values = values_of(context, stepped(ahead, move, value))
                self._liking[index] += odds * utility(context, ahead, values)
                self._expected[index] += element(values, place) * (truly >> value & 1) / bit_count(truly)
                if value == turned:
                    self._found[index] = element(values, place)
