"""Strategies reach a process that has never seen their files."""

import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import impar_sim
from impar_sim import match
from tests.support.comparing import same
from tests.support.plugins import INSIDE, two_plugins


def test_strategies_pickle_for_a_process_that_never_saw_their_files(write, tmp_path):
    lineup = [*two_plugins(write, INSIDE), impar_sim.get_strategy("search:budget=9,me=duck")]
    options = {"games": 3, "seed": 1, "rules": impar_sim.Rules(rounds=1)}
    here, sent = match(lineup, **options), pickle.dumps(lineup)
    for file in tmp_path.glob("*/*.py"):
        file.unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        there = pool.submit(impar_sim.match, pickle.loads(sent), **options).result()
        assert same(here, there) and same(here, match(lineup, executor=pool, **options))


def test_caches_and_the_attributes_of_an_enum_reach_another_process(write):
    source = """
import enum, functools
import impar_sim
class Mood(enum.Enum):
    BOLD = 0, 100
    def __init__(self, number, weight):
        self.weight = weight
class Table:
    @functools.cached_property
    def size(self):
        return 20
@functools.lru_cache(8)
def count(n):
    return n and 1 + count(n - 1)
@impar_sim.heuristic
def mine(view, move):
    return Mood.BOLD.weight + Table().size + count(3)
"""
    (mine,) = impar_sim.load_plugin(write("mine.py", source))
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer)(None, 0))"
    done = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(mine), capture_output=True)
    assert done.stdout == b"123\n"
