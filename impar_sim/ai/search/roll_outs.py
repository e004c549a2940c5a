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
    """The roll-outs of one move from one view. The *root* is the position in which that move is made."""

    def __init__(self, view: View, weights: np.ndarray, move: Move, temperature: float) -> None:
        self._context = context_for(view, weights, False)
        self._among_equals = context_for(view, weights, True)
        self._root = view.lookahead
        self._move = move
        self._temperature = temperature
        self._luck = 0.0
        self._at_first = element(values_after(self._context, self._root, move), 0)
        # By move of the choice in hand: how much its mover likes it, and the chance of the root's player after it, both
        # on average and with the tile that really turns up.
        self._liking = np.zeros(MAX_TILES)
        self._expected = np.zeros(MAX_TILES)
        self._actual = np.zeros(MAX_TILES)

    def play(self, key: int, row: np.ndarray) -> None:
        """Play one roll-out, in the world that this key draws, and fill in its row."""
        root = self._root
        move = self._move
        draw_world(root, key)
        forget_deal(self._context)
        row[:] = 0
        column = NOW  # where the points of the dispute in hand go
        ahead = root
        later = stepped(root, move, value_turned_up(root, move, key))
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
        forget_deal(self._among_equals)
        write(row, 0, values_of(self._among_equals, seen_by(later, root.seat)))
        row[LUCK] = self._luck

    def _choice(self, ahead: Lookahead, key: int) -> Move:
        """Choose the mover's move as master would, and add the luck of that choice and of its tile."""
        moves = ahead.moves
        if len(moves) == 1 and bit_count(true_values(ahead, moves[0])) == 1:
            return moves[0]
        forget_deal(self._context)
        best = -np.inf
        for index, move in enumerate(moves):
            self._glance_at(ahead, move, index, key)
            best = max(best, float(self._liking[index]))
        total = expected = 0.0
        for index in range(len(moves)):
            self._liking[index] = portable_exp(float(self._liking[index] - best) / self._temperature)
            total += self._liking[index]
            expected += self._liking[index] * self._expected[index]
        # A choice's random number goes by its seat and dispute, so that both roll-outs of a pair draw the same one.
        clock = 2 * (ahead.disputes_left * ahead.players + ahead.mover) + int(ahead.naming)
        point = total * below(draw(key, _CHOICES + clock), 1 << 53) / (1 << 53)
        chosen = 0
        left = point - self._liking[0]
        while left >= 0 and chosen < len(moves) - 1:
            chosen += 1
            left -= self._liking[chosen]
        self._luck += self._actual[chosen] - expected / total
        return moves[chosen]

    def _glance_at(self, ahead: Lookahead, move: Move, index: int, key: int) -> None:
        """Fill in one move's numbers. The mover likes it by their own odds, and luck is measured by the true ones."""
        context = self._context
        possible = true_values(ahead, move)
        turned_up = value_turned_up(ahead, move, key)
        place = place_of(context.game, ahead, self._root.seat)
        has_choice = len(ahead.moves) > 1
        self._liking[index] = self._expected[index] = 0.0
        for value in range(MAX_VALUE + 1):
            odds = float(value == 0) if ahead.naming else ahead.odds(move)[value]  # a naming turns up 0
            is_possible = (possible >> value) & 1
            if is_possible or (has_choice and odds > 0):
                values = values_of(context, stepped(ahead, move, value))
                self._liking[index] += odds * utility(context, ahead, values)
                if is_possible:
                    self._expected[index] += element(values, place) / bit_count(possible)
                if value == turned_up:
                    self._actual[index] = element(values, place)
