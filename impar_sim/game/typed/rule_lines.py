"""The lines that give the rules, and other text that speaks of a rule and so cannot be passed over."""

import difflib
import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from impar_sim.engine.rules import CHOICES, RULE_NAMES, named_options, values_of_option
from impar_sim.errors import InputError, brief
from impar_sim.game.names import without_accents
from impar_sim.game.typed import words
from impar_sim.game.typed.words import plain
from impar_sim.inputs import assignments, fold

_NAME = "|".join(name.replace("_", "[ _-]").replace("colour", "colou?r") for name in RULE_NAMES) + "|rodadas"
_OTHER_LABEL = r"(?:house|the|game) rules?|regras? d[ao] \w+|variant[es]*|options?|op[cç][oõ]es|settings"
# Keys that a writer may use for an option, besides its name.
_KEYS = {name: name for name in RULE_NAMES} | {
    "racks": "rack_order",
    "ordem_das_pecas": "rack_order",
    "rodadas": "rounds",
    "cores": "colours",
    "tie": "ties",
    "empates": "ties",
    "pontos": "points",
    "alvo": "target",
    "meta": "target",
    "tiles": "tiles_each",
    "pecas": "tiles_each",
}
_SHORT_KEY = 5  # letters: a slip in one so short makes another word, as "title" is to "tiles"
_NOT_KEYS = ("round", "rodada", "winner", "score", "scores", "colour", "color", "leader", "tile", "peca")
_IN_ENGLISH = {"primeiro": "first", "ultimo": "last", "maior": "highest", "menor": "lowest", "soma": "sum"}
_ABOUT_THE_DAY = words.any_of("title titulo date data time hora place local venue club clube event evento table mesa")
_NUMBERS = {
    word: number
    for number, spellings in enumerate(
        ["one single um uma", "two dois duas", "three tres", "four quatro", "five cinco", "six seis"], 1
    )
    for word in spellings.split()
}
_NUMBER = rf"(\d{{1,4}}|{'|'.join(_NUMBERS)})"
_RACKS = r"(?:racks?|tiles|hands?|pecas|pedras|maos?|suportes?|cavaletes?)"
_SORTED = r"(?:sorted(?! out| by (?!value)| (?:the|it|my|our) (?!rack|tile))|ordenad[ao]s?(?! por (?!valor)))"
_IN_ORDER = r"(?:ordered|in order(?! of)|ascending|low to high|em ordem(?! d)|crescente)"
_NOT_SORTED = rf"(?:(?:not|never|no|nao|sem)(?: \w+)? {_SORTED}|n't {_SORTED}|unsorted|desordenad[ao]s?)"
_SHUFFLED = r"(?:shuffled|embaralhad[ao]s?)"
_WISH = re.compile(r"\b(?:wish|if|next (?:time|week)|should|would|proxima (?:vez|semana)|queria|devia|seria)\b")
# How people say a rule in their own words. A value of None stands for the number in the phrase.
_PHRASES: list[tuple[str, Any, str]] = [
    ("rack_order", "shuffled", rf"{_NOT_SORTED}|{_SHUFFLED} racks?|racks? (?:\w+ )?{_SHUFFLED}|^{_SHUFFLED}$"),
    ("rack_order", "shuffled", rf"{_RACKS} embaralhad[ao]s$"),
    ("rack_order", "sorted", rf"{_SORTED}|{_RACKS} (?:\w+ ){{0,2}}{_IN_ORDER}|{_IN_ORDER} {_RACKS}"),
    (
        "ties",
        "first",
        r"ties? (?:go(?:es)? to|to|won by) (?:the )?(?:first|earlier)|first (?:\w+ )?wins (?:\w+ )?ties?",
    ),
    ("ties", "first", r"empates? (?:\w+ ){1,3}primeir[ao](?! rodada| jogo| partida)|primeir[ao] \w+ (?:\w+ )?empates?"),
    (
        "ten_names_colour",
        False,
        r"(?:no|without) namings?$|(?:10|ten)s? do(?:es)?(?: not|n't) name|(?:10|dez) nao pede",
    ),
    ("ties", "first", r"(?:on|in) (?:a )?ties? (?:the )?(?:first|earlier)(?! round| game)"),
    (
        "contest",
        "led_colour",
        r"only (?:\w+ ){0,3}(?:led colou?r|colou?r (?:that was )?led)|so a cor d[ae] (?:saida|abertura)",
    ),
    ("points", "highest", r"scor(?:es?|ing) the highest|highest (?:tile|value) (?:scores|counts)"),
    ("points", "one", r"(?:one|1) point (?:per|for each|a) (?:dispute|trick)|(?:um|1) ponto por (?:disputa|vaza)"),
    ("target", None, r"(?:play(?:ed|ing)?|game|first) (?:up )?to (\d{1,4})(?: points)?$|ate (\d{1,4}) pontos"),
    ("colours", None, rf"(?:^|with |com ){_NUMBER} (?:colou?rs|cores)$"),
    ("tiles_each", None, rf"{_NUMBER} (?:tiles|pecas) (?:each|(?:para )?cada|per player|por jogador)"),
]
# The same for what only a house rule can state, by the option that would take it.
_HOUSE_PHRASES = {
    "round_scores": r"(?:counts?|scores?|worth) (?:double|twice|triple)|(?:vale|conta)m? (?:o |em )?(?:dobro|triplo)",
    "taker": r"(?:is|are|as|with) trumps?|(?:e|sao|de|com) trunfos?",
    "winners": r"(?:in|as) (?:teams|pairs)|em duplas",
}
_LENGTH = re.compile(rf"\b{_NUMBER}[ -](?:rounds?|rodadas?)\b(?! ?\d)")


