"""Numbers, switches and names as people type them."""

import numbers
import re
import unicodedata
from decimal import Decimal

from impar_sim.errors import InputError, brief

_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9}
_COUNT = re.compile(r"([+-]?\d{1,30}(?:\.\d{1,30})?(?:e[+-]?\d{1,2})?)([kmgb]?)")
_GROUPED = re.compile(r"\d{1,3}(,\d{3}){2,}")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SWITCHES = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def fold(name: object) -> str:
    """The form in which names are compared: no stray spaces, one letter case, one spelling of accents."""
    return unicodedata.normalize("NFKC", str(name)).strip().casefold()


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """Read 1000000, 1e6, "1_000_000", "1,000,000" or "1M", and keep it within bounds."""
    text = re.sub(r"[\s_]", "", fold(value))
    if isinstance(value, str) and _AMBIGUOUS.fullmatch(text):
        raise InputError(f"{what} {brief(value)} is ambiguous; write it without the separator, as in 1000")
    found = _COUNT.fullmatch(text.replace(",", "") if _GROUPED.fullmatch(text) else text)
    number = Decimal(found[1]) * _SUFFIXES[found[2]] if found else None
    if number is None or number != number.to_integral_value() or not low <= number <= high:
        examples = ", such as 1000, 1e6 or 2M" if high >= 2_000_000 else ""
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}{examples}; got {brief(value)}")
    return int(number)


def real_number(what: str, value: object, low: float = -1e300, high: float = 1e300) -> float:
    """Read a finite number within bounds."""
    try:
        if isinstance(value, bool) or not isinstance(value, str | numbers.Real):
            raise ValueError
        number = float(value)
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
        key, equals, value = (part.strip() for part in item.partition("="))
        if not (key and equals and value):
            raise InputError(f"write each {what} as key=value; got {brief(item)}")
        if key in found:
            raise InputError(f"{what} {key!r} is given twice; keep one")
        found[key] = value
    return found
