"""Checking and playing a request for `sweep`."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from impar_sim.engine.rules import RULE_NAMES, VARIANTS, Rules, changed_options, is_parameter, option_of, overridden
from impar_sim.engine.setups import Setup, read_players
from impar_sim.errors import InputError, Overruled, unknown
from impar_sim.experiments.base import Experiment, Shared, as_function, deals_for, read_games
from impar_sim.experiments.grids import PREFIX, RULE_PREFIX, check_rules_are_swept, read_grid
from impar_sim.experiments.roster import Field, StrategyLike
from impar_sim.experiments.sweep.result import SweepResult
from impar_sim.inputs import MAX_GAMES, Count, fold, switch
from impar_sim.running.matchups import Matchup, Tally
from impar_sim.running.runner import Runner
from impar_sim.stats.intervals import Estimate, difference_of
from impar_sim.stats.tables import entry_row, paired_difference, seat_rows
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.arrays import Array
from impar_sim.strategies.defining.strategy import Strategy, resolve

Point = tuple[dict[str, Any], Player, list[Player], Rules]  # its settings, the strategy, its opponents and the rules
_ESTIMATES = [name + end for name in ("win_rate", "mean_score") for end in ("", "_low", "_high")]
_COLUMNS = ("players", "strategy", "seat", "games", "cheats", "fair_share", *_ESTIMATES)
_TAKEN = (*_COLUMNS, *(name for name in RULE_NAMES if name not in VARIANTS))


class Sweep(Experiment[SweepResult]):
    """Measure a strategy at every combination of some values. Points with as many players share their deals.

    Args:
        strategy: the one to measure. It has one seat.
        over: values for its parameters, for rule options, for a house rule's parameters, such as "points.cost", and
            for "players". Each is a list or "start:stop:step".
        games: for each point.
        fixed_seats: keep the strategy in seat 0, and play each deal once.
        baseline: a value for some or all of `over`. Each point then also gets its `difference` from the point that has
            those values and is otherwise the same. That point is played again on each one's deals.
        recombine: mix the rounds of different deals into more games, which narrows the intervals of win rates.
            It is refused if a strategy or a rule carries anything from one round to the next.
    """

    kind = "sweep"

    def __init__(
        self,
        strategy: StrategyLike,
        over: Mapping[str, Iterable[Any] | str],
        field: Field = "builtin.random",
        *,
        players: Count | None = None,
        games: Count = 100_000,
        fixed_seats: bool = False,
        baseline: Mapping[str, Any] | None = None,
        recombine: bool = False,
        **shared: Unpack[Shared],
    ) -> None:
        super().__init__(**shared)
        self.recombine = switch("recombine", recombine)
        self.strategy = resolve(strategy)
        grid = read_grid(over, _axes_of(self.strategy), self.rules)
        own = self.strategy.params.keys() & VARIANTS
        ruled = {
            name: rule
            for name in grid
            if ((rule := name.removeprefix(RULE_PREFIX)) in RULE_NAMES and name not in own) or is_parameter(name)
        }
        # Stored rules cannot tell a length that was given at its default from one left unset, so the grid shows it.
        hidden = self.rules._rounds_given and "rounds" not in {*grid, *changed_options(self.rules)}
        if hidden and "target" in ruled.values():
            grid["rounds"], ruled["rounds"] = [self.rules.rounds], "rounds"
        self.axes, self.each, self.fixed_seats = list(grid), read_games(games), switch("fixed_seats", fixed_seats)

        def point_of(given: dict[str, Any]) -> Point:
            opponents = self.roster.field(field, given.pop("players", players))
            options = overridden(self.rules, {rule: given.pop(name) for name, rule in ruled.items()})
            variant = self.strategy.with_params(**{name.removeprefix(PREFIX): value for name, value in given.items()})
            params = {name: variant._settings[name.removeprefix(PREFIX)] for name in given}
            known = {name: option_of(options, rule) for name, rule in ruled.items()} | params
            known["players"] = len(opponents) + 1
            point = {
                name: str(known[name]) if isinstance(known[name], Strategy | Array) else known[name] for name in grid
            }
            return point, self.roster.add(variant), opponents, options

        asked = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
        self.points = [point_of(dict(each)) for each in asked]
        chosen = _read_baseline(baseline, _axes_of(self.strategy), self.axes)
        self.baselines = [self._place_of(point_of(each | chosen)[0]) for each in asked] if chosen else []
        if len({tuple(point.values()) for point, *_ in self.points}) < len(self.points):
            raise InputError("over gives the same value twice; keep one")
        check_rules_are_swept(shared.get("rules"), ruled.values(), [rules for *_, rules in self.points])
        if players is not None and all(len(field) + 1 != read_players(players) for _, _, field, _ in self.points):
            raise Overruled(f"players={players} would never be played, as over gives other sizes; drop one", "players")
        self.per_deal = sizes = [1 if self.fixed_seats else len(opponents) + 1 for _, _, opponents, _ in self.points]
        labels = [player.label for player in self.points[0][2]]
        self.plan(
            sum(deals_for(self.each, size) * size * (1 + self._is_paired(at)) for at, size in enumerate(sizes)),
            [Setup(len(opponents) + 1, rules) for _, _, opponents, rules in self.points],
            f"ask for at most {MAX_GAMES // len(sizes) - 6:,} games a point, or for fewer points",
            strategy=str(self.strategy),
            over={name: list(dict.fromkeys(point[name] for point, *_ in self.points)) for name in grid},
            field=labels[:1] if "players" in grid and len(set(labels)) == 1 else labels,
            games=self.each,
            fixed_seats=self.fixed_seats,
            **({"baseline": {name: self.points[self.baselines[0]][0][name] for name in chosen}} if chosen else {}),
        )

    def _place_of(self, point: dict[str, Any]) -> int:
        for at, (other, *_) in enumerate(self.points):
            if other == point:
                return at
        settings = ", ".join(f"{name}={value}" for name, value in point.items())
        raise InputError(f"the baseline must be among the points that over gives, and {settings} is not")

    def _is_paired(self, at: int) -> bool:
        """Tables of different sizes share no deals."""
        other = self.baselines[at] if self.baselines else at
        return other != at and len(self.points[other][2]) == len(self.points[at][2])

    def _difference(self, at: int, matchup: Matchup, tally: Tally, rows: list[dict[str, Any]]) -> Estimate:
        if self._is_paired(at):
            return paired_difference(matchup, tally)
        if self.baselines[at] == at:
            return Estimate(0.0, 0.0, 0.0)
        rates = (Estimate(*(rows[each][name] for name in _ESTIMATES[:3])) for each in (at, self.baselines[at]))
        return difference_of(*rates)

    def play(self, runner: Runner) -> SweepResult:
        matchups = [
            self.against(player, field, deals_for(self.each, size), rules=rules, fixed_seats=self.fixed_seats)
            for (_, player, field, rules), size in zip(self.points, self.per_deal, strict=True)
        ]
        for at in filter(self._is_paired, range(len(matchups))):
            _, rival, _, rules = self.points[self.baselines[at]]
            matchups[at] = replace(matchups[at], rival=rival, rival_rules=rules)
        rows, seats, tallies = [], [], runner.play(matchups)
        for (point, player, *_), matchup, tally in zip(self.points, matchups, tallies, strict=True):
            games, result = tally.deals * matchup.rotations, entry_row(matchup, tally)
            about = {"strategy": player.label, "games": games, "fair_share": 1 / len(matchup.lineup)}
            rows.append(point | about | result)
            seats += [point | row for row in seat_rows(matchup, tally)]
        for at in range(len(self.baselines)):
            rows[at] |= self._difference(at, matchups[at], tallies[at], rows).columns("difference")
        return SweepResult(
            **self.common_fields(runner, self.games, sum(matchup.stop for matchup in matchups)),
            strategy=str(self.strategy),
            field=self.arguments["field"],
            axes=self.axes,
            table=pd.DataFrame(rows),
            by_seat=pd.DataFrame(seats),
        )


def _read_baseline(baseline: Any, names: dict[str, str], axes: list[str]) -> dict[str, Any]:
    if baseline is None:
        return {}
    if not isinstance(baseline, Mapping) or not baseline:
        raise InputError('baseline must give a value for some of over, as in baseline={"shed": 0}')
    names = names | {axis: axis for axis in axes if is_parameter(axis)}
    for name in (name for name in baseline if names.get(fold(name)) not in axes):
        raise unknown("name in baseline", name, axes)
    if any(axis.startswith("difference") for axis in axes):
        raise InputError("a parameter that is named difference would take the baseline's column; rename it")
    return {names[fold(name)]: value for name, value in baseline.items()}


def _axes_of(strategy: Strategy) -> dict[str, str]:
    names = {name: name for name in ("players", *RULE_NAMES)} | {RULE_PREFIX + name: name for name in RULE_NAMES}
    for name in strategy.params:
        names[PREFIX + fold(name)] = PREFIX + name if name in _TAKEN else name
        if name in VARIANTS:  # the parameter had the name first
            names[fold(name)], names[RULE_PREFIX + name] = name, RULE_PREFIX + name
        names.setdefault(fold(name), names[PREFIX + fold(name)])
    return names


sweep = as_function(Sweep)
