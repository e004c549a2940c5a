"""Users' text in a chart: wrapped, shortened without becoming ambiguous, and in a font that has its letters."""

import functools
import re
from collections.abc import Callable, Iterable

from matplotlib import font_manager

_USUAL_FONT = "DejaVu Sans"


@functools.cache
def _letters_in(font_file: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(font_file).get_charmap())
    except (OSError, RuntimeError):
        return frozenset()


@functools.cache
def _font_with(letter: str) -> str | None:
    """The name of the plainest installed font that has this letter."""
    installed = font_manager.fontManager.ttflist
    fonts = [font for font in installed if "Last Resort" not in font.name and "Emoji" not in font.name]
    fonts.sort(key=lambda font: (font.name != _USUAL_FONT, "Sans" not in font.name, font.weight != 400, font.name))
    for font in fonts:
        if ord(letter) in _letters_in(font.fname):
            return font.name
    return None


def fonts_for(text: str) -> list[str]:
    """The fonts that a text needs besides the usual one."""
    needed = dict.fromkeys(_font_with(letter) for letter in text if not letter.isascii())
    return [font for font in needed if font and font != _USUAL_FONT]


def _drawable(text: str) -> str:
    """The text, with each letter that no font has given by its number."""
    return "".join(letter if letter.isascii() or _font_with(letter) else f"\\u{ord(letter):04x}" for letter in text)


def escaped(text: str) -> str:
    """Text that matplotlib draws as it is: a $ starts no formula, and no letter comes out as a box."""
    return _drawable(text).replace("$", r"\$")


def line_count(text: str) -> int:
    return text.count("\n") + 1


def wrapped(text: str, fits: Callable[[str], bool]) -> str:
    """Break text into lines that each pass the test `fits`, between words where that is enough."""
    lines = [""]
    for word in text.split():
        gap = " "
        for piece in _pieces_of(word, fits):
            if not lines[-1]:
                lines[-1] = piece
            elif fits(lines[-1] + gap + piece):
                lines[-1] += gap + piece
            else:
                lines.append(piece)
            gap = ""
    return "\n".join(lines)


def _pieces_of(word: str, fits: Callable[[str], bool]) -> list[str]:
    """A word that is too long for a line breaks after its punctuation, or failing that anywhere."""
    if len(word) == 1 or fits(word):
        return [word]
    for punctuation in (r"[:,]", r"[=…]", r"_"):
        parts = re.split(rf"(?<={punctuation})(?=.)", word)
        if len(parts) > 1:
            return [piece for part in parts for piece in _pieces_of(part, fits)]
    return list(word)


def as_label(text: str, width: int = 26) -> str:
    """Escaped text, in lines of at most `width` letters."""
    if fonts_for(text):
        width //= 2  # letters from other fonts are mostly twice as wide
    return escaped(wrapped(_drawable(text), lambda line: len(line) <= width))


def shortened(labels: Iterable[str], most: int = 32) -> dict[str, str]:
    """For each label, a form of about `most` letters at most. No two of these are alike."""
    labels = list(labels)
    by_ends = {label: _with_fewer_parameters(label, labels, most) or _ends_of(label, most) for label in labels}
    short: dict[str, str] = {}
    for number, (label, form) in enumerate(by_ends.items(), 1):
        twins = [other for other in by_ends if other != label and by_ends[other] == form]
        if twins:
            form = _where_it_differs(label, twins, most)
        if form in short.values():
            form += f" ({number})"
        short[label] = form
    return short


def _with_fewer_parameters(label: str, labels: list[str], most: int) -> str | None:
    """A strategy's long label with only the parameters that tell it from its namesakes, if that is short enough."""
    name, _, parameters = label.partition(":")
    if len(label) <= most or not re.fullmatch(r"\w+=\S+", parameters):
        return None
    namesakes = [each.partition(":")[2].split(",") for each in labels if each.startswith(f"{name}:")]
    own = [each for each in parameters.split(",") if not all(each in other for other in namesakes)]
    form = f"{name}:{','.join([*own, '…'])}"
    return form if len(form) <= most else None


def _ends_of(label: str, most: int) -> str:
    if len(label) <= most:
        return label
    tail = min(10, most // 2)
    return f"{label[: most - tail - 1]}…{label[-tail:]}"


def _shared_start(one: str, other: str) -> int:
    """The number of letters with which both begin."""
    shortest = min(len(one), len(other))
    return next((index for index in range(shortest) if one[index] != other[index]), shortest)


def _where_it_differs(label: str, twins: list[str], most: int) -> str:
    """A label's two ends, and between them the stretch in which it parts from those with the same ends."""
    middle = min(12, most // 2)
    tail = min(6, most // 5)
    head = most - middle - tail - 2
    shared = max(_shared_start(label, twin) for twin in twins)
    start = shared - middle // 3
    return f"{label[:head]}…{label[start : start + middle]}…{label[-tail:]}"
