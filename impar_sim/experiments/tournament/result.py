"""What `tournament` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.rate_wording import against_fair_share_in, standings
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.phrases import allowing_for, percent, some_of
from impar_sim.reporting.tables import COUNT, P_VALUE, RATE, STRATEGY, YES_NO, CaptionedTable, Columns
from impar_sim.stats.comparisons import best_row, estimate_in, estimates

if TYPE_CHECKING:
    from impar_sim.reporting.panels import Draw

_RANKING_COLUMNS: Columns = {
    "rank": COUNT,
    "strategy": STRATEGY,
    "win_rate": RATE,
    "games": COUNT,
    "beats_next": YES_NO,
    "p_next": P_VALUE,
}
_INVADER_COLUMNS: Columns = {"field": STRATEGY, "strategy": STRATEGY, "games": COUNT, "win_rate": RATE}
_LARGEST_POOL_IN_FULL = 6  # a table of every pair from a larger pool would run to hundreds of rows


@dataclass(kw_only=True, repr=False, eq=False)
class TournamentResult(Result):
    """`table` is the ranking. It rests on `lineups` of the `possible_lineups`: all of them if `exhaustive`."""

    kind = "tournament"
    players: int
    exhaustive: bool
    lineups: int
    possible_lineups: int
    population: int
    selection: float
    invasion: pd.DataFrame
    mixes: pd.DataFrame
    fixation: pd.DataFrame
    alpha_rank: pd.DataFrame
    trajectories: pd.DataFrame

    @property
    def _invaders(self) -> int:
        """How many strategies try to invade each field."""
        return len(self.table) - 1

    def _invasions(self) -> pd.DataFrame:
        """`invasion`, with the best fields and invaders first.

        Its column `sign` sets each invader against the fair share, allowing for the other invaders of that field.
        """
        rank = dict(zip(self.table.strategy, self.table["rank"], strict=True))
        signs = standings(estimates(self.invasion), self.players, among=self._invaders)
        rows = self.invasion.assign(rank=self.invasion.field.map(rank), sign=signs)
        return rows.sort_values(["rank", "win_rate"], ascending=[True, False])

    def _from_even_start(self) -> pd.DataFrame:
        return self.trajectories[self.trajectories.start == "even"]

    def _commonest_in_the_end(self) -> Any:
        """The row of the strategy with the largest share of the last generation, from an even start."""
        rows = self._from_even_start()
        return best_row(rows[rows.time == rows.time.max()], "share")

    def _beats_next(self, strategy: str) -> bool:
        return bool(self.table.set_index("strategy").beats_next[strategy])

    def _prevails(self, row: Any) -> bool:
        """Whether a strategy's share of a population is shown to be a majority.

        The share's interval comes from normal redraws, which a few games do not bear out, so the ranking must agree.
        """
        return row.share_low > 0.5 and self._beats_next(row.strategy)

    def _is_doubtful(self, row: Any) -> bool:
        """Whether a strategy's share is a majority by its interval, but the ranking does not agree."""
        return row.share_low > 0.5 and not self._beats_next(row.strategy)

    def _what_was_played(self) -> str:
        which = "all" if self.exhaustive else f"a balanced sample of {self.lineups:,} from the"
        return f"{self.players} players, {which} {self.possible_lineups:,} line-ups"

    def _shown_tables(self) -> list[CaptionedTable]:
        ranking = self.table.astype({"beats_next": object, "p_next": object})
        ranking.loc[ranking.index[-1], ["beats_next", "p_next"]] = None  # the last has no next
        return [
            CaptionedTable("Ranking against the pool (beats next: after Holm's correction)", ranking, _RANKING_COLUMNS),
            self._table_of_invaders(),
            CaptionedTable(
                "Share of time that a population plays each (alpha-rank)",
                self.alpha_rank,
                {"strategy": STRATEGY, "share": RATE},
            ),
        ]

    def _table_of_invaders(self) -> CaptionedTable:
        rows = self._invasions()
        caption = "One invader among copies of a field"
        if len(self.table) > _LARGEST_POOL_IN_FULL:
            rows = rows.drop_duplicates("field")
            caption = "The best lone invader of each field"
        shown = CaptionedTable(caption, rows, _INVADER_COLUMNS, {"strategy": "invader"})
        return against_fair_share_in(shown, self.players, self._invaders)

    def _findings(self) -> Findings:
        return {
            "ranking": self._who_ranks_first(),
            "invasion": self._who_invades_the_first(),
            "alpha_rank": self._where_a_population_settles(),
            "dynamics": self._who_takes_over(),
        }

    def _who_ranks_first(self) -> Finding:
        first = self.table.iloc[0]
        second = self.table.iloc[1]
        name = self._named(first.strategy)
        rates = estimates(self.table)
        evidence = (
            f"it wins {percent(rates[0], rates)} against the pool, "
            f"and {self._named(second.strategy)} {percent(rates[1], rates)}"
        )
        if first.beats_next:
            return Finding(f"{name} ranks first", evidence, first.strategy)
        return Finding(f"{name} ranks first, but not clearly", evidence)

    def _who_invades_the_first(self) -> Finding:
        field = self.table.strategy.iloc[0]
        invasions = self._invasions()
        rows = invasions[invasions.field == field]
        successes = rows[rows.sign == 1]
        if len(successes):
            best, *others = map(self._named, successes.strategy)
            rate = percent(estimate_in(successes.iloc[0]), estimates(self._table_of_invaders().table))
            evidence = f"alone at a table of them it wins {rate}, where the fair share is {1 / self.players:.1%}"
            if others:
                evidence += f". So can {some_of(others)}"
            return Finding(f"{best} can invade {self._named(field)}", evidence, best)
        undecided = [self._named(label) for label in rows.strategy[rows.sign == 0]]
        if undecided:
            outcome = f"for {some_of(undecided)} there is no clear effect{allowing_for(self._invaders)}"
        else:
            outcome = "every other strategy wins less than a fair share"
        return Finding(f"Nothing is shown to invade {self._named(field)}", f"alone at a table of them, {outcome}")

    def _where_a_population_settles(self) -> Finding:
        row = self.alpha_rank.iloc[0]
        name = self._named(row.strategy)
        shares = estimates(self.alpha_rank, "share")
        share = f"{percent(shares[0], shares)} of the time"
        if self._prevails(row):
            return Finding(f"A population settles on {name}", f"players who copy winners play it {share}", row.strategy)
        evidence = f"players who copy winners play {name} {share}"
        if self._is_doubtful(row):
            evidence += ", but the ranking does not bear that out"
        return Finding("No population is shown to settle", evidence)

    def _who_takes_over(self) -> Finding:
        row = self._commonest_in_the_end()
        shortlist = self.trajectories.strategy.nunique()
        among = f" among the best {shortlist} of {len(self.table)}" if shortlist < len(self.table) else ""
        if self._prevails(row):
            return Finding(f"From an even start{among}, {self._named(row.strategy)} takes over", subject=row.strategy)
        return Finding(f"No strategy clearly takes over{among}")

    def _charts(self) -> dict[str, "Draw"]:
        from impar_sim.experiments.tournament import charts

        order = list(self.table.strategy)
        settling_is_doubtful = self._is_doubtful(self.alpha_rank.iloc[0])
        takeover_is_doubtful = self._is_doubtful(self._commonest_in_the_end())
        return {
            "ranking": lambda ax: charts.ranking(ax, self.table, self.players, self.cheaters),
            "invasion": lambda ax: charts.invasion(ax, self._invasions(), order, self.players, self.cheaters),
            "alpha_rank": lambda ax: charts.alpha_rank(ax, self.alpha_rank, self.cheaters, settling_is_doubtful),
            "dynamics": lambda ax: charts.dynamics(
                ax, self._from_even_start(), order, self.cheaters, takeover_is_doubtful
            ),
        }
