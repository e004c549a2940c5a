"""A helper that its author gave to Numba keeps Numba's meaning in a compiled strategy."""

from impar_sim import Game, decide
from tests.support.heuristics import assert_cases_as_python, heuristic


def test_a_helper_keeps_its_own_signature(write):
    helper = "@numba.njit('int64(int64)')\ndef whole(x):\n    return x / 2\n"
    strategy = heuristic(write, "return whole(move.colour)", helper)
    assert_cases_as_python(strategy, 1)
    assert set(decide(strategy, Game()).prices.values()) <= {0, 1, 2}


def test_a_parallel_helper_survives_the_cache(write, cli):
    helper = "@numba.njit(parallel=True, cache=True)\ndef f(n):\n    t = 0\n"
    helper += "    for i in numba.prange(n):\n        t += i\n    return t\n"
    heuristic(write, "return f(move.colour)", helper)
    one, other = (
        cli("match", "mine", "mine", "--plugin", "mine.py", "--games", 9, "--seed", 1).stdout for _ in range(2)
    )
    assert one == other
