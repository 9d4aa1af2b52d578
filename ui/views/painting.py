"""Drawing a figure's layers on the screen."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil

import numpy as np
from pyqtgraph import arrayToQPath
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QApplication

from archclust.figures.layers import BASELINE, SYMBOLS, Boxes, Curve, Image, Layer, Points, Segments, Text
from archclust.figures.layout import Picture
from archclust.figures.scene import LegendEntry
from archclust.figures.style import Style


def paint_picture(painter: QPainter, picture: Picture, style: Style) -> None:
    view = picture.view
    painter.setClipRect(QRectF(view.left, view.top, view.width, view.height).adjusted(-0.5, -0.5, 0.5, 0.5))
    paint(painter, picture.inside, style)
    painter.setClipping(False)
    paint(painter, picture.outside, style)


def paint(painter: QPainter, layers: Iterable[Layer], style: Style) -> None:
    painter.setFont(QApplication.font())
    for layer in layers:
        match layer:
            case Segments() if len(layer.ends):
                _segments(painter, layer)
            case Curve() if len(layer.x) > 1:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(_pen(layer.colour, layer.width, layer.dashed))
                painter.setBrush(QBrush(qcolour(layer.fill)) if layer.fill else QBrush())
                painter.drawPath(arrayToQPath(np.asarray(layer.x, float), np.asarray(layer.y, float)))
            case Boxes() if len(layer.corners):
                _boxes(painter, layer)
            case Points() if len(layer.x):
                _points(painter, layer, style)
            case Text() if layer.text:
                _text(painter, layer, style)
            case Image():
                pixels, (left, top, right, bottom) = np.ascontiguousarray(layer.pixels), layer.corners
                image = QImage(
                    pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], QImage.Format.Format_RGB888
                )
                painter.drawImage(QRectF(left, top, right - left, bottom - top), image)


@lru_cache(1024)
def qcolour(colour: str) -> QColor:
    """Qt puts the opacity first."""
    return QColor(f"#{colour[7:]}{colour[1:7]}")


@lru_cache(256)
def swatch(key: LegendEntry, style: Style) -> QPixmap:
    """A class's symbol, in a square of the same size for all."""
    ratio, side = QApplication.primaryScreen().devicePixelRatio(), round(1.3 * style.em)
    pixmap = _blank(round(side * ratio), ratio)
    with QPainter(pixmap) as painter:
        middle = np.array([side / 2])
        paint(painter, [Points(middle, middle, key.colour, key.symbol or 0, 0.8 * style.em)], style)
    return pixmap


def _blank(side: int, ratio: float) -> QPixmap:
    pixmap = QPixmap(side, side)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def _pen(colour: str, width: float, dashed: bool = False) -> QPen:
    if not colour:
        return QPen(Qt.PenStyle.NoPen)
    line = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(qcolour(colour), width, line, Qt.PenCapStyle.SquareCap, Qt.PenJoinStyle.RoundJoin)


def _batch(kind: type, fields: np.ndarray) -> PrimitiveArray:
    batch = PrimitiveArray(kind, fields.shape[1])
    batch.resize(len(fields))
    batch.ndarray()[:] = fields
    return batch


def _segments(painter: QPainter, layer: Segments) -> None:
    """Level and upright lines are kept crisp."""
    ends = layer.ends
    slanted = bool(((ends[:, 0] != ends[:, 2]) & (ends[:, 1] != ends[:, 3])).any())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, slanted)
    ratio = painter.device().devicePixelRatio()
    painter.setPen(_pen(layer.colour, layer.width if slanted else max(round(layer.width * ratio), 1) / ratio))
    batch = _batch(QLineF, ends)
    painter.drawLines(*batch.drawargs())


def _boxes(painter: QPainter, layer: Boxes) -> None:
    low, high = (pick(layer.corners[:, :2], layer.corners[:, 2:]) for pick in (np.minimum, np.maximum))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, bool(np.median((high - low).min(axis=1)) < 5))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(qcolour(layer.colour))
    batch = _batch(QRectF, np.hstack([low, high - low]))
    painter.drawRects(*batch.drawargs())


def _points(painter: QPainter, layer: Points, style: Style) -> None:
    ratio = painter.device().devicePixelRatio()
    sprite = _sprite(layer.colour, int(layer.symbol), layer.size, bool(layer.hollow), style, ratio)
    fragments = np.empty((len(layer.x), 10))
    fragments[:, 0], fragments[:, 1] = layer.x, layer.y
    fragments[:, 2:] = 0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    batch = _batch(QPainter.PixmapFragment, fragments)
    start, size = batch.drawargs()
    painter.drawPixmapFragments(start, size, sprite)


@lru_cache(1024)
def _sprite(colour: str, symbol: int, size: float, hollow: bool, style: Style, ratio: float) -> QPixmap:
    outline = np.vstack([SYMBOLS[symbol], SYMBOLS[symbol][:1]]) * size
    side = 2 * ceil((np.abs(outline).max() + style.line) * ratio)
    sprite = _blank(side, ratio)
    face, edge, width = (style.paper, colour, 1.3) if hollow else (colour, style.paper, 0.5 * (size > 0.4 * style.em))
    with QPainter(sprite) as painter:
        x, y = (outline + side / ratio / 2).T
        paint(painter, [Curve(x, y, edge if width else "", width * style.line, face)], style)
    return sprite


def _text(painter: QPainter, layer: Text, style: Style) -> None:
    start = QPointF(
        -style.measure(layer.text) * {"left": 0, "center": 0.5, "right": 1}[layer.align], BASELINE * style.em
    )
    painter.save()
    painter.translate(round(float(layer.x)), round(float(layer.y)))
    painter.rotate(-90 * layer.upright)
    painter.scale(layer.scale, layer.scale)
    painter.setPen(qcolour(layer.colour))
    painter.drawText(start, layer.text)
    painter.restore()
