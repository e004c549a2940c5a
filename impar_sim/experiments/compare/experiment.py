"""Checking and playing a request for `compare`."""

from dataclasses import replace
from typing import Unpack

import pandas as pd

from impar_sim.engine.setups import Setup
from impar_sim.experiments.base import Experiment, Shared, as_function, deals_for, read_games
from impar_sim.experiments.compare.result import A_BETTER, B_BETTER, EQUAL, UNDECIDED, CompareResult
from impar_sim.experiments.roster import Field, ModelFile, StrategyLike
from impar_sim.inputs import Count, real_number, switch
from impar_sim.running.matchups import Matchup, Tally
from impar_sim.running.runner import Runner
from impar_sim.stats.intervals import Estimate, difference_sums, spread_of
from impar_sim.stats.moments import mean_and_spread
from impar_sim.stats.sequential import confidence_sequence, unbounded_sequence
from impar_sim.stats.stopping import Look, unbiased_mean
from impar_sim.stats.tables import Row, measured_difference_spread, paired_rows, recombined_difference

# A run stops once the difference is this many times its interval's arm. At 1, a few runs would stop very early by
# luck, and report several times the true size.
CLEARANCE = 1.15
RATES_LEVEL = 0.975  # choosing when to stop costs each one's own intervals some coverage, and this pays for it


def next_analysis(deals: int) -> int:
    """The interim analyses are fixed in advance, so the stopping point cannot depend on the workers."""
    return deals + max(16, deals // 4)


def verdict_of(difference: Estimate, margin: float) -> str:
    if difference.low > 0:
        return A_BETTER
    if difference.high < 0:
        return B_BETTER
    return EQUAL if -margin < difference.low and difference.high < margin else UNDECIDED


def _mean_and_spread(matchup: Matchup, tally: Tally) -> tuple[float, float]:
    """A's win rate less B's, and the sum of the deals' squared deviations from it."""
    if tally.blocks:
        return recombined_difference(matchup, tally)
    if tally.moments:
        mean, spread, _ = mean_and_spread(tally.moments["difference"], 0)
        return mean, spread
    total, squares, most = difference_sums(tally.differences)
    return total / (most * tally.deals), spread_of(total, squares, tally.deals) / most**2


def _difference_in(matchup: Matchup, tally: Tally) -> Estimate:
    if tally.blocks or tally.moments:
        return unbounded_sequence(*_mean_and_spread(matchup, tally), tally.deals)
    return confidence_sequence(tally.differences)


def _look_at(deals: int, difference: Estimate, margin: float) -> Look:
    """The run goes on while the difference is too large to be within the margin, and too small to be sure of."""
    value, low, high = difference if difference.value >= 0 else difference.scaled(-1)
    return Look(deals, least=max(0.0, margin - (high - value)), most=CLEARANCE * (value - low))


def _rates_less(rows: list[Row], luck: float) -> pd.DataFrame:
    """A's and B's results, with the luck of the stop taken from the gap between their win rates.

    Each rate had a part in that luck in proportion to its variance.
    """
    rates = pd.DataFrame(rows)
    variances = (rates.win_rate_high - rates.win_rate_low) ** 2
    shifts = luck * variances / variances.sum() * [-1, 1]
    for name in ("win_rate", "win_rate_low", "win_rate_high"):
        rates[name] = (rates[name] + shifts).clip(min(0, rates[name].min()), max(1, rates[name].max()))
    return rates


class Compare(Experiment[CompareResult]):
    """Put A and then B in the same seats, on the same deals, against the same field, until the answer is known.

    Args:
        a: one strategy.
        b: the other.
        field: the strategy of every opponent, or a list with one for each.
        players: the table size; 4, or as the list implies.
        margin: a difference of win rates too small to matter.
        games: the limit, counting A's games and B's.
        adjust_luck: take the luck of the tiles out of win rates and mean scores, which narrows their intervals.
        model: a file from `train`, to judge that luck by. By default a shipped one.
        recombine: mix the rounds of different deals into more games, which narrows the intervals of win rates.
            It is refused if a strategy or a rule carries anything from one round to the next.
    """

    kind = "compare"

    def __init__(
        self,
        a: StrategyLike,
        b: StrategyLike,
        field: Field = "builtin.random",
        *,
        players: Count | None = None,
        margin: float = 0.002,
        games: Count = 10_000_000,
        adjust_luck: bool = False,
        model: ModelFile = None,
        recombine: bool = False,
        **shared: Unpack[Shared],
    ) -> None:
        super().__init__(**shared)
        self.recombine = switch("recombine", recombine)
        self.a, self.b, self.field = self.roster.add(a), self.roster.add(b), self.roster.field(field, players)
        self.margin = real_number("margin", margin, 0, 1)
        per_deal = 2 * (1 + len(self.field))
        games = read_games(games)
        self.deals = deals_for(games, per_deal)
        field = [player.label for player in self.field]
        self.examiner, luck = self.luck_remover(adjust_luck, model, Setup(1 + len(field), self.rules))
        self.plan(
            self.deals * per_deal,
            [Setup(1 + len(field), self.rules)],
            a=self.a.label,
            b=self.b.label,
            field=field,
            margin=self.margin,
            games=games,
            **luck,
        )

    def play(self, runner: Runner) -> CompareResult:
        matchup = self.against(self.a, self.field, self.deals, rival=self.b, examiner=self.examiner)
        tally = Tally()
        earlier: list[Look] = []
        path: list[Row] = []
        while True:
            stop = min(matchup.whole_blocks(next_analysis(tally.deals)), self.deals)
            tally += runner.play([replace(matchup, start=tally.deals, stop=stop)])[0]
            difference = _difference_in(matchup, tally)
            path.append({"games": tally.deals * matchup.games_per_deal, **difference.columns("difference")})
            look = _look_at(tally.deals, difference, self.margin)
            if tally.deals == self.deals or not look.least <= abs(difference.value) <= look.most:
                break
            earlier.append(look)
        verdict = verdict_of(difference, self.margin)
        mean, spread = _mean_and_spread(matchup, tally)
        if tally.blocks:
            spread = measured_difference_spread(matchup, tally)
        size = unbiased_mean(earlier, tally.deals, mean, spread / tally.deals)
        path[-1]["difference"] = min(max(size, difference.low), difference.high)
        return CompareResult(
            **self.common_fields(runner, tally.deals * matchup.games_per_deal, tally.deals),
            field=self.arguments["field"],
            margin=self.margin,
            verdict=verdict,
            table=pd.DataFrame(
                [
                    {
                        "a": self.a.label,
                        "b": self.b.label,
                        **path[-1],
                        "verdict": verdict,
                        "cheats": self.a.cheats or self.b.cheats,
                    }
                ]
            ),
            rates=_rates_less(paired_rows(matchup, tally, RATES_LEVEL), mean - path[-1]["difference"]),
            path=pd.DataFrame(path),
        )


compare = as_function(Compare)
