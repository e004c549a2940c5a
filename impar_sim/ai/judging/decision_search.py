"""The search of one decision, as the judge asks for it: the solver's answer, or more roll-outs of a move."""

from typing import NamedTuple

import numpy as np

from impar_sim.ai.evaluator import context_for
from impar_sim.ai.network import usual_temperature
from impar_sim.ai.search.roll_outs import ROW, RollOuts
from impar_sim.ai.search.solver import Solver, may_fit
from impar_sim.compiler.kernels import kernel
from impar_sim.engine.driver.state import State
from impar_sim.engine.driver.table import Table
from impar_sim.engine.information.deciding import open_decision
from impar_sim.engine.information.view import View
from impar_sim.native.memory import Block
from impar_sim.native.requests import FloatRows, Floats, Packed, reader
from impar_sim.native.splitmix import draw
from impar_sim.native.vectors import element

_SOLVE = -1  # in place of a move's index


class _Request(NamedTuple):
    weights: Floats
    out: FloatRows  # a row for each roll-out, or for the solver each move's chance
    work: float
    temperature: float
    seed: int
    first: int  # the number of the first roll-out


_request_at = reader(_Request)


def _solve(view: View, request: _Request) -> None:
    """Write each move's chance by the solver. One is left as it was if the solver gives up."""
    ahead = view.lookahead
    if may_fit(ahead, request.work):
        solver = Solver(context_for(view, request.weights, True), request.work)
        for index, move in enumerate(ahead.moves):
            chance = element(solver.values_after(ahead, move), 0)
            if not solver.gave_up:
                request.out[index, 0] = chance


@kernel("the judge's search")
def search(table: Block, address: int, move: int) -> int:
    """Roll out the move with this index in lane 0, or with _SOLVE solve all the moves."""
    request = _request_at(address)
    view = open_decision(table, 0)
    if move == _SOLVE:
        _solve(view, request)
    else:
        roll_outs = RollOuts(view, request.weights, view.moves[move], request.temperature)
        for sample in range(len(request.out)):
            roll_outs.play(draw(request.seed, request.first + sample), request.out[sample])
    return 0


class DecisionSearch:
    """The search of one decision.

    `rows` has each move's roll-outs so far, and those with the same number are a pair.
    """

    def __init__(self, state: State, weights: np.ndarray, seed: int, stop: np.ndarray | None) -> None:
        self._state = state
        self._weights = weights
        self._seed = seed
        self._table = Table(state.setup, stop=stop)
        self.rows = [np.zeros((0, ROW), np.float32) for _ in state.view().moves]

    def solved(self, work: float) -> np.ndarray | None:
        """Each move's chance, if the rest of the round can be worked out in full with so much work."""
        unknown = np.full((len(self.rows), 1), np.nan, np.float32)
        chances = self._answer(unknown, _SOLVE, work=work)[:, 0]
        return None if np.isnan(chances).any() else chances

    def roll_out(self, move: int, samples: int) -> None:
        """Roll a move out until it has so many samples."""
        done = len(self.rows[move])
        if done < samples:
            more = self._answer(np.empty((samples - done, ROW), np.float32), move, first=done)
            self.rows[move] = np.concatenate([self.rows[move], more])

    def _answer(self, out: np.ndarray, move: int, work: float = 0.0, first: int = 0) -> np.ndarray:
        temperature = usual_temperature(self._state.setup)
        request = Packed(_Request(self._weights, out, work, temperature, self._seed, first))
        self._table.load(self._state)
        self._table.require(search, request.address, move)
        return out
