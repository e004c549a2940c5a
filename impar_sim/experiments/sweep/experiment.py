"""Planning and playing a `sweep`."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from impar_sim.engine.rules import Rules, changed_options, option_of, overridden
from impar_sim.engine.setups import Setup, read_players
from impar_sim.errors import InputError, Overruled
from impar_sim.experiments.shared.experiment import Experiment, Plan, as_function, deals_for
from impar_sim.experiments.shared.grids import PARAMETER_PREFIX, check_rules_are_swept, combinations_in, read_grid
from impar_sim.experiments.sweep.arguments import SweepArguments
from impar_sim.experiments.sweep.axes import axis_names, read_baseline, rule_axes
from impar_sim.experiments.sweep.result import SweepResult
from impar_sim.inputs import MAX_GAMES
from impar_sim.running.matchups import Matchup, deals_in
from impar_sim.running.runner import Runner
from impar_sim.running.tallies import Tally
from impar_sim.stats.comparisons import estimate_in
from impar_sim.stats.intervals import Estimate, difference_of
from impar_sim.stats.tables import Row, entry_row, paired_difference, seat_rows
from impar_sim.strategies.compiling.player import Player
from impar_sim.strategies.defining.arrays import Array
from impar_sim.strategies.defining.parameters import written
from impar_sim.strategies.defining.strategy import Strategy, resolve


class Point(NamedTuple):
    """One combination of the grid's values, and the table at which it is played."""

    settings: dict[str, Any]  # by axis, as the result shows them
    player: Player
    field: list[Player]
    rules: Rules

    @property
    def players(self) -> int:
        return 1 + len(self.field)


def _setting_of(variant: Strategy, name: str) -> bool | float | str:
    """A parameter's value for a column of the table. Unless all of its values are numbers, that is as it is typed."""
    value = variant._settings[name]
    if variant._parameters[name].kind in (bool, int, float):
        return value
    return str(value) if isinstance(value, str | Strategy | Array) else written(value)


