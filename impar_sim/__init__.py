"""Monte Carlo strategy analysis for Ímpar.

The names in `__all__` are the public interface; the subpackages are internal. Each is imported on first use, so
that `import impar_sim` is instant.
"""

import importlib
from typing import TYPE_CHECKING, Any

from impar_sim.version import VERSION as __version__

_MODULES = {
    "errors": ["InputError", "RunError", "StrategyError"],
    "engine.rules": ["Rules"],
    "engine.tiles": ["Move", "Play", "Tile"],
    "engine.odds": ["Odds"],
    "engine.sets": ["Tiles"],
    "engine.view": ["Outcome", "Policy", "View"],
    "strategies.definition": ["Strategy", "heuristic", "strategy"],
    "strategies.plugins": ["load_plugin"],
}
_HOME = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'impar_sim' has no attribute {name!r}")
    globals()[name] = value = getattr(importlib.import_module(f"impar_sim.{_HOME[name]}"), name)
    return value
