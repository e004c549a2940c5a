"""Sending strategies to workers that have never seen the user's files."""

import sys
import threading
from typing import TYPE_CHECKING

from impar_sim.errors import InputError, RunError
from impar_sim.strategies.definition import Strategy
from impar_sim.version import ENGINE, VERSION

if TYPE_CHECKING:
    from impar_sim.strategies.player import Player

_MOST_KEPT = 4096
_arrived: dict[tuple[str, str, bool], "Player"] = {}
_lock = threading.Lock()


def pack(player: "Player") -> tuple[object, ...]:
    """The arguments for `unpack`. The user's own modules go by value."""
    import cloudpickle

    def modules(each: "Player") -> set[str]:
        return each.sources.modules.union(*map(modules, each.policies.values()))

    def whole(each: "Player") -> Strategy:
        policies = {name: whole(policy)._but(_cheats=False) for name, policy in each.policies.items()}
        return each.strategy._but(_chosen={**each.strategy._chosen, **policies})

    with _lock:
        names = modules(player) & sys.modules.keys() - cloudpickle.list_registry_pickle_by_value() - {"__main__"}
        own = [sys.modules[name] for name in names if not name.startswith("impar_sim.")]
        try:
            for module in own:
                cloudpickle.register_pickle_by_value(module)
            code = cloudpickle.dumps(whole(player))
        except Exception as error:
            raise InputError(
                f"cannot send {player.label!r} to workers: {error}; keep such objects out of it"
            ) from error
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)
    return _versions(), player.fingerprint, player.label, player.interpreted, code


def unpack(versions: str, fingerprint: str, label: str, interpreted: bool, code: bytes) -> "Player":
    """The same Player, made once in each worker."""
    import cloudpickle

    from impar_sim.strategies.player import Player

    if versions != _versions():
        raise RunError(f"a worker has {_versions()} and the client has {versions}; install the same on both")
    key = fingerprint, label, interpreted
    with _lock:
        if key not in _arrived:
            if len(_arrived) >= _MOST_KEPT:
                del _arrived[next(iter(_arrived))]
            player = Player(cloudpickle.loads(code))
            if all(each._builtin for each in player.strategy._family()) and player.fingerprint != fingerprint:
                raise RunError(f"a worker's {label!r} differs from the client's; install the same impar-sim on both")
            player.label = label
            _arrived[key] = player
        return _arrived[key]


def _versions() -> str:
    return f"impar-sim {VERSION} (engine {ENGINE}) on Python {sys.version_info.major}.{sys.version_info.minor}"
