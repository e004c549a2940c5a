"""What the charts of win rates have in common."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from impar_sim.experiments.results.base import Result
from impar_sim.reporting.drawing import dots, dress
from impar_sim.reporting.phrases import named
from impar_sim.reporting.style import colours_for
from impar_sim.stats.comparisons import estimates

WIN_RATE = "win rate, with 95% interval"


def strategy_dots(
    result: Result,
    table: pd.DataFrame,
    ax: Axes,
    players: int | None,
    name: str = "win_rate",
    solid: Sequence[bool] | None = None,
) -> float:
    labels = [named(label, result.cheaters) for label in table.strategy]
    return dots(ax, labels, estimates(table, name), colours_for(ax, labels), players and 1 / players, solid=solid)


def paired_rates(result: Any, ax: Axes, order: int = 1) -> float:
    """For a result with the `rates` of two strategies against one `field`. An order of -1 swaps them."""
    dress(ax, WIN_RATE, aside="the verdict rests on the difference, deal by deal")
    return strategy_dots(result, result.rates[::order], ax, len(result.field) + 1) + 0.3
