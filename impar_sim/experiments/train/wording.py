"""What the results of `train` and `exploit` both say of a training run."""

import pandas as pd

from impar_sim.engine.rules import rules_in_words
from impar_sim.experiments.results.base import Result
from impar_sim.reporting.phrases import counted
from impar_sim.reporting.tables import COUNT, RATE, CaptionedTable


def training_setting(result: Result) -> str:
    """The line that heads the result, which counts the games of training and not those of the tests."""
    training = f"{result.arguments['players']} players, {counted(result.arguments['games'], 'game')} of training"
    return f"{result.kind.capitalize()}: {training}, {rules_in_words(result.rules)}. Seed {result.seed}."


def curve_table(result: Result, curve: pd.DataFrame) -> CaptionedTable:
    """The learning curve against the field that is hardest to beat."""
    field = curve.field.iloc[result.table.win_rate.argmin()]
    caption = f"Learning curve, without search, against {result._named(field)}"
    return CaptionedTable(caption, curve[curve.field == field], {"trained_games": COUNT, "win_rate": RATE})
