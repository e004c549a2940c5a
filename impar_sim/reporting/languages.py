"""The languages of pages and sentences. A table of phrases holds each one's text, in this order."""

from collections.abc import Mapping, Sequence

from impar_sim.errors import unknown
from impar_sim.inputs import fold

LANGUAGES = ("en", "pt")


def read_language(given: str) -> str:
    if (language := fold(given)) not in LANGUAGES:
        raise unknown("language", given, LANGUAGES)
    return language


def words_in(language: str, phrases: Mapping[str, Sequence[str]]) -> dict[str, str]:
    return {key: texts[LANGUAGES.index(language)] for key, texts in phrases.items()}
