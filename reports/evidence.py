"""The study's results, as its prose and charts ask for them."""

import json
from pathlib import Path

import pandas as pd

import impar_sim
from impar_sim.analysis.intervals import Estimate, difference_of
from impar_sim.reporting.phrases import estimate_in, estimates, sign_of

ORDERS = ("shuffled", "sorted")
READINGS = ("rack_order", "off_colour", "next_leader", "next_round", "ten_names_colour")
VARIANTS = ("points", "ties", "contest")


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

    def gain(self, better: str, worse: str, order: str) -> Estimate:
        return difference_of(self.rate(better, order), self.rate(worse, order))

    def tip(self, tip: str, field: str, order: str) -> Estimate:
        """What it adds to `tips`, against the same player when indifferent to it."""
        return self.gain(f"tips-all-v-{field}", f"tips-no-{tip}-v-{field}", order)

    def loss(self, witness: str, order: str) -> Estimate:
        """What master loses among masters, where its own share is exactly a quarter."""
        if witness == "forgetting":
            return self.gain("remembering", "forgetting", order)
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

    def best_place(self, players: int, order: str, experiment: str = "seats") -> int:
        """Counted from 1."""
        seats = self.seats(players, order, experiment)
        return 1 + seats.index(max(seats))

    def variants(self, *experiments: str) -> pd.DataFrame:
        """The rulebook's game first. Every assessment has the same one, as they share a seed."""
        tables = [self.results[name].table for name in experiments]
        return pd.concat([self.results[experiments[0]].rulebook, *tables], ignore_index=True)

    def measure(self, variant: str, name: str) -> Estimate:
        return estimate_in(self.variants(*READINGS, *VARIANTS).set_index("variant").loc[variant], name)

    def change(self, variant: str, name: str) -> Estimate:
        return difference_of(self.measure(variant, name), self.measure("rulebook", name))

    def exploit(self, order: str) -> Estimate:
        return estimate_in(self.results[f"exploit-{order}"].table.iloc[0], "gain")
