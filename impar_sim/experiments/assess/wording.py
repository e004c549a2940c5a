"""The sentences of `assess`, and the titles of its charts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.experiments.assess.changes import (
    DISAGREES,
    Change,
    Comparison,
    Pair,
    Variants,
    difference_in,
    rules_of,
)
from impar_sim.experiments.assess.levels import CASUAL, EXPERTS, MIXED, SLIPS
from impar_sim.experiments.assess.measures import MEASURES, OF_THE_STRONG_PLAYER
from impar_sim.experiments.assess.wishes import Wish, outcomes_in, winner_among
from impar_sim.reporting.findings import Finding
from impar_sim.reporting.phrases import ORDINALS, counted, listed, signed, signed_wins, some_of
from impar_sim.stats.comparisons import estimate_in, sign_of
from impar_sim.stats.intervals import Estimate

_MOST_CHANGES = 2  # in a sentence
_WIDEST_TOLD = 0.25  # of an interval, for its figure to stand in a sentence or a title
_AT_RANDOM = "a player who chooses at random"


class Company(NamedTuple):
    """The words for a table: where its games were played, where skill was measured, and between whom."""

    at: str
    against: str
    strong: str
    weak: str

    def place_of(self, measure: str) -> str:
        return self.against if measure in OF_THE_STRONG_PLAYER else self.at


_USUAL_COMPANY = {
    EXPERTS: Company("among experts", "against random players", "an expert", _AT_RANDOM),
    CASUAL: Company("among casual players", "against casual players", "an expert", "a casual player"),
    MIXED: Company("at the mixed table", "at the mixed table", "the expert", "a weaker player"),
}
_OF_THE_CHECK = Company("at a table of its own", "against random players", "the quick player", _AT_RANDOM)


@dataclass(frozen=True)
class Telling:
    """An assessment as it is told. `named` are the different players that the user seated, if any, the strong first."""

    variants: Variants
    named: Sequence[str]

    def company(self, table: str) -> Company:
        if not self.named:
            return _USUAL_COMPANY[table]
        strong = self.named[0]
        if len(self.named) == 1:
            return Company(f"at a table of {strong}", f"for {strong} against random players", strong, _AT_RANDOM)
        return Company("at this table", f"for {strong} at this table", strong, "another player")

    @property
    def _players(self) -> str:
        return self.named[0] if len(self.named) == 1 else "this table"

    @property
    def _rulebook(self) -> Pair:
        row = self.variants.rows.iloc[0]
        return Pair(row.table, row, row)

    @property
    def changing(self) -> list[Comparison]:
        """The variants under which something moved, the greatest first."""
        return [each for each in self.variants.comparisons if each.changes]

    def answer(self) -> Finding:
        """The finding on the variant that changes the game most, or that none does."""
        if not self.variants.comparisons:
            return self._on_the_rulebook()
        if not self.changing:
            sizes = listed(sorted({each.main.row.players for each in self.variants.comparisons}))
            evidence = f"with {sizes} players, every gap is too small to matter or may be chance"
            if self.variants.follows_rules:
                return Finding("No variant clearly differs from the rulebook's game", evidence)
            evidence += ". Players who adapt to a variant may find otherwise"
            return Finding(f"No variant makes a clear difference to {self._players}", evidence)
        first, *others = self.changing
        finding = self.finding_on(first)
        if any(map(self.variants.verdicts_in, others)):
            return finding._replace(claim=f"{finding.claim} most")
        return finding

    def _on_the_rulebook(self) -> Finding:
        pair = self._rulebook
        evidence = f"{_where(pair)}, {self._figure_in('skill', pair)}"
        return Finding("This is the rulebook's game, with no variant", evidence)

    def finding_on(self, comparison: Comparison) -> Finding:
        """The verdict on a variant under which something moved, or else what happened to its players."""
        row = comparison.main.row
        what = "The table size" if rules_of(row) == "rulebook" else rules_of(row)
        verdicts = self.variants.verdicts_in(comparison)
        evidence = f"{_where(comparison.main)}, {self._told(verdicts or comparison.trends)}"
        if self.variants.follows_rules:
            return Finding(f"{what} changes the game", evidence, row.variant)
        others = [change for change in comparison.trends if change.trend not in _trends_of(verdicts)]
        sentences = [evidence, self._agreement_on(verdicts)] if verdicts else [evidence]
        evidence = ". ".join([*sentences, *self._why_no_verdict(comparison, others)])
        claim = f"{what} changes the game" if verdicts else f"{what} makes a difference to {self._players}"
        return Finding(claim, evidence, row.variant)

    def _names_of(self, changes: Sequence[Change]) -> list[str]:
        return [self.variants.measures[change.measure].name for change in changes]

    def _agreement_on(self, verdicts: Sequence[Change]) -> str:
        by_place: dict[str, list[Change]] = {}
        for change in verdicts:
            by_place.setdefault(_OF_THE_CHECK.place_of(change.measure), []).append(change)
        clauses = [f"on {some_of(self._names_of(changes))} {place}" for place, changes in by_place.items()]
        return f"The quick player agrees {', and '.join(clauses)}"

    def _why_no_verdict(self, comparison: Comparison, changes: Sequence[Change]) -> list[str]:
        """Sentences, without their full stops, on changes that the quick player did not confirm."""
        if changes and self.variants.check is None:
            return ["That is no verdict on the game, since players who follow the variant may find otherwise"]
        sentences = [
            f"There is no verdict on {name}, since the quick player {self._dissent(comparison, change)}"
            for name, change in zip(self._names_of(changes), changes[:_MOST_CHANGES], strict=False)
        ]
        if others := self._names_of(changes[_MOST_CHANGES:]):
            sentences.append(f"Nor is there one on {some_of(others)}")
        return sentences

    def _dissent(self, comparison: Comparison, change: Change) -> str:
        """What the quick player found in place of a change, with its figure."""
        second = self.variants.second_opinion(comparison, change)
        if second is None:
            return "has no figure for it"
        unit = self.variants.measures[change.measure].unit_of_change
        figure = signed(second.difference.scaled(unit.scale), unit.symbol)
        found = f"its change {_OF_THE_CHECK.place_of(change.measure)} is {figure}"
        if self.variants.opinion_on(comparison, change) == DISAGREES:
            return f"disagrees: {found}"
        if second.size < 1:
            return f"is too unsure: {found}, which may be too small to matter"
        return f"is too unsure: {found}, which {_may_be_chance(second.difference)}"

    def _told(self, changes: Sequence[Change]) -> str:
        return "; ".join(self.change_in(change.measure, change.pair) for change in changes[:_MOST_CHANGES])

    def _figure_in(self, name: str, pair: Pair) -> str:
        """A clause on one measure: `a game has 12 disputes`."""
        measure = self.variants.measures[name]
        phrase = measure.phrase
        if name == "seat_advantage" and pair.row.seat_advantage_low > 0:
            phrase = phrase.replace("best seat", f"{ORDINALS[int(pair.row.best_seat)]} seat")
        return phrase.format(measure.figure(pair.row[name]), **self.company(pair.table)._asdict())

    def change_in(self, name: str, pair: Pair) -> str:
        """A clause on one measure's change: `a game has 12 disputes, down from 36`."""
        if pd.isna(pair.row[name]):
            return f"{MEASURES[name].name} cannot be measured"
        figure = self.variants.measures[name].figure
        then = figure(pair.before[name])
        if figure(pair.row[name]) == then:
            return f"{self._figure_in(name, pair)}, as before"
        direction = "up" if pair.row[name] > pair.before[name] else "down"
        hedge = "" if sign_of(difference_in(pair.row, pair.before, name)) else ", which may be chance"
        return f"{self._figure_in(name, pair)}, {direction} from {then}{hedge}"

    def the_rest(self, told: int) -> list[str]:
        """A sentence or two on the variants, but for the first `told` of those under which something moved."""
        untold = self.changing[told:]
        of_the_game = [each.label for each in untold if self.variants.verdicts_in(each)]
        of_the_players = [each.label for each in untold if each.label not in of_the_game]
        unchanged = [each.label for each in self.variants.comparisons if not each.changes]
        sentences = []
        if of_the_game:
            sentences.append(f"The game also changes under {some_of(of_the_game)}.")
        if of_the_players:
            sentences.append(f"Only {self._players} is shown to fare differently under {some_of(of_the_players)}.")
        if self.changing and unchanged:
            sentences.append(f"Nothing that matters is shown to change under {some_of(unchanged)}.")
        return sentences

    def doubts(self, most: int) -> list[str]:
        """A sentence on the changes that look clear only until one counts how many were compared.

        It names every such measure of the first `most` variants that have any.
        """
        doubted = [each for each in self.variants.comparisons if each.undecided]
        clauses = [f"{self._undecided_in(each)} under {each.label}" for each in doubted[:most]]
        if len(doubted) > most:
            clauses.append(f"and some under {counted(len(doubted) - most, 'other variant')}")
        return [f"More games may settle what is undecided: {'; '.join(clauses)}."] if clauses else []

    def _undecided_in(self, comparison: Comparison) -> str:
        """Its undecided measures, each with its table unless that is the main one."""
        names = []
        for change in comparison.undecided:
            name = self.variants.measures[change.measure].name
            table = change.pair.table
            is_main = table == comparison.main.table
            names.append(name if is_main else f"{name} {self.company(table).place_of(change.measure)}")
        return listed(names)

    def wishes_granted(self, wishes: Sequence[Wish]) -> Finding:
        """The finding of a search: which variants grant every wish."""
        quoted = self.quoted_for(wishes)
        figures = f"{_where(quoted.main)}, " + "; ".join(self.change_in(wish.measure, quoted.main) for wish in wishes)
        granting = self._granting(wishes)
        is_unchecked = not self.variants.follows_rules and self.variants.check is None
        every_wish = f"every wish for {self._players}" if is_unchecked else "every wish"
        if self._winner(wishes):
            claim = f"{quoted.label} grants {every_wish}" + (", and best" if len(granting) > 1 else "")
            return Finding(claim, figures, quoted.variant)
        if granting:
            claim = f"{len(granting)} variants grant {every_wish}, and none is shown to be best"
        else:
            claim = f"No variant is shown to grant {every_wish}"
        return Finding(claim, f"under {quoted.label}, for one, {figures}")

    def _granting(self, wishes: Sequence[Wish]) -> list[Comparison]:
        outcomes = outcomes_in(self.variants, wishes)
        return [each for each in self.variants.comparisons if min(outcomes[each.variant]) > 0]

    def _winner(self, wishes: Sequence[Wish]) -> Comparison | None:
        winner = winner_among([each.main.row for each in self._granting(wishes)], wishes)
        return None if winner is None else self.comparison_of(winner)

    def quoted_for(self, wishes: Sequence[Wish]) -> Comparison:
        """The variant whose figures the finding of a search gives: the winner, or else an example."""
        return self._winner(wishes) or (self._granting(wishes) or self.variants.comparisons)[0]

    def findings_beyond(self, wishes: Sequence[Wish], most: int) -> list[Finding]:
        """On the first `most` variants under which something moved, without what the finding of the search has told."""
        quoted = self.quoted_for(wishes)
        wished = {wish.measure for wish in wishes}
        untold = quoted._replace(changes=[change for change in quoted.changes if change.measure not in wished])
        comparisons = [untold if each is quoted else each for each in self.changing[:most]]
        return [self.finding_on(each) for each in comparisons if each.changes]

    def title_of_change(self, comparison: Comparison, change: Change) -> str:
        measure = self.variants.measures[change.measure]
        trend = measure.rise if change.difference.value > 0 else measure.fall
        title = f"Under {comparison.label}, {trend} {self.company(change.pair.table).place_of(change.measure)}"
        return title if self.variants.is_verdict(comparison, change) else f"{title}, which is no verdict on the game"

    def title_of_overview(self, comparison: Comparison, table: str) -> str:
        measured = sum(change.pair.table == table for change in comparison.differences)
        moved = sum(change.pair.table == table for change in comparison.changes)
        count = f"{moved} of {measured} measures" if moved else f"none of {measured} measures"
        verb = "moves" if moved == 1 else "move"
        return f"Under {comparison.label}, {count} clearly {verb} {self.company(table).at}"

    def title_of_frequencies(self) -> str:
        return f"By the rulebook, {self._figure_in('comebacks', self._rulebook)}"

    def title_of_levels(self, rows: pd.DataFrame, before: pd.DataFrame | None, name: str) -> str:
        """`rows` are one game's levels, beside those of any game `before` it. `name` is "win_rate" or "left_behind"."""
        strong = rows.iloc[0]
        weak = rows.iloc[-1]
        verb = "wins" if name == "win_rate" else "is left behind in"
        title = (
            f"{self._under(weak)}, {self._level(weak)} {verb} {_games_in_100(weak[name])}, "
            f"and {self._level(strong)} {'' if name == 'win_rate' else 'in '}{100 * strong[name]:.0f}"
        )
        if before is None or any(self.comparison_of(row).moves_level(row, name) for row in (weak, strong)):
            return title
        return f"{title}: neither is shown to change much"

    def sentence_on_levels(self, rows: pd.DataFrame, before: pd.DataFrame | None) -> str:
        """How the last level and the first fare in one game, and how that differs from any game `before` it."""
        clauses = []
        for index in (-1, 0):
            row = rows.iloc[index]
            wins = _games_in_100(row.win_rate) if index else f"{100 * row.win_rate:.0f}"
            figures = {"win_rate": f"wins {wins}", "left_behind": f"is left behind in {100 * row.left_behind:.0f}"}
            told = [
                figures[name] + ("" if before is None else f", {self._change_of_level(row, before.iloc[index], name)}")
                for name in known_of_levels(rows, before)
            ]
            clauses.append(f"{self._level(row)} {', and '.join(told)}")
        weak, strong = clauses
        return f"{self._under(rows.iloc[0])} {self.company(MIXED).at}, {weak}. There {strong}."

    def _change_of_level(self, row: Any, before: Any, name: str) -> str:
        comparison = self.comparison_of(row)
        difference = estimate_in(row, f"{name}_difference")
        if comparison.moves_level(row, name):
            return f"{'up' if difference.value > 0 else 'down'} from {100 * before[name]:.0f}"
        doubt = "is too small to matter" if comparison.is_clear(difference) else _may_be_chance(difference)
        return f"a change of {signed_wins(difference, '')} that {doubt}"

    def comparison_of(self, row: Any) -> Comparison:
        return next(each for each in self.variants.comparisons if each.variant == row.variant)

    def _level(self, row: Any) -> str:
        return str(row.level) if self.named else f"the {row.level}"

    def _under(self, row: Any) -> str:
        label = self.variants.label_of(row)
        return f"By the {label}" if rules_of(row) == "rulebook" else f"Under {label}"


