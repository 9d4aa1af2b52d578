"""Drawing a figure's layers with matplotlib, in points, always on white."""

import base64
import io
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import matplotlib
import numpy as np
from fontTools import subset
from fontTools.ttLib import TTFont
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path as Outline
from matplotlib.text import Text as Lettering
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox

from ..figures.layers import BASELINE, SYMBOLS, Boxes, Curve, Image, Layer, Points, Segments, Text
from ..figures.layout import Picture
from ..figures.style import Style
from ..model.view import Page

FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
POINTS_IN_MM = 72 / 25.4
SETTINGS: Any = {
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "archclust",
    "font.family": "DejaVu Sans",
    "text.usetex": False,
    "savefig.bbox": "standard",
}
UNDATED = {"pdf": {"CreationDate": None, "Creator": "ArchClust"}, "svg": {"Date": None, "Creator": "ArchClust"}}

_one_at_a_time = threading.RLock()  # matplotlib's settings and fonts are global


def print_style(page: Page) -> Style:
    def measure(text: str) -> float:
        return page.font_size * sum(_advances().get(ord(letter), 1.0) for letter in text)

    return Style(page.font_size, measure, "#000000", "#ffffff", 0.12, False, page.greyscale, page.legend, page.labels)


class Paper:
    """One page, measured in points from its top left."""

    def __init__(self, width: float, height: float, style: Style) -> None:
        self.width, self.height, self.style = width, height, style
        self.placed: list[tuple[Layer, float, float, Bbox | None]] = []

    def put(self, layers: Iterable[Layer], left: float = 0, top: float = 0, clip: Bbox | None = None) -> None:
        self.placed += [(layer, left, top, clip) for layer in layers]

    def put_picture(self, picture: Picture, left: float = 0, top: float = 0) -> None:
        view = picture.view
        self.put(picture.inside, left, top, Bbox.from_extents(view.left, view.top, view.right, view.bottom))
        self.put(picture.outside, left, top)

    def figure(self) -> Figure:
        figure = Figure((self.width / 72, self.height / 72), facecolor="white")
        for depth, (layer, left, top, clip) in enumerate(self.placed):
            to_page = Affine2D().translate(left, top - self.height).scale(1 / 72, -1 / 72) + figure.dpi_scale_trans
            if artist := _artist(layer, to_page, self.style):
                figure.add_artist(artist).set_zorder(depth)
                artist.set_clip_box(TransformedBbox(clip, to_page) if clip else None)
        return figure

    def encoded(self, kind: str, dpi: float) -> bytes:
        stream = io.BytesIO()
        options: Any = {"pil_kwargs": {"compression": "tiff_lzw"}} if kind == "tiff" else {}
        with _printing():
            self.figure().savefig(
                stream, format=kind, dpi=dpi, facecolor="white", metadata=UNDATED.get(kind), **options
            )
        letters = "".join(layer.text for layer, *_ in self.placed if isinstance(layer, Text))
        return _with_font(stream.getvalue(), letters) if kind == "svg" else stream.getvalue()


def write_pages(papers: Iterable[Paper], stream: BinaryIO) -> None:
    with _printing(), PdfPages(stream, metadata=UNDATED["pdf"]) as document:
        for paper in papers:
            document.savefig(paper.figure(), dpi=300)


@contextmanager
def _printing() -> Iterator[None]:
    with _one_at_a_time, matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _artist(layer: Layer, to_page: Any, style: Style) -> Any:
    match layer:
        case Segments() if len(layer.ends):
            lines = list(layer.ends.reshape(-1, 2, 2))
            return LineCollection(
                lines, colors=layer.colour, linewidths=layer.width, capstyle="projecting", transform=to_page
            )
        case Curve() if len(layer.x) > 1:
            look: Any = {
                "fc": layer.fill or "none",
                "ec": layer.colour or "none",
                "lw": layer.width,
                "joinstyle": "round",
            }
            return Polygon(
                np.column_stack([layer.x, layer.y]),
                closed=bool(layer.x[0] == layer.x[-1] and layer.y[0] == layer.y[-1]),
                ls="--" if layer.dashed else "-",
                transform=to_page,
                **look,
            )
        case Boxes() if len(layer.corners):
            outline = Outline.make_compound_path_from_polys(
                layer.corners[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
            )
            return PathPatch(outline, fc=layer.colour, lw=0, transform=to_page, snap=False)
        case Points() if len(layer.x):
            shape = SYMBOLS[layer.symbol] * [1, -1]
            face, edge, width = (style.paper, layer.colour, 1.1) if layer.hollow else (layer.colour, style.paper, 0.4)
            marker, size = (
                MarkerStyle(Outline(np.vstack([shape, shape[:1]]), closed=True)),
                2 * np.abs(shape).max() * layer.size,
            )
            return Line2D(
                layer.x,
                layer.y,
                ls="",
                marker=marker,
                ms=size,
                mfc=face,
                mec=edge,
                mew=width * style.line,
                transform=to_page,
            )
        case Text() if layer.text:
            size = style.em * layer.scale
            x, y = (layer.x + BASELINE * size, layer.y) if layer.upright else (layer.x, layer.y + BASELINE * size)
            text = "".join(letter if letter.isprintable() else " " for letter in layer.text)
            look = {"size": size, "weight": "bold" if layer.bold else "normal", "ha": layer.align, "va": "baseline"}
            return Lettering(
                x,
                y,
                text,
                color=layer.colour,
                rotation=90 * layer.upright,
                rotation_mode="anchor",
                parse_math=False,
                transform=to_page,
                **look,
            )
        case Image():
            image = BboxImage(
                TransformedBbox(Bbox.from_extents(*layer.corners), to_page), interpolation="nearest", origin="upper"
            )
            image.set_data(layer.pixels)
            return image
    return None


@cache
def _advances() -> dict[int, float]:
    """The width of each letter, in ems."""
    with TTFont(FONT) as font:
        return {code: font["hmtx"][glyph][0] / font["head"].unitsPerEm for code, glyph in font.getBestCmap().items()}


def _with_font(svg: bytes, letters: str) -> bytes:
    """matplotlib keeps an SVG's text as text, but only names the font."""
    cutter, stream = subset.Subsetter(subset.Options(layout_features=[], hinting=False)), io.BytesIO()
    cutter.options.drop_tables += ["FFTM", "MATH"]
    cutter.populate(text=letters)
    with TTFont(FONT, recalcTimestamp=False) as font:
        cutter.subset(font)
        font.save(stream)
    face = b"@font-face{font-family:'DejaVu Sans';src:url(data:font/ttf;base64,%s)}" % base64.b64encode(
        stream.getvalue()
    )
    return svg.replace(b'<style type="text/css">', b'<style type="text/css">' + face, 1)
