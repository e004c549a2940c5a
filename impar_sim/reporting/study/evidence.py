"""A job's results, looked up by what was played and not by the experiments' names."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.analysis.intervals import Estimate, difference_of
from impar_sim.engine.rules import RULE_NAMES, Rules
from impar_sim.reporting.phrases import estimate_in, listed, points, rules_in_words, sign_of
from impar_sim.results.kinds import MatchResult, SweepResult, TournamentResult
from impar_sim.results.loading import Results

COUNTS, ORDERS = (3, 4, 5, 6), ("shuffled", "sorted")


class Setting(NamedTuple):
    players: int
    order: str

    def __str__(self) -> str:
        return f"{self.players} players, {self.order}"

    def rules(self, **options: Any) -> Rules:
        return Rules(rack_order=self.order, **options)


SETTINGS = [Setting(players, order) for order in ORDERS for players in COUNTS]
USUAL = [Setting(4, order) for order in ORDERS]
BySetting = Mapping[Setting, Estimate]


class NotMeasured(Exception):
    """The message names the experiment that is lacking."""


class Evidence:
    def __init__(self, results: Results) -> None:
        self._results = list(results.values())
        self._rates: dict[tuple[str, str, int, Rules], Estimate] = {}
        self._seats: dict[tuple[str, int, Rules], pd.DataFrame] = {}
        for result in self._results:
            if isinstance(result, SweepResult) and len(set(result.field)) == 1:
                self._file(result)

    def _file(self, sweep: SweepResult) -> None:
        start = 0
        for row in sweep.table.to_dict("records"):
            players = round(1 / row["fair_share"])
            rules = Rules(**asdict(sweep.rules) | {name: row[name] for name in RULE_NAMES if name in row})
            if not sweep.arguments["fixed_seats"]:
                self._rates.setdefault((row["strategy"], sweep.field[0], players, rules), estimate_in(row))
            elif row["strategy"] == sweep.field[0]:
                self._seats.setdefault((row["strategy"], players, rules), sweep.by_seat[start : start + players])
            start += players

    def label(self, name: str) -> str:
        """A strategy with whatever parameters the job gave it."""
        for label, *_ in self._rates:
            if label.partition(":")[0] == name:
                return label
        raise NotMeasured(f"sweep of {name}")

    def rates(self, strategy: str, field: str, **options: Any) -> BySetting:
        """The win rate of one `strategy` among copies of `field`. Among its own copies, that is the fair share."""
        if strategy == field:
            return {setting: Estimate(*[1 / setting.players] * 3) for setting in SETTINGS}
        try:
            return {each: self._rates[strategy, field, each.players, each.rules(**options)] for each in SETTINGS}
        except KeyError:
            rules = rules_in_words(Rules(**options))
            raise NotMeasured(f"sweep of {strategy} against {field} over players and rack_order ({rules})") from None

    def gains(self, better: str, worse: str, field: str, **options: Any) -> BySetting:
        one, other = self.rates(better, field, **options), self.rates(worse, field, **options)
        return {setting: difference_of(one[setting], other[setting]) for setting in SETTINGS}

    def seats(self, strategy: str, setting: Setting, **options: Any) -> pd.DataFrame:
        """The results by seat, with `strategy` in all of them."""
        key = strategy, setting.players, setting.rules(**options)
        if key not in self._seats:
            raise NotMeasured(
                f"fixed-seat sweep of {strategy} against itself at {setting.players} players ({rules_in_words(key[2])})"
            )
        return self._seats[key]

    def tournament(self, setting: Setting) -> TournamentResult:
        for result in self._results:
            if isinstance(result, TournamentResult) and (result.players, result.rules) == (
                setting.players,
                setting.rules(),
            ):
                return result
        raise NotMeasured(f"tournament at {setting}")

    def turns(self, lineup: list[str]) -> pd.DataFrame:
        for result in self._results:
            if (
                isinstance(result, MatchResult)
                and (result.lineup, result.rules) == (lineup, Rules())
                and result.by_turn is not None
            ):
                return result.by_turn
        raise NotMeasured(f"match of {len(lineup)} {lineup[0]} with statistics")


def where(settings: Iterable[Setting]) -> str:
    """Some of the eight settings, in few words."""
    chosen = set(settings)
    if len(chosen) in (0, len(SETTINGS)):
        return "in all 8 settings" if chosen else "in no setting"
    counts = {order: [players for players in COUNTS if Setting(players, order) in chosen] for order in ORDERS}
    if counts["shuffled"] == counts["sorted"]:
        return f"at {listed(counts['sorted'])} players"
    parts = [
        f"with {order} racks" + f" at {listed(each)} players" * (len(each) < len(COUNTS))
        for order, each in counts.items()
        if each
    ]
    return ", and ".join(parts)


def verdicts(differences: BySetting, up: str, down: str) -> str:
    """Where a difference is clearly positive, where clearly negative, and where neither."""
    words = {1: up, -1: down, 0: "the interval includes no effect"}
    found = {sign: [each for each in SETTINGS if sign_of(differences[each]) == sign] for sign in words}
    return "; ".join(f"{words[sign]} {where(settings)}" for sign, settings in found.items() if settings)


def at_four(estimates: BySetting, form: Any = points) -> str:
    return " and ".join(f"{form(estimates[setting])} with {setting.order} racks" for setting in USUAL)
