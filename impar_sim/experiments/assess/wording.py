"""The findings and tables of `assess`. `player` is the strategy whose games were measured."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from impar_sim.experiments.assess.changes import Comparison, Variants, measured_in, rules_of
from impar_sim.experiments.assess.measures import MEASURES
from impar_sim.experiments.assess.wishes import Wish, granting, winner_among
from impar_sim.reporting.findings import Finding
from impar_sim.reporting.phrases import ORDINALS, listed, some_of
from impar_sim.reporting.tables import AMOUNT, DIFFERENCE, RATE, TEXT, WINS, CaptionedTable

UNITS = {name: RATE if measure.is_rate else AMOUNT for name, measure in MEASURES.items()}
UNITS |= {"seat_advantage": WINS, "skill": DIFFERENCE}
MOST_VARIANTS = 16  # that have a sentence, and that the chart shows
UNDECIDED = "undecided"
_MOST_CHANGES = 4  # in a sentence
_IS_GRANTED = {1: "yes", 0: UNDECIDED, -1: "no"}
_GROUPS = {
    "Fairness and skill": ("seat_advantage", "skill", "luck"),
    "Decisions": ("choices", "key_choices"),
    "Drama": ("lead_changes", "comebacks", "left_behind"),
    "The ending": ("kingmaking", "tied_games", "length"),
}


def greatest_change(variants: Variants, player: str) -> Finding:
    """The finding on the variant that changes the game most."""
    changing = [each for each in variants.comparisons() if each.changes]
    if not changing:
        sizes = listed(sorted(set(variants.table.players)))
        evidence = f"with {sizes} players, played by {player}, every gap is too small to matter or may be chance"
        return Finding("No variant clearly differs from the rulebook's game", evidence)
    finding = _finding_on(changing[0], player)
    if len(changing) > 1:
        return finding._replace(claim=f"{finding.claim} most")
    return finding


def other_changes(variants: Variants, player: str, skipped: int) -> list[str]:
    """Sentences on the variants, but for the first `skipped` of them, which the finding has told of."""
    comparisons = variants.comparisons()
    changing = [each for each in comparisons if each.changes]
    sentences = [_finding_on(each, player).sentence for each in changing[skipped:MOST_VARIANTS]]
    unchanged = [each.label for each in comparisons if not each.changes]
    if changing and unchanged:
        sentences.append(f"Nothing that matters is shown to change under {some_of(unchanged, 8)}.")
    doubts = [f"{MEASURES[each.doubtful[0]].name} under {each.label}" for each in comparisons if each.doubtful]
    if doubts:
        sentences.append(f"More games would tell whether there is a change in {some_of(doubts, 4)}.")
    left_out = [each.label for each in comparisons[MOST_VARIANTS:]]
    if left_out:
        sentences.append(
            f"The chart leaves out those that change least, which the tables have: {some_of(left_out, 30)}."
        )
    return sentences


def quick_look_warning(variants: Variants, player: str) -> str:
    warning = f"This is a quick look by {player}, and a stronger player may find otherwise."
    changing = [each.label for each in variants.comparisons() if each.changes]
    if any("winners=" in label or "round_scores=" in label for label in changing):
        warning += (
            " No built-in heuristic changes its play for a rule on round_scores or winners, so with one of those "
            "this shows only what the rule does to the same moves."
        )
    return warning


def _finding_on(comparison: Comparison, player: str) -> Finding:
    row = comparison.row
    names = list(comparison.changes)
    told = [_change_in(name, row, comparison.before) for name in names[:_MOST_CHANGES]]
    if untold := [MEASURES[name].name for name in names[_MOST_CHANGES:]]:
        told.append(f"the tables also show a change in {listed(untold)}")
    what = "The table size" if rules_of(row) == "rulebook" else rules_of(row)
    evidence = f"{_where(row, comparison.before, player)}, {'; '.join(told)}"
    return Finding(f"{what} changes the game", evidence, row.variant)


def _where(row: Any, before: Any, player: str) -> str:
    instead = "" if row.players == before.players else f" in place of {before.players}"
    return f"with {row.players} players{instead}, played by {player}"


def _change_in(name: str, row: Any, before: Any) -> str:
    """A clause on one measure: `a game has 12 disputes, down from 36`."""
    measure = MEASURES[name]
    now = measure.figure(row[name])
    then = measure.figure(before[name])
    phrase = measure.phrase.format(now)
    if name == "seat_advantage" and row.seat_advantage_low > 0:
        phrase = phrase.replace("best seat", f"{ORDINALS[int(row.best_seat)]} seat")
    if now == then:
        return f"{phrase}, as before"
    direction = "up" if row[name] > before[name] else "down"
    return f"{phrase}, {direction} from {then}"


def wishes_granted(variants: Variants, wishes: Sequence[Wish], player: str) -> Finding:
    """The finding of a search: which variants grant every wish."""
    rulebook = variants.rulebook.iloc[0]
    rows = [row for _, row in variants.table.iterrows()]

    def figures_of(row: Any) -> str:
        changes = "; ".join(_change_in(wish.measure, row, rulebook) for wish in wishes)
        return f"{_where(row, rulebook, player)}, {changes}"

    granting_all = granting(rows, rulebook, wishes)
    best = winner_among(granting_all, wishes)
    if best is not None:
        claim = f"{variants.label_of(best)} grants every wish"
        if len(granting_all) > 1:
            claim += ", and best"
        return Finding(claim, figures_of(best), best.variant)
    if granting_all:
        claim = f"{len(granting_all)} variants grant every wish, and none is shown to be best"
    else:
        claim = "No variant is shown to grant every wish"
    told = [f"{variants.label_of(row)}, {figures_of(row)}" for row in granting_all or rows]
    return Finding(claim, "under " + ". Under ".join(told))


def wishes_table(variants: Variants, wishes: Sequence[Wish]) -> pd.DataFrame:
    """Whether each variant grants each wish, in words."""
    rulebook = variants.rulebook.iloc[0]
    rows = []
    for _, row in variants.table.iterrows():
        cells = {"variant": variants.label_of(row)}
        for wish in wishes:
            heading = f"{MEASURES[wish.measure].name}: {wish.way.replace('_', ' ')}"
            cells[heading] = _IS_GRANTED[wish.outcome(row, rulebook, len(variants.table))]
        rows.append(cells)
    return pd.DataFrame(rows)


def measures_table(caption: str, rows: pd.DataFrame, names: Iterable[str]) -> CaptionedTable:
    """A table of variants with those of the named measures that they have."""
    units = {name: UNITS[name] for name in names if name in measured_in(rows)}
    headings = {name: MEASURES[name].name for name in units}
    return CaptionedTable(caption, rows, {"variant": TEXT, **units}, headings)


def measures_tables(rows: pd.DataFrame) -> list[CaptionedTable]:
    """Every measure of these variants, in a table for each group of measures."""
    return [measures_table(caption, rows, names) for caption, names in _GROUPS.items()]
