"""What `assess` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from impar_sim.experiments.assess import wording
from impar_sim.experiments.assess.changes import Variants, measured_in
from impar_sim.experiments.assess.measures import MEASURES
from impar_sim.experiments.assess.wishes import read_wishes
from impar_sim.experiments.results.base import Result
from impar_sim.reporting.findings import Findings
from impar_sim.reporting.phrases import counted
from impar_sim.reporting.tables import TEXT, CaptionedTable

if TYPE_CHECKING:
    from impar_sim.reporting.panels import Draw


@dataclass(kw_only=True, repr=False, eq=False)
class AssessResult(Result):
    """`table` has a row for each variant, with a column for each of `axes`.

    `rulebook` has the rulebook's game to set beside them: at the table size asked for, then at any other in `table`.
    After a search, `table` has only the variants that no other beat, as confirmed on fresh deals. `screened` then has
    every variant as the quick player found it, and `finalists` those that went on. Both start with the rulebook's game.
    """

    kind = "assess"
    axes: list[str]
    rulebook: pd.DataFrame
    screened: pd.DataFrame | None = None
    finalists: pd.DataFrame | None = None

    def _variants(self) -> Variants:
        return Variants(self.table, self.rulebook)

    def _is_search(self) -> bool:
        return "want" in self.arguments

    def _player(self) -> str:
        """The strategy whose games were measured."""
        return str(self.arguments["strategy"] or "master")

    def _screener(self) -> str:
        """The strategy that played every variant of a search."""
        return str(self.arguments["strategy"] or "counter")

    def _wishes_table(self) -> pd.DataFrame:
        return wording.wishes_table(self._variants(), read_wishes(self.arguments["want"]))

    def _what_was_played(self) -> str:
        count = len(self.table) if self.screened is None else len(self.screened) - 1
        return f"{counted(count, 'variant')}, played by {self._player()}"

    def _varied_options(self) -> list[tuple[str, Any]]:
        return [(axis, value) for axis in self.axes for value in self.table[axis].tolist()]

    def _shown_tables(self) -> list[CaptionedTable]:
        measures = wording.measures_tables(self._variants().rows_to_show())
        if not self._is_search():
            return measures
        wishes = self._wishes_table()
        wanted = self.arguments["want"]
        return [
            CaptionedTable("Is each wish granted?", wishes, dict.fromkeys(wishes, TEXT)),
            *measures,
            wording.measures_table("The finalists, on earlier deals", self.finalists, wanted),
            wording.measures_table(f"All that {self._screener()} screened", self.screened, wanted),
        ]

    def _terms(self) -> list[str]:
        shown = [MEASURES[name] for name in measured_in(self._variants().rows_to_show())]
        return [f"{measure.name.capitalize()}: {measure.meaning}." for measure in shown]

    def _findings(self) -> Findings:
        if self._is_search():
            wishes = read_wishes(self.arguments["want"])
            return {"measures": wording.wishes_granted(self._variants(), wishes, self._player())}
        return {"measures": wording.greatest_change(self._variants(), self._player())}

    def _remarks(self) -> list[str]:
        variants = self._variants()
        if self._is_search():
            remarks = [self._course_of_the_search(), *wording.other_changes(variants, self._player(), skipped=0)]
        else:
            remarks = wording.other_changes(variants, self._player(), skipped=1)
        if self.arguments["strategy"]:
            remarks.append(wording.quick_look_warning(variants, self._player()))
        return remarks

    def _course_of_the_search(self) -> str:
        assert self.screened is not None and self.finalists is not None
        screened = len(self.screened) - 1  # each starts with the rulebook's game
        finalists = len(self.finalists) - 1
        course = (
            f"In this search, {self._screener()} screened {counted(screened, 'variant')}, and {self._player()} tried "
            f"{finalists}. The figures are of the {len(self.table)} that no other beat, from fresh deals."
        )
        if screened > finalists and not self.arguments["strategy"]:
            course += " One that counter misjudges may have been missed; more finalists would tell."
        if (self._wishes_table() == wording.UNDECIDED).any(axis=None):
            course += (
                " More games may settle a wish that is undecided. One for no less or no more stays so while the change "
                "may be too small to matter."
            )
        return course

    def _charts(self) -> dict[str, "Draw"]:
        from impar_sim.experiments.assess import charts

        wanted = self.arguments.get("want", {})
        return {"measures": lambda ax: charts.measures(ax, self._variants(), wanted, self._player())}
