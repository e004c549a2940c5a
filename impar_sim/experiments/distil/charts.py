"""The charts of `distil`."""

from matplotlib.axes import Axes

from impar_sim.experiments.distil.result import DistilResult
from impar_sim.experiments.results.rate_charts import WIN_RATE, strategy_dots
from impar_sim.reporting.drawing import dots, dress, hollow_means
from impar_sim.reporting.style import main_colour
from impar_sim.reporting.tables import DIFFERENCE
from impar_sim.stats.comparisons import estimates, sign_of


def rules(result: DistilResult, ax: Axes) -> float:
    worths = estimates(result.table, "worth")
    solid = [sign_of(each) > 0 for each in worths]
    dress(ax, "wins in 100 games that are lost without it, with 95% interval" + hollow_means("may be none", solid))
    labels = [f"{row.step}. {row.rule}" for row in result.table.itertuples()]
    colours, whole = [main_colour(ax)] * len(labels), max(map(len, labels), default=0)
    return dots(ax, labels, worths, colours, None, unit=DIFFERENCE, solid=solid, most_letters=whole)


def win_rates(result: DistilResult, ax: Axes) -> float:
    dress(ax, WIN_RATE)
    return strategy_dots(result, result.rates, ax, result.players)


CHARTS = {"rules": rules, "win_rates": win_rates}
