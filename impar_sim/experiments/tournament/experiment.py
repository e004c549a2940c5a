"""Checking and playing a request for `tournament`."""

import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Unpack

import numpy as np
import pandas as pd

from impar_sim.engine.setups import Setup, read_players
from impar_sim.errors import InputError
from impar_sim.experiments.base import Experiment, Shared, as_function, deals_for, read_games
from impar_sim.experiments.roster import StrategyLike, read_list
from impar_sim.experiments.tournament.result import TournamentResult
from impar_sim.inputs import Count, real_number, switch, whole_number
from impar_sim.running.matchups import Matchup, entries_of
from impar_sim.running.runner import Runner
from impar_sim.stats import metagame
from impar_sim.stats.ranking import Lineup, LineupResult, ranking_rows

MAX_POOL = 30
MAX_LINEUPS = 50_000
FEWEST_BLOCKS = 10
FEWEST_DEALS = 2  # a line-up's variance needs two


def all_lineups(members: Iterable[int], players: int) -> list[Lineup]:
    return list(itertools.combinations_with_replacement(sorted(members), players))


def balanced_sample(pool: int, players: int, blocks: int, seed: int) -> list[Lineup]:
    """Each block draws one line-up and shifts it through the whole pool, so all get the same number of seats."""
    generator = np.random.default_rng(seed)
    lineups = []
    for _ in range(blocks):
        order, places = generator.permutation(pool), generator.integers(pool, size=players)
        lineups += [tuple(sorted(order[(places + shift) % pool].tolist())) for shift in range(pool)]
    return lineups


class Tournament(Experiment[TournamentResult]):
    """Rank strategies by their win rate against opponents drawn evenly from the pool, themselves included.

    Args:
        pool: 2 to 30 strategies.
        players: the table size.
        games: in all, spread evenly over the line-ups. Each gets at least two deals.
        max_lineups: with more possible line-ups than this, a balanced sample of about this many is played.
        shortlist: how many of the best enter the replicator trajectories, 2 to 6.
        population: its size in the Moran process.
        selection: how strongly that process favours winning. Payoffs are win rates in fair shares.
        recombine: mix the rounds of different deals into more games, which narrows the intervals of win rates.
            It is refused if a strategy or a rule carries anything from one round to the next.
    """

    kind = "tournament"

    def __init__(
        self,
        pool: Sequence[StrategyLike],
        *,
        players: Count = 4,
        games: Count = 1_000_000,
        max_lineups: Count = 5000,
        shortlist: Count = 4,
        population: Count = 50,
        selection: float = 1.0,
        recombine: bool = False,
        **shared: Unpack[Shared],
    ) -> None:
        super().__init__(**shared)
        self.recombine = switch("recombine", recombine)
        given = read_list("pool", pool)
        if not 2 <= len(given) <= MAX_POOL:
            fix = "rank them in groups first, and enter each group's best" if len(given) > 2 else "add another"
            raise InputError(f"a pool needs 2 to {MAX_POOL} strategies, and this has {len(given):,}; {fix}")
        self.pool = [self.roster.add(each) for each in given]
        labels = [player.label for player in self.pool]
        if repeated := [label for label in labels if labels.count(label) > 1]:
            raise InputError(f"{repeated[0]!r} is in the pool twice; name each strategy once")
        size, self.players = len(labels), read_players(players)
        most = whole_number("max_lineups", max_lineups, 1, MAX_LINEUPS)
        self.shortlist = min(size, whole_number("shortlist", shortlist, 2, 6))
        self.population = whole_number("population", population, self.players, 1000)
        self.selection = real_number("selection", selection, 0, 100)

        self.possible = math.comb(size + self.players - 1, self.players)
        self.blocks = max(FEWEST_BLOCKS, most // size)
        self.exhaustive = self.possible <= max(most, self.blocks * size)
        if self.exhaustive:
            lineups = self.possible - size
        else:
            pairs = math.comb(size, 2) - math.comb(self.shortlist, 2)
            listed = math.comb(self.shortlist + self.players - 1, self.players) - self.shortlist
            lineups = self.blocks * size + pairs * (self.players - 1) + listed
        games = read_games(games)
        self.deals = max(FEWEST_DEALS, deals_for(games, lineups * self.players))
        self.plan(
            self.deals * lineups * self.players,
            [Setup(self.players, self.rules)],
            pool=labels,
            players=self.players,
            games=games,
            max_lineups=most,
            shortlist=self.shortlist,
            population=self.population,
            selection=self.selection,
        )

    def play(self, runner: Runner) -> TournamentResult:
        size, labels = len(self.pool), self.arguments["pool"]
        if self.exhaustive:
            ranked = self._play(runner, all_lineups(range(size), self.players), None)
        else:
            sample = balanced_sample(size, self.players, self.blocks, self.seed)
            ranked = self._play(runner, sample, range(size**self.players, size**self.players + len(sample)))
        ranking = ranking_rows(ranked, labels, self.exhaustive)
        shortlist = sorted(labels.index(row["strategy"]) for row in ranking[: self.shortlist])
        extra = []
        if not self.exhaustive:
            groups = [*itertools.combinations(range(size), 2), shortlist]
            needed = dict.fromkeys(lineup for group in groups for lineup in all_lineups(group, self.players))
            extra = self._play(runner, list(needed), None)
        known = {each.lineup: each for each in extra or ranked}
        mixes = pd.DataFrame(metagame.mix_rows(known, labels, self.players))
        deals = sum(each.deals for each in ranked + extra)
        return TournamentResult(
            **self.common_fields(runner, deals * self.players, deals),
            players=self.players,
            exhaustive=self.exhaustive,
            lineups=len(ranked),
            possible_lineups=self.possible,
            population=self.population,
            selection=self.selection,
            table=pd.DataFrame(ranking),
            mixes=mixes,
            invasion=mixes[mixes.copies == 1].drop(columns="copies").reset_index(drop=True),
            **metagame.takeover_tables(known, labels, self.players, self.population, self.selection, self.seed),
            trajectories=metagame.trajectories(known, labels, all_lineups(shortlist, self.players), self.seed),
        )

    def _play(self, runner: Runner, lineups: list[Lineup], streams: Iterable[int] | None) -> list[LineupResult]:
        """Each line-up has its own deals, so that their errors are independent. One of a single strategy needs none."""
        if streams is None:
            streams = [sum(member * len(self.pool) ** place for place, member in enumerate(each)) for each in lineups]
        matchup = functools.partial(Matchup, rules=self.rules, seed=self.seed, recombine=bool(self.recombine))
        matchups = [
            matchup(*entries_of([self.pool[member] for member in lineup]), stop=self.deals, stream=stream)
            for lineup, stream in zip(lineups, streams, strict=True)
            if len(set(lineup)) > 1
        ]
        tallies = iter(runner.play(matchups))
        return [LineupResult.of(lineup, next(tallies) if len(set(lineup)) > 1 else None) for lineup in lineups]


tournament = as_function(Tournament)
