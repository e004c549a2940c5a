"""Monte Carlo strategy analysis for Ímpar.

The names in `__all__` are the public interface; `envs` is public too, and the other subpackages are internal. Each
is imported on first use, so that `import impar_sim` is instant.
"""

import importlib as _importlib
import typing as _typing

from impar_sim.experiments.catalogue import KINDS as _KINDS
from impar_sim.version import VERSION as __version__

if _typing.TYPE_CHECKING:
    from impar_sim.engine.house_rules import Dispute, Round
    from impar_sim.engine.information.forecast import Forecast
    from impar_sim.engine.information.lookahead import Lookahead
    from impar_sim.engine.information.odds import Odds
    from impar_sim.engine.information.sets import Tiles
    from impar_sim.engine.information.view import Outcome, Policy, View
    from impar_sim.engine.rules import Rules
    from impar_sim.engine.tiles import Move, Play, Tile
    from impar_sim.errors import InputError, RuleError, RunError, StrategyError
    from impar_sim.experiments.assess.experiment import assess
    from impar_sim.experiments.assess.result import AssessResult
    from impar_sim.experiments.breakdown.experiment import breakdown
    from impar_sim.experiments.breakdown.result import BreakdownResult
    from impar_sim.experiments.compare.experiment import compare
    from impar_sim.experiments.compare.result import CompareResult
    from impar_sim.experiments.distil.experiment import distil
    from impar_sim.experiments.distil.result import DistilResult
    from impar_sim.experiments.exploit.experiment import exploit
    from impar_sim.experiments.exploit.result import ExploitResult
    from impar_sim.experiments.jobs.running import check_job, run
    from impar_sim.experiments.loading import Results, load
    from impar_sim.experiments.match.experiment import match
    from impar_sim.experiments.match.result import MatchResult
    from impar_sim.experiments.questions.advise import advise
    from impar_sim.experiments.questions.check import check
    from impar_sim.experiments.questions.decide import decide
    from impar_sim.experiments.questions.decisions import decisions
    from impar_sim.experiments.questions.record import record
    from impar_sim.experiments.report import report
    from impar_sim.experiments.results.answers import Advice, Check, Decision
    from impar_sim.experiments.results.base import Result
    from impar_sim.experiments.review.experiment import review
    from impar_sim.experiments.review.result import ReviewResult
    from impar_sim.experiments.simulate.experiment import simulate
    from impar_sim.experiments.simulate.result import SimulateResult
    from impar_sim.experiments.sweep.experiment import sweep
    from impar_sim.experiments.sweep.result import SweepResult
    from impar_sim.experiments.tournament.experiment import tournament
    from impar_sim.experiments.tournament.result import TournamentResult
    from impar_sim.experiments.train.experiment import train
    from impar_sim.experiments.train.result import TrainResult
    from impar_sim.experiments.tune.experiment import tune
    from impar_sim.experiments.tune.result import TuneResult
    from impar_sim.game.game import Game
    from impar_sim.game.position import Position
    from impar_sim.strategies.defining.batched import Batch, batched
    from impar_sim.strategies.defining.strategy import Strategy, get_strategy, heuristic, strategy
    from impar_sim.strategies.house_rule import Rule, rule
    from impar_sim.strategies.plugins import load_plugin
    from impar_sim.web.serving import play

# fmt: off
__all__ = [
    "Advice", "AssessResult", "Batch", "BreakdownResult", "Check", "CompareResult", "Decision", "Dispute",
    "DistilResult", "ExploitResult", "Forecast", "Game", "InputError", "Lookahead", "MatchResult", "Move", "Odds",
    "Outcome", "Play", "Policy", "Position", "Result", "Results", "ReviewResult", "Round", "Rule", "RuleError", "Rules",
    "RunError", "SimulateResult", "Strategy", "StrategyError", "SweepResult", "Tile", "Tiles", "TournamentResult",
    "TrainResult", "TuneResult", "View", "__version__", "advise", "assess", "batched", "breakdown", "check",
    "check_job", "compare", "decide", "decisions", "distil", "exploit", "get_strategy", "heuristic", "load",
    "load_plugin", "match", "play", "record", "report", "review", "rule", "run", "simulate", "strategy", "sweep",
    "tournament", "train", "tune",
]
# fmt: on

_MODULES = {
    "errors": "InputError RuleError RunError StrategyError",
    "engine.house_rules": "Dispute Round",
    "strategies.house_rule": "Rule rule",
    "engine.information.forecast": "Forecast",
    "engine.information.lookahead": "Lookahead",
    "engine.information.odds": "Odds",
    "engine.rules": "Rules",
    "engine.information.sets": "Tiles",
    "engine.tiles": "Move Play Tile",
    "engine.information.view": "Outcome Policy View",
    "game.game": "Game",
    "game.position": "Position",
    "strategies.defining.strategy": "Strategy get_strategy heuristic strategy",
    "strategies.plugins": "load_plugin",
    "experiments.results.answers": "Advice Check Decision",
    "experiments.results.base": "Result",
    "experiments.loading": "Results load",
    "experiments.advise": "advise",
    "experiments.check": "check",
    "experiments.decide": "decide",
    "experiments.record": "record",
    "experiments.decisions": "decisions",
    "strategies.defining.batched": "Batch batched",
    "web.serving": "play",
    "experiments.report": "report",
    "experiments.jobs.running": "check_job run",
}
_HOME = {name: module for module, names in _MODULES.items() for name in names.split()}
_HOME |= {kind: f"experiments.{kind}.experiment" for kind in _KINDS}
_HOME |= {f"{kind.capitalize()}Result": f"experiments.{kind}.result" for kind in _KINDS}


def __getattr__(name: str) -> _typing.Any:
    if name == "envs":
        return _importlib.import_module("impar_sim.envs")
    if name not in _HOME:
        raise AttributeError(f"module 'impar_sim' has no attribute {name!r}")
    globals()[name] = value = getattr(_importlib.import_module(f"impar_sim.{_HOME[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
