"""Differences from a baseline. They are judged together and once, for their sentence, their chart and their table."""

import functools
from collections import Counter
from dataclasses import dataclass, field

import pandas as pd

from impar_sim.reporting.findings import Finding
from impar_sim.reporting.phrases import allowing_for, counted, listed, signed
from impar_sim.reporting.tables import Unit
from impar_sim.stats.comparisons import has_usual_width, sign_of, widened_for
from impar_sim.stats.intervals import Estimate

VERDICTS = {1: "above", 0: "unclear", -1: "below"}
AGAINST_BASELINE = "against the baseline"  # the name of a column
NOT_DRAWN = "not drawn"  # and of another, which says why
TOO_UNCERTAIN = "too uncertain"
MOST_DOTS = 30
_SIDES = {1: "higher", -1: "lower"}
_MOST_SERIES = 4  # that a sentence names
_LIKE_WIDTH = 2  # times the width of a clear difference's interval


@dataclass(frozen=True)
class Gaps:
    """Some differences, each with a label that says what was set against its baseline.

    `series` may name, for each, the kind that it is of, such as a strategy. A sentence then speaks of each kind.
    """

    labels: list[str]
    values: list[Estimate]
    unit: Unit
    series: list[str] = field(default_factory=list)
    most_drawn: int = MOST_DOTS

    @functools.cached_property
    def signs(self) -> list[int]:
        """For each, 1 if it is clearly above 0, -1 if it is clearly below, and otherwise 0."""
        return [sign_of(value, among=len(self.values)) for value in self.values]

    @functools.cached_property
    def surest_first(self) -> list[int]:
        """The places of those that are worth quoting and drawing, by how far each is sure to be from 0.

        That leaves out any whose interval is far wider than is usual, and than that of every clear one.
        """
        usual = has_usual_width(self.values)
        widths = [value.high - value.low for value in self.values]
        widest_clear = max((width for width, sign in zip(widths, self.signs, strict=True) if sign), default=0)
        places = [place for place, width in enumerate(widths) if usual[place] or width <= _LIKE_WIDTH * widest_clear]
        widened = [widened_for(value, len(self.values)) for value in self.values]
        return sorted(places, key=lambda place: -max(widened[place].low, -widened[place].high))

    @functools.cached_property
    def drawn(self) -> list[int]:
        """The places of those that the chart has, in order."""
        return sorted(self.surest_first[: self.most_drawn])

    def why_not_drawn(self, place: int) -> str:
        """The reason for which the chart lacks this one, if it does."""
        if place in self.drawn:
            return ""
        return "less sure" if place in self.surest_first else TOO_UNCERTAIN

    def in_words(self, place: int) -> str:
        """One of them, with its sign and its interval."""
        scaled = [value.scaled(self.unit.scale) for value in self.values]
        return signed(scaled[place], self.unit.symbol, scaled)

    @property
    def correction(self) -> str:
        """An ending for a sentence or a label, which says what the test allows for."""
        return allowing_for(len(self.values))

    @property
    def note_on_verdicts(self) -> str:
        """An ending for a table's caption, which says why an interval may miss 0 and yet be unclear."""
        count = len(self.values)
        return f" (the verdicts allow for {count:,} comparisons, and the intervals do not)" if count > 1 else ""

    def as_table(self, name: str) -> pd.DataFrame:
        """A row for each: the estimate under this name, then AGAINST_BASELINE, and NOT_DRAWN if any is not."""
        table = pd.DataFrame([value.columns(name) for value in self.values])
        table[AGAINST_BASELINE] = [VERDICTS[sign] for sign in self.signs]
        if len(self.drawn) < len(self.values):
            table[NOT_DRAWN] = [self.why_not_drawn(place) for place in range(len(self.values))]
        return table

    def finding(self, measure: str, baseline: str, noun: str) -> Finding:
        """Which of them are clear. The arguments are as in `mean win`, `strategy=simple` and `group`."""
        subject = measure[0].upper() + measure[1:]
        if not self.values:
            return Finding(f"No {noun} can be set against {baseline}", f"none has a partner there with a {measure}")
        surest = self.surest_first[0]
        where = self.labels[surest]
        if not any(self.signs):
            evidence = f"at {where} it is {self.in_words(surest)}, and any such gap may be chance{self.correction}"
            return Finding(f"{subject} does not clearly differ from that at {baseline}", evidence)
        if len(self.values) == 1:
            side = _SIDES[self.signs[surest]]
            return Finding(
                f"{subject} is {side} at {where} than at {baseline}", f"the difference is {self.in_words(0)}"
            )
        evidence = f"the surest difference{self.correction}, is {self.in_words(surest)}, at {where}"
        if 0 < len(set(self.series)) <= _MOST_SERIES:
            sides = self._sides_by_series(noun)
            clear = {name for name, sign in zip(self.series, self.signs, strict=True) if sign}
            if unclear := [name for name in dict.fromkeys(self.series) if name not in clear]:
                evidence += f". No difference is clear for {listed(unclear)}"
        else:
            sides = self._sides_in_all(noun)
        (side, cases), *others = sides.items()
        claim = f"{subject} is {side} than at {baseline} {cases}"
        for side, cases in others:
            claim += f", and {side} {cases}"
        return Finding(claim, evidence)

    def _sides_in_all(self, noun: str) -> dict[str, str]:
        """For `higher` and for `lower`, if any is clearly so, how many are: `in 4 of 12 groups`."""
        counts = {side: self.signs.count(sign) for sign, side in _SIDES.items()}
        return {side: f"in {count:,} of {counted(len(self.values), noun)}" for side, count in counts.items() if count}

    def _sides_by_series(self, noun: str) -> dict[str, str]:
        """The same for each series: `for counter (4 of 6 groups)`."""
        sizes = Counter(self.series)
        cases: dict[str, list[str]] = {}
        for (name, sign), count in Counter(zip(self.series, self.signs, strict=True)).items():
            if sign:
                share = f" ({count:,} of {counted(sizes[name], noun)})" if sizes[name] > 1 else ""
                cases.setdefault(_SIDES[sign], []).append(name + share)
        return {side: f"for {listed(names)}" for side, names in cases.items()}
