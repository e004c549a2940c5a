"""A distilled rule, which is called a *clause* here to tell it from the game's rules, and its sentence."""

import re
from typing import Any, NamedTuple

from impar_sim.ai.distil.features import COMPUTER, CONDITIONS, MEASURES, SITUATIONS, TERMS, least_noted
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import colour_name
from impar_sim.errors import InputError, brief
from impar_sim.reporting.languages import LANGUAGES

_EFFORT_OF_ANY = 3
_WHEN, _AND, _PLAY, _NAME = ("When", "Quando"), (" and ", " e "), ("play", "jogue"), ("choose", "escolha")


class Scope(NamedTuple):
    """When a clause applies. `limit` is its condition's number."""

    situation: str
    condition: str
    limit: int = 0


class Preference(NamedTuple):
    measure: str
    a: int
    b: int
    most: bool  # whether it keeps the moves with the most of the measure, or those with the least


class Clause(NamedTuple):
    scope: Scope
    preference: Preference

    @property
    def effort(self) -> int:
        parts = SITUATIONS[self.scope.situation], CONDITIONS[self.scope.condition]
        return _EFFORT_OF_ANY + sum(each.effort for each in parts) + MEASURES[self.preference.measure].effort

    @property
    def is_for_naming(self) -> bool:
        return self.scope.situation == "naming"

    def sentence(self, setup: Setup, language: str = "en") -> str:
        at, (situation, condition, limit), (name, a, b, most) = LANGUAGES.index(language), self.scope, self.preference
        tests = [SITUATIONS[situation].words[at], CONDITIONS[condition].words[at].format(a=limit)]
        words = MEASURES[name].most if most else MEASURES[name].least
        assert words is not None
        colour = colour_name(a, language == "pt") if name == "colour" else ""
        verb = (_NAME if self.is_for_naming else _PLAY)[at]
        wish = f"{verb} {words[at].format(a=a, b=b, colour=colour, top=setup.top_value)}."
        when = _AND[at].join(filter(None, tests))
        return f"{_WHEN[at]} {when}, {wish}" if when else wish[0].upper() + wish[1:]


Clauses = tuple[Clause, ...]


def scopes_for(setup: Setup) -> list[Scope]:
    return [
        Scope(situation, condition, limit)
        for situation, first in SITUATIONS.items()
        if first.values(setup) and (situation != "naming" or setup.rules.ten_names_colour)
        for condition, second in CONDITIONS.items()
        if not (second.needs_a_tile and situation in ("playing", "leading"))
        for limit, _ in second.values(setup)
    ]


def preferences_for(setup: Setup, reach: str) -> list[Preference]:
    return [
        Preference(name, a, b, most)
        for name, measure in MEASURES.items()
        if reach in (measure.reach, COMPUTER)
        for a, b in measure.values(setup)
        for most, words in ((False, measure.least), (True, measure.most))
        if words
    ]


def what_to_note(clauses: Clauses, setup: Setup, language: str = "en") -> str:
    """What a person must remember and know in order to follow them, or "" if nothing."""
    codes, least = " ".join(MEASURES[each.preference.measure].code for each in clauses), least_noted(setup)
    terms = [words[LANGUAGES.index(language)] for pattern, words in TERMS.items() if re.search(pattern, codes)]
    return " ".join(terms).format(least, least - 1, least // 2)


def clause_from(stored: Any) -> Clause:
    """From a saved result. It is checked, since it is written into Python."""
    match stored:
        case [str(situation), str(condition), int(limit), str(name), int(a), int(b), bool(most)] if (
            situation in SITUATIONS and condition in CONDITIONS and name in MEASURES
        ):
            return Clause(Scope(situation, condition, limit), Preference(name, a, b, most))
    raise InputError(f"this version has no rule {brief(stored)}; upgrade impar-sim, or use the saved plug-in")
