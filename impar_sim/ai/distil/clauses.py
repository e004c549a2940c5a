"""A distilled rule, which is called a *clause* here to tell it from the game's rules, and its sentence."""

import re
from typing import Any, NamedTuple

from impar_sim.ai.distil.features import COMPUTER, CONDITIONS, MEASURES, SITUATIONS, TERMS, least_noted
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, brief
from impar_sim.reporting.languages import ENGLISH, Language, capitalised

_EFFORT_OF_ANY = 3  # what it takes to remember a clause, before the effort of its parts


class Scope(NamedTuple):
    """When a clause applies. `limit` is the number in its condition."""

    situation: str
    condition: str
    limit: int = 0

    def in_words(self, language: Language) -> str:
        """What follows "when". It is empty for a clause that applies to every play."""
        messages = (SITUATIONS[self.situation].words, CONDITIONS[self.condition].words)
        parts = [language.say(message, a=self.limit) for message in messages if message]
        if len(parts) == 2:
            return language.say("{situation} and {condition}", situation=parts[0], condition=parts[1])
        return "".join(parts)


class Preference(NamedTuple):
    """Which moves a clause keeps. `a` and `b` are the numbers in its measure."""

    measure: str
    a: int
    b: int
    most: bool  # whether it keeps the moves with the most of the measure, or those with the least

    def in_words(self, setup: Setup, language: Language) -> str:
        measure = MEASURES[self.measure]
        message = measure.most if self.most else measure.least
        assert message is not None
        colour = language.colour(self.a) if self.measure == "colour" else ""
        return language.say(message, a=self.a, b=self.b, colour=colour, top=setup.top_value)


class Clause(NamedTuple):
    scope: Scope
    preference: Preference

    @property
    def effort(self) -> int:
        """How hard it is to remember and to follow."""
        return (
            _EFFORT_OF_ANY
            + SITUATIONS[self.scope.situation].effort
            + CONDITIONS[self.scope.condition].effort
            + MEASURES[self.preference.measure].effort
        )

    @property
    def is_for_naming(self) -> bool:
        return self.scope.situation == "naming"

    def sentence(self, setup: Setup, language: Language = ENGLISH) -> str:
        preferred = self.preference.in_words(setup, language)
        if self.is_for_naming:
            # Translators: an imperative, as in "When you name a colour, choose red."
            advice = language.say("choose {preferred}", preferred=preferred)
        else:
            # Translators: an imperative, as in "When you lead, play your highest tile."
            advice = language.say("play {preferred}", preferred=preferred)
        if scope := self.scope.in_words(language):
            return language.say("When {scope}, {advice}.", scope=scope, advice=advice)
        return f"{capitalised(advice)}."


Clauses = tuple[Clause, ...]


def without_one(clauses: Clauses) -> list[Clauses]:
    """For each of the clauses, all the others."""
    return [clauses[:place] + clauses[place + 1 :] for place in range(len(clauses))]


def scopes_for(setup: Setup) -> list[Scope]:
    """Every scope that makes sense in a game."""
    scopes = []
    for situation_name, situation in SITUATIONS.items():
        if not situation.values(setup):
            continue
        if situation_name == "naming" and not setup.rules.ten_names_colour:
            continue
        may_lead = situation_name in ("playing", "leading")
        for condition_name, condition in CONDITIONS.items():
            if not (may_lead and condition.needs_a_tile):
                scopes += [Scope(situation_name, condition_name, limit) for limit, _ in condition.values(setup)]
    return scopes


def preferences_for(setup: Setup, reach: str) -> list[Preference]:
    """Every preference that makes sense in a game, and that a player of this reach can work out."""
    preferences = []
    for name, measure in MEASURES.items():
        if measure.reach == COMPUTER and reach != COMPUTER:
            continue
        for a, b in measure.values(setup):
            if measure.least:
                preferences.append(Preference(name, a, b, most=False))
            if measure.most:
                preferences.append(Preference(name, a, b, most=True))
    return preferences


def what_to_note(clauses: Clauses, setup: Setup, language: Language = ENGLISH) -> str:
    """What a person must remember and know in order to follow the clauses, or "" if nothing."""
    code = " ".join(MEASURES[clause.preference.measure].code for clause in clauses)
    least = least_noted(setup)
    return " ".join(
        language.say(message, least=least, middling=least - 1, low=least // 2)
        for pattern, message in TERMS.items()
        if re.search(pattern, code)
    )


def clause_from(stored: Any) -> Clause:
    """A clause as a saved result holds it. Every part is checked, since it will be written into Python."""
    match stored:
        case [str(situation), str(condition), int(limit), str(name), int(a), int(b), bool(most)] if (
            situation in SITUATIONS and condition in CONDITIONS and name in MEASURES
        ):
            return Clause(Scope(situation, condition, limit), Preference(name, a, b, most))
    raise InputError(f"this version has no rule {brief(stored)}; upgrade impar-sim, or use the saved plug-in")
