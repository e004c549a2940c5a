"""The study's second page, which has its full tables."""

from collections.abc import Callable, Iterable, Mapping

import pandas as pd
from cheat_sheet import RULES
from evidence import LEVELS, ORDERS, RULEBOOKS, SIZES, Evidence
from words import RULE_SETS, TIPS

from impar_sim.experiments.assess.levels import EXPERTS, mixed_levels
from impar_sim.experiments.assess.shown_tables import differences_tables, measures_tables
from impar_sim.experiments.assess.wording import how_levels_were_set
from impar_sim.reporting.glossary import glossary_of
from impar_sim.reporting.pages import Section
from impar_sim.reporting.phrases import amount, counted, percent, signed_wins
from impar_sim.reporting.tables import TextTable, text_table
from impar_sim.stats.intervals import Estimate

WITNESSES = {
    "must_duck_early": "must duck in the first four disputes",
    "may_not_plan": "may not plan beyond the dispute",
    "may_not_name": "names at random",
    "noting": "remembers only the 8s, 9s and 10s",
    "forgetting": "forgets the discards",
}
_CHANGED = [variant for variant in RULE_SETS if variant != "rulebook"]
_OF_THE_FAMILY = {
    "beginner left behind": ("beginner", "left_behind"),
    "beginner's wins": ("beginner", "win_rate"),
    "expert's wins": ("expert", "win_rate"),
}


def sections(evidence: Evidence) -> list[Section]:
    return [section(evidence) for section in (_strength, _tips, _seats, _deal, _family, _rulebook, _variants)]


def _table_by_order(caption: str, heading: str, rows: list[list[str]]) -> TextTable:
    """Each row has its name, and then a cell for each rack order."""
    return TextTable(caption, [heading, *(f"{order} racks" for order in ORDERS)], rows)


def _rates(evidence: Evidence, caption: str, experiments: Iterable[str], *more_rows: list[str]) -> TextTable:
    """The win rates in some sweeps, each under the name of the strategy that it tried."""
    rows = []
    for name in experiments:
        rates = [percent(evidence.rate(name, order)) for order in ORDERS]
        rows.append([evidence.results[name].strategy, *rates])
    return _table_by_order(caption, "strategy", [*rows, *more_rows])


def _rates_by_size(evidence: Evidence, caption: str, experiment: str, sizes: Iterable[int]) -> TextTable:
    rows = []
    for size in sizes:
        rates = [percent(evidence.rate(experiment, order, size)) for order in ORDERS]
        rows.append([f"{size} players", *rates])
    return _table_by_order(caption, "table", rows)


def _gains(caption: str, heading: str, names: Mapping[str, str], gain_of: Callable[[str, str], Estimate]) -> TextTable:
    """`names` has each row's name by its key, and `gain_of` takes that key and a rack order."""
    rows = []
    for key, name in names.items():
        gains = [signed_wins(gain_of(key, order), "") for order in ORDERS]
        rows.append([name, *gains])
    return _table_by_order(caption, heading, rows)


def _strength(evidence: Evidence) -> Section:
    not_of_tips = [name for name in evidence.results if "tips" not in name]
    against_random = [name for name in not_of_tips if name.endswith("-v-random")]
    master = ["master", *(percent(evidence.strength("master", order)) for order in ORDERS)]
    among_masters = [name for name in not_of_tips if name.endswith("-v-master")]
    tables = [
        _rates(evidence, "Win rate against three random players", against_random, master),
        _rates(evidence, "Win rate among three masters", among_masters),
        _rates_by_size(
            evidence, "The cheat sheet against random players, at other tables", "sheet-by-players", (3, 5, 6)
        ),
        _gains(
            "Wins in 100 games that the cheat sheet loses without a rule, by its switch in the strategy sheet",
            "rule",
            {name: name for name in RULES[ORDERS[0]]},
            evidence.rule,
        ),
        _rates_by_size(evidence, "A random player among masters", "random-v-master", SIZES),
        _gains(
            "Wins in 100 games beyond the fair share",
            "player",
            {"gain": "trained to beat master, with its code", "gain_without_code": "without its code"},
            lambda column, order: evidence.exploit(order, column),
        ),
    ]
    labels = [label for result in evidence.results.values() for label in result.fingerprints]
    glossary = glossary_of(labels, evidence.results["seats"].rules)
    note = " ".join([*glossary, "With memory=false, expert forgets the discards."])
    return Section("Strength", [], tables=tables, notes=[note])


def _tips(evidence: Evidence) -> Section:
    leaning = [name for name in evidence.results if name.startswith("leaning")]
    tables = [
        *(_what_tips_add(evidence, "random", size) for size in SIZES),
        _what_tips_add(evidence, "master", 4),
        _rates(evidence, "Without indifference: win rate against three random players", leaning),
        _habits(evidence),
        _gains("Wins in 100 games that master loses, among masters", "when it", WITNESSES, evidence.loss),
    ]
    note = (
        "A tip is measured in the strategy tips, against the same player with that tip off and ties broken at "
        "random. Without that indifference a tie falls to the lowest tile, and a player without tip 2 names "
        "the current colour; with high_weight=1e-06 a tie falls to the highest tile. Not planning also loses "
        "the planning of colours, so it overstates tip 1. reports/witnesses.py and reports/habits.py define "
        "the rest."
    )
    return Section("The tips", [], tables=tables, notes=[note])


