"""What a result shows, decided once for each question.

A verdict's claim is the start of its sentence, the title of its chart, and part of its table's caption. A claim names
a winner only where the intervals bear it out, and leaves the numbers to the evidence.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.analysis.intervals import Estimate, difference_of
from impar_sim.reporting.glossary import MEASURES
from impar_sim.reporting.phrases import (
    amount,
    company,
    counted,
    estimate_in,
    estimates,
    listed,
    marked,
    named,
    percent,
    points,
    sign_of,
    written,
)
from impar_sim.results import kinds
from impar_sim.results.kinds import Result


class Verdict(NamedTuple):
    """`subject` is what it singles out, if anything is clearly shown. Without evidence it makes no finding."""

    claim: str
    evidence: str = ""
    subject: Any = None

    @property
    def sentence(self) -> str:
        return f"{self.claim}: {self.evidence}."


Verdicts = dict[str, Verdict]
TURNS = ("leader", *(f"{each} player" for each in ("second", "third", "fourth", "fifth", "sixth")))


def verdicts_of(result: Result) -> Verdicts:
    """By the name of its chart, the main one first."""
    return _JUDGES[result.kind](result)


def best_row(table: pd.DataFrame, column: str = "win_rate") -> Any:
    return table.iloc[table[column].argmax()]


def clear_best(table: pd.DataFrame, column: str = "win_rate", sign: int = 1) -> Any:
    """The row that is clearly above all the others, or with a sign of -1 below, if there is one."""
    values = [each.scaled(sign) for each in estimates(table, column)]
    first = values.index(max(values))
    gaps = [difference_of(values[first], other) for place, other in enumerate(values) if place != first]
    return table.iloc[first] if gaps and all(sign_of(gap, among=len(gaps)) > 0 for gap in gaps) else None


def against_fair_share(rate: Estimate, players: int, among: int = 1) -> str:
    fair = f"the fair share of {1 / players:.1%}"
    if sign_of(rate, 1 / players) == 0:
        return f"the interval includes {fair}, so no effect is shown"
    if sign_of(rate, 1 / players, among) == 0:
        return f"as the extreme of {among}, that may differ from {fair} by chance alone"
    return f"that is {'above' if rate.value > 1 / players else 'below'} {fair}"


def _match(result: kinds.MatchResult) -> Verdicts:
    found = {"win_rates": _strategies(result), "seats": _seats(result)}
    if result.margins is None or result.leaders is None or result.by_turn is None:
        return found
    fewest = clear_best(result.table, "mean_score", -1)
    if fewest is not None:
        found["scores"] = Verdict(f"{fewest.strategy} scores the fewest points", subject=fewest.strategy)
    else:
        found["scores"] = Verdict(
            "No strategy clearly scores fewest" if len(result.table) > 1 else "How the scores spread"
        )
    median = int(result.margins.margin[result.margins.share.cumsum() >= 0.5].iloc[0])
    margin = f"were won by {counted(median, 'point')}{' or fewer' * (median > 1)}" if median else "were level on points"
    found["margins"] = Verdict(f"At least half of these games {margin}")
    if len(leaders := leaders_before_the_end(result)):
        rate = estimate_in(leaders.iloc[0])
        clear = sign_of(rate, 1 / len(result.lineup)) > 0
        claim = "An early lead helps" if clear else "An early lead is not shown to help"
        found["leaders"] = Verdict(claim, f"the leader after the first round goes on to win {percent(rate)} of games")
    else:
        found["leaders"] = Verdict("A game of one round has no early leader")
    turn = clear_best(result.by_turn, "share")
    who = turn is not None and TURNS[int(turn.turn)]
    return found | {
        "turns": Verdict(f"The {who} takes the most disputes" if who else "No turn clearly takes most disputes")
    }


def leaders_before_the_end(result: kinds.MatchResult) -> pd.DataFrame:
    """Whoever leads after the last round has won, but for ties."""
    table: Any = result.leaders
    return table[table.rounds_played < result.rules.rounds]


def _strategies(result: kinds.MatchResult) -> Verdict:
    players, best = len(result.lineup), best_row(result.table)
    name, others = named(best.strategy, result.cheaters), [label for label in result.lineup if label != best.strategy]
    if not others:
        score = f"a player scores {amount(estimate_in(best, 'mean_score'), ' points')}"
        return Verdict(f"{name} plays in every seat", score)
    among, rate = len(result.table) if len(result.table) > 2 else 1, estimate_in(best)
    table = f"of games at a table with {company(others, result.cheaters)}; {against_fair_share(rate, players, among)}"
    if sign_of(rate, 1 / players, among) <= 0:
        who = f"each copy of {name}" if best.copies > 1 else name
        return Verdict("No strategy clearly beats the fair share", f"{who} wins {percent(rate)} {table}")
    claim = "most" if among == 1 or clear_best(result.table) is not None else "more than a fair share"
    return Verdict(
        f"{name} wins {claim}", f"{'each copy wins ' * bool(best.copies > 1)}{percent(rate)} {table}", best.strategy
    )


def _seats(result: kinds.MatchResult) -> Verdict:
    table, players = result.by_seat, len(result.lineup)
    if not any(sign_of(rate, 1 / players, players) for rate in estimates(table)):
        evidence = f"none differs clearly from the fair share of {1 / players:.1%}, so no seat effect is shown"
        return Verdict("No seat is clearly favoured", evidence)
    first, last = best_row(table), table.iloc[table.win_rate.argmin()]
    evidence = (
        f"seat {first.seat:.0f} wins {percent(estimate_in(first))}, "
        f"and seat {last.seat:.0f} {percent(estimate_in(last))}"
    )
    if result.fixed_seats and len(result.table) > 1:
        evidence += "; with fixed seats, that mixes the seat's effect with its strategy's"
    if clear_best(table) is None:
        return Verdict("The seats are not equal", evidence)
    return Verdict(f"Seat {first.seat:.0f} wins most", evidence, int(first.seat))


def _tournament(result: kinds.TournamentResult) -> Verdicts:
    first, second, settled = result.table.iloc[0], result.table.iloc[1], result.alpha_rank.iloc[0]
    name, next_name, usual = (named(row.strategy, result.cheaters) for row in (first, second, settled))
    lead = "clearly ahead of" if first.beats_next else "not shown to differ from"
    ranking = Verdict(
        f"{name} ranks first" + ", but not clearly" * (not first.beats_next),
        f"it wins {percent(estimate_in(first))} against the pool, "
        f"and is {lead} {next_name}, at {percent(estimate_in(second))}",
        first.strategy if first.beats_next else None,
    )
    # Its interval comes from normal redraws, which a few games do not bear out, so the ranking must be clear too.
    clear = settled.share_low > 0.5 and bool(result.table.beats_next[result.table.strategy == settled.strategy].iloc[0])
    share = f"players who copy winners play {usual} {percent(estimate_in(settled, 'share'))} of the time"
    alpha = Verdict(f"A population settles on {usual}", share, settled.strategy)
    even = result.trajectories[result.trajectories.start == "even"]
    last = best_row(even[even.time == even.time.max()], "share")
    grows = Verdict(f"From an even start, {last.strategy} takes over", subject=last.strategy)
    return {
        "ranking": ranking,
        "invasion": _invasion(result, first.strategy),
        "alpha_rank": alpha if clear else Verdict("No population is shown to settle", f"{share}, on weak evidence"),
        "dynamics": grows if clear and last.share_low > 0.5 else Verdict("No strategy clearly takes over"),
    }


def _invasion(result: kinds.TournamentResult, field: str) -> Verdict:
    rows, name = result.invasion[result.invasion.field == field], named(field, result.cheaters)
    rows = rows.sort_values("win_rate", ascending=False)
    signs = {row.strategy: sign_of(estimate_in(row), 1 / result.players, len(rows)) for _, row in rows.iterrows()}
    clear, possible = ([named(each, result.cheaters) for each in signs if signs[each] == sign] for sign in (1, 0))
    where = f"at a table where everyone else plays {name}"
    if clear:
        return Verdict(
            f"{clear[0]} can invade {name}", f"{where}, {listed(clear[:5])} can win more than a fair share", clear[0]
        )
    few = listed(possible) if 0 < len(possible) <= 3 else f"{len(possible)} others"
    holds = (
        f"for {few} no effect is shown either way" if possible else "every other strategy wins less than a fair share"
    )
    return Verdict(f"Nothing is shown to invade {name}", f"{where}, {holds}")


def _compare(result: kinds.CompareResult) -> Verdicts:
    row = result.table.iloc[0]
    a, b, difference = named(row.a, result.cheaters), named(row.b, result.cheaters), estimate_in(row, "difference")
    claim, subject = {
        kinds.A_BETTER: (f"{a} is better than {b}", row.a),
        kinds.B_BETTER: (f"{b} is better than {a}", row.b),
        kinds.EQUAL: (f"{a} and {b} are equal within {100 * result.margin:g} wins in 100 games", None),
        kinds.UNDECIDED: (f"{a} against {b} is undecided at the game limit", None),
    }[result.verdict]
    nothing = "; the interval includes no effect" * (sign_of(difference) == 0)
    evidence = f"in {a}'s favour, the difference is {points(difference)}{nothing}"
    return {"path": Verdict(claim, evidence, subject), "win_rates": Verdict(claim, subject=subject)}


def point_of(result: kinds.SweepResult, row: Any) -> str:
    return ", ".join(f"{axis}={written(row[axis])}" for axis in result.axes)


def _sweep(result: kinds.SweepResult) -> Verdicts:
    """Each point is set against its fair share, which makes tables of different sizes comparable."""
    table = result.table
    edges = table.assign(
        **{name: table[name] - table.fair_share for name in ("win_rate", "win_rate_low", "win_rate_high")}
    )
    best, worst = table.iloc[edges.win_rate.argmax()], table.iloc[edges.win_rate.argmin()]
    name, rate = marked(result.strategy, best.cheats), estimate_in(best)
    wins = f"{percent(rate)}; {against_fair_share(rate, round(1 / best.fair_share), len(table))}"
    if len(table) == 1:
        return {"curves": Verdict(f"{name} at {point_of(result, best)}", f"it wins {wins}")}
    gap = difference_of(max(estimates(edges)), min(estimates(edges)))
    if not sign_of(gap, among=len(table) * (len(table) - 1) // 2):
        evidence = f"any gap may be chance, so no effect is shown. At {point_of(result, best)} it wins {wins}"
        return {"curves": Verdict(f"No setting of {name} is clearly best", evidence)}
    low = f"At {point_of(result, worst)} it wins {percent(estimate_in(worst))}"
    if clear_best(edges) is None:
        claim = f"The setting matters to {name}, but no one is clearly best"
        return {"curves": Verdict(claim, f"at {point_of(result, best)} it wins {wins}. {low}")}
    relative = ", relative to its fair share," * (table.fair_share.nunique() > 1)
    claim = f"{name} does best{relative} at {point_of(result, best)}"
    return {"curves": Verdict(claim, f"it wins {wins}. {low}", point_of(result, best))}


def _tune(result: kinds.TuneResult) -> Verdicts:
    row = result.table.iloc[0]
    gain = estimate_in(row, "gain")
    claim = ("Tuning made no clear difference", "Tuning helped", "Tuning did harm")[sign_of(gain)]
    evidence = f"on fresh deals, {named(row.tuned, result.cheaters)} gains {points(gain)} over {row.start}"
    evidence += "; the interval includes no effect" * (sign_of(gain) == 0)
    return {"history": Verdict(claim, evidence), "win_rates": Verdict(claim)}


def _train(result: kinds.TrainResult) -> Verdicts:
    row = result.table.iloc[result.table.win_rate.argmin()]
    rate, field = estimate_in(row), named(row.field, result.cheaters)
    fares = ("is not shown to differ from", "beats", "loses to")[sign_of(rate, 1 / result.players)]
    evidence = f"at a table of it, it wins {percent(rate)}; {against_fair_share(rate, result.players)}"
    return {"curve": Verdict(f"The trained player {fares} {field}", evidence)}


def _exploit(result: kinds.ExploitResult) -> Verdicts:
    row, name = result.table.iloc[0], named(result.strategy, result.cheaters)
    gain = estimate_in(row, "gain")
    evidence = (
        f"a player trained against a table of it wins {percent(estimate_in(row))}, which is {points(gain)} beside the "
        f"fair share of {row.fair_share:.1%}"
    )
    return {
        "curve": Verdict(f"{name} can be beaten" if sign_of(gain) > 0 else f"No way to beat {name} was shown", evidence)
    }


def reviewed(row: Any) -> str:
    return f"{row.strategy} (seat {row.seat})" if "seat" in row else row.strategy


def _by_kind(situations: pd.DataFrame) -> pd.DataFrame:
    """Early and late together."""
    totals = {
        kind: functools.reduce(lambda total, cost: difference_of(total, cost.scaled(-1)), estimates(rows, "cost"))
        for kind, rows in situations.groupby("kind")
    }
    return pd.DataFrame([{"kind": kind, **total.columns("cost")} for kind, total in totals.items()])


def _review(result: kinds.ReviewResult) -> Verdicts:
    if result.chances is None:
        first = result.situations.iloc[0]
        own = result.situations[result.situations.strategy == first.strategy]
        total = estimate_in(result.table[result.table.strategy == first.strategy].iloc[0], "own_cost").scaled(100)
        name, cost = (
            named(first.strategy, result.cheaters),
            amount(estimate_in(first, "cost").scaled(100), " wins in 100 games"),
        )
        evidence = f"{first.situation} in the round, costs {cost}, of {amount(total)} in all"
        if first.cost == 0:
            return {
                "situations": Verdict("No move gave anything up", "each was the evaluator's own choice, or as good")
            }
        if getattr(clear_best(_by_kind(own), "cost"), "kind", None) != first.kind:
            return {"situations": Verdict(f"No one kind of decision clearly costs {name} most", evidence)}
        doing = "playing off colour" if first.kind == "off colour" else first.kind
        return {"situations": Verdict(f"{name} gives up most when {doing}", evidence, first.kind)}
    flagged = result.decisions[result.decisions.grade != ""] if len(result.decisions) else result.decisions
    if not len(flagged):
        verdict = Verdict("No move was a mistake", "none gave up more than the evaluator's own error")
    else:
        row = best_row(flagged, "cost")
        claim = f"The costliest move was by {reviewed(row)} in round {row['round'] + 1}, dispute {row.dispute + 1}"
        verdict = Verdict(
            claim, f"it gave up {100 * row.cost:.0f} wins in 100 ({row.move}; better: {row.best}). {row.why[:-1]}"
        )
    return {"chances": verdict}


def changes_in(result: kinds.AssessResult, row: Any) -> dict[str, Estimate]:
    """The measures in which a variant clearly differs from the rulebook's game, by how much, the greatest first."""
    usual, measured = result.rulebook.iloc[0], [name for name in MEASURES if not pd.isna(row[name])]
    gaps = {name: difference_of(estimate_in(row, name), estimate_in(usual, name)) for name in measured}
    clear = [name for name in measured if sign_of(gaps[name], among=len(measured) * len(result.table))]
    clear.sort(key=lambda name: -abs(gaps[name].value) / (abs(row[name]) + abs(usual[name])))
    return {name: gaps[name] for name in clear}


def _assess(result: kinds.AssessResult) -> Verdicts:
    changes = {row.variant: changes_in(result, row) for _, row in result.table.iterrows()}
    changes = dict(sorted(((name, each) for name, each in changes.items() if each), key=lambda each: -len(each[1])))
    if not changes:
        return {"measures": Verdict("No variant clearly differs from the rulebook's game", "every gap may be chance")}
    told = [
        f"{variant if len(changes) > 1 else 'it'} gives "
        + listed(MEASURES[name].more if gaps[name].value > 0 else MEASURES[name].less for name in gaps)
        for variant, gaps in list(changes.items())[:12]
    ]
    variant = next(iter(changes))
    claim = f"{variant} changes the game" if len(changes) == 1 else f"{len(changes)} variants change the game"
    return {"measures": Verdict(claim, "; ".join(told), variant)}


_JUDGES: dict[str, Callable[[Any], Verdicts]] = {
    "match": _match,
    "tournament": _tournament,
    "compare": _compare,
    "sweep": _sweep,
    "tune": _tune,
    "train": _train,
    "exploit": _exploit,
    "review": _review,
    "assess": _assess,
}
