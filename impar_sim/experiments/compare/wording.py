"""The result of `compare` in words and tables."""

import pandas as pd

from impar_sim.experiments.compare.result import A_BETTER, B_BETTER, EQUAL, CompareResult
from impar_sim.experiments.results.wording import Wording, setting_with
from impar_sim.reporting.findings import Finding, Findings, side_by_side
from impar_sim.reporting.phrases import company, more_games, named
from impar_sim.reporting.tables import COUNT, DIFFERENCE, RESULTS, STRATEGY, CaptionedTable, Columns
from impar_sim.stats.comparisons import estimate_in, sign_of


def order_of(result: CompareResult) -> tuple[str, str, int]:
    """The one that is ahead, the other, and the sign that turns A's lead into the first one's."""
    row = result.table.iloc[0]
    if result.verdict == B_BETTER or (result.verdict != A_BETTER and row.difference < 0):
        return row.b, row.a, -1
    return row.a, row.b, 1


def _verdicts(result: CompareResult) -> Findings:
    ahead, behind, sign = order_of(result)
    one, other = named(ahead, result.cheaters), named(behind, result.cheaters)
    lead = estimate_in(result.table.iloc[0], "difference").scaled(sign)
    evidence = f"the first wins {more_games(lead)}"
    if sign_of(lead) == 0:
        evidence += "; the interval includes no effect"
    if result.verdict in (A_BETTER, B_BETTER):
        verdict = Finding(f"{one} is better than {other}", f"it wins {more_games(lead)}", ahead)
    elif result.verdict == EQUAL:
        verdict = Finding(f"{one} and {other} are equal within {100 * result.margin:g} wins in 100 games", evidence)
    else:
        verdict = Finding(f"{one} against {other} is undecided at the game limit", evidence)
    return {"path": verdict, "win_rates": side_by_side("Allowing for the stop", (one, other), result.rates[::sign])}


def _setting(result: CompareResult) -> str:
    return setting_with(result, f"against {company(result.field, result.cheaters)}")


def _tables(result: CompareResult) -> list[CaptionedTable]:
    (ahead, behind, sign), row = order_of(result), result.table.iloc[0]
    lead = estimate_in(row, "difference").scaled(sign).columns("difference")
    pair = pd.DataFrame([{"first": ahead, "second": behind, "games": row.games, **lead}])
    columns: Columns = {"first": STRATEGY, "second": STRATEGY, "games": COUNT, "difference": DIFFERENCE}
    return [
        CaptionedTable("The first one's wins less the second's", pair, columns),
        CaptionedTable(
            "Each one's results, with the win rates corrected for the luck of an early stop",
            result.rates[::sign],
            {"strategy": STRATEGY, **RESULTS},
        ),
    ]


WORDING = Wording(_setting, _verdicts, _tables)