def _what_tips_add(evidence: Evidence, field: str, size: int) -> TextTable:
    names = {"1": "tip 1: both halves"} | {key: f"tip {key[0]}: {text}" for key, text in TIPS.items()}
    caption = f"Wins in 100 games that a tip adds, among {size - 1} {field}s"
    return _gains(caption, "tip", names, lambda tip, order: evidence.tip(tip, field, order, size))


def _habits(evidence: Evidence) -> TextTable:
    rows = []
    for habit in evidence.habits[ORDERS[0]]:
        for who in ("master", "chance"):
            shares = [percent(evidence.habit(habit, order, who)) for order in ORDERS]
            rows.append([f"{habit}: {who}", *shares])
    return _table_by_order("How often a move keeps to a tip, where it matters", "habit", rows)


def _seats(evidence: Evidence) -> Section:
    places = [f"place {number}" for number in range(1, max(SIZES) + 1)]
    rates_by_table = {f"{size} players, {order}": evidence.seats(size, order) for order in ORDERS for size in SIZES}
    rates_by_table["6 players, shuffled, 6 rounds"] = evidence.seats(6, "shuffled", "seats-six-rounds")
    rows = []
    for name, rates in rates_by_table.items():
        blanks = [""] * (len(places) - len(rates))
        rows.append([name, *map(percent, rates), *blanks])
    opening = [
        ["opener", amount(evidence.mean("opening", "points", opens=True))],
        ["others", amount(evidence.mean("opening", "points", opens=False))],
    ]
    tables = [
        TextTable("Win rate at a table of masters", ["table", *places], rows),
        TextTable("Points in a round, among four masters", ["player", "points"], opening),
    ]
    return Section("Seats", [], tables=tables)


def _deal(evidence: Evidence) -> Section:
    by_tens = []
    for size in SIZES:
        for tens in range(4):
            wins = percent(evidence.dealt(tens, "win", size))
            points = amount(evidence.dealt(tens, "points", size))
            by_tens.append([f"{size} players, {counted(tens, 'ten')}", wins, points])
    by_standing = []
    for ahead in range(4):
        rates = [percent(evidence.mean("standings", "win", round=after, standing=ahead)) for after in (1, 2)]
        by_standing.append([str(ahead), *rates])
    tables = [
        TextTable(
            "By the 10s in one round's rack, among masters", ["rack", "wins the game", "points in the round"], by_tens
        ),
        TextTable("Win rate among four masters", ["players ahead", "after round 1", "after round 2"], by_standing),
    ]
    return Section("The deal and the standings", [], tables=tables)


def _labelled(rows: pd.DataFrame, variants: Iterable[str]) -> pd.DataFrame:
    """The rows of some variants, by table size, with the names that the study gives them."""
    rows = rows.loc[list(variants)].reset_index(drop=True).sort_values("players", kind="stable")
    return rows.assign(variant=[f"{row.players} players: {RULE_SETS[row.variant]}" for row in rows.itertuples()])


def _levels_table(evidence: Evidence, caption: str, name: str) -> TextTable:
    """Each level's `win_rate` or `left_behind`, at every table size."""
    rows = []
    for size in SIZES:
        for level in mixed_levels(size):
            figures = [percent(evidence.level(level, name, size, order)) for order in ORDERS]
            rows.append([f"{size} players: {level}", *figures])
    return _table_by_order(caption, "player", rows)


def _head_starts_table(evidence: Evidence) -> TextTable:
    rows = []
    for level in LEVELS:
        rows.append([level, str(evidence.head_start(level)), percent(evidence.rate_with_head_starts(level))])
    return TextTable("With head starts, at four players", ["player", "points off", "win rate"], rows)


def _level_changes_table(evidence: Evidence) -> TextTable:
    rows = []
    for variant in _CHANGED:
        changes = [evidence.level_change(variant, level, name) for level, name in _OF_THE_FAMILY.values()]
        rows.append([RULE_SETS[variant], *(signed_wins(change, "") for change in changes)])
    return TextTable("What a rule changes in 100 games, at four players", ["rule", *_OF_THE_FAMILY], rows)


def _family(evidence: Evidence) -> Section:
    tables = [
        _levels_table(evidence, "Win rate at the mixed table", "win_rate"),
        _levels_table(evidence, "How often a player is left behind at the mixed table", "left_behind"),
        _head_starts_table(evidence),
        _level_changes_table(evidence),
    ]
    notes = [
        how_levels_were_set(mixed_levels(max(SIZES))),
        f"In the beginner's place at four players, the cheat sheet wins {percent(evidence.beginner_with_the_sheet)}.",
    ]
    return Section("A mixed table", [], tables=tables, notes=notes)


def _rulebook(evidence: Evidence) -> Section:
    rows = _labelled(evidence.by_table, RULEBOOKS.values())
    rows = rows.drop(columns="seat_advantage")  # the section on seats has that, from more games
    tables = [text_table(table) for table in measures_tables(rows)]
    return Section("The rulebook's game", [], tables=tables, notes=[" ".join(evidence.results["family"]._terms())])


def _variants(evidence: Evidence) -> Section:
    rows = _labelled(evidence.by_table[evidence.by_table.table == EXPERTS], _CHANGED)
    tables = [text_table(table) for table in differences_tables(rows)]
    meanings = [f"{RULE_SETS[variant].capitalize()}: {variant}." for variant in _CHANGED]
    meanings.append("reports/cures.py has the house rules.")
    meanings.append("Variants with equally many games share one sample of the rulebook's game, and so its error.")
    return Section("Readings, variants and house rules, among experts", [], tables=tables, notes=[" ".join(meanings)])
