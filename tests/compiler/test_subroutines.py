"""A subroutine is compiled apart from the programs that call it."""

from typing import NamedTuple

import numpy as np

from impar_sim.compiler.kernels import subroutine
from impar_sim.compiler.translation import translate_kernel
from impar_sim.native.memory import call, set_word
from impar_sim.native.symbols import demand, link_flag

doubles = link_flag("doubles")
is_demanded = link_flag("demanded")
turn_on = demand("demanded")


class Pair(NamedTuple):
    first: int
    second: int


@subroutine("a difference")
def put_difference(address: int, pair: Pair) -> None:
    turn_on()
    if pair.first < pair.second:
        raise ValueError
    set_word(address, 0, (pair.first - pair.second) * (2 if doubles() else 1))


def caller(address, first, second):
    put_difference(address, Pair(first, second))
    return int(is_demanded())


def test_it_follows_its_callers_flags_and_passes_on_its_demands_and_failures(tmp_path, monkeypatch):
    monkeypatch.setenv("IMPAR_SIM_CACHE", str(tmp_path))  # the cache does not notice an edit to this file
    translation = translate_kernel(caller)
    programs = {factor: translation.linked(flags) for factor, flags in [(1, ()), (2, ("doubles",))]}
    assert all(program.load() for program in programs.values())
    out = np.zeros(1, np.int64)
    for factor, program in programs.items():
        assert call(program.address, out.ctypes.data, 7, 2) == 1
        assert out[0] == 5 * factor
        status = call(program.address, out.ctypes.data, 2, 7)
        assert program.failures.explain(-status) == "put_difference raises an exception"
