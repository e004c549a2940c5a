"""The result of `review` in words and tables."""

import functools
from typing import Any

import pandas as pd

from impar_sim.ai.judging.verdicts import GRADES
from impar_sim.engine.rules import rules_in_words
from impar_sim.experiments.results.wording import Wording, setting_with
from impar_sim.experiments.review.result import ReviewResult
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.phrases import amount, company, counted, named, points
from impar_sim.reporting.tables import (
    AMOUNT,
    COUNT,
    DIFFERENCE,
    RATE,
    STRATEGY,
    TEXT,
    WINS,
    YES_NO,
    CaptionedTable,
    Columns,
)
from impar_sim.stats.comparisons import clear_best, estimate_in, estimates, may_be_best, sign_of
from impar_sim.stats.intervals import Estimate, difference_of

MOST_ROWS = 16
_PLURALS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}
_FEW_SAMPLES = 32
_FEW_DEALS = 3  # with fewer, an interval spans all that is possible
CLEAR_LUCK = 0.15  # in one game, less than this is within the evaluator's error
_TERMS = (
    "A cost is the chance of winning that a move gave up, from what its player knew, if all play well afterwards. "
    "Luck is the deals and the tiles that turned up."
)
_SUM = "result = start + luck - own cost + others' cost + remainder, which is the evaluator changing its mind"
_PLAYERS: Columns = {"seat": COUNT, "strategy": STRATEGY, "points": COUNT, "choices": COUNT}
_PLAYERS = {**_PLAYERS, **dict.fromkeys(GRADES, COUNT), "luck": TEXT, "unjudged": COUNT}
_ACCOUNT: Columns = {
    "strategy": STRATEGY,
    "games": COUNT,
    "result": RATE,
    "start": RATE,
    "luck": DIFFERENCE,
    "own_cost": WINS,
    "others_cost": DIFFERENCE,
    "remainder": DIFFERENCE,
    "unjudged": COUNT,
}
_MISTAKES: Columns = {
    "row": TEXT,
    "file": TEXT,
    "game": TEXT,
    "round": COUNT,
    "dispute": COUNT,
    "seat": COUNT,
    "strategy": STRATEGY,
    "move": TEXT,
    "best": TEXT,
    "cost": WINS,
    "grade": TEXT,
    "why": TEXT,
}


def reviewed(row: Any) -> str:
    return f"{row.strategy} (seat {row.seat})" if "seat" in row else row.strategy


def costs_by_kind(result: ReviewResult) -> pd.DataFrame:
    """Early and late together. Each strategy's costliest kind comes first, and the costliest of all leads."""
    rows = []
    for strategy, own in (result.situations if result.kinds is None else result.kinds).groupby("strategy", sort=False):
        totals = {kind: functools.reduce(_sum_of, estimates(parts, "cost")) for kind, parts in own.groupby("kind")}
        kinds = sorted(totals, key=totals.__getitem__, reverse=True)
        for kind, close in zip(kinds, may_be_best([totals[kind] for kind in kinds]), strict=True):
            rows.append({"strategy": strategy, "kind": kind, **totals[kind].columns("cost"), "may_cost_most": close})
    table = pd.DataFrame(rows)
    most = table.groupby("strategy").cost.transform("max")
    return table.loc[most.sort_values(ascending=False, kind="stable").index]


def _sum_of(one: Estimate, other: Estimate) -> Estimate:
    return difference_of(one, other.scaled(-1))


def heading_of(part: ReviewResult) -> str:
    """Of several given games that share a table size and rules."""
    players = f", {part.settings[0]['players']} players" if part.settings else ""
    return f"{counted(part.games, 'game')}{players}, {rules_in_words(part.rules)}"


def _verdicts(result: ReviewResult) -> Findings:
    """Games of several settings have a verdict for each: situations-1, situations-2 and so on."""
    parts = result.apart()
    if len(parts) == 1:
        return _verdicts_of_part(result)
    return {
        f"{question}-{number}": verdict._replace(claim=f"{heading_of(part)}. {verdict.claim}")
        for number, part in enumerate(parts, 1)
        for question, verdict in _verdicts_of_part(part).items()
    }


def _verdicts_of_part(result: ReviewResult) -> Findings:
    return {"situations": _costliest_kind(result)} if result.chances is None else {"chances": _costliest_move(result)}


