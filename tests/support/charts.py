"""Checking that a chart can be read."""

import itertools

from matplotlib import pyplot
from matplotlib.text import Text


def assert_legible(ax):
    """No text leaves the figure or lies on other text."""
    figure = ax.figure
    figure.draw_without_rendering()
    axes = [axis for each in figure.findobj(pyplot.Axes) for axis in (each.xaxis, each.yaxis)]
    undrawn = set()  # an axis keeps ticks that lie beyond its ends
    for axis in axes:
        for tick in {*axis.majorTicks, *axis.minorTicks} - set(axis._update_ticks()):
            undrawn |= {tick.label1, tick.label2}
    texts = [each for each in figure.findobj(Text) if each.get_visible() and each.get_text() and each not in undrawn]
    boxes = [(each.get_text(), each.get_window_extent().padded(-1)) for each in set(texts)]
    assert [text for text, box in boxes if not (figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1))] == []
    assert [(a, b) for (a, one), (b, other) in itertools.combinations(boxes, 2) if one.overlaps(other)] == []
    pyplot.close(figure)
