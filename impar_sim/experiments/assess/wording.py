"""The result of `assess` in words and tables."""

from typing import Any

import pandas as pd

from impar_sim.experiments.assess.changes import Compared, comparisons, label_of, measured_in, rows_to_show, rules_of
from impar_sim.experiments.assess.measures import MEASURES
from impar_sim.experiments.assess.result import AssessResult
from impar_sim.experiments.assess.wishes import Wish, granting, read_wishes, winner_among
from impar_sim.experiments.results.wording import Wording, setting_with
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.phrases import counted, listed, some_of
from impar_sim.reporting.tables import AMOUNT, DIFFERENCE, RATE, TEXT, WINS, CaptionedTable, TextTable, text_table

UNITS = {name: RATE if measure.is_rate else AMOUNT for name, measure in MEASURES.items()}
UNITS |= {"seat_advantage": WINS, "skill": DIFFERENCE}
_GROUPS = {
    "Fairness and skill": ("seat_advantage", "skill", "luck"),
    "Decisions": ("choices", "key_choices"),
    "Drama": ("lead_changes", "comebacks", "left_behind"),
    "The ending": ("kingmaking", "tied_games", "length"),
}
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")
_OUTCOMES = {1: "yes", 0: "undecided", -1: "no"}
MOST_VARIANTS = 16  # that have a sentence, and that the chart shows
MOST_CHANGES = 4  # in a sentence


def player_of(result: AssessResult) -> str:
    return str(result.arguments["strategy"] or "master")


def _screener(result: AssessResult) -> str:
    return str(result.arguments["strategy"] or "counter")


def _change(name: str, row: Any, before: Any) -> str:
    measure = MEASURES[name]
    now, then = measure.figure(row[name]), measure.figure(before[name])
    phrase = measure.phrase.format(now)
    if name == "seat_advantage" and row.seat_advantage_low > 0:
        phrase = phrase.replace("best seat", f"{_PLACES[int(row.best_seat)]} seat")
    return (
        f"{phrase}, as before"
        if now == then
        else f"{phrase}, {'up' if row[name] > before[name] else 'down'} from {then}"
    )


def _changes(compared: Compared) -> str:
    names = list(compared.sizes)
    told = [_change(name, compared.row, compared.before) for name in names[:MOST_CHANGES]]
    if rest := [MEASURES[name].name for name in names[MOST_CHANGES:]]:
        told.append(f"the tables also show a change in {listed(rest)}")
    return "; ".join(told)


def _where(result: AssessResult, row: Any, before: Any) -> str:
    instead = "" if row.players == before.players else f" in place of {before.players}"
    return f"with {row.players} players{instead}, played by {player_of(result)}"


def _verdict_on(result: AssessResult, compared: Compared) -> Finding:
    rules = rules_of(compared.row)
    claim = f"{'The table size' if rules == 'rulebook' else rules} changes the game"
    evidence = f"{_where(result, compared.row, compared.before)}, {_changes(compared)}"
    return Finding(claim, evidence, compared.row.variant)


def _verdicts(result: AssessResult) -> Findings:
    if "want" in result.arguments:
        return {"measures": _verdict_on_wishes(result)}
    changing = [each for each in comparisons(result) if each.sizes]
    if not changing:
        sizes = listed(sorted(set(result.table.players)))
        evidence = (
            f"with {sizes} players, played by {player_of(result)}, every gap is too small to matter or may be chance"
        )
        return {"measures": Finding("No variant clearly differs from the rulebook's game", evidence)}
    verdict = _verdict_on(result, changing[0])
    return {"measures": verdict._replace(claim=f"{verdict.claim} most") if len(changing) > 1 else verdict}


def _verdict_on_wishes(result: AssessResult) -> Finding:
    wishes, rulebook = read_wishes(result.arguments["want"]), result.rulebook.iloc[0]
    rows = [row for _, row in result.table.iterrows()]
    found = granting(rows, rulebook, wishes)
    best = winner_among(found, wishes)
    if best is not None:
        claim = f"{label_of(result, best)} grants every wish{', and best' if len(found) > 1 else ''}"
    elif found:
        claim = f"{len(found)} variants grant every wish, and none is shown to be best"
    else:
        claim = "No variant is shown to grant every wish"
    told = [
        ("" if best is not None else f"under {label_of(result, row)}, ")
        + f"{_where(result, row, rulebook)}, "
        + "; ".join(_change(wish.measure, row, rulebook) for wish in wishes)
        for row in ([best] if best is not None else found or rows)
    ]
    evidence = ". ".join([told[0], *(each[0].upper() + each[1:] for each in told[1:])])
    return Finding(claim, evidence, None if best is None else best.variant)


