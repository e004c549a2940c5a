"""Checking and playing a request for `breakdown`."""

import contextlib
import dataclasses
import itertools
import time
from collections.abc import Sequence
from os import PathLike
from typing import Any, Unpack

import pandas as pd

from impar_sim.engine.driver.history import History
from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, brief, unknown
from impar_sim.experiments.base import Experiment, Shared, as_function
from impar_sim.experiments.breakdown.deriving import Derive, DeriveLike
from impar_sim.experiments.breakdown.result import BreakdownResult
from impar_sim.experiments.repeats import RepeatWatch
from impar_sim.experiments.roster import StrategyLike
from impar_sim.experiments.simulate.experiment import USUAL_GAMES, Simulation
from impar_sim.inputs import Count, split_list
from impar_sim.running.histories import histories
from impar_sim.running.matchups import Tally
from impar_sim.running.runner import Runner
from impar_sim.stats import origins
from impar_sim.stats.column_types import widened
from impar_sim.stats.game_tables import TABLES, Layout, column_names, is_a_count
from impar_sim.stats.groups import check_sizes, groups_in, is_share, levels_of, ordered_columns, table_of
from impar_sim.stats.levels import check_count

Names = str | Sequence[str]
_TRIAL_DEALS, _SLOW_TRIAL_DEALS = 256, 8


@dataclasses.dataclass(frozen=True)
class _Question:
    """It reads games on whichever worker plays them."""

    by: list[str]
    of: list[str]
    derive: Derive | None
    layout: Layout | None = None

    @property
    def key(self) -> str:
        return repr((self.by, self.of, self.derive and self.derive.fingerprint, self.layout))

    def check_columns(self, columns: Sequence[str]) -> None:
        for name in self.by + self.of:
            if name == "win" and name in self.of and name not in columns:
                raise InputError("this table has no column 'win'; say what to take the mean of, as in of='points'")
            if name not in columns:
                raise unknown("column", name, list(map(str, columns)))
            if list(columns).count(name) > 1:
                raise InputError(f"the table has two columns named {name!r}; rename one")

    def groups_in(self, frame: pd.DataFrame) -> Tally:
        origins.check_deals(frame)
        self.check_columns(frame.columns)
        return groups_in(frame, self.by, self.of)

    def answer(self, frame: pd.DataFrame) -> Tally:
        """For whole deals of one seed. The frame is left as it is, and `derive` gets it as `simulate` would give it."""
        if self.derive:
            frame = self.derive(widened(frame.reset_index(drop=True)))
        return self.groups_in(frame)

    def try_on(self, sample: pd.DataFrame) -> None:
        """Whatever is wrong with the question shows here, before the long run."""
        if self.derive:
            self.derive.check(widened(sample.reset_index(drop=True)), self._summary)
        check_sizes(self.answer(sample))

    def _summary(self, frame: pd.DataFrame) -> list[Any]:
        groups = self.groups_in(frame)
        return [groups.moments, groups.ranges, levels_of(groups, self.by)]

    def read(self, history: History) -> Tally:
        assert self.layout is not None
        if self.derive:
            return self.groups_in(self.derive(self.layout.frame_of(history)))
        return groups_in(self.layout.narrow_frame_of(history, ["deal", *self.by, *self.of]), self.by, self.of)

    def check(self, so_far: Tally) -> None:
        check_count(len(so_far.moments), self.by)


def _names(what: str, given: Names) -> list[str]:
    names = [given] if isinstance(given, str) else list(given) if isinstance(given, Sequence) else [given]
    if not all(isinstance(each, str) for each in names):
        raise InputError(f"{what} must be a column's name, or a list of them; got {brief(given)}")
    return names


