"""Batched strategies: plain Python that prices many decisions in one call."""

from __future__ import annotations

import inspect
import sys
import threading
import types
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, overload

import numpy as np

from impar_sim.engine.external.slots import BadRow, BatchAnswerer
from impar_sim.engine.information import observation
from impar_sim.errors import InputError, brief
from impar_sim.strategies.defining import registry
from impar_sim.strategies.defining.parameters import Bounds
from impar_sim.strategies.defining.strategy import Function, Strategy
from impar_sim.strategies.inspecting.ownership import NEIGHBOURS


@dataclass(frozen=True)
class Batch:
    """Decisions, a row for each. The arrays are yours to keep. docs/models.md explains the columns.

    `observations` is (n, size) float32, and `legal` (n, actions) bool. `random` has a number from 0 up to 1 for each
    row, from its game's seeded stream. `names` and `actions` name the columns, and `version` is theirs.
    """

    observations: np.ndarray
    legal: np.ndarray
    random: np.ndarray
    names: ClassVar[tuple[str, ...]] = observation.NAMES
    actions: ClassVar[tuple[str, ...]] = observation.ACTION_NAMES
    version: ClassVar[int] = observation.VERSION

    def __len__(self) -> int:
        return len(self.observations)


def answering(function: Callable[[Batch], Any]) -> BatchAnswerer:
    """What the engine calls with many decisions: it gives the cheapest legal action of each, and all the prices."""
    turn = threading.RLock()  # few models may be called from two threads at once

    def answer(observations: np.ndarray, legal: np.ndarray, bits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        random = (bits.view(np.uint64) >> np.uint64(11)) / 2**53  # a float has room for the top 53 bits
        with turn:
            prices = _as_prices(function(Batch(observations, legal.copy(), random)), legal.shape)
        offered = np.where(legal, prices, np.inf)
        actions = offered.argmin(axis=1)  # a NaN counts as the least
        cheapest = offered[np.arange(len(legal)), actions]
        is_nan = np.isnan(cheapest)
        if is_nan.any():
            row = int(is_nan.argmax())
            name = observation.ACTION_NAMES[actions[row]]
            raise BadRow(f"it priced the legal action {name} at nan in row {row}; return numbers", row)
        # Where every legal action costs infinity, argmin may have picked an illegal one.
        priceless = cheapest == np.inf
        actions[priceless] = legal[priceless].argmax(axis=1)
        return actions, prices

    return answer


def _as_prices(answer: Any, shape: tuple[int, ...]) -> np.ndarray:
    """A model's answer as an array of this shape. It may be a PyTorch tensor."""
    prices = np.asarray(answer.detach().cpu() if hasattr(answer, "detach") else answer)
    if prices.dtype.kind not in "biuf":
        raise TypeError(f"it returned {brief(answer)}; return an array of numbers of shape {shape}")
    if prices.shape != shape:
        raise ValueError(f"it returned an array of shape {prices.shape}; return a price for each action, shape {shape}")
    return prices


def _calling(model: Any, caller: types.FrameType) -> Function:
    """A plain function that calls an object, as if its author had written it where they called `batched`."""
    code = compile("lambda batch: model(batch)", caller.f_code.co_filename, "eval").co_consts[0]
    namespace = {name: each for name, each in caller.f_globals.items() if name in ("__name__", "__file__", NEIGHBOURS)}
    function = types.FunctionType(code.replace(co_firstlineno=caller.f_lineno), namespace | {"model": model})
    function.__name__ = getattr(model, "__name__", type(model).__name__)
    function.__doc__ = None
    return function


@overload
def batched(function: Function, *, name: str | None = ..., bounds: Bounds | None = ...) -> Strategy: ...
@overload
def batched(*, name: str | None = ..., bounds: Bounds | None = ...) -> Callable[[Function], Strategy]: ...
def batched(function: Function | None = None, *, name: str | None = None, bounds: Bounds | None = None) -> Any:
    """Make a strategy of `function(batch, ...)`, or of any callable object, which prices many decisions at once.

    It gets a Batch, and returns an array with a row for each decision and a column for each action. The cheapest
    legal action is made, the first of equals. It runs as plain Python. The arguments are as for `strategy`.
    """
    caller = sys._getframe(1)

    def define(model: Function) -> Strategy:
        if not callable(model) or inspect.isclass(model):
            raise InputError(f"batched needs a function, or an object that can be called; got {brief(model)}")
        plain = model if inspect.isfunction(model) else _calling(model, caller)
        called = "model" if name is None and plain.__name__ == "<lambda>" else name
        made = Strategy(plain, "batched", called, bounds or {}, interpreted=True)
        registry.register(made)
        return made

    return define if function is None else define(function)
