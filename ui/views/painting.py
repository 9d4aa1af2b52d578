"""Qt's colours, pens and symbols for those of a figure. Figures, legends and tables share them."""

from functools import lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QPixmap
from PySide6.QtWidgets import QApplication

from archclust.figures.layers import SYMBOLS
from archclust.figures.scene import LegendEntry
from archclust.figures.style import Style


@lru_cache(1024)
def qcolour(colour: str) -> QColor:
    """Convert #rrggbb or #rrggbbaa. Qt would read the opacity first."""
    return QColor(f"#{colour[7:]}{colour[1:7]}")


def pen(colour: str, width: float, dashed: bool = False) -> QPen:
    """Return a pen, which draws nothing if there is no colour."""
    if not colour:
        return QPen(Qt.PenStyle.NoPen)
    pattern = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(qcolour(colour), width, pattern, Qt.PenCapStyle.SquareCap, Qt.PenJoinStyle.RoundJoin)


def brush(colour: str) -> QBrush:
    """Return a brush, which fills nothing if there is no colour."""
    return QBrush(qcolour(colour)) if colour else QBrush()


def symbol_path(symbol: int, size: float) -> QPainterPath:
    """Return the outline of a symbol, centred on the origin."""
    path = QPainterPath()
    path.addPolygon([QPointF(x, y) for x, y in (SYMBOLS[symbol] * size).tolist()])
    path.closeSubpath()
    return path


@lru_cache(256)
def swatch(entry: LegendEntry, style: Style) -> QPixmap:
    """Draw the symbol of a legend's entry, in a square of the same size for all."""
    ratio = QApplication.primaryScreen().devicePixelRatio()
    side = round(1.3 * style.em)
    pixmap = QPixmap(round(side * ratio), round(side * ratio))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(round(side / 2), round(side / 2))
        painter.setPen(pen(style.paper, 0.5 * style.line))
        painter.setBrush(brush(entry.colour))
        painter.drawPath(symbol_path(entry.symbol or 0, 0.8 * style.em))
    return pixmap
