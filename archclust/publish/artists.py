"""The Matplotlib artist that prints each kind of layer."""

import numpy as np
from matplotlib import text as mpl_text
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path
from matplotlib.transforms import Bbox, Transform, TransformedBbox

from ..figures.layers import BASELINE, SYMBOLS, Boxes, Curve, Image, Layer, Points, Segments, Text
from ..figures.style import Style
from .fonts import families_for


def artist_for(layer: Layer, to_figure: Transform, style: Style) -> Artist:
    """Make the artist for a layer that is not empty. `to_figure` takes a place on the page to Matplotlib's pixels."""
    match layer:
        case Segments():
            return _segments(layer, to_figure)
        case Curve():
            return _curve(layer, to_figure)
        case Boxes():
            return _boxes(layer, to_figure)
        case Points():
            return _points(layer, to_figure, style)
        case Text():
            return _text(layer, to_figure, style)
        case Image():
            return _image(layer, to_figure)


def _segments(layer: Segments, to_figure: Transform) -> Artist:
    lines = list(layer.ends.reshape(-1, 2, 2))
    return LineCollection(
        lines, colors=layer.colour, linewidths=layer.width, capstyle="projecting", transform=to_figure
    )


def _curve(layer: Curve, to_figure: Transform) -> Artist:
    vertices = np.column_stack([layer.x, layer.y])
    return Polygon(
        vertices,
        closed=np.array_equal(vertices[0], vertices[-1]),
        facecolor=layer.fill or "none",
        edgecolor=layer.colour or "none",
        linewidth=layer.width,
        linestyle="--" if layer.dashed else "-",
        joinstyle="round",
        transform=to_figure,
    )


def _boxes(layer: Boxes, to_figure: Transform) -> Artist:
    x0, y0, x1, y1 = layer.corners.T
    rectangles = np.column_stack([x0, y0, x1, y0, x1, y1, x0, y1]).reshape(-1, 4, 2)
    path = Path.make_compound_path_from_polys(rectangles)
    return PathPatch(path, facecolor=layer.colour, linewidth=0, snap=False, transform=to_figure)


def _points(layer: Points, to_figure: Transform, style: Style) -> Artist:
    outline = SYMBOLS[layer.symbol] * [1, -1]  # a marker's y runs upward
    marker = MarkerStyle(Path(np.vstack([outline, outline[0]]), closed=True))
    return Line2D(
        layer.x,
        layer.y,
        linestyle="",
        marker=marker,
        markersize=2 * np.abs(outline).max() * layer.size,  # Matplotlib scales every marker to the same reach
        markerfacecolor=style.paper if layer.hollow else layer.colour,
        markeredgecolor=layer.colour if layer.hollow else style.paper,
        markeredgewidth=(1.1 if layer.hollow else 0.4) * style.line,
        transform=to_figure,
    )


def _text(layer: Text, to_figure: Transform, style: Style) -> Artist:
    size = style.em * layer.scale
    x = layer.x
    y = layer.y
    if layer.upright:
        x = x + BASELINE * size
    else:
        y = y + BASELINE * size
    printable = "".join(letter if letter.isprintable() else " " for letter in layer.text)
    return mpl_text.Text(
        x,
        y,
        printable,
        color=layer.colour,
        size=size,
        family=families_for(printable),
        weight="bold" if layer.bold else "normal",
        horizontalalignment=layer.align,
        verticalalignment="baseline",
        rotation=90 if layer.upright else 0,
        rotation_mode="anchor",
        parse_math=False,
        transform=to_figure,
    )


def _image(layer: Image, to_figure: Transform) -> Artist:
    rectangle = TransformedBbox(Bbox.from_extents(*layer.corners), to_figure)
    image = BboxImage(rectangle, interpolation="nearest", origin="upper")
    image.set_data(layer.pixels)
    return image
