"""This checkout against release 1, which is taken from git. Each runs in a process of its own."""

import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

from measuring import HERE, SCRATCH, Measure, Rows, timed

RELEASE = "c2b2be7"
DEMO = "match longest random random random --games 10M --seed 1"
SMALL = "match longest random random random --games 1000 --seed 1"
PER_GAME = """
import json, pathlib, tempfile, time, impar_sim
result = impar_sim.match(["longest"] + ["random"] * 3, 100_000, seed=1, per_game=True)
load = impar_sim.load
with tempfile.TemporaryDirectory() as folder:
    began = time.perf_counter()
    result.save(folder)
    saved = time.perf_counter()
    load(folder)
    size = pathlib.Path(folder, "result.json").stat().st_size / 1e6
    print(json.dumps({"save": saved - began, "load": time.perf_counter() - saved, "size": size}))
"""
_colds = itertools.count()


def python(tree: Path, *words: str, cold: bool = False) -> str:
    cache = SCRATCH / (f"cold-{next(_colds)}" if cold else f"warm-{tree.name}")
    settings = os.environ | {"PYTHONPATH": str(tree), "IMPAR_SIM_CACHE": str(cache)}
    return subprocess.run(
        [sys.executable, *words], cwd=tree, env=settings, check=True, capture_output=True, text=True
    ).stdout


def rate(tree: Path, command: str, tables: set[str]) -> Measure:
    def games_a_second() -> float:
        result = json.loads(python(tree, "-m", "impar_sim", *command.split(), "--format", "json"))
        tables.add(json.dumps(result["by_seat"]))
        if len(tables) > 1:
            sys.exit(f"{command} no longer gives release 1's digits")
        return result["games"] / result["seconds"]

    return games_a_second


def seconds(tree: Path, command: str, cold: bool = False) -> Measure:
    return lambda: timed(lambda: python(tree, "-m", "impar_sim", *command.split(), cold=cold))


def stored(tree: Path, key: str) -> Measure:
    return lambda: json.loads(python(tree, "-c", PER_GAME))[key]


def release() -> Rows:
    trees = now, then = HERE.parent.resolve(), SCRATCH / "release-1"
    then.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE, "impar_sim"], cwd=now)
    subprocess.run(["tar", "-x"], input=archive, cwd=then, check=True)
    matches = {"`make demo`": DEMO}
    for name, games in {"random": "2M", "longest": "2M", "simple": "200k", "expert": "20k", "search": "16"}.items():
        matches[f"4 `{name}`"] = f"match {f'{name} ' * 4} --games {games} --seed 1 --workers 1 --fixed-seats"
    for what, command in matches.items():
        tables: set[str] = set()
        yield f"{what} : release 1", rate(now, command, tables), rate(then, command, tables), "games/s"
    yield "a warm start : release 1", seconds(now, SMALL), seconds(then, SMALL), "s"
    first = seconds(now, f"{SMALL} --rule points=sum", cold=True)
    yield "a variant's first run : release 1's first run", first, seconds(then, SMALL, cold=True), "s"
    for key, what, unit in (("save", "saving", "s"), ("load", "loading", "s"), ("size", "`result.json`", "MB")):
        yield f"100,000 games with `per_game`, {what} : release 1", *(stored(tree, key) for tree in trees), unit
