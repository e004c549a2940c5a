"""Findings: what a result shows, decided once for each question. Each experiment's `wording.py` gives its own.

A verdict's claim is the start of its sentence and the title of its chart. It names a winner only where the intervals
bear it out. The evidence adds the numbers, and repeats nothing. A test that allows for many comparisons is stricter
than the intervals that a reader sees, so the chart and the table mark its outcome, from the same function.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.reporting.phrases import decimals_for
from impar_sim.stats.comparisons import estimates, sign_of
from impar_sim.stats.intervals import Estimate

STANDING = "against fair share"


class Finding(NamedTuple):
    """`subject` is what it singles out, if anything is clearly shown. Without evidence it makes no finding."""

    claim: str
    evidence: str = ""
    subject: Any = None

    @property
    def sentence(self) -> str:
        return f"{self.claim}: {self.evidence}."


Findings = dict[str, Finding]


def standings(rates: Sequence[Estimate], players: int, among: int) -> list[int]:
    """For each, 1 if it is clearly above the fair share, -1 if clearly below, else 0."""
    return [sign_of(rate, 1 / players, among) for rate in rates]


def with_standings(table: pd.DataFrame, signs: Sequence[int]) -> pd.DataFrame:
    """With those signs in words, as the column STANDING."""
    return table.assign(**{STANDING: [{1: "above", 0: "unclear", -1: "below"}[sign] for sign in signs]})


def side_by_side(when: str, names: tuple[str, str], rates: pd.DataFrame) -> Finding:
    """For the two halves of a paired test. Their own intervals decide nothing, so it only says what happened."""
    one, other = estimates(rates)
    places = decimals_for(100 * max(one.high - one.low, other.high - other.low))
    return Finding(f"{when}, {names[0]} won {one.value:.{places}%} of games, and {names[1]} {other.value:.{places}%}")


def against_fair_share(rate: Estimate, players: int, among: int = 1) -> str:
    fair = f"the fair share of {1 / players:.1%}"
    if sign_of(rate, 1 / players) == 0:
        return f"the interval includes {fair}, so no effect is shown"
    if sign_of(rate, 1 / players, among) == 0:
        return f"as the extreme of {among}, that may differ from {fair} by chance alone"
    return f"that is {'above' if rate.value > 1 / players else 'below'} {fair}"
