"""The columns and phrases in which several kinds of result speak of win rates.

A test that allows for many comparisons is stricter than the intervals that a reader sees. So a sentence, its table and
its chart all take the outcome from one function, such as `standings`.
"""

from collections.abc import Sequence

import pandas as pd

from impar_sim.experiments.results.gaps import VERDICTS
from impar_sim.reporting.findings import Finding
from impar_sim.reporting.phrases import allowing_for
from impar_sim.reporting.tables import AMOUNT, RATE, STRATEGY, TEXT, CaptionedTable, Columns, Plain, Unit
from impar_sim.stats.comparisons import estimates, sign_of
from impar_sim.stats.intervals import Estimate

OUTCOMES: dict[str, Unit | Plain] = {"win_rate": RATE, "mean_score": AMOUNT}  # of a strategy's or a seat's games
OUTCOMES_BY_STRATEGY: Columns = {"strategy": STRATEGY, **OUTCOMES}
STANDING = "against fair share"  # the name of a column


def standings(rates: Sequence[Estimate], players: int, among: int) -> list[int]:
    """For each win rate, 1 if it is clearly above the fair share, -1 if it is clearly below, and otherwise 0."""
    return [sign_of(rate, 1 / players, among) for rate in rates]


def against_fair_share_in(shown: CaptionedTable, players: int, among: int) -> CaptionedTable:
    """A table of win rates, with the column STANDING. Its caption says how many comparisons that allows for."""
    verdicts = [VERDICTS[sign] for sign in standings(estimates(shown.table), players, among)]
    table = shown.table.assign(**{STANDING: verdicts})
    caption = f"{shown.caption}, judged against the fair share{allowing_for(among)}" if among > 1 else shown.caption
    return CaptionedTable(caption, table, {**shown.columns, STANDING: TEXT}, shown.headings)


def against_fair_share(rate: Estimate, players: int, among: int = 1) -> str:
    """A clause that sets a win rate against the fair share. The rate may be the extreme one `among` several."""
    fair = f"the fair share of {1 / players:.1%}"
    if sign_of(rate, 1 / players) == 0:
        return f"the interval includes {fair}, so there is no clear effect"
    if sign_of(rate, 1 / players, among) == 0:
        return f"as the extreme of {among}, that may differ from {fair} by chance alone"
    side = "above" if rate.value > 1 / players else "below"
    return f"that is {side} {fair}"


def title_of_pair(when: str, names: tuple[str, str], rates: pd.DataFrame) -> Finding:
    """The title for the two win rates of a paired test. Their own intervals decide nothing, so it names no winner."""
    one, other = estimates(rates)
    places = RATE.places_for([one, other])
    return Finding(f"{when}, {names[0]} won {one.value:.{places}%} of games, and {names[1]} {other.value:.{places}%}")
