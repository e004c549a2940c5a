"""This checkout against release 2, which is taken from git. Each stays in a process of its own, and they take turns."""

import functools
import itertools
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from measuring import HERE, SCRATCH, Measure, Rows, timed

RELEASE = "4a4d6c8"
SMALL = "match longest random random random --games 1000 --seed 1"
GAMES = {"random": 300_000, "counter": 10_000, "expert": 3200}
PLAYER = """
import json, sys, impar_sim
for line in sys.stdin:
    result = impar_sim.match(**json.loads(line), seed=1, workers=1, fixed_seats=True)
    print(json.dumps([result.games / result.seconds, result.to_dict()["by_seat"]]), flush=True)
"""
INTERPRETED = """
import statistics, sys, impar_sim
def rate(draft, games):
    result = impar_sim.match([draft.interpreted()] * 4, games, seed=1, workers=1, fixed_seats=True)
    return result.games / result.seconds
drafts = [each for file in sys.argv[1:] for each in impar_sim.load_plugin(file)]
rate(drafts[0], 1)
print(statistics.geometric_mean(rate(each, 16) for each in drafts))
"""
FIRST_PLAY = """
import tempfile, time
from impar_sim.web.host import Host
with tempfile.TemporaryDirectory() as folder:
    host = Host(folder=folder, seed=1)
    while host.state("en")["compiling"]:
        time.sleep(0.2)
"""
_colds = itertools.count()


def settings(tree: Path, cold: bool = False) -> dict[str, Any]:
    cache = SCRATCH / (f"cold-{next(_colds)}" if cold else f"warm-{tree.name}")
    return {"cwd": tree, "env": os.environ | {"PYTHONPATH": str(tree), "IMPAR_SIM_CACHE": str(cache)}, "text": True}


def player(tree: Path) -> subprocess.Popen[str]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([sys.executable, "-c", PLAYER], **pipes, **settings(tree))


def rate(process: subprocess.Popen[str], name: str, tables: set[str]) -> Measure:
    def games_a_second() -> float:
        print(json.dumps({"lineup": [name] * 4, "games": GAMES[name]}), file=process.stdin, flush=True)
        speed, by_seat = json.loads(process.stdout.readline())
        tables.add(json.dumps(by_seat))
        if len(tables) > 1:
            sys.exit(f"{name} no longer gives release 2's digits")
        return speed

    return games_a_second


def seconds(tree: Path, command: str, cold: bool = False) -> Measure:
    words = [sys.executable, "-m", "impar_sim", *command.split()]
    return lambda: timed(lambda: subprocess.run(words, check=True, capture_output=True, **settings(tree, cold)))


@functools.cache
def trees() -> tuple[Path, Path]:
    now = HERE.parent.resolve()
    then = SCRATCH / "release-2"
    then.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE, "impar_sim"], cwd=now)
    subprocess.run(["tar", "-x"], input=archive, cwd=then, check=True)
    return now, then


def release() -> Rows:
    """The speed of matches in both.

    The runs are short, so that a noisy machine treats both alike: ask for many turns.
    """
    with player(trees()[0]) as now, player(trees()[1]) as then:
        for name in GAMES:
            tables: set[str] = set()
            yield f"4 `{name}` : release 2", rate(now, name, tables), rate(then, name, tables), "games/s"


def release_starts() -> Rows:
    yield "a warm start : release 2", *(seconds(tree, SMALL) for tree in trees()), "s"
    first = "match master random random random --games 4 --seed 1"
    yield "the first run of `master` : release 2", *(seconds(tree, first, cold=True) for tree in trees()), "s"
    review = f"review {HERE.parent.resolve() / 'tests/fixtures/release-2/typed.txt'}"
    yield "the first `review` : release 2", *(seconds(tree, review, cold=True) for tree in trees()), "s"
    yield "the first `play`, until all is compiled : release 2", *map(first_play, trees()), "s"


def first_play(tree: Path) -> Measure:
    """What the table waits for: the referee, its bots and the tutor."""
    words = [sys.executable, "-c", FIRST_PLAY]
    return lambda: timed(lambda: subprocess.run(words, check=True, capture_output=True, **settings(tree, cold=True)))


def plain_python() -> Rows:
    """Each of the drafts, as release 2 had to run them."""

    def mean_rate(tree: Path) -> Measure:
        words = [sys.executable, "-c", INTERPRETED, *(str(HERE / name) for name in ("drafts.py", "more_drafts.py"))]
        return lambda: float(subprocess.check_output(words, stderr=subprocess.DEVNULL, **settings(tree)))

    yield "14 drafts as plain Python, geometric mean : release 2", *map(mean_rate, trees()), "games/s"


PARTS = (release, release_starts, plain_python)
