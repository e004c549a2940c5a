"""What a result says, in plain sentences. The first is the headline."""

from typing import Any

import pandas as pd

from impar_sim.analysis.intervals import Estimate, difference_of
from impar_sim.reporting.phrases import (
    company,
    counted,
    estimate_in,
    estimates,
    listed,
    marked,
    named,
    percent,
    points,
    rules_in_words,
    sign_of,
    written,
)
from impar_sim.results import kinds
from impar_sim.results.kinds import (
    CompareResult,
    ExploitResult,
    MatchResult,
    Result,
    SweepResult,
    TournamentResult,
    TrainResult,
    TuneResult,
)


def setting_of(result: Result) -> str:
    """One line on what was played."""
    match result:
        case MatchResult():
            seats = "fixed seats" if result.fixed_seats else "seats rotated"
            what = f"{len(result.lineup)} players, {seats}"
        case TournamentResult():
            lineups = "all" if result.exhaustive else f"a balanced sample of {result.lineups:,} from the"
            what = f"{result.players} players, {lineups} {result.possible_lineups:,} line-ups"
        case CompareResult() | SweepResult() | TuneResult():
            what = f"against {company(result.field, result.cheaters)}" + ", fixed seats" * bool(
                result.arguments.get("fixed_seats")
            )
        case TrainResult() | ExploitResult():
            what = f"{result.players} players, {counted(result.arguments['games'], 'game')} of training"
            return f"{result.kind.capitalize()}: {what}, {rules_in_words(result.rules)}. Seed {result.seed}."
        case _:
            raise TypeError(result)
    size = f"{counted(result.games, 'game')} on {counted(result.deals, 'deal')}"
    return f"{result.kind.capitalize()}: {what}, {rules_in_words(result.rules)}. {size}, seed {result.seed}."


def findings_of(result: Result) -> list[str]:
    writers: dict[str, Any] = {
        "match": _match,
        "tournament": _tournament,
        "compare": _compare,
        "sweep": _sweep,
        "tune": _tune,
        "train": _train,
        "exploit": _exploit,
    }
    return list(writers[result.kind](result))


def against_fair_share(rate: Estimate, players: int, among: int = 1) -> str:
    fair = f"the fair share of {1 / players:.1%}"
    if sign_of(rate, 1 / players) == 0:
        return f"the interval includes {fair}, so no effect is shown"
    if sign_of(rate, 1 / players, among) == 0:
        return f"as the extreme of {among}, that may differ from {fair} by chance alone"
    return f"that is {'above' if rate.value > 1 / players else 'below'} {fair}"


def best_row(table: pd.DataFrame, column: str = "win_rate") -> Any:
    return table.iloc[table[column].argmax()]


def favoured_seat(by_seat: pd.DataFrame) -> int | None:
    """The seat that wins most, if any seat clearly differs from the fair share."""
    players = len(by_seat)
    uneven = any(sign_of(rate, 1 / players, players) for rate in estimates(by_seat))
    return int(best_row(by_seat).seat) if uneven else None


def _match(result: MatchResult) -> list[str]:
    players, best = len(result.lineup), best_row(result.table)
    name, others = named(best.strategy, result.cheaters), [label for label in result.lineup if label != best.strategy]
    if others:
        verdict = against_fair_share(estimate_in(best), players, len(result.table) if len(result.table) > 2 else 1)
        who = f"Each copy of {name}" if best.copies > 1 else name
        found = [
            f"{who} wins {percent(estimate_in(best))} of games at a table with {company(others, result.cheaters)}; "
            f"{verdict}."
        ]
    else:
        score = estimate_in(best, "mean_score")
        found = [
            f"With {name} in every seat, a player scores {score.value:.2f} points ({score.low:.2f} to "
            f"{score.high:.2f})."
        ]
    first, last = best_row(result.by_seat), result.by_seat.iloc[result.by_seat.win_rate.argmin()]
    if favoured_seat(result.by_seat) is None:
        found.append(f"No seat differs clearly from the fair share of {1 / players:.1%}, so no seat effect is shown.")
    else:
        mixed = "; with fixed seats, that mixes the seat's effect with its strategy's" * (
            result.fixed_seats and bool(others)
        )
        found.append(
            f"Seat {first.seat:.0f} wins most, {percent(estimate_in(first))}, "
            f"and seat {last.seat:.0f} least, {percent(estimate_in(last))}{mixed}."
        )
    if result.leaders is not None and len(result.leaders) > 1:
        found.append(
            f"The leader after the first round goes on to win {percent(estimate_in(result.leaders.iloc[0]))} of games."
        )
    return found


def invaders_of(result: TournamentResult, field: str) -> tuple[list[str], list[str]]:
    """Those that clearly win more than a fair share among copies of `field`, and those that may."""
    rows = result.invasion[result.invasion.field == field].sort_values("win_rate", ascending=False)
    signs = {row.strategy: sign_of(estimate_in(row), 1 / result.players, len(rows)) for _, row in rows.iterrows()}
    return [label for label in signs if signs[label] > 0], [label for label in signs if signs[label] == 0]


