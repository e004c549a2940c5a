"""Borrowing generators of random numbers, so that an author's code can be run from a seed without disturbing them."""

import contextlib
import random
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from impar_sim.strategies.inspecting.muting import BORROWING

# The generators behind the functions of `random` and `np.random`. Their state is the process's, and no strategy's.
SHARED_GENERATORS = (random.random.__self__, np.random.mtrand._rand)  # type: ignore[attr-defined]


@contextlib.contextmanager
def borrowed(generators: Iterable[Any]) -> Iterator[None]:
    """Inside, no other thread borrows any generator. Afterwards each of these goes on from where it was."""
    with BORROWING, contextlib.ExitStack() as stack:
        for generator in generators:
            if isinstance(generator, random.Random):
                stack.callback(generator.setstate, generator.getstate())
            elif isinstance(generator, np.random.RandomState):
                stack.callback(generator.set_state, generator.get_state(legacy=False))
            else:
                stack.callback(setattr, generator.bit_generator, "state", generator.bit_generator.state)
        yield
