"""A figure's picture as pyqtgraph shows it: the plot in a ViewBox, and the margins around it."""

from collections.abc import Callable, Iterable, Iterator
from time import perf_counter

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView

from archclust.figures.layers import Layer
from archclust.figures.layout import Picture
from archclust.figures.style import Style

from .items import items_for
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
        self._inside.order(items_for(picture.inside, style, self.devicePixelRatioF()))
        self._outside.order(items_for(picture.outside, style, self.devicePixelRatioF()))
        self._highlight.order(items_for(highlight, style, self.devicePixelRatioF()))
        self._later(self._make_items)  # as composing has had this turn

    def show_highlight(self, layers: Iterable[Layer], style: Style) -> None:
        """Replace the marks of the selection."""
        self._highlight.order(items_for(layers, style, self.devicePixelRatioF()))
        self._make_items()

    def show_sweep(self, layers: Iterable[Layer], style: Style) -> None:
        """Replace the lasso or box that is being drawn."""
        self._sweep.order(items_for(layers, style, self.devicePixelRatioF()))
        self._make_items()

    def _make_items(self) -> None:
        groups = (self._inside, self._outside, self._highlight, self._sweep)
        deadline = perf_counter() + TIME_FOR_A_TURN
        for group in groups:
            if not group.make_until(deadline):
                self._later(self._make_items)
                return

        if self._coming_plot is not None:
            self._place_box(self._coming_plot)
            self._coming_plot = None
        for group in groups:
            group.show_made()
        self.viewport().update()

    def _place_box(self, plot: QRectF) -> None:
        self.box.setGeometry(plot)
        shares_to_page = self.box.childTransform() * QTransform.fromTranslate(plot.left(), plot.top())
        self._inside.setTransform(pg.invertQTransform(shares_to_page))


class LayerGroup(pg.ItemGroup):
    """The items of some layers. New ones are ordered, made a few at a time, and then replace the old all at once."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: list[QGraphicsItem] = []
        self._made: list[QGraphicsItem] = []
        self._to_make: Iterator[QGraphicsItem] | None = None  # None while nothing is on order

    def order(self, items: Iterator[QGraphicsItem]) -> None:
        """Begin on new items, in place of any that were on order."""
        self._to_make = items
        self._made = []

    def make_until(self, deadline: float) -> bool:
        """Go on with the order, and tell whether it is complete."""
        for item in self._to_make or ():
            self._made.append(item)
            if perf_counter() > deadline:
                return False
        return True

    def show_made(self) -> None:
        """Replace the items that are shown by those of the complete order, if there is one."""
        if self._to_make is None:
            return
        for item in self._shown:
            self.scene().removeItem(item)
        for item in self._made:
            self.addItem(item)
        self._shown = self._made
        self._to_make = None