def _tournament(result: TournamentResult) -> list[str]:
    first, second, settled = result.table.iloc[0], result.table.iloc[1], result.alpha_rank.iloc[0]
    name, next_name = named(first.strategy, result.cheaters), named(second.strategy, result.cheaters)
    lead = "clearly ahead of" if first.beats_next else "not shown to differ from"
    clear, possible = (
        [named(label, result.cheaters) for label in each] for each in invaders_of(result, first.strategy)
    )
    if clear:
        holds = f"{listed(clear[:5])} can win more than a fair share"
    elif possible:
        few = listed(possible) if len(possible) <= 3 else f"{len(possible)} others"
        holds = f"no other is shown to win more than a fair share, though for {few} no effect is shown either way"
    else:
        holds = "every other strategy wins less than a fair share"
    return [
        f"{name} ranks first, winning {percent(estimate_in(first))} against the pool. "
        f"It is {lead} {next_name}, at {percent(estimate_in(second))}.",
        f"At a table where everyone else plays {name}, {holds}.",
        f"A population that copies winners plays {named(settled.strategy, result.cheaters)} "
        f"{percent(estimate_in(settled, 'share'))} of the time.",
    ]


def _compare(result: CompareResult) -> list[str]:
    row = result.table.iloc[0]
    a, b, difference = named(row.a, result.cheaters), named(row.b, result.cheaters), estimate_in(row, "difference")
    verdict = {
        kinds.A_BETTER: f"{a} is better than {b}",
        kinds.B_BETTER: f"{b} is better than {a}",
        kinds.EQUAL: f"{a} and {b} are equal within {100 * result.margin:g} points",
        kinds.UNDECIDED: f"{a} against {b} is undecided at the game limit",
    }[result.verdict]
    nothing = "; the interval includes no effect" * (sign_of(difference) == 0)
    return [f"{verdict}. In {a}'s favour, the difference in win rate is {points(difference)}{nothing}."]


def point_of(result: SweepResult, row: Any) -> str:
    return ", ".join(f"{axis}={written(row[axis])}" for axis in result.axes)


def edges_of(result: SweepResult) -> list[Estimate]:
    """Each point's win rate less its fair share, which makes tables of different sizes comparable."""
    return [estimate_in(row).less(row.fair_share) for _, row in result.table.iterrows()]


def sweep_extremes(result: SweepResult) -> tuple[Any, Any, int]:
    """The best and the worst point, and whether they clearly differ."""
    edges = edges_of(result)
    best, worst = edges.index(max(edges)), edges.index(min(edges))
    clear = sign_of(difference_of(edges[best], edges[worst]), among=len(edges) * (len(edges) - 1) // 2)
    return result.table.iloc[best], result.table.iloc[worst], clear


def does_best(result: SweepResult) -> str:
    return "does best, relative to its fair share," if result.table.fair_share.nunique() > 1 else "does best"


def _sweep(result: SweepResult) -> list[str]:
    best, worst, clear = sweep_extremes(result)
    name = marked(result.strategy, best.cheats)
    verdict = against_fair_share(estimate_in(best), round(1 / best.fair_share), len(result.table))
    rate = f"{percent(estimate_in(best))}; {verdict}"
    if len(result.table) == 1:
        return [f"At {point_of(result, best)}, {name} wins {rate}."]
    return [
        f"{name} {does_best(result)} at {point_of(result, best)}, winning {rate}.",
        f"It does worst at {point_of(result, worst)}, winning {percent(estimate_in(worst))}"
        + ("." if clear else "; the gap between the two may be chance, so no effect is shown."),
    ]


def _tune(result: TuneResult) -> list[str]:
    row = result.table.iloc[0]
    gain = estimate_in(row, "gain")
    verdict = ("the interval includes no effect", "so tuning helped", "so tuning did harm")[sign_of(gain)]
    return [f"On fresh deals, {named(row.tuned, result.cheaters)} gains {points(gain)} over {row.start}; {verdict}."]


def _train(result: TrainResult) -> list[str]:
    row = result.table.iloc[result.table.win_rate.argmin()]
    rate, field = estimate_in(row), named(row.field, result.cheaters)
    return [
        f"At a table of {field}, the trained player wins {percent(rate)}; {against_fair_share(rate, result.players)}.",
        f"Play it as {result.strategy}",
    ]


def _exploit(result: ExploitResult) -> list[str]:
    row, name = result.table.iloc[0], named(result.strategy, result.cheaters)
    gain = estimate_in(row, "gain")
    found = f"{name} can be beaten" if sign_of(gain) > 0 else f"No way to beat {name} was shown"
    return [
        f"{found}: a player trained against a table of it wins {percent(estimate_in(row))}, which is "
        f"{points(gain, ' wins in 100 games')} beside the fair share of {row.fair_share:.1%}.",
        result.note,
    ]
