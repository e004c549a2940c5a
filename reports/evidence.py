"""The study's results, as its prose and charts ask for them."""

import functools
import json
from pathlib import Path

import pandas as pd

import impar_sim
from impar_sim.experiments.assess.changes import rules_of
from impar_sim.stats.comparisons import estimate_in, estimates, sign_of
from impar_sim.stats.intervals import Estimate, difference_of

ORDERS = ("shuffled", "sorted")
SIZES = (3, 4, 5, 6)
QUIET_READINGS = ("off_colour=keeps", "next_leader=left", "next_round=last_winner")
VARIANTS = (
    "contest=led_colour",
    "off_colour=keeps, contest=led_colour",
    "ties=first",
    "points=sum",
    "points=one",
    "points=highest",
)
CURED = "ties=first, round_scores=doubled"
CURES = (
    "rulebook",
    "next_round=loser_opens",
    "winners=openers_lose_ties",
    "ties=first",
    "round_scores=capped",
    "round_scores=doubled",
    CURED,
)


class FalseClaim(Exception):
    """The results do not bear out what the prose says."""


class Evidence:
    """A finished run of study.toml. Its methods take experiments by their names there, and `order` is the racks'."""

    def __init__(self, folder: Path) -> None:
        self.results = impar_sim.load(folder)
        self.habits = json.loads((folder / "habits.json").read_text())
        if self.results.failures:
            raise FalseClaim(f"these experiments have no result: {', '.join(self.results.failures)}")

    def rate(self, experiment: str, order: str, players: int = 4) -> Estimate:
        """The win rate of the strategy that a sweep tried."""
        table = self.results[experiment].table
        return estimate_in(table[(table.rack_order == order) & (table.fair_share == 1 / players)].iloc[0])

    def gain(self, better: str, worse: str, order: str, players: int = 4) -> Estimate:
        """The win rate in one sweep less that in another."""
        return difference_of(self.rate(better, order, players), self.rate(worse, order, players))

    def tip(self, tip: str, field: str, order: str, players: int = 4) -> Estimate:
        """What a tip adds to the strategy `tips`, against the same player when indifferent to that tip."""
        return self.gain(f"tips-all-v-{field}", f"tips-no-{tip}-v-{field}", order, players)

    def loss(self, witness: str, order: str) -> Estimate:
        """What master loses as one of witnesses.py among masters, where its own share is exactly a quarter."""
        if witness in ("noting", "forgetting"):
            return self.gain("remembering", witness, order)
        return self.rate(witness, order).less(0.25).scaled(-1)

    def habit(self, name: str, order: str, who: str = "master") -> Estimate:
        """How often master, or "chance", keeps to one of the habits that habits.py counts."""
        return Estimate(*self.habits[order][name][who])

    def rule(self, name: str, order: str) -> Estimate:
        """What the cheat sheet loses without this rule."""
        return self.gain("sheet-v-random", f"without-{name}", order)

    def seats(self, players: int, order: str, experiment: str = "seats") -> list[Estimate]:
        """Each seat's win rate at a table of masters."""
        table = self.results[experiment].by_seat
        return estimates(table[(table.players == players) & (table.get("rack_order", "shuffled") == order)])

    def seat_gap(self, players: int, order: str, experiment: str = "seats") -> Estimate:
        """The best seat's win rate less the worst one's."""
        seats = self.seats(players, order, experiment)
        return difference_of(max(seats), min(seats))

    def uneven(self, players: int, order: str, experiment: str = "seats") -> bool:
        """Whether any seat clearly differs from the fair share."""
        return any(sign_of(rate, 1 / players, players) for rate in self.seats(players, order, experiment))

    def mean(self, experiment: str, column: str, **group: object) -> Estimate:
        """The mean of a column in one group of a breakdown."""
        table = self.results[experiment].table
        is_the_group = (table[list(group)] == pd.Series(group)).all(axis="columns")
        return estimate_in(table[is_the_group].iloc[0], column)

    @property
    def opening_saves(self) -> Estimate:
        """How many fewer points a player scores in a round by opening it."""
        return difference_of(self.mean("opening", "points", opens=False), self.mean("opening", "points", opens=True))

    def dealt(self, tens: int, column: str, players: int = 4) -> Estimate:
        """The game's `win` or the round's `points`, of a rack with so many 10s."""
        return self.mean(f"tens-{players}", column, top_tiles=tens)

    @functools.cached_property
    def variants(self) -> pd.DataFrame:
        """A row for each variant at each table size. Of the rulebook's game, it is the one with most games."""
        assessed = [each for each in self.results.values() if each.kind == "assess"]
        rows = pd.concat([*(each.rulebook for each in assessed), *(each.table for each in assessed)])
        rows["variant"] = [rules_of(row) for row in rows.itertuples()]
        rows = rows.sort_values("games", ascending=False, kind="stable").drop_duplicates(["variant", "players"])
        return rows.set_index(["variant", "players"], drop=False)

    def measure(self, variant: str, name: str, players: int = 4) -> Estimate:
        """One of the measures of `assess`, under a variant."""
        return estimate_in(self.variants.loc[variant, players], name)

    def change(self, variant: str, name: str, players: int = 4) -> Estimate:
        """A measure under a variant, less that in the rulebook's game."""
        return difference_of(self.measure(variant, name, players), self.measure("rulebook", name, players))

    def exploit(self, order: str, column: str = "gain") -> Estimate:
        """What a player that was trained to beat master wins beyond its fair share."""
        return estimate_in(self.results[f"exploit-{order}"].table.iloc[0], column)
