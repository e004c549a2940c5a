"""Programs drawn from a grammar of all that compiles, each held against the interpreter.

These are a few seeds of each kind. tools/hunt.py tries as many as there is time for.
"""

import pytest

from tests.support.project import slow
from tests.support.random_programs import KINDS, program_for


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seeds", [[8], slow(range(8))], ids=["quick", "more"])
def test_random_programs_give_what_their_python_gives(kind, seeds):
    assert sum(KINDS[kind][1](program_for(kind, seed)) for seed in seeds) > 10 * len(seeds)
