"""Reading text as editors save it, and writing so that a crash leaves the old file or the new."""

import codecs
import os
import re
import tomllib
import uuid
from pathlib import Path
from typing import Any

from impar_sim.errors import InputError
from impar_sim.version import FORMAT

MAX_TOML_BYTES = 1 << 20
MAX_NESTING = 16
DRAFT = re.compile(r"\..+\.[0-9a-f]{32}\.tmp")  # what a write that was killed leaves behind
_STRINGS_AND_COMMENTS = re.compile(r'"(?:[^"\\\n]|\\.)*"|\'[^\'\n]*\'|#.*')


def encoding_of(start: bytes) -> str:
    """The Unicode encoding that a file's first bytes show."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def read_text(path: Path, limit: int) -> str:
    """A file's text, from UTF-8, UTF-16, UTF-32 or Windows-1252, with plain line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None
    if len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit:,} bytes; split it")
    encoding = encoding_of(data)
    for attempt in [encoding, "cp1252"] if encoding == "utf-8-sig" else [encoding]:
        try:
            return re.sub(r"\r+\n?", "\n", data.decode(attempt)).removesuffix("\x1a")
        except UnicodeDecodeError:
            continue
    raise InputError(f"{path} is not text; save it as UTF-8")


def read_toml(path: Path) -> dict[str, Any]:
    """A job or position file, without its `format` key, which is checked here."""
    text = read_text(path, MAX_TOML_BYTES).replace("\xa0", " ")
    syntax, depth = _STRINGS_AND_COMMENTS.sub("", text), 0
    for bracket in re.findall(r"[][{}]", syntax):
        depth += 1 if bracket in "[{" else -1
        if depth > MAX_NESTING:
            break
    if depth > MAX_NESTING or re.search(rf"(\.[\w -]{{0,64}}){{{MAX_NESTING}}}", syntax):
        raise InputError(f"{path} nests deeper than the limit of {MAX_NESTING} levels; flatten it")
    try:
        content = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}{_toml_hint(text, str(error))}") from None
    check_format(content.pop("format", 1), path)
    return content


def _toml_hint(text: str, error: str) -> str:
    place = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1].strip()[:120] if place else ""
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        fix = 'use straight quotes (")'
    elif line.startswith("```"):
        fix = "remove the ``` lines round the text"
    elif "\\" in line:
        fix = "write paths with / or in single quotes"
    else:
        fix = 'give each key once, put text in quotes ("2M"), and write true and false in lower case'
    return f"\n  {line}\n  {fix}" if line else ""


def check_format(found: object, source: object) -> None:
    """Refuse a file that a later version wrote, or that misstates its format."""
    if str(found).strip() not in map(str, range(1, FORMAT + 1)):
        raise InputError(f"{source} has format {found!r}, and this version reads up to {FORMAT}; upgrade impar-sim")


def is_safe_name(name: object) -> bool:
    """Whether a name, used as a folder's, stays inside its parent on every system."""
    return (
        isinstance(name, str)
        and 0 < len(name.encode(errors="replace")) <= 200
        and name.isprintable()
        and not re.search(r"[/\\]|^\.|^\w:|[. ]$", name)
        and not (os.name == "nt" and re.search(r'[<>:"|?*]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', name, re.I))
    )


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace a file in one step."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
