"""The result of `tune` in words and tables."""

from impar_sim.experiments.results.wording import Wording, setting_with
from impar_sim.experiments.tune.result import TuneResult
from impar_sim.reporting.findings import Finding, Findings, side_by_side
from impar_sim.reporting.phrases import company, listed, more_games, named, written
from impar_sim.reporting.tables import COUNT, DIFFERENCE, RESULTS, SETTING, STRATEGY, TEXT, CaptionedTable
from impar_sim.stats.comparisons import estimate_in, sign_of


def _verdicts(result: TuneResult) -> Findings:
    """It reads the tables, since `best` and `params` hold the starting values if tuning did harm."""
    row = result.table.iloc[0]
    gain = estimate_in(row, "gain")
    evidence = f"on fresh deals, {named(row.tuned, result.cheaters)} wins {more_games(gain)} than {row.start}"
    if sign_of(gain) > 0:
        verdict = Finding("Tuning helped", evidence, row.tuned)
    elif sign_of(gain) < 0:
        values = zip(result.parameters.parameter, result.parameters.start, strict=True)
        kept = listed(f"{name}={written(value)}" for name, value in values)
        verdict = Finding("Tuning did harm", f"{evidence}. Keep the starting values: {kept}", row.start)
    else:
        verdict = Finding("Tuning made no clear difference", f"{evidence}; the interval includes no effect")
    rates = side_by_side("On fresh deals", ("the tuned values", "the starting ones"), result.rates)
    return {"history": verdict, "win_rates": rates}


def _setting(result: TuneResult) -> str:
    return setting_with(result, f"against {company(result.field, result.cheaters)}")


def _tables(result: TuneResult) -> list[CaptionedTable]:
    return [
        CaptionedTable(
            "Gain on fresh deals",
            result.table,
            {"tuned": STRATEGY, "start": STRATEGY, "games": COUNT, "gain": DIFFERENCE},
        ),
        CaptionedTable("Parameters", result.parameters, {"parameter": TEXT, "start": SETTING, "tuned": SETTING}),
        CaptionedTable("Results on those deals", result.rates, {"strategy": STRATEGY, **RESULTS}),
    ]


WORDING = Wording(_setting, _verdicts, _tables)
