"""The charts of `distil`. Each returns the height that it needs, in inches."""

from collections.abc import Collection

import pandas as pd
from matplotlib.axes import Axes

from impar_sim.experiments.results.rate_charts import WIN_RATE, strategy_dots
from impar_sim.reporting.drawing import dots, hollow_means, label_axes
from impar_sim.reporting.style import main_colour
from impar_sim.reporting.tables import DIFFERENCE
from impar_sim.stats.comparisons import estimates, sign_of


def rules(ax: Axes, table: pd.DataFrame) -> float:
    """What each rule is worth, beside its whole text."""
    worths = estimates(table, "worth")
    solid = [sign_of(worth) > 0 for worth in worths]
    label_axes(ax, "wins in 100 games that are lost without it, with 95% interval" + hollow_means("may be 0", solid))
    labels = [f"{row.step}. {row.rule}" for row in table.itertuples()]
    colours = [main_colour(ax)] * len(labels)
    return dots(ax, labels, worths, colours, None, unit=DIFFERENCE, solid=solid, most_letters=max(map(len, labels)))


def win_rates(ax: Axes, rates: pd.DataFrame, players: int, cheaters: Collection[str]) -> float:
    label_axes(ax, WIN_RATE)
    return strategy_dots(ax, rates, cheaters, 1 / players)
