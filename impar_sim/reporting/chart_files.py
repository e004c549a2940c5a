"""A chart as files: in our style whatever the user's settings, with no display, and the same bytes every time."""

import io
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import PurePosixPath

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from impar_sim.io.edits import MARK, Write, sealed
from impar_sim.reporting.fitting import NARROW, WIDTH, fill
from impar_sim.reporting.pages import ChartFiles
from impar_sim.reporting.style import HOUSE

Draw = Callable[[Axes], float]
Place = Callable[[str, Write], tuple[str, bytes]]  # from the path that is wanted for a file, its path and its bytes


def _sealed_as_named(path: str, write: Write) -> tuple[str, bytes]:
    return path, sealed(PurePosixPath(path).name, write)


def chart_files_of(
    stem: str, title: str, draw: Draw, formats: Iterable[str] = (), place: Place = _sealed_as_named
) -> ChartFiles:
    """As a PNG, its twin for phones, and in any other `formats`. `stem` is its path without the suffix."""
    # Without a salt, the ids in an SVG file are random.
    with matplotlib.style.context(["default", HOUSE, {"svg.hashsalt": MARK}]):
        figure = _laid_out(draw, WIDTH, 160)
        writers = {"png": partial(_as_png, _pixels(figure))}
        writers |= {form: partial(_as_vectors, figure, form) for form in formats}
        files = dict(place(f"{stem}.{form}", write) for form, write in writers.items())
        return ChartFiles(next(iter(files)), title, files, _as_png(_pixels(_laid_out(draw, NARROW, 190)), MARK))


def _laid_out(draw: Draw, width: float, dots_an_inch: int) -> Figure:
    figure = Figure(dpi=dots_an_inch, layout="constrained")
    ax = fill(figure, width, draw)
    figure.draw_without_rendering()
    # The layout's solver differs from run to run in the last digits, which a vector file would show.
    figure.set_layout_engine("none")
    left, bottom, across, up = (round(each, 4) for each in ax.get_position().bounds)
    ax.set_position((left, bottom, across, up))
    return figure


def _pixels(figure: Figure) -> Image.Image:
    figure.savefig(full := io.BytesIO(), format="png")
    return Image.open(full).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)


def _as_png(image: Image.Image, mark: str) -> bytes:
    about = PngInfo()
    about.add_text("Software", mark)
    image.save(file := io.BytesIO(), "png", pnginfo=about)
    return file.getvalue()


def _as_vectors(figure: Figure, form: str, mark: str) -> bytes:
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}[form]
    figure.savefig(file := io.BytesIO(), format=form, metadata={"Creator": mark, **undated})
    return file.getvalue()
