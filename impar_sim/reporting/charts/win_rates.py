"""What the charts of win rates have in common."""

import pandas as pd
from matplotlib.axes import Axes

from impar_sim.analysis.intervals import Estimate
from impar_sim.experiments.results import Result
from impar_sim.reporting.drawing import (
    FAINT,
    colour_of,
    dots,
)
from impar_sim.reporting.phrases import estimate_in, named

RATE = "win rate, with 95% interval"


def estimates(table: pd.DataFrame, name: str = "win_rate") -> list[Estimate]:
    return [estimate_in(row, name) for _, row in table.iterrows()]


def strategy_dots(result: Result, table: pd.DataFrame, ax: Axes, players: int | None, name: str = "win_rate") -> float:
    labels = [named(label, result.cheaters) for label in table.strategy]
    return dots(ax, labels, estimates(table, name), [colour_of(label) for label in labels], players and 1 / players)


def fair_line(ax: Axes, players: int) -> tuple[float, str, str]:
    ax.axhline(1 / players, color=FAINT, linestyle="--", linewidth=1)
    return 1 / players, "fair share", FAINT
