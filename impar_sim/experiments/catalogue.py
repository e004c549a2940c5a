"""The kinds of experiment. Each is a folder here that has an `arguments.py`, and nothing else lists them.

A kind's parts are loaded only when they are needed, so that `--help` loads no compiler and a match no matplotlib. For
`match` they are:

    arguments.py    ARGUMENTS: the declaration of its arguments. It imports nothing slow.
    experiment.py   EXPERIMENT: what plans and plays it for a command or a job; and the library's function `match`
    result.py       MatchResult, with whatever tables, sentences and charts it has: see `results/base.py`
"""

import importlib
from pathlib import Path
from typing import Any

KINDS = tuple(sorted(file.parent.name for file in Path(__file__).parent.glob("*/arguments.py")))


def part_of(kind: str, part: str) -> Any:
    """Load one of a kind's modules."""
    return importlib.import_module(f"impar_sim.experiments.{kind}.{part}")


def declaration_of(kind: str) -> Any:
    """The dataclass that declares a kind's arguments."""
    return part_of(kind, "arguments").ARGUMENTS


def experiment_of(kind: str, /, **arguments: Any) -> Any:
    """Check a request for an experiment of this kind. Gives an Experiment that is ready to run."""
    return part_of(kind, "experiment").EXPERIMENT(**arguments)


def result_class(kind: str) -> Any:
    """The class of a kind's results."""
    return getattr(part_of(kind, "result"), f"{kind.capitalize()}Result")
