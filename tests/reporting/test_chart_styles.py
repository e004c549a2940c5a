"""On a user's own axes their style wins, and the chart fits."""

import copy
import functools

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex, to_rgb
from matplotlib.rcsetup import cycler

import impar_sim
from impar_sim.experiments import catalogue
from tests.support.project import slow
from tests.support.stored_results import stored

pytestmark = pytest.mark.filterwarnings("error")
CYCLE = ["#ff0000", "#00aa00", "#0000ff"]
THEIRS = {
    "axes.prop_cycle": cycler(color=CYCLE),
    "axes.edgecolor": "orange",
    "axes.labelcolor": "teal",
    "axes.labelsize": 7.5,
    "axes.titlesize": 13,
    "axes.titlecolor": "purple",
    "axes.titleweight": "normal",
    "axes.spines.left": False,
    "axes.axisbelow": False,
    "grid.color": "pink",
    "xtick.labelsize": 6,
    "ytick.labelsize": 7,
    "ytick.major.size": 5,
    "font.family": "serif",
    "lines.linewidth": 3,
}


BREAKDOWNS = {"curve": "top_tiles", "heat map": ["top_tiles", "strategy"], "bars": "strategy"}


@pytest.fixture(autouse=True)
def no_open_figures():
    """matplotlib warns of too many, and other tests leave some."""
    pyplot.close("all")


@functools.cache
def breakdown_as(chart):
    return impar_sim.breakdown(["duck", "random", "random"], 900, rows="racks", by=BREAKDOWNS[chart], seed=1)


@pytest.fixture(params=[*(kind for kind in catalogue.KINDS if kind not in ("simulate", "breakdown")), *BREAKDOWNS])
def result(request):
    yield breakdown_as(request.param) if request.param in BREAKDOWNS else stored()[request.param]
    pyplot.close("all")


def looks_of(ax):
    ticks = [axis.get_major_ticks()[0] for axis in (ax.xaxis, ax.yaxis) if len(axis.get_ticklocs())]
    return {
        "spines": [(each.get_visible(), each.get_edgecolor()) for each in ax.spines.values()],
        "texts": [(each.get_fontproperties(), each.get_color()) for each in (ax.title, ax.xaxis.label, ax.yaxis.label)],
        "grids": {(each.gridline.get_visible(), each.gridline.get_color(), ax.get_axisbelow()) for each in ticks},
        "ticks": (ticks[-1].label1.get_fontsize(), ticks[-1].tick1line.get_markersize()),
        "figure": ax.figure.get_size_inches().tolist(),
    }


def marks_of(ax):
    lines = [each for each in ax.collections if isinstance(each, LineCollection)]
    return [each.get_color() for each in ax.lines] + [each.get_color()[0] for each in lines]


@pytest.mark.parametrize("grid", [False, slow(True)])
def test_their_style_wins(result, grid):
    with pyplot.rc_context(THEIRS | {"axes.grid": grid}):
        _, untouched = pyplot.subplots()
        untouched.set_title("a title")
        for chart in result._titled_charts():
            _, ax = pyplot.subplots()
            assert looks_of(result.plot(chart, ax=ax)) == looks_of(untouched), chart
            coloured = {to_hex(each) for each in marks_of(ax) if len(set(to_rgb(each))) > 1}
            assert coloured <= {*CYCLE, to_hex("teal")}, chart
            assert all(text.get_fontfamily() == ["serif"] and text.get_fontsize() == 7 for text in ax.texts), chart


def test_a_new_figure_has_our_style_and_leaves_matplotlib_s_settings_alone():
    before = copy.deepcopy(dict(pyplot.rcParams))
    assert not stored()["match"].plot().spines["top"].get_visible()
    assert dict(pyplot.rcParams) == before


def test_all_can_be_seen_on_a_dark_background(result):
    with pyplot.style.context("dark_background"):
        for chart in result._titled_charts():
            ax = result.plot(chart)
            texts = [ax.title, ax.xaxis.label, *ax.get_yticklabels()]
            if not ax.images:  # the figures in a heat map stand on its own colours
                texts += ax.texts
            for colour in marks_of(ax) + [each.get_color() for each in texts]:
                assert np.dot(to_rgb(colour), (0.3, 0.6, 0.1)) > 0.5, chart


def test_what_was_set_on_the_axes_alone_wins_too():
    _, ax = pyplot.subplots()
    ax.set_prop_cycle(color=CYCLE)
    ax.title.set_fontsize(20)
    ax.tick_params(labelsize=5)
    stored()["match"].plot(ax=ax)
    assert [line.get_color() for line in ax.lines if line.get_marker() == "o"] == CYCLE
    assert ax.title.get_fontsize() == 20 and ax.get_yticklabels()[0].get_fontsize() == 5
    pyplot.close("all")


@pytest.mark.parametrize(
    ("panels", "layout", "place"),
    [
        (1, None, "center"),
        (2, None, "left"),
        (2, "constrained", "center"),
        (1, "tight", "right"),
        (2, "afterwards", "center"),
    ],
)
@pytest.mark.slow
def test_no_title_is_clipped_in_a_small_panel(result, panels, layout, place):
    for chart in result._titled_charts():
        with pyplot.rc_context({"axes.titlelocation": place}):
            figure, (axes,) = pyplot.subplots(
                1, panels, figsize=(3.5 * panels, 3), layout=None if layout == "afterwards" else layout, squeeze=False
            )
            for ax in axes:
                result.plot(chart, ax=ax)
        if layout == "afterwards":
            figure.tight_layout()
        figure.draw_without_rendering()
        titles = [text for ax in axes for text in ax.findobj(pyplot.Text) if text.get_text() == ax.get_title(place)]
        boxes = [text.get_window_extent() for text in titles]
        assert len(boxes) == panels and (panels == 1 or not boxes[0].overlaps(boxes[1])), chart
        for box in boxes + [ax.xaxis.label.get_window_extent() for ax in axes]:
            assert figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1), chart