class Mention(NamedTuple):
    """The option that some text speaks of, and the value that it gives. Either is None if it cannot be told."""

    option: str | None
    value: Any = None

    @property
    def example(self) -> str:
        """A line of rules that may be what was meant."""
        option = self.option or "rack_order"
        values = values_of_option(option)
        if self.value is None and len(values) == 1:  # only a house rule can change it
            return f"rules: {option}=NAME"
        value = values[1] if self.value is None else self.value
        return f"rules: {option}={str(value).lower()}"


def rules_in(text: str) -> dict[str, Any] | None:
    """The options of a line of rules, or None if it is no such line. One that is plainly such must be readable."""
    text = re.sub(r"^[-*•\s]+|\.$", "", text)
    text = re.sub(r"^[(\[](.*)[)\]]$", r"\1", text).strip()
    labelled = re.fullmatch(rf"(?i){words.RULES}\s*(?:[:,]|$|(?=.*=))[\s,=]*(.*)", text)
    if labelled:
        return _options_in(labelled[1])
    if re.match(rf"(?i)(?:{_NAME})(?:\.\w+)?\s*=", text):
        return _options_in(text)
    loosely = re.fullmatch(rf"(?i)(?:(?:{words.RULES}|{_OTHER_LABEL})\W+|(?=(?:{_NAME})\W))(.+)", text)
    try:
        return _options_in(loosely[1]) if loosely else None
    except InputError:
        return None  # it may be scores or a title, and otherwise `mentions_in` finds it


def gives_rules(text: str) -> bool:
    """Whether it is a line of rules, even one that cannot be read."""
    try:
        return rules_in(text) is not None
    except InputError:
        return True


def _options_in(listing: str) -> dict[str, Any]:
    if re.fullmatch(rf"(?:the |as |o )?{words.USUAL}", plain(listing)):
        return {}

    def as_key(found: re.Match[str]) -> str:
        return re.sub("[ -]", "_", found[1].lower()).replace("rodadas", "rounds") + "="

    listing = re.sub(r"\s*=\s*", "=", re.sub("[{}\"'“”\u2018\u2019`]", "", listing))
    listing = re.sub(r"(?i)\b(led|last) (?=colou?r\b|winner\b)", r"\1_", listing)
    listing = re.sub(rf"(?i)(?<![\w=.:])({_NAME})(?:=|\s*[:,]\s*|\s+[-–]\s+|\s+)", as_key, listing)
    items = re.findall(r"[^,;\s]+", listing)
    for item in items:
        if "=" not in item:
            raise InputError(
                f'write each rule as key=value, as in "rules: rounds=3, ties=first"; got {brief(item)}. '
                "For the usual rules, leave the line out or put a # before it"
            )
    return named_options(assignments("rule", items))


def mentions_in(text: str, players: Sequence[str]) -> list[Mention]:
    """What some text that is no line of rules says of them. A wish for another day says nothing."""
    text = without_accents(fold(text)).replace("\u2019", "'")
    names = set(re.findall(r"\w+", without_accents(fold(" ".join(players)))))
    found = list(_keyed(text, names))
    if not _WISH.search(text):
        for clause in re.split(r"\s*(?:[,;:.!()\[\]]|\s[-–—]\s)\s*", text):
            found += _phrased(" ".join(clause.split()))
    return found or ([Mention(None)] if _has_the_form_of_a_rule(text, names) else [])


