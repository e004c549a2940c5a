"""Numbers, switches and names as people type them."""

import numbers
import re
import secrets
import unicodedata
from decimal import Decimal

from impar_sim.errors import InputError, brief, notice

MAX_GAMES = 10**12
LONGEST_LABEL = 1000  # letters, of a strategy or a house rule with its parameters
Count = int | float | str
_SUFFIXES = {
    "": 1,
    **dict.fromkeys(["k", "thousand", "mil"], 10**3),
    **dict.fromkeys(["m", "million", "milhão", "milhao", "milhões", "milhoes"], 10**6),
    **dict.fromkeys(["g", "b"], 10**9),
}
# A number, and then any letters, as in 2.5M.
_COUNT = re.compile(r"([+-]?\d{1,30}(?:[.,]\d{1,30})?(?:e[+-]?\d{1,2})?)([^\W\d]*)")
# Digits in groups of three, as in 1,000,000 or 1.000.000.
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")
# A separator that English and Portuguese read differently, as in 1,500, 1,500k or 1.500mil.
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}|[1-9]\d{0,2}(,\d{3}[^\W\de]+|\.\d{3}mil.*)")
_SWITCHES = {
    **dict.fromkeys(["true", "yes", "on", "1", "sim", "verdadeiro"], True),
    **dict.fromkeys(["false", "no", "off", "0", "não", "nao", "falso"], False),
}

# Unicode's default ignorable characters, which come with text that is pasted from a chat or a web page. Joiners and
# variation selectors also shape emoji and some scripts, so they stay where they follow a letter of those.
# Text that is copied from a terminal or exported in fixed widths brings colour codes and control characters too.
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x7f]|"
    "[\u00ad\u034f\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u3164\ufeff\uffa0]"
)
_IDLE_JOINERS = re.compile("(?<![\u0600-\u1dff\u2600-\U0010ffff])[\u200c\u200d\ufe00-\ufe0f]+")


class Written(float):
    """A number from a file, which remembers how it was written: as a count, 100.000 is not 100."""

    text: str

    def __new__(cls, text: str) -> "Written":
        number = super().__new__(cls, text)
        number.text = str(text)
        return number


def visible(text: str) -> str:
    """The text as its writer sees it, without characters such as the zero-width space."""
    if text.isascii() and text.isprintable():
        return text
    return _IDLE_JOINERS.sub("", _INVISIBLE.sub("", text))


def fold(name: object) -> str:
    """The form in which names are compared: no stray spaces, one letter case, one spelling of accents."""
    return unicodedata.normalize("NFKC", visible(str(name))).strip().casefold()


def _digits(value: object) -> str:
    """A number as text, without the spaces and marks that group its digits, and with a plain minus sign."""
    text = fold(value.text if isinstance(value, Written) else value)
    return re.sub(r"[\s_'\u2019]", "", text).replace("\u2212", "-")


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """Read 1000000, 1e6, "1M", "1,000,000" or "1.000.000", and keep it within bounds.

    A whole number has no fraction, so three typed digits after a separator are thousands.
    """
    text = _digits(value)
    if isinstance(value, str | Written) and _GROUPED.fullmatch(text):
        text = re.sub("[.,]", "", text)
    if _AMBIGUOUS.fullmatch(text):
        raise InputError(
            f"{what} {brief(value)} is ambiguous, as its separator may mark thousands; write all the digits"
        )
    found = _COUNT.fullmatch(text)
    number = None
    if found and found[2] in _SUFFIXES:
        number = Decimal(found[1].replace(",", ".")) * _SUFFIXES[found[2]]
    if number is None or number != number.to_integral_value() or not low <= number <= high:
        examples = ", such as 1000, 1e6 or 2M" if high >= 2_000_000 else ""
        got = brief(getattr(value, "text", value))
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}{examples}; got {got}")
    return int(number)


def read_seed(seed: Count | None) -> int:
    """Read a seed, or with None draw one and say so. That stays below 2**53, so that JSON readers keep it whole."""
    if seed is None:
        seed = secrets.randbits(53)
        notice(f"no seed was given, so using seed {seed}")
    return whole_number("seed", seed, 0, 2**63 - 1)


def real_number(what: str, value: object, low: float = -1e300, high: float = 1e300) -> float:
    """Read a finite number within bounds, with a decimal point or a decimal comma."""
    text = _digits(value)
    if isinstance(value, str) and _AMBIGUOUS.fullmatch(text) and text[-1].isdigit():
        raise InputError(
            f"{what} {brief(value)} is ambiguous; write {text.replace(',', '.')} or {text.replace(',', '')}"
        )
    try:
        if isinstance(value, bool) or not isinstance(value, str | numbers.Real):
            raise ValueError
        number = float(text.replace(",", ".").removesuffix("%") if isinstance(value, str) else value)
        if text.endswith("%"):
            number /= 100
    except (ValueError, OverflowError):
        raise InputError(f"{what} must be a number, such as 0.5; got {brief(value)}") from None
    if not low <= number <= high:
        span = "finite" if (low, high) == (-1e300, 1e300) else f"from {low:g} to {high:g}"
        raise InputError(f"{what} must be {span}; got {brief(value)}")
    return number


def switch(what: str, value: object) -> bool:
    """Read true or false, in any of the usual spellings."""
    if fold(value) not in _SWITCHES:
        raise InputError(f"{what} must be true or false; got {brief(value)}")
    return _SWITCHES[fold(value)]


def assignments(what: str, items: list[str]) -> dict[str, str]:
    """Read `key=value` items, each key once."""
    found: dict[str, str] = {}
    for item in items:
        key, equals, value = (part.strip() for part in visible(item).partition("="))
        if not (key and equals and value):
            raise InputError(f"write each {what} as key=value; got {brief(item)}")
        if key in found:
            raise InputError(f"{what} {key!r} is given twice; keep one")
        found[key] = value
    return found


def split_list(text: str) -> list[str]:
    """Split text at the commas that are outside brackets, or at the semicolons if there are any."""
    separator = ";" if ";" in text else ","
    items = [""]
    depth = 0
    for letter in text:
        if letter == "(":
            depth += 1
        elif letter == ")":
            depth -= 1
        if letter == separator and depth == 0:
            items.append("")
        else:
            items[-1] += letter
    return items


def name_and_values(label: str) -> tuple[str, dict[str, str]]:
    """Read `name` or `name:param=value,param=(other:param=value)`. The values stay text."""
    name, colon, rest = label.partition(":")
    if not colon:
        return name, {}
    # Brackets keep a number with a decimal comma whole, as in weight=0,5.
    rest = re.sub(r"(?<==)(\s*[+-]?\d+),(\d+\s*)(?=,|$)", r"(\1,\2)", rest)
    values = assignments("parameter", split_list(rest))
    return name, {key: re.sub(r"^\((.*)\)$", r"\1", value) for key, value in values.items()}
