"""The findings and the tables of results that stand side by side."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.gaps import AGAINST_BASELINE, NOT_DRAWN, TOO_UNCERTAIN, VERDICTS, Gaps
from impar_sim.experiments.side_by_side.figures import Figure, Measure
from impar_sim.experiments.side_by_side.pairing import Pairing, difference_between
from impar_sim.reporting.findings import Finding
from impar_sim.reporting.tables import AMOUNT, CHANGE, DIFFERENCE, TEXT, CaptionedTable, Columns
from impar_sim.stats.intervals import Estimate


class Difference(NamedTuple):
    """A figure less the corresponding one of the baseline."""

    figure: Figure
    partner: Figure
    value: Estimate
    pairing: Pairing


@dataclass(frozen=True)
class Comparison:
    """One measure of several results, each with a name and a longer label. The first that has it is the baseline."""

    measure: Measure
    results: Sequence[Result]
    names: Sequence[str]
    labels: Sequence[str]

    @functools.cached_property
    def figures(self) -> list[Figure]:
        """The measure's figures, with those that correspond next to each other."""
        by_key = defaultdict(list)
        for figure in self.measure.figures:
            by_key[figure.key].append(figure)
        return [figure for figures in by_key.values() for figure in figures]

    @functools.cached_property
    def _baseline(self) -> int:
        return min((figure.source for figure in self.figures), default=0)

    @functools.cached_property
    def _partners(self) -> dict[Figure, Figure]:
        """For each figure of a later result, the baseline's that corresponds to it, if there is one."""
        by_key = {figure.key: figure for figure in self.figures if figure.source == self._baseline}
        later = [figure for figure in self.figures if figure.source != self._baseline]
        return {figure: by_key[figure.key] for figure in later if figure.key in by_key}

    def _is_on_another_scale(self, figure: Figure) -> bool:
        partner = self._partners.get(figure, figure)
        return self.measure.needs_one_size and figure.players != partner.players

    @functools.cached_property
    def differences(self) -> list[Difference]:
        return [
            Difference(figure, partner, *difference_between(figure, partner, self.results))
            for figure, partner in self._partners.items()
            if not self._is_on_another_scale(figure)
        ]

    @functools.cached_property
    def gaps(self) -> Gaps:
        labels = [self.row_label(each.figure) for each in self.differences]
        unit = CHANGE if self.measure.unit == AMOUNT else DIFFERENCE
        return Gaps(labels, [each.value for each in self.differences], unit)

    @property
    def scale_of_gaps(self) -> str:
        """What the differences are, as in `win rate minus that in monday`."""
        return f"{self.measure.name} minus that in {self.labels[self._baseline]}"

    def _strategy_in_seat(self, figure: Figure) -> str:
        """The strategy, if the figure is a seat's."""
        return self.results[figure.source]._named(figure.strategy) if self.measure.noun == "seat" else ""

    def row_label(self, figure: Figure) -> str:
        if strategy := self._strategy_in_seat(figure):
            return f"{figure.name} as {strategy}: {self.names[figure.source]}"
        return f"{figure.name}: {self.labels[figure.source]}"

    def _leading_place(self) -> int:
        """The place of the surest difference among those of most interest."""
        places = [*self.gaps.surest_first, *range(len(self.differences))]
        return max(places, key=lambda place: self.differences[place].figure.interest)

    def finding(self) -> Finding:
        """The leading difference, and how many are clear."""
        name = self.measure.name
        baseline = self.labels[self._baseline]
        gaps = self.gaps
        if not gaps.values:
            no_partner = f"no other result has it for a {self.measure.noun} of {baseline}"
            evidence = "the tables differ in size" if self._partners else no_partner
            return Finding(f"The {name} cannot be compared", evidence)
        place = self._leading_place()
        figure, partner, _, pairing = self.differences[place]
        subject = f"The {name} {'of' if figure.strategy else 'for'} {figure.name}"
        side = {1: "higher", 0: "not clearly higher or lower", -1: "lower"}[gaps.signs[place]]
        than = "than" if figure.name == partner.name else f"than that of {partner.name}"
        evidence = f"the difference is {gaps.in_words(place)}, {pairing.words}"
        if len(gaps.values) > 1:
            evidence += f". {_how_many_are_clear(gaps)}"
        return Finding(f"{subject} is {side} in {self.labels[figure.source]} {than} in {baseline}", evidence)

    def table(self) -> CaptionedTable:
        """A row for each figure, with any difference from the baseline."""
        judged = {}
        for place, difference in enumerate(self.differences):
            cells = {AGAINST_BASELINE: VERDICTS[self.gaps.signs[place]], "compared": difference.pairing.words}
            if self.measure.stem and (why := self.gaps.why_not_drawn(place)):
                cells[NOT_DRAWN] = why
            judged[difference.figure] = difference.value.columns("difference") | cells
        rows = []
        for figure in self.figures:
            about = {"name": figure.name, "result": self.names[figure.source]}
            if strategy := self._strategy_in_seat(figure):
                about["strategy"] = strategy
            if self._is_on_another_scale(figure):
                about["compared"] = "no: another table size"
            if not figure.is_sure:
                about[NOT_DRAWN] = TOO_UNCERTAIN
            rows.append(about | figure.value.columns("value") | judged.get(figure, {}))
        columns: Columns = {
            "name": TEXT,
            "result": TEXT,
            "strategy": TEXT,
            "value": self.measure.unit,
            "difference": self.gaps.unit,
            AGAINST_BASELINE: TEXT,
            "compared": TEXT,
            NOT_DRAWN: TEXT,
        }
        caption = f"The {self.measure.name}"
        if self.differences:
            caption += f", and its difference from {self.labels[self._baseline]}{self.gaps.note_on_verdicts}"
        headings = {"name": self.measure.noun, "value": self.measure.name}
        return CaptionedTable(caption, pd.DataFrame(rows), columns, headings)


def _how_many_are_clear(gaps: Gaps) -> str:
    count = len(gaps.values)
    clear = count - gaps.signs.count(0)
    if clear == count:
        return "Both differences are clear" if count == 2 else f"All {count:,} differences are clear"
    if not clear:
        return "Neither difference is clear" if count == 2 else f"None of the {count:,} differences is clear"
    return f"Of the {count:,} differences, {clear:,} {'is' if clear == 1 else 'are'} clear"
