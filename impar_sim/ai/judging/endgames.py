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

NEXT_TO_NONE = 0.02  # of the wins, in LANES replays
DECIDES = 0.5  # a change in another player's chance
_FIRST_SAMPLES = 8  # a choice is played out further only if it may decide, by so many


class Endgame:
    """Of one finished game. `seed` fixes the replays."""

    def __init__(self, game: State, player: Player, seed: int, stop: np.ndarray | None) -> None:
        self._seed, self._table = seed, Table(game.setup, player.depth + 1, stop)
        self._policies = [player.policy(game.setup)] * game.setup.players
        states = list(itertools.takewhile(lambda state: not state.over, states_of(game)))
        self._last_round = [state for state in states if state.rounds == game.rounds]
        self.left_behind: list[int] = []
        if game.rounds > 1:
            before = states[-len(self._last_round) - 1]  # only the last tile of the round before is still to play
            chances = self._chances(before, before.view().moves[0], LANES, as_dealt=True)
            self.left_behind = np.flatnonzero(chances < NEXT_TO_NONE).tolist()

    def has_kingmaker(self) -> bool:
        return bool(self.left_behind) and any(
            self._decides(state, _FIRST_SAMPLES, 0.7 * DECIDES) and self._decides(state, LANES, DECIDES)
            for state in self._last_round
            if (view := state.view()).seat in self.left_behind and len(view.moves) > 1
        )

    def _decides(self, state: State, samples: int, least: float) -> bool:
        """Whether the choice takes so much chance from one of the others, and gives it to another of them."""
        view = state.view()
        chances = np.array([self._chances(state, move, samples) for move in view.moves])
        changes = np.delete(chances[:, None] - chances, view.seat, axis=2)
        return bool((np.minimum(changes.max(axis=2), -changes.min(axis=2)) >= least).any())

    def _chances(self, state: State, move: Move, samples: int, as_dealt: bool = False) -> np.ndarray:
        self._table.load(by_hand.with_stream(state, self._seed))
        chances: np.ndarray = self._table.try_move(move, self._policies, samples, as_dealt).by_seat.mean(axis=1) / WIN
        return chances