def _has_the_form_of_a_rule(text: str, names: set[str]) -> bool:
    """Such as "house rule: …" or "trumps = blue", which name no option."""
    if assigned := re.fullmatch(r"\W*([a-z_]{3,}) ?= ?[\w\"']+\W*", text):
        return assigned[1] not in names and not re.search(f"{_ABOUT_THE_DAY}|{words.ANY_LABEL}", assigned[1])
    labelled = re.search(rf"(?:^|[,;(\[])\W*(\w+|{_OTHER_LABEL})\s*(?::|\s[-–]\s)\s*\w", text)
    if not labelled or labelled[1] in names:
        return False
    is_misspelt = labelled[1].startswith(("ru", "rl", "re")) and _nearest(labelled[1], ("rules", "regras"))
    return bool(is_misspelt or re.fullmatch(_OTHER_LABEL, labelled[1]))


def length_in(text: str) -> int | None:
    """The number of rounds that a title speaks of, as in "a game of 2 rounds"."""
    found = _LENGTH.search(without_accents(fold(text)))
    return _number(found[1]) if found else None


def _keyed(text: str, names: set[str]) -> Iterator[Mention]:
    """Those that have an option's name, however it is spelt, and then a value."""
    tokens: list[str] = re.findall(r"\w+|[:=]|[,;]", text)
    for stop in range(1, len(tokens) + 1):
        for key in (tokens[start:stop] for start in range(max(0, stop - 3), stop)):
            sign, second, third = [*tokens[stop : stop + 3], "", "", ""][:3]
            value, after = (second, third) if sign in (":", "=") else (sign, second)
            is_plain = len(key) == 1 and "_" not in key[0]
            if not all(word[0].isalpha() for word in key) or (is_plain and sign not in (":", "=")):
                continue
            option = _option_called("_".join(key))
            if option is None or value in names or key[-1] in names:
                continue
            meant = _value_of(option, value)
            heads_a_column = sign in (",", ";") or (not sign and len(tokens) > len(key))
            is_technical = ("_" in "".join(key) and not heads_a_column) or (
                sign in (":", "=") and option == "rack_order" and not is_plain
            )
            ends_there = sign in (":", "=") and not after and value.isalpha() and "_".join(key) in RULE_NAMES
            if meant is not None or (not value.isdigit() and (is_technical or (ends_there and is_plain))):
                yield Mention(option, meant)


@functools.lru_cache(4096)
def _option_called(key: str) -> str | None:
    if key in _KEYS or key in _NOT_KEYS:
        return _KEYS.get(key)
    near = _nearest(key, [name for name in _KEYS if len(name) > _SHORT_KEY])
    # A word before a name is no part of it.
    return _KEYS[near] if near and key.count("_") <= near.count("_") else None


def _value_of(option: str, word: str) -> Any:
    values = values_of_option(option)
    if option == "ten_names_colour":
        return {"true": True, "yes": True, "sim": True, "false": False, "no": False, "nao": False}.get(word)
    if isinstance(values[-1], int):
        return _number(word) if re.fullmatch(_NUMBER, word) else None
    return _nearest(_IN_ENGLISH.get(word, word), CHOICES.get(option, ()))


def _nearest(word: str, known: Sequence[str]) -> str | None:
    return next(iter(difflib.get_close_matches(word, known, n=1, cutoff=0.8)), None)


def _phrased(clause: str) -> list[Mention]:
    """The first phrase that fits each option."""
    found: dict[str, Any] = {}
    for option, value, pattern in _PHRASES:
        if option not in found and (phrase := re.search(rf"(?:\b|(?=n't))(?:{pattern})\b", clause)):
            found[option] = _number(phrase[phrase.lastindex or 0]) if value is None else value
    for option, pattern in _HOUSE_PHRASES.items():
        if re.search(rf"\b(?:{pattern})\b", clause):
            found[option] = None
    beside_racks = re.findall(r"(\w+) racks?\b|\bracks? (\w+)", clause)
    if any(_nearest(before or after, ("sorted",)) for before, after in beside_racks):
        found.setdefault("rack_order", "sorted")
    return [Mention(option, value) for option, value in found.items()]


def _number(word: str) -> int:
    return _NUMBERS.get(word) or int(word)
