"""A setting is a table size with its rules. Each has its own rows in a review, and none is pooled with another."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.ai.judging.findings import Findings
from impar_sim.engine.rules import changed_options, described_house_rules, rules_in_words, stored_options, stored_rules
from impar_sim.engine.setups import Setup


class Setting(NamedTuple):
    setup: Setup
    findings: Findings
    games: int
    deals: int


def fields_of(settings: list[Setting], tables_of: Callable[[Setup, Findings], dict[str, Any]]) -> dict[str, Any]:
    """Those of a ReviewResult. Its `rules` are the options that all the games share."""
    described = [
        {"players": setup.players, "rules": stored_options(setup.rules), "games": games, "deals": deals}
        for setup, _, games, deals in settings
    ]
    first, *others = (changed_options(each.setup.rules).items() for each in settings)
    fields = {
        "settings": described,
        "rules": stored_rules({name: value for name, value in first if all((name, value) in each for each in others)}),
        "house_rules": described_house_rules(each.setup.rules for each in settings),
        "games": sum(each.games for each in settings),
        "deals": sum(each.deals for each in settings),
    }
    return fields | (_stacked(settings, tables_of) if others else tables_of(*settings[0][:2]))


def _stacked(settings: list[Setting], tables_of: Callable[[Setup, Findings], dict[str, Any]]) -> dict[str, Any]:
    """The decisions that have positions come first, so that a row's number is its position's."""
    tables: dict[str, list[pd.DataFrame]] = {"table": [], "situations": [], "decisions": [], "moves": []}
    positions, others = list[dict[str, Any]](), []
    for setup, findings, _, _ in settings:
        own = tables_of(setup, findings)
        own["moves"]["decision"] += len(positions)
        positions += own["positions"]
        for name in ("table", "situations", "decisions"):
            own[name].insert(0, "rules", rules_in_words(setup.rules))
            own[name].insert(0, "players", setup.players)
        others.append(own["decisions"][len(own["positions"]) :])
        own["decisions"] = own["decisions"][: len(own["positions"])]
        for name, parts in tables.items():
            parts.append(own[name])
    tables["decisions"] += [each for each in others if len(each)]
    return {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items()} | {"positions": positions}
