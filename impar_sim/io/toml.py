"""Job and position files: TOML, as people type it."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from impar_sim.errors import InputError
from impar_sim.inputs import Written, fold, visible
from impar_sim.io.writing import check_format

MAX_TOML_BYTES = 1 << 20
MAX_NESTING = 16
_STRINGS_AND_COMMENTS = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*"""
_DOUBLE = "\u201c\u201d\u201e\u00ab\u00bb"  # curly quotes
_SINGLE = "\u2018\u2019"
_OTHER_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
# Curly quotes, and True or FALSE. Proper strings and comments match too, so that nothing inside them is mended.
_SLIPS = re.compile(
    rf"{_STRINGS_AND_COMMENTS}"
    rf"|[{_DOUBLE}](?P<double>[^\"{_DOUBLE}\n]*)[\"{_DOUBLE}]"
    rf"|[{_SINGLE}](?P<single>[^'{_SINGLE}\n]*)['{_SINGLE}]"
    r"|(?P<switch>\b(?i:true|false)\b)"
)
# A line that gives one key a number which TOML does not know, such as 1.000.000, 0,5 or 2M.
_BARE_NUMBER = re.compile(
    r"(?m)^([ \t]*[\w.-]+[ \t]*=[ \t]*)([+-]?\d[\d.,_ ]*(?:[^\W\d]+|%)?)(?<![, ])([ \t]*(?:#.*)?)$"
)


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    """Reads TOML, and checks and removes its `format`. Text that is not TOML as it stands is first mended."""
    text = _OTHER_SPACES.sub(" ", visible(text))
    _check_nesting(text, path)
    try:
        content = tomllib.loads(text, parse_float=Written)
    except (ValueError, RecursionError):
        text = _BARE_NUMBER.sub(_quoted, _SLIPS.sub(_mended, text))
        try:
            content = tomllib.loads(text, parse_float=Written)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not valid TOML: {error}{_hint(text, str(error))}") from None
    for key in list(content):
        if fold(key) == "format":
            check_format(content.pop(key), path)
    return content


def line_of(text: str, keys: Sequence[str]) -> int | None:
    """Returns the line of the last of some keys, each of which is looked for after the one before.

    If one is not found, it is the line of the key before it.
    """
    text = visible(text).casefold().replace("-", "_")
    found = None
    start = 0
    for key in keys:
        name = re.escape(key.casefold().replace("-", "_"))
        as_a_table = rf"^[ \t]*\[+ *{name} *\]"
        as_a_key = rf"""^(?:[^#\n]*[{{,.])?[ \t]*["']?{name}["']?[ \t]*[=.]"""
        place = re.compile(f"{as_a_table}|{as_a_key}", re.MULTILINE).search(text, start)
        if not place:
            break
        found = text.count("\n", 0, place.end()) + 1
        start = place.end()
    return found


def _check_nesting(text: str, path: Path) -> None:
    syntax = re.sub(_STRINGS_AND_COMMENTS, "", text)
    depth = 0
    for bracket in re.findall(r"[][{}]", syntax):
        depth += 1 if bracket in "[{" else -1
        if depth > MAX_NESTING:
            break
    has_a_long_dotted_key = re.search(rf"(\.[\w -]{{0,64}}){{{MAX_NESTING}}}", syntax)
    if depth > MAX_NESTING or has_a_long_dotted_key:
        raise InputError(f"{path} nests deeper than the limit of {MAX_NESTING} levels; flatten it")


def _mended(found: re.Match[str]) -> str:
    if found.lastgroup == "switch":
        return found[0].lower()
    if found.lastgroup == "double":
        return f'"{found["double"]}"'
    if found.lastgroup == "single":
        return f"'{found['single']}'"
    return found[0]


def _quoted(found: re.Match[str]) -> str:
    """Puts a `_BARE_NUMBER` in quotes, unless TOML can read it."""
    try:
        tomllib.loads(found[0])
    except ValueError:
        return f'{found[1]}"{found[2]}"{found[3]}'
    return found[0]


def _hint(text: str, error: str) -> str:
    """Returns the line that an error of TOML is on, and the likeliest way to mend it."""
    place = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1].strip()[:120] if place else ""
    if re.search(f"[{_DOUBLE}{_SINGLE}]", line):
        fix = 'use straight quotes (")'
    elif line.startswith("```"):
        fix = "remove the ``` lines round the text"
    elif "\\" in line:
        fix = "write paths with / or in single quotes"
    else:
        fix = 'give each key once, and put text in quotes, as in kind = "match"'
    return f"\n  {line}\n  {fix}" if line else ""
