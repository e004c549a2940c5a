"""The result of `tournament` in words and tables."""

from typing import Any

import pandas as pd

from impar_sim.experiments.results.wording import Wording, setting_with
from impar_sim.experiments.tournament.result import TournamentResult
from impar_sim.reporting.findings import STANDING, Finding, Findings, standings, with_standings
from impar_sim.reporting.phrases import named, percent, some_of
from impar_sim.reporting.tables import COUNT, P_VALUE, RATE, STRATEGY, TEXT, YES_NO, CaptionedTable, Columns
from impar_sim.stats.comparisons import best_row, estimate_in, estimates

_RANKING: Columns = {
    "rank": COUNT,
    "strategy": STRATEGY,
    "win_rate": RATE,
    "games": COUNT,
    "beats_next": YES_NO,
    "p_next": P_VALUE,
}
_INVADERS: Columns = {"field": STRATEGY, "strategy": STRATEGY, "games": COUNT, "win_rate": RATE, STANDING: TEXT}


def invasions(result: TournamentResult) -> pd.DataFrame:
    """Best fields and invaders first. `sign` sets each against the fair share, allowing for its field's other ones."""
    rank = dict(zip(result.table.strategy, result.table["rank"], strict=True))
    signs = standings(estimates(result.invasion), result.players, len(rank) - 1)
    rows = result.invasion.assign(rank=result.invasion.field.map(rank), sign=signs)
    return rows.sort_values(["rank", "win_rate"], ascending=[True, False])


def last_generation(result: TournamentResult) -> Any:
    """The row of the commonest strategy, in the end, from an even start."""
    even = result.trajectories[result.trajectories.start == "even"]
    return best_row(even[even.time == even.time.max()], "share")


def is_doubtful(result: TournamentResult, row: Any) -> bool:
    """Whether a share is a majority by its interval alone.

    That interval comes from normal redraws, which a few games do not bear out, so the ranking must be clear too.
    """
    return bool(row.share_low > 0.5 and not result.table.set_index("strategy").beats_next[row.strategy])


def _prevails(result: TournamentResult, row: Any) -> bool:
    return row.share_low > 0.5 and not is_doubtful(result, row)


def _verdicts(result: TournamentResult) -> Findings:
    return {
        "ranking": _first(result),
        "invasion": _invasion(result),
        "alpha_rank": _population(result),
        "dynamics": _dynamics(result),
    }


def _first(result: TournamentResult) -> Finding:
    first, second = result.table.iloc[0], result.table.iloc[1]
    name, next_name = named(first.strategy, result.cheaters), named(second.strategy, result.cheaters)
    evidence = f"it wins {percent(estimate_in(first))} against the pool, and {next_name} {percent(estimate_in(second))}"
    if first.beats_next:
        return Finding(f"{name} ranks first", evidence, first.strategy)
    return Finding(f"{name} ranks first, but not clearly", evidence)


def _invasion(result: TournamentResult) -> Finding:
    field, rows = result.table.strategy.iloc[0], invasions(result)
    rows, name = rows[rows.field == field], named(field, result.cheaters)
    clear, possible = ([named(each, result.cheaters) for each in rows.strategy[rows.sign == sign]] for sign in (1, 0))
    if clear:
        rate = percent(estimate_in(rows[rows.sign == 1].iloc[0]))
        evidence = f"alone at a table of them it wins {rate}, where the fair share is {1 / result.players:.1%}"
        if clear[1:]:
            evidence += f". So can {some_of(clear[1:])}"
        return Finding(f"{clear[0]} can invade {name}", evidence, clear[0])
    if possible:
        holds = f"for {some_of(possible)} no effect is shown either way"
    else:
        holds = "every other strategy wins less than a fair share"
    return Finding(f"Nothing is shown to invade {name}", f"alone at a table of them, {holds}")


def _population(result: TournamentResult) -> Finding:
    row = result.alpha_rank.iloc[0]
    name, share = named(row.strategy, result.cheaters), f"{percent(estimate_in(row, 'share'))} of the time"
    if _prevails(result, row):
        return Finding(f"A population settles on {name}", f"players who copy winners play it {share}", row.strategy)
    doubt = ", but the ranking does not bear that out" if is_doubtful(result, row) else ""
    return Finding("No population is shown to settle", f"players who copy winners play {name} {share}{doubt}")


def _dynamics(result: TournamentResult) -> Finding:
    row = last_generation(result)
    if _prevails(result, row):
        return Finding(f"From an even start, {named(row.strategy, result.cheaters)} takes over", subject=row.strategy)
    return Finding("No strategy clearly takes over")


def _ranking(table: pd.DataFrame) -> pd.DataFrame:
    """The last has no next."""
    shown = table.astype({"beats_next": object, "p_next": object})
    shown.loc[shown.index[-1], ["beats_next", "p_next"]] = None
    return shown


def _invaders(result: TournamentResult) -> CaptionedTable:
    """Every pair, unless a large pool would make that hundreds of rows."""
    rows, caption = invasions(result), "One invader among copies of a field"
    if len(result.table) > 6:
        rows, caption = rows.drop_duplicates("field"), "The best lone invader of each field"
    return CaptionedTable(caption, with_standings(rows, list(rows.sign)), _INVADERS, {"strategy": "invader"})


def _setting(result: TournamentResult) -> str:
    lineups = "all" if result.exhaustive else f"a balanced sample of {result.lineups:,} from the"
    return setting_with(result, f"{result.players} players, {lineups} {result.possible_lineups:,} line-ups")


def _tables(result: TournamentResult) -> list[CaptionedTable]:
    return [
        CaptionedTable(
            "Ranking against the pool (beats next: after Holm's correction)", _ranking(result.table), _RANKING
        ),
        _invaders(result),
        CaptionedTable(
            "Share of time that a population plays each (alpha-rank)",
            result.alpha_rank,
            {"strategy": STRATEGY, "share": RATE},
        ),
    ]


WORDING = Wording(_setting, _verdicts, _tables)
