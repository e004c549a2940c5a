"""The lines that give a game's rules, such as "rules: rounds=1, ties=first" or "rack order: sorted"."""

import re
from typing import Any

from impar_sim.engine.rules import RULE_NAMES, named_options
from impar_sim.errors import InputError, brief
from impar_sim.game.notation import plain
from impar_sim.game.typed import words
from impar_sim.inputs import assignments

# What a writer may put in place of "rules".
OTHER_LABEL = r"(?:house|the|game) rules?|regras? d[ao] \w+|variant[es]*|options?|op[cç][oõ]es|settings"
_OPTION = "|".join(name.replace("_", "[ _-]").replace("colour", "colou?r") for name in RULE_NAMES) + "|rodadas"


def rules_in(text: str) -> dict[str, Any] | None:
    """Returns the options of a line of rules, or None for another line. One that is plainly such must be readable."""
    text = re.sub(r"^[-*•\s]+|\.$", "", text)  # a bullet, or a full stop
    text = re.sub(r"^[(\[](.*)[)\]]$", r"\1", text).strip()  # brackets round it all
    if labelled := re.fullmatch(rf"(?i){words.RULES}\s*(?:[:,]|$|(?=.*=))[\s,=]*(.*)", text):
        return _options_in(labelled[1])
    if re.match(rf"(?i)(?:{_OPTION})(?:\.\w+)?\s*=", text):
        return _options_in(text)
    loosely = re.fullmatch(rf"(?i)(?:(?:{words.RULES}|{OTHER_LABEL})\W+|(?=(?:{_OPTION})\W))(.+)", text)
    if not loosely:
        return None
    try:
        return _options_in(loosely[1])
    except InputError:
        return None  # it may be scores or a title, and otherwise `rule_mentions` finds it


def gives_rules(text: str) -> bool:
    """Whether text is a line of rules, even one that cannot be read."""
    try:
        return rules_in(text) is not None
    except InputError:
        return True


def _options_in(listing: str) -> dict[str, Any]:
    if re.fullmatch(rf"(?:the |as |o )?{words.USUAL}", plain(listing)):
        return {}

    def as_key(found: re.Match[str]) -> str:
        return re.sub("[ -]", "_", found[1].lower()).replace("rodadas", "rounds") + "="

    listing = re.sub("[{}\"'“”\u2018\u2019`]", "", listing)
    listing = re.sub(r"\s*=\s*", "=", listing)
    listing = re.sub(r"(?i)\b(led|last) (?=colou?r\b|winner\b)", r"\1_", listing)  # values of two words
    listing = re.sub(rf"(?i)(?<![\w=.:])({_OPTION})(?:=|\s*[:,]\s*|\s+[-–]\s+|\s+)", as_key, listing)
    items = re.findall(r"[^,;\s]+", listing)
    for item in items:
        if "=" not in item:
            raise InputError(
                f'write each rule as key=value, as in "rules: rounds=3, ties=first"; got {brief(item)}. '
                "For the usual rules, leave the line out or put a # before it"
            )
    return named_options(assignments("rule", items))
