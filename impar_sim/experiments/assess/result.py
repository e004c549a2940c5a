"""What `assess` returns."""

import functools
import itertools
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from impar_sim.experiments.assess import shown_tables
from impar_sim.experiments.assess.changes import Change, Comparison, Variants
from impar_sim.experiments.assess.levels import EXPERTS, MIXED
from impar_sim.experiments.assess.measures import is_from_release_3
from impar_sim.experiments.assess.wishes import Wish, read_wishes
from impar_sim.experiments.assess.wording import Telling, how_levels_were_set, known_of_levels
from impar_sim.experiments.results.base import Result
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.phrases import company, counted, listed
from impar_sim.reporting.printing import Block
from impar_sim.reporting.tables import CaptionedTable, text_table

if TYPE_CHECKING:
    from impar_sim.reporting.panels import Draw

_MOST_ROWS = 8  # of the table in a terminal
_ROWS_FOR_MIXED = 2  # of those, which are kept for the mixed table
_MOST_SENTENCES = 16  # on variants, in a report
_MOST_CHARTS = 8  # of changes
_LEVEL_CHARTS = {"win_rate": "wins_by_level", "left_behind": "left_behind_by_level"}


@dataclass(kw_only=True, repr=False, eq=False)
class AssessResult(Result):
    """`table` has a row for each variant at the experts' table or at the `lineup`, with a column for each of `axes`.

    `rulebook` has the rulebook's game to set beside them: at the table size asked for, then at any other in `table`.
    `by_table` has both kinds of row for every table, and `by_level` for each player of a table of unequal ones.

    `follows_rules` is whether every player was trained for each variant. If not, `checked` has what the quick player
    found of those that made a difference. `left_out` says what a house rule kept from being measured.

    After a search, `table` has only the variants that no other beat, as confirmed on fresh deals. `screened` then has
    every variant as the quick player found it, and `finalists` those that went on. Both start with the rulebook's game.
    """

    kind = "assess"
    axes: list[str]
    rulebook: pd.DataFrame
    by_table: pd.DataFrame | None = None
    by_level: pd.DataFrame | None = None
    follows_rules: bool | None = None
    checked: pd.DataFrame | None = None
    left_out: list[str] | None = None
    screened: pd.DataFrame | None = None
    finalists: pd.DataFrame | None = None

    def _telling(self) -> Telling:
        names = list(self.table.variant), list(self.rulebook.variant)
        if self.by_table is None:  # release 3 had one table, and no check
            rows = pd.concat([self.rulebook, self.table], ignore_index=True).drop_duplicates("variant")
            variants = Variants(rows.assign(table=EXPERTS), *names, not self.arguments["strategy"])
        else:
            check = None if self.checked is None else Variants(self.checked, *names)
            variants = Variants(self.by_table, *names, bool(self.follows_rules), check)
        return Telling(variants, [self._named(label) for label in dict.fromkeys(self._lineup())])

    def _lineup(self) -> list[str]:
        """The players that the user named, if any."""
        strategy = self.arguments["strategy"]
        return [strategy] if strategy else self.arguments.get("lineup", [])

    def _wishes(self) -> list[Wish]:
        return read_wishes(self.arguments["want"]) if "want" in self.arguments else []

    def _player(self) -> str:
        """Whose games were measured."""
        if self._lineup():
            return company(self._lineup(), self.cheaters)
        is_trained = "train_games" in self.table and self.table.train_games.any()
        return "the quick player" if is_trained and "quick" in self.arguments else "master"

    def _what_was_played(self) -> str:
        count = len(self.table) if self.screened is None else len(self.screened) - 1
        return f"{counted(count, 'variant')}, played by {self._player()}"

    def _size(self) -> str:
        """It says how the games that were asked for come to so many."""
        if is_from_release_3(self.table):
            return super()._size()
        purposes = {
            "skill": len(set(self._lineup())) <= 1,
            "the check": self.checked is not None,
            "the search": self.screened is not None,
        }
        extras = [purpose for purpose, was_played in purposes.items() if was_played]
        more = f", and more for {listed(extras)}" if extras else ""
        each = counted(int(self.table.games.iloc[0]), "game")
        return f"{each} for each set of rules at each table{more}: in all, {super()._size()}"

    def _who_the_players_are(self) -> list[str]:
        """Sentences on the quick player, wherever it played, and on the weaker ones."""
        if is_from_release_3(self.table):
            return []
        what = "master after a short training on each game, which follows any rule but is weaker than the shipped one"
        helping = [rows for rows in (self.checked, self.screened) if rows is not None]
        sentences = []
        if "quick" in self.arguments and self.table.train_games.any():
            sentences.append(f"Each {'master' if self._lineup() else 'expert'} here is the quick player: {what}.")
        elif any(rows.train_games.any() for rows in helping):
            sentences.append(f"The quick player is {what}.")
        elif helping:
            sentences.append("The quick player here is the shipped master, which suits every variant.")
        return [*sentences, *self._how_levels_were_set()]

    def _varied_options(self) -> list[tuple[str, Any]]:
        return [(axis, value) for axis in self.axes for value in self.table[axis].tolist()]

    # Sentences

    def _answer(self, telling: Telling) -> Finding:
        wishes = self._wishes()
        return telling.wishes_granted(wishes) if wishes else telling.answer()

    def _subject(self, telling: Telling) -> Comparison | None:
        """The variant that the answer is about, or else the first. There is none if only the rulebook was played."""
        if wishes := self._wishes():
            return telling.quoted_for(wishes)
        return next(iter(telling.changing or telling.variants.comparisons), None)

    def _levels(self, telling: Telling) -> tuple[pd.DataFrame, pd.DataFrame | None] | None:
        """The rows of `by_level` for the answer's variant and for the rulebook's game, or for that game alone."""
        rows = self.by_level
        if rows is None:
            return None
        subject = self._subject(telling)
        if subject is None:
            return rows, None
        return rows[rows.variant == subject.variant], rows[rows.variant == subject.main.before.variant]

    def _on_levels(self, telling: Telling) -> list[str]:
        levels = self._levels(telling)
        return [telling.sentence_on_levels(*levels)] if levels else []

    def _how_levels_were_set(self) -> list[str]:
        if self.by_level is None or self._lineup():
            return []
        return [how_levels_were_set(list(self.by_level.level))]

    def _findings(self) -> Findings:
        titles = {name: Finding(title) for name, (_, title) in self._charts_and_titles().items()}
        return {"answer": self._answer(self._telling()), **titles}

    def _sentences(self) -> list[str]:
        """They are made without the charts' titles, so that a job's summary does not wait for matplotlib."""
        return [self._answer(self._telling()).sentence, *self._remarks()]

    def _remarks(self) -> list[str]:
        telling = self._telling()
        if wishes := self._wishes():
            remarks = [self._course_of_the_search(telling)]
            remarks += [finding.sentence for finding in telling.findings_beyond(wishes, _MOST_SENTENCES)]
        else:
            remarks = [telling.finding_on(each).sentence for each in telling.changing[1:_MOST_SENTENCES]]
        remarks += [*telling.the_rest(_MOST_SENTENCES), *self._on_levels(telling), *telling.doubts(4)]
        return [*remarks, *self._who_the_players_are(), *(self.left_out or ())]

    def _course_of_the_search(self, telling: Telling) -> str:
        assert self.screened is not None and self.finalists is not None
        screened = len(self.screened) - 1  # each starts with the rulebook's game
        finalists = len(self.finalists) - 1
        course = (
            f"In this search, {self._screener()} screened {counted(screened, 'variant')}, and {self._player()} tried "
            f"{finalists}. The figures are of the {len(self.table)} that no other beat, from fresh deals."
        )
        if screened > finalists:
            course += " One that the screening misjudged may have been missed; more finalists would tell."
        answers = shown_tables.wishes_table(telling.variants, self._wishes()).table
        if (answers == shown_tables.UNDECIDED).any(axis=None):
            course += (
                " More games may settle a wish that is undecided. One for no less or no more stays so while the change "
                "may be too small to matter."
            )
            if self.checked is not None:
                course += " So does any on which the quick player does not agree."
        return course

    def _screener(self) -> str:
        """Who played every variant of a search."""
        if is_from_release_3(self.table):
            return str(self.arguments["strategy"] or "counter")
        return "the quick player"

    def _terms(self) -> list[str]:
        return [measure.definition for measure in self._telling().variants.measures.values()]

    def _on_what_moved(self) -> list[str]:
        """How the tables of changes are to be read."""
        variants = self._telling().variants
        if not variants.comparisons:
            return []
        among = max(each.among for each in variants.comparisons)
        notes = [
            "A measure has moved if its change is large enough to matter, as given below, and is still clear of 0 "
            f"when its interval is widened to allow for {among:,} comparisons. If it is clear only without that "
            "allowance, it is undecided. The intervals that are shown are not widened."
        ]
        if variants.check:
            notes.append(
                'Every row of "What moved" did move for the players named. It is a verdict on the game only if the '
                "quick player agrees: the measure moved the same way for it too. It disagrees if its interval rules "
                "out any such change that matters, and otherwise is too unsure."
            )
        return notes

    def _notes(self) -> list[str]:
        notes = self._on_what_moved()
        if is_from_release_3(self.table):
            return notes
        if self._how_levels_were_set():
            notes.append(
                "A casual player was set to win about as often among random players as the cheat sheet does, and the "
                "other levels were spaced round it. Each makes slips at the same rate under every variant. Skill and "
                "luck are an expert's: in the experts' rows among random players, and in the others among that table's."
            )
        if any(rows.train_games.any() for rows in (self.table, self.checked) if rows is not None):
            notes.append(
                "Each game, the rulebook's too, was learned from nothing by several players, who shared its deals. "
                "Their intervals cover the luck of that training as well as of the deals. It is judged from so few "
                "players that some intervals come out two or three times as wide as their neighbours."
            )
        if self.table.variant.str.contains("winners=").any():
            notes.append(
                "A rule for the winners says neither what a tie is nor which score is the better, so under one there "
                "is no figure for ties, tie-breaks or luck."
            )
        return notes

    # Tables

    def _blocks(self) -> list[Block]:
        """The answer and one table, within a screen. The report has the rest."""
        telling = self._telling()
        if self._wishes():
            sentences = [self._answer(telling).sentence]
            table = shown_tables.wishes_table(telling.variants, self._wishes())
        else:
            sentences = [self._answer(telling).sentence, *telling.the_rest(1), *telling.doubts(1)]
            table = self._short_table(telling)
        blocks: list[Block] = [" ".join(sentences), *self._on_levels(telling), *(self.left_out or ())]
        if len(table.table):
            blocks.append(text_table(table))
        return [*blocks, " ".join([self._setting(), *self._who_the_players_are()])]

    def _short_table(self, telling: Telling) -> CaptionedTable:
        if not telling.variants.comparisons:
            return shown_tables.rulebook_table(telling.variants)
        variants = telling.variants
        shown = _all_changes(variants)
        caption = "What moved"
        if len(shown) > _MOST_ROWS:
            count = len(shown)
            shown = _chief_changes(telling)
            caption += f" ({len(shown)} of {count} rows; the report has all)"
        order = [each.variant for each in telling.changing]
        shown.sort(key=lambda each: order.index(each[0].variant))
        return shown_tables.changes_table(caption, variants, shown)

    def _shown_tables(self) -> list[CaptionedTable]:
        telling = self._telling()
        variants = telling.variants
        wishes = self._wishes()
        tables = [shown_tables.wishes_table(variants, wishes)] if wishes else []
        tables.append(shown_tables.changes_table("What moved", variants, _all_changes(variants)))
        tables.append(shown_tables.changes_table("What is undecided", variants, _all_doubts(variants)))
        if check := variants.check:
            tables.append(shown_tables.changes_table("What moved for the quick player", check, _all_changes(check)))
            tables.append(
                shown_tables.changes_table("What is undecided for the quick player", check, _all_doubts(check))
            )
        if self.by_level is not None:
            tables += shown_tables.levels_tables(variants.labelled(self.by_level))
        tables += shown_tables.measures_tables(variants.labelled(variants.rows))
        if not is_from_release_3(self.table):
            changed = variants.rows[variants.rows.variant.isin([each.variant for each in variants.comparisons])]
            tables += shown_tables.differences_tables(variants.labelled(changed))
        if wishes:
            wanted = self.arguments["want"]
            tables.append(shown_tables.measures_table("The finalists, on earlier deals", self.finalists, wanted))
            tables.append(shown_tables.measures_table(f"All that {self._screener()} screened", self.screened, wanted))
        return tables

    # Charts

    def _charts_and_titles(self) -> dict[str, tuple["Draw", str]]:
        from impar_sim.experiments.assess import charts

        telling = self._telling()
        found: dict[str, tuple[Draw, str]] = {}
        times: Counter[str] = Counter()
        for comparison, change in _in_turn(telling)[:_MOST_CHARTS]:
            times[change.measure] += 1
            name = change.measure if times[change.measure] == 1 else f"{change.measure}_{times[change.measure]}"
            draw = functools.partial(charts.one_measure, telling, comparison, change.measure)
            found[name] = draw, telling.title_of_change(comparison, change)
        if subject := self._subject(telling):
            table = subject.trends[0].pair.table if subject.changes and not self._wishes() else subject.main.table
            draw = functools.partial(charts.overview, telling, subject, table, self.arguments.get("want", {}))
            found["measures"] = draw, telling.title_of_overview(subject, table)
        else:
            found["measures"] = functools.partial(charts.frequencies, telling), telling.title_of_frequencies()
        if levels := self._levels(telling):
            for measure in known_of_levels(*levels):
                draw = functools.partial(charts.levels, telling, *levels, measure)
                found[_LEVEL_CHARTS[measure]] = draw, telling.title_of_levels(*levels, measure)
        return found

    def _charts(self) -> dict[str, "Draw"]:
        return {name: draw for name, (draw, _) in self._charts_and_titles().items()}


