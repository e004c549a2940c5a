"""A chart's title keeps within its panel."""

import pickle

import pytest
from matplotlib.figure import Figure

from impar_sim.reporting.fitting import add_title
from impar_sim.reporting.lettering import line_count

TITLE = "A title that costs $5, and that is far too long to fit on one line of a narrow panel"


def is_within_its_figure(ax):
    ax.figure.draw_without_rendering()
    box = ax.title.get_window_extent()
    return ax.figure.bbox.contains(*box.p0) and ax.figure.bbox.contains(*box.p1)


@pytest.mark.parametrize("layout", [None, "constrained", "tight"])
def test_its_lines_break_anew_when_the_figure_changes_size(layout):
    figure = Figure(figsize=(12, 6), layout=layout)
    ax = figure.subplots()
    add_title(ax, TITLE)
    assert is_within_its_figure(ax) and line_count(ax.get_title()) == 1
    figure.set_figwidth(4)
    assert is_within_its_figure(ax) and line_count(ax.get_title()) > 1
    assert ax.get_title().split() == TITLE.replace("$", r"\$").split()


def test_a_title_that_the_user_sets_is_theirs():
    ax = Figure().subplots()
    add_title(ax, TITLE)
    ax.set_title("Mine")
    ax.figure.set_figwidth(2)
    assert is_within_its_figure(ax) and ax.get_title() == "Mine"


def test_an_inset_keeps_its_place():
    inset = Figure().subplots().inset_axes((0.3, 0.3, 0.4, 0.4))
    locator = inset.get_axes_locator()
    add_title(inset, TITLE)
    assert inset.get_axes_locator() is locator and line_count(inset.get_title()) > 1


def test_a_copy_of_the_figure_fits_its_own_title():
    ax = Figure(figsize=(12, 6)).subplots()
    add_title(ax, TITLE)
    copy = pickle.loads(pickle.dumps(ax.figure))
    copy.set_figwidth(4)
    assert is_within_its_figure(copy.axes[0]) and line_count(ax.get_title()) == 1