def known_of_levels(rows: pd.DataFrame, before: pd.DataFrame | None) -> list[str]:
    """The measures of these levels that are worth telling. A short run plays out too few endgames for `left_behind`."""
    both = pd.concat([rows, before])
    is_known = (both.left_behind_high - both.left_behind_low).max() <= _WIDEST_TOLD
    return ["win_rate", "left_behind"] if is_known else ["win_rate"]


def _games_in_100(rate: float) -> str:
    return f"{counted(round(100 * rate), 'game')} in 100"


def _may_be_chance(difference: Estimate) -> str:
    """Words for a difference that is not clear. They say why, if its own interval leaves out 0."""
    return "may be chance among so many comparisons" if sign_of(difference) else "may be chance"


def _trends_of(changes: Sequence[Change]) -> set[tuple[str, bool]]:
    return {change.trend for change in changes}


def _where(pair: Pair) -> str:
    """The table size, and the order of the racks unless the variant's name gives that."""
    instead = "" if pair.row.players == pair.before.players else f" in place of {pair.before.players}"
    racks = "" if "rack_order=" in pair.row.variant else " and shuffled racks"
    return f"with {pair.row.players} players{instead}{racks}"


def how_levels_were_set(levels: Sequence[str]) -> str:
    """How the weaker players were made, for these levels of the mixed tables."""
    weaker = sorted({"casual", *levels} - {"expert"}, key=lambda level: SLIPS[level])
    slips = listed([f"{level} {SLIPS[level]:.1%}".replace(".0", "") for level in weaker])
    return f"Weaker players are experts who make some choices at random: {slips}. No people were measured."
