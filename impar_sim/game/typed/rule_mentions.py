"""Text that speaks of a rule without being a line of rules, and so cannot be passed over as a remark."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from impar_sim.engine.rules import CHOICES, RULE_NAMES, values_of_option
from impar_sim.game.names import bare
from impar_sim.game.notation import any_of
from impar_sim.game.typed import words
from impar_sim.game.typed.rule_lines import OTHER_LABEL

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
_MOST_WORDS_IN_A_KEY = 3
_SHORT_KEY = 5  # letters: a slip in one so short makes another word, as "title" is to "tiles"
_NOT_KEYS = ("round", "rodada", "winner", "score", "scores", "colour", "color", "leader", "tile", "peca")
_IN_ENGLISH = {"primeiro": "first", "ultimo": "last", "maior": "highest", "menor": "lowest", "soma": "sum"}
_ABOUT_THE_DAY = any_of("title titulo date data time hora place local venue club clube event evento table mesa")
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


def mentions_in(text: str, players: Sequence[str]) -> list[Mention]:
    """Returns what some text says of the rules. A wish for another day says nothing."""
    text = bare(text).replace("\u2019", "'")
    names = set(re.findall(r"\w+", bare(" ".join(players))))
    found = list(_by_key(text, names))
    if not _WISH.search(text):
        for clause in re.split(r"\s*(?:[,;:.!()\[\]]|\s[-–—]\s)\s*", text):
            found += _by_phrase(" ".join(clause.split()))
    if not found and _has_the_form_of_a_rule(text, names):
        return [Mention(None)]
    return found


def _has_the_form_of_a_rule(text: str, names: set[str]) -> bool:
    """Whether text is such as "house rule: …" or "trumps = blue", which name no option."""
    if assigned := re.fullmatch(r"\W*([a-z_]{3,}) ?= ?[\w\"']+\W*", text):
        return assigned[1] not in names and not re.search(f"{_ABOUT_THE_DAY}|{words.ANY_LABEL}", assigned[1])
    labelled = re.search(rf"(?:^|[,;(\[])\W*(\w+|{OTHER_LABEL})\s*(?::|\s[-–]\s)\s*\w", text)
    if not labelled or labelled[1] in names:
        return False
    is_misspelt = labelled[1].startswith(("ru", "rl", "re")) and words.nearest(labelled[1], ("rules", "regras"))
    return bool(is_misspelt or re.fullmatch(OTHER_LABEL, labelled[1]))


def length_in(text: str) -> int | None:
    """Returns the number of rounds that a title speaks of, as in "a game of 2 rounds"."""
    found = _LENGTH.search(bare(text))
    return _number(found[1]) if found else None


def _by_key(text: str, names: set[str]) -> Iterator[Mention]:
    """Yields the mentions that have an option's name, however it is spelt, and then a value."""
    tokens: list[str] = re.findall(r"\w+|[:=]|[,;]", text)
    for stop in range(1, len(tokens) + 1):
        for start in range(max(0, stop - _MOST_WORDS_IN_A_KEY), stop):
            if mention := _mention_with_key(tokens, start, stop, names):
                yield mention


def _mention_with_key(tokens: list[str], start: int, stop: int, names: set[str]) -> Mention | None:
    """Reads `tokens[start:stop]` as an option's name, and what follows as its value."""
    key = tokens[start:stop]
    following = [*tokens[stop : stop + 3], "", "", ""]
    has_sign = following[0] in (":", "=")
    value, after_value = following[1:3] if has_sign else following[:2]
    is_one_plain_word = len(key) == 1 and "_" not in key[0]
    if not all(word[0].isalpha() for word in key) or (is_one_plain_word and not has_sign):
        return None
    option = _option_called("_".join(key))
    if option is None or value in names or key[-1] in names:
        return None
    if (meant := _value_of(option, value)) is not None:
        return Mention(option, meant)
    if value.isdigit():
        return None
    # The value is none of the option's. It is a mention all the same if the key is one that prose would not have.
    if is_one_plain_word:
        is_a_rule = key[0] in RULE_NAMES and value.isalpha() and not after_value
    else:
        heads_a_column = following[0] in (",", ";") or (not following[0] and start > 0)
        is_a_rule = ("_" in "".join(key) and not heads_a_column) or (has_sign and option == "rack_order")
    return Mention(option) if is_a_rule else None


@functools.lru_cache(4096)
def _option_called(key: str) -> str | None:
    if key in _KEYS or key in _NOT_KEYS:
        return _KEYS.get(key)
    near = words.nearest(key, [name for name in _KEYS if len(name) > _SHORT_KEY])
    # A word before a name is no part of it.
    return _KEYS[near] if near and key.count("_") <= near.count("_") else None


def _value_of(option: str, word: str) -> Any:
    """Returns the option's value that a word may mean, or None."""
    if option == "ten_names_colour":
        return {"true": True, "yes": True, "sim": True, "false": False, "no": False, "nao": False}.get(word)
    if isinstance(values_of_option(option)[-1], int):
        return _number(word) if re.fullmatch(_NUMBER, word) else None
    return words.nearest(_IN_ENGLISH.get(word, word), CHOICES.get(option, ()))


def _by_phrase(clause: str) -> list[Mention]:
    """Returns the mentions in a writer's own words. For each option, the first phrase that fits counts."""
    found: dict[str, Any] = {}
    for option, value, pattern in _PHRASES:
        if option not in found and (phrase := re.search(rf"(?:\b|(?=n't))(?:{pattern})\b", clause)):
            found[option] = _number(phrase[phrase.lastindex or 0]) if value is None else value
    for option, pattern in _HOUSE_PHRASES.items():
        if re.search(rf"\b(?:{pattern})\b", clause):
            found[option] = None
    beside_racks = re.findall(r"(\w+) racks?\b|\bracks? (\w+)", clause)
    if any(words.nearest(before or after, ("sorted",)) for before, after in beside_racks):
        found.setdefault("rack_order", "sorted")
    return [Mention(option, value) for option, value in found.items()]


def _number(word: str) -> int:
    return _NUMBERS.get(word) or int(word)