class Breakdown(Simulation):
    """Means by group, with intervals. It shows what goes together, and not what causes what.

    Args:
        lineup: a DataFrame from `simulate`, or else 2 to 6 strategies, whose games are taken as they are played.
        games: for a line-up; 100,000 by default, and any number in the same memory.
        rows: for a line-up: "seats", which is the default, "racks", "disputes" or "plays".
        by: the columns whose values make the groups.
        of: the columns to give the means of.
        derive: a function from a DataFrame of whole deals to a DataFrame, which adds columns or keeps some rows. It
            must treat each deal by itself. It may also be the name of a function in a plug-in.
        fixed_seats: for a line-up: seat it as given, and play each deal once.
    """

    kind = "breakdown"

    def __init__(
        self,
        lineup: pd.DataFrame | Sequence[StrategyLike],
        games: Count | None = None,
        *,
        rows: str | None = None,
        by: Names = (),
        of: Names = "win",
        derive: DeriveLike = None,
        fixed_seats: bool = False,
        **shared: Unpack[Shared],
    ) -> None:
        Experiment.__init__(self, **shared)
        self.frame = origins.with_deal_as_column(lineup) if isinstance(lineup, pd.DataFrame) else None
        by, of = (self._listed(_names(*each)) for each in (("by", by), ("of", of)))
        _check_names(by, of)
        self.question = _Question(by, of, None if derive is None else Derive(derive))
        about = {"by": by, "of": of, "derive": self.question.derive and self.question.derive.name}
        if self.question.derive:
            self.other_code[self.question.derive.name] = self.question.derive.fingerprint
        if self.frame is None:
            if _names_a_table(lineup):
                raise InputError("give a line-up to play; a saved table must be read with pandas first")
            self._plan(lineup, USUAL_GAMES if games is None else games, rows or "seats", fixed_seats, **about)
            self.question = dataclasses.replace(self.question, layout=self.layout)
            return
        if isinstance(games, str | list) and set(_names("by", games)) <= set(self.frame.columns):
            raise InputError(f"name the columns to group by, as in breakdown(table, by={games!r})")
        given = {"games": games, "rows": rows, "fixed_seats": fixed_seats or None} | dict(shared)
        for name in ("games", "rows", "fixed_seats", "seed", "rules", "executor"):
            if given.get(name) is not None:
                raise InputError(f"{name} is for games that are still to be played; with a DataFrame, leave it out")
        self.games = 0
        self.seed = None  # type: ignore[assignment]  # the table may have several
        self.rules = origins.rules_in(self.frame)
        self.arguments = about

    def _listed(self, names: list[str]) -> list[str]:
        """A flag or a job may give several in one text."""
        columns = () if self.frame is None else self.frame.columns
        return [part.strip() for name in names for part in ([name] if name in columns else split_list(name))]

    def _check(self, setup: Setup, games: int) -> None:
        if self.question.derive:
            return
        names = {rows: column_names(rows, setup) for rows in TABLES}
        for name in self.question.by + self.question.of:
            others = [rows for rows in TABLES if name in names[rows]]
            if others and self.rows not in others and name != "win":
                raise InputError(f"column {name!r} is in another table; ask for rows={others[0]!r}")
        self.question.check_columns(names[self.rows])

    def play(self, runner: Runner) -> BreakdownResult:
        if self.frame is not None:
            return self._of_frame(self.frame, runner)
        self.question.try_on(self._sample(runner))
        (tally,) = runner.play([dataclasses.replace(self.matchup, reader=self.question)])
        return self._result(tally, self.common_fields(runner, self.games, tally.deals))

    def _sample(self, runner: Runner) -> pd.DataFrame:
        slow = self.matchup.interpreted or any(player.depth for player in self.matchup.entries)
        trial = dataclasses.replace(
            self.matchup, stop=min(self.matchup.stop, _SLOW_TRIAL_DEALS if slow else _TRIAL_DEALS)
        )
        with contextlib.closing(histories(trial, runner.uncounted())) as played:
            RepeatWatch().see((first := next(played)).games_of_first_deal())
            return pd.concat(map(self.layout.frame_of, itertools.chain([first], played)), ignore_index=True)

    def _of_frame(self, frame: pd.DataFrame, runner: Runner) -> BreakdownResult:
        began = time.perf_counter()
        groups = Tally()
        seeds: list[Any] = []
        games = deals = 0
        for seed, rows in origins.by_seed(frame):
            own_deals = rows["deal"].unique()
            if deals < _TRIAL_DEALS:
                self.question.try_on(rows[rows["deal"].isin(own_deals[:_TRIAL_DEALS])])
            groups += self.question.answer(rows)
            seeds.append(seed)
            games += origins.count_games(rows)
            deals += len(own_deals)
        runner.seconds = time.perf_counter() - began
        fields = self.common_fields(runner, games, deals) | {"cheaters": sorted(origins.cheaters_in(frame))}
        if all(map(pd.api.types.is_integer, seeds)):
            fields |= {"seed": int(seeds[0])} if len(seeds) == 1 else {"seeds": list(map(int, seeds))}
        lineups, rules = origins.texts_in(frame, "lineup"), origins.texts_in(frame, "rules")
        if "lineup" in frame.attrs and len(lineups) < 2 and len(rules) < 2:
            asked = {name: frame.attrs[name] for name in ("lineup", "rows", "fixed_seats") if name in frame.attrs}
            fields["arguments"] = asked | self.arguments
        elif lineups:
            fields |= {"lineups": lineups, "rule_sets": rules}
        return self._result(groups, fields)

    def _result(self, groups: Tally, fields: dict[str, Any]) -> BreakdownResult:
        by, of = self.question.by, self.question.of
        if not groups.moments:
            raise InputError("there are no rows to break down; keep more of them, or play more games")
        return BreakdownResult(
            **fields,
            by=by,
            of=of,
            table=table_of(groups, by, of),
            ordered=ordered_columns(groups, by),
            shares=[name for name in of if is_share(groups, name) and not is_a_count(name)],
            levels=levels_of(groups, by),
        )


def _names_a_table(lineup: object) -> bool:
    first = lineup[0] if isinstance(lineup, list | tuple) and len(lineup) == 1 else lineup
    return isinstance(first, str | PathLike) and str(first).endswith((".csv", ".parquet"))


def _check_names(by: list[str], of: list[str]) -> None:
    if not of:
        raise InputError("of names no column; give one to take the mean of, such as win")
    columns = [*by, "rows", "deals", *(name + end for name in of for end in ("", "_low", "_high", "_rows"))]
    for name in (name for name in columns if columns.count(name) > 1):
        raise InputError(f"the result would have two columns named {name!r}; give it once, or another name in derive")


breakdown = as_function(Breakdown)
