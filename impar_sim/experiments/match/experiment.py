"""Checking and playing a request for `match`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from impar_sim.engine.setups import Setup
from impar_sim.errors import InputError, notice
from impar_sim.experiments.base import Experiment, Shared, as_function, deals_for, read_games
from impar_sim.experiments.match.result import MatchResult
from impar_sim.experiments.roster import ModelFile, StrategyLike
from impar_sim.inputs import MAX_GAMES, Count, real_number, switch
from impar_sim.running.matchups import Matchup, Tally, entries_of
from impar_sim.running.runner import Runner
from impar_sim.stats import tables
from impar_sim.stats.intervals import LEVEL

DEFAULT_GAMES = 100_000
MAX_PER_GAME = 2_000_000
FIRST_STAGE = 64  # deals
# How many times over a stage may multiply the deals. A few blocks overstate the spread, so they take smaller steps.
MOST_GROWTH, RECOMBINED_GROWTH = 16, 2
STOPPED_LEVEL = 0.96  # choosing when to stop costs a little coverage, and this pays for it


class Match(Experiment[MatchResult]):
    """Play one line-up, and estimate each strategy's and each seat's win rate and mean score.

    Args:
        lineup: 2 to 6 strategies or names, one for each player.
        games: rounded up to whole deals; 100,000 by default. With `precision`, it is the limit.
        fixed_seats: seat the line-up as given, and play each deal once instead of once per seat.
        precision: play until every win rate is known to plus or minus this much.
        statistics: also collect the game's own statistics.
        per_game: also keep a row for each seat of each game.
        adjust_luck: take the luck of the tiles out of win rates and mean scores, which narrows their intervals.
        model: a file from `train`, to judge that luck by. By default a shipped one.
        recombine: mix the rounds of different deals into more games, which narrows the intervals of win rates.
            It is refused if a strategy or a rule carries anything from one round to the next.
    """

    kind = "match"

    def __init__(
        self,
        lineup: Sequence[StrategyLike],
        games: Count | None = None,
        *,
        fixed_seats: bool = False,
        precision: float | None = None,
        statistics: bool = False,
        per_game: bool = False,
        adjust_luck: bool = False,
        model: ModelFile = None,
        recombine: bool = False,
        **shared: Unpack[Shared],
    ) -> None:
        super().__init__(**shared)
        self.recombine = switch("recombine", recombine)
        self.lineup = self.roster.lineup(lineup)
        self.fixed_seats = switch("fixed_seats", fixed_seats)
        self.precision = None if precision is None else real_number("precision", precision, 2e-6, 0.5)
        self.statistics, self.per_game = switch("statistics", statistics), switch("per_game", per_game)
        per_deal = 1 if self.fixed_seats else len(self.lineup)
        if games is None:  # no measure spreads more than a coin does, so this many deals always reach the precision
            games = min(MAX_GAMES, per_deal * math.ceil(1.1 / self.precision**2)) if self.precision else DEFAULT_GAMES
        games = read_games(games)
        self.deals = deals_for(games, per_deal)
        most = MAX_PER_GAME * 3 // max(3, self.rules.rounds)
        if self.per_game and self.deals * per_deal > most + per_deal:
            raise InputError(
                f"per_game would hold {self.deals * per_deal:,} games in memory, and the limit is {most:,}; "
                "ask for fewer games, or for statistics, which have no limit"
            )
        self.examiner, luck = self.luck_remover(adjust_luck, model, Setup(len(self.lineup), self.rules))
        self.plan(
            self.deals * per_deal,
            [Setup(len(self.lineup), self.rules)],
            lineup=[player.label for player in self.lineup],
            games=games,
            fixed_seats=self.fixed_seats,
            precision=self.precision,
            statistics=self.statistics,
            per_game=self.per_game,
            **luck,
        )

    def matchup(self) -> Matchup:
        collect: Any = frozenset((["statistics"] if self.statistics else []) + (["seats"] if self.per_game else []))
        options = {"fixed_seats": self.fixed_seats, "collect": collect, "examiner": self.examiner}
        return Matchup(
            *entries_of(self.lineup), self.rules, self.seed, self.deals, recombine=bool(self.recombine), **options
        )

    def play(self, runner: Runner) -> MatchResult:
        matchup, level = self.matchup(), STOPPED_LEVEL if self.precision else LEVEL
        tally = _play_to(self.precision, matchup, runner) if self.precision else runner.play([matchup])[0]
        return MatchResult(
            **self.common_fields(runner, tally.deals * matchup.rotations, tally.deals),
            lineup=self.arguments["lineup"],
            fixed_seats=self.fixed_seats,
            precision=self.precision,
            table=pd.DataFrame(tables.strategy_rows(matchup, tally, level)),
            by_seat=pd.DataFrame(tables.seat_rows(matchup, tally, level)),
            per_game=tables.per_game_table(matchup, tally) if self.per_game else None,
            **(tables.statistics_tables(matchup, tally) if self.statistics else {}),
        )


def _play_to(precision: float, matchup: Matchup, runner: Runner) -> Tally:
    """Play in stages, each sized from those before, so that the stopping point depends on the seed alone."""
    tally, target = Tally(), FIRST_STAGE
    while True:
        tally += runner.play(
            [replace(matchup, start=tally.deals, stop=min(matchup.whole_blocks(target), matchup.stop))]
        )[0]
        rows = tables.strategy_rows(matchup, tally, STOPPED_LEVEL) + tables.seat_rows(matchup, tally, STOPPED_LEVEL)
        widest = max(row["win_rate_high"] - row["win_rate_low"] for row in rows) / 2
        if widest <= precision:
            return tally
        if tally.deals == matchup.stop:
            notice(f"the game limit came first: win rates are known to ±{widest:.2g}, not ±{precision:g}")
            return tally
        target = math.ceil(
            tally.deals * min(RECOMBINED_GROWTH if matchup.recombine else MOST_GROWTH, 1.02 * (widest / precision) ** 2)
        )


match = as_function(Match)