def _costliest_kind(result: ReviewResult) -> Finding:
    kinds = costs_by_kind(result)
    first = kinds.iloc[0]
    if result.kinds is not None:
        return _greatest_gain(result, kinds)
    if first.cost == 0:
        return Finding("No move gave anything up", "each was the evaluator's own choice, or as good")
    name, doing = named(first.strategy, result.cheaters), _doing(first.kind)
    account = result.table[result.table.strategy == first.strategy].iloc[0]
    total = estimate_in(account, "own_cost").scaled(100)
    cost = f"{amount(estimate_in(first, 'cost').scaled(100), ' wins in 100 games')}, of {amount(total)} in all"
    if min(games := account.games, result.deals) < _FEW_DEALS:
        so_far = f"so far {doing} cost most, {100 * first.cost:.1f} of {total.value:.1f} wins in 100 games"
        few = counted(games, "game") if games < _FEW_DEALS else counted(result.deals, "deal")
        return Finding(f"From {few}, it cannot be said where {name} loses most", so_far)
    if clear_best(kinds[kinds.strategy == first.strategy], "cost") is None:
        return Finding(f"No one kind of decision clearly costs {name} most", f"{doing} costs {cost}")
    return Finding(f"{name} gives up most when {doing}", cost, first.kind)


def _doing(kind: str) -> str:
    return "playing off colour" if kind == "off colour" else kind


def _greatest_gain(result: ReviewResult, kinds: pd.DataFrame) -> Finding:
    first = kinds.iloc[0]
    name, gain = named(first.strategy, result.cheaters), estimate_in(first, "cost")
    evidence = f"against this field, letting master choose when {_doing(first.kind)} gives {points(gain)}"
    if sign_of(gain, among=len(kinds)) <= 0:
        return Finding(f"No kind of decision is shown to cost {name} anything", evidence)
    if clear_best(kinds, "cost") is None:
        return Finding(f"No one kind of decision clearly costs {name} most", evidence)
    return Finding(f"{name} gives up most when {_doing(first.kind)}", evidence, first.kind)


def graded(result: ReviewResult, most: int) -> pd.DataFrame:
    """So many of the mistakes that can be shown, costliest first. Those of several games are spread."""
    rows = result.explained
    if not len(rows):
        return rows
    rows = rows[rows.grade != ""].sort_values("cost", ascending=False, kind="stable")
    if len(rows) and not result.record:  # the first of each kind in each round, then the second
        rank = rows.groupby(["round", rows.situation.str.partition(",")[0]]).cumcount()
        rows = rows.loc[rank.sort_values(kind="stable").index]
    return rows[:most].sort_values("cost", ascending=False, kind="stable")


def _costliest_move(result: ReviewResult) -> Finding:
    if not len(flagged := graded(result, 1)):
        return Finding("No move is shown to be a mistake", "none clearly gave up 4 wins in 100 or more")
    row = flagged.iloc[0]
    claim = f"The costliest move was by {reviewed(row)} in round {row['round'] + 1}, dispute {row.dispute + 1}"
    cost = f"{100 * row.cost:.1f} wins in 100"
    if "cost_low" in row and row.cost_low < row.cost_high:  # release 2 stored no intervals
        cost = amount(estimate_in(row, "cost").scaled(100), " wins in 100")
    return Finding(claim, f"it gave up {cost}, by choosing to {row.move} and not to {row.best}. {row.why[:-1]}")


def _remarks(result: ReviewResult) -> list[str]:
    samples, remarks = result.arguments.get("samples"), _on_the_costs(result)
    if samples is not None and samples < _FEW_SAMPLES:
        effort = f"With {counted(samples, 'roll-out')} of a move" if samples else "By the evaluator's glance alone"
        remarks.append(f"{effort}, only a gross mistake can be shown.")
    return [*remarks, *guesses_in_words(result.guesses or {}).values()]


def guesses_in_words(guesses: dict[str, Any], language: str = "en") -> dict[str, str]:
    """For each kind of guess that was made, what a reader must know of it."""
    inferred = guesses.get("inferred_namings", 0)
    namings = guesses.get("unjudged_namings", 0)
    plays = guesses.get("unjudged_plays", 0)
    unfinished = guesses.get("unfinished_games", 0)
    columns = guesses.get("inferred_columns", 0)
    people = guesses.get("same_people", {}).items()
    if language == "pt":
        sentences = {
            "inferred_namings": f"Pedidos de cor que ninguém anotou e foram deduzidos: {inferred}. Por isso ficaram "
            f"sem análise os pedidos ({namings}) e as jogadas que podem ter sido fora da cor ({plays}).",
            "unfinished_games": f"Jogos inacabados, cujo resultado é só um palpite do avaliador: {unfinished}.",
            "inferred_columns": f"Jogos em que o sentido das colunas é um palpite: {columns}.",
            "same_people": f"Supondo que são a mesma pessoa: {'; '.join(map(' e '.join, people))}.",
        }
    else:
        sentences = {
            "inferred_namings": f"Inferred {counted(inferred, 'naming')} that nobody wrote down. Not judged because of "
            f"that: {counted(namings, 'naming')}, and {counted(plays, 'play')} that may have been off colour.",
            "unfinished_games": f"The result of {counted(unfinished, 'unfinished game')} is the evaluator's guess.",
            "inferred_columns": f"In {counted(columns, 'game')} with a slip, what the columns mean is a guess.",
            "same_people": f"Guessed to be one person: {'; '.join(map(' and '.join, people))}.",
        }
    return {kind: sentence for kind, sentence in sentences.items() if kind in guesses}


