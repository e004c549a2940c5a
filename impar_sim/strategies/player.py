"""A strategy made ready for the engine, compiled or interpreted."""

import functools
import hashlib
import linecache
import threading
import traceback
from typing import Any

import numpy as np

from impar_sim.engine import layout as at
from impar_sim.engine.memory import Callback
from impar_sim.engine.tiles import LETTERS, Move
from impar_sim.engine.view import Policy, View
from impar_sim.errors import notice
from impar_sim.strategies import shipping
from impar_sim.strategies.compiling import batcher, chooser, compile_strategy, open_decision, positional
from impar_sim.strategies.definition import Strategy
from impar_sim.strategies.sources import Sources

_warned: set[str] = set()


class Player:
    """A strategy as it stands now: later edits to a notebook's constants do not change its fingerprint."""

    def __init__(self, strategy: Strategy) -> None:
        self.strategy = strategy
        self.label = str(strategy)
        self.cheats = strategy._cheats
        self.sources = Sources(strategy._function)
        strategy._family()  # refuses endless nesting
        # A cheater's later self sees its own tiles too.
        self.policies = {
            name: Player(policy._but(_cheats=self.cheats and name == "me"))
            for name, policy in strategy._policies().items()
        }
        self.depth: int = 1 + max((policy.depth for policy in self.policies.values()), default=-1)
        self.interpreted: bool = strategy._interpreted or any(each.interpreted for each in self.policies.values())
        values = {**strategy.params, **{name: policy.fingerprint for name, policy in self.policies.items()}}
        identity = repr((self.sources.digest, strategy._prices, self.cheats, values))
        self.fingerprint: str = hashlib.sha256(identity.encode()).hexdigest()[:16]
        self._record: np.ndarray | None = None
        self._lock = threading.Lock()

    @property
    def policy(self) -> int:
        """The address that the engine takes. The first use compiles the strategy, or loads it."""
        with self._lock:
            if self._record is None:
                record = np.zeros(at.POLICY_PARAMETERS // at.WORD + len(self.strategy.params), np.int64)
                record[at.POLICY_CODE // at.WORD] = self._code()
                record[at.POLICY_OPEN // at.WORD] = self.cheats
                for index, value in enumerate(self.values(), at.POLICY_PARAMETERS // at.WORD):
                    place = record.view(np.float64) if isinstance(value, float) else record
                    place[index] = value._address if isinstance(value, Policy) else value
                self._record = record
        return self._record.ctypes.data

    @functools.cached_property
    def _packed(self) -> tuple[object, ...]:
        return shipping.pack(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return shipping.unpack, self._packed

    def values(self) -> tuple[Any, ...]:
        """The parameters as the function receives them."""
        params = self.strategy.params
        return tuple(Policy(self.policies[name].policy) if name in self.policies else params[name] for name in params)

    def function(self) -> Any:
        return positional(self.strategy._function, self.strategy._function.__globals__)

    def _code(self) -> int:
        if not self.strategy._interpreted:
            return compile_strategy(self.strategy, self.sources)
        if self.strategy.name not in _warned:
            _warned.add(self.strategy.name)
            notice(f"{self.strategy.name} runs as plain Python, which is slow: ask for few games")
        values = self.values()
        self._callback = Callback(batcher(chooser(self.function(), self.strategy._prices), lambda policy: values))
        return self._callback.address

    def explain_failure(self, table: int, lane: int) -> tuple[str, BaseException | None]:
        """What went wrong in a lane. Compiled code keeps no exception, so the decision is made again in Python."""
        error = Callback.caught()
        if error is None:
            view = open_decision(table, lane)
            try:
                move = chooser(self.function(), self.strategy._prices)(view, self.values())
            except Exception as raised:
                error = raised
            else:
                return _illegal(view, move), None
        if isinstance(error, KeyboardInterrupt):
            raise error
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in self.sources.files]
        if not frames:
            return str(error), error
        file, line = frames[-1].filename, frames[-1].lineno or 0
        source = linecache.getline(file, line).strip()
        return f"it raised {type(error).__name__} at {file}, line {line}: {error}\n    {source}".rstrip(), error


def _illegal(view: View, move: Move) -> str:
    if move in view.moves:
        return "it failed when compiled, though not as plain Python; does it rely on overflow or on outside state?"
    if view.naming:
        task = "name a colour"
    else:
        task = "play from " + " ".join(f"{LETTERS[colour]}×{view.held(colour)}" for colour in range(view.colours))
    return f"it returned the illegal {move!r} when asked to {task}; the legal moves were {view.moves}"
