"""Faults to plant in the compiler and in the fingerprint, and the plug-ins that show them."""

import operator
import textwrap

import pytest

import impar_sim
from impar_sim.compiler import opcodes
from impar_sim.compiler.host import Role
from impar_sim.native import cache
from impar_sim.strategies.compiling.compilation import Compilation
from impar_sim.strategies.fingerprints import references

FALLS_BACK = "is played by plain Python in this run"
OTHERS = ["random"] * 3
# Line 6 of its plug-in subtracts.
SUBTRACTS = """
    def gap(view, move):
        held = view.held(move.colour)
        left = view.tiles_left - held
        return left

    @impar_sim.heuristic
    def mine(view, move, weight=1.0):
        return weight * gap(view, move)
"""
USES_SIGN = "@impar_sim.heuristic\ndef mine(view, move):\n    return SIGN * view.held(move.colour)\n"
_HEADER = "import functools, itertools, random, time\nimport impar_sim\nimport numpy as np\n"


def load_mine(write, text):
    """Load mine.py, in which this text starts at line 4, and return its last strategy if it has one."""
    strategies = impar_sim.load_plugin(write("mine.py", _HEADER + textwrap.dedent(text).lstrip()))
    return strategies[-1] if strategies else None


def table_of(lineup, games=40, **options):
    return impar_sim.match(lineup, games, seed=1, **options).table


def make_subtraction_add(monkeypatch):
    """Have the compiler take each `-` in mine.py for `+`."""
    usual = opcodes.OPCODES["APPLY"]

    def faulty(frame, pair):
        is_planted = pair[0] is operator.sub and frame.function.role is Role.AUTHOR
        usual(frame, (operator.add, 2) if is_planted and frame.place.file.endswith("mine.py") else pair)

    monkeypatch.setitem(opcodes.OPCODES, "APPLY", faulty)


def make_this_workers_compiler_faulty():
    """The same for good, in a worker. It then keeps what it compiles to itself, and takes nothing of its client's."""

    def program(self, flags):
        return cache.program(f"{self.key} on a worker", flags, "", lambda: self._translation.linked(flags), keep=False)

    make_subtraction_add(pytest.MonkeyPatch())
    Compilation.program = program


def hide_sign_from_fingerprints(monkeypatch):
    """Have a fingerprint take the global SIGN for 0, so that an edit to it leaves stale code in the cache."""
    usual = references.globals_in

    def blind(function):
        return {name: 0 if name == "SIGN" else value for name, value in usual(function).items()}

    monkeypatch.setattr(references, "globals_in", blind)
