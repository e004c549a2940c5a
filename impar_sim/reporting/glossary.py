"""What the built-in strategies, the rule options and the house rules in a report are, in plain words."""

from collections.abc import Iterable, Mapping
from typing import Any

from impar_sim.engine.rules import Rules, changed_options

_STRATEGIES = {
    "random": "plays any legal tile",
    "longest": "plays the colour that it holds most of",
    "shortest": "plays the colour that it holds least of",
    "shed_high": "plays its highest tile",
    "play_low": "plays its lowest tile",
    "lead_low": "leads low, and otherwise plays high",
    "duck": "tries to stay under the highest tile played",
    "simple": "follows five rules of thumb, and remembers nothing",
    "sheet": "follows the cheat sheet",
    "counter": "counts tiles, and avoids points in the current dispute",
    "tips": "counts tiles, and follows the rulebook's tips",
    "expert": "weighs each move by fitted weights",
    "search": "plays each move out many times",
    "cheater": "searches, and sees its own tiles",
    "master": "plays by a value of positions that it taught itself",
}
_OPTIONS: dict[str, dict[Any, str]] = {
    "rack_order": {"shuffled": "a rack is grouped by colour only", "sorted": "each colour stands from low to high"},
    "off_colour": {
        "changes": "a tile played for want of the current colour changes that colour",
        "keeps": "a tile played for want of the current colour leaves that colour as it is",
    },
    "next_leader": {
        "winner": "whoever takes a dispute leads the next",
        "left": "the lead passes left after each dispute",
    },
    "next_round": {
        "left": "each round opens one seat further left",
        "last_winner": "whoever takes a round's last dispute opens the next",
    },
    "ten_names_colour": {True: "a 10 names the colour", False: "a 10 names no colour"},
    "points": {
        "lowest": "a dispute scores its lowest value",
        "highest": "a dispute scores its highest value",
        "one": "a dispute scores one point",
        "sum": "a dispute scores the sum of its values",
    },
    "ties": {"last": "the last of equal tiles takes a dispute", "first": "the first of equal tiles takes a dispute"},
    "contest": {"all": "any tile can take a dispute", "led_colour": "only the colour that was led can take a dispute"},
    "taker": {"rulebook": "the highest value takes a dispute"},
    "round_scores": {"rulebook": "a round scores the points of its disputes"},
    "winners": {"rulebook": "the lowest total wins"},
}
_NUMBERS = {
    "rounds": "the number of rounds",
    "colours": "the number of colours in the bag",
    "top_value": "the highest value of a tile",
    "tiles_each": "the size of a rack",
    "target": "the total that ends the game",
}


def option_in_words(name: str, value: object) -> str:
    """A clause that says what a rule option does with this value."""
    return _OPTIONS.get(name, {}).get(value) or f"{_NUMBERS[name]} is {value}"


def _name_in(label: str) -> str:
    return label.removeprefix("builtin.").partition(":")[0]


def is_built_in(label: str) -> bool:
    """Whether a strategy's label is that of a built-in."""
    return _name_in(label) in _STRATEGIES


def glossary_of(labels: Iterable[str], rules: Rules, varied: Iterable[tuple[str, object]] = ()) -> list[str]:
    """A sentence for each built-in strategy among the labels, and for each option that is changed or `varied`."""
    strategies = [_name_in(label) for label in labels]
    options = [*changed_options(rules).items(), *varied]
    sentences = [f"{name} {_STRATEGIES[name]}." for name in strategies if name in _STRATEGIES]
    for name, value in options:
        if value in _OPTIONS.get(name, ()):
            sentences.append(f"With {name}={str(value).lower()}, {option_in_words(name, value)}.")
    sentences += [f"{name} is {_NUMBERS[name]}." for name, _ in options if name in _NUMBERS]
    return list(dict.fromkeys(sentences))


def house_rules_in_words(described: Iterable[Mapping[str, Any]]) -> list[str]:
    """A sentence for each house rule, however many values its parameters took."""
    uses_by_rule: dict[tuple[str, str], list[Mapping[str, Any]]] = {}
    for use in described:
        uses_by_rule.setdefault((use["option"], use["fingerprint"]), []).append(use)
    return [_house_rule_in_words(uses) for uses in uses_by_rule.values()]


def _house_rule_in_words(uses: list[Mapping[str, Any]]) -> str:
    """One house rule's sentence, with those of its parameters that had the same value in every use."""
    first = uses[0]
    details = []
    for name, value in first["params"].items():
        if all(use["params"][name] == value for use in uses[1:]):
            details.append(f"{name}={str(value).lower()}")
    details.append(f"fingerprint {first['fingerprint']}")
    rule = first["rule"].partition(":")[0]
    sentence = f"{rule} is a house rule for {first['option']} ({', '.join(details)})"
    doc = " ".join(first["doc"].split()).removesuffix(".")
    return f"{sentence}: {doc}." if doc else f"{sentence}."
