"""The files and environment variables that an author's code may read as it runs, as far as its text shows."""

import contextlib
import functools
import os
import re
import types
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from impar_sim.strategies.inspecting.contents import codes_in, steps_of
from impar_sim.strategies.inspecting.digests import digest_of

_READS_A_FILE = re.compile(r"open|(json_)?load\w*|read\w*|fromfile|genfromtxt|memmap")
_WRITES_A_FILE = re.compile(r"write\w*|save\w*|dump|to_csv|tofile")
_WRITING_MODE = re.compile(r"[awx][bt+]*")
_READS_A_VARIABLE = {"environ", "getenv"}
_LONGEST_PATH = 1000


def surroundings_of(functions: Sequence[types.FunctionType], texts: set[str]) -> list[str]:
    """A digest of each file that these functions may read, and the value of each such variable.

    `texts` are all the strings and paths that they reach. A file that they write, such as a log, is left out.
    """
    names = {name for function in functions for code in codes_in(function.__code__) for name in code.co_names}
    found = []
    if names & _READS_A_VARIABLE:
        found += [f"{name}={value}" for name, value in sorted(os.environ.items()) if name in texts]
    if any(map(_READS_A_FILE.fullmatch, names)):
        folders = {Path(), *(Path(function.__code__.co_filename).parent for function in functions)}
        written = {text for function in functions for text in _texts_beside_writing(function)}
        files = _files_named(texts, folders) - _files_named(written, folders)
        found += sorted(_content_digest(file) for file in files if file.suffix != ".py")
    return found


def _texts_beside_writing(function: types.FunctionType) -> Iterator[str]:
    """The strings and paths on each line that writes to a file."""
    names = defaultdict[int | None, list[str]](list)
    texts = defaultdict[int | None, list[str]](list)
    for code in codes_in(function.__code__):
        for step in steps_of(code):
            line = step.positions and step.positions.lineno
            value = function.__globals__.get(step.argval) if step.opname == "LOAD_GLOBAL" else step.argval
            if step.opname in ("LOAD_CONST", "LOAD_GLOBAL") and isinstance(value, str | PurePath):
                texts[line].append(str(value))
            elif isinstance(step.argval, str):
                names[line].append(step.argval)
    for line, own in texts.items():
        opens_to_write = "open" in names[line] and any(map(_WRITING_MODE.fullmatch, own))
        if opens_to_write or any(map(_WRITES_A_FILE.fullmatch, names[line])):
            yield from own


def _files_named(texts: set[str], folders: set[Path]) -> set[Path]:
    """Those that one text names, or whose name begins with one and ends with another, as in f"weights-{n}.json"."""
    texts = {text for text in texts if 0 < len(text) < _LONGEST_PATH and text.isprintable()}
    endings = tuple(text for text in texts if re.fullmatch(r"[\w-]*\.\w+", text))
    folders = folders | {folder / text for folder in folders for text in texts if os.path.isdir(folder / text)}

    @functools.cache
    def listed(folder: Path) -> list[Path]:
        with contextlib.suppress(OSError):
            return [file for file in folder.iterdir() if file.name.endswith(endings) and file.is_file()]
        return []

    found = set()
    for path in (folder / os.path.expanduser(text) for folder in folders for text in texts):
        if os.path.isfile(path):
            found.add(path.resolve())
        elif endings and not os.path.isdir(path):
            found |= {file.resolve() for file in listed(path.parent) if file.name.startswith(path.name)}
    return found


def _content_digest(file: Path) -> str:
    try:
        return digest_of((file.name, digest_of(file.read_bytes())))
    except OSError:
        return ""