def _on_the_costs(result: ReviewResult) -> list[str]:
    if result.kinds is not None:
        games = counted(result.kinds.games[0], "game")
        return [
            f"Each kind of decision was measured in {games}. The account and the mistakes take all to go on as master."
        ]
    if "strategy" in result.arguments:
        return ["These costs take all to go on as master. With a --field and roll-outs, each kind is really mended."]
    return []


def _setting(result: ReviewResult) -> str:
    if "strategy" in result.arguments:
        field = company(result._field, result.cheaters)
        return setting_with(result, f"{named(result.arguments['strategy'], result.cheaters)} against {field}")
    if result.record:
        unfinished = "" if result.record["winners"] else ", which is unfinished"
        return f"Review of game {result.record['game']}{unfinished}, {rules_in_words(result.rules)}"
    if len(result.apart()) > 1:
        return f"Review of {counted(result.games, 'game')}, taken apart by table size and rules"
    return f"Review of {heading_of(result)}"


def _tables(result: ReviewResult) -> list[CaptionedTable]:
    parts = result.apart()
    if len(parts) == 1:
        return _tables_of_part(result)
    return [
        each._replace(caption=f"{heading_of(part)}. {each.caption}") for part in parts for each in _tables_of_part(part)
    ]


def _tables_of_part(result: ReviewResult) -> list[CaptionedTable]:
    if result.chances is not None:
        return [
            CaptionedTable("The players", players_of(result), _PLAYERS, _headings(result) | _PLURALS),
            _mistakes(result, ["file", "game"]),
        ]
    who: Columns = {"strategy": STRATEGY} if len(result.table) > 1 else {}
    if result.deals < _FEW_DEALS:
        return [_mistakes(result, [])]  # an interval would span all that is possible
    unit = WINS if result.kinds is None else DIFFERENCE
    kinds: Columns = {**who, "kind": TEXT, "cost": unit, "may_cost_most": YES_NO}
    situations: Columns = {**who, "situation": TEXT, "cost": unit, "choices": AMOUNT}
    return [
        CaptionedTable(f"The account of an average game ({_SUM})", result.table, _ACCOUNT, _headings(result)),
        CaptionedTable("Cost by kind of decision", costs_by_kind(result)[:MOST_ROWS], kinds, _headings(result)),
        CaptionedTable(
            "Cost and choices in a game, early and late in the round",
            result.situations[:MOST_ROWS],
            situations,
            _headings(result),
        ),
        _mistakes(result, []),
    ]


def _headings(result: ReviewResult) -> dict[str, str]:
    """Given games may have been played by people."""
    return {} if "strategy" in result.arguments else {"strategy": "player"}


def players_of(result: ReviewResult) -> pd.DataFrame:
    """What can be trusted of a single game."""
    record: Any = result.record
    rows, choices = [], result.decisions.to_dict("records")
    for player in result.table.to_dict("records"):
        grades = [choice["grade"] for choice in choices if choice["seat"] == player["seat"]]
        luck = "ordinary" if abs(player["luck"]) < CLEAR_LUCK else "good" if player["luck"] > 0 else "bad"
        rows.append(
            {"seat": player["seat"], "strategy": player["strategy"], "points": record["totals"][player["seat"]]}
            | {"choices": len(grades), **{grade: grades.count(grade) for grade in GRADES}, "luck": luck}
            | ({"unjudged": player["unjudged"]} if "unjudged" in player else {})
        )
    return pd.DataFrame(rows)


def _mistakes(result: ReviewResult, without: list[str]) -> CaptionedTable:
    rows = graded(result, 10)
    if len(rows):
        rows = rows.drop(columns=without, errors="ignore")
        rows = rows.assign(round=rows["round"] + 1, dispute=rows.dispute + 1).rename_axis("row").reset_index()
        if len(result.table) == 1:
            rows = rows.drop(columns="strategy")
    which = "The costliest mistakes" if result.record else "Costly mistakes, spread over the rounds and kinds"
    return CaptionedTable(f"{which} (with each one's row in the decisions table)", rows, _MISTAKES, _headings(result))


def _notes(result: ReviewResult) -> list[str]:
    notices = result.notices or []
    notes = [f"When the games were read: {message}." for message in notices[:MOST_ROWS]]
    if len(notices) > MOST_ROWS:
        notes.append(f"result.json has {len(notices) - MOST_ROWS:,} more such notices.")
    return notes


WORDING = Wording(_setting, _verdicts, _tables, _remarks, terms=lambda result: [_TERMS], notes=_notes)
