"""Machine code on disk, filed under a hash of everything that it was made from.

Numba's own cache watches only a function's file, so it misses an edited helper or constant, and it cannot file a
function from a notebook. Here a change gives a new key, and nothing is ever stale.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from impar_sim.engine.jit import OPTIONS
from impar_sim.errors import notice
from impar_sim.files import write_atomically

_SIGNATURE = "int64(int64, int64, int64)"
_loaded: dict[str, tuple[int, Any]] = {}  # the address, and the library that keeps it alive


def cache_folder() -> Path:
    return Path(os.environ.get("IMPAR_SIM_CACHE") or platformdirs.user_cache_dir("impar-sim"))


@functools.cache
def _platform() -> bytes:
    """What all compiled code depends on: the engine's source, the compiler and the processor."""
    engine = Path(__file__).parent
    sources = [*sorted(engine.glob("*.py")), engine.parent / "strategies" / "compiling.py"]
    processor = cpu_target.target_context.codegen().magic_tuple()
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__, processor)
    return hashlib.sha256(repr(versions).encode() + b"".join(path.read_bytes() for path in sources)).digest()


def machine_code(key: str, what: str, build: Callable[[], Callable[..., int]], keep: bool = True) -> int:
    """The address of `build()`, a function of three integers: from memory, from disk, or compiled now."""
    if key not in _loaded:
        with global_compiler_lock:
            if key not in _loaded:
                path = cache_folder() / (hashlib.sha256(_platform() + key.encode()).hexdigest()[:32] + ".bin")
                _loaded[key] = _read(path) or _compile(what, build, path if keep else None)
    return _loaded[key][0]


def kernel(function: Callable[..., int], what: str) -> int:
    """The address of one of the engine's kernels."""
    return machine_code(function.__name__, what, lambda: function)


def _compile(what: str, build: Callable[[], Callable[..., int]], path: Path | None) -> tuple[int, Any]:
    notice(f"compiling {what}...")
    entry = numba.cfunc(_SIGNATURE, error_model=OPTIONS["error_model"])(build())
    if path and not entry._library.has_dynamic_globals:
        content = pickle.dumps((entry.native_name, entry._library.serialize_using_object_code()))
        with contextlib.suppress(OSError):  # without a writable cache, the next run compiles afresh
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_atomically(path, hashlib.sha256(content).digest() + content)
    return entry.address, entry


def _read(path: Path) -> tuple[int, Any] | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    if hashlib.sha256(stored[32:]).digest() != stored[:32]:
        return None
    name, code = pickle.loads(stored[32:])
    context = cpu_target.target_context
    rtsys.initialize(context)
    # The rest of Numba is slow to load, and only code that allocates or hashes text can need it.
    if b"NRT_MemInfo" in stored or b"hashsecret" in stored:
        context.refresh()
    library = context.codegen().unserialize_library(code)
    return library.get_pointer_to_function(name), library