def _in_turn(telling: Telling) -> list[tuple[Comparison, Change]]:
    """Every variant's greatest trend, then every variant's second, and so on. Verdicts on the game come first."""
    by_variant = []
    for comparison in telling.changing:
        trends = sorted(comparison.trends, key=lambda change: not telling.variants.is_verdict(comparison, change))
        by_variant.append([(comparison, change) for change in trends])
    return [each for turn in itertools.zip_longest(*by_variant) for each in turn if each]


def _chief_changes(telling: Telling) -> list[tuple[Comparison, Change]]:
    """As many changes as a terminal shows: the greatest trends, and some of them again at the mixed table."""
    trends = _in_turn(telling)
    mixed = _also_at_the_mixed_table(trends)
    shown = trends[: _MOST_ROWS - min(len(mixed), _ROWS_FOR_MIXED)]
    return shown + _also_at_the_mixed_table(shown)[: _MOST_ROWS - len(shown)]


def _also_at_the_mixed_table(trends: list[tuple[Comparison, Change]]) -> list[tuple[Comparison, Change]]:
    """The mixed table's change for each of these trends, unless it says nothing new."""
    return [
        (comparison, change)
        for comparison, first in trends
        for change in comparison.changes
        if change.pair.table == MIXED and change.trend == first.trend and change.difference != first.difference
    ]


def _all_doubts(variants: Variants) -> list[tuple[Comparison, Change]]:
    return [(comparison, change) for comparison in variants.comparisons for change in comparison.doubtful]


def _all_changes(variants: Variants) -> list[tuple[Comparison, Change]]:
    """Every change at every table, by variant and then by measure."""
    order = list(variants.measures)
    return [
        (comparison, change)
        for comparison in variants.comparisons
        for change in sorted(comparison.changes, key=lambda change: order.index(change.measure))
    ]
