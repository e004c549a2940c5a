"""What `distil` returns. Its methods import the engine only when they are called, as loading needs none."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from impar_sim.errors import InputError
from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.rate_wording import OUTCOMES_BY_STRATEGY
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.languages import all_languages, read_language
from impar_sim.reporting.phrases import company, counted, listed, more_games, percent
from impar_sim.reporting.tables import COUNT, DIFFERENCE, TEXT, CaptionedTable
from impar_sim.stats.comparisons import estimate_in, estimates, sign_of

if TYPE_CHECKING:
    from impar_sim.ai.distil.clauses import Clauses
    from impar_sim.engine.setups import Setup
    from impar_sim.reporting.panels import Draw
    from impar_sim.strategies.defining.strategy import Strategy

COLUMNS = ["step", "rule", "worth", "worth_low", "worth_high", "better", "worse"]
PLUGIN = "distilled.py"


def _sheet_files() -> dict[str, str]:
    """By the code of each language, the name of its cheat sheet in a saved result."""
    return {language.code: f"{language.suffixed('sheet', '-')}.html" for language in all_languages()}


@dataclass(kw_only=True, repr=False, eq=False)
class DistilResult(Result):
    """`table` has a row for each rule: its `step` in the order of trying, the `rule` in words, and its `worth` in wins.

    `gain` is that of all the rules together, and `rates` has the win rates with and without them. If the gain is not
    clearly above 0, there are no rules. `source` is a plug-in that plays as `strategy` does. `examples` has, by step, a
    `position` in which the rule makes the `move` that the table calls `better`, in place of the `worse`.
    """

    kind = "distil"
    players: int
    field: list[str]
    name: str
    gain: pd.DataFrame
    rates: pd.DataFrame
    clauses: list[list[Any]]
    source: str
    examples: list[dict[str, Any] | None]
    start: str | None = None
    start_with_arrays: dict[str, Any] | None = None

    # The strategy that was improved, while it is at hand. An annotation would make this a field, which is stored.
    _original = None  # type: Strategy | None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.table = self.table.reindex(columns=COLUMNS)  # one with no rows is stored without them

    def _clauses(self) -> Clauses:
        from impar_sim.ai.distil.clauses import clause_from

        return tuple(map(clause_from, self.clauses))

    def _setup(self) -> Setup:
        from impar_sim.engine.setups import Setup

        return Setup(self.players, self.rules)

    def _start(self) -> Strategy | None:
        """The strategy that the rules improve, or None if they stand alone."""
        from impar_sim.ai.distil.original import from_stored
        from impar_sim.strategies.defining.strategy import resolve

        if self._original or self.start is None:
            return self._original
        try:
            return from_stored(self.start_with_arrays) if self.start_with_arrays else resolve(self.start)
        except InputError as error:
            raise InputError(
                f"these rules improve {self.start}, and loading a result runs no code; "
                f"first give the {PLUGIN} in its folder to impar_sim.load_plugin ({error})"
            ) from None

    @functools.cached_property
    def strategy(self) -> Strategy:
        """Ready for `match`. If no rule helps, it is the one that was given. Stored source is never run."""
        from impar_sim.ai.distil.source import strategy_of

        start = self._start()
        if start and not self.clauses:
            return start
        return strategy_of(self._clauses(), self._setup(), start, self.name)

    def to_html(self, language: str = "en") -> str:
        """The rules as a sheet that prints on one page, in a language such as "en" or "pt"."""
        from impar_sim.experiments.distil.page import page_of

        return page_of(
            read_language(language),
            self._setup(),
            self._clauses(),
            table=self.table,
            rates=self.rates,
            examples=self.examples,
            field=self.field,
            start=self.start,
        )

    def _files(self, folder: Path) -> dict[str, bytes]:
        """With the tables go the plug-in, the files that it reads, the sheets to print and the examples' positions."""
        from impar_sim.ai.distil.original import for_folder
        from impar_sim.game.position import as_toml

        plugin, copies = for_folder(self.source, folder, self._original)
        texts = {PLUGIN: plugin} | {name: self.to_html(language) for language, name in _sheet_files().items()}
        for step, example in enumerate(self.examples, 1):
            if example:
                texts[f"positions/{step}.toml"] = as_toml(example["position"])
        return super()._files(folder) | {name: text.encode() for name, text in texts.items()} | copies

    def _what_was_played(self) -> str:
        who = "a person" if self.arguments["reach"] == "table" else "a computer"
        return f"rules for {who}, against {company(self.field, self.cheaters)}"

    def _shown_tables(self) -> list[CaptionedTable]:
        which = "The rules, most valuable first" if self.start else "The rules"
        shown = [
            CaptionedTable(
                f"{which}, and the wins lost without each on fresh deals",
                self.table,
                {"step": COUNT, "rule": TEXT, "worth": DIFFERENCE},
            ),
            CaptionedTable("Results on those deals", self.rates, OUTCOMES_BY_STRATEGY),
        ]
        if self.start:
            examples = self.table.assign(position=[f"positions/{step}.toml" for step in self.table.step]).dropna()
            columns = {"step": COUNT, "position": TEXT, "better": TEXT, "worse": TEXT}
            shown.append(
                CaptionedTable("A position in which each matters, as saved with the result", examples, columns)
            )
        return shown

    def _findings(self) -> Findings:
        if self.table.empty:
            return {"win_rates": self._why_no_rules()}
        return {"rules": self._what_the_rules_gain(), "win_rates": Finding("Win rates on fresh deals")}

    def _baseline(self) -> str:
        """What the rules are measured against."""
        return self.start or "choosing at random"

    def _why_no_rules(self) -> Finding:
        if self.gain.gain.iloc[0] == 0:
            reason = "none was found"
        else:
            reason = "the best rules that were found did not clearly gain on fresh deals"
        if self.start:
            reason += f", so {self.start} is unchanged"
        evidence = f"{reason}; with more games, a smaller gain could be told"
        return Finding(f"No rule was shown to improve on {self._baseline()}", evidence)

    def _what_the_rules_gain(self) -> Finding:
        rates = estimates(self.rates)
        rate = percent(rates[-2], rates)  # the last row is the baseline's
        gain = more_games(estimate_in(self.gain.iloc[0], "gain"))
        evidence = f"on fresh deals {self.name} wins {rate}, which is {gain} than {self._baseline()}"
        if not self.start:
            evidence += f"; master wins {percent(rates[0], rates)}"
        verb = "improve" if self.start else "beat"
        if len(self.table) == 1:
            verb += "s"
        return Finding(f"{counted(len(self.table), 'rule')} {verb} {self._baseline()}", evidence)

    def _remarks(self) -> list[str]:
        from impar_sim.ai.distil.clauses import what_to_note

        if self.table.empty:
            return []
        remarks = []
        if to_note := what_to_note(self._clauses(), self._setup()):
            remarks.append(to_note)
        otherwise = f"do as {self.start} does" if self.start else "pick any"
        remarks.append(
            "Take the rules by their steps: each only settles what those before it leave open. "
            f"After that, {otherwise}."
        )
        worths = dict(zip(self.table.step, estimates(self.table, "worth"), strict=True))
        if doubtful := [str(step) for step in sorted(worths) if sign_of(worths[step]) <= 0]:
            remarks.append(f"Not shown to be needed, given the others: step {', '.join(doubtful)}.")
        sheets = listed(_sheet_files().values())
        remarks.append(f"Saved, it has the plug-in {PLUGIN}, whose strategy is {self.name}, and {sheets} to print.")
        return remarks

    def _charts(self) -> dict[str, Draw]:
        from impar_sim.experiments.distil import charts

        win_rates = functools.partial(charts.win_rates, rates=self.rates, players=self.players, cheaters=self.cheaters)
        if self.table.empty:
            return {"win_rates": win_rates}
        return {"rules": functools.partial(charts.rules, table=self.table), "win_rates": win_rates}

    def _why_no_chart(self, name: str) -> str | None:
        return "no rule was found to draw" if name == "rules" else None
