"""The study's results, as its prose and charts ask for them."""

import functools
import json
from pathlib import Path

import pandas as pd

import impar_sim
from impar_sim.experiments.assess.changes import rules_of
from impar_sim.stats.comparisons import estimate_in, estimates, sign_of
from impar_sim.stats.intervals import Estimate, difference_of

ORDERS, SIZES = ("shuffled", "sorted"), (3, 4, 5, 6)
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
    def __init__(self, folder: Path) -> None:
        self.results, self.habits = impar_sim.load(folder), json.loads((folder / "habits.json").read_text())
        if self.results.failures:
            raise FalseClaim(f"these experiments have no result: {', '.join(self.results.failures)}")

    def rate(self, experiment: str, order: str, players: int = 4) -> Estimate:
        table = self.results[experiment].table
        return estimate_in(table[(table.rack_order == order) & (table.fair_share == 1 / players)].iloc[0])

    def gain(self, better: str, worse: str, order: str, players: int = 4) -> Estimate:
        return difference_of(self.rate(better, order, players), self.rate(worse, order, players))

    def tip(self, tip: str, field: str, order: str, players: int = 4) -> Estimate:
        """What it adds to `tips`, against the same player when indifferent to it."""
        return self.gain(f"tips-all-v-{field}", f"tips-no-{tip}-v-{field}", order, players)

    def loss(self, witness: str, order: str) -> Estimate:
        """What master loses among masters, where its own share is exactly a quarter."""
        if witness in ("noting", "forgetting"):
            return self.gain("remembering", witness, order)
        return self.rate(witness, order).less(0.25).scaled(-1)

    def habit(self, name: str, order: str, who: str = "master") -> Estimate:
        return Estimate(*self.habits[order][name][who])

    def rule(self, name: str, order: str) -> Estimate:
        """What the cheat sheet loses without it."""
        return self.gain("sheet-v-random", f"without-{name}", order)

    def seats(self, players: int, order: str, experiment: str = "seats") -> list[Estimate]:
        table = self.results[experiment].by_seat
        return estimates(table[(table.players == players) & (table.get("rack_order", "shuffled") == order)])

    def seat_gap(self, players: int, order: str, experiment: str = "seats") -> Estimate:
        seats = self.seats(players, order, experiment)
        return difference_of(max(seats), min(seats))

    def uneven(self, players: int, order: str, experiment: str = "seats") -> bool:
        return any(sign_of(rate, 1 / players, players) for rate in self.seats(players, order, experiment))

    def mean(self, experiment: str, column: str, **group: object) -> Estimate:
        """Of one group of a breakdown."""
        table = self.results[experiment].table
        return estimate_in(table[(table[list(group)] == pd.Series(group)).all(axis=1)].iloc[0], column)

    @property
    def opening_saves(self) -> Estimate:
        """In points of that round."""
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
        return estimate_in(self.variants.loc[variant, players], name)

    def change(self, variant: str, name: str, players: int = 4) -> Estimate:
        return difference_of(self.measure(variant, name, players), self.measure("rulebook", name, players))

    def exploit(self, order: str, column: str = "gain") -> Estimate:
        return estimate_in(self.results[f"exploit-{order}"].table.iloc[0], column)
