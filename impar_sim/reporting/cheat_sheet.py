"""A cheat sheet: rules of thumb that print on one page, with a pictured example."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from impar_sim.game.scenes import Scene
from impar_sim.reporting.languages import Language, translatable
from impar_sim.reporting.pages import render
from impar_sim.stats.intervals import Estimate

RACK_ORDERS = {
    "shuffled": translatable("Racks grouped by colour only"),
    "sorted": translatable("Each colour sorted from low to high"),
}
_LETTERS_THAT_FIT = 1400  # of the rules; with more, the page is printed smaller


class RuleList(NamedTuple):
    """One column of the sheet. Each rule has its text and its worth, and the `preface` says what to remember."""

    title: str
    win_rate: Estimate
    rules: Sequence[tuple[str, Estimate]]
    preface: str = ""


class Illustration(NamedTuple):
    """A table at which the reader is to move, and the story of what the rules make of it."""

    heading: str
    story: str
    scene: Scene


def cheat_sheet_page(
    lists: Sequence[RuleList],
    field: Sequence[str],
    illustration: Illustration | None,
    language: Language,
    start: str | None = None,
) -> str:
    """The rules were measured against `field`. What they leave open is settled by the strategy `start`, or at will."""
    players = len(field) + 1
    letters = 0
    for each in lists:
        letters += len(each.preface) + sum(len(text) for text, _ in each.rules)
    return render(
        "cheat-sheet.html",
        language=language,
        title=language.say("Ímpar: the cheat sheet"),
        instructions=_instructions(start, language),
        columns=[_column(each, field, language) for each in lists],
        footnote=_footnote(lists, players, language),
        illustration=illustration,
        names=_names_around(illustration.scene["mover"], players, language) if illustration else [],
        zoom=1 if letters <= _LETTERS_THAT_FIT else 0.8,
    )


def _in_hundred(share: float, language: Language) -> str:
    return language.number(100 * share, places=1)


def _is_in_doubt(worth: Estimate) -> bool:
    return worth.low <= 0


def _instructions(start: str | None, language: Language) -> str:
    return language.say(
        "Take the rules in order: each only settles what those before it leave open. "
        "Skip one that no move fits. After that, {last_resort}.",
        last_resort=language.say("do as {strategy} does", strategy=start) if start else language.say("pick any"),
    )


def _column(rule_list: RuleList, field: Sequence[str], language: Language) -> dict[str, Any]:
    if set(field) == {"random"}:
        opponents = language.say("{number} who choose at random", number=len(field))
    else:
        opponents = ", ".join(dict.fromkeys(field))
    wins = _in_hundred(rule_list.win_rate.value, language)
    rules = []
    for text, worth in rule_list.rules:
        figure = _in_hundred(worth.value, language)
        rules.append((text, f"{figure} ?" if _is_in_doubt(worth) else figure))
    return {
        "title": rule_list.title,
        "wins": language.say("Wins {wins} games in 100 against {opponents}.", wins=wins, opponents=opponents),
        "preface": rule_list.preface,
        "rules": rules,
    }


def _footnote(lists: Sequence[RuleList], players: int, language: Language) -> str:
    worths = [worth for each in lists for _, worth in each.rules]
    figures = worths + [each.win_rate for each in lists]
    widest = max(max(each.high - each.value, each.value - each.low) for each in figures)
    footnote = language.say(
        "Beside each rule: the wins in 100 games that are lost without it. "
        "All figures are within ±{margin} (95% intervals). The fair share is {share}.",
        margin=_in_hundred(widest + 0.0005, language),  # so that it is rounded up
        share=_in_hundred(1 / players, language),
    )
    if any(map(_is_in_doubt, worths)):
        footnote += " " + language.say("A ? marks a rule that was not shown to be needed.")
    return footnote


def _names_around(reader: int, players: int, language: Language) -> list[str]:
    """By seat, what the reader would call each player."""
    return [_name_at((seat - reader) % players, players, language) for seat in range(players)]


def _name_at(places_to_the_left: int, players: int, language: Language) -> str:
    if places_to_the_left == 0:
        return language.say("You")
    if places_to_the_left == 1:
        return language.say("Left")
    if places_to_the_left == players - 1:
        return language.say("Right")
    if 2 * places_to_the_left == players:
        return language.say("Across")
    return language.say("{places} to your left", places=places_to_the_left)
