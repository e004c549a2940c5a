"""Programs on disk, filed under a hash of everything that they were made from.

A cache that watched only a function's file would miss an edited helper or constant, and could not file a function from
a notebook. Here a change gives a new key, and nothing is ever stale.
"""

import contextlib
import dataclasses
import functools
import hashlib
import importlib.metadata
import math
import os
import pickle
import re
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import llvmlite
import numpy as np
import platformdirs

from impar_sim import own_code
from impar_sim.errors import RunError, notice
from impar_sim.io.writing import write_atomically
from impar_sim.native.linking import Program, processor

MOST_BYTES = 100 << 20  # of the whole cache
_BLOCK = 4096  # the least room that a file takes on a disk
_DIGEST = 32  # bytes at the start of each file, which are the SHA-256 of the rest
_loaded: dict[tuple[str, tuple[str, ...]], Program] = {}
_lock = threading.RLock()


def cache_folder() -> Path:
    return Path(os.environ.get("IMPAR_SIM_CACHE") or platformdirs.user_cache_dir("impar-sim"))


@functools.cache
def machine() -> str:
    """A digest of the compilers with their settings, and the processor."""
    settings = sorted(each for each in os.environ.items() if each[0].startswith("NUMBA_") and "THREADS" not in each[0])
    numba_version = importlib.metadata.version("numba")  # without importing it, which is slow
    versions = (sys.version, numba_version, llvmlite.__version__, np.__version__, processor(), settings)
    return hashlib.sha256(repr(versions).encode()).hexdigest()


def platform() -> bytes:
    """What all compiled code depends on."""
    return repr((machine(), own_code.playing_code(), own_code.source_in("ai"))).encode()


def program(key: str, flags: tuple[str, ...], what: str, build: Callable[[], Program], keep: bool = True) -> Program:
    """A loaded program: from memory, from disk, or else built now. Only with `keep` is the disk used."""
    full_key = (key, flags)
    if full_key not in _loaded:
        with _lock:
            if full_key not in _loaded:  # another thread may have built it meanwhile
                found = stored(full_key) if keep else None
                _loaded[full_key] = found if found and found.load() else _compile(full_key, what, build, keep)
    return _loaded[full_key]


def _compile(key: Any, what: str, build: Callable[[], Program], keep: bool) -> Program:
    notice(f"compiling {what}...")
    with compiling():
        made = build()
    if keep and made.portable:
        store(key, dataclasses.replace(made, keeps=[]))
    if not made.load():
        raise RunError(f"{what} calls native code that is not loaded: one of {', '.join(made.needs)}")
    return made


@contextlib.contextmanager
def compiling() -> Iterator[None]:
    """Hold the lock that lets one thread compile at a time."""
    if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
        notice("NUMBA_DISABLE_JIT does not apply to impar-sim; run a strategy as plain Python with --interpreted")
    with _lock:
        yield


def _path_of(key: Any) -> Path:
    return cache_folder() / f"{hashlib.sha256(platform() + repr(key).encode()).hexdigest()[:32]}.bin"


def stored(key: Any) -> Any:
    """What `store` was given, or None."""
    path = _path_of(key)
    try:
        content = path.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        path.touch()  # what has gone unused for longest is the first to be dropped
    pickled = content[_DIGEST:]
    is_whole = hashlib.sha256(pickled).digest() == content[:_DIGEST]
    return pickle.loads(pickled) if is_whole else None


def store(key: Any, thing: Any) -> None:
    content = pickle.dumps(thing)
    path = _path_of(key)
    with contextlib.suppress(OSError):  # without a writable cache, the next run compiles afresh
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_atomically(path, hashlib.sha256(content).digest() + content)
        _trim(path.parent)


def forget(key: Any) -> None:
    """Drop what is stored under a key. A program's key is the pair of its own and its flags."""
    _loaded.pop(key, None)
    with contextlib.suppress(OSError):
        _path_of(key).unlink()


def _trim(folder: Path) -> None:
    """Remove the entries that have gone unused for longest. The folder may be anyone's, so other files stay."""
    files = {entry.path: entry.stat() for entry in os.scandir(folder) if re.fullmatch(r"[0-9a-f]{32}\.bin", entry.name)}
    room = MOST_BYTES
    for path in sorted(files, key=lambda path: files[path].st_mtime, reverse=True):
        room -= math.ceil(files[path].st_size / _BLOCK) * _BLOCK
        if room < 0:
            os.unlink(path)
