"""Working out the rest of a round in full, by expectimax (Michie, 1966) with a transposition table.

Each player makes their own best move, as in max-n (Luckhardt and Irani, 1986), and is taken to know what the searcher
knows. Where another round follows, the evaluator values the standings that this one leaves.
"""

import math

import numpy as np

from impar_sim.ai.evaluator import ONE_POINT_EACH, Values, no_values, points_lead, read_values, utility, values_of
from impar_sim.ai.network import OUTPUTS, POINTS, Context, place_of, seat_of
from impar_sim.engine.information.lookahead import Lookahead, stepped
from impar_sim.engine.information.transpositions import key_of, shared_points, sure_winner, tiles_key
from impar_sim.engine.tiles import NONE, Move
from impar_sim.native.vectors import element, write

STEPS_A_POSITION = 25  # the solver makes about so many moves in the time that the evaluator takes over a position
STEPS_A_SLOT, MOST_SLOTS = 12, 1 << 20
SURE = 1 - 1e-6
TIE_BREAK = 1e-5  # in the last round, points decide only between moves with the same chance


def may_fit(ahead: Lookahead, work: float) -> bool:
    """Whether it is worth trying, by Knuth's estimate (1975) of the tree. Most of that is never visited."""
    steps, ways = work * STEPS_A_POSITION, 1.0
    most = steps * math.sqrt(steps * math.sqrt(steps))  # to the power 1.75, with the same digits everywhere
    while ahead.disputes_left and ways <= most:
        move = ahead.moves[0]
        ways *= _branches_of(ahead)
        ahead = stepped(ahead, move, 0 if ahead.naming else ahead.odds(move).tiles.lowest)
    return ways <= most


def _branches_of(ahead: Lookahead) -> int:
    """How many positions may follow this one."""
    return len(ahead.moves) if ahead.naming else sum(len(ahead.odds(move).tiles) for move in ahead.moves)


class Solver:
    """For the positions that follow from one view. Once it `gave_up`, what it answers means nothing."""

    def __init__(self, context: Context, work: float) -> None:
        self.context, self.steps_left, slots = context, int(work * STEPS_A_POSITION), 64
        while slots < MOST_SLOTS and slots * STEPS_A_SLOT < self.steps_left:
            slots *= 2
        self._keys, self._values = np.zeros(slots, np.int64), np.empty(slots * OUTPUTS, np.float32)
        self._last_best = np.zeros(slots, np.int8)  # with the same tiles and other scores, which is worth trying first
        self._scratch = np.zeros(OUTPUTS, np.float32)

    @property
    def gave_up(self) -> bool:
        return self.steps_left < 0

    def values_after(self, ahead: Lookahead, move: Move, least: float = -1.0) -> Values:
        """It stops early, as in Star1 (Ballard, 1983), once the mover's chance cannot come up to `least`."""
        if ahead.naming:
            return self.values_of(stepped(ahead, move, 0))
        odds, mean, unknown = ahead.odds(move), no_values(), 1.0
        place = place_of(self.context.game, ahead, ahead.mover)
        for tile in odds.tiles:
            mean = mean + self.values_of(stepped(ahead, move, tile.value)) * odds[tile.value]
            unknown -= odds[tile.value]
            if element(mean, place) + unknown < least:
                break
        return mean

    def values_of(self, ahead: Lookahead) -> Values:
        """Once the game is decided, the points are those scored so far."""
        self.steps_left -= 1
        if self.gave_up:
            return no_values()
        if ahead.turn or ahead.naming:
            return self._best(ahead)
        winner = sure_winner(ahead)
        if winner != NONE:
            return self._won_by(ahead, winner)
        key, shared = key_of(ahead), read_values(ONE_POINT_EACH, 0) * float(shared_points(ahead))
        slot = key & len(self._keys) - 1
        if self._keys[slot] == key:
            return read_values(self._values, slot * OUTPUTS) + shared
        if ahead.disputes_left:
            values = self._best(ahead)
        else:
            values = values_of(self.context, ahead)
            self.steps_left -= 0 if ahead.over else STEPS_A_POSITION
        if not self.gave_up:
            self._keys[slot] = key
            write(self._values, slot * OUTPUTS, values - shared)
        return values

    def utility(self, ahead: Lookahead, values: Values) -> float:
        """What the mover maximises."""
        if not self._is_last(ahead):
            return utility(self.context, ahead, values)
        chance = element(values, place_of(self.context.game, ahead, ahead.mover))
        return chance + TIE_BREAK * points_lead(self.context, ahead, values)

    def _is_last(self, ahead: Lookahead) -> bool:
        return ahead.round == self.context.game.rounds - 1

    def _won_by(self, ahead: Lookahead, winner: int) -> Values:
        for place in range(ahead.players):
            seat = seat_of(self.context.game, ahead, place)
            self._scratch[place], self._scratch[POINTS + place] = seat == winner, ahead.round_score(seat)
        return read_values(self._scratch, 0)

    def _best(self, ahead: Lookahead) -> Values:
        moves, context = ahead.moves, self.context
        if len(moves) == 1:
            return self.values_after(ahead, moves[0])
        slot, place = tiles_key(ahead) & len(self._keys) - 1, place_of(context.game, ahead, ahead.mover)
        first = min(int(self._last_best[slot]), len(moves) - 1)
        best, most, least = no_values(), -np.inf, -1.0
        for tried in range(len(moves)):
            index = first if tried == 0 else tried - (tried <= first)
            values = self.values_after(ahead, moves[index], least)
            chance, found = element(values, place), self.utility(ahead, values)
            if found > most:
                best, most, self._last_best[slot] = values, found, index
                least = chance - 100 * TIE_BREAK if self._is_last(ahead) else -1.0
                if chance > SURE:
                    break
        return best
