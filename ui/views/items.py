"""The graphics item that shows each kind of layer on the screen. Its coordinates are those of the page.

pyqtgraph's items draw many marks in one call, but each item is costly to make. A figure can have hundreds of texts,
filled shapes and layers of a few marks, so those are Qt's own items.
"""

from collections.abc import Iterable, Iterator
from math import ceil

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QFontMetricsF, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsSimpleTextItem

from archclust.figures.layers import BASELINE, SYMBOLS, Boxes, Curve, Image, Layer, Points, Segments, Text
from archclust.figures.style import Style
from archclust.model.arrays import Floats, Ints

from .painting import brush, pen, symbol_path

NO_PEN = QPen(Qt.PenStyle.NoPen)
NO_BRUSH = QBrush()
FEWEST_IN_A_BATCH = 12  # segments or boxes
MOST_POINTS_IN_AN_ITEM = 4000  # so that no one item takes long to make
SMALLEST_CRISP_BOX = 5  # pixels; a smaller one would change its size visibly if it were moved to whole pixels
SHARE_BEFORE_ANCHOR = {"left": 0.0, "center": 0.5, "right": 1.0}  # of a text's width


def items_for(layers: Iterable[Layer], style: Style, pixel_ratio: float) -> Iterator[QGraphicsItem]:
    """Make the items for these layers, one at a time. `pixel_ratio` is the screen's pixels to a unit of the page."""
    for layer in layers:
        if layer.is_empty:
            continue
        match layer:
            case Segments():
                yield _segments(layer, pixel_ratio)
            case Curve():
                yield _curve(layer)
            case Boxes():
                yield _boxes(layer, pixel_ratio)
            case Points():
                yield from _points(layer, style, pixel_ratio)
            case Text():
                yield _text(layer, style)
            case Image():
                yield _image(layer, pixel_ratio)


def _segments(layer: Segments, pixel_ratio: float) -> QGraphicsItem:
    ends = layer.ends
    width = layer.width
    x0, y0, x1, y1 = ends.T
    is_slanted = bool(((x0 != x1) & (y0 != y1)).any())
    if not is_slanted:  # level and upright lines are kept crisp, by making them cover whole pixels
        width = max(round(width * pixel_ratio), 1) / pixel_ratio
        ends = _on_whole_pixels(ends - width / 2, pixel_ratio) + width / 2

    if len(ends) < FEWEST_IN_A_BATCH:
        path = QPainterPath()
        for x0, y0, x1, y1 in ends.tolist():
            path.moveTo(x0, y0)
            path.lineTo(x1, y1)
        return _shape(path, pen(layer.colour, width), NO_BRUSH)
    x, y = ends.reshape(-1, 2).T
    item = pg.PlotCurveItem(x, y, connect="pairs", pen=pen(layer.colour, width), antialias=is_slanted)
    item.setSegmentedLineMode("on")
    return item


def _curve(layer: Curve) -> QGraphicsItem:
    x = np.asarray(layer.x, float)
    y = np.asarray(layer.y, float)
    line = pen(layer.colour, layer.width, layer.dashed)
    if layer.fill:
        return _shape(pg.arrayToQPath(x, y), line, brush(layer.fill))
    item = pg.PlotCurveItem(x, y, pen=line, antialias=True)
    if not layer.dashed and line.color().alpha() == 255:  # much quicker, but the overlaps at the joins must not show
        line.setCapStyle(Qt.PenCapStyle.RoundCap)
        item.setPen(line)
        item.setSegmentedLineMode("on")
    return item


def _boxes(layer: Boxes, pixel_ratio: float) -> QGraphicsItem:
    corners = layer.corners
    shorter_sides = np.abs(corners[:, 2:] - corners[:, :2]).min(axis=1)
    if np.mean(shorter_sides >= SMALLEST_CRISP_BOX) >= 0.5:
        corners = _on_whole_pixels(corners, pixel_ratio)

    if len(corners) < FEWEST_IN_A_BATCH:
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        for x0, y0, x1, y1 in corners.tolist():
            path.addRect(QRectF(x0, y0, x1 - x0, y1 - y0).normalized())
        return _shape(path, NO_PEN, brush(layer.colour))
    x0, y0, x1, y1 = corners.T
    return pg.BarGraphItem(x0=x0, y0=y0, x1=x1, y1=y1, pen=NO_PEN, brush=brush(layer.colour))


def _shape(path: QPainterPath, outline: QPen, fill: QBrush) -> QGraphicsItem:
    item = QGraphicsPathItem(path)
    item.setPen(outline)
    item.setBrush(fill)
    return item


def _points(layer: Points, style: Style, pixel_ratio: float) -> Iterator[QGraphicsItem]:
    if layer.hollow:
        face = style.paper
        edge = layer.colour
        edge_width = 1.3 * style.line
    else:
        face = layer.colour
        edge = style.paper if layer.size > 0.4 * style.em else ""  # an edge would hide most of a small point
        edge_width = 0.5 * style.line

    # pyqtgraph draws a symbol of size 1, scaled by `size`, in a square that is one pixel wider.
    reach = np.abs(SYMBOLS[layer.symbol]).max() * layer.size + style.line
    size = 2 * ceil(reach) - 1
    path = symbol_path(layer.symbol, layer.size / size)
    shown = _last_on_each_pixel(layer.x, layer.y, pixel_ratio)
    for start in range(0, len(shown), MOST_POINTS_IN_AN_ITEM):
        part = shown[start : start + MOST_POINTS_IN_AN_ITEM]
        yield pg.ScatterPlotItem(
            x=layer.x[part],
            y=layer.y[part],
            symbol=path,
            size=size,
            pen=pen(edge, edge_width / size),
            brush=brush(face),
        )


def _last_on_each_pixel(x: Floats, y: Floats, pixel_ratio: float) -> Ints:
    """Return the places of the points that no later one hides exactly. pyqtgraph spends time on each point."""
    pixels = _on_whole_pixels(x, pixel_ratio) + 1j * _on_whole_pixels(y, pixel_ratio)
    _, from_the_end = np.unique(pixels[::-1], return_index=True)
    return np.sort(len(pixels) - 1 - from_the_end)


def _text(layer: Text, style: Style) -> QGraphicsItem:
    item = QGraphicsSimpleTextItem(layer.text)
    item.setBrush(brush(layer.colour))
    placing = QTransform.fromTranslate(round(float(layer.x)), round(float(layer.y)))
    if layer.upright:
        placing.rotate(-90)
    placing.scale(layer.scale, layer.scale)
    left = -style.measure(layer.text) * SHARE_BEFORE_ANCHOR[layer.align]
    top = BASELINE * style.em - QFontMetricsF(item.font()).ascent()
    item.setTransform(placing.translate(left, top))
    return item


def _image(layer: Image, pixel_ratio: float) -> QGraphicsItem:
    left, top, right, bottom = _on_whole_pixels(np.array(layer.corners), pixel_ratio)
    item = pg.ImageItem(layer.pixels, axisOrder="row-major", autoLevels=False)
    item.setRect(QRectF(left, top, right - left, bottom - top))
    return item


def _on_whole_pixels(places: Floats, pixel_ratio: float) -> Floats:
    return np.floor(places * pixel_ratio + 0.5) / pixel_ratio
