"""Rewrites for the host's own code, which needs no checks. A check keeps LLVM from unrolling or vectorising a loop."""

from __future__ import annotations

import math
import operator
from typing import Any

from impar_sim.compiler.library.intrinsics import Record, c_function, is_static, variable
from impar_sim.compiler.library.rewriting import HOST_REWRITES, expanded, modular
from impar_sim.compiler.library.sequences import Range


class _Counted(Record):
    """The cursor of a loop over a range with a step. It counts down, so LLVM knows how many turns there are."""

    number: int
    step: int
    left: int

    def __bool__(self) -> bool:
        return self.left > 0

    def _first(self) -> int:
        return self.number

    @modular
    def _rest(self) -> _Counted:
        return _Counted(self.number + self.step, self.step, self.left - 1)


@expanded
@modular
def _range(first: Any, stop: Any = None, step: Any = 1, /) -> Range | _Counted:
    """A range. With a literal step above 1 it can only be looped over."""
    if stop is None or not is_static(step) or step <= 1:
        return range(first) if stop is None else range(first, stop, step)  # type: ignore[return-value]
    start = variable(operator.index(first))
    return _Counted(start, step, (operator.index(stop) - start + step - 1) // step)


def _sqrt(number: Any) -> float:
    return c_function("llvm.sqrt", float(number))


HOST_REWRITES.update({range: _range, math.sqrt: _sqrt})
