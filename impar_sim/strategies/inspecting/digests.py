"""Digests of source files and of installed packages, for what following references cannot see."""

import ast
import functools
import hashlib
import sys
from pathlib import Path

from impar_sim.strategies.inspecting.ownership import file_of

_READ_WHOLE = 2 << 20  # bytes of source; a larger package is known by its files' sizes and times
# The digests of large packages, by folder. They are slow to walk, and are not reloaded in a running process.
_large: dict[str, str] = {}


def digest_of(content: object) -> str:
    """The SHA-256 of some bytes, or of anything else's repr."""
    return hashlib.sha256(content if isinstance(content, bytes) else repr(content).encode()).hexdigest()


@functools.lru_cache(256)
def source_digest(source: str | bytes) -> str:
    """A digest of Python source, in which comments and layout do not count."""
    try:
        return digest_of(ast.dump(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError):
        return digest_of(source)


def file_digest(file: str) -> str:
    """The `source_digest` of a file. It is "" for code that has no file, such as a notebook's."""
    try:
        return source_digest(Path(file).read_bytes())
    except (OSError, ValueError):
        return ""


def package_digest(name: str) -> str:
    """A digest of the whole installed package that the module of this name is in."""
    package = sys.modules.get(name.partition(".")[0])
    if not package or not file_of(package):
        return ""
    folders = list(getattr(package, "__path__", ()))
    if not folders:
        return digest_of(Path(file_of(package)).read_bytes())
    return _large.get(folders[0]) or _installed_digest(folders)


def is_large(name: str) -> bool:
    """Whether `package_digest` found the package that a module is in too large to read whole."""
    folders = getattr(sys.modules.get(name.partition(".")[0]), "__path__", ())
    return any(folder in _large for folder in folders)


def _installed_digest(folders: list[str]) -> str:
    files = sorted(
        file for folder in folders for file in Path(folder).rglob("*") if file.suffix in (".py", ".so", ".pyd")
    )
    about = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    if sum(size for _, size, _ in about) > _READ_WHOLE:
        _large[folders[0]] = digest_of(about)
        return _large[folders[0]]
    return digest_of([(file.name, digest_of(file.read_bytes())) for file in files])
