"""A result's charts, by name. A chart's title is the claim of its verdict."""

from collections.abc import Callable

from matplotlib.axes import Axes

from impar_sim.errors import InputError, unknown
from impar_sim.experiments import catalogue
from impar_sim.experiments.results.base import Result
from impar_sim.experiments.results.wording import verdicts_of, wording_of
from impar_sim.reporting.fitting import WIDTH, entitle, fill
from impar_sim.reporting.style import style_for_new_figure


def charts_of(result: Result) -> dict[str, Callable[[Axes], float]]:
    """Those that this result has a verdict for, the main one first."""

    def titled(name: str, claim: str) -> Callable[[Axes], float]:
        return lambda ax: (
            catalogue.part_of(result.kind, "charts").CHARTS[name](result, ax) + entitle(ax, claim, result.fingerprints)
        )

    return {name: titled(name, verdict.claim) for name, verdict in verdicts_of(result).items()}


def plot(result: Result, chart: str | None, ax: Axes | None) -> Axes:
    available = charts_of(result)
    if not available:
        raise InputError(f"the result of {result.kind} has no chart")
    name = next(iter(available)) if chart is None else chart
    if name not in available:
        why_missing = wording_of(result).missing_chart
        if why_missing and name in catalogue.part_of(result.kind, "charts").CHARTS:
            raise InputError(why_missing(name))
        raise unknown("chart", name, available)
    draw = available[name]
    if ax is not None:
        draw(ax)
        return ax
    from matplotlib import pyplot

    with style_for_new_figure():
        return fill(pyplot.figure(layout="constrained"), WIDTH, draw)
