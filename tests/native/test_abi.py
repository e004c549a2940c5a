"""What native/abi.py assumes of Numba. Each program runs in a process of its own, so a crash is only a failure."""

import json
import os
import subprocess
import sys
import textwrap

import pytest
from llvmlite import binding, ir
from numba.core import callconv
from numba.core.runtime import nrtdynmod

from impar_sim import RunError
from impar_sim.native import abi
from impar_sim.native.jit import dispatcher
from impar_sim.native.linking import link

PRELUDE = """
import ctypes, json, pickle, numpy as np
from numba.core.runtime import rtsys
from impar_sim.native.jit import compiled, dispatcher, never_inline
from impar_sim.native.linking import link
from impar_sim.native.memory import call

def exception_of(status):
    start, size = ctypes.c_void_p.from_address(-status).value, ctypes.c_int32.from_address(8 - status).value
    return pickle.loads(ctypes.string_at(start, size))[:2]

def linked(function):
    program = link(dispatcher(function), ())
    assert program.load()
    return lambda *numbers: call(program.address, *numbers)
"""


def output_of(source):
    settings = os.environ | {"NUMBA_NRT_STATS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + textwrap.dedent(source)], capture_output=True, text=True, env=settings
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_arguments_and_results_pass_whole_and_in_order():
    source = """
        run = linked(lambda first, second, third: first - 2 * second + 4 * third)
        print(json.dumps([run(1, 0, 0), run(0, -1, 0), run(0, 0, 1), run(2**62 + 1, 2**40, -3), run(0, 0, 0)]))
    """
    assert output_of(source) == [1, 2, 4, 2**62 + 1 - 2**41 - 12, 0]


def test_an_exception_comes_back_with_its_class_and_arguments():
    source = """
        @compiled
        def inner(case):
            never_inline()
            if case == 1:
                raise KeyError("from within", 7)
            if case == 2:
                raise ValueError
            return 5

        run = linked(lambda case, _, __: inner(case))
        found = [exception_of(run(case, 0, 0)) for case in (1, 2)]
        print(json.dumps([run(0, 0, 0), *([kind.__name__, arguments] for kind, arguments in found)]))
    """
    assert output_of(source) == [5, ["KeyError", ["from within", 7]], ["ValueError", []]]


def test_each_allocation_is_freed_once_and_not_while_it_is_in_use():
    source = """
        @compiled
        def tail_of(length, value):
            never_inline()
            return np.full(length, value)[1:]

        def total(length, count, _):
            kept = [tail_of(length, value) for value in range(count)]
            for value in range(count):  # these would take the place of any that was freed too soon
                tail_of(length, -1)
            return sum([each.sum() for each in kept])

        run = linked(total)
        before = rtsys.get_allocation_stats()
        answer = run(11, 100, 0)
        after = rtsys.get_allocation_stats()
        print(json.dumps([answer, after.mi_alloc - before.mi_alloc, after.mi_free - before.mi_free]))
    """
    answer, made, freed = output_of(source)
    assert answer == 10 * sum(range(100)) and made == freed >= 200


@pytest.mark.parametrize(
    ("module", "name", "other", "what"),
    [
        (callconv, "excinfo_t", ir.LiteralStructType([ir.IntType(32), ir.IntType(8).as_pointer()]), "exception"),
        (callconv, "RETCODE_OK", ir.IntType(32)(1), "status codes"),
        (nrtdynmod, "_meminfo_struct_type", ir.LiteralStructType([ir.IntType(32)] * 2), "reference counts"),
    ],
)
def test_a_numba_that_differs_is_refused_before_any_code_runs(module, name, other, what, monkeypatch):
    made = dispatcher(lambda first, second, third: first)
    link(made, ())
    monkeypatch.setattr(module, name, other)
    with pytest.raises(RunError, match=f"assumes of its {what}"):
        link(made, ())


def test_another_calling_convention_is_refused():
    module = binding.parse_assembly(
        "declare i32 @same(ptr, ptr, i64, i64, i64)\ndeclare i32 @other(ptr, i64, i64, i64)"
    )
    abi.check(module.get_function("same"))
    with pytest.raises(RunError, match="assumes of its calling convention"):
        abi.check(module.get_function("other"))
