"""CMA-ES over a strategy's numeric parameters."""

import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from impar_sim.errors import needs_extra
from impar_sim.strategies.defining.parameters import Parameter
from impar_sim.strategies.defining.strategy import Strategy

WIDEST_BOUNDS = 200  # in usual steps: wider ones are a limit, and no hint of where to look
_UNBOUNDED = 1e80


def import_cma() -> Any:
    with needs_extra("tune", "tune"):
        import cma
    return cma


def candidates_for(parameters: int) -> int:
    """How many a generation tries: CMA-ES's usual number, but at least 8."""
    return max(8, 4 + int(3 * math.log(parameters)))


class ParameterSearch:
    """Proposes variants of a strategy, a generation at a time.

    CMA-ES sees each parameter as a number of steps from its starting value, so that all have the same scale.
    """

    def __init__(self, start: Strategy, tuned: Sequence[Parameter], seed: int) -> None:
        self._start = start
        self._names = [parameter.name for parameter in tuned]
        self._origin = np.array([start.params[name] for name in self._names], float)
        self._low = np.array([parameter.low for parameter in tuned])
        self._high = np.array([parameter.high for parameter in tuned])
        self._is_whole = np.array([parameter.kind is int for parameter in tuned])
        self._steps = self._first_steps()
        self._cma = self._new_cma(seed)
        self._points: list[np.ndarray] = []

    def _first_steps(self) -> np.ndarray:
        """A quarter of each parameter's range, or half of its size if the range is too wide to be a guide."""
        least_size = np.where(self._is_whole, 4, 1)
        usual = np.maximum(np.abs(self._origin), least_size) / 2
        width = self._high - self._low
        return np.maximum(np.where(width <= WIDEST_BOUNDS * usual, width / 4, usual), 1e-12)

    def _new_cma(self, seed: int) -> Any:
        """CMA-ES needs two dimensions, so a lone parameter gets an idle companion."""
        idle = [None] if len(self._names) == 1 else []
        bounds = []
        for side in (self._low, self._high):
            in_steps = (side - self._origin) / self._steps
            bounds.append([bound if abs(bound) < _UNBOUNDED else None for bound in in_steps] + idle)
        generator = np.random.default_rng(seed)
        options = {
            "bounds": bounds,
            "popsize": candidates_for(len(self._names)),
            "randn": lambda *shape: generator.standard_normal(shape),
            "seed": math.nan,  # leaves NumPy's global generator alone
            "verbose": -9,
        }
        return import_cma().CMAEvolutionStrategy(np.zeros(len(self._names) + len(idle)), 1.0, options)

    def propose(self) -> list[Strategy]:
        """The next generation's candidates."""
        self._points = self._cma.ask()
        return [self._variant_at(point) for point in self._points]

    def learn(self, win_rates: Sequence[float]) -> None:
        """Take in how well the last candidates did."""
        # cma sorts with NumPy's default, which orders ties differently on different processors. So it is given ranks.
        best_first = np.argsort([-rate for rate in win_rates], kind="stable")
        ranks = np.argsort(best_first)
        with warnings.catch_warnings(action="ignore"):
            self._cma.tell(self._points, ranks.astype(float).tolist())

    def centre(self) -> Strategy:
        """The variant at the search's mean. It is a better guess than the luckiest candidate."""
        return self._variant_at(self._cma.result.xfavorite)

    def _variant_at(self, point: np.ndarray) -> Strategy:
        exact = self._origin + self._steps * point[: len(self._names)]
        to_four_digits = [float(f"{value:.4g}") for value in exact]
        values = np.clip(np.where(self._is_whole, exact.round(), to_four_digits), self._low, self._high)
        return self._start.with_params(**dict(zip(self._names, values, strict=True)))
