"""The charts of each kind of result, by name. A chart's title states its finding."""

import itertools
from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes

from impar_sim.errors import InputError, unknown
from impar_sim.reporting.charts import against_field, learning, match, tournament
from impar_sim.reporting.drawing import WIDTH
from impar_sim.results.kinds import MatchResult, Result

Chart = Callable[[Any, Axes], float]
CHARTS: dict[str, dict[str, Chart]] = {
    "match": {
        "win_rates": match.match_rates,
        "seats": match.seats,
        "scores": match.scores,
        "margins": match.margins,
        "leaders": match.leaders,
        "turns": match.turns,
    },
    "tournament": {
        "ranking": tournament.ranking,
        "invasion": tournament.invasion,
        "alpha_rank": tournament.alpha_rank,
        "dynamics": tournament.dynamics,
    },
    "compare": {"path": against_field.path, "win_rates": against_field.paired_rates},
    "sweep": {"curves": against_field.curves},
    "tune": {"history": against_field.history, "win_rates": against_field.paired_rates},
    "train": {"curve": learning.curve},
    "exploit": {"curve": learning.curve},
}


def charts_of(result: Result) -> dict[str, Chart]:
    """Those that this result has the data for, the main one first."""
    plain = isinstance(result, MatchResult) and result.statistics is None
    return dict(itertools.islice(CHARTS[result.kind].items(), 2 if plain else None))


def plot(result: Result, chart: str | None, ax: Axes | None) -> Axes:
    available = charts_of(result)
    name = next(iter(available)) if chart is None else chart
    if name not in available:
        if name in CHARTS[result.kind]:
            raise InputError(f"the {name} chart needs a match played with statistics=True")
        raise unknown("chart", name, available)
    if ax is not None:
        available[name](result, ax)
        return ax
    from matplotlib import pyplot

    figure, own = pyplot.subplots(layout="constrained")
    figure.set_size_inches(WIDTH, available[name](result, own))
    return own
