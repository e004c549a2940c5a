"""Results with the luck taken out, as in AIVAT (Burch and others, 2018).

At each deal and each tile turned up, it subtracts the change in the evaluator's opinion, less the mean of that change
over all that could have happened. The mean uses the true chances: on a shuffled rack they are even over the tiles of
that colour which the mover really holds. A sorted rack and `cheater` have no such term. A deal's mean is over 32 other
deals, from a stream that the game never uses. Each term therefore has mean 0, however poor the model is.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from impar_sim.ai.judging.judge import Judge
from impar_sim.engine.driver.state import State
from impar_sim.engine.setups import Setup
from impar_sim.running.collectors import Examiner, FinishedGame
from impar_sim.stats.moments import Moments, moments_by_name


def outcome_of(state: State) -> np.ndarray:
    """Each seat's share of the win and its points in a finished game, as [seat, 2]."""
    outcome = np.zeros((state.setup.players, 2))
    winners = state.winners
    outcome[winners, 0] = 1 / len(winners)
    outcome[:, 1] = np.sum(state.scores, axis=0)
    return outcome


@dataclass(frozen=True)
class LuckRemover(Examiner):
    """An examiner that keeps the moments of wins and points, less their luck.

    It has them for each entry and each seat, and for any rival and its difference from the first entry.
    """

    judge: Judge
    subtally = Moments

    @property
    def key(self) -> str:
        return f"luck {self.judge.key}"

    def prepare(self, setup: Setup) -> None:
        self.judge.prepare(setup)

    def examine(self, deals: Sequence[Sequence[FinishedGame]], stop: np.ndarray | None) -> Moments:
        return Moments(moments_by_name(map(self._rows, deals)))

    def _rows(self, games: Sequence[FinishedGame]) -> dict[str, list[np.ndarray]]:
        rows = defaultdict(list)
        for _, state, by_rival in games:
            adjusted = outcome_of(state) - self.judge.true_luck(state)
            entries = state.entries
            if by_rival:
                rows["rival"].append(adjusted[entries.index(0)])
                continue
            for seat, entry in enumerate(entries):
                rows[f"entry {entry}"].append(adjusted[seat])
                rows[f"seat {seat}"].append(adjusted[seat])
        if "rival" in rows:
            rows["difference"] = list(np.subtract(rows["entry 0"], rows["rival"]))
        return rows
