"""Who enters the last round with next to no chance, and whether such a player chooses the winner.

Both are found by letting the table's own strategy play on from that moment, so they need no model.
"""

import itertools

import numpy as np

from impar_sim.engine.driver import by_hand
from impar_sim.engine.driver.state import State
from impar_sim.engine.driver.table import LANES, Table
from impar_sim.engine.rules import WIN
from impar_sim.engine.tiles import Move
from impar_sim.game.referee import states_of
from impar_sim.strategies.compiling.player import Player

NEXT_TO_NONE = 0.02  # a player is left behind who wins less than this share of LANES replays
DECIDES = 0.5  # a choice picks the winner if it moves this much chance between two other players
# A choice is played out in full only if a few samples show that it nearly does.
_FIRST_SAMPLES = 8
_NEARLY_DECIDES = 0.7 * DECIDES


class Endgame:
    """The last round of one finished game. `left_behind` has the seats that entered it with next to no chance."""

    def __init__(self, game: State, player: Player, seed: int, stop: np.ndarray | None) -> None:
        """`player` plays every seat in the replays, and `seed` fixes them."""
        self._seed = seed
        self._table = Table(game.setup, player.depth + 1, stop)
        self._policies = [player.policy(game.setup)] * game.setup.players
        states = list(itertools.takewhile(lambda state: not state.over, states_of(game)))
        self._last_round = [state for state in states if state.rounds == game.rounds]
        self.left_behind: list[int] = []
        if game.rounds > 1:
            before = states[-len(self._last_round) - 1]  # only the last tile of the round before is still to play
            chances = self._chances(before, before.view().moves[0], LANES, as_dealt=True)
            self.left_behind = np.flatnonzero(chances < NEXT_TO_NONE).tolist()

    def has_kingmaker(self) -> bool:
        """Whether a player who was left behind had a choice in the last round that picks the winner."""
        if not self.left_behind:
            return False
        for state in self._last_round:
            view = state.view()
            if view.seat not in self.left_behind or len(view.moves) == 1:
                continue
            if self._decides(state, _FIRST_SAMPLES, _NEARLY_DECIDES) and self._decides(state, LANES, DECIDES):
                return True
        return False

    def _decides(self, state: State, samples: int, least: float) -> bool:
        """Whether the choice can take at least so much chance from one other player, and give as much to another."""
        view = state.view()
        chances = np.array([self._chances(state, move, samples) for move in view.moves])
        others = np.delete(chances, view.seat, axis=1)
        for one, another in itertools.combinations(others, 2):
            changes = one - another
            if changes.max() >= least and changes.min() <= -least:
                return True
        return False

    def _chances(self, state: State, move: Move, samples: int, as_dealt: bool = False) -> np.ndarray:
        """Each seat's share of the wins in so many replays after a move."""
        self._table.load(by_hand.with_stream(state, self._seed))
        tried = self._table.try_move(move, self._policies, samples, as_dealt)
        return tried.by_seat.mean(axis=1) / WIN
