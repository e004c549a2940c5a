"""The result of `train` in words and tables."""

import pandas as pd

from impar_sim.engine.rules import rules_in_words
from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.wording import Wording
from impar_sim.experiments.train.result import TrainResult
from impar_sim.reporting.findings import Finding, Findings
from impar_sim.reporting.phrases import counted, named, percent
from impar_sim.reporting.tables import COUNT, RATE, RESULTS, STRATEGY, CaptionedTable, Columns
from impar_sim.stats.comparisons import estimate_in, sign_of

MEASURED: Columns = {"games": COUNT, "fair_share": RATE, **RESULTS}


def _verdicts(result: TrainResult) -> Findings:
    row = result.table.iloc[result.table.win_rate.argmin()]
    rate, field = estimate_in(row), named(row.field, result.cheaters)
    fares = {0: "is not shown to differ from", 1: "beats", -1: "loses to"}[sign_of(rate, row.fair_share)]
    evidence = f"it wins {percent(rate)} of games at a table of them, where the fair share is {row.fair_share:.1%}"
    return {"curve": Finding(f"The trained player {fares} {field}", evidence)}


def training_setting(result: Result) -> str:
    what = f"{result.arguments['players']} players, {counted(result.arguments['games'], 'game')} of training"
    return f"{result.kind.capitalize()}: {what}, {rules_in_words(result.rules)}. Seed {result.seed}."


def curve_table(result: Result, curve: pd.DataFrame) -> CaptionedTable:
    """Against the field that is hardest to beat."""
    field = curve.field.iloc[result.table.win_rate.argmin()]
    caption = f"Learning curve, without search, against {named(field, result.cheaters)}"
    return CaptionedTable(caption, curve[curve.field == field], {"trained_games": COUNT, "win_rate": RATE})


def _tables(result: TrainResult) -> list[CaptionedTable]:
    caption = "The trained player among each field, on fresh deals"
    return [CaptionedTable(caption, result.table, {"field": STRATEGY, **MEASURED}), curve_table(result, result.curve)]


WORDING = Wording(training_setting, _verdicts, _tables, remarks=lambda result: [f"Play it as {result.strategy}"])
