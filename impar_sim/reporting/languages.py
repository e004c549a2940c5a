"""The languages of pages and sentences. English is written in the code, and each other is one file in `locales/`.

A message is its English text, with a name in braces for each blank. `make catalogues` finds every message that is
written as the first argument of `say`, `say_count` or `translatable`, in Python, in a template or in a page's script.

Babel is imported only where it is used, so that a run that prints plain English does not wait for it.
"""

import functools
import gettext
from collections.abc import Iterable, Sequence
from pathlib import Path

from impar_sim.errors import unknown
from impar_sim.inputs import fold

LOCALES = Path(__file__).with_name("locales")
# A message that counts something has a text for each of Unicode's plural categories, such as "one", and one for "0".
Translation = str | dict[str, str]


def translatable(message: str) -> str:
    """Mark a message for the catalogues where its language is not yet known, as in a table. `say` translates it."""
    return message


_COLOURS = (
    translatable("red"),
    translatable("yellow"),
    translatable("green"),
    translatable("blue"),
    translatable("purple"),
    translatable("orange"),
)


class Language:
    """Says messages, numbers and lists. A message that its catalogue lacks is said in English."""

    def __init__(self, code: str, catalogue: Path | None) -> None:
        self.code = code
        self._catalogue = catalogue

    @property
    def name(self) -> str:
        """What its speakers call it, as a menu would show it."""
        from babel import Locale

        return capitalised(Locale.parse(self.code).display_name or self.code)

    @functools.cached_property
    def translations(self) -> dict[str, Translation]:
        """By English text. What a translator has left empty, or has marked as doubtful, is left out."""
        if self._catalogue is None:
            return {}
        from babel.messages.pofile import read_po

        with self._catalogue.open("rb") as file:
            catalogue = read_po(file, self.code)
        translations: dict[str, Translation] = {}
        form_numbers = self._form_numbers(catalogue.plural_expr)
        for message in catalogue:
            if not message.id or not message.string or message.fuzzy:
                continue
            if isinstance(message.id, str):
                translations[message.id] = str(message.string)
            elif all(message.string):
                translations[message.id[0]] = {key: message.string[number] for key, number in form_numbers.items()}
        return translations

    def _form_numbers(self, expression: str) -> dict[str, int]:
        """Which of a catalogue's numbered forms each plural category takes. Browsers know only the categories."""
        from babel import Locale

        form_number = gettext.c2py(expression)
        category_of = Locale.parse(self.code).plural_form
        numbers = {"0": form_number(0)}
        for count in range(1, 200):
            numbers.setdefault(category_of(count), form_number(count))
        numbers.setdefault("other", -1)  # in some languages only fractions are in it, and they take the last form
        return numbers

    def translations_in(self, script: str) -> dict[str, Translation]:
        """Those of the messages that a page's script quotes, so that a page that stands alone carries no others."""
        return {message: text for message, text in self.translations.items() if f'"{message}"' in script}

    def say(self, message: str, /, **blanks: object) -> str:
        return str(self.translations.get(message, message)).format(**blanks)

    def say_count(self, singular: str, plural: str, count: float, /, **blanks: object) -> str:
        """The form of a message that suits `count`, which also fills the blank of that name."""
        from babel import Locale

        forms = self.translations.get(singular)
        if not isinstance(forms, dict):
            text = singular if abs(count) == 1 else plural
        elif count == 0:
            text = forms["0"]
        else:
            text = forms.get(Locale.parse(self.code).plural_form(count), forms["other"])
        return text.format(count=self.number(count), **blanks)

    def number(self, value: float, places: int | None = None) -> str:
        """With so many decimal places, or else with as many as it needs, up to three."""
        from babel.numbers import format_decimal

        pattern = "#,##0.###" if places is None else f"#,##0.{'0' * places}"
        rounded = round(float(value), 3 if places is None else places) + 0.0  # adding 0 turns -0 into 0
        return format_decimal(rounded, pattern, self.code)

    def listed(self, items: Sequence[str]) -> str:
        """As in "a, b and c"."""
        from babel.lists import format_list

        return format_list(items, locale="en_GB" if self is ENGLISH else self.code)

    def colour(self, colour: int) -> str:
        return self.say(_COLOURS[colour])

    def suffixed(self, name: str, joint: str) -> str:
        """The name of a file or a column in this language, as "why_pt". English has the plain name."""
        return name if self is ENGLISH else f"{name}{joint}{self.code}"


ENGLISH = Language("en", None)


@functools.cache
def _language_of(catalogue: Path) -> Language:
    return Language(catalogue.stem, catalogue)


def all_languages() -> list[Language]:
    """English, and then one for each catalogue."""
    return [ENGLISH, *map(_language_of, sorted(LOCALES.glob("*.po")))]


def read_language(code: str) -> Language:
    languages = all_languages()
    for language in languages:
        if fold(language.code) == fold(code):
            return language
    raise unknown("language", code, [language.code for language in languages])


def capitalised(text: str) -> str:
    """With its first letter in upper case, and the rest as it is."""
    return text[:1].upper() + text[1:]


def paragraph_of(sentences: Iterable[str]) -> str:
    """The sentences that are not empty, one after another."""
    return " ".join(sentence for sentence in sentences if sentence)
