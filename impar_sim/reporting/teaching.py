"""The options of the rules, each as a sentence for a player."""

from typing import Any

from impar_sim.engine.rules import changed_options, described_house_rules
from impar_sim.engine.setups import Setup
from impar_sim.reporting.languages import Language, paragraph_of, translatable

_BY_VALUE: dict[str, dict[object, str]] = {
    "rack_order": {
        "shuffled": translatable("Your tiles of one colour stand in no order, so you only ever choose the colour."),
        "sorted": translatable("Your tiles of one colour stand from low to high, left to right."),
    },
    "off_colour": {
        "changes": translatable("Whoever cannot follow plays any tile, and its colour becomes the current one."),
        "keeps": translatable("Whoever cannot follow plays any tile, and the current colour stays as it is."),
    },
    "ten_names_colour": {False: translatable("No tile names a colour.")},
    "contest": {
        "all": translatable("The highest value takes the dispute, whatever its colour."),
        "led_colour": translatable("The highest value in the colour that was led takes the dispute."),
    },
    "ties": {
        "last": translatable("Of equal values, the last one takes it."),
        "first": translatable("Of equal values, the first one takes it."),
    },
    "points": {
        "lowest": translatable("Whoever takes a dispute scores the lowest value in it."),
        "highest": translatable("Whoever takes a dispute scores the highest value in it."),
        "one": translatable("Whoever takes a dispute scores one point."),
        "sum": translatable("Whoever takes a dispute scores the sum of its values."),
    },
    "next_leader": {
        "winner": translatable("The taker leads the next dispute."),
        "left": translatable("After each dispute the lead passes to the left."),
    },
    "next_round": {
        "left": translatable("The next round is opened by the player left of the last opener."),
        "last_winner": translatable("The next round is opened by whoever took the last dispute."),
    },
    "winners": {"rulebook": translatable("The lowest total wins.")},
}
_HOUSE_RULES = {
    "taker": translatable("A house rule, {rule}, says who takes a dispute."),
    "points": translatable("A house rule, {rule}, says what a dispute is worth."),
    "round_scores": translatable("A house rule, {rule}, gives the scores of a round."),
    "next_round": translatable("A house rule, {rule}, says who opens the next round."),
    "winners": translatable("A house rule, {rule}, says who wins."),
}


def option_taught(setup: Setup, option: str, language: Language) -> str:
    """What one option of the rules in force means for a player."""
    rules = setup.rules
    for house_rule in described_house_rules([rules]) or ():
        if house_rule["option"] == option:
            return _house_rule_taught(house_rule, language)
    if option in ("colours", "top_value", "tiles_each"):
        return language.say(
            "There are {colours} colours, each with the values 1 to {top} once. Everyone gets {tiles} tiles.",
            colours=setup.colours,
            top=setup.top_value,
            tiles=setup.tiles_each,
        )
    if option == "rounds":
        return language.say_count("A game is one round.", "A game is {count} rounds.", rules.rounds)
    if option == "target":
        return language.say("The game ends with the round in which a total reaches {target}.", target=rules.target)
    return language.say(_BY_VALUE[option][getattr(rules, option)])


def _house_rule_taught(described: dict[str, Any], language: Language) -> str:
    """Its name and parameters, and then its docstring as its author wrote it."""
    called = described["rule"].partition(":")[0]
    if described["params"]:
        parameters = ", ".join(f"{name} = {value}" for name, value in described["params"].items())
        called += f" ({parameters})"
    docstring = " ".join(described["doc"].split())
    return paragraph_of([language.say(_HOUSE_RULES[described["option"]], rule=called), docstring])


def changes_taught(setup: Setup, language: Language) -> list[str]:
    """A sentence for each way in which the game differs from the usual one, but for the order of a rack."""
    options = [option for option in changed_options(setup.rules) if option != "rack_order"]
    sentences = [option_taught(setup, option, language) for option in options]
    return list(dict.fromkeys(sentences))  # the options of the bag share one
