"""Pickling strategies for processes that have never seen their author's files."""

import io
import marshal
import pickle
import sys
import threading
import types
from typing import Any

from impar_sim.authoring.ownership import NEIGHBOURS, file_of, is_own

_LEFT_BEHIND = ("__builtins__", "__loader__", "__spec__")
_lock = threading.RLock()


def _is_authors(module: Any) -> bool:
    if not isinstance(module, types.ModuleType) or module.__name__.partition(".")[0] in ("impar_sim", "__main__"):
        return False
    return NEIGHBOURS in vars(module) or (file_of(module).endswith(".py") and is_own(module))


def by_value(thing: Any) -> bytes:
    """For `pickle.loads`. The author's own functions, classes and modules go whole, and libraries' by name."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            is_module = isinstance(value, types.ModuleType)
            if is_module and (_is_authors(value) or sys.modules.get(value.__name__) is not value):
                kept = {name: each for name, each in vars(value).items() if name not in _LEFT_BEHIND}
                return types.ModuleType, (value.__name__,), kept
            if isinstance(value, types.CodeType):  # cloudpickle would drop the file's name, which errors quote
                return marshal.loads, (marshal.dumps(value),)
            if hasattr(type(value), "_plain_state"):
                return object.__new__, (type(value),), value._plain_state()
            return super().reducer_override(value)

    with _lock:
        registered = cloudpickle.list_registry_pickle_by_value()
        own = [
            each
            for name, each in list(sys.modules.items())
            if _is_authors(each) and each.__name__ == name not in registered
        ]
        try:
            for module in own:
                cloudpickle.register_pickle_by_value(module)
            Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(thing)
            return file.getvalue()
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)
