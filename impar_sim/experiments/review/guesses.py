"""What had to be guessed of the given games: what then goes unjudged, and how a review's tables mark it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd

from impar_sim.ai.judging.findings import Subject
from impar_sim.engine.setups import Setup
from impar_sim.engine.tiles import COLOUR_NAMES
from impar_sim.errors import brief, notice
from impar_sim.game.names import bare
from impar_sim.game.position import with_inferred
from impar_sim.game.record_checks import RecordedGame
from impar_sim.game.records import Inferred


def unjudged_steps(game: RecordedGame) -> list[int]:
    """The steps of the inferred namings, and of the plays that had to follow a colour which is not known."""
    in_doubt = set(_plays_in_doubt(game))
    steps = []
    step = 0
    for number, play in enumerate(game.plays):
        if number % (game.setup.players * game.setup.tiles_each) == 0:
            step += 1  # the deal
        if number in in_doubt:
            steps.append(step)
        step += 1
        if play.names is not None:
            if play.inferred:
                steps.append(step)
            step += 1
    return steps


def _plays_in_doubt(game: RecordedGame) -> Iterator[int]:
    """The numbers of the plays that followed a naming which may have been of several colours.

    Under off_colour=keeps, a naming holds until the next one or the end of the dispute.
    """
    is_colour_unknown = False
    for number, play in enumerate(game.plays):
        is_lead = number % game.setup.players == 0
        if is_colour_unknown and not is_lead:
            yield number
        if play.names is not None:
            is_colour_unknown = len(play.inferred) > 1
        elif is_lead or game.setup.rules.off_colour == "changes":
            is_colour_unknown = False


def _may_have_chosen(game: RecordedGame, number: int) -> bool:
    """Whether the maker of a play would have had a choice, if free to play any tile."""
    plays_in_a_round = game.setup.players * game.setup.tiles_each
    end_of_round = (number // plays_in_a_round + 1) * plays_in_a_round
    seat = game.plays[number].seat
    rack = [play.tile for play in game.plays[number:end_of_round] if play.seat == seat]
    if game.setup.rules.rack_order == "sorted":
        return len(rack) > 1
    return len({tile.colour for tile in rack}) > 1


class Guesses:
    """The guesses of one review. It notes each game as it is read, and marks the tables once they are made."""

    def __init__(self) -> None:
        self._counts = Counter[str]()
        self._spellings: dict[str, str] = {}
        self._same_people: dict[str, str] = {}
        self._unjudged = Counter[tuple[Setup, int, str]]()  # by seat and name
        self._inferred: dict[tuple[str, int, int], Inferred] = {}  # by file, deal and game

    @property
    def summary(self) -> dict[str, Any] | None:
        """The `guesses` of a ReviewResult."""
        summary: dict[str, Any] = {name: count for name, count in self._counts.items() if count}
        if self._same_people:
            summary["same_people"] = self._same_people
        return summary or None

    def name_of(self, game: RecordedGame, seat: int) -> str:
        """A person has one row, however the capitals and accents of their name were typed in each game."""
        name = game.seats[seat]
        bare_names = list(map(bare, game.seats))
        if game.seed is not None or bare_names.count(bare(name)) > 1:  # a strategy's label, or two people at one table
            return name
        first = self._spellings.setdefault(bare(name), name)
        if name != first and name not in self._same_people:
            self._same_people[name] = first
            notice(f"{brief(name)} is taken to be {brief(first)}; if they are two people, give them different names")
        return first

    def note(self, game: RecordedGame, subject: Subject) -> None:
        """Count what was guessed of one game."""
        if not game.winners:
            self._counts["unfinished_games"] += 1
        if game.inferred_columns:
            self._counts["inferred_columns"] += 1
        if not subject.unjudged:
            return
        self._inferred[subject.file, subject.deal, subject.number] = game.inferred
        namers = [play.seat for play in game.plays if play.inferred]
        followers = [game.plays[number].seat for number in _plays_in_doubt(game) if _may_have_chosen(game, number)]
        self._counts["inferred_namings"] += len(namers)
        for kind, seats in (("unjudged_namings", namers), ("unjudged_plays", followers)):
            for seat in seats:
                if seat in subject.seats:
                    self._counts[kind] += 1
                    self._unjudged[game.setup, seat, subject.seats[seat]] += 1

    def marked(self, tables: dict[str, Any], setup: Setup) -> dict[str, Any]:
        """The tables of one setup, with the inferred namings marked and the unjudged choices counted."""
        if not self._inferred:
            return tables
        table = tables["table"]
        decisions = tables["decisions"].copy()
        positions = list(tables["positions"])
        for row in decisions.itertuples():
            inferred = self._inferred.get((row.file, row.deal, row.game), ())
            this_round = inferred[row.round * setup.tiles_each * setup.players :]
            if this_round and (colours := this_round[row.dispute * setup.players + row.turn]):
                decisions.loc[row.Index, "named"] = f"{'/'.join(COLOUR_NAMES[each] for each in colours)} (inferred)"
            if row.Index < len(positions):
                positions[row.Index] = with_inferred(positions[row.Index], this_round)
        table = table.assign(unjudged=[self._unjudged_of(row, setup) for _, row in table.iterrows()])
        return tables | {"table": table, "decisions": decisions, "positions": positions}

    def _unjudged_of(self, row: pd.Series, setup: Setup) -> int:
        seats = [row["seat"]] if "seat" in row else range(setup.players)
        return sum(self._unjudged[setup, seat, row["strategy"]] for seat in seats)
