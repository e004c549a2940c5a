"""Distilled rules as a cheat sheet."""

import itertools
from collections.abc import Sequence
from typing import Any

import pandas as pd

from impar_sim.ai.distil.clauses import Clauses, what_to_note
from impar_sim.engine.setups import Setup
from impar_sim.reporting.cheat_sheet import RACK_ORDERS, Illustration, RuleList, cheat_sheet_page
from impar_sim.reporting.languages import ENGLISH, Language, paragraph_of
from impar_sim.reporting.teaching import changes_taught
from impar_sim.stats.comparisons import estimate_in
from impar_sim.stats.intervals import Estimate


def page_of(
    language: Language,
    setup: Setup,
    clauses: Clauses,
    *,
    table: pd.DataFrame,
    rates: pd.DataFrame,
    examples: Sequence[dict[str, Any] | None],
    field: Sequence[str],
    start: str | None,
) -> str:
    """The sheet of a result of `distil`. The keywords are its fields of the same names."""
    worths = [estimate_in(row, "worth") for _, row in table.sort_values("step").iterrows()]
    sentences = [clause.sentence(setup, language) for clause in clauses]
    notes = what_to_note(clauses, setup, language) if clauses else language.say("No rule was shown to help.")
    rack_order = language.say(RACK_ORDERS[setup.rules.rack_order])
    players = language.say("{players} players", players=setup.players)
    rule_list = RuleList(
        title=f"{rack_order}, {players}",
        win_rate=estimate_in(rates.iloc[-2 if clauses else -1]),  # the last row is that without the rules
        rules=list(zip(sentences, worths, strict=True)),
        preface=paragraph_of([*changes_taught(setup, language), notes]),
    )
    return cheat_sheet_page([rule_list], field, _illustration(examples, worths, language), language, start)


def _illustration(
    by_rule: Sequence[dict[str, Any] | None], worths: list[Estimate], language: Language
) -> Illustration | None:
    """The example of the rule that is worth most, among those that have one."""
    examples = {index: example for index, example in enumerate(by_rule) if example}
    if not examples:
        return None
    index = max(examples, key=lambda index: (worths[index].value, index))
    example = examples[index]
    unseen = language.say(
        "The tiles that you have not seen are {tiles}.", tiles=_tiles_in_words(example["unseen"], language)
    )
    advice = language.say(
        "Rule {step} says to {better}, rather than {worse}.",
        step=index + 1,
        better=_stored_in(example["better"], language),
        worse=_stored_in(example["worse"], language),
    )
    return Illustration(language.say("An example"), f"{unseen} {advice}", example["scene"])


def _stored_in(by_language: dict[str, str], language: Language) -> str:
    """A result holds its words in the languages that there were when it was made."""
    return by_language.get(language.code, by_language[ENGLISH.code])


def _tiles_in_words(tiles: list[list[int]], language: Language) -> str:
    """As in "red 2, 7; blue 10". The tiles are in order of colour."""
    groups = []
    for colour, own in itertools.groupby(tiles, key=lambda tile: tile[0]):
        values = ", ".join(str(value) for _, value in own)
        groups.append(f"{language.colour(colour)} {values}")
    return "; ".join(groups)
