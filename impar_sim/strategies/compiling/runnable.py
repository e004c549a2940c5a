"""What a Player and a Ruler have in common."""

import threading
from typing import Any

import numpy as np

from impar_sim.compiler.failures import Place
from impar_sim.compiler.kernels import Flags
from impar_sim.native.linking import Program
from impar_sim.native.memory import Callback
from impar_sim.strategies.compiling.compilation import Compilation
from impar_sim.strategies.defining.parameterised import Function
from impar_sim.strategies.fingerprints.references import References


class Runnable:
    """A strategy or a house rule that is ready for the engine, compiled or as plain Python.

    The engine is given the address of a record. That holds the address of the code to call, then that of the Python to
    call if the code gives up, and then what they read, such as the parameters.
    """

    title: str  # as messages name it
    references: References
    compilation: Compilation
    in_python: bool
    slow_lines: set[str]  # those that need Python, each with the reason; more may show as it plays

    def __init__(self, function: Function) -> None:
        self.function = function  # as its author wrote it
        self.place = Place(function.__code__.co_filename, function.__code__.co_firstlineno)
        self.is_audited = False
        self.is_distrusted = False  # whether the audit has found its compiled code wrong
        self._programs: dict[Flags, Program] = {}
        self._records: dict[Any, tuple[np.ndarray, Callback]] = {}  # each with its Python, which must stay alive
        self._lock = threading.Lock()

    def program(self, flags: Flags) -> Program:
        """The machine code that plays for it. It stays the same even after the cache has dropped it."""
        if flags not in self._programs:
            self._programs[flags] = self.compilation.program(flags)
        return self._programs[flags]

    def distrust(self) -> None:
        """Have Python play for it from now on, also at the tables that already have its address."""
        with self._lock:
            self.is_distrusted = True
            self.in_python = True
            for record, python in self._records.values():
                record[0] = python.address
