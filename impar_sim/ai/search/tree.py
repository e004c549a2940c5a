"""Roll-outs that are remembered as a tree, so that none values a position twice (Coulom, 2006).

Each goes down the tree by the players' likely moves and the odds of their tiles. Once it is on new ground it plays that
dispute out, and the evaluator cuts it short. A position is worth the mean of all that may follow it, by those same
chances, and not of what happened to be tried. So the luck of the tiles and of the choices is left out.
"""

import math

import numpy as np

from impar_sim.ai.chances import portable_exp
from impar_sim.ai.evaluator import Values, no_values, read_values, utility, values_of
from impar_sim.ai.network import OUTPUTS, Context
from impar_sim.engine.information.lookahead import Lookahead, stepped
from impar_sim.engine.tiles import MAX_TILES, MAX_VALUE, Move
from impar_sim.native.vectors import write

MOST_NODES = 1 << 19  # about 100 MB
# These were set by hand. The others choose at a higher temperature: a search that expects them to play well does
# worse than none against those who do not. The searcher explores at its own, and is valued at a third of that.
OWN_TEMPERATURE, OTHERS_TEMPERATURE = 0.01, 0.025
LEAST_SHARE = 0.005  # of the roll-outs, against the best move's: a move that is misjudged is found out in the end
GLANCE_VISITS = 0.3  # in a node's values, the evaluator's own count as so many roll-outs
HASTY_VISITS = 20.0  # until a node has had so many, an opponent there goes more by a glance than by what they found


def _after_forced_plays(ahead: Lookahead) -> Lookahead:
    """The first position from here at which there is a choice, a tile that is not known, or the end of the round."""
    while ahead.disputes_left and len(moves := ahead.moves) == 1 and len(tiles := ahead.odds(moves[0]).tiles) == 1:
        ahead = stepped(ahead, moves[0], tiles.lowest)
    return ahead


class Tree:
    """A node is an index into its arrays, and the root is 0. A node's children are each move with each of its tiles."""

    def __init__(self, context: Context, root: Lookahead, work: float) -> None:
        self._context, self._work_left, self._nodes = context, min(int(work), MOST_NODES), 1
        size = self._work_left + MAX_TILES * MAX_VALUE
        self._first, self._stop = np.empty(size, np.int32), np.empty(size, np.int32)  # of its children
        self._move, self._tile, self._odds = np.empty(size, np.int8), np.empty(size, np.int8), np.empty(size)
        self._glance, self._values = np.zeros(size * OUTPUTS, np.float32), np.empty(size * OUTPUTS, np.float32)
        self._at_a_glance, self._utility = np.empty(size), np.empty(size)  # for whoever moved to it, times its odds
        self._share, self._visits = np.empty(size), np.zeros(size)  # of its parent's roll-outs: due, and had
        self._by_move, self._moves = np.zeros(MAX_TILES), root.moves
        while self._work_left > 0:
            self._roll_out(0, root)

    def values_after(self, move: Move) -> Values:
        """Of one of the root's moves."""
        mean = no_values()
        for child in range(self._first[0], self._stop[0]):
            if self._moves[int(self._move[child])] == move:
                mean = mean + read_values(self._values, child * OUTPUTS) * float(self._odds[child])
        return mean

    def _roll_out(self, node: int, ahead: Lookahead) -> None:
        self._visits[node] += 1
        if not ahead.disputes_left:
            self._work_left -= 1
            return
        if self._visits[node] == 1:
            self._expand(node, ahead)
            self._back_up(node, ahead)
            if node == 0 or self._work_left <= 0 or ahead.turn == ahead.players - 1:
                return
        child = self._most_due(node)
        move, tile = ahead.moves[int(self._move[child])], int(self._tile[child])
        self._roll_out(child, _after_forced_plays(stepped(ahead, move, tile)))
        found = utility(self._context, ahead, read_values(self._values, child * OUTPUTS))
        self._utility[child] = self._odds[child] * found
        self._back_up(node, ahead)

    def _most_due(self, node: int) -> int:
        """The child that is furthest behind its share. That is stratified sampling."""
        best, most = 0, -1.0
        for child in range(self._first[node], self._stop[node]):
            due = float(self._share[child] / (self._visits[child] + 1))
            best, most = child if due > most else best, max(due, most)
        return best

    def _expand(self, node: int, ahead: Lookahead) -> None:
        self._first[node] = self._nodes
        for index, move in enumerate(ahead.moves):
            if ahead.naming:
                self._add_child(ahead, index, move, 0, 1.0)
            else:
                odds = ahead.odds(move)
                for tile in odds.tiles:
                    self._add_child(ahead, index, move, tile.value, odds[tile.value])
        self._stop[node] = self._nodes

    def _add_child(self, ahead: Lookahead, index: int, move: Move, tile: int, odds: float) -> None:
        child, self._nodes, self._work_left = self._nodes, self._nodes + 1, self._work_left - 1
        self._move[child], self._tile[child], self._odds[child] = index, tile, odds
        values = values_of(self._context, _after_forced_plays(stepped(ahead, move, tile)))
        write(self._glance, child * OUTPUTS, values)
        write(self._values, child * OUTPUTS, values)
        self._utility[child] = self._at_a_glance[child] = odds * utility(self._context, ahead, values)

    def _weigh_moves(self, node: int, is_own: bool) -> None:
        """Leave in `_by_move` how likely each is to be chosen, where the best has 1."""
        by_move, moves = self._by_move, range(self._move[self._stop[node] - 1] + 1)
        haste, by_move[:] = 0.0 if is_own else HASTY_VISITS / (HASTY_VISITS + self._visits[node]), 0
        for child in range(self._first[node], self._stop[node]):
            by_move[self._move[child]] += (1 - haste) * self._utility[child] + haste * self._at_a_glance[child]
        best, temperature = max(by_move[move] for move in moves), OWN_TEMPERATURE if is_own else OTHERS_TEMPERATURE
        for move in moves:
            by_move[move] = portable_exp(float(by_move[move] - best) * (1 / temperature))

    def _back_up(self, node: int, ahead: Lookahead) -> None:
        """At the root the roll-outs are spread wider, since every move there must be valued well."""
        is_own, mean, total = ahead.mover == ahead.seat, no_values(), 0.0
        self._weigh_moves(node, is_own)
        for child in range(self._first[node], self._stop[node]):
            liking, odds = float(self._by_move[self._move[child]]), float(self._odds[child])
            self._share[child] = odds * ((math.sqrt(liking) if node == 0 else liking) + LEAST_SHARE)
            weight = odds * liking * (liking * liking if is_own else 1.0)
            mean, total = mean + read_values(self._values, child * OUTPUTS) * weight, total + weight
        kept = GLANCE_VISITS / (GLANCE_VISITS + float(self._visits[node]))
        values = mean * ((1 - kept) / total) + read_values(self._glance, node * OUTPUTS) * kept
        write(self._values, node * OUTPUTS, values)
