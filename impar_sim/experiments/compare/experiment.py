"""Planning and playing a request for `compare`."""

from dataclasses import replace

import pandas as pd

from impar_sim.engine.setups import Setup
from impar_sim.experiments.compare.arguments import CompareArguments
from impar_sim.experiments.compare.result import A_BETTER, B_BETTER, EQUAL, UNDECIDED, CompareResult
from impar_sim.experiments.shared.experiment import Experiment, Plan, as_function, deals_for
from impar_sim.running.blocks import Blocks, Recombiner
from impar_sim.running.collectors import Paired
from impar_sim.running.matchups import Matchup
from impar_sim.running.runner import Runner
from impar_sim.running.tallies import Tally
from impar_sim.stats.intervals import Estimate, difference_sums, spread_of
from impar_sim.stats.moments import Moments, mean_and_spread
from impar_sim.stats.sequential import confidence_sequence, unbounded_sequence
from impar_sim.stats.stopping import Look, unbiased_mean
from impar_sim.stats.tables import Row, measured_difference_spread, paired_rows, recombined_difference

# A run stops once the difference is this many times its interval's arm. At 1, a few runs would stop very early by
# luck, and report several times the true size.
CLEARANCE = 1.15
RATES_LEVEL = 0.975  # choosing when to stop costs each one's own intervals some coverage, and this pays for it


def next_analysis(deals: int) -> int:
    """The deals at the next interim analysis. They are fixed in advance, so no stop depends on the workers."""
    return deals + max(16, deals // 4)


def verdict_of(difference: Estimate, margin: float) -> str:
    if difference.low > 0:
        return A_BETTER
    if difference.high < 0:
        return B_BETTER
    if -margin < difference.low and difference.high < margin:
        return EQUAL
    return UNDECIDED


def _mean_and_spread(matchup: Matchup, tally: Tally) -> tuple[float, float]:
    """A's win rate less B's, and the sum of the deals' squared deviations from it."""
    if Blocks in tally:
        return recombined_difference(matchup, tally)
    if Moments in tally:
        mean, spread, _ = mean_and_spread(tally[Moments].by_name["difference"], 0)
        return mean, spread
    total, squares, most = difference_sums(tally[Paired].differences)
    return total / (most * tally.deals), spread_of(total, squares, tally.deals) / most**2


def _difference_in(matchup: Matchup, tally: Tally) -> Estimate:
    """A's win rate less B's, with an interval that holds whenever the run stops."""
    if Blocks in tally or Moments in tally:
        return unbounded_sequence(*_mean_and_spread(matchup, tally), tally.deals)
    return confidence_sequence(tally[Paired].differences)


def _look_at(deals: int, difference: Estimate, margin: float) -> Look:
    """The run goes on while the difference is too large to be within the margin, and too small to be sure of."""
    value, low, high = difference if difference.value >= 0 else difference.scaled(-1)
    return Look(deals, least=max(0.0, margin - (high - value)), most=CLEARANCE * (value - low))


def _rates_without_luck(rows: list[Row], luck: float) -> pd.DataFrame:
    """A's and B's results, with the luck of the stop taken from the gap between their win rates.

    Each rate had a part in that luck in proportion to its variance.
    """
    rates = pd.DataFrame(rows)
    variances = (rates.win_rate_high - rates.win_rate_low) ** 2
    shifts = luck * variances / variances.sum() * [-1, 1]
    for name in ("win_rate", "win_rate_low", "win_rate_high"):
        lowest = min(0, rates[name].min())  # a rate that is adjusted for luck may already lie outside 0 to 1
        highest = max(1, rates[name].max())
        rates[name] = (rates[name] + shifts).clip(lowest, highest)
    return rates


class Compare(Experiment[CompareResult]):
    """A and B play the same deals in stages, until the difference between them is clear or too small to matter."""

    declared = CompareArguments

    def plan(self) -> Plan:
        asked = self.asked
        asked.a = self.roster.add(asked.a)
        asked.b = self.roster.add(asked.b)
        asked.field = self.roster.field(asked.field, asked.players)
        setup = Setup(1 + len(asked.field), self.rules)
        per_deal = 2 * setup.players
        self.deals = deals_for(asked.games, per_deal)
        self.examiner = self.luck_remover(setup)
        self.recombine_by_default(setup)
        return Plan(self.deals * per_deal, [setup])

    def _stage_after(self, deals: int) -> Matchup:
        """The games up to the next analysis. Nobody knows which is the last, so any blocks grow with the run."""
        asked = self.asked
        target = next_analysis(deals)
        matchup = self.against(asked.a, asked.field, target, start=deals, rival=asked.b, collectors=())
        matchup = matchup.collecting(Recombiner.for_run_of(target) if self.recombine else self.examiner)
        return replace(matchup, stop=min(deals + matchup.whole_blocks(target - deals), self.deals))

    def play(self, runner: Runner) -> CompareResult:
        asked = self.asked
        tally = Tally()
        earlier: list[Look] = []
        path: list[Row] = []
        while True:
            matchup = self._stage_after(tally.deals)
            tally += runner.play([matchup])[0]
            difference = _difference_in(matchup, tally)
            path.append({"games": tally.deals * matchup.games_per_deal, **difference.columns("difference")})
            look = _look_at(tally.deals, difference, asked.margin)
            is_in_doubt = look.least <= abs(difference.value) <= look.most
            if tally.deals == self.deals or not is_in_doubt:
                break
            earlier.append(look)

        # The mean at the stop is flattered by the choice to stop there, so an unbiased one is reported.
        mean, spread = _mean_and_spread(matchup, tally)
        if Blocks in tally:
            spread = measured_difference_spread(matchup, tally)
        unbiased = unbiased_mean(earlier, tally.deals, mean, spread / tally.deals)
        reported = min(max(unbiased, difference.low), difference.high)
        path[-1]["difference"] = reported

        verdict = verdict_of(difference, asked.margin)
        row = {
            "a": asked.a.label,
            "b": asked.b.label,
            **path[-1],
            "verdict": verdict,
            "cheats": asked.a.cheats or asked.b.cheats,
        }
        return CompareResult(
            **self.common_fields(runner, tally.deals * matchup.games_per_deal, tally.deals),
            field=self.arguments["field"],
            margin=asked.margin,
            verdict=verdict,
            table=pd.DataFrame([row]),
            rates=_rates_without_luck(paired_rows(matchup, tally, RATES_LEVEL), mean - reported),
            path=pd.DataFrame(path),
        )


EXPERIMENT = Compare
compare = as_function(CompareArguments, Compare)
