"""Which part of a plot is in sight. A ViewBox holds that, within limits, and two scroll bars show it."""

import pyqtgraph as pg
from PySide6.QtCore import QObject, QPointF, QRectF
from PySide6.QtWidgets import QAbstractScrollArea

from archclust.figures.scene import Scene, Viewport, Zoom

ZOOM_STEP = 1.6
MOST_ZOOM = 2000
FEWEST_ROWS_IN_SIGHT = 4
PAGE = 1000  # steps of a scroll bar in one screenful
WHOLE = QRectF(0, 0, 1, 1)


class Zoomer(QObject):
    """The box's coordinates are shares of the whole plot, so a zoom lasts through a change of size."""

    def __init__(self, box: pg.ViewBox, area: QAbstractScrollArea) -> None:
        super().__init__(area)
        self._box = box
        self._across = area.horizontalScrollBar()
        self._down = area.verticalScrollBar()
        self._smallest_share = 1.0
        self._is_setting_bars = False
        for bar in (self._across, self._down):
            bar.setPageStep(PAGE)
            bar.setSingleStep(PAGE // 10)
            bar.valueChanged.connect(self._follow_bars)
        box.sigRangeChanged.connect(self._set_bars)
        self.set_limits(None)
        self._set_bars()

    def set_limits(self, scene: Scene | None) -> None:
        """Allow as much zoom as the scene has use for, along the axes that it says."""
        self._smallest_share = 1 / MOST_ZOOM
        if scene and scene.rows:
            self._smallest_share = min(FEWEST_ROWS_IN_SIGHT / scene.rows, 1)
        self._box.setLimits(
            minXRange=self._smallest_share if scene and scene.x.zooms else 1,
            minYRange=self._smallest_share if scene and scene.y.zooms else 1,
        )

    def zoom(self, whole: Viewport) -> Zoom:
        """Return the spans of the whole plot that are in sight, or None if there is nothing to scroll to."""
        if self._across.maximum() == self._down.maximum() == 0:
            return None
        part = self._box.viewRect()
        left, top = whole.value_at(whole.left + part.left() * whole.width, whole.top + part.top() * whole.height)
        right, bottom = whole.value_at(
            whole.left + part.right() * whole.width, whole.top + part.bottom() * whole.height
        )
        return (left, right), (bottom, top)

    def zoom_by(self, times: float, about: QPointF | None) -> None:
        """Magnify about a place on the page, or about the middle of the plot."""
        part = self._box.viewRect()
        # Asked to pass its limit, the box would keep its size but slide toward the pointer.
        scale = max(1 / times, self._smallest_share / min(part.width(), part.height()))
        centre = None if about is None else self._box.mapSceneToView(about)
        self._box.scaleBy((scale, scale), centre)

    def show_all(self) -> None:
        self._box.setRange(WHOLE)

    def drag(self, start: QPointF, end: QPointF) -> None:
        """Move the plot so that what lay at one place on the page lies at another."""
        self._box.translateBy(self._box.mapSceneToView(start) - self._box.mapSceneToView(end))

    def scroll_by(self, steps: int) -> None:
        """Move up, or to the left in a plot that zooms only across."""
        bar = self._down if self._down.maximum() else self._across
        bar.setValue(bar.value() - steps)

    def _set_bars(self) -> None:
        self._is_setting_bars = True
        for bar, (start, end) in zip((self._across, self._down), self._box.viewRange()):
            steps_in_whole = PAGE / (end - start)
            bar.setRange(0, round(steps_in_whole) - PAGE)
            bar.setValue(round(start * steps_in_whole))
        self._is_setting_bars = False

    def _follow_bars(self) -> None:
        if self._is_setting_bars:
            return
        part = self._box.viewRect()
        part.moveTo(self._across.value() / PAGE * part.width(), self._down.value() / PAGE * part.height())
        self._box.setRange(part)