def _remarks(result: AssessResult) -> list[str]:
    found = comparisons(result)
    changing, is_search = [each for each in found if each.sizes], "want" in result.arguments
    remarks = _of_the_search(result) if is_search else []
    remarks += [_verdict_on(result, each).sentence for each in changing[0 if is_search else 1 : MOST_VARIANTS]]
    if changing and (same := [each.label for each in found if not each.sizes]):
        remarks.append(f"Nothing that matters is shown to change under {some_of(same, 8)}.")
    if doubts := [f"{MEASURES[each.doubtful[0]].name} under {each.label}" for each in found if each.doubtful]:
        remarks.append(f"More games would tell whether there is a change in {some_of(doubts, 4)}.")
    if left_out := [each.label for each in found[MOST_VARIANTS:]]:
        remarks.append(f"The chart leaves out those that change least, which the tables have: {some_of(left_out, 30)}.")
    if strategy := result.arguments["strategy"]:
        remarks.append(f"This is a quick look by {strategy}, and a stronger player may find otherwise.")
        if any("winners=" in each.label or "round_scores=" in each.label for each in changing):
            remarks[-1] += (
                " No built-in heuristic changes its play for a rule on round_scores or winners, so with one of those "
                "this shows only what the rule does to the same moves."
            )
    return remarks


def _of_the_search(result: AssessResult) -> list[str]:
    screened: Any = result.screened
    finalists: Any = result.finalists
    course = (
        f"{_screener(result)} screened {counted(len(screened) - 1, 'variant')}, and "
        f"{player_of(result)} tried {len(finalists) - 1}. The figures are of the {len(result.table)} that no other "
        "beat, from fresh deals."
    )
    if len(screened) > len(finalists) and not result.arguments["strategy"]:
        course += " One that counter misjudges may have been missed; more finalists would tell."
    if (_wishes_of(result) == _OUTCOMES[0]).any(axis=None):
        course += (
            " More games may settle a wish that is undecided. One for no less or no more stays so while the change may "
            "be too small to matter."
        )
    return [f"In this search, {course}"]


def _wishes_of(result: AssessResult) -> pd.DataFrame:
    """Whether each variant grants each."""
    wishes, rulebook = read_wishes(result.arguments["want"]), result.rulebook.iloc[0]
    return pd.DataFrame(
        {"variant": label_of(result, row)}
        | {_in_words(wish): _OUTCOMES[wish.outcome(row, rulebook, len(result.table))] for wish in wishes}
        for _, row in result.table.iterrows()
    )


def _in_words(wish: Wish) -> str:
    return f"{MEASURES[wish.measure].name}: {wish.way.replace('_', ' ')}"


def _sheet(caption: str, rows: pd.DataFrame, names: Any) -> CaptionedTable:
    columns = {name: UNITS[name] for name in names if name in measured_in(rows)}
    return CaptionedTable(caption, rows, {"variant": TEXT, **columns}, {name: MEASURES[name].name for name in columns})


def _measures(rows: pd.DataFrame) -> list[CaptionedTable]:
    return [_sheet(caption, rows, names) for caption, names in _GROUPS.items()]


def measures_sheets(rows: pd.DataFrame) -> list[TextTable]:
    """Of rows from any assessments."""
    return [text_table(each) for each in _measures(rows)]


def _setting(result: AssessResult) -> str:
    count = len(result.table) if result.screened is None else len(result.screened) - 1
    return setting_with(result, f"{counted(count, 'variant')}, played by {player_of(result)}")


def _tables(result: AssessResult) -> list[CaptionedTable]:
    if result.finalists is None or result.screened is None:
        return _measures(rows_to_show(result))
    wishes = _wishes_of(result)
    return [
        CaptionedTable("Is each wish granted?", wishes, dict.fromkeys(wishes, TEXT)),
        *_measures(rows_to_show(result)),
        _sheet("The finalists, on earlier deals", result.finalists, result.arguments["want"]),
        _sheet(f"All that {_screener(result)} screened", result.screened, result.arguments["want"]),
    ]


def _options(result: AssessResult) -> list[tuple[str, Any]]:
    return [(axis, value) for axis in result.axes for value in result.table[axis].tolist()]


def _terms(result: AssessResult) -> list[str]:
    shown = (MEASURES[name] for name in measured_in(rows_to_show(result)))
    return [f"{each.name.capitalize()}: {each.meaning}." for each in shown]


WORDING = Wording(_setting, _verdicts, _tables, _remarks, terms=_terms, options=_options)
