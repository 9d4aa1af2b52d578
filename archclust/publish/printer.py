"""Printing layers with Matplotlib, in points, always on white."""

import base64
import io
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from fontTools import subset
from fontTools.ttLib import TTFont
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from PIL import Image

from ..figures.layers import Layer, Text
from ..figures.layout import Picture
from ..figures.style import Style
from ..model.view import Page
from .artists import artist_for

FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
POINTS_IN_INCH = 72
POINTS_IN_MM = POINTS_IN_INCH / 25.4
SETTINGS: Any = {
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "archclust",
    "font.family": "DejaVu Sans",
    "text.usetex": False,
    "savefig.bbox": "standard",
}
# With no date in it, a file is the same each time that it is printed.
UNDATED = {"pdf": {"CreationDate": None, "Creator": "ArchClust"}, "svg": {"Date": None, "Creator": "ArchClust"}}
BITMAP_OPTIONS: dict[str, dict[str, Any]] = {"png": {}, "tiff": {"compression": "tiff_lzw"}}

_one_at_a_time = threading.RLock()  # matplotlib's settings and fonts are global


def print_style(page: Page) -> Style:
    """Return the style of figures that are printed with these settings."""

    def measure(text: str) -> float:
        widths = _letter_widths()
        return page.font_size * sum(widths.get(ord(letter), 1.0) for letter in text)

    return Style(
        em=page.font_size,
        measure=measure,
        ink="#000000",
        paper="#ffffff",
        grain=0.12,  # a dot at 600 dpi
        on_screen=False,
        greyscale=page.greyscale,
        legend=page.legend,
        labels=page.labels,
    )


@dataclass(frozen=True, eq=False)
class PlacedLayer:
    layer: Layer
    left: float  # where the layer's origin lies on the paper
    top: float
    clip: Bbox | None  # in the layer's own coordinates


class Paper:
    """One page, measured in points from its top left."""

    def __init__(self, width: float, height: float, style: Style) -> None:
        self.width = width
        self.height = height
        self.style = style
        self.placed: list[PlacedLayer] = []

    def put(self, layers: Iterable[Layer], left: float = 0, top: float = 0, clip: Bbox | None = None) -> None:
        """Lay layers over what is there, with their origin at this place."""
        self.placed += [PlacedLayer(layer, left, top, clip) for layer in layers if not layer.is_empty]

    def put_picture(self, picture: Picture, left: float = 0, top: float = 0) -> None:
        """Lay a picture over what is there, with its top left at this place."""
        view = picture.view
        self.put(picture.inside, left, top, clip=Bbox.from_extents(view.left, view.top, view.right, view.bottom))
        for inset, inner in picture.insets:
            self.put_picture(inner, left + inset.left, top + inset.top)
        self.put(picture.outside, left, top)

    def figure(self) -> Figure:
        """Return the page as a Matplotlib figure, whose y runs upward and in inches."""
        inch = POINTS_IN_INCH
        figure = Figure((self.width / inch, self.height / inch), facecolor="white")
        for depth, placed in enumerate(self.placed):
            to_inches = Affine2D().translate(placed.left, placed.top - self.height).scale(1 / inch, -1 / inch)
            to_figure = to_inches + figure.dpi_scale_trans
            artist = figure.add_artist(artist_for(placed.layer, to_figure, self.style))
            artist.set_zorder(depth)
            if placed.clip is not None:
                artist.set_clip_box(TransformedBbox(placed.clip, to_figure))
        return figure

    def encoded(self, kind: str, dpi: float) -> bytes:
        """Return the page as a file of this kind: pdf, svg, png or tiff."""
        if kind in BITMAP_OPTIONS:
            return self._bitmap(kind, dpi)
        stream = io.BytesIO()
        with _printing():
            self.figure().savefig(stream, format=kind, dpi=dpi, facecolor="white", metadata=UNDATED[kind])
        if kind == "svg":
            letters = "".join(placed.layer.text for placed in self.placed if isinstance(placed.layer, Text))
            return _with_font(stream.getvalue(), letters)
        return stream.getvalue()

    def _bitmap(self, kind: str, dpi: float) -> bytes:
        """Matplotlib would add an alpha channel, which journals refuse."""
        with _printing():
            figure = self.figure()
            figure.set_dpi(dpi)
            canvas = FigureCanvasAgg(figure)
            canvas.draw()
            image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        stream = io.BytesIO()
        image.save(stream, format=kind, dpi=(dpi, dpi), **BITMAP_OPTIONS[kind])
        return stream.getvalue()


@contextmanager
def _printing() -> Iterator[None]:
    with _one_at_a_time, matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


@cache
def _letter_widths() -> dict[int, float]:
    """The width in ems of each letter of the font, by its code point."""
    with TTFont(FONT) as font:
        units_in_em = font["head"].unitsPerEm
        return {code: font["hmtx"][glyph][0] / units_in_em for code, glyph in font.getBestCmap().items()}


def _with_font(svg: bytes, letters: str) -> bytes:
    """Embed the font for these letters. Matplotlib keeps an SVG's text as text, but only names the font."""
    encoded = base64.b64encode(_font_cut_down_to(letters))
    font_face = b"@font-face{font-family:'DejaVu Sans';src:url(data:font/ttf;base64,%s)}" % encoded
    style_tag = b'<style type="text/css">'
    return svg.replace(style_tag, style_tag + font_face, 1)


def _font_cut_down_to(letters: str) -> bytes:
    subsetter = subset.Subsetter(subset.Options(layout_features=[], hinting=False))
    subsetter.options.drop_tables += ["FFTM", "MATH"]
    subsetter.populate(text=letters)
    stream = io.BytesIO()
    with TTFont(FONT, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.save(stream)
    return stream.getvalue()
