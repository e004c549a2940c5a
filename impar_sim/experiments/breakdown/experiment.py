"""Checking and playing a request for `breakdown`."""

import contextlib
import dataclasses
import itertools
import time
from collections.abc import Sequence
from os import PathLike
from typing import Any, Unpack

import pandas as pd

from impar_sim.analysis.game_tables import Layout
from impar_sim.analysis.groups import (
    Groups,
    check_count,
    check_sizes,
    groups_in,
    is_ordered,
    is_share,
    levels_of,
    table_of,
)
from impar_sim.engine.driver.history import History
from impar_sim.engine.rules import stored_rules
from impar_sim.errors import InputError, brief, notice, unknown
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

Names = str | Sequence[str]
_TRIAL_DEALS, _SLOW_TRIAL_DEALS = 256, 8
_NO_DEAL = "the table needs its column `deal`, since rows of one deal are not independent; keep it, and join on it"
_COUNTS = ("rows", "deals", "cheats")


@dataclasses.dataclass(frozen=True)
class _Question:
    """It reads games on whichever worker plays them."""

    by: list[str]
    of: list[str]
    derive: Derive | None
    layout: Layout | None = None

    @property
    def key(self) -> str:
        return repr(
            (self.by, self.of, self.derive and self.derive.fingerprint, self.layout and list(self.layout.dtypes))
        )

    def check_columns(self, columns: Sequence[str]) -> None:
        if "deal" not in columns:
            raise InputError(_NO_DEAL)
        for name in (name for name in self.by + self.of if name not in columns):
            if name == "win" and name in self.of:
                raise InputError("this table has no column 'win'; say what to take the mean of, as in of='points'")
            if self.layout and not self.derive and (others := self.layout.others_with(name)):
                raise InputError(f"column {name!r} is in another table; ask for rows={others[0]!r}")
            raise unknown("column", name, list(map(str, columns)))
        for name in (name for name in ["deal", *self.by, *self.of] if list(columns).count(name) > 1):
            raise InputError(f"the table has two columns named {name!r}; rename one")

    def groups_in(self, frame: pd.DataFrame) -> Groups:
        self.check_columns(frame.columns)
        return groups_in(frame, self.by, self.of)

    def derived(self, frame: pd.DataFrame) -> pd.DataFrame:
        return self.derive(frame) if self.derive else frame

    def tried_on(self, sample: pd.DataFrame) -> pd.DataFrame:
        """Whatever is wrong with the question shows here, before the long run."""
        if self.derive:
            self.derive.check(sample, lambda frame: list(self.groups_in(frame)))
        check_sizes(self.groups_in(derived := self.derived(sample.copy())))
        return derived

    def read(self, history: History) -> Tally:
        assert self.layout is not None
        frame = self.layout.frame_of(history, None if self.derive else ["deal", *self.by, *self.of])
        groups = self.groups_in(self.derived(frame))
        return Tally(moments=groups.sums, ranges=groups.ranges)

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
        self.frame = lineup if isinstance(lineup, pd.DataFrame) else None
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
        known = self.frame.attrs
        self.games, self.seed, self.rules = 0, known.get("seed"), stored_rules(known.get("rules"))  # type: ignore[assignment]
        self.arguments = {name: known[name] for name in ("lineup", "rows", "fixed_seats") if name in known} | about

    def _listed(self, names: list[str]) -> list[str]:
        """A flag or a job may give several in one text."""
        columns = () if self.frame is None else self.frame.columns
        return [part.strip() for name in names for part in ([name] if name in columns else split_list(name))]

    def _check(self, games: int) -> None:
        if not self.question.derive:
            dataclasses.replace(self.question, layout=self.layout).check_columns(list(self.layout.dtypes))

    def play(self, runner: Runner) -> BreakdownResult:
        if self.frame is not None:
            return self._of_frame(self.frame, runner)
        sample = self.question.tried_on(self._sample(runner))
        (tally,) = runner.play([dataclasses.replace(self.matchup, reader=self.question)])
        return self._result(
            Groups(tally.moments, tally.ranges), sample, self.common_fields(runner, self.games, tally.deals)
        )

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
        if "deal" not in frame:
            raise InputError(_NO_DEAL)
        deals = frame["deal"].unique()
        some = frame[frame["deal"].isin(deals[:_TRIAL_DEALS])].reset_index(drop=True)
        sample = self.question.tried_on(some)
        _note_joined_seeds(some)
        groups = self.question.groups_in(self.question.derived(frame.copy()) if self.question.derive else frame)
        runner.seconds = time.perf_counter() - began
        fields = self.common_fields(runner, frame["game"].nunique() if "game" in frame else len(deals), len(deals))
        return self._result(groups, sample, fields | {"cheaters": frame.attrs.get("cheaters", [])})

    def _result(self, groups: Groups, sample: pd.DataFrame, fields: dict[str, Any]) -> BreakdownResult:
        by, of = self.question.by, self.question.of
        if not groups.sums:
            raise InputError("there are no rows to break down; keep more of them, or play more games")
        whole = [name for name in of if pd.api.types.is_integer_dtype(sample[name])]  # such as points, 0 or 1 so far
        shares = [name for name in of if name not in whole and is_share(groups.ranges.get(name, ()))]
        ordered = [name for name in by if is_ordered(sample[name])]
        fields |= {"by": by, "of": of, "ordered": ordered, "shares": shares, "levels": levels_of(groups)}
        return BreakdownResult(**fields, table=table_of(groups, by, of, shares))


def _names_a_table(lineup: object) -> bool:
    first = lineup[0] if isinstance(lineup, list | tuple) and len(lineup) == 1 else lineup
    return isinstance(first, str | PathLike) and str(first).endswith((".csv", ".parquet"))


def _note_joined_seeds(sample: pd.DataFrame) -> None:
    """pandas drops `attrs` when it joins tables that differ in them."""
    keys = [name for name in ("deal", "game", "round", "dispute", "turn", "seat", "step") if name in sample]
    if "game" in keys and "seed" not in sample.attrs and sample.duplicated(keys).any():
        notice("some games are in the table twice; if they are from several seeds, give them new deal and game numbers")


def _check_names(by: list[str], of: list[str]) -> None:
    if not of:
        raise InputError("of names no column; give one to take the mean of, such as win")
    columns = [*by, *_COUNTS, *(name + end for name in of for end in ("", "_low", "_high", "_rows"))]
    for name in (name for name in columns if columns.count(name) > 1):
        raise InputError(f"the result would have two columns named {name!r}; give it once, or another name in derive")


breakdown = as_function(Breakdown)
