"""The study's results, as its prose and charts ask for them."""

import functools
import json
from pathlib import Path

import pandas as pd

import impar_sim
from impar_sim.experiments.assess.changes import rules_of
from impar_sim.experiments.assess.levels import EXPERTS, SLIPS, mixed_levels
from impar_sim.stats.comparisons import estimate_in, estimates, sign_of
from impar_sim.stats.intervals import Estimate, difference_of

ORDERS = ("shuffled", "sorted")
RULEBOOKS = {"shuffled": "rulebook", "sorted": "rack_order=sorted"}  # the rulebook's game in each, as a variant
LEVELS = {level: SLIPS[level] for level in mixed_levels(4)}  # of the mixed table, with their shares of slips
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
CURES = (  # for the player left behind, the best first
    "round_scores=doubled",
    "round_scores=capped",
    "rounds=2",
    "round_scores=catch_up",
    "next_round=loser_opens",
    "rounds=4",
)


class FalseClaim(Exception):
    """The results do not bear out what the prose says."""


class Evidence:
    """A finished run of study.toml. Its methods take experiments by their names there, and `order` is the racks'."""

    def __init__(self, folder: Path) -> None:
        self.results = impar_sim.load(folder)
        self.habits = json.loads((folder / "habits.json").read_text())
        self.head_starts = json.loads((folder / "head_starts.json").read_text())["levels"]
        if self.results.failures:
            raise FalseClaim(f"these experiments have no result: {', '.join(self.results.failures)}")

    def rate(self, experiment: str, order: str, players: int = 4) -> Estimate:
        """The win rate of the strategy that a sweep tried."""
        table = self.results[experiment].table
        return estimate_in(table[(table.rack_order == order) & (table.fair_share == 1 / players)].iloc[0])

    def strength(self, strategy: str, order: str) -> Estimate:
        """A win rate against three random players. Master's is its fair share and the reward for skill."""
        if strategy == "master":
            return self.measure("skill", order=order).less(-0.25)
        return self.rate(f"{strategy}-v-random", order)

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

    def share_of_unseen(self, players: int = 4) -> Estimate:
        """How many of the tiles that a player cannot see at the deal are their own. The rules fix it."""
        view = impar_sim.Game(players).view()
        share = view.tiles_each / len(view.unseen)
        return Estimate(share, share, share)

    def _assessed(self, attribute: str, key: str) -> pd.DataFrame:
        """One table of all the assessments, by variant, table size and `key`. The rulebook's rows are from `family`."""
        tables = []
        for name, result in self.results.items():
            if result.kind == "assess":
                rows = getattr(result, attribute)
                rows = rows.assign(variant=[rules_of(row) for row in rows.itertuples()])
                tables.append(rows if name == "family" else rows[rows.variant != "rulebook"])
        return pd.concat(tables).set_index(["variant", "players", key], drop=False)

    @functools.cached_property
    def by_table(self) -> pd.DataFrame:
        return self._assessed("by_table", "table")

    @functools.cached_property
    def by_level(self) -> pd.DataFrame:
        return self._assessed("by_level", "level")

    def measure(self, name: str, players: int = 4, order: str = "shuffled") -> Estimate:
        """One of the measures of `assess`, in the rulebook's game among experts."""
        return estimate_in(self.by_table.loc[RULEBOOKS[order], players, EXPERTS], name)

    def level(self, level: str, name: str, players: int = 4, order: str = "shuffled") -> Estimate:
        """The `win_rate` or `left_behind` of one player at the mixed table, in the rulebook's game."""
        return estimate_in(self.by_level.loc[RULEBOOKS[order], players, level], name)

    def change(self, variant: str, name: str, players: int = 4) -> Estimate:
        """What a variant adds to a measure among experts. Its own figure may be of newly trained players."""
        return estimate_in(self.by_table.loc[variant, players, EXPERTS], f"{name}_difference")

    def level_change(self, variant: str, level: str, name: str, players: int = 4) -> Estimate:
        """What a variant adds to one player's `win_rate` or `left_behind` at the mixed table."""
        return estimate_in(self.by_level.loc[variant, players, level], f"{name}_difference")

    @property
    def beginner_with_the_sheet(self) -> Estimate:
        """The win rate of the cheat sheet in the beginner's place at the mixed table."""
        table = self.results["sheet-in-the-family"].table
        return estimate_in(table[table.strategy == "sheet"].iloc[0])

    def head_start(self, level: str) -> int:
        """The points that head_starts.py takes off a level's total."""
        return int(self.head_starts[level]["points"])

    def rate_with_head_starts(self, level: str) -> Estimate:
        return Estimate(*self.head_starts[level]["win_rate"])

    def exploit(self, order: str, column: str = "gain") -> Estimate:
        """What a player that was trained to beat master wins beyond its fair share."""
        return estimate_in(self.results[f"exploit-{order}"].table.iloc[0], column)
