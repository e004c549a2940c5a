"""What the speed benchmarks measure with. A Measure runs once, and gives one figure."""

import functools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import impar_sim

HERE = Path(__file__).parent
FOLDER = tempfile.TemporaryDirectory()
SCRATCH = Path(FOLDER.name)
COMMAND = [sys.executable, "-m", "impar_sim", "match"]
PLAYS = {"impar": 3 * 12 * 4, "oh_hell": 12 * 4}  # in a game of four
Measure = Callable[[], float]
Rows = Iterator[tuple[str, Measure, Measure, str]]  # what, ours, theirs, and their unit


def ours(lineup: list[str], games: int, workers: int = 1, fixed_seats: bool = True, **options: object) -> Measure:
    def games_a_second() -> float:
        result = impar_sim.match(
            lineup, games, seed=1, workers=workers, fixed_seats=fixed_seats, progress=False, **options
        )
        return result.games / result.seconds

    return games_a_second


@functools.cache
def _built(name: str) -> Path:
    subprocess.run(
        [os.environ.get("CC", "cc"), "-O3", "-march=native", HERE / f"{name}.c", "-o", SCRATCH / name], check=True
    )
    return SCRATCH / name


def c_program(name: str, *words: object) -> Measure:
    return lambda: json.loads(subprocess.check_output([_built(name), *map(str, words)]))["games_per_second"]


def in_c(players: int, strategy: str) -> Measure:
    return c_program("baseline", players, 500_000, strategy)


def timed(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def process(*words: object, **environment: str) -> Measure:
    run = [str(word) for word in words]
    return lambda: timed(lambda: subprocess.run(run, check=True, capture_output=True, env=os.environ | environment))


def peak_memory(*words: object) -> Measure:
    """A command's peak memory in MiB. It runs under a small parent, because a child's peak starts from its parent's."""
    report = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, capture_output=True)\n"
    run = [sys.executable, "-c", report + "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)", *map(str, words)]
    return lambda: int(subprocess.check_output(run)) / (2**20 if sys.platform == "darwin" else 2**10)
