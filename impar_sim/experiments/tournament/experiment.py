"""Planning and playing a `tournament`."""

import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from impar_sim.engine.setups import Setup, read_players
from impar_sim.errors import InputError
from impar_sim.experiments.shared.experiment import Experiment, Plan, as_function, deals_for
from impar_sim.experiments.shared.roster import read_list
from impar_sim.experiments.tournament.arguments import MAX_POOL, TournamentArguments
from impar_sim.experiments.tournament.result import TournamentResult
from impar_sim.inputs import whole_number
from impar_sim.running.matchups import Matchup, entries_of
from impar_sim.running.runner import Runner
from impar_sim.stats import metagame
from impar_sim.stats.ranking import Lineup, LineupResult, ranking_rows
from impar_sim.strategies.compiling.player import Player

MAX_POPULATION = 1000
FEWEST_BLOCKS = 10
FEWEST_DEALS = 2  # a line-up's variance needs two


def all_lineups(members: Iterable[int], players: int) -> list[Lineup]:
    """Every way to fill a table from these members of the pool, whatever the seating."""
    return list(itertools.combinations_with_replacement(sorted(members), players))


def balanced_sample(pool: int, players: int, blocks: int, seed: int) -> list[Lineup]:
    """Each block draws one line-up and shifts it through the whole pool, so all get the same number of seats."""
    generator = np.random.default_rng(seed)
    lineups = []
    for _ in range(blocks):
        order = generator.permutation(pool)
        places = generator.integers(pool, size=players)
        for shift in range(pool):
            members = order[(places + shift) % pool]
            lineups.append(tuple(sorted(members.tolist())))
    return lineups


def _is_mixed(lineup: Lineup) -> bool:
    """Whether it has more than one strategy. Copies of one win their fair share, so they need no games."""
    return len(set(lineup)) > 1


class Tournament(Experiment[TournamentResult]):
    """A pool plays every line-up, or a balanced sample if there are too many."""

    declared = TournamentArguments

    def plan(self) -> Plan:
        asked = self.asked
        self.pool = asked.pool = self._read_pool(asked.pool)
        self.players = asked.players = read_players(asked.players)
        size = len(self.pool)
        asked.shortlist = min(size, asked.shortlist)
        asked.population = whole_number("population", asked.population, self.players, MAX_POPULATION)

        self.possible = math.comb(size + self.players - 1, self.players)
        self.blocks = max(FEWEST_BLOCKS, asked.max_lineups // size)
        self.exhaustive = self.possible <= max(asked.max_lineups, self.blocks * size)
        per_deal = self._most_lineups() * self.players
        self.deals = max(FEWEST_DEALS, deals_for(asked.games, per_deal))
        return Plan(self.deals * per_deal, [Setup(self.players, self.rules)])

    def _read_pool(self, written: Any) -> list[Player]:
        given = read_list("pool", written)
        if not 2 <= len(given) <= MAX_POOL:
            fix = "rank them in groups first, and enter each group's best" if len(given) > 2 else "add another"
            raise InputError(f"a pool needs 2 to {MAX_POOL} strategies, and this has {len(given):,}; {fix}")
        pool = [self.roster.add(each) for each in given]
        labels = [player.label for player in pool]
        for label in labels:
            if labels.count(label) > 1:
                raise InputError(f"{label!r} is in the pool twice; name each strategy once")
        return pool

    def _most_lineups(self) -> int:
        """How many mixed line-ups it may play. After a sample come all those of each pair, and of the shortlist."""
        size = len(self.pool)
        shortlist = self.asked.shortlist
        if self.exhaustive:
            return self.possible - size
        other_pairs = math.comb(size, 2) - math.comb(shortlist, 2)
        of_shortlist = math.comb(shortlist + self.players - 1, self.players) - shortlist
        return self.blocks * size + other_pairs * (self.players - 1) + of_shortlist

    def play(self, runner: Runner) -> TournamentResult:
        asked = self.asked
        labels = self.arguments["pool"]
        ranked = self._play_for_ranking(runner)
        ranking = ranking_rows(ranked, labels, self.exhaustive)
        shortlist = sorted(labels.index(row["strategy"]) for row in ranking[: asked.shortlist])
        extra = [] if self.exhaustive else self._play_for_dynamics(runner, shortlist)
        known = {each.lineup: each for each in extra or ranked}
        mixes = pd.DataFrame(metagame.mix_rows(known, labels, self.players))
        deals = sum(each.deals for each in ranked + extra)
        return TournamentResult(
            **self.common_fields(runner, deals * self.players, deals),
            players=self.players,
            exhaustive=self.exhaustive,
            lineups=len(ranked),
            possible_lineups=self.possible,
            population=asked.population,
            selection=asked.selection,
            table=pd.DataFrame(ranking),
            mixes=mixes,
            invasion=mixes[mixes.copies == 1].drop(columns="copies").reset_index(drop=True),
            **metagame.takeover_tables(known, labels, self.players, asked.population, asked.selection, self.seed),
            trajectories=metagame.trajectories(known, labels, all_lineups(shortlist, self.players), self.seed),
        )

    def _play_for_ranking(self, runner: Runner) -> list[LineupResult]:
        size = len(self.pool)
        if self.exhaustive:
            lineups = all_lineups(range(size), self.players)
            return self._play(runner, lineups, map(self._stream_of, lineups))
        sample = balanced_sample(size, self.players, self.blocks, self.seed)
        first_free_stream = size**self.players  # a sample may repeat a line-up, which must then get other deals
        return self._play(runner, sample, range(first_free_stream, first_free_stream + len(sample)))

    def _play_for_dynamics(self, runner: Runner, shortlist: list[int]) -> list[LineupResult]:
        """Every line-up of each pair, and of the shortlist. A sample does not have them all."""
        groups = [*itertools.combinations(range(len(self.pool)), 2), shortlist]
        lineups = list(dict.fromkeys(lineup for group in groups for lineup in all_lineups(group, self.players)))
        return self._play(runner, lineups, map(self._stream_of, lineups))

    def _stream_of(self, lineup: Lineup) -> int:
        """A number that no other line-up has: its members, read as digits."""
        return sum(member * len(self.pool) ** place for place, member in enumerate(lineup))

    def _play(self, runner: Runner, lineups: list[Lineup], streams: Iterable[int]) -> list[LineupResult]:
        """Each line-up has its own stream of deals, so that their errors are independent."""
        matchups = [
            self._matchup(lineup, stream) for lineup, stream in zip(lineups, streams, strict=True) if _is_mixed(lineup)
        ]
        tallies = iter(runner.play(matchups))
        return [LineupResult.of(lineup, next(tallies) if _is_mixed(lineup) else None) for lineup in lineups]

    def _matchup(self, lineup: Lineup, stream: int) -> Matchup:
        players = [self.pool[member] for member in lineup]
        return Matchup(
            *entries_of(players), self.rules, self.seed, self.deals, stream=stream, collectors=self.collectors
        )


EXPERIMENT = Tournament
tournament = as_function(TournamentArguments, Tournament)
