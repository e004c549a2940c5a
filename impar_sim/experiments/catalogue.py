"""The kinds of experiment. Jobs, commands, saved results and reports all find a kind's parts from this list.

A kind is a folder of `experiments/`, whose parts are imported apart, so that `--help` loads no compiler and a match no
matplotlib. For `match` they are:

    experiment.py   the class Match, which checks a request and plays it, and the library's function `match`
    result.py       MatchResult
    wording.py      WORDING: its setting, verdicts and tables, for the terminal and for reports
    charts.py       CHARTS: by name, a chart for each verdict
    command.py      the command `match`, with its own flags
"""

import importlib
from typing import Any

KINDS: tuple[str, ...] = ("match", "tournament", "compare", "sweep", "tune", "simulate", "breakdown")
KINDS += ("train", "exploit", "assess", "review", "distil")


def part_of(kind: str, part: str) -> Any:
    return importlib.import_module(f"impar_sim.experiments.{kind}.{part}")


def experiment_class(kind: str) -> Any:
    return getattr(part_of(kind, "experiment"), kind.capitalize())


def result_class(kind: str) -> Any:
    return getattr(part_of(kind, "result"), f"{kind.capitalize()}Result")
