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
from impar_sim.running.matchups import FinishedGame, Tally
from impar_sim.stats.moments import moments_by_name


def outcome_of(state: State) -> np.ndarray:
    """[seat, 2]: its share of the win, and its points."""
    outcome, winners = np.zeros((state.setup.players, 2)), state.winners
    outcome[winners, 0], outcome[:, 1] = 1 / len(winners), np.sum(state.scores, axis=0)
    return outcome


@dataclass(frozen=True)
class LuckRemover:
    """An examiner. It keeps the moments of wins and points for each entry and seat, and for a rival and its gap."""

    judge: Judge

    @property
    def key(self) -> str:
        return f"luck {self.judge.key}"

    def prepare(self, setup: Setup) -> None:
        self.judge.prepare(setup)

    def examine(self, deals: Sequence[Sequence[FinishedGame]], stop: np.ndarray | None) -> Tally:
        return Tally(moments=moments_by_name(map(self._rows, deals)))

    def _rows(self, games: Sequence[FinishedGame]) -> dict[str, list[np.ndarray]]:
        rows = defaultdict(list)
        for _, state, by_rival in games:
            adjusted, entries = outcome_of(state) - self.judge.true_luck(state), state.entries
            if by_rival:
                rows["rival"].append(adjusted[entries.index(0)])
                continue
            for seat, entry in enumerate(entries):
                rows[f"entry {entry}"].append(adjusted[seat])
                rows[f"seat {seat}"].append(adjusted[seat])
        if "rival" in rows:
            rows["difference"] = list(np.subtract(rows["entry 0"], rows["rival"]))
        return rows