class Sweep(Experiment[SweepResult]):
    """One strategy plays against a field at each point of a grid."""

    declared = SweepArguments

    def plan(self) -> Plan:
        asked = self.asked
        self.strategy = resolve(asked.strategy)
        names = axis_names(self.strategy)
        grid = read_grid(asked.over, names, self.rules)
        if self._hides_rounds(grid):
            grid["rounds"] = [self.rules.rounds]
        self.axes = list(grid)
        self._rule_axes = rule_axes(grid, self.strategy)

        combinations = combinations_in(grid)
        self.points = [self._point_at(values) for values in combinations]
        baseline = read_baseline(asked.baseline, names, self.axes)
        self.baselines: list[int] = []  # for each point, the index of the one that it is compared with
        if baseline:
            self.baselines = [self._index_of(self._point_at(values | baseline)) for values in combinations]
        self._check_points()
        self._settle_arguments(baseline)
        return Plan(
            sum(map(self._games_at, range(len(self.points)))),
            [Setup(point.players, point.rules) for point in self.points],
            f"ask for at most {MAX_GAMES // len(self.points) - 6:,} games a point, or for fewer points",
        )

    def _hides_rounds(self, grid: dict[str, list[Any]]) -> bool:
        """Whether `rounds` was given at its default while `target` is swept.

        Stored rules cannot tell that from leaving it unset, so the grid has to show it.
        """
        is_shown = "rounds" in grid or "rounds" in changed_options(self.rules)
        return self.rules._rounds_given and not is_shown and "target" in rule_axes(grid, self.strategy).values()

    def _point_at(self, values: dict[str, Any]) -> Point:
        field = self.roster.field(self.asked.field, values.get("players", self.asked.players))
        rules = overridden(self.rules, {rule: values[axis] for axis, rule in self._rule_axes.items()})
        parameter_axes = {
            axis: axis.removeprefix(PARAMETER_PREFIX)
            for axis in values
            if axis != "players" and axis not in self._rule_axes
        }
        variant = self.strategy.with_params(**{name: values[axis] for axis, name in parameter_axes.items()})
        settings = {}
        for axis in self.axes:
            if axis in self._rule_axes:
                value = option_of(rules, self._rule_axes[axis])
            elif axis in parameter_axes:
                value = _setting_of(variant, parameter_axes[axis])
            else:
                value = len(field) + 1
            settings[axis] = value
        return Point(settings, self.roster.add(variant), field, rules)

    def _index_of(self, baseline: Point) -> int:
        for index, point in enumerate(self.points):
            if point.settings == baseline.settings:
                return index
        settings = ", ".join(f"{axis}={value}" for axis, value in baseline.settings.items())
        raise InputError(f"the baseline must be among the points that over gives, and {settings} is not")

    def _check_points(self) -> None:
        """Refuse a point that comes twice, and an argument that the grid replaces at every point."""
        if len({tuple(point.settings.values()) for point in self.points}) < len(self.points):
            raise InputError("over gives the same value twice; keep one")
        check_rules_are_swept(self.asked.rules, self._rule_axes.values(), [point.rules for point in self.points])
        players = self.asked.players
        if players is not None and read_players(players) not in {point.players for point in self.points}:
            raise Overruled(f"players={players} would never be played, as over gives other sizes; drop one", "players")

    def _settle_arguments(self, baseline: dict[str, Any]) -> None:
        """Put the arguments in the form that the result stores."""
        asked = self.asked
        asked.strategy = str(self.strategy)
        asked.over = {axis: list(dict.fromkeys(point.settings[axis] for point in self.points)) for axis in self.axes}
        asked.field = [player.label for player in self.points[0].field]
        if "players" in self.axes and len(set(asked.field)) == 1:
            asked.field = asked.field[:1]  # one name fills a table of any size
        if baseline:
            settings = self.points[self.baselines[0]].settings
            asked.baseline = {axis: settings[axis] for axis in baseline}

    def _games_per_deal(self, point: Point) -> int:
        return 1 if self.asked.fixed_seats else point.players

    def _deals_at(self, point: Point) -> int:
        return deals_for(self.asked.games, self._games_per_deal(point))

    def _games_at(self, index: int) -> int:
        """The games for one point, with those of its baseline on the same deals."""
        point = self.points[index]
        games = self._deals_at(point) * self._games_per_deal(point)
        return 2 * games if self._is_paired(index) else games

    def _is_paired(self, index: int) -> bool:
        """Whether a point's baseline plays its deals too. Tables of different sizes share no deals."""
        if not self.baselines or self.baselines[index] == index:
            return False
        return self.points[self.baselines[index]].players == self.points[index].players

    def _matchup_at(self, index: int) -> Matchup:
        point = self.points[index]
        matchup = self.against(
            point.player, point.field, self._deals_at(point), rules=point.rules, fixed_seats=self.asked.fixed_seats
        )
        if not self._is_paired(index):
            return matchup
        baseline = self.points[self.baselines[index]]
        return replace(matchup, rival=baseline.player, rival_rules=baseline.rules)

    def _difference(self, index: int, matchup: Matchup, tally: Tally, rows: list[Row]) -> Estimate:
        """A point's win rate less its baseline's."""
        baseline = self.baselines[index]
        if baseline == index:
            return Estimate(0.0, 0.0, 0.0)
        if self._is_paired(index):
            return paired_difference(matchup, tally)
        return difference_of(estimate_in(rows[index]), estimate_in(rows[baseline]))

    def play(self, runner: Runner) -> SweepResult:
        matchups = [self._matchup_at(index) for index in range(len(self.points))]
        tallies = runner.play(matchups)
        rows = []
        seats = []
        for point, matchup, tally in zip(self.points, matchups, tallies, strict=True):
            about = {
                "strategy": point.player.label,
                "games": tally.deals * matchup.rotations,
                "fair_share": 1 / point.players,
            }
            rows.append(point.settings | about | entry_row(matchup, tally))
            seats += [point.settings | row for row in seat_rows(matchup, tally)]
        if self.baselines:
            for index, row in enumerate(rows):
                row |= self._difference(index, matchups[index], tallies[index], rows).columns("difference")
        return SweepResult(
            **self.common_fields(runner, self.games, deals_in(matchups)),
            strategy=str(self.strategy),
            field=self.arguments["field"],
            axes=self.axes,
            table=pd.DataFrame(rows),
            by_seat=pd.DataFrame(seats),
        )


EXPERIMENT = Sweep
sweep = as_function(SweepArguments, Sweep)
