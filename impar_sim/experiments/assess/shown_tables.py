"""The tables of `assess`, as a terminal and a report show them."""

from collections.abc import Iterable, Sequence

import pandas as pd

from impar_sim.experiments.assess.changes import Change, Comparison, Variants
from impar_sim.experiments.assess.levels import CASUAL, EXPERTS
from impar_sim.experiments.assess.measures import MEASURES, OF_THE_STRONG_PLAYER, measures_in
from impar_sim.experiments.assess.wishes import Wish, outcomes_in
from impar_sim.reporting.tables import DIFFERENCE, INTERVAL, RATE, TEXT, CaptionedTable, Columns
from impar_sim.stats.comparisons import estimate_in

UNDECIDED = "undecided"
_IS_GRANTED = {1: "yes", 0: UNDECIDED, -1: "no"}
_CHALLENGES = {EXPERTS: "vs random", CASUAL: "vs casual"}  # where skill and luck are not from the table's own games
_GROUPS = {
    "Fairness and skill": ("seat_advantage", "skill", "luck"),
    "Decisions": ("choices", "key_choices"),
    "Drama": ("lead_changes", "comebacks", "left_behind"),
    "The ending": ("kingmaking", "tied_games", "tie_breaks", "length"),
}


def _of_text(caption: str, rows: list[dict[str, str]]) -> CaptionedTable:
    table = pd.DataFrame(rows)
    return CaptionedTable(caption, table, dict.fromkeys(table, TEXT), {name: name for name in table})


def _with_whose_skill(caption: str, rows: pd.DataFrame, names: Iterable[str]) -> str:
    """A caption that says against whom skill and luck were measured, if the rows' labels would mislead."""
    if "table" not in _keys_of(rows) or OF_THE_STRONG_PLAYER.isdisjoint(names):
        return caption
    return f"{caption} (skill and luck are one expert's, and in the experts' rows against random players)"


def changes_table(caption: str, variants: Variants, changes: Sequence[tuple[Comparison, Change]]) -> CaptionedTable:
    """A row for each of these changes. A column that would say the same in every row is left out."""
    has_variants = len(variants.comparisons) > 1
    has_tables = variants.rows.table.nunique() > 1
    rows = []
    for comparison, change in changes:
        measure = variants.measures[change.measure]
        unit = measure.unit._replace(signed=False)
        alike = [each.difference for _, each in changes if each.measure == change.measure]
        places = min(2, measure.unit_of_change.places_for(alike))
        value, low, high = (measure.unit_of_change.number(each, places) for each in change.difference)
        row = {"variant": comparison.label} if has_variants else {}
        row["measure"] = measure.name + (", in 100" if unit.symbol else "")
        if has_tables:
            table = change.pair.table
            row["table"] = _CHALLENGES.get(table, table) if change.measure in OF_THE_STRONG_PLAYER else table
        row["from"] = unit.number(change.pair.before[change.measure], places)
        row["to"] = unit.number(change.pair.row[change.measure], places)
        row |= {"change": value, INTERVAL: f"{low} to {high}"}
        if variants.check and any(change is each for each in comparison.changes):
            row["quick player"] = variants.opinion_on(comparison, change)
        rows.append(row)
    return _of_text(caption, rows)


def rulebook_table(variants: Variants) -> CaptionedTable:
    """Every measure of the one game that was played, with a column for each table."""
    rows = []
    for name, measure in variants.measures.items():
        unit = measure.unit._replace(signed=False)
        cells = {"measure": measure.name + (", in 100" if unit.symbol else "")}
        for _, row in variants.rows.iterrows():
            value, low, high = estimate_in(row, name)
            cells[row.table] = f"{unit.number(value, 1)} ± {unit.number(max(value - low, high - value), 1)}"
        rows.append(cells)
    return _of_text("The measures, each with the wider half of its 95% interval", rows)


def wishes_table(variants: Variants, wishes: Sequence[Wish]) -> CaptionedTable:
    """Whether each variant grants each wish, in words."""
    outcomes = outcomes_in(variants, wishes)
    headings = [f"{MEASURES[wish.measure].name}: {wish.way.replace('_', ' ')}" for wish in wishes]
    rows = []
    for each in variants.comparisons:
        answers = [_IS_GRANTED[outcome] for outcome in outcomes[each.variant]]
        rows.append({"variant": each.label} | dict(zip(headings, answers, strict=True)))
    return _of_text("Is each wish granted?", rows)


def _keys_of(rows: pd.DataFrame) -> Columns:
    """The columns that tell these rows apart."""
    has_tables = "table" in rows and rows.table.nunique() > 1
    return {"variant": TEXT, "table": TEXT} if has_tables else {"variant": TEXT}


def measures_table(caption: str, rows: pd.DataFrame, names: Iterable[str]) -> CaptionedTable:
    """A table of variants with those of the named measures that they have."""
    known = measures_in(rows)
    measures = {name: known[name] for name in names if name in known}
    units = {name: measure.unit for name, measure in measures.items()}
    headings = {name: measure.name for name, measure in measures.items()}
    return CaptionedTable(caption, rows, {**_keys_of(rows), **units}, headings)


def measures_tables(rows: pd.DataFrame) -> list[CaptionedTable]:
    """Every measure of these variants, in a table for each group of measures."""
    return [measures_table(_with_whose_skill(caption, rows, names), rows, names) for caption, names in _GROUPS.items()]


def differences_tables(rows: pd.DataFrame) -> list[CaptionedTable]:
    """The same tables, of the differences from the rulebook's game."""
    known = measures_in(rows)
    tables = []
    for caption, names in _GROUPS.items():
        measures = {f"{name}_difference": known[name] for name in names if name in known}
        units = {column: measure.unit_of_change for column, measure in measures.items()}
        headings = {column: measure.name for column, measure in measures.items()}
        caption = _with_whose_skill(f"{caption}: the change from the rulebook's game", rows, names)
        tables.append(CaptionedTable(caption, rows, {**_keys_of(rows), **units}, headings))
    return tables


def levels_tables(rows: pd.DataFrame) -> list[CaptionedTable]:
    """Each level's wins, and how often it is left behind, with the changes from the rulebook's game."""
    rows = rows.copy()
    is_unchanged = (rows.win_rate_difference_low == 0) & (rows.win_rate_difference_high == 0)  # the rulebook's own
    rows.loc[is_unchanged, [name for name in rows if "_difference" in name]] = None
    tables = []
    for name, heading in (("win_rate", "wins"), ("left_behind", "left behind")):
        columns: Columns = {"variant": TEXT, "level": TEXT, name: RATE, f"{name}_difference": DIFFERENCE}
        headings = {name: heading, f"{name}_difference": "change"}
        tables.append(CaptionedTable(f"Each player: {heading}", rows, columns, headings))
    return tables
