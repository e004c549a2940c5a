"""Monte Carlo strategy analysis for Ímpar.

The names in `__all__` are the public interface; the subpackages are internal. Each is imported on first use, so
that `import impar_sim` is instant.
"""

import importlib as _importlib
import typing as _typing

from impar_sim.version import VERSION as __version__

if _typing.TYPE_CHECKING:
    from impar_sim.engine.odds import Odds
    from impar_sim.engine.rules import Rules
    from impar_sim.engine.sets import Tiles
    from impar_sim.engine.tiles import Move, Play, Tile
    from impar_sim.engine.view import Outcome, Policy, View
    from impar_sim.errors import InputError, RunError, StrategyError
    from impar_sim.experiments.advice import Advice, Decision, advise, decide
    from impar_sim.experiments.check import Check, check
    from impar_sim.experiments.compare import compare
    from impar_sim.experiments.job import check_job, run
    from impar_sim.experiments.match import match
    from impar_sim.experiments.position import Position
    from impar_sim.experiments.records import record
    from impar_sim.experiments.results import (
        CompareResult,
        MatchResult,
        Result,
        SweepResult,
        TournamentResult,
        TuneResult,
    )
    from impar_sim.experiments.storage import Results, load
    from impar_sim.experiments.sweep import sweep
    from impar_sim.experiments.tournament import tournament
    from impar_sim.experiments.tune import tune
    from impar_sim.reporting.report import report
    from impar_sim.strategies.definition import Strategy, heuristic, strategy
    from impar_sim.strategies.plugins import load_plugin
    from impar_sim.strategies.registry import get_strategy

# fmt: off
__all__ = [
    "Advice", "Check", "CompareResult", "Decision", "InputError", "MatchResult", "Move", "Odds", "Outcome", "Play",
    "Policy", "Position", "Result", "Results", "Rules", "RunError", "Strategy", "StrategyError", "SweepResult", "Tile",
    "Tiles", "TournamentResult", "TuneResult", "View", "__version__", "advise", "check", "check_job", "compare",
    "decide", "get_strategy", "heuristic", "load", "load_plugin", "match", "record", "report", "run", "strategy",
    "sweep", "tournament", "tune",
]
# fmt: on

_MODULES = {
    "errors": "InputError RunError StrategyError",
    "engine.odds": "Odds",
    "engine.rules": "Rules",
    "engine.sets": "Tiles",
    "engine.tiles": "Move Play Tile",
    "engine.view": "Outcome Policy View",
    "strategies.definition": "Strategy heuristic strategy",
    "strategies.plugins": "load_plugin",
    "strategies.registry": "get_strategy",
    "experiments.advice": "Advice Decision advise decide",
    "experiments.check": "Check check",
    "experiments.compare": "compare",
    "experiments.job": "check_job run",
    "experiments.match": "match",
    "experiments.position": "Position",
    "experiments.records": "record",
    "experiments.results": "CompareResult MatchResult Result SweepResult TournamentResult TuneResult",
    "experiments.storage": "Results load",
    "experiments.sweep": "sweep",
    "experiments.tournament": "tournament",
    "experiments.tune": "tune",
    "reporting.report": "report",
}
_HOME = {name: module for module, names in _MODULES.items() for name in names.split()}


def __getattr__(name: str) -> _typing.Any:
    if name not in _HOME:
        raise AttributeError(f"module 'impar_sim' has no attribute {name!r}")
    globals()[name] = value = getattr(_importlib.import_module(f"impar_sim.{_HOME[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
