"""What native/abi.py assumes of Numba. The programs run in a process of their own, so a crash is only a failure."""

import json
import os
import subprocess
import sys

import pytest
from llvmlite import ir
from numba.core.runtime import nrtdynmod

from impar_sim import RunError
from impar_sim.native import abi

PROGRAMS = """
import json, numba, numpy as np
from numba.core.runtime import rtsys
from impar_sim.compiler.translation import translate_kernel
from impar_sim.native.memory import call

@numba.njit
def tail_of(length, value):
    return np.full(length, value)[1:]

@numba.njit
def total_of(length, count):
    kept = [tail_of(length, value) for value in range(count)]
    for value in range(count):  # these would take the place of any that was freed too soon
        tail_of(length, -1)
    return sum([each.sum() for each in kept])

@numba.njit("int64(int64)")
def factorial(number):
    if number < 0:
        raise ValueError
    return number * factorial(number - 1) if number else 1

def main(length, count, number):
    return total_of(length, count) + int(tail_of(3, 1).sum()) + factorial(number)

program = translate_kernel(main).linked(())
assert program.load()
before = rtsys.get_allocation_stats()
answer = call(program.address, 11, 100, 5)
after = rtsys.get_allocation_stats()
failure = program.failures.explain(-call(program.address, 1, 1, -1))
print(json.dumps([answer, after.mi_alloc - before.mi_alloc, after.mi_free - before.mi_free, failure]))
"""


def test_helpers_can_recurse_and_raise_and_each_allocation_is_freed_once():
    settings = os.environ | {"NUMBA_NRT_STATS": "1"}
    done = subprocess.run([sys.executable, "-c", PROGRAMS], capture_output=True, text=True, env=settings)
    assert done.returncode == 0, done.stderr
    answer, made, freed, failure = json.loads(done.stdout)
    assert answer == 10 * sum(range(100)) + 2 + 120
    assert made == freed >= 200
    assert failure == "factorial raises an exception"


def test_a_numba_that_counts_references_otherwise_is_refused(monkeypatch):
    abi.check()
    monkeypatch.setattr(nrtdynmod, "_meminfo_struct_type", ir.LiteralStructType([ir.IntType(32)] * 2))
    with pytest.raises(RunError, match="assumes of its reference counts"):
        abi.check()
