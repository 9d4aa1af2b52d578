"""A figure's picture as pyqtgraph shows it: the plot in a ViewBox, and the margins around it."""

from collections import deque
from collections.abc import Callable, Iterable
from time import perf_counter

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView

from archclust.figures.layers import Layer
from archclust.figures.layout import Picture
from archclust.figures.style import Style

from .items import item_for
from .painting import qcolour

TIME_FOR_A_TURN = 0.012  # seconds spent on making items before the pointer and the keys are heard again


class PictureView(pg.GraphicsView):
    """Its own coordinates are the page's. Those of `box` are shares of the whole plot, from the top left.

    A crowded picture takes several turns of the event loop to make, and the one before it stays until it is whole.
    """

    def __init__(self, later: Callable[[Callable[[], None]], None]) -> None:
        super().__init__()
        self._later = later
        self._coming_plot: QRectF | None = None
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.setAntialiasing(True)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        # Left to itself, the view would first paint the old picture, stretched, at each step of a zoom.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)

        self.box = pg.ViewBox(invertY=True, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.setLimits(xMin=0, xMax=1, yMin=0, yMax=1)
        self.addItem(self.box)

        self._inside = LayerGroup()
        self._outside = LayerGroup()
        self._highlight = LayerGroup()
        self._sweep = LayerGroup()
        self.box.addItem(self._inside, ignoreBounds=True)
        for group in (self._outside, self._highlight, self._sweep):
            self.addItem(group)

    @property
    def is_drawing(self) -> bool:
        """Whether a picture has been given that is not shown yet."""
        return self._coming_plot is not None

    def show_picture(self, picture: Picture, highlight: Iterable[Layer], style: Style) -> None:
        """Show a picture that was composed for this widget's size and for the range of `box`."""
        view = picture.view
        self._coming_plot = QRectF(view.left, view.top, view.width, view.height)
        self.setBackground(qcolour(style.paper))
        self._inside.order(picture.inside, style)
        self._outside.order(picture.outside, style)
        self.show_highlight(highlight, style)

    def show_highlight(self, layers: Iterable[Layer], style: Style) -> None:
        """Replace the marks of the selection."""
        self._highlight.order(layers, style)
        self._make_items()

    def show_sweep(self, layers: Iterable[Layer], style: Style) -> None:
        """Replace the lasso or box that is being drawn."""
        self._sweep.order(layers, style)
        self._make_items()

    def _make_items(self) -> None:
        groups = (self._inside, self._outside, self._highlight, self._sweep)
        deadline = perf_counter() + TIME_FOR_A_TURN
        for group in groups:
            while group.has_items_to_make:
                if perf_counter() > deadline:
                    self._later(self._make_items)
                    return
                group.make_item(self.devicePixelRatioF())

        if self._coming_plot is not None:
            self._place_box(self._coming_plot)
            self._coming_plot = None
        for group in groups:
            group.show_ordered()
        self.viewport().update()

    def _place_box(self, plot: QRectF) -> None:
        self.box.setGeometry(plot)
        shares_to_page = self.box.childTransform() * QTransform.fromTranslate(plot.left(), plot.top())
        self._inside.setTransform(pg.invertQTransform(shares_to_page))


class LayerGroup(pg.ItemGroup):
    """The items of some layers. New ones are ordered, made one by one, and then replace the old all at once."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: list[QGraphicsItem] = []
        self._made: list[QGraphicsItem] = self._shown
        self._to_make: deque[tuple[Layer, Style]] = deque()

    @property
    def has_items_to_make(self) -> bool:
        return bool(self._to_make)

    def order(self, layers: Iterable[Layer], style: Style) -> None:
        self._to_make = deque((layer, style) for layer in layers if not layer.is_empty)
        self._made = []

    def make_item(self, pixel_ratio: float) -> None:
        layer, style = self._to_make.popleft()
        self._made.append(item_for(layer, style, pixel_ratio))

    def show_ordered(self) -> None:
        if self._made is self._shown:
            return
        for item in self._shown:
            self.scene().removeItem(item)
        for item in self._made:
            self.addItem(item)
        self._shown = self._made
