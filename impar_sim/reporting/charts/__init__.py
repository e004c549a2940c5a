"""The charts of each kind of result, by name. A chart's title is the claim of its verdict."""

from collections.abc import Callable
from typing import Any

from matplotlib.axes import Axes

from impar_sim.errors import InputError, unknown
from impar_sim.reporting.charts import against_field, learning, match, review, tournament
from impar_sim.reporting.drawing import WIDTH, entitle
from impar_sim.reporting.verdicts import verdicts_of
from impar_sim.results.kinds import Result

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
    "review": {"chances": review.chances, "situations": review.situations},
    "assess": {"measures": review.measures},
}


def charts_of(result: Result) -> dict[str, Callable[[Axes], float]]:
    """Those that this result has a verdict for, the main one first."""
    names = [*result.fingerprints, *result.table.get("strategy", ()), *result.table.get("variant", ())]

    def titled(name: str, claim: str) -> Callable[[Axes], float]:
        return lambda ax: CHARTS[result.kind][name](result, ax) + entitle(ax, claim, names)

    return {name: titled(name, verdict.claim) for name, verdict in verdicts_of(result).items()}


def plot(result: Result, chart: str | None, ax: Axes | None) -> Axes:
    available = charts_of(result)
    name = next(iter(available)) if chart is None else chart
    if name not in available:
        if name in CHARTS["match"] and result.kind == "match":
            raise InputError(f"the {name} chart needs a match played with statistics=True")
        raise unknown("chart", name, available)
    draw = available[name]
    if ax is not None:
        draw(ax)
        return ax
    from matplotlib import pyplot

    figure, own = pyplot.subplots(figsize=(WIDTH, 4), layout="constrained")
    figure.set_figheight(draw(own))
    return own
