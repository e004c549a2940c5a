"""A chunk's games as collectors see them. Before the games are played, each collector asks for what it needs."""

from typing import NamedTuple

import numpy as np

from impar_sim.compiler.kernels import Kernel
from impar_sim.engine.driver.history import History
from impar_sim.engine.driver.state import State
from impar_sim.engine.setups import Setup


class Sitting:
    """One line-up's games on some deals. Whatever it hands out is empty until they have been played."""

    def __init__(self, setup: Setup, deals: range, rotations: int) -> None:
        self.setup = setup
        self.deals = deals
        self.rotations = rotations
        self.hooks: list[tuple[Kernel, int]] = []
        self.kept_states: dict[int, State] | None = None
        self.sums: list[int] = []  # the engine's own
        self._histories: dict[bool, History] = {}  # by whether they are whole
        self._outputs: list[object] = []

    def add_hook(self, kernel: Kernel, address: int, output: object) -> None:
        """Have a kernel called after each game. It is given `address`, which lies in `output`."""
        self.hooks.append((kernel, address))
        self._outputs.append(output)  # so that its memory is not freed while the kernel writes to it

    def history(self, whole: bool) -> History:
        """The games as arrays. Unless it is `whole`, it has only who sat where, and how they did."""
        if whole not in self._histories:
            self._histories[whole] = History(self.setup, self.deals, self.rotations, whole)
            self.hooks.append(self._histories[whole].hook)
        return self._histories[whole]

    def states(self) -> dict[int, State]:
        """Each finished game, by its number. This is far slower than a history."""
        if self.kept_states is None:
            self.kept_states = {}
        return self.kept_states


class Chunk(NamedTuple):
    """Some deals of a matchup, with the games of its line-up and those of any rival."""

    deals: range
    own: Sitting
    rivals: Sitting | None
    stop: np.ndarray | None  # a flag that is set when the run is to stop
