"""Speed and memory, each as a ratio to something run in turns with it, since machines are noisy.

    python benchmarks/speed.py [PART ...] [--turns 5]

The parts are baseline, plugin, strategies, workers, scale, neighbours, start and cluster. All run by default.
"""

import argparse
import contextlib
import inspect
import itertools
import json
import logging
import operator
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import impar_sim

HERE = Path(__file__).parent
FOLDER = tempfile.TemporaryDirectory()
SCRATCH = Path(FOLDER.name)
COMMAND = [sys.executable, "-m", "impar_sim", "match"]
FLOOR = "import numba, pandas; numba.njit(lambda x: x + 1)(1)"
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


def in_c(players: int, strategy: str) -> Measure:
    program = SCRATCH / "baseline"
    if not program.exists():
        subprocess.run(
            [os.environ.get("CC", "cc"), "-O3", "-march=native", HERE / "baseline.c", "-o", program], check=True
        )
    return lambda: json.loads(subprocess.check_output([program, str(players), "500000", strategy]))["games_per_second"]


def timed(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def process(*words: object, **environment: str) -> Measure:
    run = [str(word) for word in words]
    return lambda: timed(lambda: subprocess.run(run, check=True, capture_output=True, env=os.environ | environment))


def baseline() -> Rows:
    for players, strategy in itertools.product((4, 3, 5, 6), ("random", "longest")):
        yield f"{players} `{strategy}` : C", ours([strategy] * players, 1_000_000), in_c(players, strategy), "games/s"


def plugin() -> Rows:
    for name in ("random", "longest"):
        source = inspect.getsource(impar_sim.get_strategy(name)._function).replace(f"def {name}", f"def my_{name}")
        (SCRATCH / f"{name}.py").write_text(f"from impar_sim import Move, View, strategy\n{source}")
        impar_sim.load_plugin(SCRATCH / f"{name}.py")
        yield (
            f"`{name}` as a plug-in : built in",
            ours([f"my_{name}"] * 4, 1_000_000),
            ours([name] * 4, 1_000_000),
            "games/s",
        )


def strategies() -> Rows:
    for (name, games), order in itertools.product([("expert", 40_000), ("search", 40)], ("shuffled", "sorted")):
        match = ours([name] + ["random"] * 3, games, fixed_seats=False, rules={"rack_order": order})
        yield f"`{name}` and 3 `random`, {order} : C with 4 `random`", match, in_c(4, "random"), "games/s"


def workers() -> Rows:
    lineup = ["longest"] + ["random"] * 3
    yield "two workers : one", ours(lineup, 8_000_000, 2, False), ours(lineup, 4_000_000, 1, False), "games/s"
    alone = in_c(4, "random")
    with ThreadPoolExecutor(2) as pool:  # what this machine's second core is worth just now
        yield "two C programs at once : one", lambda: sum(pool.map(operator.call, [alone] * 2)), alone, "games/s"
    yield "with statistics : without", ours(lineup, 10**6, statistics=True), ours(lineup, 10**6), "games/s"


def scale() -> Rows:
    def run(games: str) -> tuple[float, float]:
        words = [*COMMAND, "longest", "random", "random", "random", "--seed", "1", "--format", "json", "--games", games]
        # A small parent, because a child's peak starts from its parent's.
        report = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:])\n"
        report += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
        printed, _, peak = subprocess.run(
            [sys.executable, "-c", report, *words], capture_output=True, text=True
        ).stdout.rpartition("}")
        peaks[games] = int(peak) / (2**20 if sys.platform == "darwin" else 2**10)
        return json.loads(printed + "}")["seconds"], peaks[games]

    peaks: dict[str, float] = {}
    yield "time for 1e8 games : 1e7", lambda: run("1e8")[0], lambda: run("1e7")[0], "s"
    yield "peak memory for 1e8 games : 1e6", lambda: peaks["1e8"], lambda: run("1e6")[1], "MiB"


def neighbours() -> Rows:
    sys.path.insert(0, str(HERE.parent / "tests"))
    import naive

    engine, generator = ours(["random"] * 4, 1_000_000), random.Random(1)
    plain = lambda: 1000 / timed(lambda: [naive.random_game(4, generator) for _ in range(1000)])  # noqa: E731
    yield "4 `random` : the tests' plain Python", engine, plain, "games/s"
    try:
        import pyspiel
    except ImportError:
        print('OpenSpiel is not installed: pip install ".[bench]"', file=sys.stderr)
        return
    game = pyspiel.load_game("oh_hell", {"players": 4, "num_tricks_fixed": 12})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]

    def oh_hell() -> float:
        return (
            10_000
            * PLAYS["oh_hell"]
            / timed(lambda: [pyspiel.evaluate_bots(game.new_initial_state(), bots, seed) for seed in range(10_000)])
        )

    yield "4 `random` : OpenSpiel's `oh_hell`", lambda: engine() * PLAYS["impar"], oh_hell, "plays/s"


def start() -> Rows:
    floor, small = process(sys.executable, "-c", FLOOR), ["random", "random", "random", "--games", "1000"]
    count, file = itertools.count(), SCRATCH / "edited.py"

    def cold() -> float:
        return process(*COMMAND, "longest", *small, IMPAR_SIM_CACHE=str(SCRATCH / f"cache-{next(count)}"))()

    def edited() -> float:
        price = f"{random.random()} * view.held(move.colour)"
        file.write_text(f"import impar_sim\n@impar_sim.heuristic\ndef mine(view, move):\n    return {price}\n")
        return process(*COMMAND, "mine", *small, "--plugin", file)()

    yield "a 1,000-game match, warm cache : the floor", process(*COMMAND, "longest", *small), floor, "s"
    yield "the same, first run : the floor", cold, floor, "s"
    yield "the same, after editing a plug-in : the floor", edited, floor, "s"


def cluster() -> Rows:
    """Chunks of one deal do no work to speak of, so their rate is all that the client and scheduler can carry."""
    try:
        from distributed import Client
    except ImportError:
        print('Dask is not installed: pip install ".[dask]"', file=sys.stderr)
        return
    from unittest.mock import patch

    lineup = ["longest"] + ["random"] * 3
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        yield (
            "two Dask workers : two threads",
            ours(lineup, 20_000_000, 2, False, executor=client),
            ours(lineup, 10_000_000, 2, False),
            "games/s",
        )
        with patch("impar_sim.running.runner.MAX_CHUNK", 1):
            yield (
                "empty chunks on Dask : on threads",
                ours(lineup, 1000, 16, executor=client),
                ours(lineup, 1000, 2),
                "chunks/s",
            )


def shown(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 100 else f"{value:.3g}"


def main() -> None:
    parts = {part.__name__: part for part in (baseline, plugin, strategies, workers, scale, neighbours, start, cluster)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"unknown part {unknown.pop()!r}; choose from {', '.join(parts)}")
    logging.getLogger("impar_sim").setLevel(logging.ERROR)
    print("| A : B | Median ratio | Range | A | B | Unit |\n|---|--:|--:|--:|--:|---|")
    for name in options.parts or parts:
        with contextlib.closing(parts[name]()) as rows:
            for what, one, other, unit in rows:
                turns = [(one(), other()) for _ in range(options.turns + 1)][1:]  # the first warms the caches
                ratios = sorted(a / b for a, b in turns)
                medians = " | ".join(shown(statistics.median(each)) for each in zip(*turns, strict=True))
                print(
                    f"| {what} | {shown(statistics.median(ratios))} | {shown(ratios[0])} to {shown(ratios[-1])} | "
                    f"{medians} | {unit} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
