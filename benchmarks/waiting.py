"""How long a command takes to answer: from a warm cache, after an edit, and with nothing compiled yet."""

import compileall
import itertools
import random
import sys
from pathlib import Path

from measuring import COMMAND, SCRATCH, Measure, Rows, process

import impar_sim

FLOOR = "import numba, pandas; numba.njit(lambda x: x + 1)(1)"
DRAFT = """
import impar_sim

@impar_sim.heuristic
def mine(view, move):
    if view.naming:
        return view.forecast_naming(move.colour).points
    odds = view.odds(move)
    return sum(odds[tile.value] * view.forecast(tile).points for tile in odds.tiles) - {} * odds.mean
"""
SMALL = ["random", "random", "random", "--games", "1000"]


def start() -> Rows:
    # pip leaves bytecode for what it installs, as it did for pandas and Numba. A checkout may have none.
    compileall.compile_dir(Path(impar_sim.__file__).parent, quiet=1)
    pandas = process(sys.executable, "-c", "import pandas")
    floor = process(sys.executable, "-c", FLOOR)
    count = itertools.count()
    file = SCRATCH / "edited.py"

    def first_run(strategy: str) -> Measure:
        return lambda: process(*COMMAND, strategy, *SMALL, IMPAR_SIM_CACHE=str(SCRATCH / f"cache-{next(count)}"))()

    def edited() -> float:
        file.write_text(DRAFT.format(random.random()))
        return process(*COMMAND, "mine", *SMALL, "--plugin", file)()

    yield "a 1,000-game match, warm cache : importing pandas", process(*COMMAND, "longest", *SMALL), pandas, "s"
    yield "the same, after editing a draft that uses `view.forecast` : the floor", edited, floor, "s"
    yield "the same, first run : the floor", first_run("longest"), floor, "s"
    yield "the same with `master`, first run : the floor", first_run("master"), floor, "s"
