"""Where the project is, how to run its command, and how to mark a slow case."""

import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "impar_sim"]


def slow(*values):
    """One case of a parametrized test, which `make test` leaves to `make test-all`."""
    return pytest.param(*values, marks=pytest.mark.slow)
