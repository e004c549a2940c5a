"""Look for programs on which compiled code differs from Python, for as long as you like.

    python tools/hunt.py --minutes 120 --first 1000
    python tools/hunt.py --first 1234 --count 1 --kind heuristic

Each seed gives a program of each kind, from the grammar in tests/support/grammar.py.
A find is printed with its program.
"""

import argparse
import itertools
import logging
import multiprocessing
import os
import resource
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from impar_sim.strategies.defining import registry
from tests.support.random_programs import KINDS, program_for

MOST_SECONDS = 300  # of the processor's time for one program, after which it is taken to be stuck
SAME, UNCOMPARED, DIFFERENT = 0, 3, 4


def try_program(kind: str, seed: int) -> None:
    """It runs in a process of its own, so that a crash is one more find, and it answers by its exit status."""
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    try:
        with registry.scope():
            status = SAME if KINDS[kind][1](program_for(kind, seed)) else UNCOMPARED
    except Exception:
        traceback.print_exc(limit=-3, file=sys.stdout)
        status = DIFFERENT
    sys.stdout.flush()
    os._exit(status)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--first", type=int, default=1000, help="the first seed")
    parser.add_argument("--count", type=int, default=sys.maxsize, help="the most seeds to try")
    parser.add_argument("--kind", choices=KINDS, action="append", help="by default, all of them")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    KINDS["state"][1]("return x")  # so that each process starts with the compiler loaded

    end = time.monotonic() + 60 * options.minutes
    tally: Counter[str] = Counter()
    for seed in itertools.islice(itertools.count(options.first), options.count):
        if time.monotonic() > end:
            break
        for kind in options.kind or KINDS:
            process = multiprocessing.get_context("fork").Process(target=try_program, args=(kind, seed))
            process.start()
            process.join()
            verdict = {SAME: "the same", UNCOMPARED: "left to Python"}.get(process.exitcode or SAME, "found")
            tally[verdict] += 1
            if verdict == "found":
                print(f"FOUND: --kind {kind} --first {seed}, status {process.exitcode}\n{program_for(kind, seed)}\n")
        print(f"up to seed {seed}: {dict(tally)}", flush=True)
    return int(tally["found"] > 0)


if __name__ == "__main__":
    sys.exit(main())
