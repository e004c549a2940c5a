"""A chart as files: in our style whatever the user's settings, with no display, and the same bytes every time."""

import io
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import PurePosixPath

import matplotlib.style
from matplotlib.figure import Figure
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from impar_sim.io.edits import MARK, Write, sealed
from impar_sim.reporting.pages import ChartFiles
from impar_sim.reporting.panels import NARROW, WIDTH, Draw, fill_figure
from impar_sim.reporting.style import HOUSE

Place = Callable[[str, Write], tuple[str, bytes]]  # from the path that is wanted for a file, its path and its bytes
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def _sealed_as_named(path: str, write: Write) -> tuple[str, bytes]:
    return path, sealed(PurePosixPath(path).name, write)


def chart_files_of(
    stem: str, title: str, draw: Draw, formats: Iterable[str] = (), place: Place = _sealed_as_named
) -> ChartFiles:
    """Draw a chart as a PNG, as its twin for phones, and in any other `formats`. `stem` is its path less the suffix."""
    # Without a salt, the ids in an SVG file are random.
    with matplotlib.style.context(["default", HOUSE, {"svg.hashsalt": MARK}]):
        figure = _laid_out(draw, WIDTH, dpi=160)
        png_path, png = place(f"{stem}.png", partial(_as_png, _pixels(figure)))
        files = {png_path: png}
        for form in formats:
            path, content = place(f"{stem}.{form}", partial(_as_vectors, figure, form))
            files[path] = content
        narrow = _as_png(_pixels(_laid_out(draw, NARROW, dpi=190)), MARK)
    return ChartFiles(png_path, title, files, narrow)


def _laid_out(draw: Draw, width: float, dpi: int) -> Figure:
    figure = Figure(dpi=dpi, layout="constrained")
    ax = fill_figure(figure, width, draw)
    figure.draw_without_rendering()
    # The layout's solver differs from run to run in the last digits, which a vector file would show.
    figure.set_layout_engine("none")
    left, bottom, across, up = (round(each, 4) for each in ax.get_position().bounds)
    ax.set_position((left, bottom, across, up))
    return figure


def _pixels(figure: Figure) -> Image.Image:
    """The figure in 128 colours, which make a much smaller file."""
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return Image.open(file).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE)


def _as_png(image: Image.Image, mark: str) -> bytes:
    about = PngInfo()
    about.add_text("Software", mark)
    file = io.BytesIO()
    image.save(file, "png", pnginfo=about)
    return file.getvalue()


def _as_vectors(figure: Figure, form: str, mark: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=form, metadata={"Creator": mark, **_UNDATED[form]})
    return file.getvalue()
